//! What goes into a reader and what comes out.

use std::str::FromStr;

use super::Alphabet;
use crate::model::{Grid, Puzzle, RulesSpec, UnknownName, named, names};

/// A way to write puzzles. The reader tells them apart by content, so naming one only settles doubts.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Format {
    /// Whatever the content shows.
    #[default]
    Auto,
    /// A puzzle on each line.
    Line,
    /// A row of a board on each line.
    Grid,
    /// The digits that each cell allows, on one line or as a grid of groups.
    Pencilmarks,
    /// A table with a puzzle in each row, or a sheet with a cell in each field.
    Csv,
    /// JSON or JSON Lines.
    Json,
    /// The XML of OpenSudoku.
    OpenSudoku,
    /// Game ids of Solo, from Simon Tatham's collection.
    Solo,
    /// The JSON or links of f-puzzles.
    FPuzzles,
}

names!(Format {
    Auto = "auto",
    Line = "line",
    Grid = "grid",
    Pencilmarks = "pencilmarks",
    Csv = "csv",
    Json = "json",
    OpenSudoku = "opensudoku",
    Solo = "solo",
    FPuzzles = "f-puzzles",
});

impl Format {
    const OTHER_NAMES: &[(&str, Self)] = &[
        ("lines", Self::Line),
        ("sdk", Self::Grid),
        ("ss", Self::Grid),
        ("tsv", Self::Csv),
        ("jsonl", Self::Json),
        ("xml", Self::OpenSudoku),
        ("fpuzzles", Self::FPuzzles),
    ];
}

impl FromStr for Format {
    type Err = UnknownName;

    fn from_str(word: &str) -> Result<Self, UnknownName> {
        let other = Self::OTHER_NAMES.iter().find(|(name, _)| name.eq_ignore_ascii_case(word));
        other.map_or_else(|| named("format", Self::ALL, word), |&(_, format)| Ok(format))
    }
}

/// What the user has said about an input.
///
/// ```
/// use cluesat::format::{ReadOptions, Reader};
///
/// let mut options = ReadOptions::default();
/// options.column = Some("hard".into());
/// let table = "easy,hard\n2.1.3.....32....,..1.3.....32....\n";
/// let record = Reader::new(table.as_bytes(), "table.csv", &options).next().unwrap()?;
/// assert_eq!(record.puzzle.clue_count(), 4);
/// # Ok::<(), cluesat::format::ReadError>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct ReadOptions {
    /// The rules. What they leave open is taken from the input.
    pub rules: RulesSpec,
    /// The format. Under any but `Auto`, a full board is a solution only if a label says so.
    pub format: Format,
    /// The symbols, if they are not to be told from each board.
    pub alphabet: Option<Alphabet>,
    /// The column or JSON key that holds the puzzle: its name, or its place counted from 1.
    pub column: Option<String>,
    /// Whether to read [stated solutions](Record::stated_solution). A puzzle is then given out only
    /// once what follows it has been seen.
    pub solutions: bool,
}

/// A puzzle, and what the input says about it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Record {
    /// The puzzle.
    pub puzzle: Puzzle,
    /// The line on which it starts, counted from 1.
    pub line: u64,
    /// Its name or id, as written: pass it through [`printable`](super::printable) to show it.
    pub name: Option<String>,
    /// The symbols that it was written in.
    pub alphabet: Alphabet,
    /// Boxed to keep records small, since most have none.
    pub(crate) solution: Option<Box<Result<Grid, String>>>,
}

impl Record {
    /// A puzzle with no name, on line 1, in the standard alphabet.
    #[inline]
    pub fn new(puzzle: Puzzle) -> Self {
        Self { puzzle, line: 1, name: None, alphabet: Alphabet::Standard, solution: None }
    }

    /// The solution that the input states, or why that is no grid. It is not held against the
    /// clues, and is read only under [`ReadOptions::solutions`].
    ///
    /// ```
    /// use cluesat::format::{ReadOptions, Reader};
    ///
    /// let mut options = ReadOptions::default();
    /// options.solutions = true;
    /// let text = "..1.3.....32....\nSolution: 2314341241324321\n";
    /// let record = Reader::new(text.as_bytes(), "text", &options).next().unwrap()?;
    /// assert!(record.stated_solution().is_some_and(|grid| grid.is_err()));
    /// # Ok::<(), cluesat::format::ReadError>(())
    /// ```
    pub fn stated_solution(&self) -> Option<Result<&Grid, &str>> {
        Some(self.solution.as_deref()?.as_ref().map_err(String::as_str))
    }
}
