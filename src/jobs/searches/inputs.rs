//! The puzzles or grids that a search starts from. They are read whole, as they name the search.

use std::sync::Arc;

use itertools::Itertools;
use sha2::{Digest, Sha256};

use crate::engine::Verdict;
use crate::format::{Alphabet, ReadError, Record};
use crate::jobs::run::Identity;
use crate::jobs::{JobError, ResultRow, Settings, Source, puzzles, unfit_record};
use crate::model::{Budget, Grid, Puzzle, Stopped};

/// The puzzles or grids that a search starts from. They can also be collected from [`Puzzle`]s.
#[derive(Clone, Debug, Default)]
pub struct Inputs {
    records: Vec<(Record, Arc<str>)>,
    faults: Vec<ReadError>,
}

impl Inputs {
    /// Reads a source to its end. A search reports what could not be read, and is then not complete.
    ///
    /// # Errors
    /// If the budget runs out.
    pub fn read(source: &mut (impl Source + ?Sized), budget: &Budget) -> Result<Self, Stopped> {
        let mut inputs = Self::default();
        while let Some(item) = source.next() {
            budget.check()?;
            match item {
                Ok(record) => inputs.records.push((record, source.source_name())),
                Err(fault) => inputs.faults.push(fault),
            }
        }
        Ok(inputs)
    }

    /// Keeps the records that `prepare` can use. For any other it gives the cause.
    pub(super) fn prepare<T>(
        &self,
        mut prepare: impl FnMut(&Puzzle) -> Result<Result<T, String>, JobError>,
    ) -> Result<Prepared<'_, T>, JobError> {
        let (mut items, mut faults) = (Vec::new(), self.faults.clone());
        for (record, source) in &self.records {
            match prepare(&record.puzzle)? {
                Ok(value) => items.push(Item { record, value }),
                Err(cause) => faults.push(unfit_record(source, record, cause)),
            }
        }
        // With nothing to search, a mistyped file name must not claim a result folder.
        if items.is_empty() {
            return Err(refusal(&faults).unwrap_or(JobError::unfit(NOTHING)));
        }
        Ok(Prepared { items, faults })
    }

    /// Each record's grid: itself, or its only solution.
    pub(super) fn grids(&self, settings: &Settings) -> Result<Prepared<'_, Grid>, JobError> {
        let mut engine = settings.build_engine()?;
        let unfit =
            |what| format!("this has {what}, but the search needs a grid or a unique puzzle");
        self.prepare(|puzzle| {
            if let Ok(grid) = Grid::try_from(puzzle) {
                return Ok(Ok(grid));
            }
            Ok(match engine.check(puzzle)? {
                Verdict::Unique(grid) => Ok(grid),
                Verdict::None => Err(unfit("no solution")),
                Verdict::Multiple(..) => Err(unfit("several solutions")),
            })
        })
    }

    /// The puzzles of a list of known ones, which must be whole: a gap would pass a class off as news.
    pub(super) fn all(&self) -> Result<Vec<&Puzzle>, JobError> {
        let puzzles = self.records.iter().map(|(record, _)| &record.puzzle);
        refusal(&self.faults).map_or(Ok(puzzles.collect()), Err)
    }
}

impl FromIterator<Puzzle> for Inputs {
    fn from_iter<I: IntoIterator<Item = Puzzle>>(boards: I) -> Self {
        let source = &mut puzzles(boards.into_iter().collect_vec());
        Self::read(source, &Budget::unlimited()).expect("the budget is unlimited")
    }
}

const NOTHING: &str = "the input holds no puzzle or grid";

fn refusal(faults: &[ReadError]) -> Option<JobError> {
    Some(match faults.split_first()? {
        (fault, []) => JobError::unfit(fault),
        (first, more) => JobError::unfit(format_args!("{first} (and {} more faults)", more.len())),
    })
}

/// A record with what the search needs of it.
pub(super) struct Item<'a, T> {
    pub record: &'a Record,
    pub value: T,
}

impl<T> Item<'_, T> {
    /// Adds the record's name and line to a row that comes from it.
    pub fn label(&self, row: ResultRow) -> ResultRow {
        let named = self.record.name.iter().fold(row, |row, name| row.with("name", name));
        named.with("line", self.record.line)
    }
}

/// The records that a search can use, of which there is at least one.
pub(super) struct Prepared<'a, T> {
    pub items: Vec<Item<'a, T>>,
    pub faults: Vec<ReadError>,
}

impl Identity {
    pub(super) fn with_inputs<T>(mut self, Prepared { items, faults }: &Prepared<T>) -> Self {
        self.faults.clone_from(faults);
        let alphabet = items.iter().map(|item| item.record.alphabet).all_equal_value();
        if let Some(alphabet) = alphabet.ok().filter(|&alphabet| alphabet != Alphabet::Standard) {
            self = self.with("alphabet", alphabet.name(items[0].record.puzzle.rules().size()));
        }
        self.with("input", sha256(items.iter().map(|item| &item.record.puzzle)))
    }

    pub(super) fn with_known(self, known: &[&Puzzle]) -> Self {
        if known.is_empty() { self } else { self.with("known", sha256(known.iter().copied())) }
    }
}

fn sha256<'a>(puzzles: impl Iterator<Item = &'a Puzzle>) -> String {
    let mut hasher = Sha256::new();
    for (rules, puzzles) in &puzzles.chunk_by(|puzzle| puzzle.rules()) {
        hasher.update(format!("{}\n", serde_json::json!(rules)));
        puzzles.for_each(|puzzle| hasher.update(format!("{puzzle}\n")));
    }
    format!("{:02x}", hasher.finalize().iter().format(""))
}
