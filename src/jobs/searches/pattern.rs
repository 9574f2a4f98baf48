//! The unique puzzles on given clue positions.

use super::classes::{Classes, Known};
use super::{Inputs, Search};
use crate::jobs::run::{Identity, Task};
use crate::jobs::{FoundPuzzle, JobError, Observer, ResultRow, Settings, Storage, Summary};
use crate::search::pattern::{self, PatternOptions};
use crate::symmetry::Groups;

/// Finds one puzzle of each class on each [pattern](pattern::Pattern).
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Pattern {
    /// The patterns, in which any digit marks a clue's cell.
    pub marks: Inputs,
    /// Whether only minimal puzzles count.
    pub minimal: bool,
    /// Puzzles whose classes are not reported.
    pub known: Inputs,
}

impl Pattern {
    /// A search for all unique puzzles.
    pub fn new(marks: Inputs) -> Self {
        Self { marks, minimal: false, known: Inputs::default() }
    }
}

impl Search for Pattern {
    type Found = FoundPuzzle;

    fn run_rows(
        &self,
        settings: &Settings,
        storage: &Storage,
        observer: &mut dyn Observer<ResultRow>,
    ) -> Result<Summary, JobError> {
        let (mut groups, known) = (Groups::default(), self.known.all()?);
        let patterns = self.marks.prepare(|marks| {
            let pattern = pattern::Pattern::new(marks, &PatternOptions { minimal: self.minimal });
            let group = groups.of(marks.rules()).clone();
            Ok(pattern.map(|pattern| (pattern, group)).map_err(|error| error.to_string()))
        })?;
        let identity = Identity::new("pattern")
            .with_inputs(&patterns)
            .with("minimal", self.minimal)
            .with("parts_version", pattern::Pattern::VERSION)
            .with_known(&known);
        let known = &Known::of(&known, &patterns.items, &settings.budget)?;
        identity.run(settings, storage, observer, |run, settings| {
            let (shard, [first, ..], budget) = (run.shard(), run.next_task(), &settings.budget);
            let count = patterns.items.len() as f64;
            let left = (0..).zip(&patterns.items).filter(|&(index, _)| index >= first);
            let tasks = left.flat_map(|(index, item)| {
                let parts = (0..).zip(item.value.0.parts(budget));
                let own = parts.filter(move |(n, part)| part.is_err() || shard.owns(index + n));
                own.map(move |(number, part)| {
                    let part = part?;
                    let done = (index as f64 + part.done()) / count;
                    Ok(Task::new([index, 0, number], done, (item, part)))
                })
            });
            let start = || settings.build_engine();
            run.run_tasks(settings, tasks, start, |engine, (item, part), harvest| {
                let (pattern, group) = &item.value;
                Classes { item, group, known, except: None }.harvest(harvest, budget, |visit| {
                    pattern.run_part(&part, &mut **engine, budget, visit)
                })
            })
        })
    }
}
