//! Generated puzzles, checked again by other engines.

use super::*;
use crate::deduce::{Grade, grade};
use crate::engine::{EngineKind, Removal, Verdict};
use crate::model::Variant;
use crate::search::minimal::redundant_clues;
use crate::simd::Level;
use crate::testing::{engine, random_grid, random_region_grid, rng, rules};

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
    for grade in [None, Some(Grade::Expert)] {
        let (rules, options) = (rules(9, &[]), GenerateOptions { grade, ..Default::default() });
        let apart =
            [0..1, 1..50, 50..240].map(|numbers| attempts(&rules, &options, numbers)).concat();
        assert!(!apart.is_empty());
        assert_eq!(attempts(&rules, &options, 0..240), apart);
    }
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
        let (engine, rngs) = (&mut *engine(EngineKind::Native), &mut [rng(1)]);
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

#[test]
fn the_grader_leaves_the_candidates_that_explain_does_on_every_vector_path() {
    use crate::deduce::{Technique, Techniques, explain};
    let (mut rng, budget) = (rng(1), Budget::unlimited());
    let variants = [
        rules(9, &[]),
        rules(9, &[]),
        rules(8, &[Variant::Latin]),
        rules(8, &[Variant::X]),
        rules(9, &[Variant::AntiKing]),
    ];
    let mut grids = variants.iter().map(|rules| random_grid(rules, &mut rng)).collect_vec();
    grids.extend((0..4).map(|_| random_region_grid(7, 5, &mut rng)));
    let mut with_fish = 0;
    for grid in &grids {
        let (rules, cells) = (grid.rules(), grid.digits().len());
        let sample =
            |extra: usize| crate::testing::random_puzzle(grid, cells / 4 + extra % 16, &mut rng);
        let puzzles = (0..48).map(sample).collect_vec();
        let counts = |hardest| {
            let left = |puzzle| explain(puzzle, Techniques::up_to(hardest), &budget).candidates;
            let wrong = |puzzle| left(puzzle).iter().map(|digits| digits.len() - 1).sum::<usize>();
            puzzles.iter().map(wrong).collect_vec()
        };
        let (without, with) = (counts(Technique::Subsets), counts(Technique::Fish));
        with_fish += without.iter().zip(&with).filter(|(a, b)| a != b).count();
        for level in Level::available() {
            let (all, overlaps) = (puzzles.iter().collect_vec(), grader::Overlaps::of(rules));
            let mut grader = grader::Grader::of(&all, grid, &overlaps, level);
            let counts = |grader: &grader::Grader| {
                let count =
                    |lane| grader.candidates().iter().filter(|it| it.contains(lane)).count();
                (0..puzzles.len()).map(count).collect_vec()
            };
            grader.close(&budget).unwrap();
            assert_eq!(counts(&grader), without, "{grid:?}");
            grader.close_with_fish(&budget).unwrap();
            assert_eq!(counts(&grader), with, "{grid:?}");
        }
    }
    assert!(with_fish >= 5, "{with_fish}");
}

#[test]
fn expert_puzzles_have_that_grade_and_grids_of_their_own() {
    let (plain, budget) = (&mut *engine(EngineKind::Backtrack), Budget::unlimited());
    let expert = GenerateOptions { grade: Some(Grade::Expert), ..Default::default() };
    let cases = [
        (rules(9, &[]), expert.clone()),
        (rules(9, &[]), GenerateOptions { symmetry: ClueSymmetry::ALL[1], ..expert.clone() }),
        (rules(9, &[]), GenerateOptions { pad: true, ..expert.clone() }),
        (rules(7, &[Variant::Latin]), expert),
    ];
    for (rules, options) in cases {
        let (generator, mut native) =
            (Generator::new(&rules, &options, 7).unwrap(), engine(EngineKind::Native));
        let made =
            generator.puzzles(&mut *native, &budget).take(3).map(Result::unwrap).collect_vec();
        assert!(made.iter().map(|made| &made.solution).all_unique());
        for Generated { puzzle, solution, minimality } in &made {
            assert_eq!(grade(puzzle, &budget), Ok(Some(Grade::Expert)));
            let redundant = redundant_clues(plain, puzzle, solution).unwrap();
            assert_eq!(redundant.is_empty(), *minimality == Minimality::Clues);
        }
    }
}
