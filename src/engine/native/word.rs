//! Unsigned integers as sets of bits.

use std::ops::{BitAnd, BitAndAssign, BitOr, BitOrAssign, Not, Shl};

pub(super) trait Word:
    'static
    + Copy
    + Eq
    + Not<Output = Self>
    + BitAnd<Output = Self>
    + BitOr<Output = Self>
    + Shl<usize, Output = Self>
    + BitAndAssign
    + BitOrAssign
{
    const BITS: usize;
    const ZERO: Self;

    /// Drops the bits that do not fit.
    fn from_u128(bits: u128) -> Self;
    fn count(self) -> u32;
    /// The index of the lowest bit.
    fn lowest(self) -> usize;
    fn highest(self) -> usize;
    fn without_lowest(self) -> Self;

    #[inline(always)]
    fn bit(index: usize) -> Self {
        Self::from_u128(1) << index
    }

    #[inline(always)]
    fn low_bits(count: usize) -> Self {
        Self::from_u128(!u128::MAX.unbounded_shl(count as u32))
    }

    /// The index of each bit, in ascending order.
    #[inline(always)]
    fn ones(mut self) -> impl Iterator<Item = usize> {
        std::iter::from_fn(move || {
            let index = (self != Self::ZERO).then(|| self.lowest())?;
            self = self.without_lowest();
            Some(index)
        })
    }
}

macro_rules! words {
    ($($word:ty)*) => {$(
        impl Word for $word {
            const BITS: usize = <$word>::BITS as usize;
            const ZERO: Self = 0;

            #[inline(always)]
            fn from_u128(bits: u128) -> Self {
                bits as Self
            }

            #[inline(always)]
            fn count(self) -> u32 {
                self.count_ones()
            }

            #[inline(always)]
            fn lowest(self) -> usize {
                self.trailing_zeros() as usize
            }

            #[inline(always)]
            fn highest(self) -> usize {
                (self | 1).ilog2() as usize
            }

            #[inline(always)]
            fn without_lowest(self) -> Self {
                self & self.wrapping_sub(1)
            }
        }
    )*};
}

words!(u16 u32 u64 u128);
