//! Marks between two cells, and what their absence can mean.

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::prelude::*;

rule! {
    /// A white dot: the two digits differ by `value`.
    Difference {
        /// It is 1 if a rules file leaves it out.
        #[serde(default = "number::<1>")]
        value: i64,
    }
}

rule! {
    /// A black dot: one of the two digits is `value` times the other.
    Ratio {
        /// It is 2 if a rules file leaves it out.
        #[serde(default = "number::<2>")]
        value: i64,
    }
}

rule! {
    /// The two digits add up to 10.
    X {}
}

rule! {
    /// The two digits add up to 5.
    V {}
}

rule! {
    /// The first of the two digits is the greater.
    GreaterThan {}
}

rule! {
    /// Orthogonal neighbours with no dot of either colour are not consecutive.
    NegativeDifference everywhere
}

rule! {
    /// Orthogonal neighbours with no dot of either colour are in no ratio that a black dot states,
    /// or not in the ratio 2 if there is no black dot.
    NegativeRatio everywhere
}

rule! {
    /// Orthogonal neighbours with neither an X nor a V add up to neither 10 nor 5.
    NegativeXv everywhere
}

impl Lower for Difference {
    fn lower(&self, to: &mut Lowering) -> Lowered {
        let value = at_least("value", self.value, 0)?;
        mark(to, &self.cells, |a, b| (a - b).abs() == value)
    }
}

impl Lower for Ratio {
    fn lower(&self, to: &mut Lowering) -> Lowered {
        let value = at_least("value", self.value, 1)?;
        mark(to, &self.cells, |a, b| ratio(a, b) == Some(value))
    }
}

impl Lower for X {
    fn lower(&self, to: &mut Lowering) -> Lowered {
        mark(to, &self.cells, |a, b| a + b == 10)
    }
}

impl Lower for V {
    fn lower(&self, to: &mut Lowering) -> Lowered {
        mark(to, &self.cells, |a, b| a + b == 5)
    }
}

impl Lower for GreaterThan {
    fn lower(&self, to: &mut Lowering) -> Lowered {
        mark(to, &self.cells, |first, second| first > second)
    }
}

impl Lower for NegativeDifference {
    fn lower(&self, to: &mut Lowering) -> Lowered {
        unmarked(to, is_dot, |a, b| (a - b).abs() != 1)
    }
}

impl Lower for NegativeRatio {
    fn lower(&self, to: &mut Lowering) -> Lowered {
        let stated = |rule: &Rule| if let Rule::Ratio(dot) = rule { Some(dot.value) } else { None };
        let banned = to.rules.iter().filter_map(stated).unique().pad_using(1, |_| 2).collect_vec();
        unmarked(to, is_dot, |a, b| ratio(a, b).is_none_or(|ratio| !banned.contains(&ratio)))
    }
}

impl Lower for NegativeXv {
    fn lower(&self, to: &mut Lowering) -> Lowered {
        let is_letter = |rule: &Rule| matches!(rule, Rule::X(_) | Rule::V(_));
        unmarked(to, is_letter, |a, b| a + b != 5 && a + b != 10)
    }
}

fn is_dot(rule: &Rule) -> bool {
    matches!(rule, Rule::Difference(_) | Rule::Ratio(_))
}

fn ratio(a: i64, b: i64) -> Option<i64> {
    (a.max(b) % a.min(b) == 0).then(|| a.max(b) / a.min(b))
}

fn mark(to: &mut Lowering, places: &[Place], test: impl Fn(i64, i64) -> bool) -> Lowered {
    if places.len() != 2 {
        return malformed!("it stands between 2 cells, not {}", places.len());
    }
    to.pairs(steps(&to.set(places, 2)?), test);
    Ok(())
}

fn unmarked(
    to: &mut Lowering,
    lifts: fn(&Rule) -> bool,
    test: impl Fn(i64, i64) -> bool,
) -> Lowered {
    let size = to.size;
    let cells =
        |rule: &Rule| rule.places().iter().filter_map(|at| at.cell(size)).sorted().collect();
    let marked: FxHashSet<Vec<Cell>> = to.rules.iter().filter(|r| lifts(r)).map(cells).collect();
    to.pairs(edges(size).filter(|&(a, b)| !marked.contains([a, b].as_slice())), test);
    Ok(())
}
