//! Rules, grids, puzzles, and sets of cells and digits. Nothing here does I/O.
//!
//! Rows, columns and cells are counted from 0 and digits from 1. Names such as `r1c1` count from 1.
//! A [`Cell`] or [`Digit`] does not know its board, so it must be used with rules that have it.
//!
//! ```
//! use cluesat::model::{Grid, Puzzle, Rules};
//!
//! let rules = Rules::classic(4)?;
//! let puzzle = Puzzle::parse(&rules, "..1.3.....32....")?;
//! assert!(puzzle.is_solved_by(&Grid::parse(&rules, "4213312414322341")?));
//! let clues: Vec<String> = puzzle.clues().map(|clue| clue.name(&rules)).collect();
//! assert_eq!(clues, ["r1c3=1", "r2c1=3", "r3c3=3", "r3c4=2"]);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

pub(crate) mod alphabet;
mod automaton;
mod board_checks;
mod box_shape;
mod budget;
mod cell;
mod clue;
mod constraint;
mod conversions;
mod digit;
mod grid;
mod merge;
mod names;
mod place;
mod puzzle;
mod region_rules;
mod regions;
pub mod rule;
mod rules;
mod rules_error;
mod spec;
mod spelling;
#[cfg(test)]
mod tests;
mod variant;

pub use automaton::Automaton;
pub use board_checks::BoardError;
pub use box_shape::BoxShape;
pub use budget::{Budget, Stopped};
pub use cell::{Cell, CellSet};
pub use clue::Clue;
pub use constraint::{Constraint, PairTable};
pub use digit::{Digit, DigitSet};
pub use grid::Grid;
pub use names::UnknownName;
pub(crate) use names::{named, names};
pub use place::{Place, Places};
pub use puzzle::Puzzle;
pub use region_rules::{BeyondRegions, RegionGrid, RegionRules};
pub use regions::{Region, RegionKind};
pub use rule::Rule;
pub use rules::Rules;
pub use rules_error::RulesError;
pub use spec::RulesSpec;
pub use variant::Variant;
