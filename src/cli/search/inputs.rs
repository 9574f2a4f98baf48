//! The puzzles or grids that a search starts from. They are read whole, as they name the search.

use std::sync::Arc;

use itertools::Itertools;
use sha2::{Digest, Sha256};

use crate::cli::batch;
use crate::cli::context::Context;
use crate::cli::flags::InputArgs;
use crate::cli::status::Failure;
use cluesat::engine::{EngineOptions, Verdict};
use cluesat::format::{Alphabet, ReadError, Record};
use cluesat::jobs::Row;
use cluesat::model::Grid;

/// A record with what the search needs of it.
pub struct Item<T> {
    pub record: Record,
    pub value: T,
    source: Arc<str>,
}

impl<T> Item<T> {
    /// Adds the record's name and line to a row that comes from it.
    pub fn label(&self, row: Row) -> Row {
        let named = self.record.name.iter().fold(row, |row, name| row.with("name", name));
        named.with("line", self.record.line)
    }
}

pub struct Inputs<T> {
    pub items: Vec<Item<T>>,
    pub faults: Vec<ReadError>,
}

impl Inputs<()> {
    pub fn read(args: &InputArgs, context: &Context) -> Result<Self, Failure> {
        let (mut input, mut items, mut faults) = (args.open()?, Vec::new(), Vec::new());
        while let Some(item) = input.next() {
            context.budget.check()?;
            match item {
                Ok(record) => items.push(Item { record, value: (), source: input.source_name() }),
                Err(fault) => faults.push(fault),
            }
        }
        Self { items, faults }.or_failure()
    }

    /// Keeps the records that `prepare` can use. For any other it gives the cause.
    pub fn map<T>(
        self,
        mut prepare: impl FnMut(&Record) -> Result<Result<T, String>, Failure>,
    ) -> Result<Inputs<T>, Failure> {
        let (mut items, mut faults) = (Vec::new(), self.faults);
        for Item { record, source, .. } in self.items {
            match prepare(&record)? {
                Ok(value) => items.push(Item { record, value, source }),
                Err(cause) => faults.push(batch::fault(&source, &record, cause)),
            }
        }
        Inputs { items, faults }.or_failure()
    }

    /// Each record's grid: itself, or its only solution.
    pub fn grids(self, engine: &EngineOptions, context: &Context) -> Result<Inputs<Grid>, Failure> {
        let mut engine = engine.build(&context.budget)?;
        let unfit =
            |what| format!("this has {what}, but the search needs a grid or a unique puzzle");
        self.map(|record| {
            if let Ok(grid) = Grid::try_from(&record.puzzle) {
                return Ok(Ok(grid));
            }
            Ok(match engine.check(&record.puzzle)? {
                Verdict::Unique(grid) => Ok(grid),
                Verdict::None => Err(unfit("no solution")),
                Verdict::Multiple(..) => Err(unfit("several solutions")),
            })
        })
    }
}

impl<T> Inputs<T> {
    /// With nothing to search, a mistyped file name must not claim a result folder.
    fn or_failure(self) -> Result<Self, Failure> {
        match self.faults.as_slice() {
            _ if !self.items.is_empty() => Ok(self),
            [] => Err(Failure::error("the input holds no puzzle or grid")),
            [fault] => Err(fault.clone().into()),
            [first, more @ ..] => {
                Err(Failure::error(format_args!("{first} (and {} more faults)", more.len())))
            }
        }
    }

    /// The alphabet of all the records, unless it is the standard one or they differ.
    pub(super) fn alphabet_name(&self) -> Option<String> {
        let alphabet = self.items.iter().map(|item| item.record.alphabet).all_equal_value().ok()?;
        let size = self.items[0].record.puzzle.rules().size();
        (alphabet != Alphabet::Standard).then(|| alphabet.name(size))
    }

    pub(super) fn sha256(&self) -> String {
        let mut hasher = Sha256::new();
        for (rules, items) in &self.items.iter().chunk_by(|item| item.record.puzzle.rules()) {
            hasher.update(format!("{}\n", serde_json::json!(rules)));
            items.for_each(|item| hasher.update(format!("{}\n", item.record.puzzle)));
        }
        format!("{:02x}", hasher.finalize().iter().format(""))
    }
}
