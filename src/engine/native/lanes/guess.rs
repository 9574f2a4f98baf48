//! How each lane's board stands, and where it should guess.
//!
//! The guess goes to the cell with the fewest digits. Among those it goes to the most crowded,
//! whose regions have the most digits to spare, since a digit placed there rules out the most.

use fearless_simd::prelude::*;

use super::crowding::{CROWDING_BITS, MAX_CROWDING};
use super::layout::LaneRegions;
use super::vector::{Part, Sheet, Vector};
use super::{boxes, regions};

/// A bit for each lane of one vector, and the cell of each lane's guess.
pub(super) struct Outlook<S: Simd> {
    /// A cell has no digit, or a region no place for one, or a filled board breaks a rule.
    pub dead: u32,
    /// No cell has two digits.
    pub filled: u32,
    pub cell: Vector<S>,
}

#[inline(always)]
pub(super) fn outlook<S: Simd>(
    part: Part<S>,
    layout: &LaneRegions,
    cells: &Sheet,
    crowding: &mut Sheet,
) -> Outlook<S> {
    let mut everywhere = part.splat(!0);
    for tiling in &layout.tilings {
        everywhere &= boxes::survey(part, tiling, cells, crowding);
    }
    everywhere &= regions::survey(part, layout, cells, crowding);

    // The count of digits less two wraps around for filled cells, which puts them last.
    let base = part.splat(MAX_CROWDING.wrapping_sub(2 << CROWDING_BITS));
    let [mut least, mut best] = [part.splat(!0); 2];
    let [mut cell, mut index] = [part.splat(0); 2];
    for (digits, crowding) in cells.iter().zip(crowding).take(layout.cell_count()) {
        let digits = part.load(digits);
        let rank = (digits.count_ones() << CROWDING_BITS) + (base - part.load(crowding));
        part.store(crowding, part.splat(0));
        cell = rank.simd_lt(best).select(index, cell);
        (best, least, index) = (best.min(rank), least.min(digits), index + 1);
    }
    let filled = best.simd_ge(1 << 15);
    let clashes = filled & regions::shared(part, layout, cells).simd_ne(0);
    let dead = least.simd_eq(0) | everywhere.simd_ne(layout.all_digits()) | clashes;
    Outlook { dead: dead.to_bitmask() as u32, filled: filled.to_bitmask() as u32, cell }
}
