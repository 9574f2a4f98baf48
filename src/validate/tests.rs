use itertools::{Itertools, iproduct};
use rand::RngExt;
use rand::seq::IndexedRandom;
use rand_chacha::ChaCha8Rng;

use super::conformance::{cases, check_alone, check_case};
use super::*;
use crate::cnf::{Amo, ClauseSink, Lit};
use crate::encode::{ClueMode, EncodeOptions, Encoding, Numbering, SumEncoding};
use crate::engine::sat::Varisat;
use crate::model::{Clue, RegionKind, Rules, Variant};
use crate::testing::{rng, rules};

/// The solutions of a 4×4 puzzle, by trying every Latin square.
fn solutions(puzzle: &Puzzle) -> Vec<Grid> {
    let squares = crate::testing::solutions(&Puzzle::empty(&rules(4, &[Variant::Latin])));
    let grids = squares.iter().filter_map(|square| Grid::new(puzzle.rules(), square.digits()).ok());
    grids.filter(|grid| puzzle.is_solved_by(grid)).collect()
}

fn options(encoding: Encoding, amo: Amo) -> EncodeOptions {
    EncodeOptions { encoding, amo, ..EncodeOptions::default() }
}

fn judged(formula: &Formula, puzzle: &Puzzle) -> Result<Validation, WrongMap> {
    validate(formula, &VariableMap::standard(puzzle.rules()), puzzle, &Budget::unlimited())
}

fn formula_of<C: AsRef<[Lit]>>(clauses: impl IntoIterator<Item = C>) -> Formula {
    let mut formula = Formula::default();
    clauses.into_iter().for_each(|clause| formula.add_clause(clause.as_ref()));
    formula
}

#[test]
fn every_built_in_choice_passes_the_suite() {
    let budget = &Budget::unlimited();
    Amo::ALL.iter().for_each(|amo| check_alone(amo, budget).unwrap());
    for puzzle in cases().filter(|puzzle| puzzle.rules().size() == 4) {
        let sums = SumEncoding::ALL.iter().cycle();
        for ((&encoding, &amo), &sums) in iproduct!(Encoding::ALL, Amo::ALL).zip(sums) {
            for &clues in ClueMode::ALL {
                let options = EncodeOptions { sums, clues, ..options(encoding, amo) };
                assert_eq!(check_case(&options, &puzzle, budget), Ok(()), "{options:?}");
            }
        }
    }
    assert_eq!(
        check_encoding(&options(Encoding::Minimal, Amo::Bitwise), budget),
        Ok(cases().count())
    );
}

#[test]
fn the_cases_with_constraints_have_solutions_to_lose() {
    for puzzle in cases().filter(|puzzle| !puzzle.rules().constraints().is_empty()) {
        assert!((1..288).contains(&solutions(&puzzle).len()), "{puzzle}");
    }
}

fn mutant(formula: &Formula, rng: &mut ChaCha8Rng) -> Formula {
    let mut clauses = formula.clauses().map(<[Lit]>::to_vec).collect_vec();
    let lit = |rng: &mut ChaCha8Rng| {
        Lit::positive(rng.random_range(1..=formula.variable_count())).signed(rng.random())
    };
    // Most clauses are binary and implied by the rest, so each length is as likely as any other.
    let length = *clauses.iter().map(Vec::len).unique().collect_vec().choose(rng).unwrap();
    let at = *clauses
        .iter()
        .positions(|clause| clause.len() == length)
        .collect_vec()
        .choose(rng)
        .unwrap();
    match rng.random_range(0..4) {
        0 => drop(clauses.remove(at)),
        1 => clauses.push((0..rng.random_range(1..=4)).map(|_| lit(rng)).collect()),
        2 => clauses[at][rng.random_range(0..length)] = lit(rng),
        _ => clauses[at][0] = !clauses[at][0],
    }
    formula_of(clauses)
}

/// The value of each cell variable on a board.
fn values(board: &Puzzle) -> Vec<Lit> {
    let (rules, map) = (board.rules(), VariableMap::standard(board.rules()));
    let value =
        |(cell, digit)| map.lit(cell, digit).unwrap().signed(board.allowed(cell).contains(digit));
    iproduct!(rules.cells(), rules.digits()).map(value).collect()
}

fn solver_of(formula: &Formula) -> Varisat {
    let mut solver = Varisat::new(&Budget::unlimited());
    formula.emit(&mut solver);
    solver
}

