//! A number for each of the 27 triads of one direction, in vectors.
//!
//! A triad is named by its band, its stack and its line within the box. One 512-bit vector holds
//! them all. Narrower vectors hold a band each, with a box to each 64 bits. Spare lanes repeat real
//! ones, so nothing needs a mask.
//!
//! As in the lanes, all code is `#[inline(always)]` and has no closures.

use std::marker::PhantomData;
use std::ops::{Add, BitAnd, BitOr, BitXor, Not};

use fearless_simd::prelude::*;

/// The lanes of the layout that has the most.
const MOST_LANES: usize = 48;

/// A number for each lane of [`Triads`], in memory.
pub(super) type Lanes<T> = [T; MOST_LANES];

/// `N` vectors `V`: one of 32 lanes, or three of 16.
#[derive(Clone, Copy)]
pub(super) struct Triads<S, V, const N: usize>([V; N], PhantomData<S>);

/// The band, stack and line of a lane's triad.
pub(super) const fn triad_of(vectors: usize, lane: usize) -> [usize; 3] {
    match vectors {
        1 => [lane / 9 % 3, lane / 3 % 3, lane % 3],
        _ => [lane / 16, lane / 4 % 4 % 3, lane % 4 % 3],
    }
}

pub(super) const fn lane_of(vectors: usize, [band, stack, line]: [usize; 3]) -> usize {
    match vectors {
        1 => band % 3 * 9 + stack % 3 * 3 + line % 3,
        _ => band % 3 * 16 + stack % 3 * 4 + line % 3,
    }
}

/// For each byte of a vector, the byte that [`Triads::turned`] puts there.
const fn turning(vectors: usize, by: [usize; 3]) -> [u8; 64] {
    let (mut sources, mut byte) = ([0; 64], 0);
    while byte < sources.len() {
        let [band, stack, line] = triad_of(vectors, byte / 2);
        let band = if vectors == 1 { band + by[0] } else { 0 };
        sources[byte] =
            (2 * lane_of(vectors, [band, stack + by[1], line + by[2]]) + byte % 2) as u8;
        byte += 1;
    }
    sources
}

/// [`turning`] by lines alone, for a box to each 64 bits, with bytes counted from each 128.
const fn turning_in_boxes(lines: usize) -> [u8; 64] {
    let (mut sources, mut byte) = ([0; 64], 0);
    while byte < sources.len() {
        sources[byte] = (byte % 16 / 8 * 8 + (byte / 2 % 4 + lines) % 3 * 2 + byte % 2) as u8;
        byte += 1;
    }
    sources
}

/// Builds [`Triads`] from an expression for the vector at each index.
macro_rules! each {
    ($like:expr, $at:ident => $vector:expr) => {{
        let mut made = $like;
        for $at in 0..N {
            made.0[$at] = $vector;
        }
        made
    }};
}

impl<S: Simd, V: SimdInt<S, Element = u16>, const N: usize> Triads<S, V, N> {
    pub(super) const LANES: usize = N * V::LEN;

    #[inline(always)]
    pub(super) fn splat(simd: S, value: u16) -> Self {
        Self([V::splat(simd, value); N], PhantomData)
    }

    #[inline(always)]
    pub(super) fn load(simd: S, lanes: &Lanes<u16>) -> Self {
        each!(Self::splat(simd, 0), at => V::from_slice(simd, &lanes[at * V::LEN..][..V::LEN]))
    }

    #[inline(always)]
    pub(super) fn store(self, lanes: &mut Lanes<u16>) {
        for at in 0..N {
            self.0[at].store_slice(&mut lanes[at * V::LEN..][..V::LEN]);
        }
    }

    /// Gives each triad the number of the one so many bands, stacks and lines further, cyclically.
    #[inline(always)]
    pub(super) fn turned<const BANDS: usize, const STACKS: usize, const LINES: usize>(
        self,
        simd: S,
    ) -> Self {
        if BANDS + STACKS == 0 && S::u16s::LEN == 16 {
            // If it sees the sources, the compiler makes several shuffles of AVX2's one.
            let sources = std::hint::black_box(&const { turning_in_boxes(LINES) });
            let sources = V::ByteVector::from_slice(simd, &sources[..2 * V::LEN]);
            return each!(self, at => self.0[at].swizzle_dyn_within_blocks(sources));
        }
        let sources = &const { turning(N, [BANDS, STACKS, LINES]) }[..2 * V::LEN];
        let sources = V::ByteVector::from_slice(simd, sources);
        each!(self, at => match self.0[(at + BANDS) % N] {
            band if N > 1 && STACKS + LINES == 0 => band,
            band => band.swizzle_dyn(sources),
        })
    }

    /// How many digits each set has.
    #[inline(always)]
    pub(super) fn counts(self) -> Self {
        each!(self, at => self.0[at].count_ones())
    }

    /// `few` where a set has at most `count` digits, and `many` elsewhere.
    #[inline(always)]
    pub(super) fn if_at_most(mut self, count: u16, few: Self, many: Self) -> Self {
        // Only the widest vectors count bits in one instruction.
        if N == 1 && count > 0 {
            return each!(self, at => self.0[at].count_ones().simd_le(count).select(few.0[at], many.0[at]));
        }
        for _ in 0..count {
            self = each!(self, at => self.0[at] & (self.0[at] - 1));
        }
        each!(self, at => self.0[at].simd_eq(0).select(few.0[at], many.0[at]))
    }

    #[inline(always)]
    pub(super) fn min(self, other: Self) -> Self {
        each!(self, at => self.0[at].min(other.0[at]))
    }

    #[inline(always)]
    pub(super) fn shifted(self, bits: u32) -> Self {
        each!(self, at => self.0[at] << bits)
    }

    #[inline(always)]
    pub(super) fn least(self) -> u16 {
        self.lowest_vector().reduce_min()
    }

    #[inline(always)]
    pub(super) fn has_zero(self) -> bool {
        self.lowest_vector().simd_eq(0).any_true()
    }

    #[inline(always)]
    pub(super) fn is_zero(self) -> bool {
        let mut any = self.0[0];
        for at in 1..N {
            any |= self.0[at];
        }
        any.simd_eq(0).all_true()
    }

    #[inline(always)]
    fn lowest_vector(self) -> V {
        let mut least = self.0[0];
        for at in 1..N {
            least = least.min(self.0[at]);
        }
        least
    }
}

macro_rules! operators {
    ($($name:ident $method:ident),*) => {$(
        impl<S: Simd, V: SimdInt<S, Element = u16>, const N: usize> $name for Triads<S, V, N> {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                each!(self, at => $name::$method(self.0[at], other.0[at]))
            }
        }
    )*};
}
operators!(Add add, BitAnd bitand, BitOr bitor, BitXor bitxor);

impl<S: Simd, V: SimdInt<S, Element = u16>, const N: usize> Not for Triads<S, V, N> {
    type Output = Self;

    #[inline(always)]
    fn not(self) -> Self {
        each!(self, at => !self.0[at])
    }
}
