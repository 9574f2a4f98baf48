//! Audits: a data set's faults, duplicates and overlap with another.

use std::collections::BTreeMap;
use std::ops::ControlFlow;
use std::sync::Arc;

use itertools::Itertools;
use serde_json::{Value, json};

use super::observer::stop_if;
use super::{Chunk, JobError, Observer, Settings, Source, in_order};
use crate::engine::EngineError;
use crate::format::Record;
use crate::search::audit::{Examiner, Fault, FaultKind, Ledger, Repeat, Report};

/// The puzzles that a thread takes at once, which is enough to keep a vector solver full.
const CHUNK: usize = 256;

/// Finds a data set's faults, duplicates and overlap.
///
/// ```
/// use std::ops::ControlFlow;
/// use cluesat::jobs::{self, Audit, Flagged, Settings};
/// use cluesat::model::{Puzzle, Rules};
/// use cluesat::search::audit::FaultKind;
///
/// let puzzle = Puzzle::parse(&Rules::classic(4)?, "..1.3.....32....")?;
/// let (mut set, mut lines) = (jobs::puzzles([puzzle.clone(), puzzle]), Vec::new());
/// let totals = Audit::default().run(&mut set, None, &Settings::default(), &mut |found: Flagged| {
///     lines.push(found.record.line);
///     ControlFlow::Continue(())
/// })?;
/// assert!(totals.is_complete && totals.faults[&FaultKind::Duplicate] == 1 && lines == [2]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Audit {
    /// What not to look for.
    pub ignore: Vec<FaultKind>,
}

/// A line of a file or stream.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Place {
    /// The name of the file or stream.
    pub source: Arc<str>,
    /// The line, counted from 1.
    pub line: u64,
}

/// A record with which something is wrong.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Flagged {
    /// The record.
    pub record: Record,
    /// Where it stands.
    pub place: Place,
    /// What is wrong with it by itself.
    pub faults: Vec<Fault>,
    /// What it is a duplicate, an isomorph or an overlap of.
    pub repeats: Vec<(FaultKind, Repeat<Place>)>,
}

/// The totals of an audit.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct AuditTotals {
    /// Whether every record was read and examined. If not, there may be more faults.
    pub is_complete: bool,
    /// The count of each kind that was looked for.
    pub faults: BTreeMap<FaultKind, u64>,
    /// The puzzles and the classes with each number of clues. The classes are told apart only if
    /// isomorphs were looked for.
    pub by_clues: BTreeMap<usize, (u64, u64)>,
    /// The puzzles of the other set.
    pub against: u64,
    /// The stated solutions.
    pub solutions: u64,
    /// The parts of either set that could not be read.
    pub unreadable: u64,
    /// The records that were flagged.
    pub faulty: u64,
}

impl AuditTotals {
    /// The puzzles that were examined.
    pub fn puzzles(&self) -> u64 {
        self.by_clues.values().map(|row| row.0).sum()
    }

    /// Their classes, if isomorphs were looked for.
    pub fn classes(&self) -> Option<u64> {
        self.faults.get(&FaultKind::Isomorph).map(|_| self.by_clues.values().map(|row| row.1).sum())
    }

    /// The summary that `audit --json` prints.
    pub fn to_json(&self) -> Value {
        let faults = FaultKind::ALL.iter().map(|kind| (kind.name(), json!(self.faults.get(kind))));
        let row = |(clues, (puzzles, classes)): (&usize, &(u64, u64))| {
            let classes = self.classes().map(|_| classes);
            (clues.to_string(), json!({"puzzles": puzzles.to_string(), "classes": classes}))
        };
        json!({
            "complete": self.is_complete,
            "puzzles": self.puzzles(),
            "classes": self.classes(),
            "solutions": self.solutions,
            "against": self.faults.get(&FaultKind::Overlap).map(|_| self.against),
            "unreadable": self.unreadable,
            "faulty": self.faulty,
            "faults": faults.collect::<Value>(),
            "by_clues": self.by_clues.iter().map(row).collect::<Value>(),
        })
    }
}

impl Audit {
    /// Shows each record of `set` that has a fault, in order. Stated solutions are checked if the
    /// records were read with [them](crate::format::ReadOptions::solutions).
    ///
    /// # Errors
    /// If the engine fails or the observer breaks. A spent budget leaves the totals incomplete.
    pub fn run(
        &self,
        set: &mut dyn Source,
        against: Option<&mut dyn Source>,
        settings: &Settings,
        observer: &mut dyn Observer<Flagged>,
    ) -> Result<AuditTotals, JobError> {
        let settings = &settings.with_own_budget();
        let against = against.filter(|_| !self.ignore.contains(&FaultKind::Overlap));
        let is_wanted = |kind: &FaultKind| {
            !self.ignore.contains(kind) && (*kind != FaultKind::Overlap || against.is_some())
        };
        let kinds = FaultKind::ALL.iter().copied().filter(is_wanted).collect_vec();
        settings.build_engine()?;
        let faults = kinds.iter().map(|&kind| (kind, 0)).collect();
        let totals = AuditTotals { is_complete: true, faults, ..AuditTotals::default() };
        let (sources, own, other) = Default::default();
        let mut books = Books { observer, totals, sources, own, other };
        if let Some(against) = against {
            books.read(against, &[FaultKind::Overlap], settings, Books::remember)?;
        }
        books.read(set, &kinds, settings, Books::judge)?;
        Ok(books.totals)
    }
}

