//! Experiments with users' encoders, limits on memory, tables for a paper, and shards.
#![cfg(unix)]

use std::fs;
use std::ops::ControlFlow;

use cluesat::cnf::Amo;
use cluesat::encode::SharedEncode;
use cluesat::jobs::experiment::{Experiment, Run, Spec};
use cluesat::jobs::{Settings, Storage};
use itertools::Itertools;
use serde_json::{Value, json};

use crate::experiment::Lab;
use crate::support::{arg, cluesat};

const PROGRAM: &str = env!("CARGO_BIN_EXE_cluesat");

/// An encoder that puts our formula through a shell pipeline.
fn filtered(pipeline: &str) -> String {
    shell_words::join(["sh", "-c", &format!(r#""$0" encode | {pipeline}"#), PROGRAM])
}

fn row<'a>(rows: &'a [Value], configuration: &str) -> &'a Value {
    rows.iter().find(|row| row["configuration"] == configuration).unwrap()
}

#[test]
fn no_encoder_gets_a_place_that_it_did_not_earn() {
    let lab = Lab::new(json!({
        "puzzles": [{"name": "four", "rules": {"size": 4}, "count": 2, "given": [0, 1]}],
        "engines": ["varisat"],
        "encoders": {
            "right": filtered("grep -v '^c'"),
            "headed": shell_words::join([PROGRAM, "encode", "{puzzle}", "--rules", "{rules}", "--clues", "reduce"]),
            "loose": filtered("sed -e /^c/d -e 's/^-[0-9]* -[0-9]* 0$/1 -1 0/'"),
            "tight": filtered("sed -e /^c/d -e 's/^-1 -2 0$/0/'"),
            "crashes": "sh -c 'echo p cnf 64 0; echo out of ideas >&2; exit 7'",
            "babbles": "echo hello",
        },
    }));
    let run = lab.run(&["--json"]).exits(2).says("exit status: 7; it said \"out of ideas\"");
    let run = run.says("printed no DIMACS").says("wrong under loose").says("shuts out a solution");
    let rows = run.results();
    for row in &rows {
        let name = row["configuration"].as_str().unwrap();
        let is_right = ["extended", "right", "headed"].contains(&name);
        assert_eq!((row["solved"] == 2, row["median"].is_number()), (is_right, is_right), "{row}");
        assert_eq!(row["disqualified"], ["loose", "tight"].contains(&name));
        assert_eq!(row["par2"].is_null(), row["disqualified"] == true);
        assert_eq!(row["encoder_errors"] == 2, ["crashes", "babbles"].contains(&name));
    }
    let table = lab.read("table.md");
    assert!(table.contains("disqualified, wrong: 2") && table.contains("encoder failed: 2"));
    let plot = lab.read("cactus-four.svg");
    assert!(plot.contains("right") && !plot.contains("loose") && !plot.contains("tight"));
}

#[test]
fn an_encoder_that_hangs_times_out_and_is_not_kept_running() {
    let lab = Lab::new(
        json!({"engines": ["varisat"], "encoders": {"hangs": "sleep 600"}, "timeout": 0.2}),
    );
    let rows = lab.run(&["--json"]).exits(0).results();
    let hangs = row(&rows, "hangs");
    assert_eq!([&hangs["solved"], &hangs["timeouts"], &hangs["encoder_timeouts"]], [0, 3, 3]);
    assert!(hangs["median"].is_null() && hangs["par2"].as_f64() > Some(0.39));
    assert!(lab.read("table.md").contains("encoder timed out: 3"));
}

#[test]
fn an_encoder_that_is_wrong_once_loses_its_lucky_runs_too() {
    let lab = Lab::new(json!({
        "puzzles": [{"name": "lucky", "file": "grid.txt"}, {"name": "other", "file": "one.txt"}],
        "engines": ["varisat"],
        "encoders": {"stale": "cat grid.cnf"},
    }));
    let (grid, formula) = (lab.path("grid.txt"), lab.path("grid.cnf"));
    fs::write(&grid, "1234341221434321").unwrap();
    cluesat(&["encode", arg(&grid), "-o", arg(&formula)]).exits(0);
    let run = lab.run(&["--json"]).exits(1);
    assert!(lab.runs().iter().any(|run| run["encoder"] == "stale" && run["confirmed"] == true));
    assert_eq!(row(&run.results(), "stale")["solved"], 0);
    assert_eq!(run.summary()["virtual_best"], json!([]));

    fs::write(formula, "p cnf 0 0\n").unwrap();
    lab.run(&[]).exits(2).says("`encoders.stale` differs");
}

#[test]
fn the_tables_agree_with_the_runs_and_with_each_other() {
    let lab = Lab::new(json!({
        "puzzles": [{"name": "-a_b", "rules": {"size": 6}, "count": 8}],
        "solvers": {"quits": "sh -c 'echo c conflicts: 5; echo c UNKNOWN'"},
    }));
    let run = lab.run(&["--json"]).exits(0);
    let (rows, runs, best) = (run.results(), lab.runs(), &run.summary()["virtual_best"][0]);
    let number = |value: &Value| value.as_f64().unwrap();
    let solved = runs.iter().filter(|run| run["outcome"] == "solved");
    let races = solved.map(|run| (run["puzzle"].as_u64(), number(&run["cpu_seconds"])));
    let least: f64 = races.into_grouping_map().min_by(|_, a, b| a.total_cmp(b)).values().sum();
    assert!((number(&best["par2"]) - least / 8.0).abs() < 1e-12);

    let varisat = row(&rows, "varisat");
    for figure in ["median", "par2"] {
        let ends = ["_low", "", "_high"].map(|end| number(&varisat[format!("{figure}{end}")]));
        assert!(ends.is_sorted() && ends[0] < ends[2], "{varisat}");
    }
    assert!(number(&varisat["encode_median"]) < number(&varisat["median"]));
    assert!(number(&varisat["solve_median"]) < number(&varisat["median"]));
    assert!(row(&rows, "backtrack")["encode_median"].is_null());
    assert!(runs.iter().all(|run| (run["engine"] == "quits") == (run["effort"]["conflicts"] == 5)));

    let csv = lab.read("table.csv");
    let [head, first, _, _, last] =
        csv.lines().map(|line| line.split(',').collect_vec()).collect_array().unwrap();
    let median = head.iter().position(|name| *name == "median").unwrap();
    assert_eq!(
        [first[0], first[median], last[1]],
        ["'-a_b", &varisat["median"].to_string(), "virtual best"]
    );
    let latex = lab.read("table.tex");
    assert!(latex.contains(r"-{}a\_b & varisat & 8/8 & ") && latex.contains(r"median 95\%"));
    assert!(
        latex
            .lines()
            .filter(|line| line.ends_with(r"\\"))
            .map(|line| line.matches('&').count())
            .all_equal()
    );
    lab.run(&["-o", arg(&lab.path("mine.tex"))]).exits(0);
    assert_eq!(fs::read_to_string(lab.path("mine.tex")).unwrap(), latex);
}

#[test]
fn a_users_own_table_stays_and_ours_is_written_again() {
    let lab = Lab::new(json!({}));
    lab.run(&[]).exits(0);
    let csv = lab.read("table.csv");
    fs::write(lab.path("out/table.csv"), csv.lines().next().unwrap()).unwrap();
    fs::write(lab.path("out/table.tex"), "mine").unwrap();
    lab.run(&[]).exits(0).says("table.tex is not cluesat's");
    assert_eq!([lab.read("table.csv"), lab.read("table.tex")], [csv, "mine".into()]);
}

#[cfg(target_os = "linux")]
#[test]
fn a_run_that_passes_the_limit_on_memory_is_stopped() {
    let lab = Lab::new(json!({
        "puzzles": [{"name": "large", "file": "empty.txt"}, {"name": "small", "file": "one.txt"}],
        "engines": ["varisat"],
        "memory": 48,
    }));
    fs::write(lab.path("empty.txt"), ["0"; 49 * 49].join(",")).unwrap();
    let rows = lab.run(&["--json", "--threads", "2"]).exits(0).says("one at a time").results();
    let mebibytes = |row: &Value| row["peak_bytes"].as_u64().unwrap() >> 20;
    assert_eq!([&rows[0]["out_of_memory"], &rows[1]["solved"]], [1, 1]);
    // The whole formula would take over 150 MiB.
    assert!((48..100).contains(&mebibytes(&rows[0])) && mebibytes(&rows[1]) < 48, "{rows:?}");

    // Behind a script, it holds 200 MiB and waits.
    let greedy = json!({"greedy": "sh -c 'dd if=/dev/zero bs=200M count=1 | sleep 600'"});
    let rows = Lab::new(json!({"engines": [], "solvers": greedy, "memory": 48})).run(&["--json"]);
    assert_eq!(rows.exits(0).results()[0]["out_of_memory"], 3);
}

#[test]
fn shards_merge_to_the_runs_of_the_whole_and_only_a_full_set_does() {
    let lab = Lab::new(json!({"repeats": 2}));
    let spec = lab.path("spec.json");
    let shard = |index: usize, flags: &[&str]| {
        let (part, out) = (format!("{index}/3"), lab.path(&index.to_string()));
        cluesat(
            &[&["experiment", arg(&spec), "--shard", &part, "--out", arg(&out)], flags].concat(),
        )
    };
    shard(0, &[]).exits(2).says("shards need the same");
    let merge = |names: &[&str]| {
        let folders = names.iter().map(|name| lab.path(name)).collect_vec();
        lab.run(&["--merge"].into_iter().chain(folders.iter().map(|path| arg(path))).collect_vec())
    };
    for index in 0..3 {
        assert_eq!(shard(index, &["--seed", "4"]).exits(0).stdout, "");
    }
    merge(&["0", "2"]).exits(2).says("shard 1/3 is missing");
    merge(&["0", "1", "1", "2"]).exits(2).says("doubled");
    fs::write(lab.path("1/runs.jsonl"), "").unwrap();
    merge(&["0", "1", "2"]).exits(2).says("not complete");
    shard(1, &["--seed", "4"]).exits(0);
    for _ in 0..2 {
        assert!(merge(&["2", "0", "1"]).exits(0).stdout.contains("6/6"));
    }
    let whole = Lab::new(json!({"repeats": 2, "seed": 4}));
    whole.run(&[]).exits(0);
    assert_eq!(lab.keys(), whole.keys());
}

#[test]
fn the_library_races_an_encoding_of_its_user_and_can_be_cancelled_and_resumed() {
    let lab = Lab::new(json!({"engines": ["varisat"], "repeats": 20}));
    let mut job = Experiment::new(Spec::parse(&fs::read(lab.path("spec.json")).unwrap()).unwrap());
    job.encoders.insert("own".into(), SharedEncode::new(Amo::Product));
    let (mut settings, storage) = (Settings::default(), Storage::in_folder(lab.path("out")));
    settings.threads = 1;
    let first = job.run(&settings, &storage, &mut |_: Run| ControlFlow::Break(())).unwrap();
    assert!(first.runs == 1 && !first.complete && lab.read("table.md").contains("Not complete"));

    let mut seen = Vec::new();
    settings.threads = 3;
    let mut see = |run: Run| {
        seen.push((run.key.repeat, run.key.puzzle, run.key.configuration));
        ControlFlow::Continue(())
    };
    let report = job.run(&settings, &storage, &mut see).unwrap();
    assert!(report.complete && report.rows.iter().all(|row| row.solved == 60));
    assert!(seen.len() == 120 && seen.is_sorted());
}
