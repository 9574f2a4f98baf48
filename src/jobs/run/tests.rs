use std::fs;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering};

use itertools::Itertools;
use rand::RngExt;
use serde_json::{Value, json};

use super::{Harvest, Identity, Run, Task};
use crate::engine::EngineError;
use crate::jobs::{JobError, Merge, Observer, ResultRow, Search, Settings, Storage, Summary};
use crate::model::{Cell, Grid, Rules};
use crate::store::AtomicFile;

impl Observer<ResultRow> for Vec<ResultRow> {
    fn result(&mut self, row: ResultRow) -> ControlFlow<()> {
        self.push(row);
        ControlFlow::Continue(())
    }
}

fn options(out: Option<&Path>, shard: &str) -> Storage {
    let (folder, shard) = (out.map(Path::to_owned), shard.parse().unwrap());
    Storage { folder, shard, max_formulas: 0, ..Storage::default() }
}

fn threads(threads: usize) -> Settings {
    Settings { threads, ..Settings::default() }
}

fn grid() -> Grid {
    Grid::parse(&Rules::classic(4).unwrap(), "1234341221434321").unwrap()
}

fn summary_of(ended: Result<Summary, JobError>) -> Result<Value, JobError> {
    match ended {
        Err(JobError::Stopped(Some(summary))) => Ok(summary.0),
        ended => ended.map(|summary| summary.0),
    }
}

fn log_of(folder: &Path) -> String {
    fs::read_to_string(folder.join("puzzles.jsonl")).unwrap()
}

/// Sixteen tasks of two rows each, with forms that repeat. Task `cut` stops after its first row.
fn toy(storage: Storage, cut: Option<u64>) -> Result<(Vec<ResultRow>, Value), JobError> {
    let mut rows = Vec::new();
    let own = (0..16).filter(|&n| storage.shard.owns(n));
    let tasks = own.map(|n| Ok(Task::new([n, 0, 0], 0.0, n)));
    let work = |(): &mut (), n: u64, harvest: &mut Harvest| {
        for cells in [n as usize, n as usize / 2] {
            let row = ResultRow::of_puzzle(&grid().puzzle_of((0..cells).map(Cell::new)));
            let _ = harvest.push(row.with("canonical", (cells % 11).to_string()));
            harvest.tally.count("pushed", 1);
            if cut == Some(n) {
                return Err(EngineError::Stopped);
            }
        }
        harvest.tally.count("tasks", 1).big("sum", n).least("first", n).greatest("last", n);
        Ok(())
    };
    let ended = Identity::new("toy").run(&threads(3), &storage, &mut rows, |run, settings| {
        run.run_tasks(settings, tasks, || Ok(()), work)
    });
    Ok((rows, summary_of(ended)?))
}

/// Four tasks of five stretches, each of three rows in descending order. Task `n` stops after
/// `allowed[n]` rows of this run.
fn long_tasks(folder: &Path, allowed: [usize; 4]) -> (Vec<ResultRow>, Value) {
    let mut rows = Vec::new();
    let tasks = (0..4).map(|n| Ok(Task::new([n as u64, 0, 0], 0.0, n)));
    let work = |(): &mut (), n: usize, harvest: &mut Harvest| {
        let mut left = allowed[n];
        harvest.in_stretches(|harvest, from: Option<usize>| {
            let stretch = from.unwrap_or_default();
            for cells in [3, 2, 1] {
                left = left.checked_sub(1).ok_or(EngineError::Stopped)?;
                let row = ResultRow::of_puzzle(&grid().puzzle_of((0..cells).map(Cell::new)));
                let _ = harvest.push(row.with("at", [n, stretch]).with("size", 4));
                // As version 1 did.
                harvest.tally.count("pushed", 1).group("by_size").count("4", 1);
            }
            Ok(Some(stretch + 1).filter(|&next| next < 5))
        })
    };
    let storage = Storage::in_folder(folder);
    let ended = Identity::new("long").run(&threads(2), &storage, &mut rows, |run, settings| {
        run.run_tasks(settings, tasks, || Ok(()), work)
    });
    (rows, summary_of(ended).unwrap())
}

fn refusal<T>(outcome: Result<T, JobError>) -> String {
    outcome.err().expect("a refusal").to_string()
}

