//! The `audit` command.

use std::fs;

use itertools::Itertools;
use serde_json::json;

use crate::support::{EXAMPLE_GRID, EXAMPLE_PUZZLE, Run, arg, cluesat, cluesat_with_input};

/// Puzzles that published programs dealt as proper ones, with their numbers of solutions.
const DEALT: [(&str, &str); 2] = [
    ("92..8.65.6..2.43..3..5.9.72.7.953.......7.......6..5....142..3.....31..6.6.7..1..", "6"),
    (".....1..1.43.31.", "2"),
];

/// A 9×9 board transposed, with 1 and 2 exchanged.
fn image(board: &str) -> String {
    let symbol = |cell: usize| match board.as_bytes()[cell % 9 * 9 + cell / 9] {
        b'1' => '2',
        b'2' => '1',
        symbol => char::from(symbol),
    };
    (0..81).map(symbol).collect()
}

fn findings(run: &Run) -> Vec<String> {
    let describe = |finding: serde_json::Value| {
        let of = finding["of"]["line"].as_u64().map(|line| format!(" of {line}"));
        format!(
            "{} {}{}",
            finding["line"],
            finding["fault"].as_str().unwrap(),
            of.unwrap_or_default()
        )
    };
    run.results().into_iter().map(describe).collect()
}

/// A table with each fault once, and a wrong solution of each sort.
fn faulty_set() -> String {
    let (other, other_grid) = (image(EXAMPLE_PUZZLE), image(EXAMPLE_GRID));
    [
        "puzzle,solution".into(),
        format!("{EXAMPLE_PUZZLE},{EXAMPLE_GRID}"),
        format!("{other},{other_grid}"),
        format!("{},{EXAMPLE_GRID}", other.replace('.', "0")),
        format!("18{},{}", &EXAMPLE_PUZZLE[2..], EXAMPLE_GRID.replacen('9', "8", 1)),
        format!("11{},", &EXAMPLE_PUZZLE[2..]),
        format!(".{},{EXAMPLE_GRID}", &EXAMPLE_PUZZLE[1..]),
    ]
    .join("\n")
}

#[test]
fn each_fault_is_found_on_its_line_at_any_thread_count() {
    for threads in ["1", "3"] {
        let run =
            cluesat_with_input(&["audit", "--json", "--threads", threads], faulty_set()).exits(1);
        let expected = [
            "3 isomorph of 2",
            "4 wrong-solution",
            "4 duplicate of 3",
            "5 non-minimal",
            "5 wrong-solution",
            "6 unsolvable",
            "7 ambiguous",
        ];
        assert_eq!(findings(&run), expected);
        assert!(run.results()[3]["redundant"].as_array().unwrap().contains(&json!("r1c2=8")));
        let summary = run.summary();
        let figures = ["complete", "puzzles", "classes", "solutions", "faulty"]
            .map(|key| summary[key].to_string());
        assert_eq!(figures, ["true", "6", "4", "5", "5"]);
        assert_eq!(summary["by_clues"]["17"], json!({ "puzzles": "3", "classes": 1 }));
    }
}

#[test]
fn a_solution_under_its_puzzle_is_checked_and_is_no_puzzle() {
    let other = image(EXAMPLE_PUZZLE);
    let set =
        format!("{EXAMPLE_PUZZLE}\n{EXAMPLE_GRID}\n{other}\nSolution: {}", &EXAMPLE_GRID[..40]);
    let run =
        cluesat_with_input(&["audit", "--json", "--ignore", "isomorph"], set.clone()).exits(1);
    assert_eq!(findings(&run), ["3 wrong-solution"]);
    assert_eq!((&run.summary()["puzzles"], &run.summary()["solutions"]), (&json!(2), &json!(2)));
    // Other commands answer every board that has no label.
    assert_eq!(cluesat_with_input(&["solve"], set).exits(0).lines().len(), 3);

    let framed = cluesat(&["convert", "--to", "grid", "--solution", EXAMPLE_PUZZLE]).stdout;
    assert_eq!(cluesat_with_input(&["audit", "--json"], framed).exits(0).summary()["solutions"], 1);
}

#[test]
fn a_sound_set_has_no_finding() {
    let run = cluesat(&["audit", EXAMPLE_PUZZLE, "..1.3.....32...."]).exits(0);
    assert_eq!(run.says("no fault found").says("with 17 clues").stdout, "");
}

#[test]
fn puzzles_dealt_as_proper_are_flagged() {
    for (puzzle, count) in DEALT {
        assert_eq!(cluesat(&["count", "--json", puzzle]).results()[0]["count"], count);
        assert!(
            cluesat(&["audit", puzzle]).exits(1).stdout.starts_with(&format!("{puzzle} ambiguous"))
        );
    }
}

#[test]
fn ignored_kinds_are_neither_found_nor_counted() {
    let ignored = "non-minimal,isomorph,wrong-solution,unsolvable";
    let run = cluesat_with_input(&["audit", "--json", "--ignore", ignored], faulty_set()).exits(1);
    assert_eq!(findings(&run), ["4 duplicate of 3", "7 ambiguous"]);
    assert!(run.summary()["faults"]["isomorph"].is_null() && run.summary()["classes"].is_null());
}

#[test]
fn overlap_is_found_up_to_symmetry_and_only_under_the_same_rules() {
    let folder = tempfile::tempdir().unwrap();
    let train = folder.path().join("train");
    fs::write(&train, format!("{}\n{EXAMPLE_PUZZLE}\n", DEALT[1].0)).unwrap();
    let test =
        format!("{}\n..1.3.....32....\n# rules: x\n{EXAMPLE_PUZZLE}\n", image(EXAMPLE_PUZZLE));
    let args = ["audit", "--json", "--ignore", "unsolvable,non-minimal", "--against", arg(&train)];
    let run = cluesat_with_input(&args, test).exits(1);
    assert_eq!(findings(&run), ["1 overlap of 2"]);
    let overlap = &run.results()[0];
    assert_eq!((&overlap["exact"], &overlap["of"]["file"]), (&json!(false), &json!(arg(&train))));
    assert_eq!(run.summary()["against"], 2);
}

#[test]
fn an_unreadable_line_is_counted_and_the_rest_is_audited() {
    let set = [EXAMPLE_PUZZLE, &EXAMPLE_PUZZLE[1..], EXAMPLE_PUZZLE].iter().join("\n");
    let run = cluesat_with_input(&["audit", "--json"], set).exits(2).says("line 2");
    assert_eq!(findings(&run), ["3 duplicate of 1"]);
    assert_eq!(
        (&run.summary()["unreadable"], &run.summary()["complete"]),
        (&json!(1), &json!(true))
    );
}

#[test]
fn an_audit_that_is_cut_short_is_never_complete() {
    let timed_out = cluesat(&["audit", "--json", "--timeout", "0", EXAMPLE_PUZZLE]).exits(3);
    let missing =
        cluesat(&["audit", "--json", EXAMPLE_PUZZLE, "--against", "missing.txt"]).exits(2);
    let nested =
        cluesat_with_input(&["audit", "--json"], format!("{EXAMPLE_PUZZLE}\n{}", "[".repeat(99)))
            .exits(2);
    for run in [timed_out, missing, nested] {
        assert_eq!(run.summary()["complete"], false);
    }
}
