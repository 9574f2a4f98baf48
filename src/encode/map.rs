//! Which variable says "this cell holds this digit".
//!
//! Clue reduction follows Kwon and Jain, "Optimized CNF Encoding for Sudoku Puzzles", LPAR 2006.
//! It is one pass, not a fixed point.

use itertools::{Itertools, iproduct};

use super::ClueMode;
use crate::cnf::{Lit, Model, Term};
use crate::model::{Cell, Clue, Digit, DigitSet, Grid, Puzzle, Rules};

/// Why a model does not spell a solution.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct ModelError(pub(super) String);

/// Why a numbering of cell variables makes no sense.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct MapError(pub(super) String);

/// The cell variables of a formula. In ours they come first, from 1, by cell and then by digit,
/// unless it is shuffled.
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

    /// The encoder's own numbering, with a variable for every digit of every cell.
    pub fn standard(rules: &Rules) -> Self {
        Self::new(&Puzzle::empty(rules), ClueMode::Units)
    }

    /// Any numbering. Where `lit` gives none, the formula takes the digit as decided: the cell holds
    /// it if it is the puzzle's given there, and otherwise does not.
    ///
    /// # Errors
    /// If a variable comes twice.
    pub fn from_fn(
        puzzle: &Puzzle,
        mut lit: impl FnMut(Cell, Digit) -> Option<Lit>,
    ) -> Result<Self, MapError> {
        let rules = puzzle.rules();
        let term = |(cell, digit)| {
            lit(cell, digit)
                .map_or(Term::True.signed(puzzle.given(cell) == Some(digit)), Term::Open)
        };
        let terms = iproduct!(rules.cells(), rules.digits()).map(term).collect_vec();
        let variables = terms.iter().filter_map(|term| Some(term.lit()?.variable()));
        if let Some(twice) = variables.clone().duplicates().next() {
            return Err(MapError(format!("variable {twice} stands for two things")));
        }
        Ok(Self { rules: rules.clone(), count: variables.count() as u32, terms })
    }

    pub(super) fn renumbered(&self, image: impl Fn(Lit) -> Lit) -> Self {
        let terms = self.terms.iter().map(|&term| term.lit().map(&image).map_or(term, Term::Open));
        Self { rules: self.rules.clone(), terms: terms.collect(), count: self.count }
    }

    /// The rules whose board it numbers.
    pub fn rules(&self) -> &Rules {
        &self.rules
    }

    /// The literal of each cell variable, by cell and then by digit.
    pub fn lits(&self) -> impl Iterator<Item = Lit> + '_ {
        self.terms.iter().filter_map(|term| term.lit())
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
    pub(crate) fn term(&self, cell: Cell, digit: Digit) -> Term {
        self.terms[cell.index() * self.rules.size() + digit.index()]
    }

    /// "The cell holds this digit", for each of some digits.
    pub(super) fn terms(&self, cell: Cell, digits: DigitSet) -> impl Iterator<Item = Term> + Clone {
        digits.iter().map(move |digit| self.term(cell, digit))
    }

    /// The digits that clue reduction has left to a cell.
    pub(super) fn domain(&self, cell: Cell) -> DigitSet {
        self.rules.digits().filter(|&digit| self.term(cell, digit) != Term::False).collect()
    }

    /// The clause that forbids one solution of a puzzle, unless the map has done that already.
    pub(crate) fn forbidding(&self, solution: &Grid, puzzle: &Puzzle) -> Option<Vec<Lit>> {
        let digits = self.rules.cells().map(|cell| (cell, solution.digit(cell)));
        let open = digits.filter(|&(cell, digit)| puzzle.given(cell) != Some(digit));
        Term::clause(open.map(|(cell, digit)| !self.term(cell, digit)))
    }

    /// The solution of a puzzle that a model spells.
    ///
    /// # Errors
    /// If a cell has no digit or several, or the grid breaks a rule or a clue.
    pub fn solution_of(&self, model: &Model, puzzle: &Puzzle) -> Result<Grid, ModelError> {
        if self.rules != *puzzle.rules() {
            return Err(ModelError("the map is for other rules than the puzzle's".into()));
        }
        let grid = self.grid_of(model)?;
        match puzzle.clues().find(|clue| !clue.holds_in(&grid)) {
            Some(clue) => {
                Err(ModelError(format!("the model breaks the clue {}", clue.name(&self.rules))))
            }
            None => Ok(grid),
        }
    }

    pub(super) fn clue_term(&self, clue: Clue) -> Term {
        match clue {
            Clue::Given(cell, digit) => self.term(cell, digit),
            Clue::RuledOut(cell, digit) => !self.term(cell, digit),
        }
    }

    /// The grid that a model spells, checked against the rules.
    ///
    /// # Errors
    /// If a cell has no digit or several, or the grid breaks a rule.
    pub fn grid_of(&self, model: &Model) -> Result<Grid, ModelError> {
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
