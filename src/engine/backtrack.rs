//! The plain backtracker: the twin that every faster engine is tested against.
//!
//! It keeps a bitmap of options for each cell, places naked and hidden singles, and otherwise
//! guesses in the cell with the fewest options. Before a guess it gives up if some constraint is out
//! of reach, and tries each digit in the last open cell of a constraint.

use std::ops::ControlFlow;

use itertools::Itertools;

use super::{Effort, Engine, EngineError};
use crate::model::{Automaton, Budget, Cell, Constraint, Digit, DigitSet, Grid, Puzzle, Rules};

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
    RuleOut(Cell, DigitSet),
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
            let all_hold =
                rules.constraints().iter().all(|rule| rule.holds(|cell| self.digit(cell)));
            return if all_hold { Move::Solved } else { Move::DeadEnd };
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
        let forced = rules.constraints().iter().find_map(|constraint| self.move_by(constraint));
        forced.unwrap_or(Move::Guess(tightest))
    }

    /// The digit of a filled cell.
    fn digit(&self, cell: Cell) -> Digit {
        Digit::from_index(usize::from(self.placed[cell.index()] - 1))
    }

    fn move_by(&self, constraint: &Constraint) -> Option<Move> {
        if !self.can_reach(constraint) {
            return Some(Move::DeadEnd);
        }
        let open = constraint.cells().into_iter().filter(|cell| self.placed[cell.index()] == 0);
        let last = open.dedup().exactly_one().ok()?;
        let fails = |&digit: &Digit| {
            !constraint.holds(|cell| if cell == last { digit } else { self.digit(cell) })
        };
        let failing: DigitSet = self.options[last.index()].iter().filter(fails).collect();
        (!failing.is_empty()).then_some(Move::RuleOut(last, failing))
    }

    /// False only if no choice of options keeps the constraint.
    fn can_reach(&self, constraint: &Constraint) -> bool {
        let options = |cell: &Cell| self.options[cell.index()];
        let can_hold = |cell: &Cell, digits: DigitSet| !(options(cell) & digits).is_empty();
        match constraint {
            Constraint::Allowed { cell, digits } => can_hold(cell, *digits),
            Constraint::Sum { terms, total } => {
                let values = |(factor, cell): &(i64, Cell)| {
                    let factor = *factor;
                    options(cell).iter().map(move |digit| factor * i64::from(digit.get()))
                };
                let least: i64 = terms.iter().filter_map(|term| values(term).min()).sum();
                let most: i64 = terms.iter().filter_map(|term| values(term).max()).sum();
                (least..=most).contains(total)
            }
            Constraint::Table { cells: [first, second], table } => {
                options(first).iter().any(|digit| can_hold(second, table.seconds(digit)))
            }
            Constraint::Required { cells, digits } => {
                digits.iter().all(|&digit| cells.iter().any(|cell| options(cell).contains(digit)))
            }
            Constraint::Automaton { cells, automaton } => {
                let step = |states: Vec<usize>, cell| {
                    let edges = states.into_iter().flat_map(|state| automaton.edges(state));
                    let open = edges.filter(|&&(digits, _)| can_hold(cell, digits));
                    open.map(|&(_, target)| target).sorted_unstable().dedup().collect()
                };
                let ends = cells.iter().fold(vec![Automaton::START], step);
                ends.into_iter().any(|state| automaton.is_accepting(state))
            }
        }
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
                Move::RuleOut(cell, digits) => {
                    board.options[cell.index()] -= digits;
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
