//! Which variable says "this cell holds this digit".
//!
//! Clue reduction follows Kwon and Jain, "Optimized CNF Encoding for Sudoku Puzzles", LPAR 2006.
//! It is one pass, not a fixed point.

use std::ops::Not;

use itertools::Itertools;

use super::ClueMode;
use crate::cnf::{Lit, Model};
use crate::model::{Cell, Clue, Digit, DigitSet, Grid, Puzzle, Rules};

/// Why a model does not spell a solution.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct ModelError(pub(super) String);

/// A literal, or the constant that clue reduction put in its place.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Term {
    True,
    False,
    Open(Lit),
}

impl Term {
    pub(super) fn lit(self) -> Option<Lit> {
        match self {
            Self::Open(lit) => Some(lit),
            Self::True | Self::False => None,
        }
    }
}

impl Not for Term {
    type Output = Self;

    fn not(self) -> Self {
        match self {
            Self::True => Self::False,
            Self::False => Self::True,
            Self::Open(lit) => Self::Open(!lit),
        }
    }
}

/// The cell variables of a formula. They come first, from 1, by cell and then by digit.
///
/// With clues as units, digit d of the cell with index i is variable `i * size + d`.
///
/// ```
/// use cluesat::cnf::Lit;
/// use cluesat::encode::{ClueMode, EncodeOptions, Encoder};
/// use cluesat::model::{Puzzle, Rules};
///
/// let puzzle = Puzzle::parse(&Rules::classic(4)?, "..1.3.....32....")?;
/// let clue = puzzle.clues().next().unwrap();
/// let mut options = EncodeOptions::default();
/// let whole = Encoder::new(&puzzle, &options);
/// assert_eq!(whole.map().count(), 64);
/// assert_eq!(whole.map().lit(clue.cell(), clue.digit()), Some(Lit::positive(2 * 4 + 1)));
///
/// options.clues = ClueMode::Reduce;
/// assert_eq!(Encoder::new(&puzzle, &options).map().clue_lit(clue), None);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct VariableMap {
    rules: Rules,
    /// By cell, then by digit.
    terms: Vec<Term>,
    count: u32,
}

impl VariableMap {
    pub(super) fn new(puzzle: &Puzzle, clues: ClueMode) -> Self {
        let rules = puzzle.rules();
        let given = |cell| puzzle.given(cell).filter(|_| clues == ClueMode::Reduce);
        let given_in = |cells: &[Cell]| cells.iter().filter_map(|&cell| given(cell)).collect();
        let taken: Vec<DigitSet> =
            rules.regions().iter().map(|region| given_in(region.cells())).collect();
        let (mut terms, mut count) = (Vec::with_capacity(rules.cell_count() * rules.size()), 0);
        for cell in rules.cells() {
            let open = match clues {
                ClueMode::Units => rules.all_digits(),
                ClueMode::Reduce => (rules.regions_of(cell).iter())
                    .fold(puzzle.allowed(cell), |open, &region| open - taken[region]),
            };
            let given = given(cell);
            terms.extend(rules.digits().map(|digit| {
                if given == Some(digit) {
                    Term::True
                } else if open.contains(digit) {
                    count += 1;
                    Term::Open(Lit::positive(count))
                } else {
                    Term::False
                }
            }));
        }
        Self { rules: rules.clone(), terms, count }
    }

    /// The number of cell variables.
    pub fn count(&self) -> u32 {
        self.count
    }

    /// The literal that says a cell holds a digit, unless clue reduction decided that.
    ///
    /// # Panics
    /// If the cell or the digit is not on the board.
    #[inline]
    pub fn lit(&self, cell: Cell, digit: Digit) -> Option<Lit> {
        assert!(digit.index() < self.rules.size(), "the digit is not on the board");
        self.term(cell, digit).lit()
    }

    /// The literal that says a clue holds, unless clue reduction decided that.
    ///
    /// # Panics
    /// If the clue's cell or digit is not on the board.
    pub fn clue_lit(&self, clue: Clue) -> Option<Lit> {
        let lit = self.lit(clue.cell(), clue.digit())?;
        Some(if matches!(clue, Clue::Given(..)) { lit } else { !lit })
    }

    #[inline]
    pub(super) fn term(&self, cell: Cell, digit: Digit) -> Term {
        self.terms[cell.index() * self.rules.size() + digit.index()]
    }

    pub(super) fn clue_term(&self, clue: Clue) -> Term {
        match clue {
            Clue::Given(cell, digit) => self.term(cell, digit),
            Clue::RuledOut(cell, digit) => !self.term(cell, digit),
        }
    }

    /// The grid that a model spells, checked against the rules.
    pub(super) fn grid_of(&self, model: &Model) -> Result<Grid, ModelError> {
        let digit_of = |cell| {
            let holds = |&digit: &Digit| match self.term(cell, digit) {
                Term::Open(lit) => model.holds(lit),
                constant => constant == Term::True,
            };
            self.rules.digits().filter(holds).exactly_one().map(Digit::get).map_err(|digits| {
                let name = self.rules.cell_name(cell);
                ModelError(format!("the model gives {name} {} digits, not one", digits.count()))
            })
        };
        let digits: Vec<u8> = self.rules.cells().map(digit_of).try_collect()?;
        Grid::new(&self.rules, digits)
            .map_err(|cause| ModelError(format!("the model breaks a rule: {cause}")))
    }
}
