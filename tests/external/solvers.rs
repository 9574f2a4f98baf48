//! Debian's `cadical`, `minisat`, `picosat`, `clasp` and `cryptominisat5`, and the SAT side on the corpus.

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use itertools::{Itertools, iproduct};
use tempfile::TempDir;

use crate::corpus;
use crate::support::{EXAMPLE_GRID, EXAMPLE_PUZZLE, Run, arg, cluesat, cluesat_with_input};

const ENCODINGS: [&str; 4] = ["minimal", "efficient", "extended", "triad"];
const AMOS: [&str; 6] = ["pairwise", "sequential", "commander", "product", "bimander", "bitwise"];
const SOLVERS: [&str; 4] = ["cadical", "minisat", "picosat", "cryptominisat5"];
const MULTIPLE: &str = "12..3...........";
const UNSOLVABLE: &str = "123....4........";

/// An exported formula in a folder of its own.
struct Export(TempDir);

impl Export {
    fn new(args: &[&str]) -> Self {
        let export = Self(TempDir::new().unwrap());
        cluesat(&[&["encode", "-o", arg(&export.formula())], args].concat()).exits(0);
        export
    }

    fn formula(&self) -> PathBuf {
        self.0.path().join("formula.cnf")
    }

    /// Runs a solver, expects its exit code, and decodes its answer on its word alone.
    #[track_caller]
    fn through(&self, solver: &[&str], code: i32) -> Run {
        let result = self.0.path().join("result");
        let mut command = Command::new(solver[0]);
        command.args(&solver[1..]).arg(self.formula());
        command.args((solver[0] == "minisat").then_some(&result));
        let run = Run::from(command.output().expect("the solver is installed")).exits(code);
        let answer =
            if solver[0] == "minisat" { fs::read(result).unwrap() } else { run.stdout.into() };
        cluesat_with_input(&["decode", "--trust-solver", arg(&self.formula())], answer)
    }
}

fn verdicts(args: &[&str]) -> Vec<String> {
    let results = cluesat(&[args, &["--json"]].concat()).results();
    results.iter().map(|result| result["verdict"].as_str().unwrap_or("solved").into()).collect()
}

#[test]
fn every_combination_goes_through_cadical_and_back() {
    for (encoding, amo, clues) in iproduct!(ENCODINGS, AMOS, ["units", "reduce"]) {
        let flags = ["--encoding", encoding, "--amo", amo, "--clues", clues];
        for repeats in
            [&[][..], &["--keep-duplicates"]].iter().take(1 + usize::from(amo == "pairwise"))
        {
            let export = |args: &[&str]| Export::new(&[&flags, *repeats, args].concat());
            let solved = export(&[EXAMPLE_PUZZLE]).through(&["cadical"], 10);
            assert_eq!(solved.exits(0).lines(), [EXAMPLE_GRID], "{flags:?}");
            let unique =
                export(&["--question", "unique", EXAMPLE_PUZZLE]).through(&["cadical"], 20);
            assert_eq!(unique.exits(0).lines(), [format!("{EXAMPLE_GRID} unique")], "{flags:?}");
            let second = export(&["--question", "unique", MULTIPLE]).through(&["cadical"], 10);
            assert!(second.exits(1).stdout.ends_with(" multiple\n"), "{flags:?}");
        }
    }
}

#[test]
fn each_solvers_saved_answer_decodes() {
    for (solver, clues) in iproduct!(SOLVERS, ["units", "reduce"]) {
        for (question, puzzle, code, ending) in [
            ("solve", EXAMPLE_PUZZLE, 10, EXAMPLE_GRID),
            ("solve", EXAMPLE_GRID, 10, EXAMPLE_GRID),
            ("unique", EXAMPLE_PUZZLE, 20, " unique"),
            ("unique", EXAMPLE_GRID, 20, " unique"),
            ("unique", MULTIPLE, 10, " multiple"),
            ("unique", UNSOLVABLE, 20, " none"),
        ] {
            let export = Export::new(&["--clues", clues, "--question", question, puzzle]);
            let run = export.through(&[solver], code);
            assert!(run.stdout.trim_end().ends_with(ending), "{solver} {clues} {question} {run:?}");
        }
    }
}

