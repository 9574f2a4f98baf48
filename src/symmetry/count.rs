//! The numbers that groups and classes are counted in.

use std::fmt;
use std::iter::Sum;
use std::ops::{Add, AddAssign};

use num_bigint::BigUint;

/// A number of symmetries or boards, of any size. It prints in decimal, and its default is 0.
///
/// ```
/// use cluesat::model::Rules;
/// use cluesat::symmetry::{Count, Group};
///
/// let small = Group::of(&Rules::classic(9)?).order();
/// assert_eq!(small, Count::from(3_359_232));
/// assert_eq!((small + Count::from(1)).to_u128(), Some(3_359_233));
///
/// let large = Group::of(&Rules::classic(49)?).order();
/// assert_eq!((large.to_u128(), large.to_string().len()), (None, 60));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Count(pub(crate) BigUint);

impl Count {
    /// The number, if it fits.
    pub fn to_u128(&self) -> Option<u128> {
        u128::try_from(&self.0).ok()
    }
}

impl From<u64> for Count {
    fn from(number: u64) -> Self {
        Self(number.into())
    }
}

impl fmt::Display for Count {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl Add for Count {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self(self.0 + other.0)
    }
}

impl AddAssign for Count {
    fn add_assign(&mut self, other: Self) {
        self.0 += other.0;
    }
}

impl Sum for Count {
    fn sum<I: Iterator<Item = Self>>(counts: I) -> Self {
        counts.fold(Self::default(), Add::add)
    }
}
