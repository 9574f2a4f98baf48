//! The minimal puzzles that lie some clues away from a puzzle.
//!
//! Collectors write "remove 2 clues, add 1" as {-2+1}.
//!
//! ```
//! use std::ops::ControlFlow;
//!
//! use cluesat::engine::EngineOptions;
//! use cluesat::model::{Budget, Puzzle, Rules};
//! use cluesat::search::near::Neighbourhood;
//!
//! let budget = Budget::unlimited();
//! let mut engine = EngineOptions::default().build(&budget)?;
//! let start = Puzzle::parse(&Rules::classic(4)?, "..1.3.....32....")?;
//! let mut found = Vec::new();
//! Neighbourhood::new(&start, 1, 1)?.run(engine.as_mut(), &budget, &mut |puzzle, _solution| {
//!     found.push(puzzle);
//!     ControlFlow::Continue(())
//! })?;
//! assert!(!found.is_empty() && found.iter().all(|puzzle| puzzle.clue_count() == 4));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod cover;
pub(super) mod lanes;
pub(super) mod mask;
pub(super) mod minimality;
mod pairs;
pub(super) mod sieve;
mod sweep;
#[cfg(test)]
mod tests;
mod walk;

use std::ops::ControlFlow;

use rustc_hash::FxHashSet;
use sieve::Sieve;
use walk::Walk;

use crate::engine::{Engine, EngineError};
use crate::model::{BeyondRegions, Budget, Cell, Grid, Puzzle};
use crate::simd::Level;

/// From this many added clues on, the puzzles with the same removed clues are too many for one part.
const SPLIT_FROM: usize = 3;
/// A stretch of a part ends once it has tried this many sets of added clues.
const SETS_IN_A_STRETCH: usize = 1 << 13;

/// Where a part goes on: for each added clue, its place among those that could come next.
pub(crate) type Path = Vec<usize>;

/// Why a puzzle cannot be the start of a search.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum StartError {
    /// These searches move givens.
    #[error("this search moves given digits, so it cannot start from pencilmarks")]
    Pencilmarks,
    /// These searches know only regions.
    #[error(transparent)]
    Rules(#[from] BeyondRegions),
    /// More clues are to go than there are.
    #[error("cannot remove {remove} clues from a puzzle that has {clues}")]
    #[non_exhaustive]
    TooFewClues {
        /// The clues to remove.
        remove: usize,
        /// The clues of the puzzle.
        clues: usize,
    },
    /// The parts of the search cannot be numbered.
    #[error("there are too many ways to remove {0} clues for any search to finish")]
    TooLarge(usize),
}

/// Every minimal puzzle that results from removing some clues of a puzzle and then adding some.
///
/// A removed clue may be added again, but the start itself is left out. The start need not be
/// unique, or even solvable.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Neighbourhood {
    start: Puzzle,
    remove: usize,
    add: usize,
    /// The number of ways to remove the clues.
    removals: usize,
    /// The number of parts for each of them: one, or one for each cell that gets the first added clue.
    splits: usize,
}

impl Neighbourhood {
    /// Changes whenever the parts do, so that a stored run is never continued with other parts.
    pub(crate) const VERSION: u32 = 1;

    /// The puzzles with `remove` clues of `start` removed and then `add` clues added.
    ///
    /// # Errors
    /// If the start has constraints, pencilmarks or too few clues, or the ways to remove them are
    /// past counting.
    pub fn new(start: &Puzzle, remove: usize, add: usize) -> Result<Self, StartError> {
        let (rules, clues) = (start.rules().regions_only()?, start.clue_count());
        if start.is_pencilmark() {
            return Err(StartError::Pencilmarks);
        }
        if remove > clues {
            return Err(StartError::TooFewClues { remove, clues });
        }
        let splits = if add >= SPLIT_FROM { rules.cell_count() } else { 1 };
        let removals = binomial(clues, remove).filter(|ways| ways.checked_mul(splits).is_some());
        let removals = removals.ok_or(StartError::TooLarge(remove))?;
        Ok(Self { start: start.clone(), remove, add, removals, splits })
    }

