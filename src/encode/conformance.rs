//! One suite for every encoding, every at-most-one and every combination of them.

use itertools::{Itertools, iproduct};
use rand::RngExt;
use rand::seq::IndexedRandom;

use super::*;
use crate::cnf::{Amo, ClauseSink, Formula, Lit, VariablePool};
use crate::engine::sat::Varisat;
use crate::model::{Budget, Cell, Clue, Digit, Grid, Puzzle, Rules, Variant};
use crate::testing::{random_grid, random_puzzle, random_region_grid, rng, rules, solutions};

fn combinations() -> impl Iterator<Item = EncodeOptions> {
    iproduct!(Encoding::ALL, Amo::ALL, ClueMode::ALL, [false, true])
        .filter(|&(_, &amo, _, keep_duplicates)| amo == Amo::Pairwise || !keep_duplicates)
        .map(|(&encoding, &amo, &clues, keep_duplicates)| EncodeOptions {
            encoding,
            amo,
            clues,
            keep_duplicates,
        })
}

/// Every model on the cell variables, decoded. Each is blocked whole, so that no model can hide behind another.
fn models(encoder: &Encoder) -> Vec<Grid> {
    let mut solver = Varisat::new(&Budget::unlimited());
    encoder.emit(&mut solver);
    let mut grids = Vec::new();
    while let Some(model) = solver.solve(&[]).unwrap() {
        grids.push(encoder.decode(&model).unwrap());
        let cells = (1..=encoder.map().count()).map(Lit::positive);
        solver
            .add_clause(&cells.map(|lit| if model.holds(lit) { !lit } else { lit }).collect_vec());
    }
    grids.sort();
    grids
}

#[track_caller]
fn assert_means(puzzle: &Puzzle) {
    let expected = solutions(puzzle);
    for options in combinations() {
        assert_eq!(models(&Encoder::new(puzzle, &options)), expected, "{puzzle:?} {options:?}");
    }
}

#[test]
fn each_amo_is_right_by_brute_force_up_to_ten_inputs() {
    for (&amo, inputs) in iproduct!(Amo::ALL, 0..=10) {
        let (mut pool, mut solver) = (VariablePool::default(), Varisat::new(&Budget::unlimited()));
        let lits = (0..inputs).map(|i| if i % 3 == 1 { !pool.fresh() } else { pool.fresh() });
        let lits = lits.collect_vec();
        amo.encode(&lits, &mut pool, &mut solver);
        for bits in 0..1_u32 << inputs {
            let value = |(i, &lit): (usize, &Lit)| if bits >> i & 1 == 1 { lit } else { !lit };
            let found = solver.solve(&lits.iter().enumerate().map(value).collect_vec()).unwrap();
            assert_eq!(found.is_some(), bits.count_ones() <= 1, "{amo:?} {inputs} {bits:b}");
        }
    }
}

#[test]
fn each_amo_takes_more_inputs_than_any_board_has() {
    for &amo in Amo::ALL {
        let (mut pool, mut solver) = (VariablePool::default(), Varisat::new(&Budget::unlimited()));
        let lits = (0..131).map(|_| pool.fresh()).collect_vec();
        amo.encode(&lits, &mut pool, &mut solver);
        for (&a, &b) in iproduct!(&lits, [0, 64, 130].map(|at| &lits[at])) {
            assert_eq!(solver.solve(&[a, b]).unwrap().is_some(), a == b, "{amo:?} {a} {b}");
        }
    }
}

#[test]
fn the_empty_4x4_board_has_288_models() {
    let empty = Puzzle::empty(&rules(4, &[]));
    assert_eq!(solutions(&empty).len(), 288);
    assert_means(&empty);
}

#[test]
fn clued_variant_and_random_region_boards_have_the_backtrackers_solutions() {
    use Variant::*;
    let mut rng = rng(2);
    let boards: [(_, &[_], _); 8] = [
        (4, &[], 2),
        (4, &[AntiKnight], 1),
        (4, &[X, Disjoint], 1),
        (5, &[Latin], 7),
        (6, &[], 11),
        (6, &[X], 8),
        (6, &[AntiKing], 8),
        (9, &[Windoku], 40),
    ];
    for (size, variants, clues) in boards {
        let grid = random_grid(&rules(size, variants), &mut rng);
        assert_means(&random_puzzle(&grid, clues, &mut rng));
    }
    for size in [4, 5, 5, 6] {
        let grid = random_region_grid(size, 4, &mut rng);
        assert_means(&random_puzzle(&grid, 3 * size - 10, &mut rng));
    }
}

#[test]
fn full_unsolvable_and_clashing_boards_are_encoded_too() {
    let rules = rules(4, &[]);
    for (text, count) in [
        ("1234341221434321", 1),
        ("1234341221434312", 0),
        ("11..............", 0),
        ("1....1..........", 0),
        ("12....3.........", 0),
        ("123....4........", 0),
    ] {
        let puzzle = Puzzle::parse(&rules, text).unwrap();
        assert_eq!(solutions(&puzzle).len(), count, "{text}");
        assert_means(&puzzle);
    }
}

