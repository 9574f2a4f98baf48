//! Rules, grids, puzzles, and sets of cells and digits. Nothing here does I/O.

mod board_checks;
mod budget;
mod cell;
mod clue;
mod digit;
mod grid;
mod jigsaw;
mod puzzle;
mod regions;
mod rules;
mod spec;
mod spec_checks;
mod spelling;
#[cfg(test)]
mod tests;

pub use board_checks::BoardError;
pub use budget::{Budget, Stopped};
pub use cell::{Cell, CellSet};
pub use clue::Clue;
pub use digit::{Digit, DigitSet};
pub use grid::Grid;
pub use puzzle::Puzzle;
pub use regions::{Region, RegionKind};
pub use rules::Rules;
pub use spec::{BoxShape, RulesError, RulesSpec, Variant};
