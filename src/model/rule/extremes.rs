//! Minimum and maximum cells.

use rustc_hash::FxHashSet;

use super::prelude::*;

rule! {
    /// Each cell is less than its orthogonal neighbours, except those that are minima too.
    Minimum {}
}

rule! {
    /// Each cell is greater than its orthogonal neighbours, except those that are maxima too.
    Maximum {}
}

impl Lower for Minimum {
    fn lower(&self, to: &mut Lowering) -> Lowered {
        compare(to, &self.cells, |rule| matches!(rule, Rule::Minimum(_)), |own, other| own < other)
    }
}

impl Lower for Maximum {
    fn lower(&self, to: &mut Lowering) -> Lowered {
        compare(to, &self.cells, |rule| matches!(rule, Rule::Maximum(_)), |own, other| own > other)
    }
}

fn compare(
    to: &mut Lowering,
    places: &[Place],
    is_alike: fn(&Rule) -> bool,
    test: fn(i64, i64) -> bool,
) -> Lowered {
    let size = to.size;
    let alike = to.rules.iter().filter(|rule| is_alike(rule)).flat_map(Rule::places);
    let marked: FxHashSet<Cell> = alike.filter_map(|place| place.cell(size)).collect();
    for cell in to.line(places, 1)? {
        let others = neighbours(size, cell).filter(|other| !marked.contains(other));
        to.pairs(others.map(|other| (cell, other)), test);
    }
    Ok(())
}
