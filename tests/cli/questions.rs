//! `validate`, and what `encode` writes for other people's solvers.

use std::collections::BTreeSet;
use std::fs;

use cluesat::cnf::Formula;
use cluesat::encode::read_formula;
use cluesat::engine::sat::Varisat;
use cluesat::model::Budget;
use itertools::Itertools;
use serde_json::{Value, json};
use sha2::{Digest, Sha256};
use tempfile::TempDir;

use crate::support::{Run, arg, cluesat, cluesat_with_input, words};

const UNIQUE: &str = "..1.3.....32....";
const GRID: &str = "4213312414322341";

fn run(line: &str) -> Run {
    cluesat(&words(line))
}

fn piped(input: impl Into<Vec<u8>>, line: &str) -> Run {
    cluesat_with_input(&words(line), input)
}

/// The clauses that `encode` writes, changed by `edit` and with no header.
fn bare(flags: &str, edit: impl FnOnce(&mut Vec<Vec<i32>>)) -> Vec<u8> {
    let formula = Formula::read_dimacs(run(&format!("encode {flags}")).exits(0).stdout.as_bytes());
    let numbers = |clause: &[cluesat::cnf::Lit]| clause.iter().map(|lit| lit.to_dimacs()).collect();
    let (mut clauses, mut text) = (formula.unwrap().clauses().map(numbers).collect(), Vec::new());
    edit(&mut clauses);
    Formula::from_numbers(clauses).unwrap().write_dimacs(&mut text).unwrap();
    text
}

/// Every grid that an export allows.
fn grids(export: &str) -> Vec<String> {
    let (formula, encoder) = read_formula(export.as_bytes()).unwrap();
    let (encoder, mut solver) = (encoder.unwrap(), Varisat::new(&Budget::unlimited()));
    formula.emit(&mut solver);
    let next = || {
        let grid = encoder.decode(&solver.solve(&[]).unwrap()?).unwrap();
        encoder.forbid(&grid, &mut solver);
        Some(grid.to_string())
    };
    std::iter::from_fn(next).collect()
}

#[test]
fn validate_gives_each_verdict_its_exit_code() {
    let result =
        |text, code| piped(text, "validate - --size 4 --json").exits(code).results().remove(0);
    let right = result(bare("--size 4 --amo sequential", |_| {}), 0);
    assert_eq!(
        [&right["sound"], &right["complete"], &right["counterexample"]],
        [&json!(true), &json!(true), &Value::Null]
    );
    assert_eq!(right["propagates"]["hidden_singles"]["found"], true);
    assert_eq!(right["propagates"]["locked_candidates"]["found"], false);

    let loose = result(bare("--size 4 --encoding minimal", |clauses| drop(clauses.remove(0))), 1);
    assert_eq!(
        (&loose["sound"], &loose["counterexample"]["breaks"]),
        (&json!(false), &json!("r1c1 has no digit"))
    );
    let tight = result(bare("--size 4", |clauses| clauses.insert(2, vec![-1, -6])), 1);
    assert_eq!(tight["counterexample"]["clauses"], json!([{"number": 3, "literals": [-1, -6]}]));
    assert!(tight["counterexample"]["board"].as_str().unwrap().starts_with("12"));

    let text = bare(UNIQUE, |_| {});
    assert_eq!(
        piped(text.clone(), &format!("validate - {UNIQUE}")).exits(0).lines()[..2],
        ["sound: yes", "complete: yes"]
    );
    piped(text.clone(), "validate -").exits(2).says("name a puzzle");
    piped(text, "validate - --size 9").exits(2).says("the map does not fit");
}

#[test]
fn validate_follows_our_header_or_a_map_file() {
    let flags = format!("{UNIQUE} --clues reduce --amo product --shuffle --seed 3");
    let export = run(&format!("encode {flags} --question unique")).exits(0).stdout;
    piped(export.clone(), "validate -").exits(0);

    let folder = TempDir::new().unwrap();
    let (path, lines) = (folder.path().join("map"), export.lines());
    let validate = format!("validate - {UNIQUE} --map {}", arg(&path));
    fs::write(&path, lines.filter_map(|line| line.strip_prefix("c cluesat map ")).join("\r\n"))
        .unwrap();
    piped(bare(&flags, |_| {}), &validate).exits(0);
    fs::write(&path, "row,column,digit,variable\n1,1,1,1\n0,1,1,2\n").unwrap();
    piped(bare(&flags, |_| {}), &validate).exits(2).says("line 3: \"r0c1\" is not a cell");
}

