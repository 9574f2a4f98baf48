//! Little killers.

use serde::{Deserialize, Serialize};

use super::prelude::*;

rule! {
    /// The digits of a diagonal add up to `sum`. They may repeat.
    LittleKiller outside {
        /// Where the diagonal goes from the clue.
        direction: Direction,
        /// The total.
        sum: i64,
    }
}

/// The direction of a diagonal, spelled as `down-right` is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Direction {
    /// To lower rows and columns.
    UpLeft,
    /// To lower rows and higher columns.
    UpRight,
    /// To higher rows and lower columns.
    DownLeft,
    /// To higher rows and columns.
    DownRight,
}

impl Direction {
    /// What a step adds to the row and to the column.
    pub fn step(self) -> (isize, isize) {
        match self {
            Self::UpLeft => (-1, -1),
            Self::UpRight => (-1, 1),
            Self::DownLeft => (1, -1),
            Self::DownRight => (1, 1),
        }
    }
}

impl LittleKiller {
    /// Its cells on a board of this size, from the clue on.
    ///
    /// # Errors
    /// If the clue is not in the margin, or points away from the board.
    pub fn diagonal(&self, size: usize) -> Result<Vec<Cell>, RulesError> {
        let cells: Vec<Cell> = ray(size, self.outside, self.direction.step()).collect();
        if self.outside.cell(size).is_some() || cells.is_empty() {
            return malformed!("it must stand just outside the board, and point into it");
        }
        Ok(cells)
    }
}

impl Lower for LittleKiller {
    fn lower(&self, to: &mut Lowering) -> Lowered {
        to.sum(times(1, &self.diagonal(to.size)?), self.sum);
        Ok(())
    }
}
