//! Puzzles and their clues.

use std::cmp::Ordering;
use std::fmt;

use itertools::{Either, Itertools};
use serde::{Serialize, Serializer};

use super::alphabet::{plain_has_blanks, plain_value};
use super::board_checks::{check_length, check_values, too_high};
use super::{BoardError, Cell, CellSet, Clue, Digit, DigitSet, Grid, Rules, spelling};

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
enum Clues {
    /// A digit for each cell, or 0 for a blank.
    Givens(Box<[u8]>),
    /// The digits allowed in each cell.
    Pencilmarks(Box<[DigitSet]>),
}

/// Rules and clues. The clues may clash: such a puzzle just has no solution.
///
/// It prints and serialises as one line, and puzzles of the same rules sort row by row with blank lowest.
///
/// ```
/// use cluesat::model::{Puzzle, Rules};
///
/// let rules = Rules::classic(4)?;
/// let puzzle = Puzzle::parse(&rules, "..1.3.....32....")?;
/// assert_eq!((puzzle.clue_count(), puzzle.clue_cells().len()), (4, 4));
/// assert_eq!(Puzzle::from_givens(&rules, puzzle.givens().unwrap())?, puzzle);
///
/// let first = puzzle.clues().next().unwrap();
/// assert_eq!(puzzle.given(first.cell()), Some(first.digit()));
/// assert_eq!(puzzle.without(first).to_string(), "....3.....32....");
///
/// // The clues of a pencilmark puzzle are the digits that it rules out.
/// assert_eq!(puzzle.to_pencilmarks().clue_count(), 4 * 3);
/// let mut marks = Puzzle::empty(&rules);
/// marks.add(first.negated());
/// assert!(marks.is_pencilmark() && marks.allowed(first.cell()).len() == 3);
/// marks.remove(first.negated());
/// assert_eq!(marks, Puzzle::from_pencilmarks(&rules, [rules.all_digits(); 16])?);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Puzzle {
    rules: Rules,
    clues: Clues,
}

impl Puzzle {
    /// The board with no clue.
    pub fn empty(rules: &Rules) -> Self {
        Self::from_valid_givens(rules, vec![0; rules.cell_count()])
    }

    /// A puzzle from each cell's digit, row by row, with 0 for a blank.
    ///
    /// # Errors
    /// If there is not a value for each cell, or one is over the size of the board.
    #[inline]
    pub fn from_givens(rules: &Rules, givens: impl Into<Box<[u8]>>) -> Result<Self, BoardError> {
        let givens = givens.into();
        check_values(rules, &givens)?;
        Ok(Self::from_valid_givens(rules, givens))
    }

    /// [`Self::from_givens`] for callers that have made sure of the length and the range.
    #[inline]
    pub(crate) fn from_valid_givens(rules: &Rules, givens: impl Into<Box<[u8]>>) -> Self {
        let givens = givens.into();
        debug_assert_eq!(check_values(rules, &givens), Ok(()));
        Self { rules: rules.clone(), clues: Clues::Givens(givens) }
    }

    /// Replaces all clues, as [`Self::from_givens`] would make them, in the memory of the old ones.
    ///
    /// # Errors
    /// As [`Self::from_givens`]. The puzzle is then unchanged.
    #[inline]
    pub fn set_givens(&mut self, givens: &[u8]) -> Result<(), BoardError> {
        check_values(&self.rules, givens)?;
        self.overwrite(givens.iter().copied());
        Ok(())
    }

    /// [`Self::set_givens`] from a line that has just the digits of its cells, up to 9×9, and either
    /// dots or zeros, which every reader takes alike. Any other line changes nothing, and gives false.
    #[inline]
    pub fn set_plain_line(&mut self, line: &[u8]) -> bool {
        let is_plain = line.len() == self.rules.cell_count()
            && plain_has_blanks(self.rules.size(), line).is_some();
        if is_plain {
            self.overwrite(line.iter().map(|&symbol| plain_value(symbol)));
        }
        is_plain
    }

    #[inline]
    fn overwrite(&mut self, values: impl Iterator<Item = u8>) {
        match &mut self.clues {
            Clues::Givens(givens) => givens.iter_mut().zip(values).for_each(|(at, it)| *at = it),
            marks => *marks = Clues::Givens(values.collect()),
        }
    }

