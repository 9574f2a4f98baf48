//! `encode` and `decode`, with the library's varisat as the solver between them.

use std::fs;
use std::io::Read;
use std::path::Path;

use cluesat::cnf::{ClauseSink, Formula, Lit};
use cluesat::engine::sat::Varisat;
use cluesat::model::Budget;
use itertools::Itertools;
use serde_json::{Value, json};
use tempfile::tempdir;

use crate::support::{EXAMPLE_GRID, EXAMPLE_PUZZLE, Run, arg, cluesat, cluesat_with_input};

const UNIQUE: &str = "..1.3.....32....";
const MULTIPLE: &str = "12..3...........";
const UNSOLVABLE: &str = "123....4........";

fn encode(args: &[&str]) -> String {
    cluesat(&[&["encode"], args].concat()).exits(0).stdout
}

/// What a competition solver would print.
pub fn answer(dimacs: &str) -> String {
    let formula = Formula::read_dimacs(dimacs.as_bytes()).unwrap();
    let mut solver = Varisat::new(&Budget::unlimited());
    formula.emit(&mut solver);
    let Some(model) = solver.solve(&[]).unwrap() else { return "s UNSATISFIABLE\n".into() };
    let lits = (1..=formula.variable_count()).map(Lit::positive);
    let mut values = lits.map(|lit| if model.holds(lit) { lit } else { !lit });
    format!("s SATISFIABLE\nv {} 0\n", values.join(" "))
}

fn decode(dimacs: &str, answer: &str, flags: &[&str]) -> Run {
    let folder = tempdir().unwrap();
    let path = folder.path().join("formula.cnf");
    fs::write(&path, dimacs).unwrap();
    cluesat_with_input(&[&["decode", arg(&path), "-"], flags].concat(), answer)
}

fn round_trip(args: &[&str]) -> Run {
    let dimacs = encode(args);
    decode(&dimacs, &answer(&dimacs), &["--json"])
}

fn index(folder: &Path) -> Value {
    serde_json::from_slice(&fs::read(folder.join("index.json")).unwrap()).unwrap()
}

#[test]
fn the_examples_are_what_their_commands_write() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("cnf");
    let readme = fs::read_to_string(folder.join("README.md")).unwrap();
    let mut checked = Vec::new();
    for command in readme.lines().filter_map(|line| line.strip_prefix("cluesat encode ")) {
        let (args, file) = command.split_once(" -o cnf/").unwrap();
        let stored = fs::read_to_string(folder.join(file)).unwrap();
        assert!(encode(&args.split(' ').collect_vec()) == stored, "{file} is out of date");
        checked.push(file.to_owned());
    }
    let files = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().file_name());
    let files = files.map(|name| name.into_string().unwrap()).filter(|name| name != "README.md");
    assert_eq!(files.sorted().collect_vec(), checked.into_iter().sorted().collect_vec());
}

#[test]
fn each_question_decodes_to_its_verdict() {
    for clues in ["units", "reduce"] {
        let ask =
            |question, puzzle| round_trip(&["--clues", clues, "--question", question, puzzle]);
        for (question, verdict) in [("solve", "solved"), ("unique", "unique")] {
            let result = &ask(question, EXAMPLE_PUZZLE).exits(0).results()[0];
            assert_eq!([&result["verdict"], &result["solution"]], [verdict, EXAMPLE_GRID]);
            assert_eq!(ask(question, UNSOLVABLE).exits(1).results()[0]["verdict"], "none");
        }
        let result = &ask("unique", MULTIPLE).exits(1).results()[0];
        assert_eq!([&result["verdict"], &result["solutions"][0]], ["multiple", "1234341221434321"]);
        assert_ne!(result["solution"], result["solutions"][0]);
        assert_eq!(ask("unique", EXAMPLE_GRID).exits(0).results()[0]["verdict"], "unique");
    }
}

