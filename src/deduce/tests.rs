use std::cmp::Ordering;
use std::collections::BTreeSet;

use itertools::Itertools;

use super::*;
use crate::engine::EngineKind;
use crate::model::{Budget, Clue, Grid, Puzzle, Variant};
use crate::search::minimal::minimize;
use crate::testing::*;

/// A puzzle of depth 2.
pub(crate) const DEPTH_2: &str =
    "8..........36......7..9.2...5...7.......457.....1...3...1....68..85...1..9....4..";
/// A puzzle of depth 3.
pub(crate) const DEPTH_3: &str =
    "57....9..........8.1.........168..4......28.9..2.9416.....2.....6.9.82.4...41.6..";

fn explained(puzzle: &Puzzle, using: Techniques) -> Explanation {
    explain(puzzle, using, &Budget::unlimited())
}

/// Minimal puzzles of many rules, each with its solution.
pub(crate) fn varied_puzzles(seed: u64, each: usize) -> Vec<(Puzzle, Grid)> {
    use Variant::*;
    let rng = &mut rng(seed);
    let named: [(usize, &[Variant]); 7] = [
        (9, &[]),
        (6, &[]),
        (6, &[X]),
        (6, &[Latin]),
        (6, &[AntiKnight]),
        (6, &[AntiKing]),
        (6, &[Disjoint]),
    ];
    let mut grids = Vec::new();
    for _ in 0..each {
        grids.extend(named.map(|(size, variants)| random_grid(&rules(size, variants), rng)));
        grids.push(random_region_grid(6, 8, rng));
    }
    let mut engine = engine(EngineKind::Auto);
    let mut minimal = |index: usize, grid: &Grid| {
        let full = grid.to_puzzle();
        let full =
            if grid.rules().size() < 9 && index % 5 == 4 { full.to_pencilmarks() } else { full };
        minimize(&mut *engine, &full, grid, index as u64).unwrap()
    };
    grids.into_iter().enumerate().map(|(index, grid)| (minimal(index, &grid), grid)).collect()
}

#[test]
fn singles_solve_the_example() {
    let puzzle = Puzzle::parse(&rules(9, &[]), EXAMPLE_PUZZLE).unwrap();
    let explanation = explained(&puzzle, Techniques::all());
    assert_eq!(
        explanation.outcome,
        Outcome::Solved(Grid::parse(puzzle.rules(), EXAMPLE_GRID).unwrap())
    );
    assert_eq!(explanation.grade(), Some(Grade::Easy));
    assert_eq!(explanation.steps.len(), 81 - puzzle.clue_count());
}

#[test]
fn no_step_removes_a_true_digit_whatever_the_techniques() {
    let mut seen = BTreeSet::new();
    for (puzzle, grid) in varied_puzzles(1, 6) {
        for using in Technique::ALL.iter().copied().powerset() {
            let using = Techniques::from_iter(using);
            for step in explained(&puzzle, using).steps {
                let Inference { premises, effects, .. } = step.inference();
                assert!(using.iter().contains(&step.technique()) && !effects.is_empty());
                assert!(
                    premises.iter().chain(effects).all(|fact| fact.holds_in(&grid)),
                    "{puzzle:?} {step:?}"
                );
                seen.insert(step.technique());
            }
        }
    }
    assert_eq!(seen.len(), Technique::ALL.len());
}

#[test]
fn the_grade_is_that_of_the_least_techniques_that_solve() {
    let budget = &Budget::unlimited();
    let mut seen = BTreeSet::new();
    for (puzzle, grid) in varied_puzzles(2, 12) {
        let solves = |grade: &Grade| {
            matches!(
                explained(&puzzle, Techniques::up_to(grade.technique())).outcome,
                Outcome::Solved(_)
            )
        };
        let least = Grade::ALL.iter().copied().find(solves);
        assert_eq!(explained(&puzzle, Techniques::all()).grade(), least);
        assert_eq!(grade(&puzzle, budget), Ok(least));
        for &wanted in Grade::ALL {
            let order = Difficulty::Grade(wanted).compare(&puzzle, &grid, budget);
            assert_eq!(order, Ok(least.map_or(Ordering::Greater, |grade| grade.cmp(&wanted))));
        }
        seen.insert(least);
    }
    assert!(seen.len() >= 4, "{seen:?}");
}

