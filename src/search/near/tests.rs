#![allow(clippy::mutable_key_type, reason = "the rules only cache their peers")]

use std::collections::BTreeSet;
use std::ops::ControlFlow;

use itertools::{Itertools, iproduct};
use rand::seq::IteratorRandom;

use super::sieve::{Sieve, Sorted};
use super::{Neighbourhood, StartError, binomial};
use crate::engine::{Engine, EngineError, EngineKind, Verdict};
use crate::model::{Budget, Clue, Grid, Puzzle, Rules, Variant};
use crate::search::minimal::minimize;
use crate::search::with;
use crate::simd::Level;
use crate::testing::{
    EXAMPLE_PUZZLE, engine, random_grid, random_puzzle, random_region_grid, rng, rules,
};

fn additions(base: &Puzzle) -> impl Iterator<Item = Clue> {
    let all = iproduct!(base.rules().cells(), base.rules().digits());
    all.filter(|&(cell, _)| base.given(cell).is_none()).map(|(cell, d)| Clue::Given(cell, d))
}

fn sorted_one_by_one(engine: &mut dyn Engine, base: &Puzzle) -> Sorted {
    let mut sorted = Sorted::default();
    for clue in additions(base) {
        match engine.check(&with(base, clue)).unwrap() {
            Verdict::None => {}
            Verdict::Unique(solution) => sorted.unique.push((clue, solution)),
            Verdict::Multiple(..) => sorted.multiple.push(clue),
        }
    }
    sorted
}

fn minimal_in(grid: &Grid, seed: u64) -> Puzzle {
    minimize(&mut *engine(EngineKind::Native), &grid.to_puzzle(), grid, seed).unwrap()
}

fn neighbours(start: &Puzzle, remove: usize, add: usize, kind: EngineKind) -> Vec<Puzzle> {
    let (near, mut engine) = (Neighbourhood::new(start, remove, add).unwrap(), engine(kind));
    let mut found = Vec::new();
    for part in 0..near.parts() {
        let mut keep = |puzzle, _| {
            found.push(puzzle);
            ControlFlow::Continue(())
        };
        near.run_part(part, &mut *engine, &Budget::unlimited(), &mut keep).unwrap();
    }
    found
}

fn brute_force(start: &Puzzle, remove: usize, add: usize) -> BTreeSet<Puzzle> {
    let mut level = BTreeSet::from([start.clone()]);
    for _ in 0..remove {
        level = level.iter().flat_map(|p| p.clues().map(|clue| p.without(clue))).collect();
    }
    for _ in 0..add {
        level = level.iter().flat_map(|p| additions(p).map(|clue| with(p, clue))).collect();
    }
    let mut engine = engine(EngineKind::Backtrack);
    let mut is_unique = |puzzle: &Puzzle| matches!(engine.check(puzzle), Ok(Verdict::Unique(_)));
    level.retain(|p| p != start && is_unique(p) && !p.clues().any(|c| is_unique(&p.without(c))));
    level
}

#[test]
fn the_sieve_agrees_with_one_check_for_each_clue_on_every_vector_path() {
    let mut rng = rng(1);
    let variants = [
        rules(4, &[]),
        rules(5, &[Variant::Latin]),
        rules(6, &[Variant::X]),
        rules(6, &[Variant::AntiKnight]),
        rules(9, &[]),
        rules(9, &[Variant::AntiKing]),
    ];
    let mut grids = variants.iter().map(|rules| random_grid(rules, &mut rng)).collect_vec();
    grids.extend((0..4).map(|_| random_region_grid(6, 5, &mut rng)));
    let (mut native, mut unique) = (engine(EngineKind::Native), 0);
    for (grid, removed) in iproduct!(&grids, 0..4) {
        let mut base = minimal_in(grid, removed as u64);
        base.clues().sample(&mut rng, removed).into_iter().for_each(|clue| base.remove(clue));
        if removed == 3 {
            base.add(additions(&base).choose(&mut rng).unwrap());
        }
        let expected = sorted_one_by_one(&mut *native, &base);
        unique += expected.unique.len();
        for level in Level::available() {
            let mut sieve = Sieve::new(level, &Budget::unlimited());
            assert_eq!(sieve.sort(&mut *native, &base, |_| true).unwrap(), expected, "{base:?}");
            let skimmed = sieve.skim(&base, |_| true).unwrap();
            assert!(skimmed.unique.iter().all(|found| expected.unique.contains(found)));
        }
    }
    assert!(unique > 100);
}