#[test]
fn the_header_carries_rules_pencilmarks_and_options() {
    let marks = format!(".2....3..2.4{}", "1234".repeat(13));
    let flags = ["--size", "4", "--variant", "x", "--encoding", "triad", "--amo", "bitwise"];
    let result = &round_trip(&[&flags[..], &[&marks]].concat()).exits(0).results()[0];
    assert_eq!((&result["puzzle"], &result["rules"]["variants"]), (&json!(marks), &json!(["x"])));
    assert!(result["solution"].as_str().unwrap().starts_with("2341"));
}

#[test]
fn a_solution_comes_back_in_the_puzzles_symbols() {
    let run = round_trip(&["--alphabet", "A-D", "..A.C.....CB...."]).exits(0);
    assert_eq!(run.results()[0]["solution"], "DBACCABDADCBBCDA");
}

#[test]
fn uniqueness_of_an_unsolvable_puzzle_is_flagged() {
    let run = cluesat(&["encode", "--question", "unique", UNSOLVABLE]).exits(0).says("no solution");
    assert!(run.stdout.contains("c cluesat unsolvable "));
}

#[test]
fn a_false_or_foreign_answer_gives_no_verdict() {
    let dimacs = encode(&[UNIQUE]);
    let foreign = |args: &[&str]| answer(&encode(args));
    for (answer, cause) in [
        (String::new(), "no verdict"),
        (answer(&dimacs).replace(" 0\n", ""), "cut short"),
        (foreign(&[MULTIPLE]), "answers another formula"),
        (foreign(&[EXAMPLE_PUZZLE]), "answers another formula"),
        (foreign(&["--clues", "reduce", UNIQUE]), "answers another formula"),
        (foreign(&["--question", "unique", UNIQUE]), "the formula has a model"),
    ] {
        assert_eq!(decode(&dimacs, &answer, &[]).exits(2).says(cause).stdout, "");
    }
    let dimacs = encode(&["--question", "unique", MULTIPLE]);
    decode(&dimacs, "UNSAT", &[]).exits(2).says("the formula has a model");
    assert!(decode(&dimacs, "UNSAT", &["--trust-solver"]).exits(0).stdout.ends_with(" unique\n"));
    assert_eq!(decode(&dimacs, "c UNKNOWN", &[]).exits(3).stdout, format!("{MULTIPLE} unknown\n"));
}

#[test]
fn a_damaged_formula_is_refused() {
    let dimacs = encode(&["--question", "unique", "--clues", "reduce", UNIQUE]);
    let (header, clauses) = dimacs.split_at(dimacs.find("p cnf").unwrap());
    for (damaged, cause) in [
        (clauses.to_owned(), "no `c cluesat` header"),
        (dimacs.replace("format 1", "format 2"), "version 2"),
        (dimacs.replace("map r1c1 ", "map r1c2 "), "`map` does not go with"),
        (dimacs.replace("\"size\":4", "\"size\":3"), "`rules` is unreadable"),
        (dimacs[..dimacs.len() - 3].to_owned(), "does not end in 0"),
        (format!("{header}p cnf 1 2\n1 0\n-1 0\n"), "says nothing about the puzzle"),
    ] {
        decode(&damaged, "s UNSATISFIABLE", &["--trust-solver"]).exits(2).says(cause);
    }
}

#[test]
fn stats_count_each_family_and_write_no_formula() {
    let run =
        cluesat(&["encode", "--size", "9", "--keep-duplicates", "--stats", "--json"]).exits(0);
    let [result] = run.results().try_into().unwrap();
    assert_eq!([&result["variables"], &result["clauses"]], [729, 11_988]);
    assert_eq!(result["families"][1], json!({"name": "cell_amo", "variables": 0, "clauses": 2916}));
}

