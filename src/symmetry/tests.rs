use std::collections::BTreeSet;

use itertools::Itertools;
use rand::RngExt;
use rand::seq::{IndexedRandom, SliceRandom};
use rand_chacha::ChaCha8Rng;

use super::lines::Lines;
use super::packed::{Goal, Packed};
use super::{AutomorphismError, Canonical, Count, Group, Symmetry, compose, identity};
use crate::model::{Budget, Clue, Digit, Grid, Puzzle, Rules, RulesSpec, Stopped, Variant};
use crate::simd::Level;
use crate::testing::{EXAMPLE_PUZZLE, random_grid, random_puzzle, random_region_grid, rng, rules};

const MOST_CANONICAL: &str =
    "123456789456789123789123456231564897564897231897231564312645978645978312978312645";

fn canonical(group: &Group, puzzle: &Puzzle) -> Canonical {
    let canonical = group.canonical(puzzle, &Budget::unlimited()).unwrap();
    assert_eq!(canonical.map.apply(puzzle), canonical.form);
    assert_eq!(canonical.map.inverse().apply(&canonical.form), *puzzle);
    assert_eq!(group.form(puzzle, &Budget::unlimited()).unwrap(), canonical.form);
    assert_keeps_regions(group.rules(), canonical.map.cells());
    canonical
}

fn arranging(puzzle: &Puzzle, arrangement: &[u16]) -> Symmetry {
    Symmetry::arranging(puzzle, arrangement, &[puzzle.rules().all_digits()])
}

fn assert_keeps_regions(rules: &Rules, images: &[crate::model::Cell]) {
    let regions: BTreeSet<_> = rules.regions().iter().map(|r| r.cells().to_vec()).collect();
    for region in &regions {
        assert!(regions.contains(&region.iter().map(|c| images[c.index()]).sorted().collect_vec()));
    }
}

fn generators(group: &Group) -> Vec<Vec<u16>> {
    let points = |cells: Vec<crate::model::Cell>| cells.iter().map(|c| c.index() as u16).collect();
    group.generators().into_iter().map(points).collect()
}

fn elements(group: &Group) -> BTreeSet<Vec<u16>> {
    let (generators, start) = (generators(group), identity(group.rules().cell_count()));
    let (mut found, mut pending) = (BTreeSet::from([start.clone()]), vec![start]);
    while let Some(known) = pending.pop() {
        let products = generators.iter().map(|generator| compose(generator, &known));
        pending.extend(products.filter(|product| found.insert(product.clone())));
    }
    found
}

/// A random image, with cells moved and digits relabelled.
fn scrambled(group: &Group, puzzle: &Puzzle, rng: &mut ChaCha8Rng) -> Puzzle {
    let (rules, generators) = (puzzle.rules(), generators(group));
    let word = (0..300 + rng.random_range(0..2)).filter_map(|_| generators.choose(rng));
    let moves = word.fold(identity(rules.cell_count()), |moves, step| compose(step, &moves));
    let mut labels = (0..=rules.size() as u8).collect_vec();
    labels[1..].shuffle(rng);
    let givens = puzzle.givens().unwrap();
    let image = moves.iter().map(|&cell| labels[usize::from(givens[usize::from(cell)])]);
    Puzzle::from_givens(rules, image.collect_vec()).unwrap()
}

/// Part of a grid, at times with some digits overwritten so that they clash.
fn random_board(grid: &Grid, rng: &mut ChaCha8Rng) -> Puzzle {
    let (rules, cells) = (grid.rules(), grid.rules().cells().collect_vec());
    let most = *[rules.size(), cells.len() / 3, cells.len(), 2 * cells.len()].choose(rng).unwrap();
    let mut puzzle = random_puzzle(grid, rng.random_range(0..=most).min(cells.len()), rng);
    for _ in 0..*[0, 0, 0, 1, 6].choose(rng).unwrap() {
        let digit = Digit::from_index(rng.random_range(0..rules.size()));
        puzzle.add(Clue::Given(*cells.choose(rng).unwrap(), digit));
    }
    puzzle
}

#[test]
fn group_orders_are_the_known_ones() {
    use Variant::*;
    let known: [(usize, &[Variant], u64); 12] = [
        (4, &[], 128),
        (6, &[], 3_456),
        (8, &[], 442_368),
        (9, &[], 3_359_232),
        (9, &[Latin], 2 * 362_880 * 362_880),
        (9, &[X], 96),
        (9, &[Windoku], 256),
        (9, &[Windoku, X], 32),
        (9, &[Disjoint], 10_368),
        (9, &[AntiKnight], 8),
        (9, &[AntiKing], 8),
        (16, &[], 2 * 24_u64.pow(10)),
    ];
    for (size, variants, order) in known {
        let rules = rules(size, variants);
        for group in [Group::of(&rules), Group::plain(&rules)] {
            assert_eq!(group.order(), Count::from(order), "{rules}");
            group.generators().iter().for_each(|images| assert_keeps_regions(&rules, images));
            if order < 20_000 {
                assert_eq!(elements(&group).len() as u64, order, "{rules}");
            }
        }
    }
}

