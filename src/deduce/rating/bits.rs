//! Bit strings that are cut into fields, and tests of all fields at once.
//!
//! Each open slot has a field, with a bit for each of its candidates, so a candidate has a bit in
//! each of its slots. No field crosses from one word into the next.
//!
//! ```text
//! field    |  r1c2 | 7 in box 1 | ...
//! alive    | 1 0 1 |  0 1 0 0   |      two candidates left, and a single
//! lowest   | 1 0 0 |  1 0 0 0   |
//! highest  | 0 0 1 |  0 0 0 1   |
//! ```
//!
//! All of this is `#[inline(always)]` and has no closures, so that it is compiled with the
//! instructions of the level that calls it.

use fearless_simd::prelude::*;
use fearless_simd::u64x8;

/// The bits of a vector.
pub(super) const VECTOR_BITS: usize = 512;

/// The bound of a loop over vectors. A long one is hidden from the compiler, which would otherwise
/// unroll it at every use, for megabytes of code.
#[inline(always)]
fn width(vectors: usize) -> usize {
    if vectors <= 3 { vectors } else { std::hint::black_box(vectors) }
}

/// `N` vectors of eight words.
#[derive(Clone, Copy)]
pub(super) struct Bits<S: Simd, const N: usize>([u64x8<S>; N]);

impl<S: Simd, const N: usize> Bits<S, N> {
    #[inline(always)]
    pub(super) fn none(simd: S) -> Self {
        Self([u64x8::splat(simd, 0); N])
    }

    #[inline(always)]
    pub(super) fn insert(&mut self, bit: usize) {
        self.0[bit / VECTOR_BITS][bit / 64 % 8] |= 1 << (bit % 64);
    }

    #[inline(always)]
    pub(super) fn word(&self, index: usize) -> u64 {
        self.0[index / 8][index % 8]
    }

    #[inline(always)]
    pub(super) fn contains(&self, bit: usize) -> bool {
        self.word(bit / 64) >> (bit % 64) & 1 == 1
    }

    #[inline(always)]
    pub(super) fn or(mut self, other: &Self) -> Self {
        for index in 0..width(N) {
            self.0[index] |= other.0[index];
        }
        self
    }

    #[inline(always)]
    pub(super) fn and(mut self, other: &Self) -> Self {
        for index in 0..width(N) {
            self.0[index] &= other.0[index];
        }
        self
    }

    #[inline(always)]
    pub(super) fn without(mut self, other: &Self) -> Self {
        for index in 0..width(N) {
            self.0[index] &= !other.0[index];
        }
        self
    }

    #[inline(always)]
    pub(super) fn is_empty(&self) -> bool {
        let mut any = self.0[0];
        for index in 1..width(N) {
            any |= self.0[index];
        }
        any.simd_eq(0).all_true()
    }

    #[inline(always)]
    pub(super) fn first(&self) -> Option<usize> {
        for start in 0..width(N).div_ceil(8) {
            let mut words = 0;
            for index in 8 * start..width(N).min(8 * start + 8) {
                words |= (self.0[index].simd_eq(0).to_bitmask() ^ 0xff) << (index % 8 * 8);
            }
            if words != 0 {
                let word = 64 * start + words.trailing_zeros() as usize;
                return Some(64 * word + self.word(word).trailing_zeros() as usize);
            }
        }
        None
    }
}

/// Where the fields lie.
#[derive(Clone, Copy)]
pub(super) struct Fields<S: Simd, const N: usize> {
    lowest: Bits<S, N>,
    highest: Bits<S, N>,
}

impl<S: Simd, const N: usize> Fields<S, N> {
    pub(super) fn none(simd: S) -> Self {
        Self { lowest: Bits::none(simd), highest: Bits::none(simd) }
    }

    pub(super) fn add(&mut self, start: usize, length: usize) {
        self.lowest.insert(start);
        self.highest.insert(start + length - 1);
    }

    /// Whether some field has no bit. Only an empty field borrows when one is taken from each.
    #[inline(always)]
    pub(super) fn has_empty(&self, alive: &Bits<S, N>) -> bool {
        let mut borrows = *alive;
        for index in 0..width(N) {
            borrows.0[index] -= self.lowest.0[index];
        }
        !borrows.without(alive).and(&self.highest).is_empty()
    }

    /// The first bit that is alone in its field and is not `passed`. No field may be empty.
    #[inline(always)]
    pub(super) fn first_single(&self, alive: &Bits<S, N>, passed: &Bits<S, N>) -> Option<usize> {
        let mut singles = self.highest;
        for index in 0..width(N) {
            let (bits, highest) = (alive.0[index], self.highest.0[index]);
            let others = bits & ((bits - self.lowest.0[index]) | passed.0[index]);
            // Any of the other bits carries into the highest.
            let below = highest - self.lowest.0[index];
            singles.0[index] &= !(((others & below) + below) | others);
        }
        let end = singles.first()?;
        Some(end - (alive.word(end / 64) << (63 - end % 64)).leading_zeros() as usize)
    }
}
