//! The formulas mean what they should, and their bytes do not change.

use itertools::Itertools;
use rand::RngExt;
use rand::seq::{IteratorRandom, SliceRandom};
use rand_chacha::ChaCha8Rng;

use super::super::formula::{CONSTRUCTION, Sought, USUAL_OPTIONS};
use super::super::totalizer::{TotalizerTree, TreeNode, clue_lit};
use crate::encode::{EncodeOptions, SumEncoding};
use crate::engine::sat::Varisat;
use crate::model::{Budget, CellSet, Grid, Puzzle, Rules, RulesSpec, Variant};
use crate::testing::{EXAMPLE_GRID, EXAMPLE_PUZZLE, rng, rules};

fn random_tree(rules: &Rules, rng: &mut ChaCha8Rng) -> TotalizerTree {
    let mut trees = rules.cells().map(|cell| vec![TreeNode::Leaf(cell)]).collect_vec();
    while trees.len() > 1 {
        trees.shuffle(rng);
        let right = trees.pop().unwrap();
        trees[0].extend(right.into_iter().chain([TreeNode::Sum]));
    }
    TotalizerTree::new(rules, trees.remove(0)).unwrap()
}

#[test]
fn any_tree_allows_exactly_the_choices_within_the_limit() {
    let (rules, rng) = (rules(4, &[]), &mut rng(1));
    for limit in 0..=17 {
        let tree = TotalizerTree::read(&rules, &random_tree(&rules, rng).spell(&rules)).unwrap();
        let mut solver = Varisat::new(&Budget::unlimited());
        tree.emit_at_most(limit, &mut solver);
        for _ in 0..60 {
            let count = rng.random_range(limit.saturating_sub(2)..=limit + 2).min(16);
            let clues = rules.cells().sample(rng, count);
            let lit = |cell| if clues.contains(&cell) { clue_lit(cell) } else { !clue_lit(cell) };
            let model = solver.solve(&rules.cells().map(lit).collect_vec()).unwrap();
            assert_eq!(model.is_some(), count <= limit, "{count} clues, limit {limit}");
        }
    }
}

#[test]
fn a_tree_has_each_cell_once() {
    let rules = rules(4, &[]);
    let good = random_tree(&rules, &mut rng(2)).spell(&rules);
    for (text, fault) in [
        (format!("{good} r1c1 +"), "r1c1 is counted twice"),
        (format!("{good} +"), "too little to add"),
        (good.strip_suffix('+').unwrap().to_owned(), "not one sum"),
        ("r1c1 r1c2 +".into(), "not one sum"),
        (String::new(), "not one sum"),
        (good.replace("r4c4", "r4c5"), "`r4c5` is not a cell"),
    ] {
        assert!(TotalizerTree::read(&rules, &text).unwrap_err().contains(fault), "{text}");
    }
}

fn checksum(sought: Sought) -> u32 {
    let mut text = Vec::new();
    sought.write_dimacs(&mut text).unwrap();
    crc32fast::hash(&text)
}

/// Stored certificates are compared with these bytes. If this fails, keep the old construction
/// for the manifests that name it, and give the new one the next number.
#[test]
fn the_bytes_of_this_construction_never_change() {
    use Variant::*;
    let classic = rules(9, &[]);
    let puzzle = Puzzle::parse(&classic, EXAMPLE_PUZZLE).unwrap();
    let grid = Grid::parse(&classic, EXAMPLE_GRID).unwrap();
    let under = |spec: &RulesSpec, text| Puzzle::parse(&Rules::new(spec).unwrap(), text).unwrap();
    let every_variant = RulesSpec {
        variants: vec![X, Windoku, Disjoint, AntiKnight, AntiKing],
        ..RulesSpec::of_size(9)
    };
    let jigsaw = r#"{"jigsaw": ["AAAB", "ACBB", "CCDB", "CDDD"], "regions": [["r1c1", "r4c4"]]}"#;
    let rows = (1..=9).map(|row| {
        (1..=9).map(|column| format!("r{row}c{column} ")).collect::<String>() + &"+ ".repeat(8)
    });
    let tree =
        &TotalizerTree::read(&classic, &(rows.collect::<String>() + &"+ ".repeat(8))).unwrap();
    let sets: &[CellSet] = &[puzzle.clue_cells(), classic.cells().step_by(7).collect()];
    let options = &USUAL_OPTIONS;
    let found = [
        checksum(Sought::Solution(&puzzle, options)),
        checksum(Sought::OtherSolution(&puzzle, &grid, options)),
        checksum(Sought::OtherSolution(&puzzle.to_pencilmarks(), &grid, options)),
        checksum(Sought::OtherSolution(&grid.to_puzzle(), &grid, options)),
        checksum(Sought::Solution(&under(&every_variant, EXAMPLE_PUZZLE), options)),
        checksum(Sought::Solution(
            &under(&serde_json::from_str(jigsaw).unwrap(), "11....2........."),
            options,
        )),
        checksum(Sought::Solution(&Puzzle::empty(&rules(6, &[])), options)),
        checksum(Sought::Solution(&Puzzle::empty(&rules(5, &[Latin])), options)),
        checksum(Sought::HittingSet { tree, limit: 0, sets }),
        checksum(Sought::HittingSet { tree, limit: 12, sets }),
    ];
    let expected = [
        3181740136, 1340911164, 1340911164, 291721471, 2879094597, 2827009832, 257529229,
        2798248173, 1661010094, 690319297,
    ];
    assert_eq!((CONSTRUCTION, found), (1, expected));
}

/// The same holds of how named rules are lowered, and of each encoding of sums.
#[test]
fn the_bytes_of_rules_beyond_regions_never_change() {
    let rules = r#"{"size": 6, "variants": ["non-consecutive"], "rules": [
        {"rule": "cage", "cells": "r1c1 r1c2 r2c2", "sum": 10},
        {"rule": "arrow", "bulb": "r3c1 r3c2", "cells": "r4c1 r5c2 r6c3 r6c4"},
        {"rule": "thermometer", "cells": "r2c4 r2c5 r3c5"},
        {"rule": "quadruple", "cells": "r4c3 r4c4 r5c3 r5c4", "digits": [2, 2, 5]},
        {"rule": "sandwich", "outside": "r0c6", "sum": 5},
        {"rule": "odd", "cells": "r6c1"}
    ]}"#;
    let mut givens = [0; 36];
    givens[5] = 2;
    let puzzle = Puzzle::from_givens(&serde_json::from_str(rules).unwrap(), givens).unwrap();
    let under =
        |&sums| checksum(Sought::Solution(&puzzle, &EncodeOptions { sums, ..USUAL_OPTIONS }));
    let found = SumEncoding::ALL.iter().map(under).collect_vec();
    assert_eq!(found, [396042607, 2862642744, 1235177964, 80339558]);
}
