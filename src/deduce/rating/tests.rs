use std::collections::BTreeSet;

use itertools::Itertools;
use rand::seq::IndexedRandom;

use super::*;
use crate::deduce::tests::{DEPTH_2, varied_puzzles};
use crate::engine::{EngineKind, Verdict};
use crate::model::{Clue, Digit, Variant};
use crate::testing::*;

fn with_singles(puzzle: &Puzzle) -> CandidateBoard<'_> {
    let mut board = CandidateBoard::new(puzzle);
    singles::place_all(&mut board);
    board
}

/// The open candidates at a method's fixed point, unless that is a contradiction.
fn left(position: &dyn Position, method: Method) -> Option<BTreeSet<Candidate>> {
    let mut position = position.fork();
    position.close(method, &Budget::unlimited()).unwrap();
    (!position.is_refuted()).then(|| position.open().into_iter().collect())
}

fn assert_twins_agree(board: &CandidateBoard, solution: Option<&Grid>, method: Method) -> bool {
    let expected = left(board, method);
    for level in Level::available() {
        let packed = packed::pack(board, solution, level);
        assert_eq!(left(packed.as_ref(), method), expected, "{method:?} at {level:?}: {board:?}");
    }
    expected.is_some_and(|left| !left.is_empty() && left.len() < board.open().len())
}

#[test]
fn packed_and_plain_methods_have_the_same_fixed_points() {
    let rng = &mut rng(1);
    let methods = [1, 2, 3, 5].map(Method::braids).into_iter().chain([Method::trials(1)]);
    let mut partly_solved = 0;
    for (puzzle, grid) in varied_puzzles(1, 4) {
        let board = with_singles(&puzzle);
        let Some(&guess) = board.open().choose(rng) else { continue };
        let mut guessed = board.clone();
        guessed.place(guess);
        for (board, method) in [&board, &guessed].into_iter().cartesian_product(methods.clone()) {
            partly_solved += usize::from(assert_twins_agree(board, Some(&grid), method));
        }
    }
    assert!(partly_solved > 20, "{partly_solved}");
}

#[test]
fn so_have_the_nested_ones() {
    let loosened = |(puzzle, _): (Puzzle, _)| puzzle.without(puzzle.clues().next().unwrap());
    let needs_nesting = |puzzle: &Puzzle| {
        let packed = || packed::pack(&with_singles(puzzle), None, Level::current());
        let [one, two] = [1, 2].map(|depth| left(packed().as_ref(), Method::trials(depth)));
        one != two
    };
    // The plain methods are slow on open boards.
    let small = |seed| {
        let puzzles = varied_puzzles(seed, 2).into_iter().map(loosened);
        puzzles.filter(|puzzle| with_singles(puzzle).open().len() <= 110)
    };
    let deeper = (3..200).flat_map(small).find(needs_nesting).expect("some board needs nesting");
    for puzzle in small(2).chain([deeper]) {
        let nested = [Method::braids(1).inside(1), Method::braids(2).inside(1), Method::trials(2)];
        for method in nested {
            assert_twins_agree(&with_singles(&puzzle), None, method);
        }
    }
}

#[test]
fn every_width_agrees_and_a_field_past_a_word_is_not_packed() {
    let rng = &mut rng(2);
    let mut widths = BTreeSet::new();
    for (size, clues) in [(9, 35), (9, 28), (9, 20), (16, 110), (25, 300)] {
        let rules = rules(size, &[Variant::Latin]);
        let digits = (0..size * size).map(|cell| ((cell / size + cell) % size + 1) as u8);
        let puzzle = random_puzzle(&Grid::new(&rules, digits.collect_vec()).unwrap(), clues, rng);
        let board = with_singles(&puzzle);
        widths.insert(table::SlotLayout::of(&board).unwrap().vectors());
        assert_twins_agree(&board, None, Method::braids(2));
    }
    assert!(widths.len() >= 4 && widths.last() > Some(&8), "{widths:?}");
    let mut wide = Puzzle::empty(&rules(65, &[Variant::Latin]));
    wide.add(Clue::Given(wide.rules().cell_at(0, 0), Digit::from_index(0)));
    assert!(table::SlotLayout::of(&with_singles(&wide)).is_none());
}

#[test]
fn the_backdoor_is_the_least_of_all_sets_of_guesses() {
    let hard = Puzzle::parse(&rules(9, &[]), DEPTH_2).unwrap();
    let Ok(Verdict::Unique(grid)) = engine(EngineKind::Auto).check(&hard) else { panic!() };
    let mut sizes = BTreeSet::new();
    for (puzzle, grid) in varied_puzzles(3, 4).into_iter().chain([(hard, grid)]) {
        let (rater, board) = (Rater::new(&puzzle, &grid), with_singles(&puzzle));
        let finishes = |guesses: Vec<Candidate>| {
            let mut board = board.clone();
            for guess in guesses {
                if board.is_open(guess) {
                    board.place(guess);
                }
            }
            board.is_solved()
        };
        let least =
            (0..).find(|&k| rater.right_guesses().into_iter().combinations(k).any(finishes));
        assert_eq!(rater.backdoor(&Budget::unlimited()).ok(), least.map(|size| size as u32));
        sizes.extend(least);
    }
    assert!(sizes.len() >= 3, "{sizes:?}");
}
