//! The tutorial, which needs Python 3.

use std::fs;

use crate::support::{arg, cluesat, follow_page};

#[test]
fn the_tutorial_leads_from_a_bug_to_a_plot() {
    let folder = tempfile::tempdir().unwrap();
    let at = |name: &str| folder.path().join(name);
    assert_eq!(follow_page(include_str!("../../docs/tutorial.md"), folder.path()), 7);
    let plot = fs::read_to_string(at("race/cactus-9x9.svg")).unwrap();
    assert!(["mine", "minimal", "extended", "triad"].iter().all(|name| plot.contains(name)));

    fs::rename(at("mine.py.old"), at("mine.py")).unwrap();
    let first = cluesat(&["experiment", arg(&at("race.json")), "--out", arg(&at("first"))]);
    assert!(first.exits(1).stdout.contains("disqualified"));
}
