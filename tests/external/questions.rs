//! Debian's `depqbf` and `clasp` on the fewest clues, and `validate` on every built-in 9×9 formula.

use std::process::Command;

use cluesat::cnf::Amo;
use cluesat::encode::Encoding;
use itertools::{Itertools, iproduct};
use serde_json::Value;
use tempfile::TempDir;

use crate::support::{arg, cluesat, cluesat_with_input, words};

/// Exports the question, has a solver answer it, and decodes that on its word alone.
#[track_caller]
fn through(question: &str, form: &str, solver: &str, code: i32) -> Value {
    let folder = TempDir::new().unwrap();
    let (path, solver) = (folder.path().join(format!("fewest.{form}")), words(solver));
    cluesat(&words(&format!("encode --question fewest {question} -o {}", arg(&path)))).exits(0);
    let answer = Command::new(solver[0]).args(&solver[1..]).arg(&path).output();
    let decode = ["decode", "--json", "--trust-solver", arg(&path)];
    let decoded = cluesat_with_input(&decode, answer.expect("the solver is installed").stdout);
    decoded.exits(code).results().remove(0)
}

#[test]
fn depqbf_finds_that_a_4x4_grid_needs_four_clues() {
    let ask = |most, code| {
        through(&format!("1234341221434321 --max-clues {most}"), "qdimacs", "depqbf --qdo", code)
    };
    assert_eq!(ask(3, 1)["verdict"], "none");
    assert_eq!(ask(4, 0)["clues"], 4);
}

#[test]
fn clasp_finds_the_minimum_of_a_6x6_grid() {
    const GRID: &str = "563421412365621543345612234156156234";
    assert_eq!(cluesat(&["search", "minimum", "--json", GRID]).exits(0).results()[0]["upper"], 8);
    for form in ["wcnf", "opb"] {
        let best = through(GRID, form, "clasp --opt-strategy=usc", 0);
        assert!(best["clues"] == 8 && best["optimal"] == true, "{best}");
    }
}

#[test]
fn every_built_in_9x9_formula_validates_without_its_header() {
    for (encoding, amo) in iproduct!(Encoding::ALL, Amo::ALL) {
        let export = cluesat(&words(&format!("encode --size 9 --encoding {encoding} --amo {amo}")));
        let bare = export.stdout.lines().filter(|line| !line.starts_with('c')).join("\n");
        cluesat_with_input(&words("validate - --size 9"), bare).exits(0);
    }
}
