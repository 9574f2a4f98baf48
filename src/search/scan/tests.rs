use std::collections::BTreeSet;

use itertools::Itertools;
use rand::seq::IteratorRandom;

use super::family::Family;
use super::hitting::Hitting;
use super::judge::{CellBits, Judge, bits_of, cells_of};
use super::lanes::{Portable, with_lanes};
use super::stretch::Allowance;
use super::walk::Walk;
use super::*;
use crate::engine::EngineKind;
use crate::model::Variant;
use crate::search::minimal::minimize;
use crate::simd::Level;
use crate::symmetry::Group;
use crate::testing;

fn clues_of(puzzle: &Puzzle) -> CellBits {
    bits_of(puzzle.clues().map(Clue::cell))
}

/// What a search shows, in order.
pub(super) fn collect(
    search: impl FnOnce(&mut dyn FnMut(Puzzle) -> ControlFlow<()>) -> bool,
) -> Vec<CellBits> {
    let mut found = Vec::new();
    assert!(search(&mut |puzzle| {
        found.push(clues_of(&puzzle));
        ControlFlow::Continue(())
    }));
    found
}

/// What the plain enumerator finds below a branch, sorted.
pub(super) fn plain(
    grid: &Grid,
    pool: &[CellBits],
    [clues, live]: [CellBits; 2],
    max_clues: usize,
) -> Vec<CellBits> {
    let mut sets = Family::new(grid.rules().cell_count());
    let width = sets.width();
    let row = |board| family::row_of(width, cells_of(board));
    pool.iter().for_each(|&set| sets.push(&row(set)));
    let (engine, budget) = (&mut *testing::engine(EngineKind::Auto), &Budget::unlimited());
    sorted(collect(|found| {
        Walk::new(grid, sets, engine, budget, found).run(&row(clues), &row(live), max_clues).is_ok()
    }))
}

pub(super) fn sorted(mut boards: Vec<CellBits>) -> Vec<CellBits> {
    boards.sort_unstable();
    boards
}

fn scan(method: Method, kind: EngineKind, grid: &Grid, options: &ScanOptions) -> Vec<CellBits> {
    let (engine, budget) = (&mut *testing::engine(kind), &Budget::unlimited());
    let scan = Scan::with_method(method, grid, options, budget).unwrap();
    sorted(collect(|found| {
        (0..scan.parts()).all(|part| scan.run_part(part, engine, budget, found).is_ok())
    }))
}

fn up_to(max_clues: usize) -> ScanOptions {
    ScanOptions { max_clues: Some(max_clues), ..ScanOptions::default() }
}

/// The cells in which each other grid of the rules differs.
fn differences(grid: &Grid) -> Vec<CellBits> {
    let others = testing::solutions(&Puzzle::empty(grid.rules()));
    let sets = others.iter().map(|other| bits_of(grid.difference(other).iter()));
    sets.filter(|&set| set != 0).sorted_by_key(|set| set.count_ones()).collect()
}

/// Tries every choice of cells against every other grid.
fn brute_force(grid: &Grid, max_clues: usize) -> Vec<CellBits> {
    let sets = differences(grid);
    let is_unique = |clues: CellBits| sets.iter().all(|set| set & clues != 0);
    let is_minimal = |clues| cells_of(clues).all(|cell| !is_unique(clues & !bits_of([cell])));
    let choices = (0..=max_clues).flat_map(|count| grid.rules().cells().combinations(count));
    sorted(choices.map(bits_of).filter(|&clues| is_unique(clues) && is_minimal(clues)).collect())
}

#[test]
fn random_regions_give_what_brute_force_gives() {
    let small = (0..8).map(|seed| (4, seed % 4, 16));
    let mut total = 0;
    for (seed, (size, regions, bound)) in small.chain([(5, 3, 5), (5, 5, 5)]).enumerate() {
        let grid = testing::random_region_grid(size, regions, &mut testing::rng(seed as u64));
        let all = brute_force(&grid, bound);
        total += all.len();
        for max_clues in [0, 3, 4, bound] {
            let expected = all.iter().copied().filter(|c| c.count_ones() as usize <= max_clues);
            let expected = expected.collect_vec();
            for method in [Method::Plain, Method::Hitting(Level::current())] {
                assert_eq!(scan(method, EngineKind::Auto, &grid, &up_to(max_clues)), expected);
            }
        }
    }
    assert!(total > 1000);
}

