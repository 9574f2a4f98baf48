//! What a generator gives: a puzzle, or why there is none.

use crate::engine::EngineError;
use crate::model::{Grid, Puzzle, Stopped};

/// What cannot be removed from a puzzle without losing uniqueness.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Minimality {
    /// Any clue: the puzzle is minimal.
    Clues,
    /// Any orbit of clues under the symmetry, though some single clue can.
    Orbits,
    /// The budget ran out before every clue was tried.
    Unknown,
    /// Nothing is claimed: the puzzle is padded, and some clue can go.
    Padded,
}

/// A unique puzzle.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Generated {
    /// The puzzle.
    pub puzzle: Puzzle,
    /// Its only solution.
    pub solution: Grid,
    /// In what sense it is minimal.
    pub minimality: Minimality,
}

/// Why there are no puzzles.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum GenerateError {
    /// No puzzle has the clue counts asked for.
    #[error("{0}")]
    Impossible(String),
    /// The rules cannot be obeyed.
    #[error("no grid obeys these rules")]
    NoGrid,
    /// The budget ran out. This holds a unique puzzle that fits the options, if one was at hand.
    #[error("stopped before the puzzles were minimal")]
    Stopped(Option<Box<Generated>>),
    /// The engine failed.
    #[error("{0}")]
    Engine(String),
}

impl From<EngineError> for GenerateError {
    fn from(error: EngineError) -> Self {
        match error {
            EngineError::Stopped => Self::Stopped(None),
            error => Self::Engine(error.to_string()),
        }
    }
}

impl From<Stopped> for GenerateError {
    fn from(_: Stopped) -> Self {
        Self::Stopped(None)
    }
}
