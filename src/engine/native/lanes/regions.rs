//! Propagation of naked and hidden singles in any regions.

use fearless_simd::prelude::*;

use super::crowding::{MAX_CROWDING, spare_digits};
use super::layout::LaneRegions;
use super::vector::{Part, Sheet, Vector};

/// Narrows each listed region once, and counts the full ones that changed.
#[inline(always)]
pub(super) fn sweep<S: Simd>(part: Part<S>, layout: &LaneRegions, cells: &mut Sheet) -> Vector<S> {
    let mut changed = part.splat(0);
    for region in layout.full.chunks_exact(layout.size) {
        changed += narrow::<S, true>(part, region, cells).min(1);
    }
    for region in &layout.partial {
        narrow::<S, false>(part, region, cells);
    }
    changed
}

/// Gives the digits that some cell lost.
#[inline(always)]
fn narrow<S: Simd, const IS_FULL: bool>(
    part: Part<S>,
    region: &[u8],
    cells: &mut Sheet,
) -> Vector<S> {
    let [mut once, mut twice, mut taken, mut clashing, mut lost] = [part.splat(0); 5];
    for &cell in region {
        let digits = part.get(cells, cell);
        let single = part.if_single(digits);
        clashing |= taken & single;
        taken |= single;
        twice |= once & digits;
        once |= digits;
    }
    for &cell in region {
        let digits = part.get(cells, cell);
        let is_single = (digits & (digits - 1)).simd_eq(0);
        let mut left = digits & !is_single.select(clashing, taken);
        if IS_FULL {
            left = part.or_else(left & !twice, left);
        }
        lost |= left ^ digits;
        part.set(cells, cell, left);
    }
    lost
}

/// Adds the listed full regions to the crowding of their cells, and gives the digits that all of
/// them still have.
#[inline(always)]
pub(super) fn survey<S: Simd>(
    part: Part<S>,
    layout: &LaneRegions,
    cells: &Sheet,
    crowding: &mut Sheet,
) -> Vector<S> {
    let mut everywhere = part.splat(!0);
    for region in layout.full.chunks_exact(layout.size) {
        let [mut present, mut spare] = [part.splat(0); 2];
        for &cell in region {
            present |= part.get(cells, cell);
            spare += spare_digits::<S>(part.get(cells, cell));
        }
        everywhere &= present;
        for &cell in region {
            let total = part.get(crowding, cell) + spare;
            part.set(crowding, cell, total.min(MAX_CROWDING));
        }
    }
    everywhere
}

/// The digits that two cells of a partial region both have left.
#[inline(always)]
pub(super) fn shared<S: Simd>(part: Part<S>, layout: &LaneRegions, cells: &Sheet) -> Vector<S> {
    let mut twice = part.splat(0);
    for region in &layout.partial {
        let mut once = part.splat(0);
        for &cell in region {
            twice |= once & part.get(cells, cell);
            once |= part.get(cells, cell);
        }
    }
    twice
}
