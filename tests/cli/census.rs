//! The methods of a census, and estimates.

use itertools::Itertools;
use serde_json::{Value, json};

use crate::support::{Run, arg, cluesat, words};

fn census(flags: &str) -> Run {
    cluesat(&words(&format!("search census --json {flags}")))
}

#[test]
fn both_methods_print_the_same_classes_and_counts() {
    let classes = |run: &Run| {
        let fields = |row: &Value| ["puzzle", "solution", "orbit"].map(|key| row[key].to_string());
        (run.results().iter().map(fields).sorted().collect_vec(), run.summary()["by_clues"].clone())
    };
    let by_grids = census("--size 4").exits(0);
    assert_eq!(by_grids.summary()["scans"], 2);
    for flags in
        ["--method clues", "--pool 0", "--pool 5 --no-symmetry", "--pool 9 --engine backtrack"]
    {
        let by_clues = census(&format!("--size 4 {flags}")).exits(0);
        assert_eq!(by_clues.summary()["search"]["method"], "clues");
        assert_eq!(classes(&by_clues), classes(&by_grids), "{flags}");
    }
    census("--size 4 --method grids --pool 5").exits(2).says("has no pool");
}

#[test]
fn strict_rules_get_clue_sets_unless_their_folder_was_begun_by_grids() {
    let flags = "--variant x,windoku --max-clues 7";
    let summary = census(flags).exits(0).summary();
    assert_eq!((&summary["search"]["method"], &summary["results"]), (&json!("clues"), &json!(0)));

    let folder = tempfile::tempdir().unwrap();
    let stored = |method| {
        let flags = format!("search census --json {flags} --timeout 0 {method}");
        cluesat(&[&words(flags.trim())[..], &["--out", arg(folder.path())]].concat())
    };
    let begun = stored("--method grids").exits(3).summary();
    assert_eq!(stored("").exits(3).summary()["search"], begun["search"]);
    stored("--method clues").exits(2).says("a different search");
}

#[test]
fn the_shard_of_a_puzzle_finds_its_class() {
    let puzzle = "..1.3.....32....";
    let form = cluesat(&["canon", puzzle]).exits(0).stdout;
    let run = census(&format!("--size 4 --shard-of {puzzle}")).exits(0);
    assert!(run.summary()["shard"].is_string());
    assert!(run.results().iter().any(|row| row["puzzle"] == form.trim()));
    census(&format!("--size 4 --max-clues 3 --shard-of {puzzle}")).exits(2).says("too many clues");
    census("--size 4 --shard-of 1234............").exits(2).says("not unique");
    census("--size 4 --shard-of 1234341221434321").exits(2).says("not minimal");
    census("--size 4 --shard-of 12").exits(2).says("--shard-of");
}

#[test]
fn an_estimate_has_an_interval_and_stores_nothing() {
    for search in
        ["census --size 4 --method clues", "census --size 4", "scan --max-clues 4 1234341221434321"]
    {
        let run = cluesat(&words(&format!("search {search} --estimate --json"))).exits(0);
        let [estimate] = &run.objects("estimate")[..] else { panic!("{}", run.stdout) };
        let times = ["low", "seconds", "high"].map(|key| estimate[key].as_f64().unwrap());
        assert!(times[0] > 0.0 && times.is_sorted() && run.results().is_empty(), "{estimate}");
        cluesat(&words(&format!("search {search} --estimate --out unused"))).exits(2).says("--out");
    }
}
