//! The operations on a line of up to nine cells, in plain Rust and as x86 byte shuffles.

#[cfg(target_arch = "x86_64")]
pub(super) use self::x86::Shuffles;
use super::PLACES;

/// A value for each place and then 0, or a table for the values up to 15.
pub(super) type Bytes = [u8; 16];

pub(super) const IDENTITY: Bytes = [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15];

/// Each method is defined here in plain Rust. All values are below 16.
pub(super) trait RowLanes: Copy {
    /// `table[index]` for each of the indices.
    #[inline(always)]
    fn look_up(self, table: Bytes, indices: Bytes) -> Bytes {
        indices.map(|index| table[usize::from(index & 15)])
    }

    /// The places that do not hold 0.
    #[inline(always)]
    fn nonzero(self, values: Bytes) -> usize {
        (0..PLACES).fold(0, |places, place| places | usize::from(values[place] != 0) << place)
    }

    /// A number that sorts as the values do: four bits a place, the first highest.
    #[inline(always)]
    fn key(self, values: Bytes) -> u64 {
        values[..PLACES].iter().fold(0, |key, &value| key << 4 | u64::from(value))
    }

    /// Undoes [`Self::key`], but counts `labels` up for each value that is `new`, and puts that there.
    #[inline(always)]
    fn spell(self, key: u64, new: u8, labels: &mut u8) -> Bytes {
        let mut values = [0; 16];
        for (later, value) in values[..PLACES].iter_mut().rev().enumerate().rev() {
            let read = (key >> (4 * later)) as u8 & 15;
            *labels += u8::from(read == new);
            *value = if read == new { *labels } else { read };
        }
        values
    }

    /// The table with the label at each place stored under the value there.
    #[inline(always)]
    fn relabel(self, mut table: Bytes, values: Bytes, labels: Bytes) -> Bytes {
        (0..PLACES).for_each(|place| table[usize::from(values[place] & 15)] = labels[place]);
        table
    }

    /// Whether two lines have values at the same place whose `bits` overlap.
    #[inline(always)]
    fn share_bits(self, bits: Bytes, lines: &[Bytes]) -> bool {
        let (mut once, mut twice) = (0, 0);
        for &line in lines {
            let bits = u128::from_ne_bytes(self.look_up(bits, line));
            (once, twice) = (once | bits, twice | once & bits);
        }
        twice != 0
    }
}

#[derive(Clone, Copy)]
pub(super) struct Portable;

impl RowLanes for Portable {}

#[cfg(target_arch = "x86_64")]
mod x86 {
    use std::arch::x86_64::*;
    use std::mem::transmute;

    use super::{Bytes, IDENTITY, PLACES, RowLanes};
    use crate::simd::Level;

    /// An index that looks up 0.
    const Z: u8 = 0x80;

    /// Proof that the processor has the instructions of [`Level::Avx2`].
    #[derive(Clone, Copy)]
    pub(in super::super) struct Shuffles(());

    impl Shuffles {
        #[inline]
        pub(in super::super) fn at(level: Level) -> Option<Self> {
            (level >= Level::Avx2 && Level::Avx2.is_supported()).then_some(Self(()))
        }

        /// Compiles `work`, which must be inlined, with these instructions.
        #[inline]
        pub(in super::super) fn enable<T>(self, work: impl FnOnce() -> T) -> T {
            #[target_feature(enable = "avx2,bmi1,bmi2,lzcnt,popcnt")]
            fn enabled<T>(work: impl FnOnce() -> T) -> T {
                work()
            }
            // SAFETY: `self` proves that the processor has the instructions.
            unsafe { enabled(work) }
        }
    }

    #[inline(always)]
    fn vector(bytes: Bytes) -> __m128i {
        // SAFETY: both types are 16 bytes with no invalid values.
        unsafe { transmute::<Bytes, __m128i>(bytes) }
    }

    #[inline(always)]
    fn bytes(vector: __m128i) -> Bytes {
        // SAFETY: both types are 16 bytes with no invalid values.
        unsafe { transmute::<__m128i, Bytes>(vector) }
    }

    impl RowLanes for Shuffles {
        #[inline(always)]
        fn look_up(self, table: Bytes, indices: Bytes) -> Bytes {
            // SAFETY: `self` proves that the processor has the instruction.
            bytes(unsafe { _mm_shuffle_epi8(vector(table), vector(indices)) })
        }

        #[inline(always)]
        fn nonzero(self, values: Bytes) -> usize {
            // SAFETY: `self` proves that the processor has the instructions.
            unsafe { _mm_movemask_epi8(_mm_cmpgt_epi8(vector(values), vector([0; 16]))) as usize }
        }

        #[inline(always)]
        fn key(self, values: Bytes) -> u64 {
            let reversed = self.look_up(values, [8, 7, 6, 5, 4, 3, 2, 1, 0, Z, Z, Z, Z, Z, Z, Z]);
            // SAFETY: `self` proves that the processor has the instructions.
            unsafe {
                let pairs = _mm_maddubs_epi16(vector(reversed), _mm_set1_epi16(0x1001));
                _mm_cvtsi128_si64(_mm_packus_epi16(pairs, pairs)) as u64
            }
        }

        #[inline(always)]
        fn spell(self, key: u64, new: u8, labels: &mut u8) -> Bytes {
            // SAFETY: `self` proves that the processor has the instructions.
            unsafe {
                let pairs = _mm_cvtsi64_si128(key as i64);
                let reversed = _mm_unpacklo_epi8(pairs, _mm_srli_epi16::<4>(pairs));
                let reversed = bytes(_mm_and_si128(reversed, vector([15; 16])));
                let values =
                    self.look_up(reversed, [8, 7, 6, 5, 4, 3, 2, 1, 0, Z, Z, Z, Z, Z, Z, Z]);
                let is_new = _mm_cmpeq_epi8(vector(values), vector([new; 16]));
                // Each true lane is -1, so these prefix sums count downward.
                let sums = _mm_add_epi8(is_new, _mm_slli_si128::<1>(is_new));
                let sums = _mm_add_epi8(sums, _mm_slli_si128::<2>(sums));
                let sums = _mm_add_epi8(sums, _mm_slli_si128::<4>(sums));
                let sums = _mm_add_epi8(sums, _mm_slli_si128::<8>(sums));
                let counted = _mm_sub_epi8(vector([*labels; 16]), sums);
                *labels += _mm_movemask_epi8(is_new).count_ones() as u8;
                bytes(_mm_blendv_epi8(vector(values), counted, is_new))
            }
        }

        #[inline(always)]
        fn relabel(self, table: Bytes, values: Bytes, labels: Bytes) -> Bytes {
            let mut table = vector(table);
            for place in 0..PLACES as u8 {
                let value = vector(self.look_up(values, [place; 16]));
                let label = vector(self.look_up(labels, [place; 16]));
                // SAFETY: `self` proves that the processor has the instructions.
                table = unsafe {
                    _mm_blendv_epi8(table, label, _mm_cmpeq_epi8(value, vector(IDENTITY)))
                };
            }
            bytes(table)
        }

        #[inline(always)]
        fn share_bits(self, bits: Bytes, lines: &[Bytes]) -> bool {
            // SAFETY: `self` proves that the processor has the instructions.
            unsafe {
                let (mut once, mut twice) = (_mm_setzero_si128(), _mm_setzero_si128());
                for &line in lines {
                    let bits = vector(self.look_up(bits, line));
                    twice = _mm_or_si128(twice, _mm_and_si128(once, bits));
                    once = _mm_or_si128(once, bits);
                }
                _mm_testz_si128(twice, twice) == 0
            }
        }
    }
}
