//! Digits and sets of digits.

use std::fmt;
use std::num::NonZeroU8;
use std::ops::{BitAnd, BitAndAssign, BitOr, BitOrAssign, Sub, SubAssign};

/// A digit from 1 to the board's size. It prints as a number.
///
/// ```
/// use cluesat::model::Digit;
///
/// assert_eq!(Digit::new(9), Some(Digit::from_index(8)));
/// assert_eq!(Digit::new(0), None);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Digit(NonZeroU8);

impl Digit {
    /// The digit with this value, or `None` for 0, which stands for a blank.
    #[inline]
    pub fn new(value: u8) -> Option<Self> {
        NonZeroU8::new(value).map(Self)
    }

    /// The digit `index + 1`. The index must be below the size of the board.
    #[inline]
    pub fn from_index(index: usize) -> Self {
        Self(NonZeroU8::MIN.saturating_add(index as u8))
    }

    /// The value, counted from 1.
    #[inline]
    pub fn get(self) -> u8 {
        self.0.get()
    }

    /// The value less one.
    #[inline]
    pub fn index(self) -> usize {
        usize::from(self.get() - 1)
    }
}

impl fmt::Display for Digit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// A set of digits, with `|`, `&` and `-` for union, intersection and difference.
///
/// It has room for the digits of the largest board, and ignores any higher one.
///
/// ```
/// use cluesat::model::{Digit, DigitSet};
///
/// let [one, two, three] = [0, 1, 2].map(Digit::from_index);
/// let mut digits = DigitSet::full(3) - DigitSet::only(one);
/// assert_eq!((digits.first(), digits.single()), (Some(two), None));
/// digits.remove(two);
/// assert_eq!(digits.single(), Some(three));
/// digits.insert(one);
/// assert!(digits.contains(one) && digits.iter().eq([one, three]));
/// assert_eq!(format!("{digits:?}"), "{1, 3}");
/// ```
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct DigitSet(u128);

impl DigitSet {
    /// The set with no digit.
    pub const EMPTY: Self = Self(0);

    /// The digits from 1 to `size`.
    #[inline]
    pub fn full(size: usize) -> Self {
        Self(u128::MAX.unbounded_shr(128_usize.saturating_sub(size) as u32))
    }

    /// The set of one digit.
    #[inline]
    pub fn only(digit: Digit) -> Self {
        Self(1_u128.unbounded_shl(digit.index() as u32))
    }

    /// The set in which bit `i` stands for the digit `i + 1`.
    #[inline]
    pub(crate) fn from_bits(bits: u128) -> Self {
        Self(bits)
    }

    /// The inverse of [`Self::from_bits`].
    #[inline]
    pub(crate) fn bits(self) -> u128 {
        self.0
    }

    /// Whether the digit is in the set.
    #[inline]
    pub fn contains(self, digit: Digit) -> bool {
        !(self & Self::only(digit)).is_empty()
    }

    /// Adds a digit.
    #[inline]
    pub fn insert(&mut self, digit: Digit) {
        *self |= Self::only(digit);
    }

    /// Takes a digit out.
    #[inline]
    pub fn remove(&mut self, digit: Digit) {
        *self -= Self::only(digit);
    }

    /// The number of digits.
    #[inline]
    pub fn len(self) -> usize {
        self.0.count_ones() as usize
    }

    /// Whether the set has no digit.
    #[inline]
    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    /// The least digit.
    #[inline]
    pub fn first(self) -> Option<Digit> {
        (!self.is_empty()).then(|| Digit::from_index(self.0.trailing_zeros() as usize))
    }

    /// The set's digit, if it has exactly one.
    #[inline]
    pub fn single(self) -> Option<Digit> {
        self.first().filter(|_| self.0.is_power_of_two())
    }

    /// The digits in ascending order.
    #[inline]
    pub fn iter(mut self) -> impl Iterator<Item = Digit> + Clone {
        std::iter::from_fn(move || {
            let digit = self.first()?;
            self.0 &= self.0 - 1;
            Some(digit)
        })
    }
}

impl fmt::Debug for DigitSet {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_set().entries(self.iter().map(Digit::get)).finish()
    }
}

impl FromIterator<Digit> for DigitSet {
    fn from_iter<I: IntoIterator<Item = Digit>>(digits: I) -> Self {
        digits.into_iter().fold(Self::EMPTY, |set, digit| set | Self::only(digit))
    }
}

macro_rules! set_operator {
    ($trait:ident $method:ident, $assign_trait:ident $assign:ident, |$a:ident, $b:ident| $bits:expr) => {
        impl $trait for DigitSet {
            type Output = Self;
            #[inline]
            fn $method(self, other: Self) -> Self {
                let ($a, $b) = (self.0, other.0);
                Self($bits)
            }
        }

        impl $assign_trait for DigitSet {
            #[inline]
            fn $assign(&mut self, other: Self) {
                *self = self.$method(other);
            }
        }
    };
}

set_operator!(BitOr bitor, BitOrAssign bitor_assign, |a, b| a | b);
set_operator!(BitAnd bitand, BitAndAssign bitand_assign, |a, b| a & b);
set_operator!(Sub sub, SubAssign sub_assign, |a, b| a & !b);