#[test]
fn breaking_symmetry_keeps_each_class_and_little_else() {
    for flags in ["--size 4", "--size 4 --variant latin", "1...............", "1.........1....."] {
        let [all, kept] = ["", "--break-symmetry --shuffle"]
            .map(|more| run(&format!("encode {flags} {more}")).exits(0).stdout);
        assert!(kept.contains("c cluesat symmetry broken") && !all.contains("symmetry"));
        let rules = if flags.starts_with("--") { flags } else { "" };
        let classes = |grids: &[String]| -> BTreeSet<String> {
            let forms = piped(grids.join("\n"), &format!("canon {rules}")).exits(0);
            forms.lines().into_iter().map(|line| line[..16].to_owned()).collect()
        };
        let (all, kept) = (grids(&all), grids(&kept));
        assert_eq!(classes(&kept), classes(&all), "{flags}");
        assert!(kept.len() * 5 < all.len() && kept.contains(all.iter().min().unwrap()), "{flags}");
    }
    run("encode --size 4 --break-symmetry --question unique").exits(2).says("hides solutions");
}

#[test]
fn a_stated_solution_is_forbidden_without_solving() {
    let board = run("generate --size 36 --given 0.48 --balanced --json --seed 1").exits(0);
    let (made, ask) =
        (board.results().remove(0), "encode --question unique --clues reduce --forbid stated");
    assert_eq!(made["clues"], 622);
    let forbidden = format!("c cluesat forbidden {}", made["solution"].as_str().unwrap());
    assert!(piped(board.stdout, ask).exits(0).lines().contains(&forbidden.as_str()));

    let stating = |solution| json!({"puzzle": UNIQUE, "solution": solution}).to_string();
    piped(stating("1234341221434321"), ask).exits(2).says("the stated solution is wrong");
    piped(stating("4213312414322314"), ask).exits(2).says("the stated solution is wrong");
    piped(UNIQUE, ask).exits(2).says("states no solution");
    run("generate --given 48").exits(2).says("from 0 to 1");
}

#[test]
fn the_index_has_hashes_and_the_statuses_that_are_known() {
    let folder = TempDir::new().unwrap();
    let index = |flags: &str| {
        let input = format!("{UNIQUE}\n12..............\n11..............\n");
        piped(input, &format!("encode --out {} {flags}", arg(folder.path()))).exits(0);
        let index: Value =
            serde_json::from_slice(&fs::read(folder.path().join("index.json")).unwrap()).unwrap();
        for entry in index["formulas"].as_array().unwrap() {
            let bytes = fs::read(folder.path().join(entry["file"].as_str().unwrap())).unwrap();
            assert_eq!(entry["sha256"], format!("{:02x}", Sha256::digest(bytes).iter().format("")));
        }
        json!([0, 1, 2].map(|at| &index["formulas"][at]["status"]))
    };
    assert_eq!(
        index("--question unique"),
        json!(["unsatisfiable", "satisfiable", "unsatisfiable"])
    );
    assert_eq!(index(""), json!([null, null, null]));
}

#[test]
fn answers_about_the_fewest_clues_are_checked() {
    let folder = TempDir::new().unwrap();
    let export = |name: &str, flags: &str| {
        let path = folder.path().join(name);
        run(&format!("encode --question fewest {GRID} {flags} -o {}", arg(&path))).exits(0);
        format!("decode {} -", arg(&path))
    };
    for (name, values) in [("f.wcnf", "3 5 11 12"), ("f.opb.gz", "x3 x5 x11 x12")] {
        let decode = export(name, "");
        let unique = piped(format!("s OPTIMUM FOUND\nv {values}"), &decode).exits(0);
        assert_eq!(unique.lines(), [format!("{UNIQUE} unique clues=4 optimal")]);
        piped("s OPTIMUM FOUND\nv 3 5 11", &decode).exits(2).says("miss one of the sets");
    }
    assert!(
        fs::read_to_string(folder.path().join("f.wcnf")).unwrap().contains("optimum minimum\n")
    );

    let [three, four] =
        [3, 4].map(|most| export(&format!("{most}.qdimacs"), &format!("--max-clues {most}")));
    assert_eq!(piped("s cnf 0", &three).exits(1).lines(), [format!("{GRID} none")]);
    piped("s cnf 0", &format!("{three} --trust-solver")).exits(1);
    piped("s cnf 0", &four).exits(2).says("is unique");
    piped("s cnf 1\nV 1 0\nV 2 0", &four).exits(2).says("not unique");
    run(&format!("encode --question fewest {GRID} --to qdimacs"))
        .exits(2)
        .says("needs --max-clues");
    run("encode --question fewest 12.............. --to opb").exits(2).says("just one solution");
}
