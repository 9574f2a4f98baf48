//! Sets of lanes.

use std::ops::{BitAnd, BitOr, BitXor, Not, Range};

use fearless_simd::prelude::*;
use fearless_simd::u64x8;

/// How many puzzles are worked on at once. It is the same on every processor, and so are the results.
pub(crate) const LANES: usize = 512;

/// One bit for each lane.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(align(64))]
pub(crate) struct Mask(pub(super) [u64; LANES / 64]);

impl Mask {
    pub(crate) const NONE: Self = Self([0; LANES / 64]);
    pub(crate) const ALL: Self = Self([!0; LANES / 64]);

    pub(crate) fn range(lanes: Range<usize>) -> Self {
        let below = |lane: usize, word: usize| {
            !u64::MAX.unbounded_shl(lane.saturating_sub(64 * word) as u32)
        };
        Self(std::array::from_fn(|word| below(lanes.end, word) & !below(lanes.start, word)))
    }

    #[inline(always)]
    pub(crate) fn contains(&self, lane: usize) -> bool {
        self.0[lane / 64] >> (lane % 64) & 1 == 1
    }

    #[inline(always)]
    pub(crate) fn insert(&mut self, lane: usize) {
        self.0[lane / 64] |= 1 << (lane % 64);
    }

    #[inline(always)]
    pub(crate) fn is_empty(self) -> bool {
        self.0.iter().fold(0, |any, word| any | word) == 0
    }

    #[inline(always)]
    pub(crate) fn len(self) -> usize {
        self.0.iter().map(|word| word.count_ones() as usize).sum()
    }

    /// The lanes in ascending order.
    #[inline(always)]
    pub(crate) fn iter(mut self) -> impl Iterator<Item = usize> {
        let mut word = 0;
        std::iter::from_fn(move || {
            while *self.0.get(word)? == 0 {
                word += 1;
            }
            let bit = self.0[word].trailing_zeros() as usize;
            self.0[word] &= self.0[word] - 1;
            Some(64 * word + bit)
        })
    }

    #[inline(always)]
    pub(crate) fn load<S: Simd>(self, simd: S) -> u64x8<S> {
        self.0.simd_into(simd)
    }
}

impl<S: Simd> From<u64x8<S>> for Mask {
    #[inline(always)]
    fn from(vector: u64x8<S>) -> Self {
        Self(vector.into())
    }
}

macro_rules! operators {
    ($($trait:ident $method:ident),*) => {$(
        impl $trait for Mask {
            type Output = Self;
            #[inline(always)]
            fn $method(mut self, other: Self) -> Self {
                self.0.iter_mut().zip(other.0).for_each(|(word, other)| *word = word.$method(other));
                self
            }
        }
    )*};
}

operators!(BitAnd bitand, BitOr bitor, BitXor bitxor);

impl Not for Mask {
    type Output = Self;
    #[inline(always)]
    fn not(mut self) -> Self {
        self.0.iter_mut().for_each(|word| *word = !*word);
        self
    }
}
