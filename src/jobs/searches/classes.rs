//! Reporting one puzzle of each class, for searches that meet the same class many times.

use std::ops::ControlFlow;

use rustc_hash::FxHashSet;

use super::inputs::Item;
use crate::engine::EngineError;
use crate::jobs::run::Harvest;
use crate::jobs::{JobError, ResultRow};
use crate::model::{Budget, Grid, Puzzle, Rules};
use crate::symmetry::{Group, Groups};

/// The row of a unique puzzle. The run drops it if an earlier row had the same form.
pub fn class_row(puzzle: &Puzzle, solution: &Grid, form: &Puzzle) -> ResultRow {
    ResultRow::of_puzzle(puzzle).with("solution", solution).with("canonical", form)
}

/// Refuses known puzzles of rules that are not searched, as they could never match.
pub fn check_known(
    known: &[&Puzzle],
    is_searched: impl Fn(&Rules) -> bool,
) -> Result<(), JobError> {
    match known.iter().find(|puzzle| puzzle.is_pencilmark() || !is_searched(puzzle.rules())) {
        Some(puzzle) if puzzle.is_pencilmark() => {
            Err(JobError::unfit("the known puzzles must have givens, but one has pencilmarks"))
        }
        Some(puzzle) => Err(JobError::unfit(format_args!(
            "the known puzzle {puzzle} has other rules than the search"
        ))),
        None => Ok(()),
    }
}

/// The classes that are not news.
pub struct Known(FxHashSet<Puzzle>);

impl Known {
    pub fn of<T>(known: &[&Puzzle], items: &[Item<T>], budget: &Budget) -> Result<Self, JobError> {
        let searched: FxHashSet<_> = items.iter().map(|item| item.record.puzzle.rules()).collect();
        check_known(known, |rules| searched.contains(rules))?;
        let mut groups = Groups::default();
        let form = |puzzle: &&Puzzle| {
            budget.check().and_then(|()| groups.of(puzzle.rules()).form(puzzle, budget))
        };
        Ok(Self(known.iter().map(form).collect::<Result<_, _>>()?))
    }
}

/// Where the puzzles that come from one input go.
pub struct Classes<'a, T> {
    pub item: &'a Item<'a, T>,
    pub group: &'a Group,
    pub known: &'a Known,
    /// A further puzzle whose class is not reported.
    pub except: Option<&'a Puzzle>,
}

impl<T> Classes<'_, T> {
    /// Harvests each puzzle that `search` shows to its argument.
    pub fn harvest<R>(
        &self,
        harvest: &mut Harvest,
        budget: &Budget,
        search: impl FnOnce(&mut dyn FnMut(Puzzle, Grid) -> ControlFlow<()>) -> Result<R, EngineError>,
    ) -> Result<R, EngineError> {
        let mut excepted = None;
        let mut row = |puzzle: Puzzle, solution: Grid| {
            if let (None, Some(except)) = (&excepted, self.except) {
                excepted = Some(self.group.form(except, budget)?);
            }
            let form = self.group.form(&puzzle, budget)?;
            let is_news = excepted.as_ref() != Some(&form) && !self.known.0.contains(&form);
            Ok(is_news.then(|| class_row(&puzzle, &solution, &form)))
        };
        let mut outcome = Ok(());
        let ended = search(&mut |puzzle, solution| match row(puzzle, solution) {
            Ok(row) => row.into_iter().try_for_each(|row| harvest.push(self.item.label(row))),
            Err(stopped) => {
                outcome = Err(stopped);
                ControlFlow::Break(())
            }
        })?;
        outcome.map(|()| ended)
    }
}
