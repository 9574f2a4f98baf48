//! Collects the unavoidable sets that a tuned enumerator starts with.

use itertools::Itertools;

use super::family::bits;
use super::judge::{CellBits, bits_of};
use super::lanes::SetLanes;
use super::zone::Zone;
use crate::model::{Budget, Cell, Grid, RegionGrid, Stopped};
use crate::search::grids::listing::Lister;

/// The most grids that are listed of the whole board, and of the cells of some digits.
const MOST_GRIDS: [usize; 2] = [1 << 13, 1 << 9];

/// A grid's unavoidable sets, smallest first.
#[derive(Debug)]
pub(crate) struct Pool {
    pub(crate) sets: Vec<CellBits>,
    /// Whether they are all the minimal ones, so that clues which hit them need no engine.
    pub(crate) is_whole: bool,
}

/// Sets for a grid of up to 128 cells.
///
/// Most small sets have few digits, or else few rows or few columns. The stricter the rules, the
/// more digits it takes to find enough.
pub(crate) fn for_any_rules(
    lanes: impl SetLanes,
    grid: &Grid,
    budget: &Budget,
) -> Result<Pool, Stopped> {
    let Ok(grid) = grid.regions_only() else { return by_listing(grid, budget) };
    let rules = grid.rules();
    let size = rules.size();
    let mut harvest = Harvest::new(lanes, grid, budget);
    harvest.digits(2, 2 * size)?;
    for count in (3..size).take_while(|count| count * size <= 64) {
        if harvest.tidy() >= rules.cell_count().pow(2) / 8 {
            break;
        }
        harvest.digits(count, 5 * count)?;
    }
    for lines in (0..size).combinations(3) {
        let places = || lines.iter().copied().cartesian_product(0..size);
        let rows = places().map(|(row, column)| rules.cell_at(row, column));
        let columns = places().map(|(column, row)| rules.cell_at(row, column));
        for cells in [rows.collect_vec(), columns.collect_vec()] {
            harvest.zone(&cells, !0, &[], 14)?;
        }
    }
    Ok(Pool { sets: harvest.finish(), is_whole: false })
}

/// Sets for rules with constraints: the differences from all grids if those are few, and else from
/// those that change only some digits. Only whole lists count, so that the engine's order does not.
fn by_listing(grid: &Grid, budget: &Budget) -> Result<Pool, Stopped> {
    let (rules, mut lister) = (grid.rules(), Lister::new(budget)?);
    let mut sets: Vec<CellBits> = Vec::new();
    let take = |sets: &mut Vec<CellBits>, others: Vec<Grid>| {
        let found = others.iter().map(|other| bits_of(grid.difference(other).iter()));
        for set in found.filter(|&set| set != 0).sorted_by_key(|set| set.count_ones()) {
            if sets.iter().all(|smaller| smaller & !set != 0) {
                sets.push(set);
            }
        }
    };
    if let Some(all) = lister.list(&grid.puzzle_of([]), MOST_GRIDS[0])? {
        take(&mut sets, all);
        return Ok(Pool { sets, is_whole: true });
    }
    for digits in (2..rules.size()).flat_map(|count| rules.digits().combinations(count)) {
        let others = rules.cells().filter(|&cell| !digits.contains(&grid.digit(cell)));
        match lister.list(&grid.puzzle_of(others), MOST_GRIDS[1])? {
            Some(others) if sets.len() < rules.cell_count().pow(2) / 8 => take(&mut sets, others),
            _ => break,
        }
    }
    sets.sort_by_key(|set| set.count_ones());
    Ok(Pool { sets, is_whole: false })
}

/// A growing collection of a grid's unavoidable sets.
pub(super) struct Harvest<'a, L> {
    lanes: L,
    grid: RegionGrid<'a>,
    budget: &'a Budget,
    sets: Vec<CellBits>,
}

impl<'a, L: SetLanes> Harvest<'a, L> {
    pub(super) fn new(lanes: L, grid: RegionGrid<'a>, budget: &'a Budget) -> Self {
        Self { lanes, grid, budget, sets: Vec::new() }
    }

    /// Adds the minimal sets inside a zone that hold one of the `seeds`, and returns them in the
    /// zone's bits. `known` must list the others.
    pub(super) fn zone(
        &mut self,
        cells: &[Cell],
        seeds: u64,
        known: &[u64],
        max_size: usize,
    ) -> Result<Vec<u64>, Stopped> {
        self.budget.check()?;
        let mut sets = known.to_vec();
        Zone::new(self.lanes, self.grid, cells, max_size).extend(seeds, &mut sets);
        sets.drain(..known.len());
        self.sets.extend(sets.iter().map(|&set| bits_of(bits(set).map(|bit| cells[bit]))));
        Ok(sets)
    }

    /// Adds sets that were found elsewhere.
    pub(super) fn extend(&mut self, sets: impl Iterator<Item = CellBits>) {
        self.sets.extend(sets);
    }

    /// Adds the minimal sets that have at most `count` different digits.
    pub(super) fn digits(&mut self, count: usize, max_size: usize) -> Result<(), Stopped> {
        let grid = self.grid;
        let rules = grid.rules();
        for digits in rules.digits().combinations(count) {
            let cells = rules.cells().filter(|&cell| digits.contains(&grid.digit(cell)));
            self.zone(&cells.collect_vec(), !0, &[], max_size)?;
        }
        Ok(())
    }

    /// Sorts the sets, drops repeats, and counts the rest.
    fn tidy(&mut self) -> usize {
        self.sets.sort_unstable();
        self.sets.dedup();
        self.sets.len()
    }

    /// The sets, smallest first.
    pub(super) fn finish(mut self) -> Vec<CellBits> {
        self.tidy();
        self.sets.sort_by_cached_key(|set| set.count_ones());
        self.sets
    }
}
