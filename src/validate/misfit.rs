//! Tells a wrong map from a wrong formula. Read through the wrong map a right formula is unsound,
//! and saying so would send its author after a bug that is not there.

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::subject::Examined;
use super::{Validation, complete, sound};
use crate::cnf::{Formula, Lit, UnitPropagator};
use crate::encode::{Numbering, VariableMap};
use crate::model::{Budget, Puzzle, Rules};

/// Why a formula cannot be numbered as its map says.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the map does not fit the formula: {0}")]
pub struct WrongMap(String);

pub(super) fn check_board(map: &VariableMap, puzzle: &Puzzle) -> Result<(), WrongMap> {
    let [mapped, size] = [map.rules(), puzzle.rules()].map(Rules::size);
    if mapped != size {
        return Err(WrongMap(format!(
            "it is for {mapped}x{mapped}, and the puzzle is {size}x{size}"
        )));
    }
    Ok(())
}

/// Looks for a better explanation than the failure that was `found`.
pub(super) fn check_numbering(
    formula: &Formula,
    map: &VariableMap,
    subject: &Examined,
    found: &Validation,
    budget: &Budget,
) -> Result<(), WrongMap> {
    let used: FxHashSet<u32> = formula.clauses().flatten().map(|lit| lit.variable()).collect();
    let unused = map.lits().filter(|lit| !used.contains(&lit.variable())).count();
    let unmapped = used.len() + unused - map.count() as usize;
    let is_all_wrong = [found.sound.holds(), found.complete.holds()] == [Some(false); 2];
    if unused == 0 && !is_all_wrong {
        return Ok(());
    }
    for (name, other) in usual_maps(subject.puzzle).filter(|(_, other)| other != map) {
        if other.lits().all(|lit| used.contains(&lit.variable())) {
            let other = Examined::new(formula, &other, subject.puzzle, subject.forbidden);
            if matches!(complete::lost_solution(&other, budget), Ok(None))
                && matches!(sound::false_model(&other, budget), Ok(None))
            {
                return Err(WrongMap(format!("the formula is right under {name}")));
            }
        }
    }
    let (rules, count) = (subject.rules, map.count());
    let highest = map.lits().map(Lit::variable).max().unwrap_or(0);
    // A loop that stops a row short also leaves variables unused, but it loses no solution.
    let is_suspect = is_all_wrong || 2 * unused > count as usize;
    let is_far_off = is_suspect && unused >= rules.size() && unmapped >= unused;
    if is_far_off || (is_all_wrong && highest > formula.variable_count()) {
        return Err(WrongMap(format!(
            "it names {count} variables up to {highest} for {rules}, and {unused} of them are in no \
             clause, while the formula has {} variables",
            formula.variable_count()
        )));
    }
    if is_all_wrong && is_mostly_foreign(subject) {
        return Err(WrongMap(format!(
            "most clauses on the variables that it names have nothing to do with the rules of {rules}"
        )));
    }
    Ok(())
}

/// Our own numbering, the courses', and ours with rows, columns and digits in another order.
fn usual_maps(puzzle: &Puzzle) -> impl Iterator<Item = (String, VariableMap)> {
    let (rules, size) = (puzzle.rules(), puzzle.rules().size());
    let named = [("standard", Numbering::Standard), ("rcd", Numbering::Rcd)].into_iter();
    let named = named.map(|(name, numbering)| (format!("the map `{name}`"), numbering.map(puzzle)));
    let reordered = (0..3).permutations(3).skip(1).map(move |order| {
        let map = VariableMap::from_fn(puzzle, |cell, digit| {
            let (row, column) = rules.position(cell);
            let parts = [row, column, digit.index()];
            Some(Lit::positive(order.iter().fold(0, |sum, &at| sum * size + parts[at]) as u32 + 1))
        });
        let [a, b, c] = [0, 1, 2].map(|at| ["row", "column", "digit"][order[at]]);
        (format!("a map with variable = {}*({a}-1) + {size}*({b}-1) + {c}", size * size), map)
    });
    named.chain(reordered).filter_map(|(name, map)| Some((name, map.ok()?)))
}

/// Whether most clauses on cell variables alone fail to follow from the rules by propagation.
fn is_mostly_foreign(subject: &Examined) -> bool {
    let reference = subject.reference();
    let Some(mut units) = UnitPropagator::new(&reference) else { return false };
    let own = subject.formula.clauses().take(subject.stated);
    let plain = own.filter(|clause| !clause.iter().any(|&lit| subject.is_auxiliary(lit)));
    let follows = plain.map(|clause| units.refutes(clause.iter().map(|&lit| !lit))).counts();
    let [following, foreign] = [true, false].map(|key| follows.get(&key).copied().unwrap_or(0));
    foreign > following.max(subject.rules.cell_count())
}
