//! The streaming reader, which takes the three steps.

use std::fmt;
use std::io::{self, Read};

use super::draft::Sink;
use super::error::ERRORS_IN_A_ROW;
use super::parse::Parser;
use super::{ReadError, ReadOptions, Record, detect};
use crate::store::Text;

/// The most lines, JSON values or XML tags that may be skipped on the way to a record.
const SKIPPED: usize = 1_000_000;

/// Reads puzzles one by one in any format, and carries on after a bad one.
///
/// The format is told from the content. An input without any record yields one error.
///
/// ```
/// use cluesat::format::{ReadOptions, Reader};
///
/// let table = "id;puzzle\r\nfirst;0010300000320000\r\nsecond;00103\r\n";
/// let mut reader = Reader::new(table.as_bytes(), "table.csv", &ReadOptions::default());
/// let record = reader.next().unwrap()?;
/// assert_eq!(record.puzzle.to_string(), "..1.3.....32....");
/// assert_eq!(record.name.as_deref(), Some("first"));
/// let error = reader.next().unwrap().unwrap_err();
/// assert_eq!(error.to_string(), "table.csv, line 3: the puzzle has 5 cells, not 16");
/// # Ok::<(), cluesat::format::ReadError>(())
/// ```
pub struct Reader {
    name: String,
    /// The input, until the first record is asked for.
    bytes: Option<Box<dyn Read + Send>>,
    parser: Option<Box<dyn Parser>>,
    sink: Sink,
    has_text_at_hand: bool,
}

impl Reader {
    /// A reader of `source`, which errors call `name`. Put a `String` in an [`io::Cursor`].
    pub fn new(source: impl Read + Send + 'static, name: &str, options: &ReadOptions) -> Self {
        let (name, sink) = (name.into(), Sink::new(options));
        Self { name, bytes: Some(Box::new(source)), parser: None, sink, has_text_at_hand: false }
    }

    /// Whether the next record can likely be had without waiting for the source.
    #[inline]
    pub fn has_buffered(&self) -> bool {
        self.has_text_at_hand || self.sink.has_ready()
    }

    /// Whether a limit or a failed read has left part of the input unread.
    pub fn is_cut_short(&self) -> bool {
        self.sink.is_cut_short
    }

    /// Reads until an item is ready or the input has ended.
    fn advance(&mut self) {
        let (sink, is_first) = (&mut self.sink, self.bytes.is_some());
        match self.bytes.take().map(|bytes| detect::parser_for(Text::open(bytes)?, sink)) {
            Some(Ok(parser)) => self.parser = Some(parser),
            Some(Err(cause)) => sink.stop(ReadError::new("", None, cause)),
            None => {}
        }
        let Some(parser) = &mut self.parser else { return };
        let (goes_on, source) = (step_to_item(&mut **parser, sink), parser.source());
        source.unclaimed *= usize::from(sink.queue.iter().all(Result::is_err));
        self.has_text_at_hand = source.lines().len() > 1 || source.window().len() > 1 << 12;
        if !matches!(goes_on, Ok(true)) {
            parser.finish(sink);
            goes_on.map_err(|cause| sink.stop(ReadError::at(parser.source().line, cause))).ok();
            self.parser = None;
        }
        if is_first && sink.queue.is_empty() {
            sink.reject(ReadError::new("", None, "no puzzle found"));
        }
    }
}

/// Tells whether the input goes on.
fn step_to_item(parser: &mut dyn Parser, sink: &mut Sink) -> io::Result<bool> {
    if sink.errors_in_a_row >= ERRORS_IN_A_ROW {
        let cause = format!("the limit on unreadable records in a row is {ERRORS_IN_A_ROW}");
        return Err(io::Error::other(cause));
    }
    for _ in 0..SKIPPED {
        let goes_on = parser.step(sink)?;
        if !goes_on || sink.has_ready() {
            return Ok(goes_on);
        }
    }
    Err(io::Error::other(format!("the limit on unpacked record size is {SKIPPED} lines")))
}

impl fmt::Debug for Reader {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Reader").field("name", &self.name).finish_non_exhaustive()
    }
}

impl Iterator for Reader {
    type Item = Result<Record, ReadError>;

    #[inline]
    fn next(&mut self) -> Option<Self::Item> {
        if !self.sink.has_ready() {
            self.advance();
        }
        Some(self.sink.queue.pop_front()?.map_err(|error| error.in_source(&self.name)))
    }
}
