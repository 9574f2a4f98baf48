//! The `experiment` command.

use std::fs;
use std::path::PathBuf;

use cluesat::jobs::experiment::Spec;
use itertools::Itertools;
use serde_json::{Value, json};
use tempfile::TempDir;

use crate::support::{EXAMPLE_PUZZLE, Run, arg, cluesat, command};

/// A folder with a spec, and the place for its results.
pub struct Lab {
    folder: TempDir,
}

impl Lab {
    /// A small spec, with some fields replaced.
    pub fn new(changes: Value) -> Self {
        let lab = Self { folder: TempDir::new().unwrap() };
        fs::write(lab.path("one.txt"), EXAMPLE_PUZZLE).unwrap();
        lab.write_spec(changes);
        lab
    }

    pub fn write_spec(&self, changes: Value) {
        let mut spec = json!({
            "puzzles": [{"name": "small", "rules": {"size": 4}, "count": 3}],
            "engines": ["varisat", "backtrack"],
            "timeout": 600,
        });
        spec.as_object_mut().unwrap().extend(changes.as_object().unwrap().clone());
        fs::write(self.path("spec.json"), spec.to_string()).unwrap();
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    pub fn run(&self, flags: &[&str]) -> Run {
        let (spec, out) = (self.path("spec.json"), self.path("out"));
        cluesat(&[&["experiment", arg(&spec), "--out", arg(&out)], flags].concat())
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path("out").join(name)).unwrap()
    }

    pub fn runs(&self) -> Vec<Value> {
        self.read("runs.jsonl").lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }

    /// What tells each run from the others, and what it ran on.
    pub fn keys(&self) -> Vec<String> {
        let fields = ["set", "puzzle", "repeat", "configuration", "input", "seed"];
        self.runs()
            .iter()
            .map(|run| fields.map(|field| &run[field]).iter().join(" "))
            .sorted()
            .collect()
    }
}

#[test]
fn the_product_is_run_stored_tabled_and_drawn() {
    let lab = Lab::new(json!({
        "puzzles": [
            {"name": "file", "file": "one.txt"},
            {"name": "six", "rules": {"size": 6}, "count": 2, "given": [0.25, 1]},
        ],
        "encodings": ["extended", "triad"],
        "clues": ["units", "reduce"],
        "repeats": 2,
        "seed": 5,
    }));
    let run = lab.run(&["--json"]).exits(0);
    assert_eq!([&run.summary()["complete"], &run.summary()["runs"]], [&json!(true), &json!(50)]);
    let rows = run.results();
    assert_eq!(rows.len(), 3 * 5);
    assert!(rows.iter().all(|row| row["solved"] == row["runs"]));
    assert_eq!(rows[2]["configuration"], "varisat/triad/units");
    assert_eq!(rows[2]["variables"], 1215);

    let runs = lab.runs();
    assert_eq!(lab.keys().iter().unique().count(), 50);
    let of_file = runs.iter().filter(|run| run["set"] == "file").collect_vec();
    assert!(of_file.iter().all(|run| run["verdict"] == "unique"));
    assert_eq!(of_file.iter().map(|run| run["input"].as_str().unwrap()).unique().count(), 2);
    assert!(runs.iter().any(|run| run["engine_version"] == "varisat 0.2.2" && run["seed"] == 5));

    assert_eq!(lab.run(&[]).exits(0).stdout, lab.read("table.md"));
    for plot in ["cactus-file.svg", "cactus-six.svg", "scatter-1.svg", "given.svg"] {
        assert!(lab.read(plot).contains("CPU time"), "{plot}");
    }
    let generated = cluesat(&["check", "--json", arg(&lab.path("out/generated.txt"))]).results();
    assert_eq!(generated.iter().map(|result| &result["clues"]).collect_vec(), [9, 9, 36, 36]);
}

#[test]
fn a_torn_log_resumes_with_its_seed_and_repeats_nothing() {
    let lab = Lab::new(json!({"repeats": 2}));
    lab.run(&[]).exits(0).says("seed: ");
    let (keys, log) = (lab.keys(), lab.read("runs.jsonl"));
    let kept: String = log.split_inclusive('\n').take(5).collect();
    fs::write(lab.path("out/runs.jsonl"), &log[..kept.len() + 20]).unwrap();
    lab.run(&["--threads", "1"]).exits(0).says("5 of 12 runs are stored");
    assert!(lab.read("runs.jsonl").starts_with(&kept));
    assert_eq!(lab.keys(), keys);
}

