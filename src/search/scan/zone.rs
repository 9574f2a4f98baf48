//! Finds the unavoidable sets inside a zone of up to 64 cells, a digit at a time.
//!
//! A template is one way to place a digit in the zone, with the rest of the grid as it is. Another
//! grid is a choice of disjoint templates. A digit has to move when another takes one of its cells,
//! so the search follows those digits, and stops when none is left.

use super::family::bits;
use super::lanes::{Fit, SetLanes};
use crate::model::{Cell, RegionGrid};

/// Some cells of a grid. Bit `i` of a set stands for the zone's `i`th cell.
pub(super) struct Zone<L> {
    lanes: L,
    max_size: u32,
    digits: Vec<Placements>,
    /// The sets found, by size. Some hold others.
    found: Vec<Vec<u64>>,
}

/// One digit's cells in the zone, and its other templates.
struct Placements {
    own: u64,
    /// Those that move fewest cells come first.
    templates: Vec<u64>,
    /// How many templates move at most this many cells.
    ends: Vec<usize>,
}

impl Placements {
    fn index(&mut self) {
        let moved = |template: &u64| (template & !self.own).count_ones();
        let end = |count| self.templates.partition_point(|template| moved(template) <= count);
        self.ends = (0..=self.own.count_ones()).map(end).collect();
    }
}

impl<L: SetLanes> Zone<L> {
    /// Prepares to find sets of up to `max_size` of these cells.
    pub(super) fn new(lanes: L, grid: RegionGrid, cells: &[Cell], max_size: usize) -> Self {
        assert!(cells.len() <= 64);
        let rules = grid.rules();
        let mut bit_of = vec![0u64; rules.cell_count()];
        let mut own = vec![0; rules.size()];
        let mut row_bits = vec![0; rules.size()];
        for (index, &cell) in cells.iter().enumerate() {
            bit_of[cell.index()] = 1 << index;
            own[grid.digit(cell).index()] |= 1 << index;
            row_bits[rules.position(cell).0] |= 1 << index;
        }
        let mut allowed = vec![!0u64; rules.size()];
        let mut peers = vec![0; cells.len()];
        for (index, &cell) in cells.iter().enumerate() {
            for &peer in rules.peers(cell) {
                peers[index] |= bit_of[peer.index()];
                allowed[grid.digit(peer).index()] &=
                    !(u64::from(bit_of[peer.index()] == 0) << index);
            }
        }
        Self::of_bits(lanes, own.into_iter().zip(allowed), &row_bits, &peers, max_size)
    }

    /// A zone that need not lie in a grid, from each digit's cells and the cells that it may take,
    /// the cells of each row, and each cell's peers.
    pub(super) fn of_bits(
        lanes: L,
        digits: impl Iterator<Item = (u64, u64)>,
        row_bits: &[u64],
        peers: &[u64],
        max_size: usize,
    ) -> Self {
        let placements = |(own, allowed): (u64, u64)| {
            let rows: Vec<u64> = row_bits.iter().copied().filter(|row| row & own != 0).collect();
            let mut by_moves = vec![Vec::new(); rows.len().min(max_size / 2) + 1];
            place(&rows, peers, own, allowed, 0, 0, &mut by_moves);
            let mut digit = Placements { own, templates: by_moves[1..].concat(), ends: Vec::new() };
            digit.index();
            digit
        };
        let digits = digits.filter(|&(own, _)| own != 0).map(placements).collect();
        Self { lanes, max_size: max_size as u32, digits, found: vec![Vec::new(); max_size + 1] }
    }

    /// Adds to `sets`, smallest first, each set that holds one of the `seeds` and none of `sets`.
    pub(super) fn extend(mut self, seeds: u64, sets: &mut Vec<u64>) {
        let mut lists = vec![Vec::new(); self.digits.len()];
        for index in 0..self.digits.len() {
            let own = self.digits[index].own;
            let fixed = own & seeds;
            if fixed == 0 {
                continue;
            }
            let mut moved = self.digits[index].templates.clone();
            moved.retain(|template| template & fixed != fixed);
            self.lanes.enter(
                #[inline(always)]
                || {
                    for template in moved {
                        self.follow(template, own, template ^ own, &mut lists);
                    }
                },
            );
            // Every set with one of these seeds has been found, so from now on they keep their digit.
            for digit in &mut self.digits {
                digit.templates.retain(|template| (template ^ digit.own) & fixed == 0);
                digit.index();
            }
        }
        let lanes = self.lanes;
        lanes.enter(
            #[inline(always)]
            || {
                for &set in self.found.iter().flatten() {
                    if !lanes.any_missing(sets, !set) {
                        sets.push(set);
                    }
                }
            },
        );
    }

    /// The moved digits now fill `taken`, and came from `home`.
    #[inline(always)]
    fn follow(&mut self, taken: u64, home: u64, changed: u64, lists: &mut [Vec<u64>]) {
        let invaded = taken & !home;
        let mut size = (home & changed).count_ones();
        let mut most = 0;
        for (index, digit) in self.digits.iter().enumerate() {
            let lost = (digit.own & invaded).count_ones();
            // A digit cannot move just one of its cells.
            size += lost + u32::from(lost == 1);
            most = most.max(lost << 8 | index as u32);
        }
        if size > self.max_size {
        } else if invaded == 0 {
            self.found[size as usize].push(changed);
        } else {
            let moves = (most >> 8).max(2) + self.max_size - size;
            self.lanes.enter(
                #[inline(always)]
                || self.branch(most as usize % 256, moves, [taken, home, changed], lists),
            );
        }
    }

    #[inline(always)]
    fn branch(&mut self, index: usize, moves: u32, state: [u64; 3], lists: &mut [Vec<u64>]) {
        let [taken, home, changed] = state;
        let Placements { own, ref templates, ref ends } = self.digits[index];
        let near = &templates[..ends[(moves as usize).min(ends.len() - 1)]];
        let (list, lists) = lists.split_first_mut().expect("a list for each digit");
        let fit = Fit { base: own, changed, max_size: self.max_size };
        self.lanes.fitting(near, taken, fit, list);
        for &template in list.iter() {
            self.follow(taken | template, home | own, changed | (template ^ own), lists);
        }
    }
}

/// Lists each way to take an allowed cell from each row, by the number of cells not in `own`.
fn place(
    rows: &[u64],
    peers: &[u64],
    own: u64,
    allowed: u64,
    chosen: u64,
    moves: usize,
    by_moves: &mut [Vec<u64>],
) {
    let Some((row, rows)) = rows.split_first() else {
        return by_moves[moves].push(chosen);
    };
    for cell in bits(row & allowed) {
        let moves = moves + usize::from(own >> cell & 1 == 0);
        if moves < by_moves.len() {
            place(rows, peers, own, allowed & !peers[cell], chosen | 1 << cell, moves, by_moves);
        }
    }
}
