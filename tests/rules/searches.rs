use cluesat::engine::EngineOptions;
use cluesat::jobs::{Census, CensusMethod, FoundPuzzle, Search, Settings, Storage};
use cluesat::model::{Budget, Rules, RulesSpec, Variant};
use cluesat::search::generate::{GenerateOptions, Generator};
use cluesat::search::hunt::{Hunt, HuntOptions};
use cluesat::search::near::Neighbourhood;
use cluesat::search::pattern::{Pattern, PatternOptions};
use cluesat::search::{grids, minimum, scan, unavoidable, unsat};
use cluesat::symmetry::Group;
use itertools::Itertools;

use crate::{KINDS, Mixture, keep, native};

/// The number of classes and of puzzles, on which both methods agree.
fn census(rules: &Rules, max_clues: Option<usize>, symmetry: bool) -> (usize, u128) {
    let [found, by_clues] = [CensusMethod::Grids, CensusMethod::Clues].map(|method| {
        let (mut census, mut found) = (Census::new(rules), Vec::<FoundPuzzle>::new());
        (census.max_clues, census.symmetry, census.method) = (max_clues, symmetry, Some(method));
        census.run(&Settings::default(), &Storage::default(), &mut keep(&mut found)).unwrap();
        found.into_iter().sorted_by(|a, b| a.puzzle.cmp(&b.puzzle)).collect_vec()
    });
    assert!(by_clues == found, "{rules:?}");
    let (group, budget) = (Group::of(rules), Budget::unlimited());
    let orbit =
        |one: &FoundPuzzle| group.orbit_size(&group.canonical(&one.puzzle, &budget).unwrap());
    assert!(found.iter().map(|one| &one.puzzle).all_unique());
    (found.len(), found.iter().map(|one| orbit(one).to_u128().unwrap()).sum())
}

#[test]
fn scans_minima_and_unavoidable_sets_are_those_of_brute_force() {
    let (budget, mut minima) = (&Budget::unlimited(), Vec::new());
    for (size, number) in [4, 6].into_iter().cycle().zip(0..KINDS) {
        let (mixture, most) = (Mixture::new(size, number, 3), if size == 4 { 6 } else { 3 });
        let Some(digits) = mixture.grids.get(mixture.grids.len() / 2) else { continue };
        let (grid, mut found) = (mixture.grid(digits), Vec::new());
        scan::each_puzzle(&mut *native(), &grid, Some(most), budget, &mut keep(&mut found))
            .unwrap();
        let givens = found.iter().map(|puzzle| puzzle.givens().unwrap().to_vec()).sorted();
        assert!(givens.eq(mixture.minimal_puzzles(digits, most)), "{:?}", mixture.rules);

        let least =
            minimum::fewest_clues(&EngineOptions::default(), &grid, budget).unwrap().exact();
        assert_eq!(least.filter(|&k| k <= most), found.iter().map(|it| it.clue_count()).min());
        minima.extend(least);

        let others = mixture.grids.iter().filter(|&other| other != digits);
        let all = others.map(|other| grid.difference(&mixture.grid(other))).unique().collect_vec();
        let minimal =
            all.iter().filter(|set| all.iter().filter(|it| it.is_subset(set)).count() == 1);
        let sets = unavoidable::minimal_sets(&grid, 10, budget).unwrap();
        let expected = minimal.filter(|set| set.len() <= 10).sorted();
        assert!(sets.iter().map(|set| &set.cells).sorted().eq(expected), "{:?}", mixture.rules);
    }
    assert!((0..4).all(|clues| minima.contains(&clues)), "{minima:?}");
}

/// With so many grids, the scan starts from some of the unavoidable sets and has to ask for more.
#[test]
fn a_scan_among_many_grids_finds_the_minimal_puzzles() {
    let rules: Rules = serde_json::from_str(
        r#"{"size": 6, "rules": [{"rule": "odd", "cells": "r1c1 r2c2 r3c3 r4c4 r5c5 r6c6"},
            {"rule": "thermometer", "cells": "r1c2 r1c3 r1c4"}]}"#,
    )
    .unwrap();
    let (engine, budget, mut all) = (&mut *native(), &Budget::unlimited(), Vec::new());
    engine.enumerate(&cluesat::model::Puzzle::empty(&rules), &mut keep(&mut all)).unwrap();
    assert!(all.len() > 8192, "{}", all.len());
    let grids = all.iter().map(|grid| grid.digits().to_vec()).sorted().collect();
    let (mixture, mut found) = (Mixture { rules, grids }, Vec::new());
    let digits = &mixture.grids[0];
    scan::each_puzzle(engine, &mixture.grid(digits), Some(5), budget, &mut keep(&mut found))
        .unwrap();
    let givens = found.iter().map(|puzzle| puzzle.givens().unwrap().to_vec()).sorted();
    assert!(givens.eq(mixture.minimal_puzzles(digits, 5)) && !found.is_empty(), "{}", found.len());
}

