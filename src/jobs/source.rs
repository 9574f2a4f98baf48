//! Where a job's puzzles come from.

use std::fmt::Display;
use std::sync::Arc;

use crate::format::{ReadError, Record};
use crate::model::Puzzle;

/// The most records that a thread takes at once.
pub(super) const MAX_CHUNK: usize = 2048;
/// The most cells that a thread takes at once, which bounds memory on large boards.
const MAX_CHUNK_CELLS: usize = MAX_CHUNK * 81;

/// Records from one or more files or streams. [`Records`] makes one of any iterator.
pub trait Source: Iterator<Item = Result<Record, ReadError>> + Send {
    /// The name of the file or stream of the last record.
    fn source_name(&self) -> Arc<str>;

    /// The next record, if it has the same source and there is no waiting for it. So a stream that
    /// is fed slowly has each puzzle answered as it comes.
    fn next_if_ready(&mut self) -> Option<Self::Item> {
        self.next()
    }

    /// Whether some file or stream so far could not be read to its end.
    fn is_cut_short(&self) -> bool;
}

/// A [`Source`] with one name, such as a [`Reader`](crate::format::Reader) of a file.
#[derive(Clone, Debug)]
pub struct Records<I> {
    name: Arc<str>,
    records: I,
    has_failed: bool,
}

impl<I: Iterator<Item = Result<Record, ReadError>> + Send> Records<I> {
    /// Some records, with the name that messages about them give.
    pub fn new(name: &str, records: I) -> Self {
        Self { name: name.into(), records, has_failed: false }
    }
}

/// Puzzles as a [`Source`], each on a line of its own.
pub fn puzzles<I>(puzzles: I) -> impl Source
where
    I: IntoIterator<Item = Puzzle, IntoIter: Send>,
{
    let record = |(line, puzzle)| {
        let mut record = Record::new(puzzle);
        record.line = line;
        Ok(record)
    };
    Records::new("the puzzles", (1..).zip(puzzles).map(record))
}

impl<I: Iterator<Item = Result<Record, ReadError>>> Iterator for Records<I> {
    type Item = I::Item;

    fn next(&mut self) -> Option<Self::Item> {
        self.records.next().inspect(|item| self.has_failed = item.is_err())
    }
}

impl<I: Iterator<Item = Result<Record, ReadError>> + Send> Source for Records<I> {
    fn source_name(&self) -> Arc<str> {
        self.name.clone()
    }

    /// An iterator does not say why it ends, so an error at its end counts as a cut.
    fn is_cut_short(&self) -> bool {
        self.has_failed
    }
}

/// Records that follow each other in one file or stream, and the error that came after them.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Chunk {
    /// The name of the file or stream.
    pub source: Arc<str>,
    /// The place of the first record among all records, counted from 0.
    pub first: u64,
    /// The records.
    pub records: Vec<Record>,
    /// What could not be read after them.
    pub error: Option<ReadError>,
}

impl Chunk {
    /// Up to `size` records that can be had without waiting for more than the first.
    pub fn take(source: &mut (impl Source + ?Sized), size: usize, first: u64) -> Option<Self> {
        let mut item = source.next()?;
        let records = Vec::with_capacity(size.min(MAX_CHUNK));
        let mut chunk = Self { source: source.source_name(), first, records, error: None };
        let mut cells = 0;
        loop {
            match item {
                Ok(record) => {
                    cells += record.puzzle.rules().cell_count();
                    chunk.records.push(record);
                }
                Err(error) => chunk.error = Some(error),
            }
            if chunk.error.is_some() || chunk.records.len() >= size || cells >= MAX_CHUNK_CELLS {
                return Some(chunk);
            }
            let Some(next) = source.next_if_ready() else {
                return Some(chunk);
            };
            item = next;
        }
    }
}

/// An error about a record that was read well but does not suit the job.
pub fn unfit_record(source: &str, record: &Record, cause: impl Display) -> ReadError {
    ReadError::new(source, Some(record.line), cause)
}
