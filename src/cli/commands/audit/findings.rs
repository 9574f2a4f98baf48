//! Prints an audit's findings in order, and keeps their count.

use std::collections::BTreeMap;
use std::sync::Arc;

use itertools::Itertools;
use serde_json::{Map, Value, json};

use crate::cli::batch::Chunk;
use crate::cli::page::{Line, Page};
use crate::cli::status::Status;
use cluesat::format::{Record, printable};
use cluesat::search::audit::{Fault, FaultKind, Ledger, Repeat, Report};

const HISTOGRAM_WIDTH: u64 = 40;

/// A line of one of [`Findings::sources`], in one word because the ledger holds millions.
#[derive(Clone, Copy)]
struct Place(u64);

impl Place {
    const LINE_BITS: u32 = 40;

    fn new(source: usize, line: u64) -> Self {
        Self((source as u64) << Self::LINE_BITS | line)
    }

    fn source(self) -> usize {
        (self.0 >> Self::LINE_BITS) as usize
    }

    fn line(self) -> u64 {
        self.0 & ((1 << Self::LINE_BITS) - 1)
    }
}

#[derive(Default)]
pub struct Findings {
    /// The count of each kind that is looked for.
    counts: BTreeMap<FaultKind, u64>,
    sources: Vec<Arc<str>>,
    own: Ledger<Place>,
    other: Ledger<Place>,
    /// The puzzles and the classes with each number of clues.
    by_clues: BTreeMap<usize, (u64, u64)>,
    other_puzzles: u64,
    solutions: u64,
    unreadable: u64,
    faulty: u64,
    unfinished: u64,
}

impl Findings {
    pub fn new(kinds: &[FaultKind]) -> Self {
        Self { counts: kinds.iter().map(|&kind| (kind, 0)).collect(), ..Self::default() }
    }

    /// Takes note of puzzles of the other set.
    pub fn remember(&mut self, chunk: &Chunk, reports: &[Report], page: &mut Page) {
        let source = self.source_of(chunk);
        for (record, report) in chunk.records.iter().zip(reports) {
            self.other_puzzles += 1;
            self.unfinished += u64::from(!report.is_complete);
            if let Some(fingerprint) = report.fingerprint {
                self.other.enter(fingerprint, Place::new(source, record.line));
            }
        }
        self.report_error(chunk, page);
    }

    /// Prints the findings among puzzles of the audited set.
    pub fn report(&mut self, chunk: &Chunk, reports: &[Report], page: &mut Page) {
        let source = self.source_of(chunk);
        for (record, report) in chunk.records.iter().zip(reports) {
            let place = Place::new(source, record.line);
            let repeat = report.fingerprint.and_then(|print| self.own.enter(print, place));
            let overlap = report.fingerprint.and_then(|print| self.other.find(print));
            let (puzzles, classes) = self.by_clues.entry(record.puzzle.clue_count()).or_default();
            *puzzles += 1;
            *classes += u64::from(report.fingerprint.is_some() && repeat.is_none());
            self.solutions += u64::from(record.solution.is_some());
            self.unfinished += u64::from(!report.is_complete);

            let written = page.text.len();
            for fault in &report.faults {
                if let Some(line) = self.start(fault.kind(), record, place, page) {
                    evidence(line, record, fault).end(Status::Negative);
                }
            }
            let repeat = repeat.map(|repeat| {
                (if repeat.is_exact { FaultKind::Duplicate } else { FaultKind::Isomorph }, repeat)
            });
            for (kind, repeat) in
                repeat.into_iter().chain(overlap.map(|overlap| (FaultKind::Overlap, overlap)))
            {
                if let Some(line) = self.start(kind, record, place, page) {
                    self.original(line, repeat).end(Status::Negative);
                }
            }
            self.faulty += u64::from(page.text.len() > written);
        }
        self.report_error(chunk, page);
    }

    fn source_of(&mut self, chunk: &Chunk) -> usize {
        if self.sources.last() != Some(&chunk.source) {
            self.sources.push(chunk.source.clone());
        }
        self.sources.len() - 1
    }

    fn report_error(&mut self, chunk: &Chunk, page: &mut Page) {
        if let Some(error) = &chunk.error {
            self.unreadable += 1;
            page.error(error);
        }
    }

