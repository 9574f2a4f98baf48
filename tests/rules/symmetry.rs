use std::collections::BTreeSet;

use cluesat::model::{Budget, Cell, Clue, Digit, Puzzle, Rules};
use cluesat::symmetry::{Group, Symmetry};
use itertools::Itertools;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use serde_json::json;

use crate::{KINDS, Mixture};

/// The image of each cell, and of each digit.
type Map = (Vec<Cell>, Vec<Digit>);

fn closure(rules: &Rules, generators: &[Symmetry]) -> BTreeSet<Map> {
    let mut open: Vec<Map> = vec![(rules.cells().collect(), rules.digits().collect())];
    let mut all = BTreeSet::from_iter(open.clone());
    while let Some((cells, digits)) = open.pop() {
        let products = generators.iter().map(|next| {
            let cells = cells.iter().map(|cell| next.cells()[cell.index()]).collect();
            (cells, digits.iter().map(|digit| next.digits()[digit.index()]).collect())
        });
        open.extend(products.filter(|product: &Map| all.insert(product.clone())));
    }
    all
}

fn image((cells, digits): &Map, puzzle: &Puzzle) -> Puzzle {
    let mut image = Puzzle::empty(puzzle.rules());
    for clue in puzzle.clues() {
        let moved = Clue::Given(cells[clue.cell().index()], digits[clue.digit().index()]);
        image.add(if puzzle.is_pencilmark() { moved.negated() } else { moved });
    }
    image
}

#[test]
fn symmetries_keep_the_grids_and_forms_are_least_images() {
    let (budget, rng) = (&Budget::unlimited(), &mut ChaCha8Rng::seed_from_u64(1));
    for number in 0..2 * KINDS {
        let mixture = Mixture::new(4, number, number % 2);
        let (rules, group) = (&mixture.rules, Group::of(&mixture.rules));
        let all = closure(rules, &group.stabilizer(&mixture.empty(), budget).unwrap());
        assert_eq!(
            Some(all.iter().map(|map| &map.0).dedup().count() as u128),
            group.order().to_u128()
        );
        let grids = mixture.grids.iter().map(|grid| mixture.grid(grid).to_puzzle()).collect_vec();
        for (map, grid) in all.iter().take(50).cartesian_product(&grids) {
            assert!(grids.binary_search(&image(map, grid)).is_ok(), "{rules:?}");
        }
        let random = |clues: usize| {
            let mut puzzle = mixture.empty();
            for _ in 0..clues {
                let (cell, digit) = (rng.random_range(0..16), rng.random_range(0..4));
                let clue = Clue::Given(Cell::new(cell), Digit::from_index(digit));
                puzzle.add(if clues > 3 { clue.negated() } else { clue });
            }
            puzzle
        };
        for board in (0..6).map(random).chain(grids.first().cloned()) {
            let images = all.iter().map(|map| image(map, &board)).collect_vec();
            let canonical = group.canonical(&board, budget).unwrap();
            assert_eq!(
                Some(&canonical.form),
                images.iter().min_by_key(|it| it.to_string()),
                "{rules:?}"
            );
            assert_eq!(canonical.map.apply(&board), canonical.form);
            let orbit = images.iter().unique().count() as u64;
            assert_eq!(group.orbit_size(&canonical), orbit.into(), "{board:?} {rules:?}");
            let fixing = all.iter().zip(&images).filter(|(_, image)| **image == board);
            let fixing: BTreeSet<Map> = fixing.map(|(map, _)| map.clone()).collect();
            let moves = fixing.iter().map(|map| &map.0).dedup().count() as u64;
            assert_eq!(canonical.automorphisms, moves.into(), "{board:?} {rules:?}");
            assert_eq!(closure(rules, &group.stabilizer(&board, budget).unwrap()), fixing);
        }
    }
}

#[test]
fn groups_have_the_orders_that_the_rules_allow() {
    let one = |rule| json!({"size": 4, "rules": [rule]});
    // The classic group is transitive on 16 cells, on the 8 rows and columns, and on the 16 pairs
    // that share a line and a box. Its order is 128.
    for (spec, cells, digits) in [
        (json!({"size": 9, "variants": ["non-consecutive"]}), 8, 2),
        (one(json!({"rule": "odd", "cells": "r1c1"})), 8, 4),
        (one(json!({"rule": "v", "cells": "r1c1 r1c2"})), 8, 8),
        (one(json!({"rule": "cage", "cells": "r1c1 r1c2", "sum": 5})), 8, 8),
        // Turning it round keeps it, if the digits are reversed too.
        (one(json!({"rule": "thermometer", "cells": "r1c1 r1c2"})), 8, 1),
        // Read from either end, and with 1 and 4, or 2 and 3, swapped: the sum takes both.
        (one(json!({"rule": "sandwich", "outside": "r1c0", "sum": 5})), 4, 4),
        (one(json!({"rule": "clone", "cells": "r1c1", "copy": "r3c3"})), 4, 24),
    ] {
        let group = Group::of(&serde_json::from_value(spec.clone()).unwrap());
        assert_eq!(
            (group.order(), group.relabelling_count()),
            (cells.into(), digits.into()),
            "{spec}"
        );
    }
}
