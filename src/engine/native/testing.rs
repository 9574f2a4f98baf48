//! Seeded rules with every kind of constraint, made to fit a grid.

use std::sync::Arc;

use itertools::Itertools;
use rand::RngExt;
use rand::seq::IndexedRandom;
use rand_chacha::ChaCha8Rng;

use crate::model::{Automaton, Cell, Constraint, Digit, DigitSet, Grid, PairTable};

/// The grid under its rules and so many random constraints that it keeps.
pub(super) fn constrained(grid: &Grid, count: usize, rng: &mut ChaCha8Rng) -> Grid {
    let constraints = (0..count).flat_map(|_| constraints(grid, rng));
    Grid::new(&grid.rules().with_constraints(constraints).unwrap(), grid.digits()).unwrap()
}

/// One constraint, or the few that one rule of a setter would give.
fn constraints(grid: &Grid, rng: &mut ChaCha8Rng) -> Vec<Constraint> {
    let (rules, size) = (grid.rules(), grid.rules().size());
    let anywhere = rules.cells().collect_vec();
    let region = rules.regions().choose(rng).unwrap().cells();
    let length = rng.random_range(2..=4);
    let cells = [&anywhere, region].choose(rng).unwrap().sample(rng, length).copied().collect_vec();
    let value = |cell: Cell| i64::from(grid.digit(cell).get());
    let sum = |terms: Vec<(i64, Cell)>| {
        let total = terms.iter().map(|&(weight, cell)| weight * value(cell)).sum();
        vec![Constraint::Sum { terms, total }]
    };
    let weighted = |weights: &[i64], rng: &mut ChaCha8Rng| {
        sum(cells.iter().map(|&cell| (*weights.choose(rng).unwrap(), cell)).collect())
    };
    let pairs = cells.iter().array_combinations().map(|[&a, &b]| [a, b]).collect_vec();
    let tables = |pairs: &[[Cell; 2]], allows: &dyn Fn(Digit, Digit) -> bool| {
        let table = Arc::new(PairTable::new(size, allows));
        pairs.iter().map(|&cells| Constraint::Table { cells, table: table.clone() }).collect()
    };
    let sets = (0..size).map(|_| rules.digits().filter(|_| rng.random()).collect());
    let sets: Vec<DigitSet> = sets.collect();
    match rng.random_range(0..9) {
        0 => {
            let digits = sets[0] | DigitSet::only(grid.digit(cells[0]));
            vec![Constraint::Allowed { cell: cells[0], digits }]
        }
        1 => weighted(&[1], rng),
        2 => weighted(&[1, 1, -1], rng),
        3 => weighted(&[-100, -70, -3, 2, 10, 70, 100], rng),
        4 => sum(region[..region.len().min(6) - 1].iter().map(|&cell| (1, cell)).collect()),
        5 => {
            let held = pairs[0].map(|cell| grid.digit(cell));
            tables(&pairs[..1], &|a, b| sets[a.index()].contains(b) || [a, b] == held)
        }
        6 => {
            let gaps = pairs.iter().map(|&[a, b]| value(a).abs_diff(value(b))).collect_vec();
            tables(&pairs, &|a, b| gaps.contains(&a.get().abs_diff(b.get()).into()))
        }
        7 => {
            let digits = cells[rng.random_range(0..2)..].iter().map(|&cell| grid.digit(cell));
            vec![Constraint::Required { digits: digits.collect(), cells }]
        }
        _ => vec![automaton(grid, &cells, rng)],
    }
}

/// It is non-deterministic, and may read a cell twice.
fn automaton(grid: &Grid, cells: &[Cell], rng: &mut ChaCha8Rng) -> Constraint {
    let cells =
        cells.iter().chain(cells.sample(rng, 1).filter(|_| rng.random())).copied().collect_vec();
    let next = |&state: &usize, digit: Digit| {
        [
            (2 * state + digit.index()) % 5,
            if digit.index() == state { 0 } else { (2 * state + digit.index()) % 5 },
        ]
    };
    let end = cells.iter().fold(1, |state, &cell| next(&state, grid.digit(cell))[0]);
    let automaton = Automaton::explore(grid.rules().size(), [1], next, |&state| state == end);
    Constraint::Automaton { cells, automaton: Arc::new(automaton.unwrap()) }
}
