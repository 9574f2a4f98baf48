//! For a cage, a selector for each set of different digits that has its size and its sum.
//!
//! This is how people solve killers, and the table model of Simonis, "Kakuro as a Constraint
//! Problem", ModRef 2008. A variable for each digit says that the cage holds it. Propagation finds
//! the digits that no set has, and those that every set has.

use itertools::Itertools;

use super::equation::Equation;
use crate::encode::builder::Builder;
use crate::model::{Digit, DigitSet};

/// The most partial sets that are tried. Any cage up to 12×12 stays within it.
const MAX_TRIES: usize = 1 << 12;

/// The sets, if the sum is that of a cage and they are few.
pub(super) fn of(sum: &Equation<'_>) -> Option<Vec<DigitSet>> {
    let (rules, addends) = (sum.map.rules(), &sum.addends);
    let factor = addends.iter().map(|addend| addend.factor).all_equal_value().ok()?;
    let regions = addends.iter().map(|addend| rules.regions_of(addend.cell));
    if !regions.array_combinations().all(|[a, b]| a.iter().any(|region| b.contains(region))) {
        return None;
    }
    let digits = held(sum).iter().collect_vec();
    let worth = |digits: &[Digit]| digits.iter().map(|digit| i64::from(digit.get())).sum::<i64>();
    // Each partial set, with the digits that it may still take and what they must add up to.
    let start = (DigitSet::EMPTY, digits.as_slice(), sum.total / factor);
    let (mut pending, mut sets) =
        (Vec::from_iter((sum.total % factor == 0).then_some(start)), Vec::new());
    for _ in 0..MAX_TRIES {
        let Some((set, rest, missing)) = pending.pop() else { return Some(sets) };
        let wanted = addends.len() - set.len();
        let Some(spare) = rest.len().checked_sub(wanted) else { continue };
        if !(worth(&rest[..wanted])..=worth(&rest[spare..])).contains(&missing) {
            continue;
        }
        match rest.split_first().filter(|_| wanted > 0) {
            None => sets.push(set),
            Some((&digit, later)) => pending.extend([
                (set, later, missing),
                (set | DigitSet::only(digit), later, missing - worth(&[digit])),
            ]),
        }
    }
    None
}

/// The digits that some cell may hold.
fn held(sum: &Equation<'_>) -> DigitSet {
    sum.addends.iter().fold(DigitSet::EMPTY, |digits, addend| digits | addend.digits)
}

pub(super) fn emit(sum: &Equation<'_>, sets: &[DigitSet], builder: &mut Builder<'_>) {
    let holds = held(sum).iter().map(|digit| (digit, builder.fresh())).collect_vec();
    let selectors = sets.iter().map(|_| builder.fresh()).collect_vec();
    builder.clause(selectors.iter().copied());
    for (digit, holds) in holds {
        builder
            .define_any(holds, sum.addends.iter().map(|addend| sum.map.term(addend.cell, digit)));
        for value in [true, false] {
            let agreeing =
                selectors.iter().zip(sets).filter(|(_, set)| set.contains(digit) == value);
            builder.define_any(holds.signed(value), agreeing.map(|(&selector, _)| selector));
        }
    }
}
