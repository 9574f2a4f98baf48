use cluesat::engine::Verdict;
use cluesat::model::{Budget, Clue, Digit, Grid, Puzzle, Rule, Rules};
use cluesat::search::setting::{Patience, candidates, constrain, killer_of, redundant_rules};
use itertools::Itertools;

use crate::{KINDS, Mixture, native};

#[test]
fn candidates_and_fewest_givens_are_those_of_brute_force() {
    for (size, number) in [4, 6].into_iter().cycle().zip(0..KINDS) {
        let (mixture, engine) = (Mixture::new(size, number, 2), &mut *native());
        let marks = candidates(engine, &mixture.empty()).unwrap();
        let done = constrain(engine, &mixture.empty(), Patience::Endless, &Budget::unlimited());
        let (Some(marks), Some(done)) = (marks, done.unwrap()) else {
            assert!(mixture.grids.is_empty());
            continue;
        };
        for cell in mixture.rules.cells() {
            let held = mixture.grids.iter().filter_map(|grid| Digit::new(grid[cell.index()]));
            assert_eq!(marks.allowed(cell), held.collect());
        }
        assert!(done.is_optimal() && done.puzzle.clues().eq(done.added.iter().copied()));
        assert_eq!(engine.check(&done.puzzle).unwrap(), Verdict::Unique(done.solution));
        if let Some(fewer) = done.added.len().checked_sub(1).filter(|&k| size == 4 || k < 3) {
            assert!(
                mixture.grids.iter().all(|grid| mixture.minimal_puzzles(grid, fewer).is_empty())
            );
        }
    }
}

/// No puzzle has 16 clues, so two must come back, although the solutions are too many to list.
#[test]
fn a_seventeen_less_two_clues_needs_two() {
    let seventeen =
        "1..........274.......5....4.3.......75............96...4...6..........71.....1.3.";
    let mut draft = Puzzle::parse(&Rules::classic(9).unwrap(), seventeen).unwrap();
    draft.clues().take(2).collect::<Vec<Clue>>().into_iter().for_each(|clue| draft.remove(clue));
    let done = constrain(&mut *native(), &draft, Patience::Bounded, &Budget::unlimited());
    let done = done.unwrap().unwrap();
    assert_eq!((done.added.len(), done.is_optimal()), (2, true));
}

#[test]
fn redundant_rules_are_those_of_brute_force() {
    let mut verdicts = Vec::new();
    for number in 0..KINDS {
        let (mixture, engine) = (Mixture::new(4, number, 4), &mut *native());
        let done = constrain(engine, &mixture.empty(), Patience::Endless, &Budget::unlimited());
        let Some(done) = done.unwrap() else { continue };
        let found = redundant_rules(engine, &done.puzzle, &done.solution).unwrap();
        let stated = mixture.rules.spec().rules.iter().map(|rule| serde_json::json!(rule));
        for index in 0..stated.len() {
            let mut rest = stated.clone().collect_vec();
            rest.remove(index);
            let fits = |grid: &Vec<u8>| {
                done.added.iter().all(|c| grid[c.cell().index()] == c.digit().get())
            };
            let left = Mixture::of(4, rest).grids.into_iter().filter(fits).collect_vec();
            assert_eq!(found.contains(&index), left == [done.solution.digits()]);
            verdicts.push(found.contains(&index));
        }
    }
    assert!(verdicts.contains(&true) && verdicts.contains(&false));
}

#[test]
fn killers_are_unique_and_covered_by_cages() {
    let classic = Mixture::of(4, Vec::new());
    let made =
        classic.grids.iter().step_by(9).zip(0..).filter_map(|(grid, seed)| {
            killer_of(&mut *native(), &classic.grid(grid), seed).unwrap()
        });
    let made: Vec<Grid> = made.collect();
    assert!(made.len() > 3);
    for solution in made {
        let cages = &solution.rules().spec().rules;
        let killer = Mixture::of(4, cages.iter().map(|cage| serde_json::json!(cage)).collect());
        assert_eq!(killer.grids, [solution.digits()]);
        assert!(cages.iter().all(|cage| cage.places().len() > 1));
        assert_eq!(cages.iter().flat_map(Rule::places).unique().count(), 16);
    }
}
