//! Binary adders: each addend in bits, and full adders that reduce each column to one bit.
//!
//! Warners, "A Linear-Time Transformation of Linear Inequalities into Conjunctive Normal Form",
//! IPL 1998, by columns as in Eén and Sörensson, "Translating Pseudo-Boolean Constraints into SAT",
//! JSAT 2006.

use std::collections::VecDeque;
use std::slice;

use itertools::{Itertools, iproduct};

use super::equation::{Addend, Equation, range};
use crate::cnf::Term;
use crate::encode::VariableMap;
use crate::encode::builder::Builder;
use crate::model::DigitSet;

/// Defines the bits of the sum, and gives for each "it is not that of the total". Every value is
/// counted from its least, so none is negative. The total must be within reach.
pub(super) fn mismatches(sum: &Equation<'_>, builder: &mut Builder<'_>) -> Vec<Term> {
    let range = range(&sum.addends);
    let total = sum.total - range.start();
    let (mut mismatches, mut carries) = (Vec::new(), Vec::new());
    // No sum has a higher bit, so the last carries are never set.
    for place in 0..=(range.end() - range.start()).ilog2() {
        let bits = sum.addends.iter().filter_map(|addend| bit(addend, place, sum.map, builder));
        let mut column: VecDeque<Term> = bits.chain(carries.drain(..)).collect();
        while column.len() > 1 {
            let (low, carry) =
                add([(); 3].map(|()| column.pop_front().unwrap_or(Term::False)), builder);
            column.push_back(low);
            carries.push(carry);
        }
        mismatches.push(column.pop_front().unwrap_or(Term::False).signed(total >> place & 1 == 0));
    }
    mismatches
}

/// One bit of an addend, unless it is never set.
fn bit(addend: &Addend, place: u32, map: &VariableMap, builder: &mut Builder<'_>) -> Option<Term> {
    let least = *range(slice::from_ref(addend)).start();
    let is_set = |&digit: &_| (addend.value(digit) - least) >> place & 1 == 1;
    let set: DigitSet = addend.digits.iter().filter(is_set).collect();
    let bit = (!set.is_empty()).then(|| builder.fresh())?;
    for (value, digits) in [(bit, set), (!bit, addend.digits - set)] {
        builder.define_any(value, map.terms(addend.cell, digits));
    }
    Some(bit)
}

/// A full adder: the low bit and the carry.
fn add(inputs: [Term; 3], builder: &mut Builder<'_>) -> (Term, Term) {
    let (low, carry) = (builder.fresh(), builder.fresh());
    let [a, b, c] = inputs;
    for (x, y, z) in iproduct!([true, false], [true, false], [true, false]) {
        builder.clause([!a.signed(x), !b.signed(y), !c.signed(z), low.signed(x ^ y ^ z)]);
    }
    for value in [true, false] {
        let ([a, b, c], low, carry) =
            (inputs.map(|input| input.signed(value)), low.signed(value), carry.signed(value));
        [a, b, c]
            .into_iter()
            .array_combinations()
            .for_each(|[a, b]| builder.clause([!a, !b, carry]));
        // These follow from the others, but not by unit propagation.
        [a, b, c].into_iter().for_each(|input| builder.clause([!carry, !low, input]));
    }
    (low, carry)
}
