//! `search near`, `search hunt` and `search pattern`.

use std::collections::BTreeSet;

use itertools::Itertools;
use serde_json::Value;

use crate::support::{EXAMPLE_PUZZLE, Run, arg, cluesat, cluesat_with_input, words};

const SMALL: &str = "..1.3.....32....";
const SIX_PATTERN: &str = "1....1.1..1...1......1...1..1.1....1";

fn run(line: &str) -> Run {
    cluesat(&words(line))
}

fn field(rows: &[Value], key: &str) -> Vec<String> {
    rows.iter().map(|row| row[key].as_str().unwrap().to_owned()).collect()
}

/// Has varisat check a command's plain output, and asserts that no class comes twice.
#[track_caller]
fn assert_confirmed(printed: &Run, check: &str) {
    let again = |line: &str| cluesat_with_input(&words(line), printed.stdout.clone()).exits(0);
    let forms = field(&again("canon --json").results(), "canonical");
    assert!(!forms.is_empty() && forms.iter().all_unique(), "{forms:?}");
    assert_eq!(again(&format!("{check} --engine varisat --json")).results().len(), forms.len());
}

#[test]
fn near_prints_minimal_puzzles_of_other_classes() {
    let line = format!("search near --remove 1 --add 2 {SMALL}");
    assert_confirmed(&run(&line).exits(0), "check --minimal");
    let found = run(&format!("{line} --json")).exits(0);
    assert!(found.results().iter().all(|row| row["clues"] == 5));
    assert_eq!(found.summary()["complete"], true);

    // With every clue removed, all 13 classes of four clues are in reach, and one is the start's.
    let all = run(&format!("search near --remove 4 --add 4 --json {SMALL}")).exits(0);
    assert_eq!(all.results().len(), 12);
}

#[test]
fn near_finds_the_way_back_to_17_clues() {
    let loose = EXAMPLE_PUZZLE.replacen("1..", ".84", 1);
    let own = field(&run(&format!("canon --json {EXAMPLE_PUZZLE}")).results(), "canonical");
    let found = run(&format!("search near --remove 2 --add 1 --json {loose}")).exits(0);
    assert!(field(&found.results(), "canonical").contains(&own[0]));
}

#[test]
fn near_names_the_input_that_it_cannot_use() {
    run(&format!("search near --remove 5 {SMALL}")).exits(2).says("cannot remove 5 clues");
    let marks = "123456789".repeat(81);
    for command in ["near", "pattern", "hunt"] {
        run(&format!("search {command} {marks}")).exits(2).says("pencilmarks");
    }
}

#[test]
fn pattern_prints_unique_puzzles_on_the_marked_cells() {
    let blanks = |text: &str| text.chars().positions(|symbol| symbol == '.').collect_vec();
    let all = run(&format!("search pattern {SIX_PATTERN}")).exits(0);
    assert!(all.lines().iter().all(|line| blanks(line) == blanks(SIX_PATTERN)));
    assert_confirmed(&all, "check");
    let minimal = run(&format!("search pattern --minimal {SIX_PATTERN}")).exits(0);
    assert!(minimal.lines().len() < all.lines().len());
    assert_confirmed(&minimal, "check --minimal");
}

#[test]
fn a_barren_pattern_is_complete_and_one_cut_short_is_not() {
    let barren = run("search pattern --json 11111111........").exits(0);
    assert!(barren.results().is_empty() && barren.summary()["complete"] == true);
    let cut = run(&format!("search pattern --json --timeout 0.2 {EXAMPLE_PUZZLE}")).exits(3);
    assert_eq!(cut.summary()["complete"], false);
}

#[test]
fn the_shards_of_a_search_hold_its_classes() {
    for line in [format!("near --add 2 {SMALL}"), format!("pattern {SIX_PATTERN}")] {
        let forms = |more: &str| {
            field(&run(&format!("search {line} --json {more}")).exits(0).results(), "canonical")
        };
        let sharded: BTreeSet<_> = (0..3).flat_map(|i| forms(&format!("--shard {i}/3"))).collect();
        assert_eq!(sharded, forms("").into_iter().collect());
    }
}

#[test]
fn hunt_descends_to_its_target_in_the_same_way_on_any_number_of_threads() {
    let line = "search hunt --variant x --target 16 --seed 1";
    let one = run(&format!("{line} --threads 1")).exits(0);
    assert_eq!(run(&format!("{line} --threads 3")).exits(0).stdout, one.stdout);
    assert_confirmed(&one, "check --minimal");
    let found = run(&format!("{line} --json")).exits(0);
    let clues = found.results().iter().map(|row| row["clues"].as_u64().unwrap()).collect_vec();
    assert!(clues.is_sorted_by(|a, b| a > b) && clues[clues.len() - 1] <= 16, "{clues:?}");
    assert_eq!(found.summary()["best"], clues[clues.len() - 1]);
}

