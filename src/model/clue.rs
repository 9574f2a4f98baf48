//! Clues: what is said of one digit in one cell.

use super::{Cell, Digit, Grid, Rules};

/// One thing that a puzzle states: that a cell holds a digit, or that it does not.
///
/// ```
/// use cluesat::model::{Clue, Digit, Grid, Rules};
///
/// let rules = Rules::classic(4)?;
/// let grid = Grid::parse(&rules, "1234341221434321")?;
/// let clue = Clue::Given(rules.cell_at(0, 1), Digit::new(2).unwrap());
/// assert!(clue.holds_in(&grid) && !clue.negated().holds_in(&grid));
/// assert_eq!(clue.negated().name(&rules), "r1c2!=2");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Clue {
    /// The cell holds the digit.
    Given(Cell, Digit),
    /// The cell does not hold the digit: a clue of a pencilmark puzzle.
    RuledOut(Cell, Digit),
}

impl Clue {
    /// The cell that it speaks of.
    pub fn cell(self) -> Cell {
        let (Self::Given(cell, _) | Self::RuledOut(cell, _)) = self;
        cell
    }

    /// The digit that it speaks of.
    pub fn digit(self) -> Digit {
        let (Self::Given(_, digit) | Self::RuledOut(_, digit)) = self;
        digit
    }

    /// The clue that holds exactly when this one does not.
    pub fn negated(self) -> Self {
        match self {
            Self::Given(cell, digit) => Self::RuledOut(cell, digit),
            Self::RuledOut(cell, digit) => Self::Given(cell, digit),
        }
    }

    /// Whether it is true of a grid.
    ///
    /// # Panics
    /// If its cell is not on the board.
    pub fn holds_in(self, grid: &Grid) -> bool {
        (grid.digit(self.cell()) == self.digit()) == matches!(self, Self::Given(..))
    }

    /// Its name: `r1c2=9`, or `r1c2!=9`.
    pub fn name(self, rules: &Rules) -> String {
        let relation = if matches!(self, Self::Given(..)) { "=" } else { "!=" };
        format!("{}{relation}{}", rules.cell_name(self.cell()), self.digit())
    }
}
