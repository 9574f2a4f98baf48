//! A sum, over the digits that clue reduction has left.

use std::cmp::Reverse;
use std::ops::RangeInclusive;

use itertools::Itertools;

use crate::encode::VariableMap;
use crate::model::{Cell, Digit, DigitSet};

/// A cell's digit times a coefficient.
pub(super) struct Addend {
    pub cell: Cell,
    pub factor: i64,
    pub digits: DigitSet,
}

impl Addend {
    pub fn value(&self, digit: Digit) -> i64 {
        self.factor * i64::from(digit.get())
    }
}

/// The least and the greatest sum of some addends.
pub(super) fn range(addends: &[Addend]) -> RangeInclusive<i64> {
    let ends = addends.iter().filter_map(|addend| {
        addend.digits.iter().map(|digit| addend.value(digit)).minmax().into_option()
    });
    let (least, most) = ends.fold((0, 0), |(least, most), (low, high)| (least + low, most + high));
    least..=most
}

/// At most how many different sums some addends have.
pub(super) fn width(addends: &[Addend]) -> u64 {
    let fillings = addends.iter().map(|addend| addend.digits.len() as u64);
    let range = range(addends);
    fillings.fold(1, u64::saturating_mul).min(range.end().abs_diff(*range.start()) + 1)
}

/// Addends and their total.
pub(in crate::encode) struct Equation<'a> {
    pub(super) map: &'a VariableMap,
    /// Each has a choice of digits. Large coefficients come first, which keeps diagrams narrow.
    pub(super) addends: Vec<Addend>,
    pub(super) total: i64,
}

impl<'a> Equation<'a> {
    pub(in crate::encode) fn new(terms: &[(i64, Cell)], total: i64, map: &'a VariableMap) -> Self {
        let all =
            terms.iter().map(|&(factor, cell)| Addend { cell, factor, digits: map.domain(cell) });
        // A cell with no digit left makes the formula unsatisfiable by itself.
        let (mut addends, fixed): (Vec<_>, Vec<_>) =
            all.partition(|addend| addend.digits.len() > 1);
        addends.sort_by_key(|addend| Reverse(addend.factor.abs()));
        Self { map, addends, total: total - range(&fixed).start() }
    }

    /// Whether it holds, if that does not depend on the digits.
    pub(super) fn decided(&self) -> Option<bool> {
        let is_in_reach = range(&self.addends).contains(&self.total);
        (!is_in_reach || self.addends.is_empty()).then_some(is_in_reach)
    }
}
