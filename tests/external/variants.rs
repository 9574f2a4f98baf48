//! The published variant puzzles get their known verdicts and solutions, or are refused by name.

use std::fs;

use itertools::Itertools;
use serde_json::Value;

use crate::corpus;
use crate::support::{Run, cluesat_with_input};

fn cases(name: &str) -> Vec<Value> {
    let text = fs::read_to_string(corpus(name)).unwrap();
    text.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

fn check(input: &str) -> Run {
    cluesat_with_input(
        &["check", "--json", "--timeout", "30", "--skip-fields", "ruleset,drawings"],
        input,
    )
}

/// What is wrong with an answer, if anything.
fn miss(case: &Value, run: &Run) -> Option<String> {
    let results = run.results();
    let is_right = matches!(&results[..], [result] if result["verdict"] == case["verdict"]
        && (case["verdict"] != "unique" || case["solution"].as_str().is_some_and(|grid| result["solution"] == grid.to_uppercase())));
    (!is_right).then(|| format!("{}: {:.300}{}", case["name"], run.stdout, run.stderr))
}

#[test]
fn each_link_of_fpuzzles_is_answered_and_survives_being_written_again() {
    let cases = cases("variants/fpuzzles.jsonl");
    assert_eq!(cases.len(), 44);
    for case in cases {
        let convert = |to, input: &str| {
            cluesat_with_input(&["convert", "--to", to, "--skip-fields", "ruleset,drawings"], input)
                .exits(0)
                .stdout
        };
        let link = case["link"].as_str().unwrap();
        assert_eq!(miss(&case, &check(link)), None);
        let again = cluesat_with_input(&["convert"], convert("f-puzzles", link)).exits(0).stdout;
        // A link lists its rules by kind, so they may come back in another order.
        let parts = |text: &str| text.split(['{', '}']).map(str::to_owned).sorted().collect_vec();
        assert_eq!(parts(&again), parts(&convert("line", link)), "{}", case["name"]);
    }
}

#[test]
fn each_puzzle_of_iss_is_answered_or_if_not_required_is_refused_by_name() {
    let cases = cases("variants/iss.jsonl");
    assert_eq!(cases.iter().filter(|case| case["required"] == true).count(), 219);
    let wrong = |case: &Value| {
        let run = check(case["input"].as_str().unwrap());
        let is_refused = run.results().is_empty() && run.stderr.contains("is not supported");
        miss(case, &run).filter(|_| case["required"] == true || !is_refused)
    };
    let misses: Vec<_> = cases.iter().filter_map(wrong).collect();
    assert!(misses.is_empty(), "{misses:#?}");
}
