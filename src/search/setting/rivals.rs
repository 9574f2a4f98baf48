//! The fewest givens that single out one of a list of grids.
//!
//! For each grid in turn this is a hitting set problem, whose sets are its differences from the
//! others. They are taken in only when some clues miss them, as few of them are ever needed.

use itertools::Itertools;

use crate::model::{Cell, Clue, Grid, Stopped};
use crate::search::scan::family::{self, Family};

/// A missed set is the smallest difference from this many of the grids that fit the clues.
const SAMPLE: usize = 16;

pub(super) struct Rivals<'a> {
    grids: &'a [Grid],
    /// For each cell and digit, a bit for each grid that has it.
    holders: Vec<Vec<u64>>,
    /// Is told of each step, and may end the search.
    spend: &'a mut dyn FnMut() -> Result<(), Stopped>,
}

impl<'a> Rivals<'a> {
    /// There must be a grid.
    pub(super) fn new(
        grids: &'a [Grid],
        spend: &'a mut dyn FnMut() -> Result<(), Stopped>,
    ) -> Self {
        let rules = grids[0].rules();
        let mut holders = vec![Vec::new(); rules.cell_count() * rules.size()];
        for (index, grid) in grids.iter().enumerate() {
            for cell in rules.cells() {
                let row = &mut holders[slot(grid, cell)];
                row.resize(grids.len().div_ceil(64), 0);
                row[index / 64] |= 1 << (index % 64);
            }
        }
        Self { grids, holders, spend }
    }

    /// Shows ever fewer clues, and at most `most`, that just one grid fits, until no fewer do or
    /// there are just `enough`.
    pub(super) fn improve(
        &mut self,
        mut most: usize,
        enough: usize,
        found: &mut dyn FnMut(Vec<Clue>, &Grid),
    ) -> Result<(), Stopped> {
        let rules = self.grids[0].rules();
        for target in self.grids {
            let mut sets = Family::new(rules.cell_count());
            let (live, mut cells) = (family::row_of(sets.width(), rules.cells()), Vec::new());
            while self.hit(target, &mut sets, &mut cells, live.clone(), most)? {
                let count = cells.len();
                found(
                    cells.drain(..).map(|at| Clue::Given(at, target.digit(at))).collect(),
                    target,
                );
                if count <= enough {
                    return Ok(());
                }
                most = count - 1;
            }
        }
        Ok(())
    }

    /// Whether up to `left` live cells, which it adds to `cells`, leave only the target.
    fn hit(
        &mut self,
        target: &Grid,
        sets: &mut Family,
        cells: &mut Vec<Cell>,
        mut live: Vec<u64>,
        left: usize,
    ) -> Result<bool, Stopped> {
        (self.spend)()?;
        let (clues, mut unhit) = (family::row_of(sets.width(), cells.clone()), sets.clone());
        unhit.select(sets, |set| !family::intersects(set, &clues));
        if unhit.len() == 0 {
            let Some(set) = self.missed(target, cells, sets.width()) else { return Ok(true) };
            sets.push(&set);
            unhit.push(&set);
        }
        if unhit.packs_more_than(left, &live) {
            return Ok(false);
        }
        for cell in family::cells(&unhit.narrowest(&live).unwrap_or_default()) {
            family::remove(&mut live, cell);
            cells.push(cell);
            if self.hit(target, sets, cells, live.clone(), left - 1)? {
                return Ok(true);
            }
            cells.pop();
        }
        Ok(false)
    }

    /// Where another grid that fits the clues differs from the target.
    fn missed(&self, target: &Grid, cells: &[Cell], width: usize) -> Option<Vec<u64>> {
        let rows = cells.iter().map(|&cell| &self.holders[slot(target, cell)]).collect_vec();
        // Neighbours in the sorted list differ least, so the search starts with them.
        let (words, near) =
            (self.grids.len().div_ceil(64), self.grids.partition_point(|g| g < target));
        let fitting = (near / 64..words).chain(0..near / 64).flat_map(|word| {
            let fit = rows.iter().fold(!0, |fit, row| fit & row[word]);
            family::bits(fit).filter_map(move |bit| self.grids.get(word * 64 + bit))
        });
        let distance = |other: &&Grid| {
            other.digits().iter().zip(target.digits()).filter(|(a, b)| a != b).count()
        };
        let nearest = fitting.filter(|&other| other != target).take(SAMPLE).min_by_key(distance)?;
        Some(family::row_of(width, target.difference(nearest).iter()))
    }
}

fn slot(grid: &Grid, cell: Cell) -> usize {
    cell.index() * grid.rules().size() + grid.digit(cell).index()
}
