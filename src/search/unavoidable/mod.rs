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
pub(crate) mod zone;

use self::chain::Chains;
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
    let max_size = max_size.min(grid.rules().cell_count());
    let mut minimal: Vec<UnavoidableSet> = Vec::new();
    let is_new = |cells: &CellSet, minimal: &[UnavoidableSet]| {
        !minimal.iter().any(|smaller| smaller.cells.is_subset(cells))
    };
    // Most large sets hold a small one. Working up in size, they are never kept and seldom reached.
    for size in (FIRST_SIZE..max_size.saturating_sub(2)).step_by(2).chain([max_size]) {
        let mut found = Vec::new();
        let known = minimal.iter().take(PRUNING_SETS).map(|set| &set.cells);
        Chains::new(grid, size, known, budget).each(&mut |changed, digits| {
            let cells = changed.iter().copied().collect();
            if is_new(&cells, &minimal) {
                found.push(UnavoidableSet { cells, other: Grid::from_valid(grid.rules(), digits) });
            }
        })?;
        found.sort_by_cached_key(|set| (set.cells.len(), set.cells.iter().collect::<Vec<_>>()));
        let checked = minimal.len();
        for set in found {
            budget.check()?;
            if is_new(&set.cells, &minimal[checked..]) {
                minimal.push(set);
            }
        }
    }
    Ok(minimal)
}