#[test]
fn hunt_climbs_and_collects_as_many_classes_as_asked() {
    let found = run("search hunt --size 6 --most --target 13 --count 7 --seed 1").exits(0);
    let clues = |line: &&&str| line.chars().filter(|&symbol| symbol != '.').count();
    assert_eq!(found.lines().iter().filter(|line| clues(line) >= 13).count(), 7);
    assert_confirmed(&found, "check --minimal");
}

#[test]
fn hunt_starts_from_its_input_and_works_with_a_sat_engine() {
    let found = run(&format!("search hunt --target 4 --count 12 --seed 1 {SMALL}")).exits(0);
    let all = cluesat_with_input(&["canon", "--dedup"], format!("{SMALL}\n{}", found.stdout));
    assert_eq!((found.lines().len(), all.lines().len()), (12, 13));
    let climbed = run(&format!("search hunt --most --target 5 --engine varisat --seed 1 {SMALL}"));
    assert_confirmed(&climbed.exits(0), "check --minimal");
    run("search hunt 1...............").exits(2).says("several solutions");
}

#[test]
fn a_hunt_that_cannot_succeed_ends() {
    run("search hunt --target 7").exits(2).says("at least 8 clues");
    run("search hunt --size 4 --variant anti-king").exits(2).says("no grid");
    let given_up = run("search hunt --size 4 --target 3 --seed 1 --json").exits(3).says("gives up");
    assert_eq!(given_up.summary()["complete"], false);
}

#[test]
fn a_search_that_is_stopped_again_and_again_gives_what_an_unbroken_one_does() {
    let lines = [
        "hunt --size 6 --target 8 --count 150 --seed 2".to_owned(),
        format!("pattern {SIX_PATTERN}"),
        format!("near --remove 2 --add 3 {SMALL}"),
    ];
    for line in lines {
        let (folder, line) = (tempfile::tempdir().unwrap(), format!("search {line}"));
        let stopped_after = |seconds: f64| {
            let (timeout, out) = (seconds.to_string(), arg(folder.path()));
            cluesat(&[&words(&line)[..], &["--timeout", &timeout, "--out", out]].concat())
        };
        let mut tries = (0..).map(|doublings| stopped_after(0.005 * 2_f64.powi(doublings)));
        let last = tries.find(|attempt| attempt.code != Some(3)).unwrap().exits(0);
        assert_eq!(last.stdout, run(&line).exits(0).stdout);
        assert_eq!(stopped_after(60.0).exits(0).stdout, last.stdout);
        assert!(folder.path().join("cnf").read_dir().unwrap().next().is_some());
    }
}

#[test]
fn known_classes_are_neither_printed_nor_counted() {
    let forms = |found: &str| cluesat_with_input(&["canon"], found).stdout;
    let searches = [
        "hunt --size 4 --target 4 --count 6 --seed 1".to_owned(),
        format!("pattern {SMALL}"),
        format!("near --remove 2 --add 2 {SMALL}"),
    ];
    for search in searches {
        let search = words(&search);
        let all = cluesat(&[&["search"], &search[..]].concat()).exits(0);
        let last = *all.lines().last().unwrap();
        // An image of the find, so that only its class can match.
        let image: String = last.chars().rev().collect();
        let file = tempfile::NamedTempFile::new().unwrap();
        let with_known = |text: &str| {
            std::fs::write(&file, text).unwrap();
            cluesat(&[&["search"], &search[..], &["--known", arg(file.path())]].concat())
        };
        let rest = with_known(&image).exits(0);
        assert!(!forms(&rest.stdout).contains(&forms(last)));
        assert_eq!(rest.lines().len() + usize::from(search[0] != "hunt"), all.lines().len());
        with_known(&format!("{image}\n{}\n", &image[1..])).exits(2).says("line 2");
        with_known(EXAMPLE_PUZZLE).exits(2);
    }
}

#[test]
fn a_hunt_goes_on_in_its_folder_if_it_asks_for_more() {
    let folder = tempfile::tempdir().unwrap();
    let hunt = |flags: &str| {
        let line = format!("search hunt --size 6 --seed 2 {flags}");
        cluesat(&[&words(&line)[..], &["--out", arg(folder.path())]].concat())
    };
    let with_clues = |run: &Run, clues| {
        run.lines().iter().filter(|line| line.matches(char::is_numeric).count() <= clues).count()
    };
    let few = hunt("--target 9 --count 2").exits(0);
    let more = hunt("--target 9 --count 5").exits(0);
    assert_eq!(more.stdout, run("search hunt --size 6 --seed 2 --target 9 --count 5").stdout);
    let tighter = hunt("--target 8 --count 3").exits(0);
    assert!(more.stdout.starts_with(&few.stdout) && tighter.stdout.starts_with(&more.stdout));
    assert_eq!([with_clues(&few, 9), with_clues(&more, 9), with_clues(&tighter, 8)], [2, 5, 3]);
    hunt("--target 9 --count 50").exits(2).says("its target is 8");
    hunt("--target 8 --count 2").exits(2).says("its count is 3");
}