#[test]
fn a_run_that_is_cut_anywhere_resumes_to_the_unbroken_result() {
    let [whole, cut] = [(); 2].map(|()| tempfile::tempdir().unwrap());
    let (rows, summary) = toy(options(Some(whole.path()), "0/1"), None).unwrap();
    assert_eq!(rows.len(), 11);
    let figures = ["tasks", "sum", "first", "last"].map(|name| summary[name].clone());
    assert_eq!(figures, [json!(16), json!("120"), json!(0), json!(15)]);
    for task in [0, 3, 4, 15] {
        let (_, summary) = toy(options(Some(cut.path()), "0/1"), Some(task)).unwrap();
        assert_eq!((&summary["complete"], &summary["pushed"]), (&json!(false), &json!(31)));
    }
    for _ in 0..2 {
        let resumed = toy(options(Some(cut.path()), "0/1"), None).unwrap();
        assert_eq!(resumed, (rows.clone(), summary.clone()));
    }
    let [a, b] = [whole, cut].map(|folder| fs::read(folder.path().join("puzzles.jsonl")).unwrap());
    assert_eq!(a, b);
}

#[test]
fn shards_merge_to_the_unbroken_result_and_only_a_full_set_does() {
    let root = tempfile::tempdir().unwrap();
    let shard = |name: &str, shard, cut| {
        let folder = root.path().join(name);
        toy(options(Some(&folder), shard), cut).unwrap();
        folder
    };
    let [a, b, c] = [("a", "0/3"), ("b", "1/3"), ("c", "2/3")].map(|(n, s)| shard(n, s, None));
    let merge = |shards: &[PathBuf]| {
        let mut rows = Vec::new();
        let ended =
            Merge::new(shards.into()).run_rows(&threads(1), &options(None, "0/1"), &mut rows);
        ended.map(|summary| (rows, summary.0))
    };
    let merged = merge(&[c.clone(), a.clone(), b.clone()]).unwrap();
    assert_eq!(merged, toy(options(None, "0/1"), None).unwrap());

    let with = |last| refusal(merge(&[a.clone(), b.clone(), last]));
    assert!(refusal(merge(&[a.clone(), c])).contains("1 missing: 1"));
    assert!(with(a.clone()).contains("shard 0/3 is doubled"));
    assert!(with(shard("d", "2/4", None)).contains("4 shards, not 3"));
    assert!(with(shard("e", "2/3", Some(8))).contains("not complete"));
    assert!(with(root.path().join("nothing")).contains("no result folder"));
}

#[test]
fn damage_to_any_byte_is_refused_and_changes_nothing() {
    let folder = tempfile::tempdir().unwrap();
    let again = || toy(options(Some(folder.path()), "0/1"), None);
    toy(options(Some(folder.path()), "0/1"), Some(15)).unwrap();
    for name in ["checkpoint.json", "puzzles.jsonl"] {
        let path = folder.path().join(name);
        let good = fs::read(&path).unwrap();
        for place in (0..good.len() - 1).step_by(7) {
            let mut bad = good.clone();
            bad[place] ^= 1;
            fs::write(&path, &bad).unwrap();
            assert!(refusal(again()).contains(name), "{name} at {place}");
            assert_eq!(fs::read(&path).unwrap(), bad);
        }
        fs::write(&path, good).unwrap();
    }
    fs::remove_file(folder.path().join("checkpoint.json")).unwrap();
    assert_eq!(again().unwrap().0, toy(options(None, "0/1"), None).unwrap().0);
}

#[test]
fn a_folder_keeps_its_seed_and_its_state_and_serves_one_run_at_a_time() {
    let folder = tempfile::tempdir().unwrap();
    let storage = &options(Some(folder.path()), "0/1");
    let seeded = |seed| Identity { is_seeded: true, seed, ..Identity::new("toy") };
    let [mut first, mut second] = [Vec::new(), Vec::new()];
    let mut run = Run::start(&seeded(None), storage, &mut first).unwrap();
    let seed = run.seed().unwrap();
    assert_eq!(run.state::<Vec<u8>>().unwrap(), None);
    run.mark([0; 3], &[1, 2]).unwrap();
    assert!(refusal(Run::start(&seeded(None), storage, &mut second)).contains("another run"));
    run.finish(false).unwrap();

    let other_seed = Run::start(&seeded(Some(seed + 1)), storage, &mut second);
    assert!(refusal(other_seed).contains("its seed is"));
    let run = Run::start(&seeded(None), storage, &mut second).unwrap();
    assert_eq!((run.seed(), run.state().unwrap()), (Some(seed), Some(vec![1, 2])));
}

