//! Canonical forms of the public collections, and the larger counts of grid classes.

use std::ops::ControlFlow;

use cluesat::model::{Budget, Rules, RulesSpec, Variant};
use cluesat::search::grids::each_class;
use cluesat::symmetry::Count;

use crate::corpus;
use crate::support::{cluesat, cluesat_with_input};

fn classes_and_grids(rules: &Rules) -> (u64, String) {
    let (mut count, mut grids) = (0, Count::default());
    let found = each_class(rules, &Budget::unlimited(), &mut |class| {
        count += 1;
        grids += class.orbit_size();
        ControlFlow::Continue(())
    });
    found.unwrap();
    (count, grids.to_string())
}

#[test]
fn the_17_clue_puzzles_all_differ_and_their_grids_fall_into_46301_classes() {
    let puzzles = corpus("17clue.txt");
    assert_eq!(cluesat(&["canon", "--dedup", &puzzles]).exits(0).lines().len(), 49_158);
    let grids = cluesat(&["solve", &puzzles]).exits(0).stdout;
    assert_eq!(cluesat_with_input(&["canon", "--dedup"], grids).exits(0).lines().len(), 46_301);
}

#[test]
fn a_form_is_its_own_form() {
    for name in ["random_minimal.txt", "pencilmark_hard.txt", "large/16x16.txt", "large/25x25.txt"]
    {
        let boards = |text: &str| -> Vec<String> {
            text.lines().filter_map(|line| line.split(' ').next().map(String::from)).collect()
        };
        let forms = cluesat(&["canon", &corpus(name)]).exits(0).stdout;
        let again = cluesat_with_input(&["canon"], forms.clone()).exits(0).stdout;
        assert!(!forms.is_empty() && boards(&again) == boards(&forms), "{name}");
    }
}

#[test]
fn there_are_1673187_classes_of_8x8_grid() {
    let found = classes_and_grids(&Rules::classic(8).unwrap());
    assert_eq!(found, (1_673_187, "29136487207403520".into()));
}

#[test]
fn there_are_324_classes_of_latin_square_of_order_7() {
    let mut spec = RulesSpec::of_size(7);
    spec.variants.push(Variant::Latin);
    assert_eq!(classes_and_grids(&Rules::new(&spec).unwrap()), (324, "61479419904000".into()));
}