    /// Counts a finding and starts its line, if its kind is looked for.
    fn start<'a>(
        &mut self,
        kind: FaultKind,
        record: &'a Record,
        place: Place,
        page: &'a mut Page,
    ) -> Option<Line<'a>> {
        *self.counts.get_mut(&kind)? += 1;
        let line = page.result(record, "puzzle", &record.puzzle);
        let line = line.field("fault", kind.name()).field("file", &*self.sources[place.source()]);
        Some(line.word(kind.name()).word("at").word(self.describe(place)))
    }

    fn original<'a>(&self, line: Line<'a>, Repeat { of, is_exact, .. }: Repeat<Place>) -> Line<'a> {
        let line =
            line.field("of", json!({ "file": *self.sources[of.source()], "line": of.line() }));
        let relation = if is_exact { "(the same as" } else { "(an image of" };
        line.field("exact", is_exact).word(relation).word(self.describe(of) + ")")
    }

    fn describe(&self, place: Place) -> String {
        format!("{}, line {}", printable(&self.sources[place.source()]), place.line())
    }

    pub fn summarise(&self, is_whole: bool, page: &mut Page) {
        let is_complete = is_whole && self.unfinished == 0;
        page.raise(if is_complete { Status::Done } else { Status::Stopped });
        let knows_classes = self.counts.contains_key(&FaultKind::Isomorph);
        let (puzzles, classes) =
            self.by_clues.values().fold((0, 0), |sum, row| (sum.0 + row.0, sum.1 + row.1));
        let against = self.counts.contains_key(&FaultKind::Overlap).then_some(self.other_puzzles);
        let found = |kind| self.counts.get(kind);
        if page.json {
            let faults = FaultKind::ALL.iter().map(|kind| (kind.name().into(), json!(found(kind))));
            let row = |(clues, (puzzles, classes)): (&usize, &(u64, u64))| {
                (
                    clues.to_string(),
                    json!({ "puzzles": puzzles.to_string(), "classes": knows_classes.then_some(classes) }),
                )
            };
            let summary = json!({
                "complete": is_complete,
                "puzzles": puzzles,
                "classes": knows_classes.then_some(classes),
                "solutions": self.solutions,
                "against": against,
                "unreadable": self.unreadable,
                "faulty": self.faulty,
                "faults": faults.collect::<Map<String, Value>>(),
                "by_clues": self.by_clues.iter().map(row).collect::<Map<String, Value>>(),
            });
            return page.object("summary", &summary);
        }
        let totals = [
            ("puzzles", Some(puzzles)),
            ("classes", knows_classes.then_some(classes)),
            ("stated solutions", Some(self.solutions).filter(|&count| count > 0)),
            ("in the other set", against),
            ("unreadable", Some(self.unreadable)),
        ];
        let faults = FaultKind::ALL.iter().map(|kind| (kind.name(), found(kind).copied()));
        let rows =
            totals.into_iter().chain(faults).filter_map(|(name, count)| Some((name, count?)));
        page.notes.extend(rows.map(|(name, count)| format!("{name:<16} {count:>10}")));
        page.notes.extend(self.histogram());
        page.notes.push(match (is_complete, self.faulty, self.unreadable) {
            (false, ..) => {
                "incomplete: the audit was cut short, so there may be more faults".into()
            }
            (true, 0, 0) => "complete: no fault found".into(),
            (true, faulty, unreadable) => {
                format!("complete: {faulty} with a fault, {unreadable} unreadable")
            }
        });
    }

    fn histogram(&self) -> Vec<String> {
        let most = self.by_clues.values().map(|&(puzzles, _)| puzzles).max().unwrap_or(1);
        let row = |(clues, &(puzzles, _)): (&usize, &(u64, u64))| {
            let bar = "#".repeat((puzzles * HISTOGRAM_WIDTH).div_ceil(most) as usize);
            format!("{:<16} {puzzles:>10} {bar}", format!("with {clues} clues"))
        };
        self.by_clues.iter().map(row).collect()
    }
}

fn evidence<'a>(line: Line<'a>, record: &Record, fault: &Fault) -> Line<'a> {
    let rules = record.puzzle.rules();
    match fault {
        Fault::Ambiguous(first, second) => {
            let cell = first.difference(second).iter().next().map(|cell| rules.cell_name(cell));
            let line = line.boards("solutions", &[first, second]);
            line.word(format!("(two solutions differ in {})", cell.unwrap_or_default()))
        }
        Fault::NonMinimal(clues) => {
            let names = clues.iter().map(|clue| clue.name(rules)).collect_vec();
            line.field("redundant", &names).word(format!("(redundant: {})", names.join(" ")))
        }
        Fault::WrongSolution(cause) => {
            line.field("cause", cause).word(format!("({})", printable(cause)))
        }
        _ => line,
    }
}