#[test]
fn a_folder_of_something_else_is_left_alone() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("thesis.tex"), "").unwrap();
    assert!(refusal(toy(options(Some(folder.path()), "0/1"), None)).contains("not empty"));
    let file = folder.path().join("thesis.tex");
    assert!(refusal(toy(options(Some(&file), "0/1"), None)).contains("is a file"));
    assert_eq!(fs::read_dir(folder.path()).unwrap().collect_vec().len(), 1);
}

#[test]
fn a_complete_folder_stays_so_if_a_second_run_is_cut_short() {
    let folder = tempfile::tempdir().unwrap();
    toy(options(Some(folder.path()), "0/1"), None).unwrap();
    let summary = || fs::read(folder.path().join("summary.json")).unwrap();
    let (before, mut rows) = (summary(), Vec::new());
    let storage = options(Some(folder.path()), "0/1");
    Run::start(&Identity::new("toy"), &storage, &mut rows).unwrap().finish(false).unwrap();
    assert_eq!(summary(), before);
}

#[test]
fn the_first_open_task_can_show_its_rows_before_it_ends() {
    let shown = AtomicU64::new(0);
    let counter = &mut |_: ResultRow| {
        shown.fetch_add(1, Ordering::Relaxed);
        ControlFlow::Continue(())
    };
    let mut run = Run::start(&Identity::new("toy"), &options(None, "0/1"), counter).unwrap();
    let tasks = (0..3).map(|n| Ok(Task::new([n, 0, 0], 0.0, n)));
    let work = |(): &mut (), n: u64, harvest: &mut Harvest| {
        assert!(
            harvest.push(ResultRow::of_grid(&grid())).is_continue() && harvest.show().is_continue()
        );
        assert_eq!(shown.load(Ordering::Relaxed), n + 1);
        Ok(())
    };
    run.run_tasks(&threads(1), tasks, || Ok(()), work).unwrap();
    assert_eq!(run.rows(), 3);
}

#[test]
fn output_on_its_way_into_the_folder_is_not_taken_for_a_leftover() {
    let folder = tempfile::tempdir().unwrap();
    let leftover = folder.path().join(format!("{}old", AtomicFile::TEMPORARY_PREFIX));
    fs::write(&leftover, "").unwrap();
    let output = AtomicFile::create(&folder.path().join("list.txt")).unwrap();
    toy(options(Some(folder.path()), "0/1"), None).unwrap();
    output.commit().unwrap();
    assert!(!leftover.exists());
}

#[test]
fn stored_rows_only_grow_and_end_in_their_order_however_runs_are_cut_or_killed() {
    let whole = tempfile::tempdir().unwrap();
    let unbroken = long_tasks(whole.path(), [usize::MAX; 4]);
    assert_eq!(unbroken.0.len(), 60);
    for seed in 0..12 {
        let (folder, rng) = (tempfile::tempdir().unwrap(), &mut crate::testing::rng(seed));
        let (folder, mut before) = (folder.path(), String::new());
        let checkpoint = folder.join("checkpoint.json");
        for _ in 0..6 {
            let older = fs::read(&checkpoint).ok();
            let (rows, summary) = long_tasks(folder, [(); 4].map(|()| rng.random_range(0..12)));
            let after = log_of(folder);
            assert!(after.lines().all_unique() && before.lines().all(|line| after.contains(line)));
            assert_eq!([rows.len(), after.lines().count()], [rows.len(); 2], "seed {seed}");
            assert_eq!(summary["results"], rows.len());
            assert_eq!(summary["by_size"]["4"].as_u64().unwrap_or(0), rows.len() as u64);
            // As a kill leaves it: the log is ahead of the checkpoint, and its last line is torn.
            if let Some(older) = older.filter(|_| rng.random_bool(0.4)) {
                fs::write(&checkpoint, older).unwrap();
                fs::write(folder.join("puzzles.jsonl"), after.clone() + "{\"type\":\"res").unwrap();
            }
            before = after;
        }
        assert_eq!(long_tasks(folder, [usize::MAX; 4]), unbroken, "seed {seed}");
        assert_eq!(log_of(folder), log_of(whole.path()));
    }
}

#[test]
fn a_task_that_no_run_can_finish_is_finished_by_several() {
    let folder = tempfile::tempdir().unwrap();
    let is_complete = |_: &usize| long_tasks(folder.path(), [4, 15, 15, 15]).1["complete"] == true;
    assert_eq!((1..10).find(is_complete), Some(5));
}
