//! `explain` on the corpus and on generated variants.

use std::collections::BTreeSet;
use std::fs::File;

use cluesat::certificate::steps::StepChecker;
use cluesat::deduce::{Step, Technique, Techniques, explain};
use cluesat::engine::{EngineOptions, Verdict};
use cluesat::format::{ReadOptions, Reader};
use cluesat::model::{Budget, Puzzle};

use crate::corpus;
use crate::support::*;

fn puzzles(reader: Reader) -> impl Iterator<Item = Puzzle> {
    reader.map(|record| record.unwrap().puzzle)
}

fn collection(name: &str) -> impl Iterator<Item = Puzzle> {
    puzzles(Reader::new(File::open(corpus(name)).unwrap(), name, &ReadOptions::default()))
}

/// Holds every step against the solutions that an engine finds, and against the SAT solver.
/// Gives the techniques that were used.
fn assert_sound(puzzles: impl Iterator<Item = Puzzle>) -> BTreeSet<Technique> {
    let budget = Budget::unlimited();
    let mut engine = EngineOptions::default().build(&budget).unwrap();
    let mut checker = StepChecker::new(&budget);
    let mut used = BTreeSet::new();
    for puzzle in puzzles {
        let solutions = match engine.check(&puzzle).unwrap() {
            Verdict::Unique(grid) => vec![grid],
            Verdict::Multiple(first, second) => vec![first, second],
            Verdict::None => panic!("{puzzle:?} has no solution"),
        };
        let steps = explain(&puzzle, Techniques::all(), &budget).steps;
        for effect in steps.iter().flat_map(|step| &step.inference().effects) {
            assert!(solutions.iter().all(|grid| effect.holds_in(grid)), "{puzzle:?} {effect:?}");
        }
        let flaw = checker.first_flaw(&puzzle, steps.iter().map(Step::inference));
        assert_eq!(flaw, Ok(None), "{puzzle:?}");
        used.extend(steps.iter().map(Step::technique));
    }
    assert!(!used.is_empty());
    used
}

#[test]
fn each_list_of_techniques_solves_its_known_share_of_the_17_clue_puzzles() {
    let known =
        [("singles", 21_905), ("singles,subsets", 34_467), ("singles,subsets,locked", 41_650)];
    for (using, solved) in known {
        let run =
            cluesat(&["explain", "--brief", "--using", using, &corpus("17clue.txt")]).exits(0);
        assert_eq!((run.lines().len(), run.stdout.matches(" solved ").count()), (49_158, solved));
    }
}

#[test]
fn no_step_removes_a_true_digit_of_the_corpus() {
    assert_eq!(assert_sound(collection("17clue.txt")).len(), Technique::ALL.len());
    for name in [
        "top1465.txt",
        "random_minimal.txt",
        "serg_multi.txt",
        "minimal_39clue.txt",
        "pencilmark_86clue.txt",
        "large/16x16.txt",
    ] {
        assert_sound(collection(name).take(1000));
    }
    assert_sound(collection("hardest_1106.txt").take(20));
}

#[test]
fn no_step_removes_a_true_digit_of_a_variant() {
    for variant in ["x", "x,windoku", "anti-knight", "anti-king", "disjoint", "latin"] {
        let made =
            cluesat(&["generate", "--seed", "1", "--count", "40", "--variant", variant]).exits(0);
        let reader =
            Reader::new(std::io::Cursor::new(made.stdout), variant, &ReadOptions::default());
        let used =
            assert_sound(puzzles(reader).inspect(|puzzle| assert!(!puzzle.rules().is_classic())));
        assert!(used.contains(&Technique::Chains), "{variant}");
    }
}

#[test]
fn the_steps_of_25x25_puzzles_are_verified() {
    let run = cluesat(&["explain", "--brief", "--verify", &corpus("large/25x25.txt")]).exits(0);
    assert_eq!(run.stdout.matches(" verified").count(), 18);
}