#[test]
fn the_sieve_takes_more_candidates_than_lanes_and_groups_of_any_length() {
    let mut native = engine(EngineKind::Native);
    let grid = native.solve(&Puzzle::empty(&rules(12, &[]))).unwrap().unwrap();
    let example = Puzzle::parse(&rules(9, &[]), EXAMPLE_PUZZLE).unwrap();
    let sixteen = example.without(example.clues().next().unwrap());
    let top_rows = grid.puzzle_of(grid.rules().cells().take(24));
    for base in [top_rows, random_puzzle(&grid, 75, &mut rng(2)), sixteen] {
        let mut sieve = Sieve::new(Level::current(), &Budget::unlimited());
        let sorted = sieve.sort(&mut *native, &base, |_| true).unwrap();
        assert_eq!(sorted, sorted_one_by_one(&mut *native, &base), "{base:?}");
    }
}

#[test]
fn the_sieve_of_pairs_agrees_with_a_sieve_for_each_first_clue_on_every_vector_path() {
    let (mut rng, mut native, budget) = (rng(6), engine(EngineKind::Native), Budget::unlimited());
    let variants = [rules(6, &[]), rules(6, &[Variant::AntiKnight]), rules(9, &[])];
    let mut grids = variants.iter().map(|rules| random_grid(rules, &mut rng)).collect_vec();
    grids.push(random_region_grid(6, 5, &mut rng));
    let mut starts = grids.iter().map(|grid| minimal_in(grid, 1)).collect_vec();
    starts.push(Puzzle::parse(&rules(9, &[]), EXAMPLE_PUZZLE).unwrap());
    for mut base in starts {
        base.clues().sample(&mut rng, 2).into_iter().for_each(|clue| base.remove(clue));
        let mut sieve = Sieve::new(Level::current(), &budget);
        let open = sieve.sort(&mut *native, &base, |_| true).unwrap().multiple;
        let mut expected = Vec::new();
        for &first in &open {
            let (fuller, is_later) = (with(&base, first), |it| it > first && open.contains(&it));
            let unique = sieve.sort(&mut *native, &fuller, is_later).unwrap().unique;
            expected.extend(unique.into_iter().map(|(last, grid)| (with(&fuller, last), grid)));
        }
        assert!(!expected.is_empty());
        for level in Level::available() {
            let (mut sieve, half) = (Sieve::new(level, &budget), open.len() / 2);
            let halves =
                [(&open[..], half), (&open[half..], open.len() - half)].map(|(clues, firsts)| {
                    sieve.unique_pairs(&mut *native, &base, clues, firsts).unwrap()
                });
            assert_eq!(halves.concat(), expected, "{base:?}");
        }
    }
}

#[test]
fn neighbourhoods_equal_brute_force() {
    let mut rng = rng(3);
    let small = [(0, 0), (0, 1), (1, 0), (1, 1), (2, 1), (1, 2), (2, 2)];
    let cases = [
        (random_grid(&rules(4, &[]), &mut rng), &small[..]),
        (random_grid(&rules(4, &[Variant::Latin]), &mut rng), &small),
        (random_region_grid(4, 2, &mut rng), &small),
        (random_grid(&rules(6, &[]), &mut rng), &small[..5]),
    ];
    let mut total = 0;
    for (grid, moves) in cases {
        let minimal = minimal_in(&grid, 1);
        let starts = [random_puzzle(&grid, minimal.clue_count(), &mut rng), minimal];
        for (start, &(remove, add)) in iproduct!(&starts, moves) {
            let found = BTreeSet::from_iter(neighbours(start, remove, add, EngineKind::Native));
            assert_eq!(found, brute_force(start, remove, add), "{start:?} -{remove}+{add}");
            total += found.len();
        }
    }
    assert!(total > 1000);
}

