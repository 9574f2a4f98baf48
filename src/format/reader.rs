//! The streaming reader, which takes the three steps.

use std::fmt;
use std::io::Read;

use super::detect::{Kind, decide};
use super::draft::imported::imported;
use super::draft::sink::Sink;
use super::error::ReadError;
use super::limits;
use super::options::{Format, ReadOptions};
use super::parse::comment::{heed, is_comment};
use super::parse::{clues, json::Json, table::Table, text::Text, xml::Xml};
use super::record::Record;
use super::source::{Bytes, Source};

enum Parser {
    Text(Source, Text),
    Json(Source, Json),
    Table(Table),
    Xml(Xml),
}

impl Parser {
    /// The parser for an input, unless that is read whole and has been.
    fn open(bytes: Bytes, sink: &mut Sink) -> Result<Option<Self>, ReadError> {
        let mut source = Source::open(bytes)?;
        let (kind, start) = decide(&mut source, &sink.options)?;
        let above = source.window()[..start].lines().zip(1..);
        above.filter(|(text, _)| is_comment(text)).for_each(|(text, line)| heed(line, text, sink));
        source.pass(start);
        Ok(Some(match kind {
            Kind::Text => Self::Text(source, Text::default()),
            Kind::Json => Self::Json(source, Json::default()),
            Kind::Table { separator, columns } => {
                Self::Table(Table::new(source, separator, columns))
            }
            Kind::Xml => Self::Xml(Xml::new(source)),
            Kind::Setting => {
                while source.fill()? {}
                let draft = imported(source.line, source.window(), Format::Iss, &sink.options);
                draft.into_iter().for_each(|draft| sink.offer(source.line, draft));
                return Ok(None);
            }
            Kind::Clues { is_dimacs } => {
                return clues::read(&mut source, is_dimacs, sink).map(|()| None);
            }
        }))
    }

    fn source(&mut self) -> &mut Source {
        match self {
            Self::Text(source, _) | Self::Json(source, _) => source,
            Self::Table(table) => &mut table.csv.get_mut().source,
            Self::Xml(xml) => &mut xml.reader.get_mut().0,
        }
    }

    /// Reads until an item is ready, and tells whether one is. An error ends the input.
    fn advance(&mut self, sink: &mut Sink) -> Result<bool, ReadError> {
        for _ in 0..limits::SKIPPED_LINES {
            if sink.is_swamped() {
                let limit = limits::FAULTS_IN_A_ROW;
                let cause =
                    format!("the limit on unreadable records in a row, {limit}, is reached");
                return Err(ReadError::at(self.source().line, cause));
            }
            let goes_on = match self {
                Self::Text(source, text) => text.step(source, sink)?,
                Self::Json(source, json) => json.step(source, sink)?,
                Self::Table(table) => table.step(sink)?,
                Self::Xml(xml) => xml.step(sink)?,
            };
            if !goes_on || sink.has_ready() {
                self.source().unclaimed *= usize::from(sink.queue.iter().all(Result::is_err));
                return Ok(goes_on);
            }
        }
        Err(ReadError::at(self.source().line, limits::record_too_large()))
    }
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
    /// The input, until the first record is asked for.
    bytes: Option<Bytes>,
    parser: Option<Box<Parser>>,
    sink: Sink,
    has_text_at_hand: bool,
    is_empty: bool,
    is_cut_short: bool,
}

impl Reader {
    /// A reader of `source`, which errors call `name`. Put a `String` in an [`std::io::Cursor`].
    pub fn new(source: impl Read + Send + 'static, name: &str, options: &ReadOptions) -> Self {
        Self {
            name: name.into(),
            bytes: Some(Box::new(source)),
            parser: None,
            sink: Sink::new(options),
            has_text_at_hand: false,
            is_empty: true,
            is_cut_short: false,
        }
    }

    /// Whether the next record can likely be had without waiting for the source.
    #[inline]
    pub fn has_buffered(&self) -> bool {
        self.has_text_at_hand || self.sink.has_ready()
    }

    /// Whether a limit or a failed read has left part of the input unread.
    pub fn is_cut_short(&self) -> bool {
        self.is_cut_short
    }

    /// Reads until an item is ready or the input has ended.
    fn advance(&mut self) -> Result<(), ReadError> {
        if let Some(bytes) = self.bytes.take() {
            self.parser = Parser::open(bytes, &mut self.sink)?.map(Box::new);
        }
        let Some(mut parser) = self.parser.take() else { return Ok(()) };
        let goes_on = parser.advance(&mut self.sink);
        let source = parser.source();
        self.has_text_at_hand = source.lines().len() > 1 || source.window().len() > 1 << 12;
        match &mut *parser {
            _ if goes_on == Ok(true) => self.parser = Some(parser),
            Parser::Text(_, text) => text.finish(&mut self.sink),
            _ => {}
        }
        goes_on.map(drop)
    }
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
        if !self.sink.has_ready()
            && let Err(mut error) = self.advance()
        {
            error.cause.extend(error.line.map(|_| "; the rest is not read"));
            self.is_cut_short = true;
            self.sink.queue.push_back(Err(error));
        }
        let was_empty = std::mem::take(&mut self.is_empty);
        let nothing = || was_empty.then(|| Err(ReadError::of_all("no puzzle found")));
        Some(
            self.sink
                .queue
                .pop_front()
                .or_else(nothing)?
                .map_err(|error| error.in_source(&self.name)),
        )
    }
}
