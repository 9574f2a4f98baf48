//! Certificates of the public collections, and an independent checker on each kind of refutation.

use std::fs;
use std::path::Path;
use std::process::Command;

use serde_json::Value;
use tempfile::TempDir;

use crate::corpus;
use crate::support::{EXAMPLE_GRID, EXAMPLE_PUZZLE, arg, cluesat, cluesat_with_input};

/// Certifies what a command finds, and verifies it.
#[track_caller]
fn certified(args: &[&str], code: i32) -> (TempDir, Vec<Value>) {
    let folder = TempDir::new().unwrap();
    cluesat(&[args, &["--certify", arg(folder.path())]].concat()).exits(code);
    let claims = cluesat(&["verify", "--json", arg(folder.path())]).exits(0).results();
    (folder, claims)
}

fn lines_of(name: &str) -> Vec<String> {
    let text = fs::read_to_string(corpus(name)).unwrap();
    text.lines().filter(|line| !line.starts_with('#')).map(String::from).collect()
}

fn rate_accepts(cnf: &Path, drat: &Path) -> bool {
    let output = Command::new("rate").args([cnf, drat]).output().expect("`cargo install rate`");
    String::from_utf8_lossy(&output.stdout).lines().any(|line| line == "s VERIFIED")
}

/// Has rate check every refutation of a certificate, and counts them.
fn rated(folder: &TempDir) -> usize {
    let paths = |folder: &Path| fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let files = paths(folder.path()).filter(|path| path.is_dir()).flat_map(|path| paths(&path));
    let formulas = files.filter(|path| path.extension().is_some_and(|ending| ending == "cnf"));
    formulas
        .inspect(|cnf| assert!(rate_accepts(cnf, &cnf.with_extension("drat")), "{cnf:?}"))
        .count()
}

#[test]
fn the_hardest_puzzles_are_certified_unique() {
    let (_, claims) = certified(&["check", &corpus("hardest_1106.txt")], 0);
    assert_eq!(claims.len(), lines_of("hardest_1106.txt").len());
    assert!(claims.iter().all(|claim| claim["kind"] == "unique"));
}

#[test]
fn rate_accepts_the_refutations_of_check() {
    let unique = ["hardest_1106.txt", "large/16x16.txt", "pencilmark_hard.txt"];
    let unique = unique.map(|name| lines_of(name).swap_remove(0));
    let puzzles = [&unique[0], &unique[1], &unique[2], EXAMPLE_GRID];
    let (folder, _) = certified(&[&["check", "--drat"], &puzzles[..]].concat(), 0);
    assert_eq!(rated(&folder), 4);
    // The checker can say no: here is one puzzle's formula with the proof of the full grid.
    let path = |name| folder.path().join(name);
    assert!(!rate_accepts(&path("000001/unique.cnf"), &path("000004/unique.drat")));

    let wrong = [2, 1].map(|digit| EXAMPLE_PUZZLE.replacen("1.", &format!("1{digit}"), 1));
    let (folder, claims) = certified(&["check", "--drat", &wrong[0], &wrong[1]], 1);
    assert_eq!((rated(&folder), claims[0]["kind"].as_str()), (2, Some("none")));

    let variant = ["--size", "9", "--variant", "x,windoku"];
    let puzzle = cluesat(&[&["generate", "--json", "--seed", "1"], &variant[..]].concat());
    let puzzle = &puzzle.exits(0).results()[0]["puzzle"];
    let args = ["check", "--minimal", "--drat", puzzle.as_str().unwrap()];
    let (folder, claims) = certified(&[&args[..], &variant].concat(), 0);
    assert_eq!((rated(&folder), claims[0]["kind"].as_str()), (1, Some("minimal")));
}

