//! Searches for puzzles, grids and clue sets.
//!
//! | to find | call |
//! | --- | --- |
//! | a puzzle's redundant clues, or the minimal puzzles inside it | [`minimal`] |
//! | why a puzzle is not unique | [`why`] |
//! | random minimal puzzles | [`generate::Generator`] |
//! | one grid of each class | [`grids::each_class`] |
//! | a grid's unavoidable sets | [`unavoidable::minimal_sets`] |
//! | every minimal puzzle of a grid | [`scan::each_puzzle`], [`scan::each_class`] |
//! | the fewest clues that a grid needs | [`minimum::fewest_clues`] |
//! | the minimal puzzles some clues away from one | [`near::Neighbourhood`] |
//! | the unique puzzles on given cells | [`pattern::Pattern`] |
//! | puzzles with very few or very many clues | [`hunt::Hunt`] |
//! | the smallest clue sets with no solution | [`unsat::smallest_unsolvable`] |
//! | a draft's candidates, the givens that it lacks, the rules that it can spare | [`setting`] |
//! | the faults and duplicates of a data set | [`audit`] |
//!
//! A search with many results shows each to a closure, which can end it by returning
//! [`Break`](std::ops::ControlFlow::Break). A search that its budget cuts short returns an error, so
//! `Ok` without a break means that an exhaustive search has missed nothing. Only
//! `fewest_clues` returns the bounds that it has reached instead. An engine stops by the
//! budget that it was built with, so give the same one to both. Searches run on the calling thread
//! unless they say otherwise.
//!
//! A census is a scan of one grid of each class:
//!
//! ```
//! use std::ops::ControlFlow;
//!
//! use cluesat::engine::EngineOptions;
//! use cluesat::model::{Budget, Rules};
//! use cluesat::search::{grids, scan};
//!
//! let budget = Budget::unlimited();
//! let mut engine = EngineOptions::default().build(&budget)?;
//! let (mut leaders, mut puzzles) = (Vec::new(), 0);
//! grids::each_class(&Rules::classic(4)?, &budget, &mut |class| {
//!     leaders.push(class.grid);
//!     ControlFlow::Continue(())
//! })?;
//! for grid in &leaders {
//!     scan::each_class(engine.as_mut(), grid, None, &budget, &mut |_puzzle| {
//!         puzzles += 1;
//!         ControlFlow::Continue(())
//!     })?;
//! }
//! assert_eq!((leaders.len(), puzzles), (2, 36));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

pub mod audit;
pub(crate) mod clue_sets;
pub mod generate;
pub mod grids;
pub mod hunt;
pub mod minimal;
pub mod minimum;
pub mod near;
pub mod pattern;
pub mod rate;
pub mod scan;
pub mod setting;
pub mod unavoidable;
pub mod unsat;
pub mod why;

use crate::model::{Clue, Puzzle};

/// A copy of a puzzle with one more clue.
fn with(puzzle: &Puzzle, clue: Clue) -> Puzzle {
    let mut fuller = puzzle.clone();
    fuller.add(clue);
    fuller
}
