//! Finds the grids near a given one by following forced changes.
//!
//! Writing a digit into a changed cell forces a change in every peer that holds that digit. When
//! no forced cell is left without a new digit, the changes make another grid. If that breaks a
//! constraint, one more of its cells has to change, and each is tried.

use crate::model::{Budget, Cell, CellSet, Constraint, Digit, DigitSet, Grid, Stopped};

const POLL_INTERVAL: u64 = 1024;

pub(super) struct Chains<'a> {
    grid: &'a Grid,
    budget: &'a Budget,
    max_size: usize,
    /// For each region and digit, the cell of the grid that holds it.
    holders: Vec<Option<Cell>>,
    /// For each region, the digits that no changed cell may take.
    taken: Vec<DigitSet>,
    /// The other grid so far. A changed cell is 0 until it gets its new digit.
    digits: Vec<u8>,
    changed: Vec<Cell>,
    /// Each cell's row, column and digit.
    lines: Vec<[usize; 3]>,
    /// The changed cells of each row, column and digit.
    counts: [Vec<usize>; 3],
    /// The rows, columns and digits with just one changed cell. Each of them needs another.
    lonely: [usize; 3],
    /// For each cell, the known sets that hold it.
    known_of: Vec<Vec<usize>>,
    /// For each known set, how many of its cells are unchanged.
    unchanged: Vec<usize>,
    covered: usize,
    nodes: u64,
}

impl<'a> Chains<'a> {
    /// Prepares to find the grids that differ in up to `max_size` cells, but in no whole `known` set.
    pub(super) fn new<'k>(
        grid: &'a Grid,
        max_size: usize,
        known: impl Iterator<Item = &'k CellSet>,
        budget: &'a Budget,
    ) -> Self {
        let rules = grid.rules();
        let mut holders = vec![None; rules.regions().len() * rules.size()];
        let mut lines = Vec::new();
        for cell in rules.cells() {
            let ((row, column), digit) = (rules.position(cell), grid.digit(cell).index());
            lines.push([row, column, digit]);
            for &region in rules.regions_of(cell) {
                holders[region * rules.size() + digit] = Some(cell);
            }
        }
        let (mut known_of, mut unchanged) = (vec![Vec::new(); rules.cell_count()], Vec::new());
        for set in known {
            set.iter().for_each(|cell| known_of[cell.index()].push(unchanged.len()));
            unchanged.push(set.len());
        }
        Self {
            grid,
            budget,
            max_size,
            holders,
            taken: vec![DigitSet::EMPTY; rules.regions().len()],
            digits: grid.digits().to_vec(),
            changed: Vec::new(),
            lines,
            counts: std::array::from_fn(|_| vec![0; rules.size()]),
            lonely: [0; 3],
            known_of,
            unchanged,
            covered: 0,
            nodes: 0,
        }
    }

    /// Shows the changed cells and the digits of such grids, among them all that differ minimally.
    pub(super) fn each(mut self, visit: &mut dyn FnMut(&[Cell], &[u8])) -> Result<(), Stopped> {
        let rules = self.grid.rules();
        for first in rules.cells() {
            self.change(first);
            self.extend(visit)?;
            self.restore(0);
            // Every set with this cell has been found, so from now on it keeps its digit.
            for &region in rules.regions_of(first) {
                self.taken[region].insert(self.grid.digit(first));
            }
        }
        Ok(())
    }

    fn change(&mut self, cell: Cell) {
        self.digits[cell.index()] = 0;
        self.changed.push(cell);
        for (kind, line) in self.lines[cell.index()].into_iter().enumerate() {
            let count = &mut self.counts[kind][line];
            *count += 1;
            self.lonely[kind] =
                self.lonely[kind] + usize::from(*count == 1) - usize::from(*count == 2);
        }
        for &set in &self.known_of[cell.index()] {
            self.unchanged[set] -= 1;
            self.covered += usize::from(self.unchanged[set] == 0);
        }
    }

    /// Takes back all changes but the first `size`.
    fn restore(&mut self, size: usize) {
        for cell in self.changed.drain(size..) {
            self.digits[cell.index()] = self.grid.digit(cell).get();
            for (kind, line) in self.lines[cell.index()].into_iter().enumerate() {
                let count = &mut self.counts[kind][line];
                *count -= 1;
                self.lonely[kind] =
                    self.lonely[kind] + usize::from(*count == 1) - usize::from(*count == 0);
            }
            for &set in &self.known_of[cell.index()] {
                self.covered -= usize::from(self.unchanged[set] == 0);
                self.unchanged[set] += 1;
            }
        }
    }

    /// Shows the grid that the changes make, or else changes more cells of a constraint that it breaks.
    fn close(&mut self, visit: &mut dyn FnMut(&[Cell], &[u8])) -> Result<(), Stopped> {
        let digit_of = |cell: Cell| Digit::from_index(usize::from(self.digits[cell.index()] - 1));
        let broken = self.grid.rules().constraints().iter().filter(|rule| !rule.holds(digit_of));
        let unchanged = |rule: &Constraint| {
            rule.cells()
                .into_iter()
                .filter(|cell| !self.changed.contains(cell))
                .collect::<CellSet>()
        };
        let Some(cells) = broken.map(unchanged).min_by_key(CellSet::len) else {
            visit(&self.changed, &self.digits);
            return Ok(());
        };
        let size = self.changed.len();
        for cell in cells.iter() {
            self.change(cell);
            self.extend(visit)?;
            self.restore(size);
        }
        Ok(())
    }

    fn extend(&mut self, visit: &mut dyn FnMut(&[Cell], &[u8])) -> Result<(), Stopped> {
        if self.nodes.is_multiple_of(POLL_INTERVAL) {
            self.budget.check()?;
        }
        self.nodes += 1;
        let (grid, rules) = (self.grid, self.grid.rules());
        let legal = |cell: Cell| {
            let others = rules.all_digits() - DigitSet::only(grid.digit(cell));
            rules.regions_of(cell).iter().fold(others, |left, &region| left - self.taken[region])
        };
        let pending = self.changed.iter().filter(|cell| self.digits[cell.index()] == 0);
        let Some((cell, options)) =
            pending.map(|&cell| (cell, legal(cell))).min_by_key(|(_, options)| options.len())
        else {
            return self.close(visit);
        };
        let (size, regions) = (self.changed.len(), rules.regions_of(cell));
        for digit in options.iter() {
            for &region in regions {
                let holder = self.holders[region * rules.size() + digit.index()];
                if let Some(peer) = holder.filter(|peer| self.digits[peer.index()] == digit.get()) {
                    self.change(peer);
                }
            }
            let least_size = self.changed.len() + self.lonely.into_iter().fold(0, usize::max);
            if least_size <= self.max_size && self.covered == 0 {
                self.digits[cell.index()] = digit.get();
                regions.iter().for_each(|&region| self.taken[region].insert(digit));
                self.extend(visit)?;
                regions.iter().for_each(|&region| self.taken[region].remove(digit));
                self.digits[cell.index()] = 0;
            }
            self.restore(size);
        }
        Ok(())
    }
}