#[test]
fn a_gz_name_is_compressed_and_decodes() {
    let folder = tempdir().unwrap();
    let path = folder.path().join("puzzle.cnf.gz");
    assert_eq!(encode(&[EXAMPLE_PUZZLE, "-o", arg(&path)]), "");
    let (packed, mut dimacs) = (fs::read(&path).unwrap(), String::new());
    flate2::read::GzDecoder::new(packed.as_slice()).read_to_string(&mut dimacs).unwrap();
    assert!(dimacs == encode(&[EXAMPLE_PUZZLE]));
    let run = cluesat_with_input(&["decode", arg(&path), "-"], answer(&dimacs)).exits(0);
    assert_eq!(run.lines(), [EXAMPLE_GRID]);
}

#[test]
fn a_refused_or_stopped_export_leaves_the_old_file() {
    let folder = tempdir().unwrap();
    let path = folder.path().join("kept.cnf");
    fs::write(&path, "old").unwrap();
    cluesat(&["encode", UNIQUE, MULTIPLE, "-o", arg(&path)]).exits(2).says("--out DIR");
    cluesat(&["encode", UNIQUE, "--timeout", "0", "-o", arg(&path)]).exits(3);
    assert_eq!(fs::read_to_string(&path).unwrap(), "old");
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
}

#[test]
fn many_puzzles_go_to_a_folder_with_an_index() {
    let temporary = tempdir().unwrap();
    let folder = temporary.path().join("formulas");
    let export = |input: String| cluesat_with_input(&["encode", "--out", arg(&folder)], input);
    export(format!("{UNIQUE}\n{}\n{EXAMPLE_PUZZLE}\n", &EXAMPLE_GRID[1..])).exits(2).says("line 2");
    let listed = index(&folder);
    assert_eq!(listed["complete"], false);
    for (entry, puzzle) in
        listed["formulas"].as_array().unwrap().iter().zip_eq([UNIQUE, EXAMPLE_PUZZLE])
    {
        let stored = fs::read_to_string(folder.join(entry["file"].as_str().unwrap())).unwrap();
        assert!(entry["puzzle"] == puzzle && stored == encode(&[puzzle]));
    }

    export(String::new()).exits(2);
    assert_eq!(index(&folder), listed);
    export(MULTIPLE.into()).exits(0);
    assert_eq!(index(&folder)["complete"], true);
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 2);

    export(format!("{UNIQUE}\n").repeat(40)).exits(0);
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 41);

    fs::write(folder.join("index.json"), "mine").unwrap();
    export(UNIQUE.into()).exits(2).says("did not write");
}

#[test]
fn a_counter_that_follows_the_projection_counts_solutions() {
    let lines = |dimacs: &str, prefix: &str| {
        dimacs.lines().filter_map(|line| line.strip_prefix(prefix).map(String::from)).collect_vec()
    };
    let plain = encode(&["--size", "4"]);
    assert!(lines(&plain, "c p show").is_empty() && lines(&plain, "c ind").is_empty());
    for (flags, prefix, other) in
        [(&[][..], "c p show ", "c ind"), (&["--projection", "ind"], "c ind ", "c p show")]
    {
        let dimacs = encode(&[&["--size", "4", "--amo", "sequential"], flags].concat());
        let [shown] = lines(&dimacs, prefix).try_into().unwrap();
        assert!(lines(&dimacs, other).is_empty());
        let shown = shown.split(' ').filter_map(|word| Lit::from_dimacs(word.parse().unwrap()));
        let (mut solver, mut models) = (Varisat::new(&Budget::unlimited()), 0);
        Formula::read_dimacs(dimacs.as_bytes()).unwrap().emit(&mut solver);
        while let Some(model) = solver.solve(&[]).unwrap() {
            let other = |lit| if model.holds(lit) { !lit } else { lit };
            solver.add_clause(&shown.clone().map(other).collect_vec());
            models += 1;
        }
        assert_eq!(models, 288);
    }
    let large = encode(&["--size", "9", "--amo", "sequential"]);
    assert_eq!(lines(&large, "c p show "), [(1..=729).chain([0]).join(" ")]);
}