#[test]
fn lists_of_models_decode() {
    let listed = Export::new(&["--size", "4"]).through(&["picosat", "--all"], 20);
    assert_eq!(listed.exits(0).lines().iter().unique().count(), 288);
}

#[test]
fn the_empty_4x4_board_has_288_projected_models_for_an_old_cryptominisat() {
    for amo in ["sequential", "bitwise"] {
        let export = Export::new(&["--size", "4", "--amo", amo, "--projection", "ind"]);
        let mut solver = Command::new("cryptominisat5");
        let listed =
            Run::from(solver.args(["--maxsol", "1000"]).arg(export.formula()).output().unwrap());
        assert_eq!(listed.lines().iter().filter(|line| **line == "s SATISFIABLE").count(), 288);
        assert_eq!(export.through(&["cryptominisat5", "--maxsol", "1000"], 20).lines().len(), 288);
    }
}

#[test]
fn each_solver_works_as_a_solver_command() {
    let listing = ["picosat --all", "cryptominisat5 --maxsol 5", "env minisat", "clasp"];
    for solver in SOLVERS.into_iter().chain(listing) {
        let puzzles = [EXAMPLE_PUZZLE, EXAMPLE_GRID, MULTIPLE, UNSOLVABLE];
        let found = verdicts(
            &[&["check", "--solver-cmd", solver, "--trust-solver"], &puzzles[..]].concat(),
        );
        assert_eq!(found, ["unique", "unique", "multiple", "none"], "{solver}");
    }
    let minimize = ["minimize", "--seed", "1", "1234341221434321"];
    for solver in SOLVERS {
        let run = cluesat(&[&minimize[..], &["--solver-cmd", solver]].concat()).exits(0);
        assert_eq!(run.stdout, cluesat(&minimize).stdout, "{solver}");
    }
}

#[test]
fn a_solver_at_its_limit_or_a_timeout_gives_unknown() {
    let boards = fs::read_to_string(corpus("large/25x25.txt")).unwrap();
    let hard = boards.lines().next().unwrap();
    for solver in ["cadical -c 10", "picosat -l 10", "cryptominisat5 --maxconfl 10"] {
        assert_eq!(verdicts(&["check", "--solver-cmd", solver, hard]), ["unknown"], "{solver}");
    }
    for flags in [["--solver-cmd", "minisat"], ["--engine", "varisat"], ["--engine", "auto"]] {
        assert_eq!(
            verdicts(&[&["check", "--timeout", "0.05", hard], &flags[..]].concat()),
            ["unknown"]
        );
    }
}

#[test]
fn unit_propagation_solves_the_published_share_of_17_clue_puzzles() {
    for (encoding, published) in [("extended", 21_905), ("minimal", 0)] {
        let flags = ["--engine", "propagation", "--encoding", encoding, "--clues", "reduce"];
        let found = verdicts(&[&["solve", &corpus("17clue.txt")], &flags[..]].concat());
        let counts = found.iter().map(String::as_str).counts();
        assert_eq!(
            (counts.get("solved").unwrap_or(&0), counts["unknown"]),
            (&published, 49_158 - published)
        );
    }
}

#[test]
fn the_large_and_pencilmark_collections_are_unique() {
    for (name, count, engine) in [
        ("large/16x16.txt", 55, "auto"),
        ("large/16x16.txt", 55, "varisat"),
        ("large/25x25.txt", 18, "auto"),
        ("pencilmark_86clue.txt", 200, "auto"),
    ] {
        assert_eq!(
            verdicts(&["check", "--engine", engine, &corpus(name)]),
            vec!["unique"; count],
            "{name}"
        );
    }
}

#[test]
fn an_81x81_export_runs_in_100_mb() {
    let script = r#"ulimit -d 100000 && "$0" encode --size 81 --threads 1 | grep -c -v '^[cp]'"#;
    let run = Command::new("sh").args(["-c", script, env!("CARGO_BIN_EXE_cluesat")]).output();
    let lines: u64 = Run::from(run.unwrap()).exits(0).stdout.trim().parse().unwrap();
    let stats = cluesat(&["encode", "--size", "81", "--stats", "--json"]).results();
    assert_eq!((stats[0]["clauses"].as_u64(), lines / 100_000), (Some(lines), 808));
}
