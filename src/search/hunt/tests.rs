use std::ops::ControlFlow;

use itertools::Itertools;

use super::breaches::{Breaches, twins};
use super::singles::Singles;
use super::{Find, Goal, Hunt, HuntError, HuntOptions};
use crate::engine::{EngineKind, Verdict};
use crate::model::{Budget, Puzzle, Rules, Variant};
use crate::search::minimal::{minimize, redundant_clues};
use crate::search::near::Neighbourhood;
use crate::testing::{EXAMPLE_PUZZLE, engine, random_grid, random_region_grid, rng, rules};

fn hunt_for(rules: &Rules, goal: Goal, target: usize) -> Hunt {
    Hunt::new(rules, HuntOptions { goal, target: Some(target), ..HuntOptions::default() }, 1)
        .unwrap()
}

/// Takes the turns last to first, as no caller's order may matter.
fn round(hunt: &mut Hunt) -> Result<Vec<Find>, HuntError> {
    let (mut native, budget) = (engine(EngineKind::Native), Budget::unlimited());
    let turns = (0..hunt.round()).rev().map(|turn| hunt.take_turn(turn, &mut *native, &budget));
    let mut hauls: Vec<_> = turns.try_collect()?;
    hauls.reverse();
    Ok(hunt.advance(hauls))
}

fn until(hunt: &mut Hunt, is_done: impl Fn(&Hunt) -> bool) -> Vec<Find> {
    let mut finds = Vec::new();
    while !is_done(hunt) {
        assert!(hunt.turns() < 50_000, "the hunt is stuck at {:?}", hunt.record());
        finds.extend(round(hunt).unwrap());
    }
    finds
}

fn assert_minimal(finds: &[Find], kind: EngineKind) {
    let mut engine = engine(kind);
    for Find { puzzle, .. } in finds {
        let Ok(Verdict::Unique(solution)) = engine.check(puzzle) else { panic!("{puzzle:?}") };
        assert_eq!(redundant_clues(&mut *engine, puzzle, &solution).unwrap(), [], "{puzzle:?}");
    }
}

#[test]
fn hunts_reach_the_known_extremes_with_minimal_puzzles() {
    let latin = rules(4, &[Variant::Latin]);
    let cases = [
        (rules(6, &[]), Goal::Fewest, 8),
        (rules(4, &[]), Goal::Most, 6),
        (latin.clone(), Goal::Fewest, 4),
        (latin, Goal::Most, 7),
    ];
    for (rules, goal, target) in cases {
        let mut hunt = hunt_for(&rules, goal, target);
        let finds = until(&mut hunt, |hunt| !hunt.state.on_target.is_empty());
        assert_eq!(hunt.state.record, Some(target));
        assert_minimal(&finds, EngineKind::Varisat);
    }
}

#[test]
fn a_small_board_is_exhausted_with_each_class_reported_once() {
    let mut hunt = hunt_for(&rules(4, &[]), Goal::Fewest, 6);
    let finds = until(&mut hunt, Hunt::is_exhausted);
    assert!(finds.iter().map(|find| &find.form).all_unique());
    let classes = finds.iter().map(|find| find.puzzle.clue_count()).counts();
    assert_eq!([classes[&4], classes[&5], classes[&6]], [13, 22, 1]);
}

#[test]
fn a_resumed_hunt_goes_on_as_the_unbroken_one_does() {
    let new = || hunt_for(&rules(6, &[]), Goal::Fewest, 9);
    let (mut unbroken, mut resumed) = (new(), new());
    until(&mut unbroken, |hunt| hunt.turns() > 20);
    let stored = serde_json::to_string(unbroken.state()).unwrap();
    resumed.resume(serde_json::from_str(&stored).unwrap()).unwrap();
    let later = until(&mut unbroken, |hunt| hunt.turns() > 80);
    assert!(!later.is_empty());
    assert_eq!(until(&mut resumed, |hunt| hunt.turns() > 80), later);

    let mut other = hunt_for(&rules(4, &[]), Goal::Fewest, 4);
    assert_eq!(other.resume(serde_json::from_str(&stored).unwrap()), Err(HuntError::bad_state()));
}

#[test]
fn a_large_board_descends_by_singles_and_still_reports_minimal_puzzles() {
    let mut hunt = hunt_for(&rules(10, &[]), Goal::Fewest, 26);
    let finds = until(&mut hunt, |hunt| !hunt.state.on_target.is_empty());
    assert!(finds[0].puzzle.clue_count() > 28);
    assert_minimal(&finds, EngineKind::Native);
}

#[test]
fn thinning_leaves_no_clue_that_singles_can_spare() {
    let (grid, budget) = (random_grid(&rules(9, &[]), &mut rng(1)), Budget::unlimited());
    let (full, mut singles) = (grid.to_puzzle(), Singles::new(&budget));
    let mut thin = full.clone();
    singles.thin(&mut thin, &full.clues().collect_vec()).unwrap();
    assert_eq!(engine(EngineKind::Backtrack).check(&thin), Ok(Verdict::Unique(grid)));
    let spare = singles.spare_in_each(&[&full, &thin]).unwrap();
    assert_eq!([spare[0].len(), spare[1].len()], [81, 0]);
}

