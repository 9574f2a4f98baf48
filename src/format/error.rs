//! What is wrong with an input.

use std::fmt;

use super::printable;
use crate::notation::clipped;

/// The most records in a row that may be unreadable.
pub(super) const ERRORS_IN_A_ROW: usize = 10_000;

/// A part of an input that cannot be read: where it is, and why.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub struct ReadError {
    /// The name of the file or stream.
    pub source_name: String,
    /// The line, counted from 1, unless the fault lies with the whole input.
    pub line: Option<u64>,
    /// The character in the line, counted from 1.
    pub column: Option<u64>,
    /// What is wrong, and where possible how to mend it.
    pub cause: String,
}

impl ReadError {
    /// An error about a line, or about the whole input.
    pub fn new(source_name: &str, line: Option<u64>, cause: impl fmt::Display) -> Self {
        Self { source_name: source_name.to_owned(), line, column: None, cause: cause.to_string() }
    }

    /// An error about a line of the source that [`Self::in_source`] will name.
    pub(super) fn at(line: u64, cause: impl fmt::Display) -> Self {
        Self::new("", Some(line), cause)
    }

    /// A syntax or type error in JSON that starts on `line`.
    pub(super) fn in_json(line: u64, error: &serde_json::Error) -> Self {
        let line = line + error.line().saturating_sub(1) as u64;
        Self::at(line, json_cause(error)).in_column(error.column())
    }

    pub(super) fn in_column(self, column: usize) -> Self {
        Self { column: (column > 0).then_some(column as u64), ..self }
    }

    pub(super) fn in_source(self, name: &str) -> Self {
        Self { source_name: name.into(), cause: clipped(&self.cause, 400).into(), ..self }
    }
}

impl fmt::Display for ReadError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&printable(&self.source_name))?;
        self.line.map_or(Ok(()), |line| write!(f, ", line {line}"))?;
        self.column.map_or(Ok(()), |column| write!(f, ", column {column}"))?;
        write!(f, ": {}", printable(&self.cause))
    }
}

/// What a JSON error says, without its place.
pub(super) fn json_cause(error: &serde_json::Error) -> String {
    let message = error.to_string();
    let cause = message.rsplit_once(" at line ").map_or(message.as_str(), |(cause, _)| cause);
    if error.is_data() { cause.into() } else { format!("this is not valid JSON: {cause}") }
}