#[test]
fn a_thousand_mutants_are_judged_as_by_trying_every_solution() {
    let (rng, mut outcomes) = (&mut rng(1), Vec::new());
    let is_suited = |puzzle: &Puzzle| puzzle.rules().size() == 4 && !solutions(puzzle).is_empty();
    let puzzles =
        cases().filter(is_suited).map(|puzzle| (solutions(&puzzle), puzzle)).collect_vec();
    for _ in 0..1000 {
        let (grids, puzzle) = puzzles.choose(rng).unwrap();
        let mut options =
            options(*Encoding::ALL.choose(rng).unwrap(), *Amo::ALL.choose(rng).unwrap());
        options.sums = *SumEncoding::ALL.choose(rng).unwrap();
        let formula = mutant(&Encoder::new(puzzle, &options).to_formula(), rng);
        let found = judged(&formula, puzzle).unwrap();

        let (mut solver, all) =
            (solver_of(&formula), grids.iter().map(|grid| values(&grid.to_puzzle())));
        let all = all.collect_vec();
        if let Finding::Fails(FalseModel { board, .. }) = &found.sound {
            assert!(
                solver.solve(&values(board)).unwrap().is_some() && !all.contains(&values(board))
            );
        }
        if let Finding::Fails(LostSolution { grid, clauses }) = &found.complete {
            let allows = |clauses: &[usize]| {
                let mut part = solver_of(&formula_of(clauses.iter().map(|&at| formula.clause(at))));
                part.solve(&values(&grid.to_puzzle())).unwrap().is_some()
            };
            assert!(grids.contains(grid) && !allows(clauses));
            assert!(
                clauses.iter().copied().combinations(clauses.len() - 1).all(|fewer| allows(&fewer))
            );
        }
        let is_complete = all.iter().all(|grid| solver.solve(grid).unwrap().is_some());
        all.iter().for_each(|grid| solver.add_clause(&grid.iter().map(|&lit| !lit).collect_vec()));
        let expected = [Some(solver.solve(&[]).unwrap().is_none()), Some(is_complete)];
        assert_eq!(
            [found.sound.holds(), found.complete.holds()],
            expected,
            "{puzzle:?} {options:?}"
        );
        outcomes.push(expected);
    }
    let counts = outcomes.into_iter().counts();
    assert!(counts.len() == 4 && counts.values().all(|&count| count >= 10), "{counts:?}");
}

/// The minimal encoding of the empty 9×9 board, without some boxes.
fn without_boxes(missing: &[usize]) -> Validation {
    let (rules, mut clauses) = (rules(9, &[]), Vec::new());
    let map = VariableMap::standard(&rules);
    let lit = |cell, digit| map.lit(cell, digit).unwrap();
    clauses.extend(
        rules.cells().map(|cell| rules.digits().map(|digit| lit(cell, digit)).collect_vec()),
    );
    for (region, digit) in iproduct!(rules.regions(), rules.digits()) {
        if region.kind() != RegionKind::Box || !missing.contains(&region.number()) {
            let places = region.cells().iter().map(|&cell| !lit(cell, digit));
            clauses.extend(places.combinations(2));
        }
    }
    judged(&formula_of(clauses), &Puzzle::empty(&rules)).unwrap()
}

#[test]
fn one_box_follows_from_the_other_regions_and_a_block_of_four_does_not() {
    assert_eq!(without_boxes(&[5]).is_right(), Some(true));
    let found = without_boxes(&[1, 2, 4, 5]);
    assert!(found.sound.counterexample().unwrap().breaks.contains("box"), "{found:?}");
    assert_eq!(found.complete, Finding::Holds);
}

