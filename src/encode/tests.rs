//! Every combination of options, against the backtracker and brute force.

use std::sync::Arc;

use itertools::{Itertools, iproduct};
use rand::RngExt;
use rand::seq::IndexedRandom;
use rand_chacha::ChaCha8Rng;

use super::*;
use crate::cnf::{Amo, ClauseSink, Formula, Lit};
use crate::engine::sat::Varisat;
use crate::model::{Automaton, Constraint, DigitSet, PairTable};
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
            sums: SumEncoding::default(),
        })
}

/// Every model on the cell variables, decoded. Each is blocked whole, so that no model can hide behind another.
fn models(encoder: &Encoder) -> Vec<Grid> {
    let mut solver = Varisat::new(&Budget::unlimited());
    encoder.emit(&mut solver);
    let mut grids = Vec::new();
    while let Some(model) = solver.solve(&[]).unwrap() {
        grids.push(encoder.decode(&model).unwrap());
        let cells = encoder.map().lits();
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

/// A primitive on a few random cells, which `grid` usually fits.
fn random_constraint(grid: &Grid, rng: &mut ChaCha8Rng) -> Constraint {
    let (rules, length) = (grid.rules(), rng.random_range(2..=5));
    let pool = if rng.random() {
        rules.regions().choose(rng).unwrap().cells().to_vec()
    } else {
        rules.cells().collect()
    };
    let cells = pool.sample(rng, length).copied().collect_vec();
    let some_digits = |rng: &mut ChaCha8Rng| -> DigitSet {
        rules.digits().filter(|_| rng.random_bool(0.7)).collect()
    };
    match rng.random_range(0..8) {
        0 => Constraint::Allowed { cell: cells[0], digits: some_digits(rng) },
        1 => {
            let seconds = rules.digits().map(|_| some_digits(rng)).collect_vec();
            let table = PairTable::new(rules.size(), |a, b| seconds[a.index()].contains(b));
            Constraint::Table { cells: [cells[0], cells[1]], table: Arc::new(table) }
        }
        2 => {
            let digits = cells[1..].iter().map(|&cell| grid.digit(cell)).collect();
            Constraint::Required { cells, digits }
        }
        3 => {
            let on = [(); 9].map(|()| some_digits(rng) & some_digits(rng));
            let next =
                |&from: &usize, digit| (0..3).filter(move |to| on[3 * from + to].contains(digit));
            let automaton =
                Automaton::explore(rules.size(), [0], next, |&state| state == 2).unwrap();
            Constraint::Automaton {
                cells: [&cells[..], &cells[..1]].concat(),
                automaton: Arc::new(automaton),
            }
        }
        kind => {
            let factors: &[i64] = [&[1][..], &[-2], &[1, -1, 10], &[1, 3, -7, 999_983]][kind - 4];
            let terms =
                cells.iter().map(|&cell| (*factors.choose(rng).unwrap(), cell)).collect_vec();
            let sum: i64 = terms
                .iter()
                .map(|&(factor, cell)| factor * i64::from(grid.digit(cell).get()))
                .sum();
            Constraint::Sum { terms, total: sum + i64::from(rng.random_bool(0.1)) }
        }
    }
}

#[test]
fn mixtures_of_primitives_have_the_solutions_that_pass_them_one_by_one() {
    let (rng, all, mut narrowed) = (&mut rng(6), combinations().collect_vec(), 0);
    for round in 0..150 {
        let (size, clues) = if round % 3 == 0 { (6, 9) } else { (4, round % 4) };
        let grid = random_grid(&rules(size, &[]), rng);
        let constraints =
            (0..rng.random_range(1..=3)).map(|_| random_constraint(&grid, rng)).collect_vec();
        let (plain, rules) = (
            random_puzzle(&grid, clues, rng),
            grid.rules().with_constraints(constraints.clone()).unwrap(),
        );
        let puzzle = Puzzle::from_givens(&rules, plain.givens().unwrap()).unwrap();
        let mut expected = solutions(&plain);
        let before = expected.len();
        expected.retain(|grid| constraints.iter().all(|one| one.holds(|cell| grid.digit(cell))));
        narrowed += usize::from((1..before).contains(&expected.len()));
        for &sums in SumEncoding::ALL {
            let options = EncodeOptions { sums, ..*all.choose(rng).unwrap() };
            let found = models(&Encoder::new(&puzzle, &options));
            assert!(
                found.iter().map(Grid::digits).eq(expected.iter().map(Grid::digits)),
                "{rules:?} {puzzle} {options:?}"
            );
        }
    }
    assert!(narrowed > 75, "{narrowed}");
}

#[test]
fn a_sum_with_wild_coefficients_stays_small() {
    let (classic, rng) = (rules(9, &[]), &mut rng(7));
    let terms =
        classic.cells().step_by(3).map(|cell| (rng.random_range(1..1_000_000), cell)).collect_vec();
    let total = 5 * terms.iter().map(|term| term.0).sum::<i64>();
    let puzzle =
        Puzzle::empty(&classic.with_constraints([Constraint::Sum { terms, total }]).unwrap());
    for &sums in SumEncoding::ALL {
        let options = EncodeOptions { sums, ..EncodeOptions::default() };
        assert!(Encoder::new(&puzzle, &options).size().clauses < 50_000, "{sums}");
    }
}

#[test]
fn a_shuffled_export_has_the_same_solutions_and_reads_back() {
    let (rng, all) = (&mut rng(8), combinations().collect_vec());
    for seed in 0..12 {
        let constraint =
            Constraint::Sum { terms: vec![(1, Cell::new(0)), (1, Cell::new(6))], total: 5 };
        let rules = rules(4, &[]).with_constraints([constraint]).unwrap();
        let puzzle = Puzzle::parse(&rules, ".1..............").unwrap();
        let options = EncodeOptions {
            sums: *SumEncoding::ALL.choose(rng).unwrap(),
            ..*all.choose(rng).unwrap()
        };
        let plain = Encoder::new(&puzzle, &options);
        let plain = plain.clone().asking(Question::Unique(models(&plain).remove(0)));
        let (shuffled, mut text) = (plain.clone().shuffled(seed), Vec::new());
        assert_eq!(shuffled.write_dimacs(&mut text).unwrap(), plain.size());
        assert_ne!(shuffled.to_formula(), plain.to_formula());
        assert_eq!(models(&shuffled), models(&plain));
        assert_eq!(read_formula(text.as_slice()).unwrap(), (shuffled.to_formula(), Some(shuffled)));
    }
}
