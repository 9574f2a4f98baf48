use std::fs;
use std::ops::ControlFlow;
use std::path::Path;
use std::sync::atomic::{AtomicU64, Ordering};

use itertools::Itertools;
use serde_json::{Value, json};

use super::*;
use crate::engine::EngineError;
use crate::model::{Budget, Cell, Grid, Rules};
use crate::store::AtomicFile;

impl Observer for Vec<Row> {
    fn row(&mut self, row: &Row) -> ControlFlow<()> {
        self.push(row.clone());
        ControlFlow::Continue(())
    }
}

fn options(out: Option<&Path>, shard: &str) -> RunOptions {
    let (out, shard) = (out.map(Path::to_owned), shard.parse().unwrap());
    RunOptions { search: json!({"command": "toy"}), out, shard, ..RunOptions::default() }
}

/// Sixteen tasks of two rows each, with forms that repeat. Task `cut` stops after its first row.
fn toy(options: RunOptions, cut: Option<u64>) -> Result<(Vec<Row>, Value), RunError> {
    let grid = Grid::parse(&Rules::classic(4).unwrap(), "1234341221434321").unwrap();
    let mut rows = Vec::new();
    let mut run = Run::start(options, &mut rows)?;
    let shard = run.shard();
    let tasks = (0..16).filter(|&n| shard.owns(n)).map(|n| Ok(Task::new([n, 0, 0], 0.0, n)));
    let work = |(): &mut (), n: u64, harvest: &mut Harvest| {
        for cells in [n as usize, n as usize / 2] {
            let row = Row::of_puzzle(&grid.puzzle_of((0..cells).map(Cell::new)));
            let _ = harvest.push(row.with("canonical", (cells % 11).to_string()));
            harvest.tally.count("pushed", 1);
            if cut == Some(n) {
                return Err(EngineError::Stopped);
            }
        }
        harvest.tally.count("tasks", 1).big("sum", n).least("first", n).greatest("last", n);
        Ok(())
    };
    let outcome = run.run_tasks(3, &Budget::unlimited(), tasks, || Ok(()), work);
    let summary = run.finish(outcome.is_ok())?;
    Ok((rows, summary))
}

fn refusal<T>(outcome: Result<T, RunError>) -> String {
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
    let shards = Shards::open(&[c.clone(), a.clone(), b.clone()]).unwrap();
    let mut rows = Vec::new();
    let mut run = Run::start(shards.options(), &mut rows).unwrap();
    shards.merge_into(&mut run, &Budget::unlimited()).unwrap();
    let summary = run.finish(true).unwrap();
    assert_eq!((rows, summary), toy(options(None, "0/1"), None).unwrap());

    let with = |last| refusal(Shards::open(&[a.clone(), b.clone(), last]));
    assert!(refusal(Shards::open(&[a.clone(), c])).contains("1 missing: 1"));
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
    let seeded = |seed| RunOptions { is_seeded: true, seed, ..options(Some(folder.path()), "0/1") };
    let [mut first, mut second] = [Vec::new(), Vec::new()];
    let mut run = Run::start(seeded(None), &mut first).unwrap();
    let seed = run.seed().unwrap();
    assert_eq!(run.state::<Vec<u8>>().unwrap(), None);
    run.mark([0; 3], &[1, 2]).unwrap();
    assert!(refusal(Run::start(seeded(None), &mut second)).contains("another run"));
    run.finish(false).unwrap();

    assert!(refusal(Run::start(seeded(Some(seed + 1)), &mut second)).contains("its seed is"));
    let run = Run::start(seeded(None), &mut second).unwrap();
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
    Run::start(options(Some(folder.path()), "0/1"), &mut rows).unwrap().finish(false).unwrap();
    assert_eq!(summary(), before);
}

#[test]
fn the_first_open_task_can_show_its_rows_before_it_ends() {
    struct Counter<'a>(&'a AtomicU64);
    impl Observer for Counter<'_> {
        fn row(&mut self, _: &Row) -> ControlFlow<()> {
            self.0.fetch_add(1, Ordering::Relaxed);
            ControlFlow::Continue(())
        }
    }
    let grid = Grid::parse(&Rules::classic(4).unwrap(), "1234341221434321").unwrap();
    let shown = AtomicU64::new(0);
    let mut counter = Counter(&shown);
    let mut run = Run::start(options(None, "0/1"), &mut counter).unwrap();
    let tasks = (0..3).map(|n| Ok(Task::new([n, 0, 0], 0.0, n)));
    let work = |(): &mut (), n: u64, harvest: &mut Harvest| {
        assert!(harvest.push(Row::of_grid(&grid)).is_continue() && harvest.show().is_continue());
        assert_eq!(shown.load(Ordering::Relaxed), n + 1);
        Ok(())
    };
    run.run_tasks(1, &Budget::unlimited(), tasks, || Ok(()), work).unwrap();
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
