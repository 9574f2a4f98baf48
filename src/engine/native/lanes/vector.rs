//! Vectors of digit sets.
//!
//! All vector code is `#[inline(always)]` and has no closures, so that it is compiled with the
//! instructions of the level that dispatches it.

use fearless_simd::prelude::*;

pub(super) const LANES: usize = 32;

/// The digits left in each cell, bit 0 for the digit 1. `CELLS` is padded to a multiple of 8.
pub(in crate::engine::native) type LaneBoard<const CELLS: usize> = [u16; CELLS];

/// One set of digits, or one number, for each lane.
pub(super) type Vector<S> = <S as Simd>::u16s;

/// A [`Vector`] for all lanes, in memory. Narrower vectors take it a part at a time.
#[derive(Clone, Copy)]
#[repr(align(64))]
pub(super) struct LaneRow(pub [u16; LANES]);

impl LaneRow {
    pub(super) const ZERO: Self = Self([0; LANES]);
}

/// A row for each cell. Every `u8` is an index, so that no bounds are checked.
pub(super) type Sheet = [LaneRow; 256];

/// The lanes that one vector holds.
#[derive(Clone, Copy)]
pub(super) struct Part<S> {
    simd: S,
    first: usize,
}

impl<S: Simd> Part<S> {
    pub(super) const WIDTH: usize = Vector::<S>::LEN;

    #[inline(always)]
    pub(super) fn new(simd: S, index: usize) -> Self {
        Self { simd, first: index * Self::WIDTH % LANES }
    }

    #[inline(always)]
    pub(super) fn load(self, row: &LaneRow) -> Vector<S> {
        Vector::<S>::from_slice(self.simd, &row.0[self.first..][..Self::WIDTH])
    }

    #[inline(always)]
    pub(super) fn store(self, row: &mut LaneRow, vector: Vector<S>) {
        vector.store_slice(&mut row.0[self.first..][..Self::WIDTH]);
    }

    #[inline(always)]
    pub(super) fn get(self, sheet: &Sheet, cell: u8) -> Vector<S> {
        self.load(&sheet[usize::from(cell)])
    }

    #[inline(always)]
    pub(super) fn set(self, sheet: &mut Sheet, cell: u8, vector: Vector<S>) {
        self.store(&mut sheet[usize::from(cell)], vector);
    }

    #[inline(always)]
    pub(super) fn splat(self, value: u16) -> Vector<S> {
        Vector::<S>::splat(self.simd, value)
    }

    /// The set where it has one digit, and the empty set elsewhere.
    #[inline(always)]
    pub(super) fn if_single(self, digits: Vector<S>) -> Vector<S> {
        (digits & (digits - 1)).simd_eq(0).select(digits, self.splat(0))
    }

    /// `few` where `digits` has at most `count`, and `many` elsewhere.
    #[inline(always)]
    pub(super) fn if_at_most(
        self,
        count: u16,
        mut digits: Vector<S>,
        few: Vector<S>,
        many: Vector<S>,
    ) -> Vector<S> {
        // Only the widest vectors count bits in one instruction.
        if Self::WIDTH == LANES {
            return digits.count_ones().simd_le(count).select(few, many);
        }
        for _ in 0..count {
            digits &= digits - 1;
        }
        digits.simd_eq(0).select(few, many)
    }

    /// `preferred`, except where that is empty.
    #[inline(always)]
    pub(super) fn or_else(self, preferred: Vector<S>, other: Vector<S>) -> Vector<S> {
        preferred.simd_eq(0).select(other, preferred)
    }

    /// Transposes the 8×8 matrix that each eight rows hold in each 128-bit block.
    #[inline(always)]
    pub(super) fn transpose(self, rows: &mut [LaneRow]) {
        for rows in rows.as_chunks_mut::<8>().0 {
            let mut block = [self.splat(0); 8];
            for index in 0..8 {
                block[index] = self.load(&rows[index]);
            }
            for _ in 0..3 {
                let before = block;
                for index in 0..4 {
                    (block[2 * index], block[2 * index + 1]) =
                        zip(self.simd, before[index], before[index + 4]);
                }
            }
            for index in 0..8 {
                self.store(&mut rows[index], block[index]);
            }
        }
    }
}

/// Interleaves two vectors within each 128-bit block, which costs less than across blocks.
#[inline(always)]
fn zip<S: Simd>(simd: S, a: Vector<S>, b: Vector<S>) -> (Vector<S>, Vector<S>) {
    #[cfg(target_arch = "x86_64")]
    {
        use std::arch::x86_64::*;

        use fearless_simd::kernel;

        macro_rules! unpack {
            ($as_level:ident, $level:ident, $vector:ident, $raw:ty, $low:ident, $high:ident) => {
                if let Some(token) =
                    simd.level().$as_level().filter(|_| size_of::<$raw>() == 2 * Vector::<S>::LEN)
                {
                    kernel!(
                        #[inline(always)]
                        fn unpack(_token: $level, a: $raw, b: $raw) -> ($raw, $raw) {
                            ($low(a, b), $high(a, b))
                        }
                    );
                    use fearless_simd::$vector;
                    let a = $vector::from_slice(token, a.as_slice());
                    let b = $vector::from_slice(token, b.as_slice());
                    let (low, high) = unpack(token, a.into(), b.into());
                    let low: $vector<_> = low.simd_into(token);
                    let high: $vector<_> = high.simd_into(token);
                    return (
                        Vector::<S>::from_slice(simd, low.as_slice()),
                        Vector::<S>::from_slice(simd, high.as_slice()),
                    );
                }
            };
        }
        unpack!(as_avx512, Avx512, u16x32, __m512i, _mm512_unpacklo_epi16, _mm512_unpackhi_epi16);
        unpack!(as_avx2, Avx2, u16x16, __m256i, _mm256_unpacklo_epi16, _mm256_unpackhi_epi16);
    }
    assert_eq!(Vector::<S>::LEN, 8, "a {:?} vector is one block", simd.level());
    a.interleave(b)
}
