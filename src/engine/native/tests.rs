//! Every native solver against the plain backtracker.

use itertools::{Itertools, izip};
use rand::RngExt;
use rand::seq::IndexedRandom;
use rand_chacha::ChaCha8Rng;

use super::learning::Learner;
use super::question::Search;
use super::*;
use crate::engine::EngineKind;
use crate::model::{Digit, Variant};
use crate::search::minimal::minimize;
use crate::testing::{self, engine, random_grid, random_puzzle, rules};

/// A grid for each solver and each kind of region.
fn grids(rng: &mut ChaCha8Rng) -> Vec<Grid> {
    let all = [
        rules(4, &[]),
        rules(5, &[Variant::Latin]),
        rules(6, &[Variant::X]),
        rules(8, &[]),
        rules(9, &[]),
        rules(9, &[Variant::Windoku]),
        rules(9, &[Variant::X, Variant::Disjoint]),
        rules(9, &[Variant::AntiKing]),
        rules(10, &[]),
        rules(12, &[]),
    ];
    let mut grids = all.iter().map(|rules| random_grid(rules, rng)).collect_vec();
    grids.extend(
        [(5, 200), (7, 6)].map(|(n, regions)| testing::random_region_grid(n, regions, rng)),
    );
    grids
}

/// A puzzle with no, one or a few solutions, as givens or as pencilmarks.
fn mutated(grid: &Grid, rng: &mut ChaCha8Rng) -> Puzzle {
    let rules = grid.rules();
    let mut puzzle = random_puzzle(grid, rules.cell_count() * rng.random_range(42..55) / 100, rng);
    let cells = rules.cells().collect_vec();
    for _ in 0..rng.random_range(0..3) {
        let cell = *cells.choose(rng).unwrap();
        let digit = Digit::from_index(rng.random_range(0..rules.size()));
        puzzle.add(*[Clue::Given(cell, digit), Clue::RuledOut(cell, digit)].choose(rng).unwrap());
    }
    puzzle
}

#[test]
fn solvers_list_what_the_backtracker_lists() {
    let rng = &mut testing::rng(1);
    for grid in grids(rng) {
        let rules = &grid.rules().regions_only().unwrap();
        let mut solvers =
            Level::available().map(|level| Solvers::of_regions(rules, level)).collect_vec();
        let mut widest = Learner::<u128>::of_regions(rules);
        for _ in 0..40 {
            let puzzle = mutated(&grid, rng);
            let expected = testing::solutions(&puzzle);
            for solver in solvers.iter_mut().flat_map(Solvers::each).chain([&mut widest as _]) {
                let mut found = Vec::new();
                let mut keep = |digits: &[u8]| {
                    found.push(Grid::new(rules, digits).unwrap());
                    ControlFlow::Continue(())
                };
                let guide = rng.random_bool(0.5).then_some(grid.digits());
                let start = Start { guide, ..Start::of(&puzzle) };
                solver.search(start, &mut Meter::new(&Budget::unlimited()), &mut keep).unwrap();
                found.sort();
                assert_eq!(found, expected, "{puzzle:?}");
            }
        }
    }
}

#[test]
fn batches_agree_with_the_backtracker_and_with_each_other() {
    let rng = &mut testing::rng(3);
    let mut puzzles = Vec::new();
    for grid in grids(rng) {
        puzzles.extend((0..70).map(|_| mutated(&grid, rng)));
        if grid.rules().size() <= 9 {
            puzzles.extend((0..9).map(|_| random_puzzle(&grid, grid.digits().len() / 4, rng)));
        }
    }
    let puzzles = puzzles.iter().collect_vec();
    let native = |level| Native::new(&Budget::unlimited(), level);
    let mut alone = native(Level::Portable);
    let verdicts = puzzles.chunks(1).flat_map(|one| alone.check_batch(one)).collect_vec();
    let solutions = puzzles.chunks(1).flat_map(|one| alone.solve_batch(one)).collect_vec();
    for level in Level::available() {
        assert_eq!(native(level).check_batch(&puzzles), verdicts, "{level:?}");
        assert_eq!(native(level).solve_batch(&puzzles), solutions, "{level:?}");
    }
    let plain = &mut *engine(EngineKind::Backtrack);
    let counts = plain.count_batch(&puzzles, 5);
    Level::available().for_each(|level| assert_eq!(native(level).count_batch(&puzzles, 5), counts));
    let mut only = vec![7];
    let up_to_two = plain.unique_batch(&puzzles, &mut only);
    for level in Level::available() {
        let mut digits = vec![7];
        assert_eq!(native(level).unique_batch(&puzzles, &mut digits), up_to_two);
        assert_eq!(digits, only, "{level:?}");
        let lists = native(level).enumerate_batch(&puzzles, 5).unwrap();
        for (puzzle, list, &(count, _)) in izip!(&puzzles, lists, &counts) {
            let grids = list.chunks(puzzle.rules().cell_count()).collect_vec();
            assert!(grids.len() as u64 == count && grids.iter().all_unique(), "{puzzle:?}");
            let solves =
                |digits: &&[u8]| puzzle.is_solved_by(&Grid::new(puzzle.rules(), *digits).unwrap());
            assert!(grids.iter().all(solves), "{puzzle:?}");
        }
    }
    for (puzzle, verdict, solution, (expected, _)) in izip!(&puzzles, verdicts, solutions, counts) {
        for verdict in [verdict, alone.check(puzzle)] {
            let grids = match verdict.unwrap() {
                Verdict::None => vec![],
                Verdict::Unique(grid) => vec![grid],
                Verdict::Multiple(first, second) => vec![first, second],
            };
            assert_eq!(grids.iter().unique().count() as u64, expected.min(2), "{puzzle:?}");
            assert!(grids.iter().all(|grid| puzzle.is_solved_by(grid)));
        }
        assert_eq!(solution.unwrap().is_some_and(|grid| puzzle.is_solved_by(&grid)), expected > 0);
    }
}