#[test]
fn split_parts_hold_each_puzzle_once() {
    let start = Puzzle::parse(&rules(4, &[]), "..1.3...........").unwrap();
    let found = neighbours(&start, 0, 3, EngineKind::Native);
    assert!(!found.is_empty());
    assert!(found.into_iter().sorted().eq(brute_force(&start, 0, 3)));
}

#[test]
fn removing_alone_finds_the_minimal_puzzles_inside() {
    let start = Puzzle::parse(&rules(4, &[]), "..143.....32....").unwrap();
    let found = neighbours(&start, 1, 0, EngineKind::Native);
    assert!(!found.is_empty());
    assert!(found.into_iter().sorted().eq(brute_force(&start, 1, 0)));
}

#[test]
fn engines_give_the_same_puzzles_in_the_same_order() {
    let start = minimal_in(&random_grid(&rules(6, &[]), &mut rng(4)), 1);
    let native = neighbours(&start, 1, 1, EngineKind::Native);
    assert!(!native.is_empty());
    assert_eq!(neighbours(&start, 1, 1, EngineKind::Varisat), native);
}

#[test]
fn impossible_requests_are_refused() {
    let start = Puzzle::parse(&Rules::classic(9).unwrap(), EXAMPLE_PUZZLE).unwrap();
    let refusal = |start: &Puzzle, remove| Neighbourhood::new(start, remove, 1).unwrap_err();
    assert_eq!(refusal(&start, 18), StartError::TooFewClues { remove: 18, clues: 17 });
    assert_eq!(refusal(&start.to_pencilmarks(), 1), StartError::Pencilmarks);
    let full = random_grid(start.rules(), &mut rng(5)).to_puzzle();
    assert_eq!(refusal(&full, 40), StartError::TooLarge(40));
    assert_eq!([binomial(17, 2), binomial(81, 80), binomial(2, 3)], [136, 81, 0].map(Some));
}

#[test]
fn a_spent_budget_is_not_an_empty_neighbourhood() {
    let start = Puzzle::parse(&Rules::classic(9).unwrap(), EXAMPLE_PUZZLE).unwrap();
    let (near, budget) = (Neighbourhood::new(&start, 1, 1).unwrap(), Budget::unlimited());
    budget.cancel();
    let mut native = engine(EngineKind::Native);
    let outcome = near.run_part(0, &mut *native, &budget, &mut |_, _| ControlFlow::Continue(()));
    assert_eq!(outcome, Err(EngineError::Stopped));
}

#[test]
fn one_call_shows_each_neighbour_once_until_it_is_told_to_stop() {
    let start = minimal_in(&random_grid(&rules(4, &[]), &mut rng(1)), 1);
    let in_parts = neighbours(&start, 2, 2, EngineKind::Native);
    let expected = in_parts.iter().cloned().unique().collect_vec();
    assert!(expected.len() < in_parts.len());
    for wanted in [2, usize::MAX] {
        let (near, mut found) = (Neighbourhood::new(&start, 2, 2).unwrap(), Vec::new());
        let mut keep = |puzzle, _| {
            found.push(puzzle);
            if found.len() < wanted { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        };
        near.run(&mut *engine(EngineKind::Native), &Budget::unlimited(), &mut keep).unwrap();
        assert_eq!(found, expected[..wanted.min(expected.len())]);
    }
}

#[test]
fn stretches_of_any_length_add_up_to_the_whole_part() {
    let start = minimal_in(&random_grid(&rules(4, &[]), &mut rng(5)), 5);
    let (near, budget) = (Neighbourhood::new(&start, 2, 3).unwrap(), &Budget::unlimited());
    let whole = neighbours(&start, 2, 3, EngineKind::Native);
    let mut engine = engine(EngineKind::Native);
    for allowance in [2, 17] {
        let (mut found, mut stretches) = (Vec::new(), 0);
        let keep = &mut |puzzle, _| {
            found.push(puzzle);
            ControlFlow::Continue(())
        };
        for part in 0..near.parts() {
            let mut path = Some(Vec::new());
            while let Some(from) = path {
                path = near.run_within(allowance, part, &from, &mut *engine, budget, keep).unwrap();
                stretches += 1;
            }
        }
        assert!(stretches > near.parts() && !whole.is_empty());
        assert_eq!(found, whole);
    }
}
