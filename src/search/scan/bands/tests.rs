use rand::RngExt;
use rand::seq::IteratorRandom;

use super::layout::{BAND_CELLS, Split};
use super::siblings::{Siblings, quotas};
use super::tables::Open;
use super::*;
use crate::engine::EngineKind;
use crate::model::Grid;
use crate::model::{Clue, Puzzle};
use crate::search::minimal::minimize;
use crate::search::scan::family::bits;
use crate::search::scan::lanes::{Portable, with_lanes};
use crate::search::scan::tests::{collect, plain, sorted};
use crate::simd::Level;
use crate::symmetry::Group;
use crate::testing;

#[test]
fn every_spread_of_clues_belongs_to_one_pass_that_allows_it() {
    for max_clues in 0..=MAX_CLUES {
        let spreads = itertools::iproduct!(0..=max_clues, 0..=max_clues, 0..=max_clues);
        for (a, b, c) in spreads.filter(|(a, b, c)| a + b + c <= max_clues) {
            let passes =
                [([b, c], a, [false; 2]), ([a, c], b, [true, false]), ([a, b], c, [true; 2])];
            let passes = passes.map(|(pair, third, wins_ties)| {
                (pair, third, Quota::of_fullest(max_clues, wins_ties))
            });
            let owners =
                passes.iter().filter(|(pair, third, quota)| *third >= quota.least_rest(*pair));
            let (pair, _, quota) = owners.exactly_one().ok().unwrap();
            assert!(quota.allows(*pair) && quota.spare([0, 0]) >= pair[0] + pair[1]);
        }
    }
}

#[test]
fn siblings_leave_no_spread_of_clues_out() {
    for max_clues in 0..=MAX_CLUES {
        let [shared, first, second] = quotas(max_clues);
        let spreads = itertools::iproduct!(0..=max_clues, 0..=max_clues, 0..=max_clues);
        for (a, b, c) in spreads.filter(|(a, b, c)| a + b + c <= max_clues) {
            assert!(shared.allows([b, c]) || first.allows([a, b]) || second.allows([a, c]));
        }
    }
}

/// Below random branches near a known puzzle, with no sets but the shared ones.
#[test]
fn the_shared_pass_finds_what_the_plain_enumerator_finds_in_each_sibling() {
    let rules = testing::rules(9, &[]);
    let grid = Grid::parse(&rules, testing::EXAMPLE_GRID).unwrap();
    let known =
        bits_of(Puzzle::parse(&rules, testing::EXAMPLE_PUZZLE).unwrap().clues().map(Clue::cell));
    let (budget, rng) = (&Budget::unlimited(), &mut testing::rng(2));
    let engine = &mut *testing::engine(EngineKind::Auto);
    let others = testing::solutions(&grid.puzzle_of(rules.cells().skip(27)));
    let grids = [others.into_iter().sample(rng, 9), vec![grid]].concat();
    let shared = Siblings::new(Portable, &grids, 19, budget).unwrap();
    let no_sets = |grid| Harvest::new(Portable, Grid::regions_only(grid).unwrap(), budget);
    let each = grids.iter().map(|grid| shared.sibling(grid, no_sets(grid))).collect_vec();

    let Pass { layout, quota, .. } = &shared.pass;
    let own = layout.split(known).pair;
    let clues: u64 = bits(own).sample(rng, 9).into_iter().map(|bit| 1 << bit).sum();
    let live = (own | rng.random::<u64>() & rng.random::<u64>() >> (64 - PAIR_CELLS)) & !clues;
    let branch = [(clues, 0), (live, (1 << BAND_CELLS) - 1)];
    let branch = branch.map(|(pair, third)| layout.join(Split { pair, third }));
    let expected = each.iter().map(|sibling| {
        let mut all = plain(sibling.grid, &sibling.pool, branch, quota.max_clues);
        all.retain(|&clues| quota.allows(layout.counts(layout.split(clues).pair)));
        all
    });
    let expected = expected.collect_vec();
    let counts = expected.iter().map(Vec::len).collect_vec();
    assert!(counts.iter().filter(|&&count| count > 0).count() > 1, "too few puzzles: {counts:?}");
    for level in Level::available() {
        let found = with_lanes!(level, |lanes| {
            shared.run_branches(lanes, [[clues, live]].into_iter(), &each, engine)
        });
        let boards = |puzzles: Vec<Puzzle>| {
            sorted(puzzles.iter().map(|puzzle| bits_of(puzzle.clues().map(Clue::cell))).collect())
        };
        assert_eq!(
            found.ok().unwrap().into_iter().map(|it| boards(it.puzzles)).collect_vec(),
            expected
        );
    }
}

