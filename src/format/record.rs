//! What comes out of a reader.

use std::sync::Arc;

use crate::model::alphabet::Alphabet;
use crate::model::{Grid, Puzzle};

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
    pub(super) solution: Option<Box<Result<Grid, String>>>,
    pub(super) original: Option<Box<Original>>,
}

/// What stood around a record's fields.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Frame {
    /// With this separator. The names are empty if there is no header.
    Table(u8),
    JsonLines,
    JsonList,
    Xml,
    /// The fields are the pieces of a line, with nothing between them.
    #[default]
    Line,
    Grid,
}

impl Frame {
    pub fn is_json(self) -> bool {
        matches!(self, Self::JsonLines | Self::JsonList)
    }
}

/// A record as it was written.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct Original {
    pub frame: Frame,
    pub names: Arc<[String]>,
    /// The text of each field. In JSON, a string has its quotes.
    pub values: Vec<String>,
    /// The field of the puzzle and that of its solution, or a field for each of their cells.
    pub places: [Vec<usize>; 2],
    /// Whether a header line or an object around the record has stated rules for it.
    pub has_outer_rules: bool,
    pub is_replaced: bool,
}

impl Record {
    /// A puzzle with no name, on line 1, in the standard alphabet.
    #[inline]
    pub fn new(puzzle: Puzzle) -> Self {
        let alphabet = Alphabet::Standard;
        Self { puzzle, line: 1, name: None, alphabet, solution: None, original: None }
    }

    /// The solution that the input states, or why that is no grid. It is not held against the
    /// clues, and is read only under [`solutions`](super::ReadOptions::solutions).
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

    /// A field of its row, by name or counted from 1, if it was read under
    /// [`keep_fields`](super::ReadOptions::keep_fields). A JSON string comes without its quotes.
    pub fn field(&self, name: &str) -> Option<&str> {
        let Original { names, values, frame, .. } = self.original.as_deref()?;
        let place = names.iter().position(|known| known.trim().eq_ignore_ascii_case(name));
        let value = values.get(place.or_else(|| name.parse::<usize>().ok()?.checked_sub(1))?)?;
        Some(if frame.is_json() { value.trim_matches('"') } else { value })
    }

    /// The name and text of each field of its row but the puzzle and its solution, if it was read under
    /// [`keep_fields`](super::ReadOptions::keep_fields). A table with no header numbers them from 1.
    pub fn other_fields(&self) -> Vec<(String, String)> {
        let Some(Original { names, values, frame, places, .. }) = self.original.as_deref() else {
            return Vec::new();
        };
        let field = |(place, value): (usize, &String)| {
            let number = || matches!(frame, Frame::Table(_)).then(|| (place + 1).to_string());
            let name = names.get(place).map(|name| name.trim().to_owned());
            let name = name.filter(|name| !name.is_empty()).or_else(number)?;
            let unquoted = frame.is_json().then(|| serde_json::from_str(value));
            Some((name, unquoted.and_then(Result::ok).unwrap_or_else(|| value.clone())))
        };
        let is_other = |(place, _): &(usize, _)| !places.iter().any(|board| board.contains(place));
        values.iter().enumerate().filter(is_other).filter_map(field).collect()
    }

    /// Sets what [`Self::stated_solution`] gives.
    pub fn state_solution(&mut self, solution: Option<Result<Grid, String>>) {
        self.solution = solution.map(Box::new);
    }

    /// Puts another puzzle and solution in its place. The other fields stay.
    pub fn replace(&mut self, puzzle: Puzzle, solution: Option<Grid>) {
        (self.puzzle, self.solution) = (puzzle, solution.map(|grid| Box::new(Ok(grid))));
        self.original.iter_mut().for_each(|original| original.is_replaced = true);
    }

    /// The usual extension of a file that a [`RecordWriter`](super::RecordWriter) makes of it.
    pub fn extension(&self) -> &'static str {
        match self.original.as_ref().map_or(Frame::Line, |original| original.frame) {
            Frame::Table(b'\t') => "tsv",
            Frame::Table(_) => "csv",
            Frame::JsonList => "json",
            Frame::JsonLines => "jsonl",
            Frame::Xml => "opensudoku",
            Frame::Line | Frame::Grid => "txt",
        }
    }
}
