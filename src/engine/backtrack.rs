//! The plain backtracker: the twin that every faster engine is tested against.
//!
//! It keeps a bitmap of options for each cell, places naked and hidden singles, and otherwise
//! guesses in the cell with the fewest options.

use std::ops::ControlFlow;

use super::{Effort, Engine, EngineError};
use crate::model::{Budget, Cell, Digit, DigitSet, Grid, Puzzle, Rules};

pub(crate) struct Backtracker {
    budget: Budget,
    tally: Tally,
}

#[derive(Default)]
struct Tally {
    naked_singles: u64,
    hidden_singles: u64,
    guesses: u64,
    backtracks: u64,
}

#[derive(Clone)]
struct Position {
    /// The digit placed in each cell, or 0.
    placed: Vec<u8>,
    /// What each cell can still hold; for a filled cell, its digit.
    options: Vec<DigitSet>,
}

enum Move {
    NakedSingle(Cell, Digit),
    HiddenSingle(Cell, Digit),
    Guess(Cell),
    DeadEnd,
    Solved,
}

impl Position {
    fn place(&mut self, rules: &Rules, cell: Cell, digit: Digit) {
        self.placed[cell.index()] = digit.get();
        self.options[cell.index()] &= DigitSet::only(digit);
        for peer in rules.peers(cell) {
            self.options[peer.index()].remove(digit);
        }
    }

    fn next_move(&self, rules: &Rules) -> Move {
        if self.options.contains(&DigitSet::EMPTY) {
            return Move::DeadEnd;
        }
        let options = |cell: Cell| self.options[cell.index()];
        let is_open = |cell: &Cell| self.placed[cell.index()] == 0;
        let Some(tightest) = rules.cells().filter(is_open).min_by_key(|&cell| options(cell).len())
        else {
            return Move::Solved;
        };
        if let Some(digit) = options(tightest).single() {
            return Move::NakedSingle(tightest, digit);
        }
        for region in rules.regions().iter().filter(|region| rules.is_full(region)) {
            let (mut once, mut twice) = (DigitSet::EMPTY, DigitSet::EMPTY);
            for &cell in region.cells() {
                twice |= once & options(cell);
                once |= options(cell);
            }
            if once != rules.all_digits() {
                return Move::DeadEnd;
            }
            for cell in region.cells().iter().copied().filter(is_open) {
                if let Some(digit) = (options(cell) - twice).first() {
                    return Move::HiddenSingle(cell, digit);
                }
            }
        }
        Move::Guess(tightest)
    }
}

impl Backtracker {
    pub(crate) fn new(budget: &Budget) -> Self {
        Self { budget: budget.clone(), tally: Tally::default() }
    }
}

impl Engine for Backtracker {
    fn enumerate(
        &mut self,
        puzzle: &Puzzle,
        visit: &mut dyn FnMut(Grid) -> ControlFlow<()>,
    ) -> Result<(), EngineError> {
        self.budget.check()?;
        let rules = puzzle.rules();
        let mut board = Position {
            placed: vec![0; rules.cell_count()],
            options: rules.cells().map(|cell| puzzle.allowed(cell)).collect(),
        };
        for cell in rules.cells() {
            if let Some(digit) = puzzle.given(cell) {
                board.place(rules, cell, digit);
            }
        }

        // For each open guess, the board on which that guess is ruled out.
        let mut alternatives = Vec::new();
        loop {
            match board.next_move(rules) {
                Move::NakedSingle(cell, digit) => {
                    self.tally.naked_singles += 1;
                    board.place(rules, cell, digit);
                    continue;
                }
                Move::HiddenSingle(cell, digit) => {
                    self.tally.hidden_singles += 1;
                    board.place(rules, cell, digit);
                    continue;
                }
                Move::Guess(cell) => {
                    self.budget.check()?;
                    self.tally.guesses += 1;
                    let digit =
                        board.options[cell.index()].first().expect("an open cell has options");
                    let mut alternative = board.clone();
                    alternative.options[cell.index()].remove(digit);
                    alternatives.push(alternative);
                    board.place(rules, cell, digit);
                    continue;
                }
                Move::Solved
                    if visit(Grid::from_valid(rules, board.placed.as_slice())).is_break() =>
                {
                    return Ok(());
                }
                Move::Solved | Move::DeadEnd => {}
            }
            let Some(alternative) = alternatives.pop() else {
                return Ok(());
            };
            self.tally.backtracks += 1;
            board = alternative;
        }
    }

    fn take_effort(&mut self) -> Effort {
        let tally = std::mem::take(&mut self.tally);
        Effort(vec![
            ("naked_singles", tally.naked_singles),
            ("hidden_singles", tally.hidden_singles),
            ("guesses", tally.guesses),
            ("backtracks", tally.backtracks),
        ])
    }
}
