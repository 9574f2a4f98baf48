use itertools::Itertools;

use super::*;
use crate::engine::EngineKind;
use crate::search::minimal::redundant_clues;
use crate::testing;

fn run(grid: &Grid, threads: usize, resume: Progress) -> (Minimum, Vec<Progress>) {
    let (engine, budget) = (EngineOptions::default(), Budget::unlimited());
    let mut reports = Vec::new();
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
    let found = pool.install(|| {
        minimum(grid, &[], &engine, &budget, resume, &mut |progress| reports.push(progress.clone()))
    });
    (found.unwrap(), reports)
}

/// A start with no help from the heuristic, so that a scan has to find the witness.
fn unaided(grid: &Grid) -> Progress {
    Progress { witness: Some((0..grid.rules().cell_count()).collect()), ..Progress::default() }
}

#[test]
fn the_minimum_is_that_of_brute_force() {
    for seed in 0..4 {
        let grid = testing::random_region_grid(4, seed, &mut testing::rng(seed as u64));
        let grids = testing::solutions(&Puzzle::empty(grid.rules()));
        let is_unique =
            |puzzle: &Puzzle| grids.iter().filter(|g| puzzle.is_solved_by(g)).count() == 1;
        let mut choices = grid.rules().cells().powerset().map(|cells| grid.puzzle_of(cells));
        let fewest = choices.find(is_unique).unwrap().clue_count();
        for start in [Progress::default(), unaided(&grid)] {
            let (found, _) = run(&grid, 1, start);
            assert_eq!([found.lower, found.upper, found.witness.clue_count()], [fewest; 3]);
            assert!(is_unique(&found.witness) && found.witness.is_solved_by(&grid));
        }
    }
}

#[test]
fn the_witness_depends_neither_on_threads_nor_on_resuming() {
    let grid = testing::random_grid(&testing::rules(6, &[]), &mut testing::rng(1));
    let (expected, reports) = run(&grid, 1, unaided(&grid));
    assert_eq!(run(&grid, 3, unaided(&grid)).0.witness, expected.witness);
    for progress in reports.into_iter().rev().step_by(5).take(6) {
        assert_eq!(run(&grid, 2, progress).0.witness, expected.witness);
    }
}

#[test]
fn the_upper_bound_is_a_minimal_puzzle_and_beats_minimising() {
    let grid = testing::random_grid(&testing::rules(6, &[]), &mut testing::rng(2));
    let engine = &mut *testing::engine(EngineKind::Auto);
    let puzzle = upper_bound(&grid, engine, &Budget::unlimited(), 0).unwrap();
    assert_eq!(testing::solutions(&puzzle), std::slice::from_ref(&grid));
    assert!(redundant_clues(engine, &puzzle, &grid).unwrap().is_empty());
    let start = crate::search::minimal::minimize(engine, &grid.to_puzzle(), &grid, 0).unwrap();
    assert!(puzzle.clue_count() < start.clue_count());
}

#[test]
fn a_spent_budget_leaves_true_bounds() {
    let grid = testing::random_grid(&testing::rules(6, &[]), &mut testing::rng(3));
    let (engine, budget) = (EngineOptions::default(), Budget::unlimited());
    let stop_at_5 = &mut |progress: &Progress| {
        if progress.lower == 5 {
            budget.cancel();
        }
    };
    let found = minimum(&grid, &[], &engine, &budget, Progress::default(), stop_at_5).unwrap();
    assert_eq!(found.lower, 5);
    assert_eq!(testing::solutions(&found.witness), [grid]);
}

#[test]
fn a_budget_that_is_spent_from_the_start_still_gives_bounds() {
    let grid = testing::random_grid(&testing::rules(6, &[]), &mut testing::rng(3));
    let budget = Budget::with_timeout(std::time::Duration::ZERO);
    let found = fewest_clues(&EngineOptions::default(), &grid, &budget).unwrap();
    assert_eq!((found.lower, found.upper), (0, 36));
}