/// A [`Place`] in one word, because the ledgers hold millions.
#[derive(Clone, Copy)]
struct PackedPlace(u64);

const LINE_BITS: u32 = 40;

/// What an audit has seen so far.
struct Books<'a> {
    observer: &'a mut dyn Observer<Flagged>,
    totals: AuditTotals,
    sources: Vec<Arc<str>>,
    own: Ledger<PackedPlace>,
    other: Ledger<PackedPlace>,
}

impl Books<'_> {
    /// Examines a set on all threads, and has `take` enter each record in order.
    fn read(
        &mut self,
        set: &mut dyn Source,
        kinds: &[FaultKind],
        settings: &Settings,
        take: fn(&mut Self, &Record, Report, PackedPlace) -> ControlFlow<()>,
    ) -> Result<(), JobError> {
        let (budget, mut size, mut is_stopped) = (&settings.budget, 1, false);
        let chunks = std::iter::from_fn(|| {
            let chunk = Chunk::take(set, size, 0)?;
            // A large board takes so long that each is a task of its own.
            let is_small = chunk.records.last().is_none_or(|last| last.puzzle.rules().size() <= 9);
            size = if is_small { CHUNK } else { 1 };
            is_stopped = budget.is_spent();
            (!is_stopped).then_some(chunk)
        });
        let start = || settings.build_engine().map(|engine| Examiner::new(engine, kinds, budget));
        let examine = |examiner: &mut Result<Examiner, EngineError>, chunk: &Chunk| {
            examiner.as_mut().map_err(|error| error.clone())?.examine(&chunk.records)
        };
        let mut enter = |chunk: Chunk, reports: Vec<Report>| {
            if self.sources.last() != Some(&chunk.source) {
                self.sources.push(chunk.source);
            }
            let source = (self.sources.len() as u64 - 1) << LINE_BITS;
            for (record, report) in chunk.records.iter().zip(reports) {
                self.totals.is_complete &= report.is_complete;
                take(self, record, report, PackedPlace(source | record.line))?;
            }
            if let Some(error) = &chunk.error {
                self.totals.unreadable += 1;
                self.observer.fault(error)?;
            }
            self.observer.progress(0.0)
        };
        let ended = in_order(
            chunks,
            settings,
            8 * settings.threads,
            start,
            |examiner, chunk, _| (examine(examiner, &chunk), chunk),
            |(reports, chunk)| stop_if(enter(chunk, reports?)),
        );
        self.totals.is_complete &= !is_stopped && !set.is_cut_short();
        ended
    }

    fn remember(&mut self, _: &Record, report: Report, place: PackedPlace) -> ControlFlow<()> {
        self.totals.against += 1;
        if let Some(fingerprint) = report.fingerprint {
            self.other.enter(fingerprint, place);
        }
        ControlFlow::Continue(())
    }

    fn judge(&mut self, record: &Record, report: Report, place: PackedPlace) -> ControlFlow<()> {
        let Report { faults, fingerprint, .. } = report;
        let repeat = fingerprint.and_then(|print| self.own.enter(print, place));
        let overlap = fingerprint.and_then(|print| self.other.find(print));
        let (puzzles, classes) =
            self.totals.by_clues.entry(record.puzzle.clue_count()).or_default();
        *puzzles += 1;
        *classes += u64::from(fingerprint.is_some() && repeat.is_none());
        self.totals.solutions += u64::from(record.stated_solution().is_some());

        let kind = |is_exact| if is_exact { FaultKind::Duplicate } else { FaultKind::Isomorph };
        let repeats = repeat
            .map(|repeat| (kind(repeat.is_exact), repeat))
            .into_iter()
            .chain(overlap.map(|overlap| (FaultKind::Overlap, overlap)))
            .filter(|(kind, _)| self.totals.faults.contains_key(kind))
            .map(|(kind, Repeat { of, is_exact })| (kind, Repeat { of: self.unpack(of), is_exact }))
            .collect_vec();
        if faults.is_empty() && repeats.is_empty() {
            return ControlFlow::Continue(());
        }
        for kind in faults.iter().map(Fault::kind).chain(repeats.iter().map(|(kind, _)| *kind)) {
            *self.totals.faults.entry(kind).or_default() += 1;
        }
        self.totals.faulty += 1;
        let place = self.unpack(place);
        self.observer.result(Flagged { record: record.clone(), place, faults, repeats })
    }

    fn unpack(&self, PackedPlace(word): PackedPlace) -> Place {
        let source = self.sources[(word >> LINE_BITS) as usize].clone();
        Place { source, line: word & ((1 << LINE_BITS) - 1) }
    }
}