#[test]
fn the_bound_and_fields_of_each_mini_row_are_those_of_brute_force() {
    for (mini_row, choice) in (0..MINI_ROWS).cartesian_product(0..16u64) {
        let spread = |places: u64| bits(places & 7).map(|place| 1 << (9 * place + mini_row)).sum();
        let open = Open::new(spread(choice), (choice as u32 >> 3) << mini_row);
        let sockets = bits(choice).map(|place| spread(7 & !(1 << place))).collect_vec();
        let closes = |clues: &u32| sockets.iter().all(|socket: &u32| socket & clues != 0);
        let answers = (0..8).map(spread).filter(closes).collect_vec();
        let fewest = answers.iter().min_set_by_key(|clues| clues.count_ones());
        assert_eq!(open.need(), fewest[0].count_ones() as usize);
        assert_eq!(open.tight_field(), fewest.iter().fold(0, |all, &clues| all | clues));
        assert!(answers.iter().all(|c| (c & open.field()).count_ones() as usize >= open.need()));
        assert_eq!(open.first(), sockets.first().copied());
        for clues in (0..8).map(spread) {
            let after = bits(clues.into()).fold(open, Open::after);
            assert_eq!(after.first().is_none(), closes(&clues));
        }
    }
}

/// Below random branches near a known puzzle, with so few sets that the engine has to supply many.
#[test]
fn each_pass_finds_what_the_plain_enumerator_finds() {
    let rules = testing::rules(9, &[]);
    let grid = Grid::parse(&rules, testing::EXAMPLE_GRID).unwrap();
    let known =
        bits_of(Puzzle::parse(&rules, testing::EXAMPLE_PUZZLE).unwrap().clues().map(Clue::cell));
    let (budget, rng) = (&Budget::unlimited(), &mut testing::rng(1));
    let engine = &mut *testing::engine(EngineKind::Auto);
    let pool = Bands::new(Portable, grid.regions_only().unwrap(), 15, &[], budget).unwrap().pool;
    let mut total = 0;
    for (transposed, third) in [false, true].into_iter().cartesian_product(0..3) {
        let bands = layout::bands(transposed);
        let quota = Quota::of_fullest(19, rng.random());
        let pair = [1, 2].map(|step| bands[(third + step) % 3]);
        let pass = Pass::new(pair, bands[third], quota, &pool, &[], 1, budget).unwrap();
        let own = pass.layout.split(known).pair;
        let clues: u64 = bits(own).sample(rng, 9).into_iter().map(|bit| 1 << bit).sum();
        let live = (own | rng.random::<u64>() & rng.random::<u64>() >> (64 - PAIR_CELLS)) & !clues;
        let branch = [(clues, 0), (live, (1 << BAND_CELLS) - 1)];
        let branch = branch.map(|(pair, third)| pass.layout.join(Split { pair, third }));
        let mut expected = plain(&grid, &pool, branch, quota.max_clues);
        expected.retain(|&clues| quota.allows(pass.layout.counts(pass.layout.split(clues).pair)));
        total += expected.len();
        for level in Level::available() {
            let found = collect(|found| {
                let judge = &mut Judge::new(&grid, &pool, engine, budget, found);
                with_lanes!(level, |lanes| pass.run(lanes, judge, clues, live)).is_ok()
            });
            assert_eq!(sorted(found), expected);
        }
    }
    assert!(total > 20, "only {total} puzzles were compared");
}

#[test]
fn automorphisms_drop_some_images_of_a_puzzle_but_never_all() {
    let rules = testing::rules(9, &[]);
    let digit = |cell: usize| (cell / 9 % 3 * 3 + cell / 27 + cell % 9) as u8 % 9 + 1;
    let grid = Grid::new(&rules, (0..81).map(digit).collect_vec()).unwrap();
    let (engine, budget) = (&mut *testing::engine(EngineKind::Auto), &Budget::unlimited());
    let maps = Group::of(&rules).automorphisms(&grid, budget).unwrap();
    let bands = Bands::new(Portable, grid.regions_only().unwrap(), 15, &maps, budget).unwrap();
    let mut kept = 0;
    for seed in 0..100 {
        let puzzle = minimize(engine, &grid.to_puzzle(), &grid, seed).unwrap();
        let image = |map: &Vec<Cell>| bits_of(puzzle.clues().map(|clue| map[clue.cell().index()]));
        let orbit = maps.iter().map(image).chain([bits_of(puzzle.clues().map(Clue::cell))]);
        let held = orbit.filter(|&clues| bands.part_of(clues).is_some()).count();
        assert!(held > 0);
        kept += held;
    }
    assert!(kept < 90 * maps.len());
}