    /// A pencilmark puzzle from each cell's allowed digits, row by row.
    ///
    /// # Errors
    /// If there is not a set for each cell, or one has a digit over the size of the board.
    pub fn from_pencilmarks(
        rules: &Rules,
        allowed: impl Into<Box<[DigitSet]>>,
    ) -> Result<Self, BoardError> {
        let allowed = allowed.into();
        check_length(rules, allowed.len())?;
        for (cell, &digits) in rules.cells().zip(&allowed) {
            if let Some(digit) = (digits - rules.all_digits()).first() {
                return Err(too_high(rules, cell, digit.get()));
            }
        }
        Ok(Self { rules: rules.clone(), clues: Clues::Pencilmarks(allowed) })
    }

    /// Reads back what a puzzle prints: N² symbols, or N³ for pencilmarks.
    ///
    /// A blank is `.` or `0`, and the digits are 1-9 and then A-Z. Past size 35 they are numbers with
    /// commas between them. [`crate::format`] reads every other spelling.
    ///
    /// # Errors
    /// If the text has another length or symbol, or a pencilmark is out of its place.
    pub fn parse(rules: &Rules, text: &str) -> Result<Self, BoardError> {
        let size = rules.size();
        let values = spelling::read(size, text)?;
        if values.len() != rules.cell_count() * size {
            return Self::from_givens(rules, values);
        }
        let out_of_place =
            |(index, &value): (usize, &u8)| value != 0 && usize::from(value) != index % size + 1;
        if let Some(index) = values.iter().enumerate().position(out_of_place) {
            return Err(BoardError(format!(
                "pencilmark {} must be {} or a blank",
                index + 1,
                index % size + 1
            )));
        }
        let digits = |marks: &[u8]| marks.iter().filter_map(|&mark| Digit::new(mark)).collect();
        Self::from_pencilmarks(rules, values.chunks(size).map(digits).collect_vec())
    }

    /// A puzzle that every grid solves. Under regions alone that is after a relabelling, so its first row is given.
    pub(crate) fn of_any_grid(rules: &Rules) -> Self {
        let mut puzzle = Self::empty(rules);
        let first_row = rules.cells().zip(rules.digits()).filter(|_| rules.regions_only().is_ok());
        first_row.for_each(|(cell, digit)| puzzle.add(Clue::Given(cell, digit)));
        puzzle
    }

    /// The rules.
    #[inline]
    pub fn rules(&self) -> &Rules {
        &self.rules
    }

    /// Each cell's digit, with 0 for a blank; `None` for a pencilmark puzzle.
    #[inline]
    pub fn givens(&self) -> Option<&[u8]> {
        match &self.clues {
            Clues::Givens(givens) => Some(givens),
            Clues::Pencilmarks(_) => None,
        }
    }

    /// Whether the clues are digits ruled out.
    #[inline]
    pub fn is_pencilmark(&self) -> bool {
        self.givens().is_none()
    }

    /// The digit that a cell's own clues leave, if they leave just one.
    ///
    /// # Panics
    /// If the cell is not on the board.
    #[inline]
    pub fn given(&self, cell: Cell) -> Option<Digit> {
        self.allowed(cell).single()
    }

    /// The digits that a cell's own clues allow. Its peers are not looked at.
    ///
    /// # Panics
    /// If the cell is not on the board.
    #[inline]
    pub fn allowed(&self, cell: Cell) -> DigitSet {
        match &self.clues {
            Clues::Givens(givens) => {
                Digit::new(givens[cell.index()]).map_or(self.rules.all_digits(), DigitSet::only)
            }
            Clues::Pencilmarks(allowed) => allowed[cell.index()],
        }
    }

