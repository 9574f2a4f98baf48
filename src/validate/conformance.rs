//! The suite that every encoding and every at-most-one has to pass, ours and yours alike.

use itertools::Itertools;

use super::{Finding, validate};
use crate::cnf::{AtMostOne, Formula, Lit, VariablePool};
use crate::encode::{ClueMode, Encode, EncodeError, EncodeOptions, WithAtMostOne};
use crate::engine::sat::Varisat;
use crate::model::{Budget, Puzzle, Rules, Stopped};

/// The rules of each case, and its puzzle unless that is the empty board.
const CASES: &[(&str, Option<&str>)] = &[
    (r#"{"size": 4}"#, None),
    (r#"{"size": 4}"#, Some("12..3...........")),
    (r#"{"size": 4}"#, Some("..1.3.....32....")),
    (r#"{"size": 4}"#, Some("1234341221434321")),
    (r#"{"size": 4}"#, Some("12....3.........")),
    (r#"{"size": 4}"#, Some("1....1..........")),
    (r#"{"size": 4}"#, Some("1.3..234123412.41234.2.4123.1234123412341..41234.23412341234.234")),
    (r#"{"size": 4, "variants": ["x", "disjoint"]}"#, None),
    (r#"{"size": 4, "variants": ["anti-knight"]}"#, Some(".....2..........")),
    (r#"{"jigsaw": ["AAAB", "ACBB", "CCDB", "CDDD"], "regions": [["r1c1", "r4c4"]]}"#, None),
    (r#"{"size": 5, "variants": ["latin"]}"#, None),
    (r#"{"size": 6}"#, None),
    (r#"{"size": 6, "variants": ["anti-king"]}"#, Some("1.......2.........3..............4..")),
    (r#"{"size": 9}"#, None),
    (PRIMITIVES, None),
    (PRIMITIVES, Some(".....4........2.")),
];

const PRIMITIVES: &str = r#"{"size": 4, "rules": [
    {"rule": "allowed", "cells": "r1c1", "digits": [1, 2, 3]},
    {"rule": "sum", "cells": "r1c3 r1c4", "sum": 5},
    {"rule": "sum", "cells": "r1c1 r2c3 r3c2", "sum": 3, "coefficients": [2, -1, 1]},
    {"rule": "table", "cells": "r3c1 r4c1", "pairs": [[1, 2], [2, 1], [2, 4], [4, 3], [3, 1], [4, 1]]},
    {"rule": "required", "cells": "r2c2 r2c3 r3c2 r3c3 r4c4", "digits": [1, 4, 4]},
    {"rule": "automaton", "cells": "r2c1 r3c2 r4c3", "start": [0], "accept": [1],
        "transitions": [[0, [1, 2, 3, 4], 0], [0, [2, 3], 1], [1, [1, 3, 4], 1]]}
]}"#;

/// Up to this many inputs, every assignment of an at-most-one is tried.
const MAX_EXHAUSTED: usize = 10;
/// More inputs than any board has.
const MANY: usize = 131;

/// Why an encoding did not pass the suite.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Nonconformity {
    /// It is wrong, or failed. The text names the case and gives a counterexample.
    #[error("{0}")]
    Wrong(String),
    /// The budget ran out.
    #[error("stopped before the suite was done")]
    Stopped,
}

impl From<Stopped> for Nonconformity {
    fn from(_: Stopped) -> Self {
        Self::Stopped
    }
}

/// [Validates](validate) an encoding on each case whose rules it [supports](Encode::supports), and
/// counts those. They run from 4×4 to 9×9: empty, full, unsolvable and pencilmark boards, variants,
/// a jigsaw, and every primitive constraint.
///
/// # Errors
/// If a formula is wrong, the encoder fails or supports no case, or the budget runs out.
pub fn check_encoding(encoding: &dyn Encode, budget: &Budget) -> Result<usize, Nonconformity> {
    let supported = cases().filter(|puzzle| encoding.supports(puzzle.rules())).collect_vec();
    if supported.is_empty() {
        return Err(Nonconformity::Wrong("it supports the rules of no case".into()));
    }
    supported.iter().try_for_each(|puzzle| check_case(encoding, puzzle, budget))?;
    Ok(supported.len())
}

pub(super) fn cases() -> impl Iterator<Item = Puzzle> {
    CASES.iter().map(|&(rules, puzzle)| {
        let rules: Rules = serde_json::from_str(rules).expect("the cases have rules");
        let parse = |text| Puzzle::parse(&rules, text).expect("the cases have puzzles");
        puzzle.map_or_else(|| Puzzle::empty(&rules), parse)
    })
}

pub(super) fn check_case(
    encoding: &dyn Encode,
    puzzle: &Puzzle,
    budget: &Budget,
) -> Result<(), Nonconformity> {
    let wrong =
        |cause| Nonconformity::Wrong(format!("{}, puzzle {puzzle}: {cause}", puzzle.rules()));
    let mut formula = Formula::default();
    let map = encoding.encode(puzzle, &mut formula, budget).map_err(|error| match error {
        EncodeError::Stopped => Nonconformity::Stopped,
        EncodeError::Failed(cause) => wrong(cause),
    })?;
    let found =
        validate(&formula, &map, puzzle, budget).map_err(|cause| wrong(cause.to_string()))?;
    match (found.sound, found.complete) {
        (Finding::Holds, Finding::Holds) => Ok(()),
        (Finding::Fails(model), _) => {
            Err(wrong(format!("the model {} is no solution: {}", model.board, model.breaks)))
        }
        (_, Finding::Fails(lost)) => Err(wrong(format!("the solution {} is lost", lost.grid))),
        _ => Err(Nonconformity::Stopped),
    }
}

/// Tries an at-most-one on every assignment of up to ten inputs and on every pair of 131, and then
/// runs [`check_encoding`] on the extended encoding with it.
///
/// # Errors
/// If it is wrong, or the budget runs out.
pub fn check_at_most_one(amo: &dyn AtMostOne, budget: &Budget) -> Result<(), Nonconformity> {
    check_alone(amo, budget)?;
    for &clues in ClueMode::ALL {
        let options = EncodeOptions { clues, ..EncodeOptions::default() };
        check_encoding(&WithAtMostOne { options, amo }, budget)?;
    }
    Ok(())
}

pub(super) fn check_alone(amo: &dyn AtMostOne, budget: &Budget) -> Result<(), Nonconformity> {
    for inputs in (0..=MAX_EXHAUSTED).chain([MANY]) {
        let (mut pool, mut solver) = (VariablePool::default(), Varisat::new(budget));
        let lits = (0..inputs).map(|at| pool.fresh().signed(at % 3 != 1)).collect_vec();
        amo.encode(&lits, &mut pool, &mut solver);
        let most = if inputs == MANY { 2 } else { inputs };
        for chosen in (0..=most).flat_map(|count| (1..=inputs).combinations(count)) {
            let values: Vec<Lit> = match chosen[..] {
                [a, b] if inputs == MANY => vec![lits[a - 1], lits[b - 1]],
                _ => (1..).zip(&lits).map(|(at, lit)| lit.signed(chosen.contains(&at))).collect(),
            };
            let is_allowed = solver.solve(&values)?.is_some();
            if is_allowed != (chosen.len() <= 1) {
                let does = if is_allowed { "allows" } else { "forbids" };
                let cause = format!("of {inputs} inputs, it {does} just these to hold: {chosen:?}");
                return Err(Nonconformity::Wrong(cause));
            }
        }
    }
    Ok(())
}
