//! The results of searches as typed values. Stored and fresh ones alike are made from their rows.

use super::ResultRow;
use crate::model::{CellSet, Grid, Puzzle};
use crate::search::grids::GridClass;
use crate::search::unavoidable::UnavoidableSet;
use crate::symmetry::Count;

/// A kind of result that a [`ResultRow`] can hold.
pub trait FromRow: Sized {
    /// The result, unless the row is of another kind.
    fn from_row(row: &ResultRow) -> Option<Self>;
}

/// The input that a result comes from.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Origin {
    /// Its line, counted from 1.
    pub line: u64,
    /// Its name.
    pub name: Option<String>,
}

/// A puzzle that a search has found.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct FoundPuzzle {
    /// The puzzle.
    pub puzzle: Puzzle,
    /// Its only solution, unless it has none.
    pub solution: Option<Grid>,
    /// The number of puzzles that it stands for, where a search counts them.
    pub orbit: Option<Count>,
    /// In a scan, the puzzle that stands for its class, if that is another.
    pub image_of: Option<Puzzle>,
    /// The input that it comes from.
    pub origin: Option<Origin>,
}

/// What is known of the fewest clues that a grid needs.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Bounds {
    /// The grid.
    pub grid: Grid,
    /// No unique puzzle has fewer clues.
    pub lower: usize,
    /// The unique puzzle with the fewest clues that was found.
    pub witness: Puzzle,
    /// The lower bound that a certificate proves.
    pub certified: Option<usize>,
    /// The input.
    pub origin: Origin,
}

impl Bounds {
    /// The minimum, unless the budget ended before the bounds met.
    pub fn exact(&self) -> Option<usize> {
        (self.lower == self.witness.clue_count()).then_some(self.lower)
    }
}

/// A minimal unavoidable set of a grid.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct FoundSet {
    /// The grid.
    pub grid: Grid,
    /// The set.
    pub set: UnavoidableSet,
    /// The input.
    pub origin: Origin,
}

impl ResultRow {
    fn puzzle(&self, key: &str) -> Option<Puzzle> {
        Puzzle::parse(self.rules(), self.text(key)?).ok()
    }

    fn grid(&self, key: &str) -> Option<Grid> {
        Grid::parse(self.rules(), self.text(key)?).ok()
    }

    fn count(&self, key: &str) -> Option<Count> {
        self.text(key)?.parse().ok().map(Count)
    }

    fn number<T: TryFrom<u64>>(&self, key: &str) -> Option<T> {
        self.fields().get(key)?.as_u64()?.try_into().ok()
    }

    fn origin(&self) -> Option<Origin> {
        Some(Origin { line: self.number("line")?, name: self.text("name").map(str::to_owned) })
    }
}

impl FromRow for ResultRow {
    fn from_row(row: &ResultRow) -> Option<Self> {
        Some(row.clone())
    }
}

impl FromRow for FoundPuzzle {
    fn from_row(row: &ResultRow) -> Option<Self> {
        Some(Self {
            puzzle: row.puzzle("puzzle")?,
            solution: row.grid("solution"),
            orbit: row.count("orbit"),
            image_of: row.puzzle("image_of"),
            origin: row.origin(),
        })
    }
}

impl FromRow for Bounds {
    fn from_row(row: &ResultRow) -> Option<Self> {
        Some(Self {
            grid: row.grid("grid")?,
            lower: row.number("lower")?,
            witness: row.puzzle("puzzle")?,
            certified: row.number("certified"),
            origin: row.origin()?,
        })
    }
}

impl FromRow for FoundSet {
    fn from_row(row: &ResultRow) -> Option<Self> {
        let (grid, other) = (row.grid("grid")?, row.grid("other")?);
        let cells: CellSet = grid.difference(&other);
        Some(Self { grid, set: UnavoidableSet { cells, other }, origin: row.origin()? })
    }
}

impl FromRow for GridClass {
    fn from_row(row: &ResultRow) -> Option<Self> {
        let (automorphisms, orbit) = (row.count("automorphisms")?, row.count("orbit")?.0);
        Some(Self { grid: row.grid("grid")?, automorphisms, orbit })
    }
}
