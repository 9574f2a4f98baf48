//! What each formula of an export asks, and what has to be found out to ask it.

use serde::Serialize;

use super::Export;
use crate::encode::{Encoder, Question};
use crate::engine::{Engine, EngineError, Verdict, least_solution};
use crate::format::Record;
use crate::model::{Budget, Grid, names};
use crate::symmetry::Group;

/// What each formula of an export asks.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[derive(strum::EnumMessage, strum::VariantArray, strum::IntoStaticStr)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
#[strum(serialize_all = "kebab-case")]
pub enum Asked {
    /// Is there a solution?
    #[default]
    Solve,
    /// Is there a solution besides the least? Unsatisfiable exactly when the puzzle is unique.
    Unique,
}

names!(Asked parsed as "question");

/// Which solution a formula that asks for uniqueness forbids.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[derive(strum::EnumMessage, strum::VariantArray, strum::IntoStaticStr)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
#[strum(serialize_all = "kebab-case")]
pub enum Forbid {
    /// The least, read row by row, for which the puzzle has to be solved.
    #[default]
    Least,
    /// The one that the input states, which is checked and takes no solving.
    Stated,
}

names!(Forbid parsed as "solution");

impl Export {
    /// The formula of one puzzle. To forbid the least solution, `engine` first has to find it.
    ///
    /// # Errors
    /// If the engine fails or is stopped, a solution that should be stated is missing or wrong, or
    /// symmetry is to be broken where uniqueness is asked.
    pub fn encoder(
        &self,
        engine: &mut dyn Engine,
        record: &Record,
        budget: &Budget,
    ) -> Result<Encoder, EngineError> {
        self.prepare(engine, record, budget).map(|(encoder, _)| encoder)
    }

    /// The formula, and whether it has a model if that came out on the way.
    pub(super) fn prepare(
        &self,
        engine: &mut dyn Engine,
        record: &Record,
        budget: &Budget,
    ) -> Result<(Encoder, Option<bool>), EngineError> {
        let puzzle = &record.puzzle;
        let (question, is_satisfiable) = match (self.question, self.forbid) {
            (Asked::Solve, _) => (Question::Solve, stated_solution(record).ok().map(|_| true)),
            (Asked::Unique, _) if self.break_symmetry => {
                let cause = "breaking symmetry hides solutions, so uniqueness cannot be asked";
                return Err(EngineError::Failed(cause.into()));
            }
            (Asked::Unique, Forbid::Stated) => {
                (Question::Unique(stated_solution(record).map_err(EngineError::Failed)?), None)
            }
            (Asked::Unique, Forbid::Least) => {
                let (least, has_others) = match engine.check(puzzle)? {
                    Verdict::None => (None, false),
                    Verdict::Unique(solution) => (Some(solution), false),
                    Verdict::Multiple(..) => (least_solution(engine, puzzle)?, true),
                };
                (least.map_or(Question::UniqueOfUnsolvable, Question::Unique), Some(has_others))
            }
        };
        let mut encoder = Encoder::new(puzzle, &self.options).asking(question);
        if self.break_symmetry {
            let symmetries = Group::of(puzzle.rules()).stabilizer(puzzle, budget)?;
            encoder = encoder.breaking(symmetries.iter().map(|one| (one.cells(), one.digits())));
        }
        if let Some(seed) = self.shuffle {
            encoder = encoder.shuffled(seed);
        }
        Ok((encoder.projecting(self.projection).written_in(record.alphabet), is_satisfiable))
    }
}

/// The solution that a record states, if it is one.
fn stated_solution(record: &Record) -> Result<Grid, String> {
    let stated = record.stated_solution().ok_or("the input states no solution to forbid")?;
    let grid = stated.map_err(|cause| format!("the stated solution is wrong: {cause}"))?;
    match record.puzzle.clues().find(|clue| !clue.holds_in(grid)) {
        Some(clue) => Err(format!(
            "the stated solution is wrong: it breaks the clue {}",
            clue.name(grid.rules())
        )),
        None => Ok(grid.clone()),
    }
}
