//! The job-array script, against real Slurm daemons on loopback.

use std::fs;
use std::path::Path;
use std::process::Command;

use crate::support::{Run, arg, cluesat};

const CENSUS: [&str; 6] = ["search", "census", "--size", "4", "--variant", "latin"];

/// Submits its arguments, and waits for two minutes at most until the queue is empty.
const SUBMIT_AND_WAIT: &str = r#"
slurm/submit.sh "$@" || exit
for _ in $(seq 240); do [ -z "$(squeue --noheader)" ] && exit; sleep 0.5; done
squeue >&2; exit 1
"#;

/// Five shards, on a cluster whose arrays hold two.
fn submit(folder: &Path, command: &[&str], variables: &[(&str, &str)]) {
    let mut cluster = Command::new("slurm/loopback.sh");
    cluster.args(["bash", "-c", SUBMIT_AND_WAIT, "-", "5", arg(folder)]).args(command);
    cluster.env("CLUESAT", env!("CARGO_BIN_EXE_cluesat")).env("MAX_ARRAY_SIZE", "2");
    let run = Run::from(cluster.envs(variables.iter().copied()).output().unwrap()).exits(0);
    assert_eq!(run.stdout.split_whitespace().count(), 3 + 1, "{run:?}");
}

#[test]
fn a_census_through_slurm_gives_the_uninterrupted_result() {
    let root = tempfile::tempdir().unwrap();
    let (whole, array) = (root.path().join("whole"), root.path().join("100% an %array"));
    cluesat(&[&CENSUS[..], &["--out", arg(&whole)]].concat()).exits(0);

    // The cluster has room for two jobs, and this fails the one that finds another running.
    let alone = root.path().join("alone");
    let script = r#"mkdir "$0.busy" && sleep 1 && "$REAL" "$@" && rmdir "$0.busy""#;
    fs::write(&alone, format!("#!/bin/sh\n{script}\n")).unwrap();
    assert!(Command::new("chmod").arg("+x").arg(&alone).status().unwrap().success());
    let real = env!("CARGO_BIN_EXE_cluesat");
    submit(&array, &CENSUS, &[("MAX_RUNNING", "1"), ("CLUESAT", arg(&alone)), ("REAL", real)]);

    let log = fs::read_to_string(array.join("logs/merge.log")).unwrap();
    assert!(log.starts_with("complete: 21 results"), "{log}");
    assert!(
        ["shard-1.log", "shard-4+0.log"].iter().all(|log| array.join("logs").join(log).exists())
    );
    for name in ["summary.json", "puzzles.jsonl", "cnf/000021.cnf"] {
        let [merged, expected] =
            [array.join("merged"), whole.clone()].map(|folder| folder.join(name));
        assert_eq!(fs::read_to_string(merged).unwrap(), fs::read_to_string(expected).unwrap());
    }
}

#[test]
fn an_experiment_runs_through_slurm() {
    let root = tempfile::tempdir().unwrap();
    let (spec, array) = (root.path().join("spec.json"), root.path().join("array"));
    let text = r#"{"puzzles": [{"name": "a", "count": 7}], "engines": ["varisat"], "timeout": 60, "seed": 1}"#;
    fs::write(&spec, text).unwrap();
    submit(&array, &["experiment", arg(&spec)], &[]);
    assert!(fs::read_to_string(array.join("merged/table.md")).unwrap().contains("7/7"));
}
