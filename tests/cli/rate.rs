//! The `rate` command, and the other commands that go by ratings.

use serde_json::{Value, json};

use crate::support::{EXAMPLE_PUZZLE, Run, arg, cluesat, cluesat_with_input, words};

const DEPTH_2: &str =
    "8..........36......7..9.2...5...7.......457.....1...3...1....68..85...1..9....4..";
const DEPTH_3: &str =
    "57....9..........8.1.........168..4......28.9..2.9416.....2.....6.9.82.4...41.6..";
const SUM: &str = r#"{"size": 4, "rules": [{"rule": "sum", "cells": "r1c1 r1c2", "sum": 3}]}"#;

fn run(line: &str) -> Run {
    cluesat(&words(line))
}

fn piped(line: &str, input: &str) -> Run {
    cluesat_with_input(&words(line), input)
}

fn ratings(flags: &str, puzzles: &str) -> Vec<Value> {
    let results = piped(&format!("rate --json {flags}"), puzzles).exits(0).results();
    results.iter().map(|it| json!([it["depth"], it["braid"], it["backdoor"]])).collect()
}

#[test]
fn each_puzzle_gets_its_ratings_or_its_verdict() {
    let rated = run(&format!("rate --backdoor {EXAMPLE_PUZZLE}")).exits(0);
    assert_eq!(rated.lines(), [format!("{EXAMPLE_PUZZLE} depth=0 braid=0 backdoor=0")]);
    piped("check", &rated.stdout).exits(0);
    assert_eq!(ratings("", DEPTH_3), [json!([3, null, null])]);
    assert_eq!(ratings("--no-braid", DEPTH_2), [json!([2, null, null])]);
    let unrated = run("rate ................ 11..............").exits(1);
    assert_eq!(unrated.lines(), ["................ multiple", "11.............. none"]);
    assert!(!run(&format!("rate --timeout 0 {DEPTH_2}")).exits(3).stdout.contains("depth="));
}

#[test]
fn isomorphs_agree_under_any_regions() {
    for rules in ["--size 9", "--size 6 --variant x", "--size 6 --variant anti-king"] {
        let made = run(&format!("generate --seed 1 --count 3 --depth 1 {rules}")).exits(0).stdout;
        let copies = piped("dataset augment --seed 1 --copies 2", &made).exits(0).stdout;
        let rated = ratings("--backdoor", &copies);
        assert_eq!(rated.len(), 9);
        for class in rated.chunks(3) {
            assert!(
                class[0][0] == 1 && class.iter().all(|rating| *rating == class[0]),
                "{class:?}"
            );
        }
    }
}

#[test]
fn ratings_are_added_to_the_rows_as_columns() {
    let set = "id,puzzle,note\n1,..1.3.....32....,\"a, b\"\n2,................,c\n";
    assert_eq!(
        piped("rate --add-columns", set).exits(1).stdout,
        "id,puzzle,note,depth,braid\n1,..1.3.....32....,\"a, b\",0,0\n2,................,c,,\n"
    );
}

#[test]
fn nested_chains_solve_the_hardest_puzzles_and_are_verified() {
    let explained = run(&format!("explain --json --verify {DEPTH_2}")).exits(0);
    let result = &explained.results()[0];
    assert_eq!([&result["grade"], &result["verified"]], [&json!("fiendish"), &json!(true)]);
    let mut tampered = result.clone();
    let steps = tampered["steps"].as_array_mut().unwrap();
    let nested = steps.iter_mut().find(|step| step["name"] == "chain of depth 2").unwrap();
    nested["premises"] = json!([]);
    let checked = piped("explain --verify --steps -", &tampered.to_string()).exits(1);
    assert!(checked.stdout.contains("does not follow"));
    assert!(run(&format!("explain --brief --depth 1 {DEPTH_2}")).stdout.contains("stuck"));
}

#[test]
fn puzzles_are_made_to_a_rating() {
    for braid in [0, 1, 3, 6] {
        let made = run(&format!("generate --seed 2 --braid {braid}")).exits(0).stdout;
        assert_eq!(ratings("", &made), [json!([braid.min(1), braid, null])]);
        piped("check --minimal", &made).exits(0);
    }
    run("generate --depth 0 --braid 2").exits(2).says("no puzzle of depth 0");
}

#[test]
fn a_hunt_for_the_hardest_sets_records_by_rating() {
    let hunt = run("search hunt --hardest --size 6 --seed 1 --target 1 --count 4 --json").exits(0);
    let finds = hunt.results();
    assert_eq!(finds.iter().filter(|find| find["depth"] == 1).count(), 4);
    for find in finds {
        let puzzle = find["puzzle"].as_str().unwrap();
        assert_eq!(ratings("", puzzle), [json!([find["depth"], find["braid"], null])]);
        piped("check --minimal", puzzle).exits(0);
    }
}

#[test]
fn what_knows_only_regions_refuses_other_rules() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("sum.json");
    std::fs::write(&file, SUM).unwrap();
    for line in [
        "rate 1234341221......",
        "explain 1234341221......",
        "generate --grade easy",
        "generate --braid 1",
        "search hunt --hardest",
        "play --plain",
    ] {
        run(&format!("{line} --rules {}", arg(&file))).exits(2).says("regions alone");
    }
    let copies =
        run(&format!("dataset augment --copies 20 1234341221434... --rules {}", arg(&file)));
    assert_eq!(piped("check --json", &copies.exits(0).stdout).exits(0).results().len(), 21);
}
