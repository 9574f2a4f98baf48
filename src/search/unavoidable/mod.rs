//! Unavoidable sets: the cells in which another grid differs from a given one.
//!
//! Clues are unique exactly when they hit every unavoidable set of their grid (McGuire, Tugemann
//! and Civario, arXiv:1201.0749).
//!
//! ```
//! use cluesat::model::{Budget, Grid, Rules};
//! use cluesat::search::unavoidable::minimal_sets;
//!
//! let grid = Grid::parse(&Rules::classic(4)?, "1234341221434321")?;
//! let sets = minimal_sets(&grid, 4, &Budget::unlimited())?;
//! assert_eq!(sets.len(), 8);
//! assert!(sets.iter().all(|set| grid.difference(&set.other) == set.cells));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod chain;

use std::ops::ControlFlow;

use itertools::Itertools;

use self::chain::Chains;
use crate::engine::{EngineError, EngineOptions};
use crate::model::{Budget, CellSet, Grid, Stopped};

/// The first round looks for sets of up to this many cells.
const FIRST_SIZE: usize = 10;
/// The search keeps clear of this many of the smallest sets.
const PRUNING_SETS: usize = 128;

/// An unavoidable set with its evidence.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct UnavoidableSet {
    /// The cells.
    pub cells: CellSet,
    /// A grid that differs in just these cells.
    pub other: Grid,
}

/// Every minimal unavoidable set of up to `max_size` cells, sorted by size and then by cells.
///
/// # Errors
/// If the budget runs out.
pub fn minimal_sets(
    grid: &Grid,
    max_size: usize,
    budget: &Budget,
) -> Result<Vec<UnavoidableSet>, Stopped> {
    let mut minimal = Vec::new();
    for size in rounds(grid, max_size) {
        let mut found = Vec::new();
        find_new(grid, size, &minimal, budget, &mut found)?;
        keep_minimal(found, &mut minimal, budget)?;
    }
    Ok(minimal)
}

/// Shows the sets of [`minimal_sets`] to `visit`, some sizes at a time, until it breaks.
///
/// If the budget runs out, the last call has those of the sets found so far that are minimal.
pub(crate) fn each_round(
    grid: &Grid,
    max_size: usize,
    budget: &Budget,
    visit: &mut dyn FnMut(&[UnavoidableSet]) -> ControlFlow<()>,
) -> Result<(), EngineError> {
    let mut minimal = Vec::new();
    for size in rounds(grid, max_size) {
        let (mut found, known) = (Vec::new(), minimal.len());
        let searched = find_new(grid, size, &minimal, budget, &mut found)
            .and_then(|()| keep_minimal(found.clone(), &mut minimal, budget));
        if let Err(stopped) = searched {
            let _ = visit(&proved_minimal(grid, found)?);
            return Err(stopped.into());
        }
        if visit(&minimal[known..]).is_break() {
            break;
        }
    }
    Ok(())
}

/// Most large sets hold a small one. Working up in size, they are never kept and seldom reached.
fn rounds(grid: &Grid, max_size: usize) -> impl Iterator<Item = usize> + use<> {
    let max_size = max_size.min(grid.rules().cell_count());
    (FIRST_SIZE..max_size.saturating_sub(2)).step_by(2).chain([max_size])
}

fn holds_none(cells: &CellSet, sets: &[UnavoidableSet]) -> bool {
    !sets.iter().any(|smaller| smaller.cells.is_subset(cells))
}

/// Finds the sets of up to `size` cells that hold no `known` one, and sorts them even if it is stopped.
fn find_new(
    grid: &Grid,
    size: usize,
    known: &[UnavoidableSet],
    budget: &Budget,
    found: &mut Vec<UnavoidableSet>,
) -> Result<(), Stopped> {
    let pruning = known.iter().take(PRUNING_SETS).map(|set| &set.cells);
    let outcome = Chains::new(grid, size, pruning, budget).each(&mut |changed, digits| {
        let cells = changed.iter().copied().collect();
        if holds_none(&cells, known) {
            found.push(UnavoidableSet { cells, other: Grid::from_valid(grid.rules(), digits) });
        }
    });
    found.sort_by_cached_key(|set| (set.cells.len(), set.cells.iter().collect::<Vec<_>>()));
    outcome
}

/// Adds the sets of a whole round that hold no other.
fn keep_minimal(
    found: Vec<UnavoidableSet>,
    minimal: &mut Vec<UnavoidableSet>,
    budget: &Budget,
) -> Result<(), Stopped> {
    let checked = minimal.len();
    for set in found {
        budget.check()?;
        if holds_none(&set.cells, &minimal[checked..]) {
            minimal.push(set);
        }
    }
    Ok(())
}

/// The minimal ones among the sets of a cut round. They may hold a set that was not reached, so
/// each is put to the engine, which costs far less than finding it did.
fn proved_minimal(
    grid: &Grid,
    found: Vec<UnavoidableSet>,
) -> Result<Vec<UnavoidableSet>, EngineError> {
    let mut engine = EngineOptions::default().build(&Budget::unlimited())?;
    let mut minimal = Vec::new();
    for set in found.into_iter().dedup_by(|a, b| a.cells == b.cells) {
        let outside = grid.rules().cells().filter(|&cell| !set.cells.contains(cell));
        let mut is_minimal = true;
        engine.enumerate(&grid.puzzle_of(outside), &mut |other| {
            is_minimal = other == *grid || grid.difference(&other) == set.cells;
            if is_minimal { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        })?;
        minimal.extend(is_minimal.then_some(set));
    }
    Ok(minimal)
}
