use itertools::Itertools;
use serde_json::json;

use super::*;
use crate::testing::{EXAMPLE_GRID, random_grid, random_puzzle, rng, rules, solutions};

fn described(spec: serde_json::Value) -> Result<Rules, RulesError> {
    Rules::new(&serde_json::from_value(spec).unwrap())
}

fn cells_of(rules: &Rules, kind: RegionKind, number: usize) -> String {
    let region = rules.regions().iter().find(|r| (r.kind(), r.number()) == (kind, number)).unwrap();
    region.cells().iter().map(|&cell| rules.cell_name(cell)).join(" ")
}

#[test]
fn boxes_are_h_rows_by_w_columns() {
    let second = |spec| cells_of(&described(spec).unwrap(), RegionKind::Box, 2);
    assert_eq!(second(json!({"size": 6})), "r1c4 r1c5 r1c6 r2c4 r2c5 r2c6");
    assert_eq!(second(json!({"box": "3x2"})), "r1c3 r1c4 r2c3 r2c4 r3c3 r3c4");
}

#[test]
fn every_box_shape_puts_each_cell_in_three_full_regions() {
    for (height, width) in (2..=5).cartesian_product(2..=5) {
        let rules = described(json!({"box": format!("{height}x{width}")})).unwrap();
        assert!(rules.regions().iter().all(|region| rules.is_full(region)));
        let peers = 3 * rules.size() - height - width - 1;
        assert!(
            rules.cells().all(|c| rules.regions_of(c).len() == 3 && rules.peers(c).len() == peers)
        );
    }
}

#[test]
fn variants_add_their_regions() {
    let windoku = rules(9, &[Variant::Windoku]);
    assert_eq!(
        cells_of(&windoku, RegionKind::Window, 1),
        "r2c2 r2c3 r2c4 r3c2 r3c3 r3c4 r4c2 r4c3 r4c4"
    );
    assert_eq!(
        cells_of(&windoku, RegionKind::Window, 9),
        "r1c1 r1c5 r1c9 r5c1 r5c5 r5c9 r9c1 r9c5 r9c9"
    );
    let disjoint = rules(4, &[Variant::Disjoint]);
    assert_eq!(cells_of(&disjoint, RegionKind::Group, 2), "r1c2 r1c4 r3c2 r3c4");
    // Of 224 knight's moves and 128 diagonal steps, each box holds 8.
    let added = |variant| rules(9, &[variant]).regions().len() - 27;
    assert_eq!([Variant::AntiKnight, Variant::AntiKing].map(added), [224 - 72, 128 - 72]);
}

#[test]
fn small_rules_have_the_known_numbers_of_grids() {
    let grids = |variants| solutions(&Puzzle::empty(&rules(4, variants))).len();
    assert_eq!([grids(&[]), grids(&[Variant::Latin]), grids(&[Variant::X])], [288, 576, 48]);
}

#[test]
fn rules_are_equal_however_they_are_spelled() {
    let same = |a, b| assert_eq!(described(a).unwrap(), described(b).unwrap());
    same(
        json!({"box": "2x2", "variants": ["x", "disjoint", "x"]}),
        json!({"size": 4, "variants": ["disjoint", "x"]}),
    );
    same(
        json!({"jigsaw": ["aaab", "cabb", "ccdb", "cddd"]}),
        json!({"jigsaw": ["1112", "3122", "3342", "3444"]}),
    );
}

#[test]
fn impossible_rules_are_refused_with_the_cause() {
    let cases = [
        (json!({"size": 7}), "no box shape"),
        (json!({"size": 3}), "limits on board size"),
        (json!({"size": 9, "box": "2x4"}), "do not fit"),
        (json!({"size": 6, "variants": ["windoku"]}), "needs size 9"),
        (json!({"size": 4, "variants": ["latin", "disjoint"]}), "needs boxes"),
        (json!({"jigsaw": ["aaab", "aabb", "ccdb", "cddd"]}), "has 5 cells"),
        (json!({"size": 4, "regions": [["r1c1", "r5c1"]]}), "region 1 names \"r5c1\""),
        (json!({"size": 4, "regions": [["r1c1", "r1c1"]]}), "twice"),
        (json!({"size": 4, "version": 99}), "version 99"),
    ];
    for (spec, cause) in cases {
        let message = described(spec).unwrap_err().to_string();
        assert!(message.contains(cause), "{message}");
    }
}

#[test]
fn a_grid_must_keep_every_rule() {
    assert!(Grid::parse(&rules(9, &[]), EXAMPLE_GRID).is_ok());
    assert!(Grid::parse(&rules(9, &[Variant::X]), EXAMPLE_GRID).is_err());
    assert!(Grid::parse(&rules(4, &[]), "1234234134124123").is_err());
    assert!(Grid::parse(&rules(4, &[]), "123434122143432.").is_err());
}

#[test]
fn spelling_and_parsing_are_inverse() {
    for size in [4, 9, 16, 35, 36, 81] {
        let rules = rules(size, &[]);
        let givens = (0..size * size).map(|index| (index * 7 % (size + 1)) as u8).collect_vec();
        let puzzle = Puzzle::from_givens(&rules, givens).unwrap();
        for puzzle in [puzzle.to_pencilmarks(), puzzle] {
            assert_eq!(Puzzle::parse(&rules, &puzzle.to_string()).unwrap(), puzzle);
        }
    }
}

#[test]
fn a_puzzle_that_is_set_anew_is_the_one_that_is_built() {
    let rng = &mut rng(9);
    let grid = random_grid(&rules(9, &[]), rng);
    let [old, new] = [50, 25].map(|clues| random_puzzle(&grid, clues, rng));
    let line = new.to_string();
    for old in [old.to_pencilmarks(), old] {
        let mut puzzle = old.clone();
        assert!(puzzle.set_givens(&[10; 81]).is_err() && puzzle.set_givens(&[1; 80]).is_err());
        for other in [&line[1..], &line.replacen('.', "0", 1), &line.replacen('.', "A", 1)] {
            assert!(!puzzle.set_plain_line(other.as_bytes()));
        }
        assert_eq!(puzzle, old);
        puzzle.set_givens(new.givens().unwrap()).unwrap();
        assert_eq!(puzzle, new);
        for line in [line.clone(), line.replace('.', "0")] {
            let mut puzzle = old.clone();
            assert!(puzzle.set_plain_line(line.as_bytes()));
            assert_eq!(puzzle, new);
        }
    }
}

#[test]
fn pencilmarks_have_the_solutions_of_their_givens() {
    let rng = &mut rng(1);
    for clues in 2..10 {
        let puzzle = random_puzzle(&random_grid(&rules(4, &[]), rng), clues, rng);
        assert_eq!(solutions(&puzzle.to_pencilmarks()), solutions(&puzzle));
    }
}
