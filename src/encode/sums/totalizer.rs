//! A balanced tree of additions on numbers in the order encoding, so that propagation keeps bounds.
//!
//! Bailleux and Boufkhad, "Efficient CNF Encoding of Boolean Cardinality Constraints", CP 2003, with
//! a variable only for each value that can occur, as in Joshi, Martins and Manquinho, "Generalized
//! Totalizer Encoding for Pseudo-Boolean Constraints", CP 2015.

use std::ops::RangeInclusive;

use itertools::{Itertools, iproduct};
use rustc_hash::FxHashMap;

use super::equation::{Addend, Equation, range, width};
use crate::cnf::Term;
use crate::encode::VariableMap;
use crate::encode::builder::Builder;
use crate::model::Cell;

/// A number in the order encoding.
struct Number {
    /// What it can be, in ascending order.
    values: Vec<i64>,
    /// "It is at least this", for each value and then for more than the last.
    at_least: Vec<Term>,
}

impl Number {
    fn new(values: Vec<i64>, builder: &mut Builder<'_>) -> Self {
        let bound = |at| match at {
            _ if at == values.len() => Term::False,
            0 => Term::True,
            _ => builder.fresh(),
        };
        let at_least = (0..=values.len()).map(bound).collect_vec();
        at_least.windows(2).for_each(|pair| builder.clause([!pair[1], pair[0]]));
        Self { values, at_least }
    }

    fn reaches(&self, bound: i64) -> Term {
        self.at_least[self.values.partition_point(|&value| value < bound)]
    }

    fn times(&self, factor: i64) -> Self {
        let mut values = self.values.iter().map(|value| value * factor).collect_vec();
        let mut at_least = self.at_least.clone();
        if factor < 0 {
            values.reverse();
            at_least = at_least.into_iter().rev().map(|term| !term).collect();
        }
        Self { values, at_least }
    }
}

/// The digits of cells in the order encoding, which all sums share.
#[derive(Default)]
pub(in crate::encode) struct Ladders(FxHashMap<Cell, Number>);

impl Ladders {
    fn of(&mut self, addend: &Addend, map: &VariableMap, builder: &mut Builder<'_>) -> Number {
        let ladder = self.0.entry(addend.cell).or_insert_with(|| {
            let digits = addend.digits.iter().map(|digit| digit.get().into()).collect();
            let ladder = Number::new(digits, builder);
            for (digit, rungs) in
                map.terms(addend.cell, addend.digits).zip(ladder.at_least.windows(2))
            {
                builder.define_any(!digit, [!rungs[0], rungs[1]].into_iter());
            }
            ladder
        });
        ladder.times(addend.factor)
    }
}

/// Roughly the most clauses that it can take.
pub(super) fn cost(sum: &Equation<'_>) -> u64 {
    let (left, right) = sum.addends.split_at(sum.addends.len() / 2);
    width(left).saturating_mul(width(right)).saturating_mul(4)
}

pub(super) fn emit(sum: &Equation<'_>, ladders: &mut Ladders, builder: &mut Builder<'_>) {
    let mut tree = Adding { map: sum.map, ladders, builder };
    let root = tree.sum(&sum.addends, sum.total..=sum.total);
    // A lone leaf has not been held to the total yet.
    builder.clause([root.reaches(sum.total)]);
    builder.clause([!root.reaches(sum.total + 1)]);
}

struct Adding<'a, 'b> {
    map: &'a VariableMap,
    ladders: &'a mut Ladders,
    builder: &'a mut Builder<'b>,
}

impl Adding<'_, '_> {
    /// The sum of one addend or more, of which only the values that are `useful` need be possible.
    fn sum(&mut self, addends: &[Addend], useful: RangeInclusive<i64>) -> Number {
        if let [addend] = addends {
            return self.ladders.of(addend, self.map, self.builder);
        }
        let (left, right) = addends.split_at(addends.len() / 2);
        let beside =
            |other| useful.start() - range(other).end()..=useful.end() - range(other).start();
        let (left, right) = (self.sum(left, beside(right)), self.sum(right, beside(left)));
        let values = iproduct!(&left.values, &right.values).map(|(a, b)| a + b);
        let values = values.filter(|value| useful.contains(value)).sorted_unstable().dedup();
        let sum = Number::new(values.collect(), self.builder);
        // The upper bounds are the lower bounds of the negated numbers.
        for sign in [1, -1] {
            self.lower_bounds(&left.times(sign), &right.times(sign), &sum.times(sign));
        }
        sum
    }

    fn lower_bounds(&mut self, left: &Number, right: &Number, sum: &Number) {
        let bound = |i: usize, j: usize| sum.reaches(left.values[i] + right.values[j]);
        for (i, j) in iproduct!(0..left.values.len(), 0..right.values.len()) {
            let follows = (i > 0 && bound(i - 1, j) == bound(i, j))
                || (j > 0 && bound(i, j - 1) == bound(i, j));
            if !follows {
                self.builder.clause([!left.at_least[i], !right.at_least[j], bound(i, j)]);
            }
        }
    }
}