#[test]
fn a_sat_engine_finds_the_same_puzzles() {
    let grid = testing::random_region_grid(4, 2, &mut testing::rng(3));
    let found = scan(Method::Hitting(Level::Portable), EngineKind::Varisat, &grid, &up_to(4));
    assert_eq!(found, brute_force(&grid, 4));
    assert!(!found.is_empty());
}

/// Branches near a random minimal puzzle, with the full pool and with hardly any.
#[test]
fn the_tuned_enumerator_finds_what_the_plain_one_finds() {
    let (engine, budget) = (&mut *testing::engine(EngineKind::Auto), &Budget::unlimited());
    let rng = &mut testing::rng(4);
    let mut total = 0;
    for (size, variants) in [(6, &[][..]), (7, &[Variant::Latin]), (8, &[]), (9, &[Variant::X])] {
        let grid = testing::random_grid(&testing::rules(size, variants), rng);
        let pool = harvest::for_any_rules(Portable, &grid, budget).unwrap().sets;
        let known = clues_of(&minimize(engine, &grid.to_puzzle(), &grid, 0).unwrap());
        let max_clues = known.count_ones() as usize;
        for (left, extra) in [(3, 30), (6, 10), (10, 6)] {
            let clues = bits_of(cells_of(known).sample(rng, max_clues.saturating_sub(left)));
            let live = (known | bits_of(grid.rules().cells().sample(rng, extra))) & !clues;
            let left = max_clues - clues.count_ones() as usize;
            let expected = plain(&grid, &pool, [clues, live], max_clues);
            assert!(expected.contains(&known));
            total += expected.len();
            for (level, pool) in
                Level::available().collect_vec().into_iter().cartesian_product([&pool, &pool[..3]])
            {
                let found = collect(|found| {
                    let judge = &mut Judge::new(&grid, pool, engine, budget, found);
                    with_lanes!(level, |lanes| Hitting::new(lanes, judge).run(clues, live, left))
                        .is_ok()
                });
                assert_eq!(sorted(found), expected);
            }
        }
    }
    assert!(total > 100, "only {total} puzzles were compared");
}

#[test]
fn automorphisms_leave_one_puzzle_of_each_orbit() {
    for (seed, variants) in [&[][..], &[Variant::Latin], &[Variant::X]].into_iter().enumerate() {
        let rules = testing::rules(4, variants);
        let grid = testing::random_grid(&rules, &mut testing::rng(seed as u64));
        let maps = Group::of(&rules).automorphisms(&grid, &Budget::unlimited()).unwrap();
        assert!(!maps.is_empty());
        let least_image = |clues: CellBits| {
            let image = |map: &Vec<Cell>| bits_of(cells_of(clues).map(|cell| map[cell.index()]));
            maps.iter().map(image).fold(clues, CellBits::min)
        };
        let orbits: BTreeSet<CellBits> =
            brute_force(&grid, 16).into_iter().map(least_image).collect();
        let options = ScanOptions { max_clues: None, automorphisms: maps.clone() };
        for method in [Method::Plain, Method::Hitting(Level::current())] {
            let found = scan(method, EngineKind::Auto, &grid, &options);
            assert!(found.into_iter().map(least_image).sorted().eq(orbits.iter().copied()));
        }
    }
}

