//! The sets of one node, consolidated into transposed bit vectors that serve its whole subtree.
//!
//! A union of `d` disjoint sets needs `d` clues: it is a set of degree `d`. Each node packs its own
//! from the cells that are still live, which finds more than a table made in advance could hold.

use std::hint::select_unpredictable;

use crate::search::scan::judge::CellBits;

/// A choice among the frame's sets: set `i` is bit `i`.
pub(super) type Sets = u128;

const CAPACITY: usize = Sets::BITS as usize;
/// A frame serves nodes with at most this many clues left.
pub(super) const MAX_LEFT: usize = 8;
/// The packing takes the narrowest of this many sets.
const WINDOW: usize = 4;

pub(super) struct Frame {
    /// Past the sets comes the whole board, which [`lowest`] finds in an empty choice.
    sets: [CellBits; CAPACITY + 1],
    of_cell: [Sets; CellBits::BITS as usize],
    pub(super) all: Sets,
}

/// Where the search goes from a node.
#[derive(Clone, Copy)]
pub(super) struct Fork {
    /// One of these cells has to be a clue.
    pub(super) cells: CellBits,
    pub(super) live: CellBits,
}

/// The place of the lowest set bit, or 128.
#[inline(always)]
pub(super) fn lowest(bits: u128) -> usize {
    let (low, high) = (bits as u64, (bits >> 64) as u64);
    select_unpredictable(low != 0, low.trailing_zeros(), high.trailing_zeros() + 64) as usize
}

#[inline(always)]
fn narrower(a: CellBits, b: CellBits) -> CellBits {
    select_unpredictable(b.count_ones() < a.count_ones(), b, a)
}

impl Frame {
    /// Keeps the first sets. Dropping the others only weakens the bound.
    #[inline(always)]
    pub(super) fn new(sets: &[CellBits]) -> Self {
        let mut frame = Self { sets: [!0; _], of_cell: [0; _], all: 0 };
        for (index, &set) in sets.iter().enumerate().take(CAPACITY) {
            frame.sets[index] = set;
            frame.all |= 1 << index;
            let mut cells = set;
            while cells != 0 {
                frame.of_cell[lowest(cells)] |= 1 << index;
                cells &= cells - 1;
            }
        }
        frame
    }

    #[inline(always)]
    pub(super) fn hit_by(&self, mut cells: CellBits) -> Sets {
        let mut hit = 0;
        while cells != 0 {
            hit |= self.of_cell[lowest(cells)];
            cells &= cells - 1;
        }
        hit
    }

    /// How to go on, unless `left` live cells cannot hit the `unhit` sets. There must be one.
    #[inline(always)]
    pub(super) fn fork(&self, unhit: Sets, live: CellBits, left: usize) -> Option<Fork> {
        let mut packed = [(0, 0); MAX_LEFT];
        let (mut apart, mut shared, mut degree) = (unhit, 0, 0);
        let mut fork = Fork { cells: live, live };
        while apart != 0 {
            if degree == left {
                return None;
            }
            let (mut cells, mut window) = (self.sets[lowest(apart)] & live, apart);
            for _ in 1..WINDOW {
                window &= window.wrapping_sub(1);
                cells = narrower(cells, self.sets[lowest(window)] & live);
            }
            let hit = self.hit_by(cells);
            shared |= hit & !apart;
            apart &= !hit;
            packed[degree] = (cells, hit);
            degree += 1;
            fork.cells = narrower(fork.cells, cells);
        }
        if degree == left {
            // Each packed set gets exactly one clue, which has to hit all that no other can reach.
            fork.live = 0;
            for &(mut cells, hit) in packed[..degree].iter().rev() {
                let mut own = unhit & hit & !shared;
                while own != 0 {
                    for _ in 0..WINDOW {
                        cells &= self.sets[lowest(own)];
                        own &= own.wrapping_sub(1);
                    }
                    if cells == 0 {
                        return None;
                    }
                }
                fork = Fork { cells: narrower(cells, fork.cells), live: fork.live | cells };
            }
        }
        Some(fork)
    }
}