#[test]
fn pencilmark_boards_have_the_backtrackers_solutions() {
    let (mut rng, rules) = (rng(3), rules(4, &[]));
    let candidates = iproduct!(rules.cells(), rules.digits()).collect_vec();
    for _ in 0..8 {
        let mut puzzle = Puzzle::empty(&rules);
        let ruled_out = rng.random_range(8..24);
        for &(cell, digit) in candidates.sample(&mut rng, ruled_out) {
            puzzle.add(Clue::RuledOut(cell, digit));
        }
        assert_means(&puzzle);
    }
    let mut no_digit_left = Puzzle::empty(&rules);
    rules.digits().for_each(|digit| no_digit_left.add(Clue::RuledOut(Cell::new(5), digit)));
    assert_means(&no_digit_left);
}

#[test]
fn the_unique_question_loses_just_the_forbidden_solution() {
    let rules = rules(4, &[]);
    for text in ["12..3...........", "..1.3.....32....", "1234341221434321"] {
        let puzzle = Puzzle::parse(&rules, text).unwrap();
        let all = solutions(&puzzle);
        for options in combinations() {
            let encoder = Encoder::new(&puzzle, &options).asking(Question::Unique(all[0].clone()));
            assert_eq!(models(&encoder), all[1..], "{text} {options:?}");
        }
    }
}

#[test]
fn clause_counts_are_the_published_ones() {
    let size = |size, encoding, keep_duplicates| {
        let options = EncodeOptions { encoding, keep_duplicates, ..EncodeOptions::default() };
        Encoder::new(&Puzzle::empty(&Rules::classic(size).unwrap()), &options).size()
    };
    for (encoding, published, without_repeats) in [
        (Encoding::Minimal, [8_829, 92_416, 563_125], 7_371),
        (Encoding::Efficient, [11_745, 123_136, 750_625], 10_287),
        (Encoding::Extended, [11_988, 123_904, 752_500], 10_530),
    ] {
        assert_eq!([9, 16, 25].map(|n| size(n, encoding, true).clauses), published);
        assert_eq!(size(9, encoding, false).clauses, without_repeats);
    }
    let triad = size(9, Encoding::Triad, true);
    assert_eq!((triad.clauses, triad.variables), (7_695, 1_215));
}

#[test]
fn dropping_duplicates_drops_nothing_else() {
    let mut rng = rng(4);
    for clues in [ClueMode::Units, ClueMode::Reduce] {
        let puzzle = random_puzzle(&random_region_grid(6, 6, &mut rng), 5, &mut rng);
        let [dropped, kept] = [false, true].map(|keep_duplicates| {
            let options = EncodeOptions { clues, keep_duplicates, ..EncodeOptions::default() };
            Encoder::new(&puzzle, &options).to_formula()
        });
        let exclusions = |formula: &Formula| {
            let negative = |clause: &&[Lit]| !clause[0].is_positive();
            formula.clauses().filter(negative).map(<[Lit]>::to_vec).collect_vec()
        };
        assert!(dropped.clause_count() < kept.clause_count());
        assert_eq!(exclusions(&dropped), exclusions(&kept).into_iter().unique().collect_vec());
    }
}

#[test]
fn the_file_and_the_size_agree_with_the_clauses() {
    let mut rng = rng(5);
    let puzzle = random_puzzle(&random_grid(&rules(6, &[Variant::X]), &mut rng), 6, &mut rng);
    for options in combinations() {
        let (encoder, mut text) = (Encoder::new(&puzzle, &options), Vec::new());
        let size = encoder.write_dimacs(&mut text).unwrap();
        assert_eq!(Formula::read_dimacs(text.as_slice()).unwrap(), encoder.to_formula());
        let auxiliary: u32 = size.families.iter().map(|family| family.variables).sum();
        assert_eq!(size.cell_variables + auxiliary, size.variables);
        assert_eq!(size.families.iter().map(|family| family.clauses).sum::<u64>(), size.clauses);
    }
}

#[test]
fn a_part_says_only_what_its_regions_do() {
    let encoder = Encoder::new(&Puzzle::empty(&rules(4, &[])), &EncodeOptions::default());
    let mut solver = Varisat::new(&Budget::unlimited());
    let first_box = 8;
    encoder.emit_part(&[], &[first_box], &mut solver);
    let one_in = |cell| encoder.map().lit(Cell::new(cell), Digit::from_index(0)).unwrap();
    assert!(solver.solve(&[one_in(0), one_in(1)]).unwrap().is_none());
    assert!(solver.solve(&[one_in(0), one_in(2)]).unwrap().is_some());
}

#[test]
fn the_header_spells_each_choice_by_its_name() {
    for options in combinations() {
        let stored = serde_json::to_value(options).unwrap();
        let word = |key: &str| stored[key].as_str().unwrap();
        assert_eq!(word("encoding").parse(), Ok(options.encoding));
        assert_eq!(word("amo").parse(), Ok(options.amo));
        assert_eq!(word("clues").parse(), Ok(options.clues));
    }
}

#[test]
#[should_panic = "the digit is not on the board"]
fn a_digit_that_is_too_high_does_not_get_the_next_cells_variable() {
    let encoder = Encoder::new(&Puzzle::empty(&rules(4, &[])), &EncodeOptions::default());
    encoder.map().lit(Cell::new(0), Digit::from_index(4));
}

/// The clause leaves out the cells that are given, so for such a grid it could forbid a solution.
#[test]
#[should_panic = "must solve the puzzle"]
fn only_a_solution_can_be_forbidden() {
    let rules = rules(4, &[]);
    let puzzle = Puzzle::parse(&rules, "..1.3.....32....").unwrap();
    let other = Grid::parse(&rules, "1234341221434321").unwrap();
    Encoder::new(&puzzle, &EncodeOptions::default()).forbid(&other, &mut Formula::default());
}
