//! `check --why`: the reason beside a verdict of `none` or `multiple`.

use itertools::Itertools;

use crate::cli::page::Line;
use crate::cli::status::Status;
use cluesat::engine::{EngineError, Verdict};
use cluesat::model::{Budget, Cell, Clue, Puzzle, Rules, Stopped};
use cluesat::search::why::{conflict, distinguishing_clue};

pub enum Reason {
    Conflict(Vec<Clue>),
    /// Time ran out before the conflict was minimal.
    UnknownConflict,
    /// Where two solutions differ, and a clue that only the first fits.
    Difference(Vec<Cell>, Clue),
}

impl Reason {
    pub fn find(
        puzzle: &Puzzle,
        verdict: &Verdict,
        budget: &Budget,
    ) -> Result<Option<Self>, EngineError> {
        Ok(match verdict {
            Verdict::Unique(_) => None,
            Verdict::Multiple(first, second) => distinguishing_clue(puzzle, first, second)
                .map(|clue| Self::Difference(first.difference(second).iter().collect(), clue)),
            Verdict::None => Some(match conflict(puzzle, budget) {
                Ok(Some(clues)) => Self::Conflict(clues),
                Err(Stopped) => Self::UnknownConflict,
                Ok(None) => {
                    let cause = "the engine found no solution, but the SAT solver finds one";
                    return Err(EngineError::Failed(cause.into()));
                }
            }),
        })
    }

    pub fn add_to<'a>(&self, line: Line<'a>, rules: &Rules) -> (Line<'a>, Status) {
        let listing = |line: Line<'a>, key: &str, names: Vec<String>| {
            names.iter().fold(line.field(key, &names).word(format!("{key}:")), Line::word)
        };
        let line = match self {
            Self::UnknownConflict => {
                return (line.field("conflict", ()).word("conflict=unknown"), Status::Stopped);
            }
            Self::Conflict(clues) => {
                listing(line, "conflict", clues.iter().map(|clue| clue.name(rules)).collect())
            }
            Self::Difference(cells, clue) => {
                let cells = cells.iter().map(|&cell| rules.cell_name(cell)).collect_vec();
                let clue = clue.name(rules);
                listing(line, "differ", cells).field("add", &clue).word("add:").word(clue)
            }
        };
        (line, Status::Negative)
    }
}