#[test]
fn another_experiment_or_a_damaged_log_is_refused_and_left_alone() {
    let lab = Lab::new(json!({"puzzles": [{"name": "file", "file": "one.txt"}], "seed": 1}));
    lab.run(&[]).exits(0);
    let log = lab.read("runs.jsonl");
    lab.run(&["--seed", "2"]).exits(2).says("`seed` differs");
    fs::write(lab.path("one.txt"), EXAMPLE_PUZZLE.replace('1', ".")).unwrap();
    lab.run(&[]).exits(2).says("`inputs.file` differs");
    assert_eq!(lab.read("runs.jsonl"), log);

    fs::write(lab.path("one.txt"), EXAMPLE_PUZZLE).unwrap();
    fs::write(lab.path("out/runs.jsonl"), format!("{{\n{log}")).unwrap();
    lab.run(&[]).exits(2).says("line 1 is damaged");
    fs::remove_file(lab.path("out/experiment.json")).unwrap();
    lab.run(&[]).exits(2).says("not empty");
}

#[test]
fn a_run_with_no_answer_is_never_a_solve() {
    let row = |changes| Lab::new(changes).run(&["--json"]).exits(0).results().remove(0);
    let late = row(json!({"timeout": 1e-9}));
    assert_eq!([&late["solved"], &late["timeouts"]], [0, 3]);
    let endless = row(json!({
        "puzzles": [{"name": "hard", "rules": {"size": 36}, "count": 1, "given": [0.4]}],
        "engines": ["backtrack"],
        "timeout": 0.01,
    }));
    assert_eq!([&endless["solved"], &endless["timeouts"]], [0, 1]);
    let stuck = row(json!({
        "puzzles": [{"name": "empty", "count": 1, "given": [0]}],
        "engines": ["propagation"],
    }));
    assert_eq!([&stuck["solved"], &stuck["gave_up"]], [0, 1]);
    assert_eq!([&stuck["median"], &stuck["par2"]], [&Value::Null, &json!(1200.0)]);
}

#[test]
fn a_stopped_experiment_is_not_complete() {
    let lab = Lab::new(json!({"puzzles": [{"name": "file", "file": "one.txt"}]}));
    assert_eq!(lab.run(&["--timeout", "0", "--json"]).exits(3).summary()["complete"], false);
    assert_eq!(lab.runs().len(), 0);
}

#[test]
fn a_bad_spec_is_refused_with_its_field_before_anything_runs() {
    let set = |set: Value| json!({"puzzles": [{"name": "good", "count": 1}, set]});
    for (changes, field) in [
        (json!({"encodings": ["extended", "maximal"]}), "encodings[1]: unknown variant `maximal`"),
        (json!({"encoding": ["triad"]}), "unknown field `encoding`"),
        (json!({"amo": []}), "amo: the list is empty"),
        (json!({"clues": ["units", "units"]}), "clues: an entry comes twice"),
        (json!({"timeout": "long"}), "timeout: invalid type"),
        (json!({"timeout": -1}), "timeout: expected a positive"),
        (json!({"repeats": 0}), "repeats: expected 1"),
        (json!({"version": 2}), "version: "),
        (json!({"solvers": {"mine": "no-such-solver"}}), "solvers.mine: the solver"),
        (json!({"encoders": {"mine": "no-such-encoder"}}), "encoders.mine: the program"),
        (json!({"encoders": {"mine": {"comand": "true"}}}), "encoders.mine: expected a command"),
        (json!({"encoders": {"extended": "true"}}), "encodings: an entry comes twice"),
        (json!({"encodings": []}), "encodings: the list is empty"),
        (json!({"memory": 0}), "memory: expected"),
        (json!({"scatter": [["varisat", "other"]]}), "scatter: \"other\""),
        (set(json!({"name": "../up", "count": 1})), "puzzles[1].name: "),
        (set(json!({"name": "a"})), "puzzles[1].count: "),
        (set(json!({"name": "a", "count": 1, "given": [45]})), "puzzles[1].given: "),
        (set(json!({"name": "a", "count": 1, "rules": {"size": 7}})), "puzzles[1].rules: "),
        (set(json!({"name": "a", "file": "missing.txt"})), "puzzles[1].file: "),
        (set(json!({"name": "a", "file": "one.txt", "count": 2})), "puzzles[1].count: "),
    ] {
        let lab = Lab::new(changes);
        lab.run(&[]).exits(2).says(field);
        assert!(!lab.path("out").exists());
    }
}

