//! Both solvers, alone and together, against the plain backtracker under random constraints.

use itertools::Itertools;
use rand::RngExt;
use rand::seq::IndexedRandom;
use rand_chacha::ChaCha8Rng;

use super::*;
use crate::engine::native::testing::constrained;
use crate::engine::{EngineError, EngineKind, EngineOptions, Removal, Verdict};
use crate::model::{Cell, Clue, Constraint, Grid, Puzzle, Variant};
use crate::search::minimal::minimize;
use crate::testing::{engine, random_grid, random_puzzle, rng, rules, solutions};

/// Puzzles with no, one or some hundred solutions.
fn puzzles(count: usize, rng: &mut ChaCha8Rng) -> Vec<Puzzle> {
    let kinds = [
        (rules(4, &[]), 2, 0),
        (rules(5, &[Variant::Latin]), 4, 2),
        (rules(6, &[]), 7, 3),
        (rules(6, &[Variant::AntiKing]), 3, 2),
        (rules(9, &[]), 14, 24),
    ];
    let puzzle = |(rules, constraints, clues): &(Rules, usize, usize)| {
        let grid = constrained(&random_grid(rules, rng), *constraints, rng);
        let mut puzzle = random_puzzle(&grid, *clues, rng);
        for &cell in rules.cells().collect_vec().sample(rng, 2).filter(|_| rng.random_bool(0.3)) {
            puzzle.add(Clue::RuledOut(cell, grid.digit(cell)));
        }
        puzzle
    };
    kinds.iter().cycle().take(count).map(puzzle).collect()
}

/// All that a solver shows, in ascending order.
fn listed(
    rules: &Rules,
    search: impl FnOnce(&mut Meter, &mut dyn FnMut(&[u8]) -> ControlFlow<()>),
) -> Vec<Grid> {
    let mut grids = Vec::new();
    search(&mut Meter::new(&Budget::unlimited()), &mut |digits| {
        grids.push(Grid::new(rules, digits).unwrap());
        ControlFlow::Continue(())
    });
    grids.sort();
    grids
}

#[test]
fn the_learning_solver_lists_what_the_backtracker_lists() {
    for puzzle in puzzles(150, &mut rng(1)) {
        let (rules, start, expected) = (puzzle.rules(), Start::of(&puzzle), solutions(&puzzle));
        let mut network = Network::of(rules, &Budget::unlimited()).unwrap();
        let mut narrow = Learner::<u32>::new(&network);
        network.lines.iter_mut().for_each(|line| line.diagram = None);
        for learner in [&mut narrow as &mut dyn Search, &mut Learner::<u128>::new(&network)] {
            let found = listed(rules, |meter, visit| learner.search(start, meter, visit).unwrap());
            assert_eq!(found, expected, "{puzzle:?}");
        }
    }
}

#[test]
fn the_sliced_search_lists_what_the_backtracker_lists() {
    let (budget, mut searched) = (Budget::unlimited(), 0);
    for puzzle in puzzles(30, &mut rng(2)) {
        let (rules, expected) = (puzzle.rules(), solutions(&puzzle));
        let network = Network::of(rules, &budget).unwrap();
        let (mut learner, mut meter) = (Learner::<u32>::new(&network), Meter::new(&budget));
        meter.set_patience(0);
        let ignore = &mut |_: &[u8]| ControlFlow::Continue(());
        if !learner.begin(Start::of(&puzzle)) || learner.resume(None, &mut meter, ignore).is_ok() {
            continue;
        }
        let mut diagrams = Diagrams::of(&network, &budget).unwrap().unwrap();
        let derived = network.derived.iter().take(20);
        let derived =
            derived.filter_map(|sum| diagrams.of_derived(sum, &network, &budget).unwrap());
        let derived = derived.collect_vec();
        let efforts = Level::available().map(|level| {
            let settled = |way| learner.settled(way);
            let mut sliced =
                SlicedSearch::new(learner.cover(), settled, &diagrams.essential, level);
            derived.iter().for_each(|placed| sliced.wire(placed, true));
            let mut guesses = 0;
            let found = listed(rules, |meter, visit| {
                while sliced.round(meter, visit).is_continue() {}
                guesses = meter.guesses;
            });
            assert_eq!(found, expected, "{level:?} {puzzle:?}");
            guesses
        });
        assert!(efforts.collect_vec().iter().all_equal());
        searched += 1;
    }
    assert!(searched > 12, "{searched}");
}

#[test]
fn every_question_gets_the_answer_of_the_backtracker() {
    let puzzles = puzzles(40, &mut rng(3));
    let (native, plain) = (&mut *engine(EngineKind::Native), &mut *engine(EngineKind::Backtrack));
    let all = puzzles.iter().collect_vec();
    assert_eq!(native.count_batch(&all, 300), plain.count_batch(&all, 300));
    for (puzzle, verdict) in puzzles.iter().zip(native.check_batch(&all)) {
        assert_eq!(verdict.unwrap().name(), plain.check(puzzle).unwrap().name());
        let Some(grid) = native.solve(puzzle).unwrap().filter(|grid| grid.rules().size() < 9)
        else {
            continue;
        };
        let full = grid.to_puzzle();
        assert_eq!(minimize(native, &full, &grid, 1), minimize(plain, &full, &grid, 1));
        let clues = full.clues().collect_vec();
        let removals =
            (1..clues.len()).step_by(3).map(|end| Removal::new(&full, &grid, &clues[..end]));
        let removals = removals.collect_vec();
        assert_eq!(native.needed_batch(&removals), plain.needed_batch(&removals));
    }
}

