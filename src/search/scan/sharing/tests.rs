use std::ops::ControlFlow;

use rand::seq::IteratorRandom;

use super::*;
use crate::engine::EngineKind;
use crate::model::{BoxShape, Puzzle, RulesSpec, Variant};
use crate::search::scan::each_puzzle;
use crate::testing;

/// It has a puzzle of 14 clues, the fewest at 8×8.
const GRID_8: &str = "8673524114523786538126746724153872684315314578624536812728176453";
/// It has a puzzle of 17 clues, and is quick to scan.
const GRID_9: &str =
    "796821534458396712123745698361459287582173946974682351839217465215964873647538129";

/// The puzzles of each grid that is in a team, sorted.
fn shared(sharing: &Sharing, grids: &[Grid]) -> Vec<Option<Vec<Puzzle>>> {
    let (budget, new_engine) = (&Budget::unlimited(), || Ok(testing::engine(EngineKind::Auto)));
    let mut found = vec![None; grids.len()];
    for team in sharing.teams(grids, budget).unwrap() {
        let all = sharing.settle(&team, grids, &new_engine, budget).unwrap();
        for (place, settled) in team.places().into_iter().zip_eq(all) {
            let puzzles = settled.puzzles.into_iter().sorted().dedup().collect();
            assert_eq!(found[place].replace(puzzles), None);
        }
    }
    found
}

fn alone(grid: &Grid, max_clues: usize) -> Vec<Puzzle> {
    let (engine, mut found) = (&mut *testing::engine(EngineKind::Auto), Vec::new());
    let keep = &mut |puzzle| {
        found.push(puzzle);
        ControlFlow::Continue(())
    };
    each_puzzle(engine, grid, Some(max_clues), &Budget::unlimited(), keep).unwrap();
    found.into_iter().sorted().collect()
}

/// A random image of a grid, with the images of its puzzles.
fn image(grid: &Grid, puzzles: &[Puzzle], seed: u64) -> (Grid, Option<Vec<Puzzle>>) {
    let map =
        Group::of(grid.rules()).random(&mut testing::rng(seed), &Budget::unlimited()).unwrap();
    (map.apply_to_grid(grid), Some(puzzles.iter().map(|it| map.apply(it)).sorted().collect()))
}

#[test]
fn stacks_find_what_a_single_scan_finds_in_any_image_and_either_shape_of_box() {
    let grid = Grid::parse(&testing::rules(8, &[]), GRID_8).unwrap();
    let puzzles = alone(&grid, 14);
    assert!(!puzzles.is_empty());
    let (mut grids, mut expected): (Vec<_>, Vec<_>) =
        (0..3).map(|seed| image(&grid, &puzzles, seed)).unzip();

    let box_shape = Some(BoxShape { height: 4, width: 2 });
    let tall = Rules::new(&RulesSpec { box_shape, ..RulesSpec::default() }).unwrap();
    let turned = |text: String| (0..64).map(|at| &text[at % 8 * 8 + at / 8..][..1]).join("");
    grids.push(Grid::parse(&tall, &turned(grid.to_string())).unwrap());
    let turned = puzzles.iter().map(|it| Puzzle::parse(&tall, &turned(it.to_string())).unwrap());
    expected.push(Some(turned.sorted().collect()));
    for level in Level::available() {
        assert_eq!(shared(&Sharing::at(level, 14), &grids), expected);
    }
}

#[test]
fn stacks_serve_no_other_rules() {
    let rng = &mut testing::rng(1);
    let grids = [(8, Variant::X), (8, Variant::Latin)]
        .map(|(size, variant)| testing::random_grid(&testing::rules(size, &[variant]), rng));
    assert_eq!(shared(&Sharing::new(Some(13)), &grids), [None, None]);
}

#[test]
fn siblings_in_any_position_find_what_a_single_scan_finds() {
    let (rules, rng) = (testing::rules(9, &[]), &mut testing::rng(2));
    let grid = Grid::parse(&rules, GRID_9).unwrap();
    let (own, expected) = image(&grid, &alone(&grid, 17), 0);
    assert_ne!(expected, Some(Vec::new()));
    let others = testing::solutions(&grid.puzzle_of(rules.cells().take(54))).into_iter();
    let others = others.sample(rng, 2);
    let [first, last] = [0, 1].map(|index| image(&others[index], &[], 1 + index as u64).0);
    let grids = [first, testing::random_grid(&rules, rng), own, last];
    let found = shared(&Sharing::new(Some(17)), &grids);
    assert_eq!(found.iter().map(Option::is_some).collect_vec(), [true, false, true, true]);
    assert_eq!(found[2], expected);
}

#[test]
fn a_spent_budget_is_an_error_and_not_a_grid_without_puzzles() {
    let grids = [(8, GRID_8, 13), (9, testing::EXAMPLE_GRID, 16)];
    for (size, text, max_clues) in grids {
        let grids = vec![Grid::parse(&testing::rules(size, &[]), text).unwrap(); FEWEST_SIBLINGS];
        let (sharing, budget) = (Sharing::new(Some(max_clues)), Budget::unlimited());
        let teams = sharing.teams(&grids, &budget).unwrap();
        budget.cancel();
        let new_engine = || Ok(testing::engine(EngineKind::Auto));
        let outcome = sharing.settle(&teams[0], &grids, &new_engine, &budget);
        assert_eq!(outcome.err(), Some(EngineError::Stopped));
    }
}
