//! Reporting one puzzle of each class, for searches that meet the same class many times.

use std::ops::ControlFlow;

use super::inputs::Item;
use cluesat::engine::EngineError;
use cluesat::jobs::{Harvest, Row};
use cluesat::model::{Budget, Grid, Puzzle};
use cluesat::symmetry::Group;

/// The row of a unique puzzle. The run drops it if an earlier row had the same form.
pub fn class_row(puzzle: &Puzzle, solution: &Grid, form: &Puzzle) -> Row {
    Row::of_puzzle(puzzle).with("solution", solution).with("canonical", form)
}

/// Where the puzzles that come from one input go.
pub struct Classes<'a, T> {
    pub item: &'a Item<T>,
    pub group: &'a Group,
    /// A puzzle whose class is not reported.
    pub except: Option<&'a Puzzle>,
}

impl<T> Classes<'_, T> {
    /// Harvests each puzzle that `search` shows to its argument.
    pub fn harvest(
        &self,
        harvest: &mut Harvest,
        budget: &Budget,
        search: impl FnOnce(&mut dyn FnMut(Puzzle, Grid) -> ControlFlow<()>) -> Result<(), EngineError>,
    ) -> Result<(), EngineError> {
        let mut excepted = None;
        let mut row = |puzzle: Puzzle, solution: Grid| {
            if let (None, Some(except)) = (&excepted, self.except) {
                excepted = Some(self.group.form(except, budget)?);
            }
            let form = self.group.form(&puzzle, budget)?;
            Ok((excepted.as_ref() != Some(&form)).then(|| class_row(&puzzle, &solution, &form)))
        };
        let mut outcome = Ok(());
        search(&mut |puzzle, solution| match row(puzzle, solution) {
            Ok(row) => row.into_iter().try_for_each(|row| harvest.push(self.item.label(row))),
            Err(stopped) => {
                outcome = Err(stopped);
                ControlFlow::Break(())
            }
        })?;
        outcome
    }
}