#[test]
fn steps_hold_in_every_solution_and_contradictions_in_none() {
    let rng = &mut rng(3);
    let (mut stuck, mut refuted) = (0, 0);
    for (mut puzzle, grid) in varied_puzzles(3, 8) {
        let clue = puzzle.clues().next().unwrap();
        puzzle.remove(clue);
        let other = random_puzzle(&random_grid(&rules(grid.rules().size(), &[]), rng), 1, rng);
        let mut spoiled = puzzle.clone();
        other.clues().chain([clue]).for_each(|clue| spoiled.add(clue));
        for puzzle in [puzzle, spoiled] {
            let (explanation, solutions) =
                (explained(&puzzle, Techniques::all()), solutions(&puzzle));
            let effects = explanation.steps.iter().flat_map(|step| &step.inference().effects);
            assert!(
                effects.cartesian_product(&solutions).all(|(effect, grid)| effect.holds_in(grid))
            );
            match explanation.outcome {
                Outcome::Solved(grid) => assert_eq!(solutions, [grid]),
                Outcome::NoSolution => {
                    assert_eq!(solutions, []);
                    refuted += 1;
                }
                _ => stuck += 1,
            }
        }
    }
    assert!(stuck > 20 && refuted > 20);
}

#[test]
fn each_pattern_has_its_name_and_sentence() {
    let rules = rules(9, &[]);
    let first_step = |technique, gone: &[(&str, &str, &str)]| {
        let mut puzzle = Puzzle::empty(&rules);
        let indices = |text: &str| text.bytes().map(|byte| usize::from(byte - b'1')).collect_vec();
        for &(rows, columns, digits) in gone {
            for (row, column, digit) in
                itertools::iproduct!(indices(rows), indices(columns), indices(digits))
            {
                puzzle.add(Clue::RuledOut(
                    rules.cell_at(row, column),
                    crate::model::Digit::from_index(digit),
                ));
            }
        }
        let step = explained(&puzzle, Techniques::from_iter([technique])).steps.remove(0);
        format!("{}: {}", step.kind(), step.sentence(&rules))
    };
    assert_eq!(
        first_step(Technique::Locked, &[("23", "123", "5"), ("1", "4567", "5")]),
        "pointing: In box 1, 5 fits only cells of row 1, so r1c8 and r1c9 are not 5."
    );
    assert_eq!(
        first_step(
            Technique::Subsets,
            &[("1", "19", "3456789"), ("1", "23456", "12"), ("1", "8", "1")]
        ),
        "naked pair: In row 1, r1c1 and r1c9 can hold only 1 and 2, so r1c7 is not 1 or 2; r1c8 is not 2."
    );
    assert_eq!(
        first_step(Technique::Subsets, &[("1", "235689", "123"), ("1", "147", "456")]),
        "hidden triple: In row 1, the digits 1, 2 and 3 fit only r1c1, r1c4 and r1c7, so r1c1, r1c4 and r1c7 are not 7, 8 or 9."
    );
    assert_eq!(
        first_step(Technique::Fish, &[("15", "2346789", "7"), ("234678", "15", "7")]),
        "X-wing: In rows 1 and 5, 7 fits only columns 1 and 5, so r9c1 and r9c5 are not 7."
    );
    assert_eq!(
        first_step(Technique::Chains, &[("1", "159", "3456789")]),
        "chain: If r1c1 is 1, then r1c5 is 2 (last candidate), and r1c9 has no candidate, so r1c1 is not 1."
    );
    assert_eq!(
        first_step(Technique::Subsets, &[("1", "159", "3456789")]),
        "contradiction: In row 1, r1c1, r1c5 and r1c9 can hold only 1 and 2, so the puzzle has no solution."
    );
}

#[test]
fn chains_nest_as_deep_as_the_puzzle_needs_and_no_deeper_than_allowed() {
    for (text, depth) in [(DEPTH_2, 2), (DEPTH_3, 3)] {
        let puzzle = Puzzle::parse(&rules(9, &[]), text).unwrap();
        let explanation = explained(&puzzle, Techniques::all());
        assert_eq!(explanation.outcome, Outcome::Solved(solutions(&puzzle).remove(0)));
        let hardest = explanation.steps.iter().max_by_key(|step| step.kind()).unwrap();
        assert_eq!(hardest.kind(), StepKind::NestedChain(depth));
        let sentence = hardest.sentence(puzzle.rules());
        let lines = format!("{sentence:#4}");
        assert!(lines.contains("\n      r") && lines.contains(" [if "), "{lines}");
        assert_eq!(lines.split_whitespace().join(" "), sentence.to_string());
        let shallow = explained(&puzzle, Techniques::all().nested_to(depth - 1));
        assert_eq!(shallow.outcome, Outcome::Stuck);
    }
}

#[test]
fn a_spent_budget_is_not_mistaken_for_being_stuck() {
    let puzzle = Puzzle::parse(&rules(9, &[]), EXAMPLE_PUZZLE).unwrap();
    let budget = Budget::unlimited();
    budget.cancel();
    assert_eq!(explain(&puzzle, Techniques::all(), &budget).outcome, Outcome::Stopped);
    assert!(grade(&puzzle, &budget).is_err());
}
