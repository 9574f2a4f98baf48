#![allow(clippy::mutable_key_type, reason = "the rules only cache their peers")]

use std::collections::BTreeSet;
use std::ops::ControlFlow;

use itertools::Itertools;

use super::{Pattern, PatternOptions};
use crate::engine::{EngineKind, Verdict};
use crate::model::{Budget, Clue, Digit, Puzzle, Stopped, Variant};
use crate::testing::{
    EXAMPLE_PUZZLE, engine, random_grid, random_puzzle, random_region_grid, rng, rules,
};

fn search(marks: &Puzzle, minimal: bool, parts: usize) -> Vec<Puzzle> {
    let pattern = Pattern::new(marks, &PatternOptions { minimal }).unwrap();
    let (budget, mut native) = (Budget::unlimited(), engine(EngineKind::Native));
    let mut found = Vec::new();
    let mut keep = |puzzle, _| {
        found.push(relabelled(&puzzle));
        ControlFlow::Continue(())
    };
    for part in pattern.parts(&budget).take(parts) {
        pattern.run_part(&part.unwrap(), &mut *native, &budget, &mut keep).unwrap();
    }
    found
}

/// The puzzle with its digits named in reading order.
fn relabelled(puzzle: &Puzzle) -> Puzzle {
    let names = puzzle.clues().map(Clue::digit).unique().collect_vec();
    let mut renamed = puzzle.clone();
    for clue in puzzle.clues() {
        let index = names.iter().position(|&name| name == clue.digit()).unwrap();
        renamed.add(Clue::Given(clue.cell(), Digit::from_index(index)));
    }
    renamed
}

/// Every unique puzzle is what some grid has in the pattern's cells, and no other grid has.
fn brute_force(marks: &Puzzle) -> BTreeSet<Puzzle> {
    let (rules, cells) = (marks.rules(), marks.clue_cells());
    let mut first_row = Puzzle::empty(rules);
    rules.cells().zip(rules.digits()).for_each(|(cell, d)| first_row.add(Clue::Given(cell, d)));
    let grids = crate::testing::solutions(&first_row);
    let puzzles: BTreeSet<_> =
        grids.iter().map(|grid| relabelled(&grid.puzzle_of(cells.iter()))).collect();
    puzzles.into_iter().filter(is_unique).collect()
}

fn is_unique(puzzle: &Puzzle) -> bool {
    matches!(engine(EngineKind::Backtrack).check(puzzle), Ok(Verdict::Unique(_)))
}

#[test]
fn patterns_equal_brute_force() {
    let mut rng = rng(1);
    let cases = [
        (random_grid(&rules(4, &[]), &mut rng), 0..=16),
        (random_grid(&rules(4, &[Variant::X]), &mut rng), 2..=12),
        (random_region_grid(5, 3, &mut rng), 4..=14),
        (random_grid(&rules(5, &[Variant::Latin]), &mut rng), 7..=13),
        (random_grid(&rules(6, &[Variant::X]), &mut rng), 5..=12),
    ];
    let (mut total, mut total_minimal) = (0, 0);
    for (grid, counts) in cases {
        for marks in counts.map(|clues| random_puzzle(&grid, clues, &mut rng)) {
            let mut expected = brute_force(&marks);
            total += expected.len();
            let found = search(&marks, false, usize::MAX);
            assert!(found.iter().sorted().eq(&expected), "{marks:?}");
            expected.retain(|puzzle| !puzzle.clues().any(|clue| is_unique(&puzzle.without(clue))));
            total_minimal += expected.len();
            assert!(search(&marks, true, usize::MAX).iter().sorted().eq(&expected), "{marks:?}");
        }
    }
    assert!(total > 1000 && total_minimal > 10, "{total} {total_minimal}");
}

#[test]
fn the_search_begins_with_the_digits_of_the_marks() {
    let puzzle = Puzzle::parse(&rules(9, &[]), EXAMPLE_PUZZLE).unwrap();
    assert!(search(&puzzle, true, 1).contains(&relabelled(&puzzle)));
}

#[test]
fn blank_lines_end_the_search_only_if_the_rules_let_them_swap() {
    let has_parts = |variants: &[Variant], blank_rows: [usize; 2]| {
        let rules = rules(6, variants);
        let cells = rules.cells().filter(|&cell| !blank_rows.contains(&rules.position(cell).0));
        let marks = random_grid(&rules, &mut rng(2)).puzzle_of(cells);
        let pattern = Pattern::new(&marks, &PatternOptions::default()).unwrap();
        pattern.parts(&Budget::unlimited()).next().is_some()
    };
    assert!(!has_parts(&[], [0, 1]));
    assert!(has_parts(&[], [1, 2]));
    assert!(has_parts(&[Variant::X], [0, 1]));
}

#[test]
fn progress_rises_to_the_whole_and_a_spent_budget_is_not_the_end() {
    let marks = random_puzzle(&random_grid(&rules(6, &[]), &mut rng(3)), 13, &mut rng(4));
    let (pattern, budget) =
        (Pattern::new(&marks, &PatternOptions::default()).unwrap(), Budget::unlimited());
    let done = pattern.parts(&budget).map(|part| part.unwrap().done()).collect_vec();
    assert!(done.len() > 1 && done.is_sorted() && done[done.len() - 1] > 0.9, "{done:?}");
    budget.cancel();
    assert_eq!(pattern.parts(&budget).map(|part| part.err()).collect_vec(), [Some(Stopped)]);
}

#[test]
fn one_call_goes_through_the_parts_until_it_is_told_to_stop() {
    let marks = Puzzle::parse(&rules(6, &[]), "1....1.1..1...1......1...1..1.1....1").unwrap();
    let pattern = Pattern::new(&marks, &PatternOptions::default()).unwrap();
    let (expected, mut found) = (search(&marks, false, 3), Vec::new());
    assert!(expected.len() > search(&marks, false, 1).len());
    let mut keep = |puzzle, _| {
        found.push(relabelled(&puzzle));
        if found.len() < expected.len() {
            ControlFlow::Continue(())
        } else {
            ControlFlow::Break(())
        }
    };
    pattern.run(&mut *engine(EngineKind::Native), &Budget::unlimited(), &mut keep).unwrap();
    assert_eq!(found, expected);
}
