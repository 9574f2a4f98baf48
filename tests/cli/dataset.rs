//! The `dataset` commands.

use std::fs;

use itertools::Itertools;
use tempfile::TempDir;

use crate::support::{Run, cluesat, command, words};

const HEADER: &str = "id,puzzle,solution,source";

struct Desk(TempDir);

impl Desk {
    /// A folder whose `good.csv` has 20 classes, in rows with a comma and quotes in their last field.
    fn new() -> (Self, Vec<String>) {
        let made = cluesat(&words("generate --size 6 --count 20 --seed 1 --json")).results();
        let row = |(id, made): (usize, &serde_json::Value)| {
            let [puzzle, grid] = ["puzzle", "solution"].map(|key| made[key].as_str().unwrap());
            format!("{id},{puzzle},{grid},\"book {}, \"\"new\"\"\"", id / 10)
        };
        let (desk, rows) =
            (Self(TempDir::new().unwrap()), made.iter().enumerate().map(row).collect_vec());
        desk.write("good.csv", &rows);
        (desk, rows)
    }

    fn write(&self, name: &str, rows: &[String]) {
        fs::write(self.0.path().join(name), format!("{HEADER}\n{}\n", rows.join("\n"))).unwrap();
    }

    fn rows(&self, name: &str) -> Vec<String> {
        let text = fs::read_to_string(self.0.path().join(name)).unwrap();
        assert!(text.starts_with(HEADER), "{text}");
        text.lines().skip(1).map(String::from).collect()
    }

    fn run(&self, line: &str) -> Run {
        command(&words(line)).current_dir(&self.0).output().unwrap().into()
    }

    /// The good rows, each followed by two isomorphs, in `more.csv`.
    fn augmented(&self) -> Vec<String> {
        self.run("dataset augment good.csv --copies 2 --seed 1 -o more.csv").exits(0);
        self.rows("more.csv")
    }
}

fn with_field(row: &str, place: usize, value: &str) -> String {
    let mut fields = row.splitn(4, ',').collect_vec();
    fields[place] = value;
    fields.join(",")
}

#[test]
fn copies_are_isomorphs_that_their_solutions_solve() {
    let (desk, good) = Desk::new();
    let more = desk.augmented();
    assert!(more.iter().step_by(3).eq(&good) && more.iter().all_unique());
    let others = |row: &String| with_field(&with_field(row, 1, ""), 2, "");
    assert!(more.chunks(3).all(|rows| rows.iter().map(others).all_equal()));
    let summary = desk.run("audit more.csv --json").exits(1).summary();
    assert_eq!([&summary["faulty"], &summary["faults"]["isomorph"]], [40, 40]);
    assert_eq!([&summary["solutions"], &summary["faults"]["wrong-solution"]], [60, 0]);
    assert_eq!(desk.augmented(), more);
}

#[test]
fn clean_leaves_exactly_the_good_rows() {
    let (desk, good) = Desk::new();
    let more = desk.augmented();
    let other_grid = good[1].split(',').nth(2).unwrap();
    let mut rows = vec![
        with_field(&good[0], 2, other_grid),
        with_field(&good[0], 1, &".".repeat(36)),
        with_field(&good[0], 1, &format!("11{}", ".".repeat(34))),
    ];
    rows.extend(more.iter().chain([&good[4]]).cloned());
    desk.write("dirty.csv", &rows);
    desk.run("dataset clean dirty.csv -o clean.csv --dropped out.csv").exits(0).says(
        "64 rows: 20 kept, 44 dropped (1 unsolvable, 1 ambiguous, 1 wrong-solution, 1 duplicate, 40 isomorph)",
    );
    assert_eq!(desk.rows("clean.csv"), good);
    let dropped = desk.rows("out.csv");
    assert_eq!((dropped.len(), &dropped[0]), (44, &format!("{},wrong-solution", rows[0])));

    desk.write("seen.csv", &more[1..2]);
    desk.run("dataset clean good.csv --against seen.csv -o new.csv").exits(0).says("1 overlap");
    assert_eq!(desk.rows("new.csv"), good[1..]);
    desk.run("dataset clean good.csv --against more.csv -o none.csv").exits(0);
    assert!(desk.rows("none.csv").is_empty());
    desk.run("dataset clean more.csv --keep isomorph").exits(0).says("60 kept");
    desk.run("dataset clean good.csv --dropped good.csv").exits(2).says("would replace it");
    desk.run("dataset augment dirty.csv --copies 1").exits(2).says("line 2");
}

#[test]
fn a_split_holds_every_row_once_and_no_class_twice() {
    let (desk, _) = Desk::new();
    let more = desk.augmented();
    let split = |flags: &str| {
        desk.run(&format!("dataset split more.csv --parts train=0.8,test=0.2 --out parts {flags}"))
            .exits(0);
        let parts = ["parts/train.csv", "parts/test.csv"].map(|name| desk.rows(name));
        assert!(parts.iter().flatten().sorted().eq(more.iter().sorted()));
        assert!(parts.iter().all(|part| more.iter().filter(|row| part.contains(row)).eq(part)));
        parts
    };
    let [_, test] = split("--seed 1 --threads 1");
    assert!((9..=15).contains(&test.len()), "{}", test.len());
    desk.run("audit parts/test.csv --against parts/train.csv --ignore isomorph").exits(0);
    assert_eq!(split("--seed 1 --threads 3")[1], test);
    assert_ne!(split("--seed 2")[1], test);

    let grids = split("--seed 1 --by-grid").map(|rows| {
        let grids = rows.iter().map(|row| row.split(',').nth(2).unwrap());
        cluesat(&["canon"].into_iter().chain(grids).collect_vec()).exits(0).stdout
    });
    assert!(grids[1].lines().all(|form| !grids[0].contains(form)));
    split("--seed 1 --stratify-rating braid");
}

#[test]
fn each_stratum_is_shared_out() {
    let (desk, _) = Desk::new();
    for seed in 1..4 {
        let flags = format!("--parts a=0.9,b=0.1 --out parts --stratify source --seed {seed}");
        desk.run(&format!("dataset split good.csv {flags}")).exits(0);
        let books = desk.rows("parts/b.csv").iter().map(|row| row.contains("book 1")).collect_vec();
        assert_eq!(books, [false, true]);
    }
    desk.run("dataset split good.csv --parts a=1 --out parts --stratify x").exits(2).says("line 2");
}

#[test]
fn an_unreadable_row_is_an_error_that_replaces_nothing() {
    let (desk, mut rows) = Desk::new();
    desk.run("dataset split good.csv --parts a=0.5,b=0.5 --out parts").exits(0);
    let before = desk.rows("parts/a.csv");
    rows[7] = with_field(&rows[7], 1, "12.");
    desk.write("bad.csv", &rows);
    for line in [
        "dataset clean bad.csv -o parts/a.csv --dropped parts/b.csv",
        "dataset clean good.csv --against bad.csv -o parts/a.csv",
        "dataset augment bad.csv --copies 1 -o parts/a.csv",
        "dataset split bad.csv --parts a=0.5,b=0.5 --out parts",
        "rate --add-columns bad.csv -o parts/a.csv",
    ] {
        desk.run(line).exits(2).says("bad.csv, line 9");
    }
    desk.run("dataset split parts/a.csv --parts a=1 --out parts").exits(2).says("would replace it");
    assert_eq!((desk.rows("parts/a.csv"), desk.rows("parts/b.csv").len()), (before, 10));
}
