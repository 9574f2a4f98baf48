//! What a saved explanation says that its steps come to. Sound steps may still stop short of it.

use serde::Deserialize;

use cluesat::deduce::Inference;
use cluesat::format::Record;
use cluesat::model::{Clue, Digit, Grid};

/// Each claim is optional, since steps may be offered with none.
#[derive(Deserialize)]
pub struct Conclusion {
    outcome: Option<String>,
    solved: Option<bool>,
    solution: Option<String>,
}

impl Conclusion {
    /// Why the steps, taken as sound, do not come to this.
    pub fn flaw(&self, record: &Record, steps: &[Inference]) -> Option<String> {
        let outcome = self.outcome.as_deref();
        if outcome == Some("none") && steps.iter().all(|step| !step.effects.is_empty()) {
            return Some("it claims no solution, but no step is a contradiction".into());
        }
        if outcome != Some("solved") && self.solved != Some(true) && self.solution.is_none() {
            return None;
        }
        let grid = match grid_reached(record, steps) {
            Ok(grid) => record.alphabet.spell(&grid),
            Err(cause) => return Some(format!("it claims a solution, but {cause}")),
        };
        let is_other = |stated: &String| !stated.eq_ignore_ascii_case(&grid);
        self.solution
            .as_ref()
            .is_some_and(is_other)
            .then(|| format!("its solution is not the one that the steps give, {grid}"))
    }
}

fn grid_reached(record: &Record, steps: &[Inference]) -> Result<Grid, String> {
    let (puzzle, rules) = (&record.puzzle, record.puzzle.rules());
    let mut digits: Vec<u8> =
        rules.cells().map(|cell| puzzle.given(cell).map_or(0, Digit::get)).collect();
    for &effect in steps.iter().flat_map(|step| &step.effects) {
        if let Clue::Given(cell, digit) = effect {
            digits[cell.index()] = digit.get();
        }
    }
    if let Some(open) = rules.cells().find(|cell| digits[cell.index()] == 0) {
        return Err(format!("no step fills {}", rules.cell_name(open)));
    }
    // From clues with no solution, sound steps can fill every cell.
    let grid = Grid::new(rules, digits).ok().filter(|grid| puzzle.is_solved_by(grid));
    grid.ok_or_else(|| "the filled board breaks a rule or a clue".into())
}
