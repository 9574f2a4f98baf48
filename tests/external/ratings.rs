//! `rate` against Berthier's published ratings.

use std::fs;

use itertools::Itertools;

use crate::corpus;
use crate::support::*;

/// A column of a table, below its header.
fn column(name: &str, place: usize) -> Vec<String> {
    let text = fs::read_to_string(corpus(name)).unwrap();
    text.lines().skip(1).map(|row| row.split(',').nth(place).unwrap().to_owned()).collect()
}

/// Each puzzle, and a random isomorph of it, must have its published rating.
fn assert_rated(puzzles: &str, rating: &str, published: &[String]) {
    let both = cluesat(&["dataset", "augment", "--copies", "1", "--seed", "1", &corpus(puzzles)]);
    let mut args = vec!["rate", "--json"];
    args.extend((rating == "depth").then_some("--no-braid"));
    let results = cluesat_with_input(&args, both.exits(0).stdout).exits(0).results();
    let found = results.iter().map(|result| result[rating].to_string()).collect_vec();
    assert_eq!(
        found,
        published.iter().flat_map(|value| [value.clone(), value.clone()]).collect_vec()
    );
}

#[test]
fn the_depths_are_the_published_ones() {
    assert_rated("ratings/depths.csv", "depth", &column("ratings/depths.csv", 1));
}

#[test]
fn so_are_the_b_ratings() {
    assert_rated("random_minimal.txt", "braid", &column("ratings/random_minimal.csv", 0));
}

#[test]
fn so_are_the_bxb_ratings() {
    assert_rated("ratings/nested_braids.csv", "braid", &column("ratings/nested_braids.csv", 1));
}

#[test]
fn explain_solves_puzzles_of_every_depth_with_steps_that_are_verified() {
    let sample = column("ratings/depths.csv", 0).iter().step_by(20).join("\n");
    let run = cluesat_with_input(&["explain", "--brief", "--verify"], sample).exits(0);
    assert!(
        run.lines().iter().all(|line| line.contains(" solved ") && line.ends_with(" verified"))
    );
    assert_eq!(run.lines().len(), 18);
}
