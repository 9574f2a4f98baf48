use std::collections::BTreeSet;

use super::*;
use crate::engine::EngineKind;
use crate::model::Variant;
use crate::testing::{engine, random_region_grid, rng, rules, solutions};

/// Every set of so many clues that breaks no rule, with its digits in order of first appearance.
fn clue_sets(rules: &Rules, clues: usize) -> Vec<Puzzle> {
    let mut sets = vec![Puzzle::empty(rules)];
    for _ in 0..clues {
        let extend = |puzzle: &Puzzle| {
            let cells = rules.cells().filter(|&cell| puzzle.clues().all(|old| old.cell() < cell));
            let digits = rules.digits().take(used_digits(puzzle).len() + 1);
            let legal = cells.cartesian_product(digits).filter(|&(cell, digit)| {
                rules.peers(cell).iter().all(|&peer| puzzle.given(peer) != Some(digit))
            });
            legal.map(|(cell, digit)| with(puzzle, Clue::Given(cell, digit))).collect_vec()
        };
        sets = sets.iter().flat_map(extend).collect();
    }
    sets
}

#[test]
fn levels_and_their_unsolvable_extensions_match_brute_force() {
    let named = [&[][..], &[Variant::X], &[Variant::Latin], &[Variant::AntiKnight]];
    let random = (0..3).map(|seed| random_region_grid(4, 2, &mut rng(seed)).rules().clone());
    for rules in named.map(|variants| rules(4, variants)).into_iter().chain(random) {
        let (group, budget) = (Group::of(&rules), &Budget::unlimited());
        let forms = |sets: &[Puzzle]| -> BTreeSet<Puzzle> {
            sets.iter().map(|set| group.form(set, budget).unwrap()).collect()
        };
        let (grids, mut level) =
            (solutions(&Puzzle::empty(&rules)), ClueLevel::first(&rules.regions_only().unwrap()));
        let engine = &mut *engine(EngineKind::Auto);
        for clues in 1.. {
            let extend = |class| unsolvable_extensions(class, engine).unwrap();
            let found = level.classes().iter().flat_map(extend).collect_vec();
            let mut sets = clue_sets(&rules, clues);
            if found.is_empty() {
                level = level.next(&group, budget).unwrap();
                assert_eq!(level.classes(), Vec::from_iter(forms(&sets)), "{rules}, {clues} clues");
            }
            sets.retain(|set| !grids.iter().any(|grid| set.is_solved_by(grid)));
            assert_eq!(forms(&found), forms(&sets), "{rules}, {clues} clues");
            if !found.is_empty() {
                let smallest = smallest_unsolvable(engine, &rules, budget).unwrap();
                assert_eq!(smallest, Vec::from_iter(forms(&sets)), "{rules}");
                break;
            }
        }
    }
}

#[test]
fn rules_with_no_grid_need_no_clue() {
    let rules = rules(4, &[Variant::AntiKing]);
    let found = smallest_unsolvable(&mut *engine(EngineKind::Auto), &rules, &Budget::unlimited());
    assert_eq!(found, Ok(vec![Puzzle::empty(&rules)]));
}
