//! How crowded a cell is: how many digits its regions have to spare.

use fearless_simd::prelude::*;

use super::vector::Vector;

pub(super) const CROWDING_BITS: u32 = 11;
pub(super) const MAX_CROWDING: u16 = (1 << CROWDING_BITS) - 1;

/// What a cell adds to the crowding of its regions.
#[inline(always)]
pub(super) fn spare_digits<S: Simd>(digits: Vector<S>) -> Vector<S> {
    digits.count_ones().saturating_sub(3)
}
