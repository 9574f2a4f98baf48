//! Grids: boards that are completely and validly filled.

use std::cmp::Ordering;
use std::fmt;

use serde::{Serialize, Serializer};

use super::board_checks::check_grid;
use super::{BoardError, Cell, CellSet, Digit, Rules, spelling};

/// A completely and validly filled board. It prints, serialises and sorts as a [`Puzzle`](super::Puzzle) does.
///
/// ```
/// use cluesat::model::{Grid, Rules};
///
/// let rules = Rules::classic(4)?;
/// let grid = Grid::parse(&rules, "1234341221434321")?;
/// assert_eq!(grid.digit(rules.cell_at(1, 0)).get(), 3);
/// assert_eq!(Grid::try_from(&grid.to_puzzle())?, grid);
///
/// let other = Grid::new(&rules, [1, 2, 3, 4, 3, 4, 1, 2, 4, 1, 2, 3, 2, 3, 4, 1])?;
/// let unavoidable = grid.difference(&other);
/// assert_eq!(grid.puzzle_of(unavoidable.iter()).to_string(), "........2.4.4.2.");
///
/// let broken = Grid::parse(&rules, "1234234134124123").unwrap_err();
/// assert_eq!(broken.to_string(), "box 1 holds 2 twice, the second time in r2c1");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Grid {
    rules: Rules,
    digits: Box<[u8]>,
}

impl Grid {
    /// A grid from each cell's digit, row by row.
    ///
    /// # Errors
    /// If there is not a digit of the board for each cell, or a region repeats one.
    pub fn new(rules: &Rules, digits: impl Into<Box<[u8]>>) -> Result<Self, BoardError> {
        let digits = digits.into();
        check_grid(rules, &digits)?;
        Ok(Self { rules: rules.clone(), digits })
    }

    /// [`Self::new`] for our own solvers, whose answers are valid by construction.
    #[inline]
    pub(crate) fn from_valid(rules: &Rules, digits: impl Into<Box<[u8]>>) -> Self {
        let digits = digits.into();
        debug_assert_eq!(check_grid(rules, &digits), Ok(()));
        Self { rules: rules.clone(), digits }
    }

    /// Reads back what a grid prints.
    ///
    /// # Errors
    /// If a symbol is no digit of the board, and otherwise as [`Self::new`].
    pub fn parse(rules: &Rules, text: &str) -> Result<Self, BoardError> {
        Self::new(rules, spelling::read(rules.size(), text)?)
    }

    /// The rules.
    #[inline]
    pub fn rules(&self) -> &Rules {
        &self.rules
    }

    /// Each cell's digit, row by row.
    #[inline]
    pub fn digits(&self) -> &[u8] {
        &self.digits
    }

    /// The digit in a cell.
    ///
    /// # Panics
    /// If the cell is not on the board.
    #[inline]
    pub fn digit(&self, cell: Cell) -> Digit {
        Digit::from_index(usize::from(self.digits[cell.index()] - 1))
    }

    /// The cells in which another grid of the same rules differs, which are an unavoidable set of both.
    pub fn difference(&self, other: &Self) -> CellSet {
        let pairs = self.rules.cells().zip(self.digits.iter().zip(&other.digits));
        pairs.filter(|(_, (a, b))| a != b).map(|(cell, _)| cell).collect()
    }

    /// Appends what the grid prints, without the cost of formatting.
    #[inline]
    pub fn spell_into(&self, out: &mut Vec<u8>) {
        spelling::spell(self.rules.size(), &self.digits, out);
    }
}

impl Ord for Grid {
    fn cmp(&self, other: &Self) -> Ordering {
        self.digits.cmp(&other.digits).then_with(|| self.rules.spec().cmp(other.rules.spec()))
    }
}

impl PartialOrd for Grid {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl fmt::Display for Grid {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        spelling::display(f, |out| self.spell_into(out))
    }
}

impl fmt::Debug for Grid {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Grid({}: {self})", self.rules)
    }
}

impl Serialize for Grid {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}