#[test]
fn regions_that_are_stated_on_binary_digits_are_decided() {
    let (rules, mut clauses) = (rules(6, &[]), Vec::new());
    let (map, pool) = (VariableMap::standard(&rules), &mut crate::cnf::VariablePool::after(216));
    // One variable for each pair of peers and bit says "they differ here", and no cell decides it.
    let differs = iproduct!(rules.cells(), rules.cells())
        .filter(|(a, b)| a < b && rules.peers(*a).contains(b));
    let differs = differs.map(|pair| (pair, [(); 3].map(|()| pool.fresh()))).collect_vec();
    let bits = rules.cells().map(|_| [(); 3].map(|()| pool.fresh())).collect_vec();
    for cell in rules.cells() {
        clauses.push(rules.digits().map(|digit| map.lit(cell, digit).unwrap()).collect_vec());
        for (digit, place) in iproduct!(rules.digits(), 0..3) {
            let bit = bits[cell.index()][place].signed(digit.get() >> place & 1 == 1);
            clauses.push(vec![!map.lit(cell, digit).unwrap(), bit]);
        }
    }
    for ((a, b), here) in differs {
        clauses.push(here.to_vec());
        for (place, sign) in iproduct!(0..3, [true, false]) {
            clauses.push(vec![
                !here[place],
                bits[a.index()][place].signed(sign),
                bits[b.index()][place].signed(sign),
            ]);
        }
    }
    assert_eq!(
        judged(&formula_of(clauses), &Puzzle::empty(&rules)).unwrap().is_right(),
        Some(true)
    );
}

#[test]
fn each_encoding_propagates_what_the_literature_says() {
    let empty = Puzzle::empty(&rules(6, &[]));
    for (encoding, strength) in Encoding::ALL.iter().zip_eq([1, 1, 2, 3]) {
        let formula = Encoder::new(&empty, &options(*encoding, Amo::Sequential)).to_formula();
        for (level, found) in judged(&formula, &empty).unwrap().propagates.into_iter().enumerate() {
            assert!(
                found.is_proved && found.miss.is_none() == (level < strength),
                "{encoding} {found:?}"
            );
            let Some(MissedFact { premises, conclusion }) = found.miss else { continue };
            let lit = |clue: Clue| VariableMap::standard(empty.rules()).clue_lit(clue).unwrap();
            let denial = premises.into_iter().chain([conclusion.negated()]).map(lit).collect_vec();
            assert!(solver_of(&formula).solve(&denial).unwrap().is_none(), "the miss must follow");
        }
    }
}

#[test]
fn a_wrong_map_is_not_called_unsound() {
    let empty = Puzzle::empty(&rules(4, &[]));
    let encoder = Encoder::new(&empty, &options(Encoding::Extended, Amo::Pairwise));
    let formula = encoder.to_formula();
    let renumbered = |image: &dyn Fn(u32) -> u32| {
        let lit = |lit: &Lit| Lit::positive(image(lit.variable() - 1)).signed(lit.is_positive());
        formula_of(formula.clauses().map(|clause| clause.iter().map(lit).collect_vec()))
    };
    let rcd = renumbered(&|at| 111 + at / 16 * 100 + at / 4 % 4 * 10 + at % 4);
    let found = validate(&rcd, &Numbering::Rcd.map(&empty).unwrap(), &empty, &Budget::unlimited());
    assert_eq!(found.unwrap().is_right(), Some(true));
    for (formula, fault) in [
        (rcd, "right under the map `rcd`"),
        (renumbered(&|at| at % 4 * 16 + at / 4 + 1), "16*(digit-1) + 4*(row-1) + column"),
        (renumbered(&|at| at + 21), "20 of them are in no clause"),
        (encoder.clone().shuffled(1).to_formula(), "nothing to do with the rules"),
    ] {
        let error = judged(&formula, &empty).unwrap_err().to_string();
        assert!(error.contains(fault), "{error}");
    }
    let padded = Encoder::new(&empty, &options(Encoding::Minimal, Amo::Sequential)).to_formula();
    let has_no_last_cell =
        |clause: &&[Lit]| clause.iter().all(|lit| !(61..=64).contains(&lit.variable()));
    let found = judged(&formula_of(padded.clauses().filter(has_no_last_cell)), &empty);
    assert_eq!(found.unwrap().sound.holds(), Some(false));
    let larger = Puzzle::empty(&Rules::classic(6).unwrap());
    assert!(judged(&formula, &larger).unwrap_err().to_string().contains("up to 216"));
}

#[test]
fn nothing_is_claimed_without_the_time_to_prove_it() {
    let (empty, budget) = (Puzzle::empty(&rules(4, &[])), Budget::unlimited());
    let encoder = Encoder::new(&empty, &EncodeOptions::default());
    budget.cancel();
    let found = validate_export(&encoder.to_formula(), &encoder, &budget).unwrap();
    assert_eq!(
        (found.is_right(), found.sound, found.complete),
        (None, Finding::Unknown, Finding::Unknown)
    );
    assert!(found.propagates.iter().all(|found| !found.is_proved));
}
