//! The sample inputs, each beside what it must give.

use std::fs;
use std::path::Path;

use itertools::Itertools;
use serde_json::Value;

use crate::support::{arg, cluesat, cluesat_with_input};

fn cases(path: &str) -> Vec<Value> {
    let text = fs::read_to_string(Path::new("tests/inputs").join(path)).unwrap();
    text.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

/// A part of the message for each sample that is an error.
const CAUSES: &[(&str, &str)] = &[
    ("short-line.txt", "line 2: the puzzle has 80 cells, not 81"),
    ("letter-o.txt", "line 1, column 1: the letter O"),
    ("missing-row.txt", "8 rows of 9 cells"),
    ("spreadsheet-damage.csv", "line 2: a spreadsheet"),
    ("empty.txt", "no puzzle found"),
    ("formula.cnf", "a DIMACS formula, not a puzzle"),
    ("own-formula.cnf", "a DIMACS formula, not a puzzle"),
    ("cell-objects.json", "is not a puzzle"),
    ("damaged-in-list.json", "80 cells"),
    ("box-as-list.json", "--skip-fields box"),
    ("unknown-geometry.json", "--skip-fields sums"),
    ("cut-line.txt", "line 3: the puzzle has 64 cells among lines of 81"),
    ("id-and-80-cells.csv", "may be an id"),
    ("prose-rule.json", "--skip-fields ruleset"),
    ("shaded-cells.json", "--skip-fields drawings"),
    ("short-link.txt", "short link of SudokuPad holds no puzzle"),
    ("solutions-above.txt", "stands apart from its puzzle"),
];

fn check_samples(folder: &str) {
    for case in cases(&format!("{folder}expected.jsonl")) {
        let file = case["file"].as_str().unwrap();
        let path = Path::new("tests/inputs").join(folder).join(file);
        let flags =
            case["flags"].as_array().into_iter().flatten().filter_map(Value::as_str).collect_vec();
        let run = |command: &[&str]| cluesat(&[command, &["--json", arg(&path)], &flags].concat());
        let column = |command: &[&str], key: &str| {
            run(command).results().iter().map(|result| result[key].clone()).collect::<Value>()
        };
        let first = if case["audit"].is_null() {
            &["convert"][..]
        } else {
            &["audit", "--ignore", "non-minimal"]
        };
        let outcome = run(first);
        if let Some((_, cause)) = CAUSES.iter().find(|(name, _)| *name == file) {
            assert!(case["error"].is_string() || case["or_error"] == true, "{file}");
            assert_eq!(
                outcome.exits(2).says(cause).stdout.matches(r#""type":"error""#).count(),
                1,
                "{file}"
            );
            if case["or_error"] == true {
                continue;
            }
        } else {
            assert!(case["error"].is_null(), "{file}");
            outcome.exits(i32::from(case["audit"] == "fault"));
        }
        // The one sample that numbers its digits from 0 is expected in that spelling.
        let spelling = if file.ends_with(".pls") { "0-4" } else { "1-G" };
        for (expected, command, key) in [
            ("puzzles", &["convert", "--to-alphabet", spelling][..], "puzzle"),
            ("names", &["convert"], "name"),
            ("verdicts", &["check"], "verdict"),
        ] {
            assert!(
                case[expected].is_null() || column(command, key) == case[expected],
                "{expected} of {file}"
            );
        }
        if !case["count"].is_null() {
            assert_eq!(
                column(&["count"], "count")[0].to_string().trim_matches('"'),
                case["count"].to_string()
            );
        }
    }
}

#[test]
fn the_samples_read_as_expected() {
    check_samples("");
}

#[test]
fn the_reported_files_read_as_expected() {
    check_samples("reported/");
}

#[test]
fn each_edge_of_a_rule_has_its_count_as_json_and_as_the_link_that_we_write() {
    for case in cases("rule-cases.jsonl") {
        let run = |args: &[&str], input: String| {
            cluesat_with_input(&[args, &["--skip-fields", "drawings"]].concat(), input)
        };
        let json = case["fpuzzles"].to_string();
        let link = run(&["convert", "--to", "f-puzzles"], json.clone()).exits(0).stdout;
        let line = run(&["convert"], json).exits(0).stdout;
        assert_eq!(
            cluesat_with_input(&["convert"], link).exits(0).stdout,
            line,
            "{}",
            case["case"]
        );
        let count = run(&["count", "--json"], line).results()[0]["count"].to_string();
        assert_eq!(count.trim_matches('"'), case["count"].to_string(), "{}", case["case"]);
    }
}

#[test]
fn named_rules_travel_through_every_output_and_come_from_any_setters_file() {
    let text = ".Shape~4x4.~R1C3_1~R2C1_3~R3C3_3~R3C4_2.Thermo~R1C2~R1C1.Cage~5~R4C3~R4C4";
    let rules = |input: String| {
        cluesat_with_input(&["convert", "--json"], input).exits(0).results()[0]["rules"].clone()
    };
    let expected = rules(text.into());
    assert_eq!(expected["rules"].as_array().unwrap().len(), 2);
    for command in ["check", "solve", "count", "minimize", "audit", "convert"] {
        for json in [&[][..], &["--json"]] {
            let output = cluesat(&[&[command, text], json].concat()).stdout;
            assert_eq!(rules(output), expected, "{command} {json:?}");
        }
    }
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("rules");
    for to in ["grid", "pencilmarks", "csv", "json", "f-puzzles"] {
        assert_eq!(
            rules(cluesat(&["convert", "--to", to, text]).exits(0).stdout),
            expected,
            "{to}"
        );
    }
    for content in [text.into(), cluesat(&["convert", "--to", "f-puzzles", text]).stdout] {
        fs::write(&file, content).unwrap();
        let output =
            cluesat(&["convert", "--rules", arg(&file), "................"]).exits(0).stdout;
        assert!(output.ends_with("\n................\n"));
        assert_eq!(rules(output), expected);
    }
}