#[test]
fn starts_are_checked_and_reported() {
    let classic = rules(9, &[]);
    let from = |start: Puzzle| {
        let options = HuntOptions { starts: vec![start], ..HuntOptions::default() };
        round(&mut Hunt::new(&classic, options, 1)?)
    };
    let example = Puzzle::parse(&classic, EXAMPLE_PUZZLE).unwrap();
    assert_eq!(from(example.clone()).unwrap()[0].puzzle, example);
    assert!(matches!(from(Puzzle::empty(&classic)), Err(HuntError::NotUnique { .. })));
    assert!(matches!(from(example.to_pencilmarks()), Err(HuntError::Start(_))));
    assert!(matches!(from(Puzzle::empty(&rules(4, &[]))), Err(HuntError::OtherRules(_))));
}

#[test]
fn targets_that_counting_rules_out_are_refused() {
    let is_refused = |goal, target| {
        let options = HuntOptions { goal, target: Some(target), ..HuntOptions::default() };
        matches!(Hunt::new(&rules(9, &[]), options, 1), Err(HuntError::Impossible(_)))
    };
    assert!(is_refused(Goal::Fewest, 7) && !is_refused(Goal::Fewest, 8));
    assert!(is_refused(Goal::Most, 73) && !is_refused(Goal::Most, 72));
}

#[test]
fn one_call_plays_the_rounds_until_a_break_or_the_budget_ends_it() {
    let new = || hunt_for(&rules(6, &[]), Goal::Fewest, 10);
    let expected = until(&mut new(), |hunt| hunt.state.on_target.len() > 5);
    let (native, budget, mut finds) =
        (&mut *engine(EngineKind::Native), Budget::unlimited(), Vec::new());
    let mut keep_5 = |find| {
        finds.push(find);
        if finds.len() < 5 { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    };
    new().run(native, &budget, &mut keep_5).unwrap();
    assert_eq!(finds, expected[..5]);

    let mut cancel = |_| {
        budget.cancel();
        ControlFlow::Continue(())
    };
    assert_eq!(new().run(native, &budget, &mut cancel), Err(crate::model::Stopped.into()));
}

#[test]
fn breaches_give_the_neighbours_that_the_sieve_does() {
    let (mut rng, budget, native) = (rng(2), Budget::unlimited(), &mut *engine(EngineKind::Native));
    let variants = [
        rules(4, &[]),
        rules(5, &[Variant::Latin]),
        rules(6, &[]),
        rules(6, &[Variant::AntiKnight]),
        rules(9, &[]),
    ];
    let mut grids = variants.iter().map(|rules| random_grid(rules, &mut rng)).collect_vec();
    grids.extend((0..3).map(|_| random_region_grid(6, 3, &mut rng)));
    let (mut rises, mut unlisted) = (0, 0);
    for grid in grids {
        let puzzle = minimize(native, &grid.to_puzzle(), &grid, 1).unwrap();
        let breaches = Breaches::of(native, &puzzle, &grid).unwrap();
        let listed = (0..puzzle.clue_count()).filter(|&out| breaches.is_listed(out)).collect_vec();
        let mut expected = Vec::new();
        for (add, &out) in itertools::iproduct!(1..=2, &listed) {
            let keep = &mut |puzzle, solution| {
                expected.push((puzzle, solution));
                ControlFlow::Continue(())
            };
            Neighbourhood::new(&puzzle, 1, add)
                .unwrap()
                .run_part(out, native, &budget, keep)
                .unwrap();
        }
        let found = breaches.neighbours(native).unwrap();
        assert!(found.iter().sorted().eq(expected.iter().sorted()), "{puzzle:?}");
        rises += found.iter().filter(|(it, _)| it.clue_count() > puzzle.clue_count()).count();
        unlisted += puzzle.clue_count() - listed.len();
    }
    assert!(rises > 0 && unlisted > 0);
}

#[test]
fn twins_are_minimal_and_differ_only_in_their_givens() {
    let mut hunt = hunt_for(&rules(6, &[]), Goal::Most, 14);
    let (plain, mut count) = (&mut *engine(EngineKind::Backtrack), 0);
    for find in until(&mut hunt, |hunt| hunt.state.on_target.len() > 100) {
        for (twin, solution) in twins(plain, &find.puzzle, &find.solution).unwrap() {
            assert_eq!(plain.check(&twin), Ok(Verdict::Unique(solution.clone())));
            assert_eq!(redundant_clues(plain, &twin, &solution).unwrap(), []);
            assert_eq!(twin.clue_cells(), find.puzzle.clue_cells());
            assert!(solution.difference(&find.solution).iter().all(|at| twin.given(at).is_some()));
            count += 1;
        }
    }
    assert!(count > 0);
}

#[test]
fn a_climb_that_was_stored_by_clue_counts_is_ranked_anew() {
    let new = || hunt_for(&rules(6, &[]), Goal::Most, 15);
    let (mut hunt, mut resumed) = (new(), new());
    until(&mut hunt, |hunt| hunt.turns() > 10);
    let clues = |member: &super::Member| member.0.bytes().filter(|&it| it != b'.').count();
    let mut old = hunt.state.clone();
    old.pool = old.pool.reranked(|member| 36 - clues(member));
    let mut stored = serde_json::to_value(old).unwrap();
    stored.as_object_mut().unwrap().remove("by_promise");
    resumed.resume(serde_json::from_value(stored).unwrap()).unwrap();
    let ranks = |hunt: &Hunt| {
        let rank =
            |member: &super::Member| hunt.rank(&Puzzle::parse(&hunt.rules, &member.0).unwrap());
        hunt.state.pool.iter().map(rank).collect_vec()
    };
    assert!(!ranks(&hunt).is_empty());
    assert_eq!(ranks(&resumed), ranks(&hunt));
}