#[test]
fn a_piped_puzzle_is_used_and_only_silence_means_the_empty_board() {
    for flags in [["--size", "4"], ["--box", "2x2"]] {
        let piped = |command, input| cluesat_with_input(&[&[command], &flags[..]].concat(), input);
        assert_eq!(piped("encode", UNIQUE).exits(0).stdout, encode(&[UNIQUE]));
        assert_eq!(piped("count", UNIQUE).exits(0).stdout, format!("{UNIQUE} 1\n"));
        assert_eq!(piped("encode", "").says("empty 4×4").stdout, encode(&[&".".repeat(16)]));
        assert!(piped("count", "").exits(0).says("empty 4×4").stdout.ends_with(" 288\n"));
    }
    cluesat(&["encode", "--variant", "x"]).exits(0).says("empty 9×9");
    cluesat(&["encode"]).exits(2);
}

#[cfg(unix)]
#[test]
fn glucose_clasp_and_pysat_are_understood() {
    let dimacs = encode(&[UNIQUE]);
    let model = answer(&dimacs).replace("s SATISFIABLE\nv ", "").replace(" 0\n", "");
    let list = format!("[{}]\n", model.replace(' ', ", "));
    for answer in [format!("{model} 0\n"), list] {
        let run = decode(&format!("{dimacs}%\n0\n"), &answer, &[]).exits(0);
        assert_eq!(run.lines(), ["4213312414322341"]);
    }
    for script in [
        format!(r#"echo SAT; [ -z "$1" ] || echo {model} 0 > "$1"; exit 10"#),
        format!("echo v {model} 0; echo s SATISFIABLE; exit 30"),
    ] {
        let solver = shell_words::join(["sh", "-c", &script]);
        let run = cluesat(&["solve", UNIQUE, "--clues", "units", "--solver-cmd", &solver]);
        assert_eq!(run.exits(0).lines(), ["4213312414322341"]);
    }
}

#[test]
fn an_export_leaves_a_subfolder_that_only_has_the_name_of_its_stage() {
    let folder = tempdir().unwrap();
    let (outer, inner) = (folder.path(), &folder.path().join("partial"));
    let export = |out, inputs: &[&str]| cluesat(&[&["encode", "--out", arg(out)], inputs].concat());
    export(outer, &[UNIQUE]).exits(0);
    export(inner, &[MULTIPLE, "missing.txt"]).exits(2);
    let before = index(inner);
    export(outer, &[UNSOLVABLE, "missing.txt"]).exits(2).says("partial.2");
    export(outer, &[UNSOLVABLE]).exits(0);
    assert_eq!(cluesat::store::file_names(outer).unwrap(), ["000001.cnf", "index.json", "partial"]);
    assert_eq!(index(inner), before);
    assert!(fs::read_to_string(inner.join("000001.cnf")).unwrap() == encode(&[MULTIPLE]));
}

#[test]
fn a_failed_export_leaves_the_earlier_one() {
    let folder = tempdir().unwrap();
    let export =
        |inputs: &[&str]| cluesat(&[&["encode", "--out", arg(folder.path())], inputs].concat());
    export(&[UNIQUE, MULTIPLE]).exits(0);
    let before = index(folder.path());
    assert!(
        export(&[UNSOLVABLE, "missing.txt"])
            .exits(2)
            .says("earlier export stays")
            .stdout
            .contains("partial")
    );
    assert_eq!(
        (index(folder.path()), &index(&folder.path().join("partial"))["complete"]),
        (before, &json!(false))
    );
    assert!(fs::read_to_string(folder.path().join("000001.cnf")).unwrap() == encode(&[UNIQUE]));

    assert!(!export(&[MULTIPLE, "--xz"]).exits(0).stdout.contains("partial"));
    assert_eq!(cluesat::store::file_names(folder.path()).unwrap(), ["000001.cnf.xz", "index.json"]);
    let formula = folder.path().join("000001.cnf.xz");
    cluesat_with_input(&["decode", arg(&formula)], answer(&encode(&[MULTIPLE]))).exits(0);
}
