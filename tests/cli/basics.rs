//! `check`, `solve`, `count` and `minimize`, and what every command promises.

use std::fs;
use std::io::Read;
use std::process::Stdio;

use itertools::Itertools;
use serde_json::json;

use crate::support::{
    EXAMPLE_GRID, EXAMPLE_PUZZLE, Run, arg, cluesat, cluesat_with_input, command, words,
};

const ENGINES: [&str; 4] = ["auto", "native", "backtrack", "varisat"];
const EMPTY: &str = "................";
const CLASHING: &str = "11..............";

#[test]
fn the_example_puzzle_is_unique_and_minimal() {
    for engine in ENGINES {
        let run = cluesat(&["check", "--minimal", "--json", "--engine", engine, EXAMPLE_PUZZLE]);
        let [result] = run.exits(0).results().try_into().unwrap();
        let fields = ["verdict", "minimal", "clues", "solution"].map(|key| result[key].clone());
        assert_eq!(fields, [json!("unique"), json!(true), json!(17), json!(EXAMPLE_GRID)]);
    }
}

#[test]
fn a_redundant_clue_is_named() {
    let padded = EXAMPLE_PUZZLE.replacen("1.", "18", 1);
    let results = cluesat(&["check", "--minimal", "--json", &padded]).exits(1).results();
    assert!(results[0]["redundant"].as_array().unwrap().contains(&json!("r1c2=8")));
}

#[test]
fn each_verdict_follows_its_puzzle_and_clashing_clues_are_no_error() {
    for engine in ENGINES {
        let run = cluesat(&["check", "--engine", engine, EXAMPLE_PUZZLE, EMPTY, CLASHING]).exits(1);
        let expected = format!("{EXAMPLE_PUZZLE} unique\n{EMPTY} multiple\n{CLASHING} none\n");
        assert_eq!((run.stdout, run.stderr), (expected, String::new()));
    }
}

#[test]
fn the_empty_board_of_size_4_has_288_solutions() {
    for engine in ENGINES {
        let counted = cluesat(&["count", "--json", "--engine", engine, EMPTY]).exits(0).results();
        assert_eq!((&counted[0]["count"], &counted[0]["complete"]), (&json!("288"), &json!(true)));
        let listed = cluesat(&["solve", "--all", "--engine", engine, EMPTY]).exits(0);
        assert_eq!((listed.lines().len(), listed.lines().iter().unique().count()), (288, 288));
    }
    let limited = cluesat(&["count", "--json", "--limit", "7", EMPTY]).exits(0).results();
    assert_eq!((&limited[0]["count"], &limited[0]["complete"]), (&json!("7"), &json!(false)));
}

#[test]
fn minimize_gives_the_same_minimal_puzzle_under_every_engine() {
    let minimized = |engine| {
        cluesat(&["minimize", "--seed", "5", "--engine", engine, EXAMPLE_GRID]).exits(0).stdout
    };
    let puzzle = ENGINES.map(minimized).into_iter().all_equal_value().unwrap();
    let checked = cluesat_with_input(&words("check --minimal --json"), puzzle).exits(0);
    assert_eq!(checked.results()[0]["solution"], EXAMPLE_GRID);
}

#[test]
fn a_bad_line_is_reported_with_its_place_and_the_others_are_answered() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("set.txt");
    fs::write(&file, format!("{EXAMPLE_PUZZLE}\n{}\n{EXAMPLE_PUZZLE}\n", &EXAMPLE_PUZZLE[1..]))
        .unwrap();
    let run = cluesat(&["check", "--json", arg(&file)]).exits(2).says("set.txt, line 2");
    assert_eq!((run.results().len(), &run.objects("error")[0]["line"]), (2, &json!(2)));
}

#[test]
fn results_keep_the_order_of_the_input_on_any_number_of_threads() {
    let grids = cluesat(&["solve", "--all", EMPTY]).exits(0).stdout.repeat(20);
    for threads in ["1", "7"] {
        assert_eq!(
            cluesat_with_input(&["solve", "--threads", threads], grids.clone()).exits(0).stdout,
            grids
        );
    }
}

#[test]
fn rules_travel_down_a_pipe() {
    let grids = cluesat(&["solve", "--all", "--variant", "x", EMPTY]).exits(0).stdout;
    let checked = cluesat_with_input(&["check", "--json"], grids).exits(0).results();
    assert_eq!((checked.len(), &checked[47]["rules"]["variants"]), (48, &json!(["x"])));
}

#[test]
fn a_count_that_runs_out_of_time_is_not_complete() {
    let run = cluesat(&["count", "--json", "--timeout", "0.05", &".".repeat(81)]).exits(3);
    assert_eq!(run.results()[0]["complete"], false);
}

#[test]
fn a_closed_pipe_ends_the_program_quietly() {
    let empty = ".".repeat(81);
    for args in [["solve", "--all", &empty], ["grids", "--size", "8"]] {
        let mut child =
            command(&args).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        child.stdout.take().unwrap().read_exact(&mut [0; 64]).unwrap();
        assert_eq!(Run::from(child.wait_with_output().unwrap()).exits(0).stderr, "");
    }
}

#[cfg(unix)]
#[test]
fn a_failed_write_leaves_the_old_file_and_nothing_else() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("grids.txt");
    fs::write(&file, "old").unwrap();
    let args = ["solve", "--all", "--limit", "5000", &".".repeat(81), "-o", arg(&file)];
    crate::support::cluesat_with_small_disk(&args).exits(2).says("grids.txt");
    assert_eq!(fs::read_to_string(&file).unwrap(), "old");
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
}

#[test]
fn an_input_is_replaced_only_by_all_of_its_content() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("set.txt");
    let faulty = format!("{EXAMPLE_PUZZLE}\n{}\n", &EXAMPLE_PUZZLE[1..]);
    fs::write(&file, &faulty).unwrap();
    for command in ["solve", "convert --to line", "convert --to svg"] {
        cluesat(&[&words(command)[..], &[arg(&file), "-o", arg(&file)]].concat()).exits(2);
        assert_eq!(fs::read_to_string(&file).unwrap(), faulty, "{command}");
    }
    fs::write(&file, EXAMPLE_PUZZLE).unwrap();
    cluesat(&["solve", arg(&file), "-o", arg(&file)]).exits(2);
    cluesat(&["convert", "--solution", arg(&file), "-o", arg(&file)]).exits(0);
    assert!(fs::read_to_string(&file).unwrap().contains(EXAMPLE_GRID));
}
