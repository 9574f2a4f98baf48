//! Generated puzzles, checked again by other engines.

use super::*;
use crate::deduce::Grade;
use crate::engine::{EngineKind, Removal, Verdict};
use crate::model::Variant;
use crate::search::minimal::redundant_clues;
use crate::testing::{engine, rules};

fn attempts(rules: &Rules, options: &GenerateOptions, numbers: Range<u64>) -> Vec<Generated> {
    let generator = Generator::new(rules, options, 7).unwrap();
    let made = generator.attempts(&mut *engine(EngineKind::Native), numbers, &Budget::unlimited());
    made.unwrap().into_iter().flatten().collect()
}

#[test]
fn puzzles_are_symmetric_unique_and_as_minimal_as_claimed() {
    let plain = &mut *engine(EngineKind::Backtrack);
    let mut claims = Vec::new();
    for rules in [rules(5, &[Variant::Latin]), rules(6, &[Variant::X]), rules(9, &[])] {
        for &symmetry in ClueSymmetry::ALL {
            let options = GenerateOptions { symmetry, ..GenerateOptions::default() };
            for Generated { puzzle, solution, minimality } in attempts(&rules, &options, 0..2) {
                assert_eq!(plain.check(&puzzle), Ok(Verdict::Unique(solution.clone())));
                let redundant = redundant_clues(plain, &puzzle, &solution).unwrap();
                assert_eq!(redundant.is_empty(), minimality == Minimality::Clues);
                claims.push(minimality);
                for orbit in symmetry.orbits(&rules) {
                    let clues = puzzle.clues().filter(|c| orbit.contains(&c.cell())).collect_vec();
                    let removal = Removal { puzzle: &puzzle, solution: &solution, clues: &clues };
                    assert!(clues.is_empty() || clues.len() == orbit.len());
                    assert_eq!(plain.needed_batch(&[removal]), Ok(vec![!clues.is_empty()]));
                }
            }
        }
    }
    assert!(claims.contains(&Minimality::Clues) && claims.contains(&Minimality::Orbits));
}

#[test]
fn symmetries_have_the_orbits_that_burnside_counts() {
    let orbits = ClueSymmetry::ALL.iter().map(|symmetry| symmetry.orbits(&rules(9, &[])).len());
    assert_eq!(orbits.collect_vec(), [81, 41, 21, 45, 45, 45, 45, 25, 25, 15]);
}

#[test]
fn an_attempt_does_not_depend_on_those_beside_it() {
    let (rules, options) = (rules(9, &[]), GenerateOptions::default());
    let apart = [attempts(&rules, &options, 0..1), attempts(&rules, &options, 1..50)];
    assert_eq!(attempts(&rules, &options, 0..50), apart.concat());
}

#[test]
fn reworking_reaches_rare_clue_counts() {
    for (min, max) in [(0, 21), (28, 81)] {
        let options =
            GenerateOptions { min_clues: Some(min), max_clues: Some(max), ..Default::default() };
        let made = attempts(&rules(9, &[]), &options, 0..24);
        assert!(!made.is_empty());
        assert!(made.iter().all(|made| (min..=max).contains(&made.puzzle.clue_count())));
    }
}

#[test]
fn large_grids_are_valid_and_lose_the_pattern_that_they_start_from() {
    for rules in [rules(13, &[Variant::Latin]), rules(15, &[]), rules(16, &[Variant::Disjoint])] {
        let (engine, rngs) = (&mut *engine(EngineKind::Native), &mut [crate::testing::rng(1)]);
        let grid =
            grids::random_grids(engine, &rules, rngs, &Budget::unlimited()).unwrap().remove(0);
        assert!(Grid::new(&rules, grid.digits()).is_ok());
        let neighbours = grid.digits().chunks(rules.size()).flat_map(|row| row.windows(2));
        assert!(neighbours.unique().count() > 4 * rules.size(), "{grid:?}");
    }
}

#[test]
fn the_series_is_that_of_the_attempts_and_ends_at_an_error() {
    let (budget, native) = (Budget::unlimited(), &mut *engine(EngineKind::Native));
    let options = GenerateOptions { grade: Some(Grade::Medium), ..Default::default() };
    let expected = attempts(&rules(9, &[]), &options, 0..60);
    assert!((2..60).contains(&expected.len()));
    let generator = Generator::new(&rules(9, &[]), &options, 7).unwrap();
    let series = generator.puzzles(native, &budget).take(expected.len());
    assert_eq!(series.map(Result::unwrap).collect_vec(), expected);

    let gridless = Generator::new(&rules(4, &[Variant::AntiKing]), &options, 7).unwrap();
    assert_eq!(gridless.puzzles(native, &budget).collect_vec(), [Err(GenerateError::NoGrid)]);
    budget.cancel();
    let stopped = generator.puzzles(native, &budget).collect_vec();
    assert_eq!(stopped, [Err(GenerateError::Stopped(None))]);
}