/// Every `spec.json` of `experiments/`, with a stand-in for each outside solver and file that it names.
#[cfg(unix)]
#[test]
fn the_shipped_specs_are_sound() {
    let folders = fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/experiments")).unwrap();
    let specs = folders.map(|folder| folder.unwrap().path().join("spec.json"));
    let mut checked = Vec::new();
    // That of the censuses is a benchmark script's.
    for path in specs.filter(|path| path.exists() && !path.ends_with("censuses/spec.json")) {
        let (lab, spec) = (Lab::new(json!({})), Spec::parse(&fs::read(&path).unwrap()).unwrap());
        for solver in spec.solvers.values() {
            let program = lab.path(solver.split(' ').next().unwrap());
            std::os::unix::fs::symlink(env!("CARGO_BIN_EXE_cluesat"), program).unwrap();
        }
        let mut flags = Vec::new();
        for set in spec.puzzles.iter().filter(|set| set.file.is_some()) {
            let puzzles = format!("{EXAMPLE_PUZZLE}\n").repeat(set.count.unwrap_or(1));
            fs::write(lab.folder.path().join(set.file.as_ref().unwrap()), puzzles).unwrap();
            flags = vec!["--data", arg(lab.folder.path())];
        }
        let mut run =
            command(&["experiment", arg(&path), "--timeout", "0", "--out", arg(&lab.path("out"))]);
        Run::from(run.args(flags).env("PATH", lab.folder.path()).output().unwrap()).exits(3);
        checked.push(path);
    }
    assert!(checked.len() >= 4 && checked.iter().any(|path| path.ends_with("peers/spec.json")));
}

#[cfg(unix)]
#[test]
fn engines_that_disagree_or_crash_fail_the_experiment() {
    let liar = json!({"liar": "sh -c 'echo s UNSATISFIABLE'"});
    Lab::new(json!({"engines": [], "solvers": liar})).run(&[]).exits(1).says("generated rules out");
    let lab = Lab::new(json!({"puzzles": [{"name": "file", "file": "one.txt"}], "solvers": liar}));
    for _ in 0..2 {
        let run = lab.run(&[]).exits(1).says("the engines disagree").says("liar says none");
        assert_eq!(run.stdout, "");
    }
    let lab = Lab::new(json!({"solvers": {"mute": "true"}}));
    let rows = lab.run(&["--json"]).exits(2).says("3 runs failed").results();
    assert_eq!([&rows[2]["solved"], &rows[2]["errors"]], [0, 3]);
}

#[cfg(unix)]
#[test]
fn an_experiment_killed_halfway_loses_and_repeats_no_run() {
    let lab = Lab::new(json!({}));
    // A solver that gives up, counts its runs, and kills the experiment during its second.
    let script = "echo >> $0; [ $(wc -l < $0) -eq 2 ] && kill -KILL $PPID; echo c UNKNOWN";
    let command = shell_words::join(["sh", "-c", script, arg(&lab.path("calls"))]);
    lab.write_spec(json!({"solvers": {"fatal": command}}));
    assert_eq!(lab.run(&["--threads", "1"]).code, None);
    let before = lab.read("runs.jsonl");
    lab.run(&[]).exits(0).says("5 of 9 runs are stored");
    assert!(lab.read("runs.jsonl").starts_with(&before));
    assert_eq!((lab.keys().len(), lab.keys().iter().unique().count()), (9, 9));
    assert_eq!(fs::read_to_string(lab.path("calls")).unwrap().lines().count(), 3 + 1);
}