#[test]
fn a_single_check_shows_the_same_solutions_at_every_level() {
    let rng = &mut testing::rng(7);
    let grid = random_grid(&rules(9, &[]), rng);
    let puzzles = (0..200).map(|round| random_puzzle(&grid, round % 40, rng)).collect_vec();
    let verdicts = |level| {
        let mut native = Native::new(&Budget::unlimited(), level);
        puzzles.iter().map(|puzzle| native.check(puzzle).unwrap()).collect_vec()
    };
    let portable = verdicts(Level::Portable);
    Level::available().for_each(|level| assert_eq!(verdicts(level), portable, "{level:?}"));
}

#[test]
fn needed_clues_agree_with_the_backtracker() {
    let rng = &mut testing::rng(4);
    for solution in grids(rng).iter().filter(|grid| grid.rules().size() <= 9) {
        let mut givens =
            minimize(&mut *engine(EngineKind::Native), &solution.to_puzzle(), solution, 1).unwrap();
        random_puzzle(solution, 6, rng).clues().for_each(|clue| givens.add(clue));
        for puzzle in [&givens, &givens.to_pencilmarks()] {
            let stated = puzzle.clues().collect_vec();
            let sets = (0..30).map(|i| stated.sample(rng, 1 + i % 3).copied().collect_vec());
            let sets = sets.collect_vec();
            let removals =
                sets.iter().map(|clues| Removal { puzzle, solution, clues }).collect_vec();
            let expected = engine(EngineKind::Backtrack).needed_batch(&removals);
            for level in Level::available() {
                assert_eq!(
                    Native::new(&Budget::unlimited(), level).needed_batch(&removals),
                    expected
                );
            }
        }
    }
}

#[test]
fn minimising_agrees_with_the_backtracker() {
    for grid in grids(&mut testing::rng(2)).iter().filter(|grid| grid.rules().size() <= 9) {
        let marks = (grid.rules().size() <= 6).then(|| grid.to_puzzle().to_pencilmarks());
        for puzzle in marks.into_iter().chain([grid.to_puzzle()]) {
            let [native, plain] = [EngineKind::Native, EngineKind::Backtrack]
                .map(|kind| minimize(&mut *engine(kind), &puzzle, grid, 3).unwrap());
            assert_eq!(native, plain);
        }
    }
}

/// These need thousands of conflicts, so the solver restarts and forgets between solutions.
#[test]
fn learning_counts_what_the_lanes_count() {
    let rng = &mut testing::rng(5);
    let grid = random_grid(&rules(9, &[Variant::X, Variant::Windoku]), rng);
    let (lanes, mut meter) = (&mut *engine(EngineKind::Native), Meter::new(&Budget::unlimited()));
    let mut puzzle = minimize(lanes, &grid.to_puzzle(), &grid, 1).unwrap();
    while meter.guesses < 15_000 {
        puzzle.remove(*puzzle.clues().collect_vec().choose(rng).unwrap());
        let (mut expected, mut count) = (0, 0);
        lanes.count(&puzzle, 5000, &mut expected).unwrap();
        let mut tally = |_: &[u8]| {
            count += 1;
            if count < 5000 { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        };
        Learner::<u32>::of_regions(&grid.rules().regions_only().unwrap())
            .search(Start::of(&puzzle), &mut meter, &mut tally)
            .unwrap();
        assert_eq!(count, expected, "{puzzle:?}");
    }
}

#[test]
fn large_boards_that_the_lanes_give_up_are_still_answered() {
    let native = &mut Native::new(&Budget::unlimited(), Level::current());
    let grid = native.solve(&Puzzle::empty(&rules(16, &[]))).unwrap().unwrap();
    let puzzle = minimize(native, &grid.to_puzzle(), &grid, 1).unwrap();
    assert_eq!(native.verdicts(&[&puzzle], 2), [None]);
    assert_eq!(native.check_batch(&[&puzzle]), [Ok(Verdict::Unique(grid.clone()))]);
    assert_eq!(crate::search::minimal::redundant_clues(native, &puzzle, &grid), Ok(vec![]));
}

#[test]
fn a_contradiction_that_the_lanes_give_up_is_found_by_learning() {
    let text = "3.....................2..............23......1........6.......2..2...............";
    let puzzle = Puzzle::parse(&rules(9, &[Variant::X]), text).unwrap();
    let native = &mut Native::new(&Budget::unlimited(), Level::current());
    assert_eq!(native.verdicts(&[&puzzle], 2), [None]);
    assert_eq!(native.check_batch(&[&puzzle]), [Ok(Verdict::None)]);
}

#[test]
fn a_puzzle_searched_alone_shows_the_solutions_that_a_batch_shows() {
    let rng = &mut testing::rng(6);
    let grid = random_grid(&rules(9, &[Variant::X]), rng);
    let native = &mut Native::new(&Budget::unlimited(), Level::current());
    let puzzles = (0..60).map(|_| random_puzzle(&grid, 18, rng)).collect_vec();
    for (puzzle, verdict) in puzzles.iter().zip(native.check_batch(&puzzles.iter().collect_vec())) {
        assert_eq!(verdict, Ok(verdict_of(native.leftmost(puzzle).unwrap())));
    }
}

#[test]
fn a_spent_budget_stops_a_search() {
    for size in [9, 16] {
        let budget = Budget::unlimited();
        let outcome = build(&budget).enumerate(&Puzzle::empty(&rules(size, &[])), &mut |_| {
            budget.cancel();
            ControlFlow::Continue(())
        });
        assert_eq!(outcome, Err(EngineError::Stopped));
    }
}
