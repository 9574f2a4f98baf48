//! Literals, fresh variables and assignments.

use std::fmt;
use std::num::NonZeroI32;
use std::ops::Not;

/// A variable or its negation, numbered from 1 as in DIMACS. `!` negates it.
///
/// ```
/// use cluesat::cnf::Lit;
///
/// let lit = !Lit::positive(7);
/// assert_eq!((lit.variable(), lit.is_positive(), lit.to_dimacs()), (7, false, -7));
/// assert_eq!(Lit::from_dimacs(-7), Some(lit));
/// ```
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Lit(NonZeroI32);

impl Lit {
    /// The literal that says a variable is true.
    ///
    /// # Panics
    /// If `variable` is 0 or over `i32::MAX`.
    #[inline]
    pub fn positive(variable: u32) -> Self {
        let number = i32::try_from(variable).ok().and_then(NonZeroI32::new);
        Self(number.expect("variables run from 1 to i32::MAX"))
    }

    /// The literal with this DIMACS number. 0 and `i32::MIN` are none.
    #[inline]
    pub fn from_dimacs(number: i32) -> Option<Self> {
        NonZeroI32::new(number).filter(|_| number != i32::MIN).map(Self)
    }

    /// The DIMACS number.
    #[inline]
    pub fn to_dimacs(self) -> i32 {
        self.0.get()
    }

    /// The variable, counted from 1.
    #[inline]
    pub fn variable(self) -> u32 {
        self.0.get().unsigned_abs()
    }

    /// Whether it says that its variable is true.
    #[inline]
    pub fn is_positive(self) -> bool {
        self.0.is_positive()
    }

    /// The literal if `is_kept`, and otherwise its negation.
    #[inline]
    pub fn signed(self, is_kept: bool) -> Self {
        if is_kept { self } else { !self }
    }
}

impl Not for Lit {
    type Output = Self;

    #[inline]
    fn not(self) -> Self {
        Self(-self.0)
    }
}

impl fmt::Display for Lit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl fmt::Debug for Lit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// Hands out variables in ascending order.
///
/// ```
/// use cluesat::cnf::{Lit, VariablePool};
///
/// let mut pool = VariablePool::after(729);
/// assert_eq!((pool.fresh(), pool.used()), (Lit::positive(730), 730));
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct VariablePool {
    used: u32,
}

impl VariablePool {
    /// A pool in which the variables from 1 to `used` are taken.
    pub fn after(used: u32) -> Self {
        Self { used }
    }

    /// The positive literal of a new variable.
    ///
    /// # Panics
    /// If the variables up to `i32::MAX` are all taken.
    pub fn fresh(&mut self) -> Lit {
        self.used += 1;
        Lit::positive(self.used)
    }

    /// The highest variable taken.
    pub fn used(&self) -> u32 {
        self.used
    }
}

/// An assignment, collected from the literals that hold. A variable that it does not name is false.
///
/// ```
/// use cluesat::cnf::{Lit, Model};
///
/// let [a, b] = [1, 2].map(Lit::positive);
/// let model = Model::from_iter([a]);
/// assert!(model.holds(!b) && model.satisfies(&[a, b]) && !model.satisfies(&[!a, b]));
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Model {
    /// It ends at the highest true variable, so equal models have equal lists.
    is_true: Vec<bool>,
}

impl Model {
    /// Whether a literal holds.
    #[inline]
    pub fn holds(&self, lit: Lit) -> bool {
        self.is_true.get(lit.variable() as usize).is_some_and(|&value| value) == lit.is_positive()
    }

    /// Whether some literal of a clause holds.
    pub fn satisfies(&self, clause: &[Lit]) -> bool {
        clause.iter().any(|&lit| self.holds(lit))
    }
}

impl FromIterator<Lit> for Model {
    fn from_iter<I: IntoIterator<Item = Lit>>(lits: I) -> Self {
        let mut is_true = Vec::new();
        for lit in lits.into_iter().filter(|lit| lit.is_positive()) {
            let index = lit.variable() as usize;
            is_true.resize(is_true.len().max(index + 1), false);
            is_true[index] = true;
        }
        Self { is_true }
    }
}