#[test]
fn whole_censuses_are_those_of_brute_force() {
    let mixtures = (0..KINDS).map(|number| Mixture::new(4, number, 3));
    let mixtures = mixtures.filter(|mixture| mixture.grids.len() <= 24).collect_vec();
    assert!(mixtures.len() >= 15);
    for (number, mixture) in mixtures.iter().enumerate() {
        let puzzles =
            mixture.grids.iter().map(|grid| mixture.minimal_puzzles(grid, 16).len() as u128);
        let found = census(&mixture.rules, None, true);
        assert_eq!(found.1, puzzles.sum(), "{:?}", mixture.rules);
        if number % 4 == 0 {
            assert_eq!(census(&mixture.rules, None, false), found, "{:?}", mixture.rules);
        }
    }
}

#[test]
fn the_miracle_has_72_grids_and_87408_puzzles_of_two_clues() {
    let mut spec = RulesSpec::of_size(9);
    spec.variants = vec![Variant::AntiKnight, Variant::AntiKing, Variant::NonConsecutive];
    let (rules, mut classes) = (Rules::new(&spec).unwrap(), Vec::new());
    grids::each_class(&rules, &Budget::unlimited(), &mut keep(&mut classes)).unwrap();
    assert_eq!(classes.iter().map(|it| it.orbit_size().to_u128().unwrap()).sum::<u128>(), 72);
    assert_eq!(census(&rules, Some(1), true), (0, 0));
    assert_eq!(census(&rules, Some(2), true).1, 87_408);
}

/// These have too many grids to list at once, so the engine is given longer and longer starts.
#[test]
fn the_classes_of_many_grids_hold_them_all() {
    let rules: Rules = serde_json::from_str(
        r#"{"size": 6, "rules": [{"rule": "odd", "cells": "r1c1 r2c2 r3c3 r4c4 r5c5 r6c6"},
            {"rule": "clone", "cells": "r1c1 r1c2 r1c3", "copy": "r6c6 r6c5 r6c4"}]}"#,
    )
    .unwrap();
    let (mut classes, mut listed, mut count) = (Vec::new(), Vec::new(), 0);
    grids::each_class(&rules, &Budget::unlimited(), &mut keep(&mut classes)).unwrap();
    native().count(&cluesat::model::Puzzle::empty(&rules), u64::MAX, &mut count).unwrap();
    let sum: u128 = classes.iter().map(|it| it.orbit_size().to_u128().unwrap()).sum();
    assert!(sum == count.into() && count > 2000, "{sum} {count}");
    let (settings, storage) = (Settings::default(), Storage::default());
    cluesat::jobs::Grids::new(&rules).run(&settings, &storage, &mut keep(&mut listed)).unwrap();
    assert_eq!(listed, classes);
}

#[test]
fn generated_puzzles_are_minimal_by_brute_force() {
    for (size, number) in [4, 6].into_iter().cartesian_product(0..KINDS) {
        let mixture = Mixture::new(size, number, 2);
        let generator = Generator::new(&mixture.rules, &GenerateOptions::default(), 1).unwrap();
        let made = generator.puzzles(&mut *native(), &Budget::unlimited()).next().unwrap();
        assert_eq!(made.is_err(), mixture.grids.is_empty());
        let Ok(made) = made else { continue };
        let fits = |puzzle: &cluesat::model::Puzzle| {
            mixture.grids.iter().filter(|grid| puzzle.is_solved_by(&mixture.grid(grid))).count()
        };
        assert_eq!(fits(&made.puzzle), 1);
        assert!(made.puzzle.clues().all(|clue| fits(&made.puzzle.without(clue)) > 1));
    }
}

#[test]
fn searches_that_relabel_digits_refuse_constraints() {
    let mixture = Mixture::of(4, vec![serde_json::json!({"rule": "odd", "cells": "r1c1"})]);
    let (rules, start) = (&mixture.rules, mixture.grid(&mixture.grids[0]).to_puzzle());
    for refusal in [
        Neighbourhood::new(&start, 1, 1).unwrap_err().to_string(),
        Pattern::new(&start, &PatternOptions::default()).unwrap_err().to_string(),
        Hunt::new(rules, HuntOptions::default(), 1).unwrap_err().to_string(),
        unsat::smallest_unsolvable(&mut *native(), rules, &Budget::unlimited())
            .unwrap_err()
            .to_string(),
    ] {
        assert!(refusal.contains("regions alone, and these are 4x4 with odd"), "{refusal}");
    }
}