    /// The clues, row by row.
    pub fn clues(&self) -> impl Iterator<Item = Clue> + '_ {
        let (cells, all) = (self.rules.cells(), self.rules.all_digits());
        match &self.clues {
            Clues::Givens(givens) => Either::Left(
                cells
                    .zip(givens)
                    .filter_map(|(cell, &value)| Some(Clue::Given(cell, Digit::new(value)?))),
            ),
            Clues::Pencilmarks(allowed) => {
                Either::Right(cells.zip(allowed).flat_map(move |(cell, &digits)| {
                    (all - digits).iter().map(move |digit| Clue::RuledOut(cell, digit))
                }))
            }
        }
    }

    /// The number of clues.
    pub fn clue_count(&self) -> usize {
        match &self.clues {
            Clues::Givens(givens) => givens.iter().filter(|&&value| value != 0).count(),
            Clues::Pencilmarks(_) => self.clues().count(),
        }
    }

    /// The cells that have a clue.
    pub fn clue_cells(&self) -> CellSet {
        self.clues().map(Clue::cell).collect()
    }

    /// Adds a clue. A given replaces what its cell had; ruling a digit out makes this a pencilmark puzzle.
    ///
    /// # Panics
    /// If the clue's cell or digit is not on the board.
    pub fn add(&mut self, clue: Clue) {
        assert!(clue.digit().index() < self.rules.size(), "the digit is not on the board");
        match (&mut self.clues, clue) {
            (Clues::Givens(givens), Clue::Given(cell, digit)) => givens[cell.index()] = digit.get(),
            (Clues::Pencilmarks(allowed), Clue::Given(cell, digit)) => {
                allowed[cell.index()] = DigitSet::only(digit)
            }
            (Clues::Pencilmarks(allowed), Clue::RuledOut(cell, digit)) => {
                allowed[cell.index()].remove(digit)
            }
            (Clues::Givens(_), Clue::RuledOut(..)) => {
                *self = self.to_pencilmarks();
                self.add(clue);
            }
        }
    }

    /// Removes one of [`Self::clues`]. Any other clue changes nothing.
    ///
    /// # Panics
    /// It may, if the clue's cell is not on the board.
    pub fn remove(&mut self, clue: Clue) {
        match (&mut self.clues, clue) {
            (Clues::Givens(givens), Clue::Given(cell, digit))
                if givens[cell.index()] == digit.get() =>
            {
                givens[cell.index()] = 0
            }
            (Clues::Pencilmarks(allowed), Clue::RuledOut(cell, digit)) => {
                allowed[cell.index()] |= DigitSet::only(digit) & self.rules.all_digits()
            }
            _ => {}
        }
    }

    /// A copy with one clue removed.
    pub fn without(&self, clue: Clue) -> Self {
        let mut rest = self.clone();
        rest.remove(clue);
        rest
    }

    /// The pencilmark puzzle that allows the same digits in each cell.
    pub fn to_pencilmarks(&self) -> Self {
        let allowed = self.rules.cells().map(|cell| self.allowed(cell)).collect();
        Self { rules: self.rules.clone(), clues: Clues::Pencilmarks(allowed) }
    }

    /// Whether a grid has the same rules and fits every clue.
    pub fn is_solved_by(&self, grid: &Grid) -> bool {
        self.rules == *grid.rules() && self.clues().all(|clue| clue.holds_in(grid))
    }

    /// Appends what the puzzle prints, without the cost of formatting.
    #[inline]
    pub fn spell_into(&self, out: &mut Vec<u8>) {
        match &self.clues {
            Clues::Givens(givens) => spelling::spell(self.rules.size(), givens, out),
            Clues::Pencilmarks(allowed) => {
                let marks = allowed.iter().cartesian_product(self.rules.digits());
                let marks = marks
                    .map(|(digits, digit)| if digits.contains(digit) { digit.get() } else { 0 });
                spelling::spell(self.rules.size(), &marks.collect_vec(), out);
            }
        }
    }
}

impl Ord for Puzzle {
    fn cmp(&self, other: &Self) -> Ordering {
        self.clues.cmp(&other.clues).then_with(|| self.rules.spec().cmp(other.rules.spec()))
    }
}

impl PartialOrd for Puzzle {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl fmt::Display for Puzzle {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        spelling::display(f, |out| self.spell_into(out))
    }
}

impl fmt::Debug for Puzzle {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Puzzle({}: {self})", self.rules)
    }
}

impl Serialize for Puzzle {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}