    /// The puzzle at the centre.
    pub fn start(&self) -> &Puzzle {
        &self.start
    }

    /// Shows each puzzle once to `visit`, with its solution, until it breaks. Every engine gives the
    /// same ones in the same order. Some may be of one class, which
    /// [`Group::form`](crate::symmetry::Group::form) tells.
    ///
    /// # Errors
    /// If the engine fails or the budget runs out.
    pub fn run(
        &self,
        engine: &mut dyn Engine,
        budget: &Budget,
        visit: &mut dyn FnMut(Puzzle, Grid) -> ControlFlow<()>,
    ) -> Result<(), EngineError> {
        let (mut shown, mut flow) = (FxHashSet::default(), ControlFlow::Continue(()));
        for part in 0..self.parts() {
            budget.check()?;
            self.run_part(part, engine, budget, &mut |puzzle, solution| {
                if shown.insert(puzzle.clone()) {
                    flow = visit(puzzle, solution);
                }
                flow
            })?;
            if flow.is_break() {
                break;
            }
        }
        Ok(())
    }

    /// The number of parts, which can run in any order.
    pub(crate) fn parts(&self) -> usize {
        self.removals * self.splits
    }

    /// Shows the puzzles of one part to `visit`, with their solutions, until it breaks. Every engine
    /// gives the same ones in the same order. Several parts may hold the same puzzle.
    ///
    /// # Panics
    /// If there is no such part.
    pub(crate) fn run_part(
        &self,
        part: usize,
        engine: &mut dyn Engine,
        budget: &Budget,
        visit: &mut dyn FnMut(Puzzle, Grid) -> ControlFlow<()>,
    ) -> Result<(), EngineError> {
        self.run_within(usize::MAX, part, &[], engine, budget, visit).map(drop)
    }

    /// [`Self::run_part`] for one stretch, from a path that an earlier one gave or from the empty
    /// path. Gives the next path, unless the part is over.
    pub(crate) fn run_stretch(
        &self,
        part: usize,
        from: &[usize],
        engine: &mut dyn Engine,
        budget: &Budget,
        visit: &mut dyn FnMut(Puzzle, Grid) -> ControlFlow<()>,
    ) -> Result<Option<Path>, EngineError> {
        self.run_within(SETS_IN_A_STRETCH, part, from, engine, budget, visit)
    }

    fn run_within(
        &self,
        allowance: usize,
        part: usize,
        from: &[usize],
        engine: &mut dyn Engine,
        budget: &Budget,
        visit: &mut dyn FnMut(Puzzle, Grid) -> ControlFlow<()>,
    ) -> Result<Option<Path>, EngineError> {
        assert!(part < self.parts(), "there is no part {part}");
        let base = self.base(part / self.splits);
        if self.add > base.rules().cell_count() - base.clue_count() {
            return Ok(None);
        }
        let sieve = Sieve::new(Level::current(), budget);
        let mut walk = Walk { start: &self.start, sieve, engine, visit, allowance };
        let first_cell = (self.splits > 1).then(|| Cell::new(part % self.splits));
        Ok(walk.extend(&base, self.add, None, first_cell, from)?.break_value().flatten())
    }

    /// The start without the clues of the removal with this number, in lexicographic order.
    fn base(&self, mut number: usize) -> Puzzle {
        let mut base = self.start.clone();
        let (mut later, mut left) = (base.clue_count(), self.remove);
        for clue in self.start.clues() {
            if left == 0 {
                break;
            }
            later -= 1;
            match number.checked_sub(binomial(later, left - 1).unwrap_or(usize::MAX)) {
                Some(rest) => number = rest,
                None => {
                    base.remove(clue);
                    left -= 1;
                }
            }
        }
        base
    }
}

/// The ways to choose `k` of `n` things, if they can be counted.
fn binomial(n: usize, k: usize) -> Option<usize> {
    let Some(others) = n.checked_sub(k) else { return Some(0) };
    (0..k.min(others)).try_fold(1, |ways: usize, chosen| {
        (ways as u128 * (n - chosen) as u128 / (chosen as u128 + 1)).try_into().ok()
    })
}
