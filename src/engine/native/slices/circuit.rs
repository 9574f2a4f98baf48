//! A question's exact cover, in terms of the rows of a board.
//!
//! Each way that is still open has a row. One more row stands for all that are taken for good.

use itertools::Itertools;

use crate::engine::native::cover::{ExactCover, Way};
use crate::engine::native::lists::Lists;
use crate::engine::native::word::Word;
use crate::model::Cell;

/// The row of the ways that are taken for good.
pub(super) const TAKEN: u32 = 0;

#[derive(Default)]
pub(super) struct Circuit {
    pub rows: usize,
    /// The rows of each need that is not met. The first needs are the open cells.
    pub needs: Lists,
    pub cells: usize,
    /// A row, and then the rows that exclude it.
    pub rivals: Lists,
    /// For two needs that share several ways, what each has besides: one list after the other.
    pub overlaps: Lists,
    /// For each cell and then each group, the index and the row of each digit or set that is left.
    pub variables: Vec<Vec<(usize, u32)>>,
    pub cell_count: usize,
}

impl Circuit {
    /// `settled` tells which ways are taken or ruled out for good. Singles must have been taken.
    pub(super) fn new(cover: &ExactCover, settled: impl Fn(Way) -> Option<bool>) -> Self {
        let mut circuit = Self { rows: 1, cell_count: cover.digits.len(), ..Self::default() };
        let row_of = |way| match settled(way) {
            Some(is_taken) => is_taken.then_some(TAKEN),
            None => {
                circuit.rows += 1;
                Some(circuit.rows as u32 - 1)
            }
        };
        let row_of = (0..cover.way_count() as Way).map(row_of).collect_vec();
        let open_rows = |ways: &[Way]| {
            let rows = ways.iter().filter_map(|&way| row_of[way as usize]);
            rows.filter(|&row| row != TAKEN).collect_vec()
        };
        let needs = cover.ways_of.iter().map(open_rows).collect_vec();
        for (need, rows) in needs.iter().enumerate().filter(|(_, rows)| !rows.is_empty()) {
            circuit.needs.push(rows.iter().copied());
            circuit.cells += usize::from(need < cover.open_cells);
        }
        for way in (0..cover.way_count() as Way).filter(|&way| settled(way).is_none()) {
            let rivals = open_rows(&cover.rivals_of[way]);
            if !rivals.is_empty() {
                circuit.rivals.push(row_of[way as usize].into_iter().chain(rivals));
            }
        }
        circuit.list_overlaps(cover, &needs, &row_of);
        circuit.list_variables(cover, &row_of);
        circuit
    }

    fn list_overlaps(&mut self, cover: &ExactCover, needs: &[Vec<u32>], row_of: &[Option<u32>]) {
        let is_open_placement = |&&way: &&Way| {
            (way as usize) < cover.placements.len() && row_of[way as usize] > Some(TAKEN)
        };
        for (need, own) in (0..).zip(needs).skip(cover.open_cells) {
            let placements = cover.ways_of[need].iter().filter(is_open_placement);
            let others = placements.flat_map(|&way| &cover.needs_of[way]);
            let others = others.filter(|&&other| other > need).sorted_unstable().dedup_with_count();
            for (_, &other) in others.filter(|&(shared, _)| shared > 1) {
                let theirs = &needs[other as usize];
                self.overlaps.push(own.iter().copied().filter(|row| !theirs.contains(row)));
                self.overlaps.push(theirs.iter().copied().filter(|row| !own.contains(row)));
            }
        }
    }

    fn list_variables(&mut self, cover: &ExactCover, row_of: &[Option<u32>]) {
        let left = |(symbol, way): (usize, Way)| Some((symbol, row_of[way as usize]?));
        let digit = |way: Way| (usize::from(cover.placements[way as usize].1 - 1), way);
        for (ways, &given) in cover.ways_of_cell.iter().zip(&cover.digits) {
            self.variables.push(match ways.is_empty() {
                true => vec![(usize::from(given - 1), TAKEN)],
                false => ways.clone().map(digit).filter_map(left).collect(),
            });
        }
        for &(first, sets) in &cover.sets_of_group {
            self.variables.push(sets.ones().zip(first..).filter_map(left).collect());
        }
    }

    /// The variables of some cells, and of a group's sets.
    pub(super) fn variables_of(
        &self,
        cells: &[Cell],
        group: Option<usize>,
    ) -> impl Iterator<Item = &[(usize, u32)]> {
        let cells = cells.iter().map(|cell| cell.index());
        cells.chain(group.map(|group| self.cell_count + group)).map(|at| &self.variables[at][..])
    }

    /// About how many rows a sweep reads.
    pub(super) fn cost(&self) -> usize {
        2 * self.needs.item_count() + self.rivals.item_count() + self.overlaps.item_count()
    }
}