/// Both solvers find some of these before one of them goes on alone.
#[test]
fn many_solutions_are_each_shown_once() {
    let rng = &mut rng(4);
    let grid = constrained(&random_grid(&rules(6, &[]), rng), 3, rng);
    let mut puzzle = grid.to_puzzle();
    let expected = loop {
        puzzle.remove(*puzzle.clues().collect_vec().choose(rng).unwrap());
        let all = solutions(&puzzle);
        if all.len() > 3 * MOST_REMEMBERED {
            break all;
        }
    };
    let mut race = Race::<u32>::new(grid.rules(), Level::current(), &Budget::unlimited()).unwrap();
    let search = |meter: &mut Meter, visit: &mut dyn FnMut(&[u8]) -> _| {
        race.search(Start::of(&puzzle), meter, visit).unwrap();
    };
    assert_eq!(listed(grid.rules(), search), expected);
}

#[test]
fn a_large_board_keeps_its_constraints() {
    let (rng, native) = (&mut rng(5), &mut *engine(EngineKind::Native));
    let digit = |cell: usize| ((cell / 36 * 6 + cell / 216 + cell) % 36 + 1) as u8;
    let grid = Grid::new(&rules(36, &[]), (0..36 * 36).map(digit).collect_vec()).unwrap();
    let grid = constrained(&grid, 60, rng);
    let puzzle = random_puzzle(&grid, 950, rng);
    let found = native.solve(&puzzle).unwrap().unwrap();
    assert!(puzzle.is_solved_by(&Grid::new(grid.rules(), found.digits()).unwrap()));

    let cells = [0, 1].map(|column| grid.rules().cell_at(0, column));
    let wrong = Constraint::Sum { terms: cells.map(|cell| (1, cell)).to_vec(), total: 4 };
    let givens =
        grid.digits().iter().enumerate().map(|(at, &digit)| if at < 40 { 0 } else { digit });
    let rules = grid.rules().with_constraints([wrong]).unwrap();
    assert_eq!(
        native.check(&Puzzle::from_givens(&rules, givens.collect_vec()).unwrap()),
        Ok(Verdict::None)
    );
}

/// Each sum is of the least digits of some rows, so that alone or joined they are at an extreme.
#[test]
fn sums_near_an_extreme_lose_no_solution() {
    let (rng, mut confined) = (&mut rng(7), 0);
    for round in 0..40 {
        let grid = random_grid(&rules(6, &[]), rng);
        let value = |cell| i64::from(grid.digit(cell).get());
        let is_extreme = |&cell: &Cell| {
            [value(cell), 7 - value(cell)][round % 2] <= 3 + i64::from(round % 5 == 0)
        };
        let cells = grid.rules().cells().take(24).filter(is_extreme).collect_vec();
        let sums = (0..1 + round % 3).map(|first| {
            let terms = cells
                .iter()
                .skip(first)
                .step_by(1 + round % 3)
                .map(|&cell| (1, cell))
                .collect_vec();
            Constraint::Sum { total: terms.iter().map(|&(_, cell)| value(cell)).sum(), terms }
        });
        let rules = grid.rules().with_constraints(sums).unwrap();
        let puzzle = random_puzzle(&Grid::new(&rules, grid.digits()).unwrap(), 8, rng);
        let network = Network::of(&rules, &Budget::unlimited()).unwrap();
        for sum in &network.derived {
            let total: i64 = sum.terms.iter().map(|&(weight, cell)| weight * value(cell)).sum();
            assert_eq!(total, sum.total, "{sum:?}");
        }
        confined += usize::from(!network.groups.is_empty());
        let mut learner = Learner::<u32>::new(&network);
        let found = listed(&rules, |meter, visit| {
            learner.search(Start::of(&puzzle), meter, visit).unwrap()
        });
        assert_eq!(found, solutions(&puzzle), "{puzzle:?}");
    }
    assert!(confined > 10, "{confined}");
}

#[test]
fn a_spent_budget_stops_both_solvers() {
    let rng = &mut rng(6);
    let grid = constrained(&random_grid(&rules(9, &[]), rng), 3, rng);
    for stop_after in [1, 500, 3000] {
        let (budget, mut shown) = (Budget::unlimited(), 0);
        let mut native = EngineOptions::new(EngineKind::Native).build(&budget).unwrap();
        let outcome = native.enumerate(&Puzzle::empty(grid.rules()), &mut |_| {
            shown += 1;
            if shown == stop_after {
                budget.cancel();
            }
            ControlFlow::Continue(())
        });
        assert_eq!(outcome, Err(EngineError::Stopped));
    }
}
