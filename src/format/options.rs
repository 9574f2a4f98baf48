//! What the user says about an input.

use std::str::FromStr;

use super::Alphabet;
use crate::model::{RulesSpec, UnknownName, named, names};
use crate::setters::Program;

/// A way to write puzzles. The reader tells them apart by content, and holds
/// an input to the one that is named.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[derive(strum::VariantArray, strum::IntoStaticStr)]
#[non_exhaustive]
#[strum(serialize_all = "kebab-case")]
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
    #[strum(serialize = "opensudoku")]
    OpenSudoku,
    /// Game ids of Solo, from Simon Tatham's collection.
    Solo,
    /// The JSON or links of f-puzzles.
    FPuzzles,
    /// The text or links of Interactive Sudoku Solver.
    Iss,
    /// Killers as SumoCue writes them.
    #[strum(serialize = "sumocue")]
    SumoCue,
    /// Links of SudokuMaker.
    #[strum(serialize = "sudokumaker")]
    SudokuMaker,
}

names!(Format);

impl Format {
    /// The setters' program whose format it is.
    pub(super) fn program(self) -> Option<Program> {
        self.name().parse().ok()
    }
}

impl FromStr for Format {
    type Err = UnknownName;

    fn from_str(word: &str) -> Result<Self, UnknownName> {
        match word.to_ascii_lowercase().as_str() {
            "lines" => Ok(Self::Line),
            "sdk" | "ss" => Ok(Self::Grid),
            "tsv" => Ok(Self::Csv),
            "jsonl" => Ok(Self::Json),
            "xml" => Ok(Self::OpenSudoku),
            "fpuzzles" => Ok(Self::FPuzzles),
            _ => named("format", Self::ALL, word),
        }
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
    /// Whether to read [stated solutions](crate::format::Record::stated_solution). A puzzle is then
    /// given out only once what follows it has been seen.
    pub solutions: bool,
    /// Fields that are passed over though they may hold a rule. `ruleset` stands for a setter's
    /// prose, and `drawings` for shading and marks.
    pub skip_fields: Vec<String>,
    /// Whether each record keeps its row, for [`Record::field`](crate::format::Record::field) and a
    /// [`RecordWriter`](crate::format::RecordWriter). Stated solutions are then read too.
    pub keep_fields: bool,
}
