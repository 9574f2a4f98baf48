//! Censuses that need a release build.

use itertools::Itertools;

use crate::support::{Run, cluesat, cluesat_with_input, words};

fn census(flags: &str) -> Run {
    cluesat(&words(&format!("search census --json {flags}"))).exits(0)
}

fn puzzles(run: &Run) -> Vec<String> {
    run.results().iter().map(|row| row["puzzle"].as_str().unwrap().to_owned()).sorted().collect()
}

#[test]
fn both_methods_find_the_537_classes_of_eight_clues() {
    let by_clues = puzzles(&census("--size 6 --max-clues 8 --method clues"));
    assert_eq!(by_clues.len(), 537);
    assert_eq!(by_clues, puzzles(&census("--size 6 --max-clues 8 --method grids")));
}

#[test]
fn windoku_x_needs_nine_clues() {
    let summary = census("--variant x,windoku --max-clues 8").summary();
    assert_eq!((summary["complete"].as_bool(), summary["results"].as_u64()), (Some(true), Some(0)));

    let known = include_str!("../../experiments/hunts/x-windoku.txt");
    let puzzle = known.lines().nth(1).unwrap();
    let form = cluesat_with_input(&words("canon --variant x,windoku --json"), puzzle).exits(0);
    let found = puzzles(&census(&format!("--variant x,windoku --max-clues 9 --shard-of {puzzle}")));
    assert!(found.iter().any(|found| form.results()[0]["canonical"] == **found));
}