#[test]
fn six_by_six_needs_eight_clues() {
    let census = ["search", "census", "--size", "6", "--max-clues", "7", "--drat"];
    let (folder, claims) = certified(&census, 0);
    assert_eq!(claims[0]["claim"], "6x6: no unique puzzle has 7 clues or fewer");
    assert_eq!(rated(&folder), 49);

    let puzzle = cluesat(&["search", "census", "--size", "6", "--max-clues", "8", "--json"]);
    let grid = &puzzle.exits(0).results()[0]["solution"];
    let (folder, claims) = certified(&["search", "minimum", "--drat", grid.as_str().unwrap()], 0);
    assert!(claims[0]["claim"].as_str().unwrap().ends_with("needs exactly 8 clues"));
    assert_eq!(rated(&folder), 2);
}

#[test]
fn each_conflict_in_the_known_counts_is_unsolvable_and_minimal() {
    let known = lines_of("known_counts.txt");
    let unsolvable = known.iter().filter(|line| line.split(':').nth(1) == Some("0")).count();
    let run = cluesat(&["check", "--why", "--json", &corpus("known_counts.txt")]).exits(1);
    let mut results = run.results();
    results.retain(|result| result["verdict"] == "none");
    assert!(results.len() == unsolvable && unsolvable > 0);
    for result in results {
        let clues = result["conflict"].as_array().unwrap();
        let without = |left_out: usize| {
            let mut cells = [b'.'; 81];
            for (_, clue) in clues.iter().enumerate().filter(|(index, _)| *index != left_out) {
                let &[b'r', row, b'c', column, b'=', digit] = clue.as_str().unwrap().as_bytes()
                else {
                    panic!("{clue} is not a clue");
                };
                let cell = usize::from((row - b'1') * 9 + column - b'1');
                assert_eq!(result["puzzle"].as_str().unwrap().as_bytes()[cell], digit);
                cells[cell] = digit;
            }
            [&cells[..], b"\n"].concat()
        };
        let input: Vec<u8> = (0..=clues.len()).flat_map(without).collect();
        let verdicts = cluesat_with_input(&["check", "--json"], input).results();
        let is_none = verdicts.iter().map(|result| result["verdict"] == "none");
        assert!(is_none.eq((0..=clues.len()).map(|left_out| left_out == clues.len())), "{result}");
    }
}

#[test]
fn five_clues_can_make_nine_by_nine_unsolvable() {
    let run = cluesat(&["search", "unsat", "--json"]).exits(0);
    assert_eq!(run.summary()["minimum"], 5);
    let results = run.results();
    let puzzles = results.iter().map(|result| result["puzzle"].as_str().unwrap());
    let (_, claims) = certified(&["check"].into_iter().chain(puzzles).collect::<Vec<_>>(), 1);
    assert!(claims.len() == results.len() && claims.iter().all(|claim| claim["kind"] == "none"));
}

#[test]
fn what_is_too_hard_to_certify_is_said_to_be() {
    let folder = TempDir::new().unwrap();
    let certify = ["--json", "--certify", arg(folder.path())];
    let census = ["search", "census", "--max-clues", "3"];
    cluesat(&[&census[..], &certify].concat()).exits(2).says("9x9 has too many grids");

    let minimum = ["search", "minimum", "--timeout", "5", EXAMPLE_GRID];
    let run = cluesat(&[&minimum[..], &certify].concat()).exits(3).says("only a lower bound of");
    let claims = cluesat(&["verify", "--json", arg(folder.path())]).exits(0).results();
    let claim = format!("needs at least {} clue", run.results()[0]["certified"]);
    assert!(claims[0]["claim"].as_str().unwrap().contains(&claim));
    assert_eq!(run.summary()["complete"], false);
}

#[test]
fn rate_accepts_that_a_killer_with_no_givens_is_unique() {
    let killer = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/external/killer.json");
    for sums in ["sets", "totalizer", "bdd"] {
        let empty = ".".repeat(81);
        let (folder, claims) =
            certified(&["check", "--drat", "--sums", sums, "--rules", killer, &empty], 0);
        assert_eq!((&claims[0]["kind"], rated(&folder)), (&Value::from("unique"), 1));
    }
}