#[test]
fn a_jigsaw_of_boxes_has_the_classic_group() {
    let jigsaw = ["AABB", "AABB", "CCDD", "CCDD"].map(String::from).to_vec();
    let rules = Rules::new(&RulesSpec { jigsaw, ..RulesSpec::default() }).unwrap();
    assert_eq!(elements(&Group::of(&rules)), elements(&Group::of(&Rules::classic(4).unwrap())));
}

#[test]
fn known_forms_and_automorphisms_match() {
    let rules = rules(9, &[]);
    let known = [
        (
            EXAMPLE_PUZZLE,
            "........1.......23..4..5..........6....27.8...7.3..........4..71....6...26.......",
        ),
        (
            ".....1..2..3....4..5..6.1....63...5..7..2.8..8....6.....9.4.....6.7..9..7....2..1",
            ".....1..2..1.3..4..5.2..6.....7...8...7.2.3..9....3..4..9.5..2..8.6.....4.......9",
        ),
    ];
    for group in [Group::of(&rules), Group::plain(&rules)] {
        for (puzzle, form) in known {
            let found = canonical(&group, &Puzzle::parse(&rules, puzzle).unwrap());
            assert_eq!(found.form.to_string(), form);
        }
        let grid = Grid::parse(&rules, MOST_CANONICAL).unwrap();
        assert_eq!(canonical(&group, &grid.to_puzzle()).automorphisms, Count::from(648));
        let automorphisms = group.automorphisms(&grid, &Budget::unlimited()).unwrap();
        assert_eq!(automorphisms.len(), 647);
        for images in automorphisms {
            let pairs = rules.cells().map(|c| (grid.digit(c), grid.digit(images[c.index()])));
            assert_eq!(pairs.unique().count(), 9);
        }
        assert_eq!(canonical(&group, &Puzzle::empty(&rules)).automorphisms, group.order());
    }
}

#[test]
fn forms_are_the_least_of_all_images() {
    use Variant::*;
    let rng = &mut rng(1);
    let named: [(usize, &[Variant]); 6] =
        [(4, &[]), (4, &[Latin]), (4, &[Disjoint]), (5, &[Latin, X]), (6, &[X]), (6, &[])];
    let mut grids = named.map(|(size, variants)| random_grid(&rules(size, variants), rng)).to_vec();
    grids.extend((1..5).map(|regions| random_region_grid(4, regions, rng)));
    for grid in grids {
        let group = Group::of(grid.rules());
        let elements = elements(&group);
        for round in 0..(12_000 / elements.len()).min(60) {
            let mut puzzle = random_board(&grid, rng);
            if round % 3 == 2 {
                let cell = grid.rules().cell_at(rng.random_range(0..4), rng.random_range(0..4));
                puzzle.add(Clue::RuledOut(cell, Digit::from_index(0)));
            }
            let images = elements.iter().map(|moves| arranging(&puzzle, moves));
            let least = images.map(|map| map.apply(&puzzle).to_string()).min_set();
            let found = canonical(&group, &puzzle);
            assert_eq!(found.form.to_string(), least[0], "{puzzle:?}");
            assert_eq!(found.automorphisms, Count::from(least.len() as u64), "{puzzle:?}");
        }
    }
}

#[test]
fn orbits_add_up_to_all_boards() {
    let rules = rules(4, &[]);
    let group = Group::of(&rules);
    for clue in [Clue::Given, Clue::RuledOut] {
        let clues = rules.cells().cartesian_product(rules.digits()).map(|(c, d)| clue(c, d));
        let mut boards = Vec::new();
        for pair in clues.combinations_with_replacement(2) {
            let mut puzzle = Puzzle::empty(&rules);
            pair.into_iter().for_each(|clue| puzzle.add(clue));
            boards.push(puzzle);
        }
        boards.sort();
        boards.dedup();
        let classes = boards.iter().map(|board| canonical(&group, board));
        let classes = classes.unique_by(|class| class.form.clone());
        let total: Count = classes.map(|class| group.orbit_size(&class)).sum();
        assert_eq!(total, Count::from(boards.len() as u64));
    }
}

#[test]
fn the_faster_searches_agree_with_the_chain() {
    let rng = &mut rng(2);
    let latin: &[Variant] = &[Variant::Latin];
    for (size, variants, rounds) in [
        (4, &[][..], 400),
        (4, latin, 400),
        (5, latin, 200),
        (6, &[], 300),
        (8, &[], 40),
        (9, &[], 40),
    ] {
        let rules = rules(size, variants);
        let (fast, plain) = (Group::of(&rules), Group::plain(&rules));
        for _ in 0..rounds {
            let puzzle = random_board(&random_grid(&rules, rng), rng);
            let (found, expected) = (canonical(&fast, &puzzle), canonical(&plain, &puzzle));
            assert_eq!(found.form, expected.form, "{puzzle:?}");
            assert_eq!(found.automorphisms, expected.automorphisms, "{puzzle:?}");
        }
    }
}