#[test]
fn zones_hold_the_minimal_differences_from_other_grids() {
    use crate::search::unavoidable::minimal_sets;
    let budget = &Budget::unlimited();
    for (seed, (size, regions)) in [(4, 0), (4, 1), (4, 3), (5, 3), (5, 5)].into_iter().enumerate()
    {
        let grid = testing::random_region_grid(size, regions, &mut testing::rng(seed as u64));
        let mut expected: Vec<CellBits> = Vec::new();
        for set in differences(&grid).into_iter().filter(|set| set.count_ones() <= 12) {
            if expected.iter().all(|smaller| smaller & !set != 0) {
                expected.push(set);
            }
        }
        let chains = minimal_sets(&grid, 12, budget).unwrap();
        let chains = chains.iter().map(|set| bits_of(set.cells.iter())).collect();
        let mut harvest = harvest::Harvest::new(Portable, grid.regions_only().unwrap(), budget);
        harvest.zone(&grid.rules().cells().collect_vec(), !0, &[], 12).unwrap();
        assert_eq!(sorted(chains), sorted(expected.clone()));
        assert_eq!(sorted(harvest.finish()), sorted(expected));
    }
}

/// A checkpoint must resume on any processor.
#[test]
fn every_level_cuts_the_same_parts() {
    let grid = Grid::parse(&testing::rules(9, &[]), testing::EXAMPLE_GRID).unwrap();
    let plan = |level| {
        let plan = Plan::new(Method::Bands(level), &grid, 14, &[], &Budget::unlimited());
        let Ok(Plan::Bands(_, bands)) = plan else { unreachable!() };
        format!("{bands:?}")
    };
    assert!(Level::available().map(plan).all_equal());
}

#[test]
fn a_spent_budget_is_an_error_and_not_an_empty_part() {
    let grid = Grid::parse(&testing::rules(9, &[]), testing::EXAMPLE_GRID).unwrap();
    let (engine, budget) = (&mut *testing::engine(EngineKind::Auto), Budget::unlimited());
    let scan = Scan::new(&grid, &up_to(14), &budget).unwrap();
    budget.cancel();
    let outcome = scan.run_part(0, engine, &budget, &mut |_| ControlFlow::Continue(()));
    assert_eq!(outcome, Err(EngineError::Stopped));
    assert!(Scan::new(&grid, &up_to(14), &budget).is_err());
}

#[test]
fn one_call_ends_at_a_break_and_fails_on_a_spent_budget() {
    let grid = testing::random_grid(&testing::rules(6, &[]), &mut testing::rng(1));
    let engine = &mut *testing::engine(EngineKind::Auto);
    for each in [each_puzzle, each_class] {
        let (budget, mut shown) = (Budget::unlimited(), 0);
        let mut stop = |_| {
            shown += 1;
            ControlFlow::Break(())
        };
        each(engine, &grid, None, &budget, &mut stop).unwrap();
        budget.cancel();
        assert_eq!(each(engine, &grid, None, &budget, &mut stop), Err(EngineError::Stopped));
        assert_eq!(shown, 1);
    }
}

#[test]
fn stretches_of_any_length_add_up_to_the_whole_scan() {
    let (engine, budget) = (&mut *testing::engine(EngineKind::Auto), &Budget::unlimited());
    let rng = &mut testing::rng(9);
    let small = testing::random_grid(&testing::rules(4, &[]), rng);
    let large = testing::random_grid(&testing::rules(5, &[Variant::Latin]), rng);
    for (grid, max_clues) in [(small, 16), (large, 7)] {
        for method in [Method::Plain, Method::Hitting(Level::current())] {
            let whole = scan(method, EngineKind::Auto, &grid, &up_to(max_clues));
            let scan = Scan::with_method(method, &grid, &up_to(max_clues), budget).unwrap();
            for (nodes, solver_calls) in [(2, u64::MAX), (u64::MAX, 3)] {
                let (allowance, mut pauses) = (Allowance { nodes, solver_calls }, 0);
                let found = collect(|found| {
                    for part in 0..scan.parts() {
                        let mut next = |from| {
                            scan.run_within(allowance, part, from, engine, budget, found).unwrap().1
                        };
                        pauses +=
                            std::iter::successors(next(None), |from| next(Some(from.clone())))
                                .count();
                    }
                    true
                });
                assert!(pauses > 0 && !whole.is_empty());
                assert_eq!(sorted(found), whole);
            }
        }
    }
}
