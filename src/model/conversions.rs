//! From grids to puzzles, and back.

use super::{BoardError, Cell, Digit, Grid, Puzzle};

impl Grid {
    /// The puzzle with every cell as a clue.
    pub fn to_puzzle(&self) -> Puzzle {
        Puzzle::from_valid_givens(self.rules(), self.digits())
    }

    /// The puzzle with just these cells as clues.
    ///
    /// # Panics
    /// If a cell is not on the board.
    pub fn puzzle_of(&self, cells: impl IntoIterator<Item = Cell>) -> Puzzle {
        let mut givens = vec![0; self.digits().len()];
        for cell in cells {
            givens[cell.index()] = self.digits()[cell.index()];
        }
        Puzzle::from_valid_givens(self.rules(), givens)
    }
}

/// The grid that a puzzle is, if every cell is given and no rule is broken.
impl TryFrom<&Puzzle> for Grid {
    type Error = BoardError;

    fn try_from(puzzle: &Puzzle) -> Result<Self, BoardError> {
        let rules = puzzle.rules();
        let digits: Vec<u8> =
            rules.cells().map(|cell| puzzle.given(cell).map_or(0, Digit::get)).collect();
        Self::new(rules, digits)
    }
}
