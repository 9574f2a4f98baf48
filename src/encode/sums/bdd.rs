//! A decision diagram whose nodes are the partial sums.
//!
//! Eén and Sörensson, "Translating Pseudo-Boolean Constraints into SAT", JSAT 2006, with a branch
//! for each digit as in Abío and Stuckey, "Encoding Linear Constraints into SAT", CP 2014.

use itertools::Itertools;

use super::equation::{Addend, Equation, range, width};
use crate::encode::diagram::DecisionDiagram;

/// Roughly the most clauses that it can take.
pub(super) fn cost(sum: &Equation<'_>) -> u64 {
    let edges = |(at, addend): (usize, &Addend)| {
        width(&sum.addends[..at]).saturating_mul(4 * addend.digits.len() as u64)
    };
    sum.addends.iter().enumerate().map(edges).fold(0, u64::saturating_add)
}

pub(super) fn of(sum: &Equation<'_>) -> DecisionDiagram {
    let addends = &sum.addends;
    let rest = (1..=addends.len()).map(|from| range(&addends[from..])).collect_vec();
    let next = |at: usize, &missing: &i64, digit| {
        Some(missing - addends[at].value(digit)).filter(|missing| rest[at].contains(missing))
    };
    let cells = addends.iter().map(|addend| addend.cell).collect_vec();
    DecisionDiagram::unroll(&cells, sum.map, sum.total, next, |&missing| missing == 0)
}
