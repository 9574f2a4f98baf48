//! What each release stored still opens, whole. `tests/released/` has a folder for each, written by its binary.

use std::fs;
use std::path::Path;

use itertools::Itertools;
use serde_json::Value;
use tempfile::TempDir;

use crate::encode::answer;
use crate::support::{EXAMPLE_GRID, Run, command, words};

/// A copy of a release's files to work on.
struct Stored(TempDir);

fn copy(from: &Path, to: &Path) {
    fs::create_dir_all(to).unwrap();
    for entry in fs::read_dir(from).unwrap().map(Result::unwrap) {
        let (from, to) = (entry.path(), to.join(entry.file_name()));
        if from.is_dir() {
            copy(&from, &to)
        } else {
            fs::write(to, fs::read(from).unwrap()).unwrap()
        }
    }
}

impl Stored {
    fn new() -> Self {
        let stored = Self(TempDir::new().unwrap());
        copy(
            &Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/released/4bd81aa"),
            stored.0.path(),
        );
        stored
    }

    fn run_with_input(&self, line: &str, input: &str) -> Run {
        let mut command = assert_cmd::Command::from_std(command(&words(line)));
        command.current_dir(&self.0).write_stdin(input).output().unwrap().into()
    }

    fn run(&self, line: &str) -> Run {
        self.run_with_input(line, "")
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.0.path().join(name)).unwrap()
    }

    fn rows(&self, folder: &str) -> Vec<Value> {
        let log = self.read(&format!("{folder}/puzzles.jsonl"));
        log.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }

    /// Resumes a search, which has to keep every puzzle that was stored, and give each once.
    fn resume(&self, search: &str, folder: &str) -> Vec<Value> {
        let puzzles =
            |rows: &[Value]| rows.iter().map(|row| row["puzzle"].to_string()).collect_vec();
        let before = puzzles(&self.rows(folder));
        let results =
            self.run(&format!("search {search} --json --out {folder}")).exits(0).results();
        let after = puzzles(&results);
        assert!(after.iter().all_unique() && after == puzzles(&self.rows(folder)), "{folder}");
        assert!(before.iter().all(|puzzle| after.contains(puzzle)), "{folder}");
        results
    }
}

#[test]
fn censuses_resume() {
    let stored = Stored::new();
    for (flags, folder, classes) in [
        ("--size 4", "census-4", 36),
        ("--size 6 --max-clues 8", "census-6-stopped", 537),
        ("--size 6 --variant x --max-clues 5", "census-6x-stopped", 7733),
    ] {
        assert_eq!(stored.resume(&format!("census {flags}"), folder).len(), classes, "{folder}");
    }
}

#[test]
fn a_shard_merges_with_a_new_one() {
    let stored = Stored::new();
    stored.run("search census --size 6 --max-clues 8 --shard 1/2 --out shard-1").exits(0);
    let merged = stored.run("search merge census-6-shard-0 shard-1").exits(0);
    assert_eq!([merged.lines().len(), merged.lines().iter().unique().count()], [537; 2]);
}

#[test]
fn a_scan_and_a_minimum_resume() {
    let stored = Stored::new();
    assert_eq!(
        stored.resume(&format!("scan --max-clues 17 {EXAMPLE_GRID}"), "scan-stopped").len(),
        2
    );
    let run = stored.run(&format!("search minimum {EXAMPLE_GRID} --json --out minimum-stopped"));
    assert_eq!(run.exits(0).results()[0]["minimum"], 17);
}

#[test]
fn a_hunt_resumes() {
    let stored = Stored::new();
    let before = stored.rows("hunt-stopped");
    let results = stored.resume("hunt --target 17", "hunt-stopped");
    assert_eq!((before.len(), &results[..7]), (7, &before[..]));
    assert_eq!(results.last().unwrap()["clues"], 17);
}

#[test]
fn an_experiment_resumes() {
    let stored = Stored::new();
    let before = stored.read("experiment-stopped/runs.jsonl");
    stored.run("experiment experiment.json --out experiment-stopped").exits(0).says("4 of 6 runs");
    let after = stored.read("experiment-stopped/runs.jsonl");
    assert!(after.starts_with(&before) && after.lines().count() == 6);
}

#[test]
fn certificates_and_steps_verify() {
    let stored = Stored::new();
    for proof in ["proof-census", "proof-minimal", "proof-minimum"] {
        assert!(stored.run(&format!("verify {proof}")).exits(0).stdout.starts_with("verified "));
    }
    assert!(stored.run("explain --verify --steps steps.json").exits(0).stdout.contains("verified"));
}

#[test]
fn formulas_decode_and_their_folder_takes_a_new_export() {
    let stored = Stored::new();
    let verdict = |run: Run| run.exits(0).results()[0]["verdict"].clone();
    assert_eq!(verdict(stored.run("decode --json solve.cnf solve.answer")), "solved");
    assert_eq!(verdict(stored.run("decode --json unique.cnf unique.answer")), "unique");
    for name in ["export/000001.cnf", "export/000002.cnf"] {
        let run =
            stored.run_with_input(&format!("decode --json {name}"), &answer(&stored.read(name)));
        assert_eq!(verdict(run), "solved");
    }
    stored.run("encode ..1.3.....32.... --out export").exits(0);
}

#[test]
fn a_rules_file_and_a_saved_game_open() {
    let stored = Stored::new();
    let run = stored.run("count --rules rules.json ................").exits(0);
    assert_eq!(run.stdout.split_whitespace().last(), Some("24"));
    let run = stored.run("play --plain --resume game.json").exits(0);
    let digits = |line: &str| line.chars().filter(|c| matches!(c, '.' | '1'..='9')).join("");
    assert!(run.lines().iter().any(|line| digits(line).ends_with("18.......")), "{}", run.stdout);
}
