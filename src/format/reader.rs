//! The streaming reader, and its fast path for long lists of 9×9 lines.

use std::fmt;
use std::io::{self, Read};

use memchr::memchr;

use super::alphabet::{plain_has_blanks, plain_value};
use super::error::Fault;
use super::sink::Sink;
use super::source::Source;
use super::text::{Step, Text};
use super::xml::Xml;
use super::{Alphabet, ReadError, ReadOptions, Record, limits};
use crate::model::{Puzzle, Rules};

/// Text after a 9×9 line that is shorter than this cannot hold another board.
const SHORT_TRAILER: usize = 40;

enum State {
    Text(Box<Text>),
    Xml(Box<Xml>),
    Ended,
}

/// A list of 9×9 lines, in which the next such line needs no further thought.
struct Listing {
    rules: Rules,
    /// Whether its boards have blanks. A full one after those may be a solution, and ends the list.
    is_open: bool,
    /// The last board, if it was read on the fast path.
    last: Option<[u8; 81]>,
}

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
    source: Source,
    state: State,
    sink: Sink,
    listing: Option<Listing>,
    is_empty: bool,
    is_cut_short: bool,
    faults_in_a_row: usize,
}

impl Reader {
    /// A reader of `source`, which errors call `name`. Put a `String` in an [`io::Cursor`].
    pub fn new(source: impl Read + Send + 'static, name: &str, options: &ReadOptions) -> Self {
        Self {
            name: name.into(),
            source: Source::new(source),
            state: State::Text(Box::default()),
            sink: Sink::new(options),
            listing: None,
            is_empty: true,
            is_cut_short: false,
            faults_in_a_row: 0,
        }
    }

    /// Whether the next record can likely be had without waiting for the source.
    #[inline]
    pub fn has_buffered(&self) -> bool {
        self.source.has_whole_line()
            || self.sink.has_ready()
            || match &self.state {
                State::Text(text) => text.has_pending(),
                State::Xml(_) => true,
                State::Ended => false,
            }
    }

    /// Whether a limit or a failed read has left part of the input unread.
    pub fn is_cut_short(&self) -> bool {
        self.is_cut_short
    }

    /// The next record, if it is a plain 9×9 line. [`Self::next_in_general`] reads it alike.
    #[inline]
    fn next_listed(&mut self) -> Option<Record> {
        let listing = self.listing.as_mut()?;
        let (symbols, rest) = self.source.window().split_first_chunk::<81>()?;
        let has_blanks = plain_has_blanks(9, symbols).filter(|&has| has == listing.is_open)?;
        let trailer = match rest.first()? {
            b'\n' => 0,
            b' ' | b'\t' | b',' | b';' | b':' if has_blanks => {
                let length = memchr(b'\n', &rest[..rest.len().min(SHORT_TRAILER)])?;
                let is_plain = |byte: &u8| matches!(byte, b'\t' | b' '..=b'"' | b'$'..=b'~');
                let trailer = &rest[..length];
                let is_idle = !(self.sink.options.solutions && may_hold_solution(trailer));
                (is_idle && trailer.iter().all(is_plain)).then_some(length)?
            }
            _ => return None,
        };
        let digits = symbols.map(plain_value);
        listing.last = Some(digits);
        let record = Record {
            line: self.source.line(),
            ..Record::new(Puzzle::from_valid_givens(&listing.rules, digits))
        };
        self.source.pass_line(81 + trailer);
        self.source.claim();
        Some(record)
    }

    fn next_in_general(&mut self) -> Option<Result<Record, ReadError>> {
        if let Some(Listing { rules, is_open: true, last: Some(digits) }) = self.listing.take() {
            self.sink.pairing.open(Puzzle::from_valid_givens(&rules, digits), Alphabet::Standard);
        }
        let mut skipped = 0;
        while !self.sink.has_ready() && !matches!(self.state, State::Ended) {
            skipped += 1;
            if let Err(fault) = self.check_limits(skipped).and_then(|()| self.step()) {
                self.stop(fault);
            }
        }
        let was_empty = std::mem::replace(&mut self.is_empty, false);
        let item = self.sink.queue.pop_front();
        let item = item.or_else(|| was_empty.then(|| Err(Fault::new("no puzzle found"))))?;
        self.faults_in_a_row = if item.is_ok() { 0 } else { self.faults_in_a_row + 1 };
        if let Ok(record) = &item {
            self.source.claim();
            let is_listing = matches!(&self.state, State::Text(text) if text.is_listing())
                && !self.sink.has_ready()
                && !self.sink.had_solution
                && self.sink.pairing.is_plain()
                && self.sink.options.alphabet.unwrap_or_default() == Alphabet::Standard;
            let held = self.sink.queue.back().and_then(|held| held.as_ref().ok());
            let rules = held.unwrap_or(record).puzzle.rules();
            self.listing = (is_listing && rules.size() == 9).then(|| Listing {
                rules: rules.clone(),
                is_open: self.sink.pairing.is_waiting(),
                last: None,
            });
        }
        Some(item.map_err(|fault| fault.in_source(&self.name)))
    }

    fn check_limits(&self, skipped: usize) -> Result<(), Fault> {
        let cause = if skipped > limits::SKIPPED_LINES {
            format!(
                "no record ends within the limit on unpacked record size, {} lines",
                limits::SKIPPED_LINES
            )
        } else if self.faults_in_a_row >= limits::FAULTS_IN_A_ROW {
            format!(
                "the limit on unreadable records in a row, {}, is reached",
                limits::FAULTS_IN_A_ROW
            )
        } else {
            return Ok(());
        };
        let line = if let State::Xml(xml) = &self.state { xml.line() } else { self.source.line() };
        Err(Fault::at(line, cause))
    }

    fn step(&mut self) -> Result<(), Fault> {
        let step = match &mut self.state {
            State::Text(text) => text.step(&mut self.source, &mut self.sink)?,
            State::Xml(xml) => xml.step(&mut self.sink)?,
            State::Ended => Step::End,
        };
        match step {
            Step::More => {}
            Step::Xml => {
                let source = std::mem::replace(&mut self.source, Source::new(io::empty()));
                self.state = State::Xml(Box::new(Xml::new(source)));
            }
            Step::End => self.state = State::Ended,
        }
        Ok(())
    }

    fn stop(&mut self, mut fault: Fault) {
        if let State::Text(mut text) = std::mem::replace(&mut self.state, State::Ended) {
            text.finish(&mut self.sink);
        }
        if fault.line.is_some() {
            fault.cause.push_str("; the rest is not read");
        }
        self.is_cut_short = true;
        self.source = Source::new(io::empty());
        self.sink.reject(fault);
    }
}

impl fmt::Debug for Reader {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Reader").field("name", &self.name).finish_non_exhaustive()
    }
}

/// Whether the text after a puzzle could be what is left of its solution.
fn may_hold_solution(trailer: &[u8]) -> bool {
    trailer.contains(&b'+')
        || trailer.split(|byte| !byte.is_ascii_digit()).any(|run| run.len() >= 16)
}

impl Iterator for Reader {
    type Item = Result<Record, ReadError>;

    #[inline]
    fn next(&mut self) -> Option<Self::Item> {
        match self.next_listed() {
            // A record that waits for its solution gives its place to the next.
            Some(record) => Some(Ok(match self.sink.queue.front_mut() {
                Some(Ok(held)) => std::mem::replace(held, record),
                _ => record,
            })),
            None => self.next_in_general(),
        }
    }
}
