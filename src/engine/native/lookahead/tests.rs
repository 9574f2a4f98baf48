//! The solver with lookahead against the backtracker, and against the other native solvers.

use std::collections::BTreeSet;

use rand::seq::IndexedRandom;

use super::*;
use crate::engine::native::solvers::first_of;
use crate::engine::{EngineKind, Verdict};
use crate::model::{Budget, Clue, Grid, Puzzle, Variant};
use crate::search::minimal::minimize;
use crate::testing::{self, engine, random_grid, random_puzzle, rules};

/// Every solution, with no help from the learning solver, and the guesses that they took.
fn listed(puzzle: &Puzzle, level: Level) -> (Vec<Grid>, u64) {
    let mut relay = Relay::<u32>::new(&puzzle.rules().regions_only().unwrap(), level);
    let (mut found, mut meter) = (BTreeSet::new(), Meter::new(&Budget::unlimited()));
    if relay.learner.begin(Start::of(puzzle)) {
        let keep = &mut |digits: &[u8]| {
            found.insert(Grid::new(puzzle.rules(), digits).unwrap());
            ControlFlow::Continue(())
        };
        relay.finish(&relay.open_ways(), &mut meter, keep).unwrap();
    }
    (found.into_iter().collect(), meter.guesses)
}

#[test]
fn it_lists_what_the_backtracker_lists() {
    let rng = &mut testing::rng(1);
    let kinds = [rules(6, &[]), rules(9, &[Variant::X]), rules(9, &[Variant::AntiKing])];
    let mut grids = kinds.iter().map(|rules| random_grid(rules, rng)).collect_vec();
    grids.push(testing::random_region_grid(7, 6, rng));
    let mut counts = BTreeSet::new();
    for (grid, round) in grids.iter().cartesian_product(0..20) {
        let mut puzzle = random_puzzle(grid, grid.digits().len() * 36 / 100, rng);
        for &cell in grid.rules().cells().collect_vec().sample(rng, round % 3) {
            puzzle.add(Clue::RuledOut(cell, grid.digit(cell)));
        }
        let expected = testing::solutions(&puzzle);
        assert_eq!(listed(&puzzle, Level::current()).0, expected, "{puzzle:?}");
        counts.insert(expected.len().min(2));
    }
    assert_eq!(counts.len(), 3);
}

/// This takes thousands of conflicts, so the solver probes, restarts and frees slots between solutions.
#[test]
fn a_long_search_loses_no_solution_and_is_the_same_at_every_level() {
    let rng = &mut testing::rng(5);
    let grid = random_grid(&rules(9, &[Variant::X, Variant::Windoku]), rng);
    let native = &mut *engine(EngineKind::Native);
    let mut puzzle = minimize(native, &grid.to_puzzle(), &grid, 1).unwrap();
    let mut found = (Vec::new(), 0);
    while found.1 < 6000 {
        puzzle.remove(*puzzle.clues().collect_vec().choose(rng).unwrap());
        found = listed(&puzzle, Level::Portable);
        let mut expected = 0;
        native.count(&puzzle, u64::MAX, &mut expected).unwrap();
        assert_eq!(found.0.len() as u64, expected, "{puzzle:?}");
        assert!(found.0.iter().all(|grid| puzzle.is_solved_by(grid)));
    }
    Level::available().skip(1).for_each(|level| assert_eq!(listed(&puzzle, level), found));
}

#[test]
fn a_hard_question_is_handed_on_and_keeps_its_answer() {
    let rng = &mut testing::rng(2);
    let grid = random_grid(&rules(9, &[Variant::X]), rng);
    let native = &mut *engine(EngineKind::Native);
    let mut relay = Relay::<u32>::new(&grid.rules().regions_only().unwrap(), Level::current());
    let mut handed_on = 0;
    let unique = minimize(native, &grid.to_puzzle().to_pencilmarks(), &grid, 1).unwrap();
    let clues = unique.clues().collect_vec();
    let looser = clues.sample(rng, 5).map(|&clue| unique.without(clue));
    for puzzle in looser.chain([unique.clone()]) {
        let start = Start { wants_any_few: true, ..Start::of(&puzzle) };
        let found =
            first_of::<2>(&mut relay, start, &mut Meter::new(&Budget::unlimited())).unwrap();
        let expected = if let Ok(Verdict::Unique(_)) = native.check(&puzzle) { 1 } else { 2 };
        let found = found.iter().flatten().filter(|grid| puzzle.is_solved_by(grid));
        assert_eq!(found.unique().count(), expected, "{puzzle:?}");
        handed_on += usize::from(relay.learner.is_hard());
    }
    assert!(handed_on > 2, "{handed_on}");
}