#[test]
fn packed_lines_agree_with_the_walk_on_every_vector_path() {
    let rng = &mut rng(4);
    let tall = |shape: &str| {
        Rules::new(&RulesSpec { box_shape: shape.parse().ok(), ..RulesSpec::default() }).unwrap()
    };
    let latin = rules(6, &[Variant::Latin]);
    for rules in [
        rules(4, &[]),
        rules(6, &[]),
        tall("3x2"),
        rules(8, &[]),
        tall("4x2"),
        rules(9, &[]),
        latin,
    ] {
        let lines = Lines::of(&rules.regions_only().unwrap()).unwrap();
        let mut answered = 0;
        for _ in 0..300 {
            let puzzle = random_board(&random_grid(&rules, rng), rng);
            let givens = puzzle.givens().unwrap();
            let walked = lines.least(givens, None, &Budget::unlimited()).unwrap().unwrap();
            let form = arranging(&puzzle, &lines.on_cells(&walked.arrangement)).apply(&puzzle);
            let packed = Packed::of(lines).unwrap();
            for least in Level::available().filter_map(|at| packed.least(givens, Goal::Least, at)) {
                assert_eq!(Some(least.form()), form.givens(), "{puzzle:?}");
                let moves = lines.on_cells(&least.arrangement());
                assert_eq!(arranging(&puzzle, &moves).apply(&puzzle), form);
                assert_eq!(
                    least.automorphisms,
                    walked.factors.iter().product::<usize>(),
                    "{puzzle:?}"
                );
                answered += 1;
            }
        }
        assert!(answered >= 10, "{rules}");
    }
}

#[test]
fn every_search_rejects_the_same_starts() {
    let rng = &mut rng(5);
    for rules in [rules(6, &[]), rules(6, &[Variant::Latin]), rules(8, &[]), rules(9, &[])] {
        let (group, lines, budget) = (
            Group::of(&rules),
            Lines::of(&rules.regions_only().unwrap()).unwrap(),
            Budget::unlimited(),
        );
        for _ in 0..20 {
            let grid = random_grid(&rules, rng);
            let form = group.grid_form(&grid, &budget).unwrap();
            let labelled = arranging(&grid.to_puzzle(), &identity(rules.cell_count()));
            for (grid, rows) in [&form, &labelled.apply_to_grid(&grid)]
                .into_iter()
                .cartesian_product(2..=rules.size())
            {
                let claim = &grid.digits()[..rows * rules.size()];
                let walked = lines.least(grid.digits(), Some(claim), &budget).unwrap().is_some();
                assert_eq!(
                    group.test_rows(grid.digits(), rows, &budget).unwrap().is_some(),
                    walked
                );
                assert!(if *grid == form { walked } else { !walked || rows < rules.size() });
            }
        }
    }
}

#[test]
fn images_of_large_boards_have_one_form() {
    let rng = &mut rng(3);
    for (size, variants) in [(9, &[Variant::Latin][..]), (12, &[]), (16, &[]), (25, &[])] {
        let rules = rules(size, variants);
        let (height, width) = rules.box_shape().map_or((1, size), |s| (s.height, s.width));
        let digit = |(row, column)| ((row % height * width + row / height + column) % size) as u8;
        let digits = rules.cells().map(|cell| digit(rules.position(cell)) + 1).collect_vec();
        let (group, grid) = (Group::of(&rules), Grid::new(&rules, digits).unwrap());
        for clues in [0, 2, size * size / 4, size * size / 2, size * size] {
            let puzzle = random_puzzle(&grid, clues, rng);
            let image = scrambled(&group, &puzzle, rng);
            let (a, b) = (canonical(&group, &puzzle), canonical(&group, &image));
            assert_eq!((a.form, a.automorphisms), (b.form, b.automorphisms), "{puzzle:?}");
        }
    }
}

#[test]
fn a_long_search_ends_with_its_budget() {
    let rules = rules(64, &[Variant::Latin]);
    let digits = rules.cells().map(|cell| rules.position(cell)).map(|(r, c)| (r ^ c) as u8 + 1);
    let grid = Grid::new(&rules, digits.collect_vec()).unwrap();
    let budget = Budget::unlimited();
    budget.cancel();
    assert_eq!(Group::of(&rules).grid_form(&grid, &budget), Err(Stopped));
}

#[test]
fn working_out_a_group_keeps_to_the_budget_and_can_be_taken_up_again() {
    let (rules, spent) = (rules(9, &[Variant::X]), Budget::with_timeout(std::time::Duration::ZERO));
    let group = Group::of(&rules);
    assert_eq!(group.form(&Puzzle::empty(&rules), &spent), Err(Stopped));
    assert_eq!(group.order(), Count::from(96));
}

#[test]
fn too_many_automorphisms_are_not_taken_for_a_spent_budget() {
    let rules = rules(16, &[Variant::Latin]);
    let table = (0..=u8::MAX).map(|cell| ((cell / 16) ^ (cell % 16)) + 1).collect_vec();
    let grid = Grid::new(&rules, table).unwrap();
    let listed = Group::of(&rules).automorphisms(&grid, &Budget::unlimited());
    assert_eq!(listed, Err(AutomorphismError::TooMany));
}
