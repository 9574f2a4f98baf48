//! The XML of OpenSudoku: a `game` element for each puzzle, with the board in its `data`.

use std::io::{self, BufRead, Read};

use itertools::Itertools;
use quick_xml::XmlVersion;
use quick_xml::events::{BytesStart, Event};

use crate::format::draft::columns::Columns;
use crate::format::draft::fields;
use crate::format::draft::sink::{Draft, Sink};
use crate::format::error::{ReadError, quoted};
use crate::format::limits;
use crate::format::record::Frame;
use crate::format::source::Source;
use crate::model::RulesSpec;

pub struct Xml {
    pub reader: quick_xml::Reader<Feed>,
    buffer: Vec<u8>,
    depth: usize,
}

impl Xml {
    pub fn new(source: Source) -> Self {
        Self {
            reader: quick_xml::Reader::from_reader(Feed(source, 0)),
            buffer: Vec::new(),
            depth: 0,
        }
    }

    /// Reads one tag or one stretch of text. Tells whether there was one.
    pub fn step(&mut self, sink: &mut Sink) -> Result<bool, ReadError> {
        let line = self.reader.get_ref().0.line;
        self.buffer.clear();
        let event = self.reader.read_event_into(&mut self.buffer).map_err(|error| match error {
            quick_xml::Error::Io(cause) => ReadError::at(line, cause),
            error => ReadError::at(line, invalid(error)),
        })?;
        match &event {
            Event::Start(tag) | Event::Empty(tag) => {
                let name = tag.local_name().as_ref().to_ascii_lowercase();
                if self.depth == 0 && name != "opensudoku" {
                    let cause = format!("the XML holds {}, not OpenSudoku puzzles", quoted(&name));
                    return Err(ReadError::of_all(cause));
                }
                if name == "game" {
                    sink.offer(line, game(line, tag, sink));
                }
                self.depth += usize::from(matches!(event, Event::Start(_)));
                if self.depth > limits::NESTING {
                    return Err(ReadError::at(line, limits::nested_too_deeply()));
                }
            }
            Event::End(_) => self.depth = self.depth.saturating_sub(1),
            Event::Eof if self.depth > 0 => {
                return Err(ReadError::of_all("the XML is cut off before its end"));
            }
            _ => {}
        }
        Ok(event != Event::Eof)
    }
}

fn invalid(error: impl std::fmt::Display) -> String {
    format!("this is not valid XML: {error}")
}

fn game(line: u64, tag: &BytesStart, sink: &Sink) -> Result<Draft, String> {
    let (mut names, mut values) = (Vec::new(), Vec::new());
    for attribute in tag.attributes().with_checks(false) {
        let attribute = attribute.map_err(invalid)?;
        let value = attribute.normalized_value(XmlVersion::Explicit1_0).map_err(invalid)?;
        let name = attribute.key.into_inner();
        values.push(if name == "data" && value.contains('|') {
            givens(&value)?.into()
        } else {
            value
        });
        names.push(name.to_owned());
        if names.len() > limits::FIELDS {
            return Err(limits::too_many_fields());
        }
    }
    let mut options = sink.options.clone();
    // What else a game has is the player's: notes, a time and the moves to undo.
    options.skip_fields.extend(["command_stack", "note"].map(String::from));
    options.column.get_or_insert_with(|| "data".into());
    let (mut columns, values) =
        (Columns::named(names.into(), &options), values.iter().map(|value| &**value).collect_vec());
    let found =
        fields::draft(line, Frame::Xml, &mut columns, &values, &RulesSpec::default(), &options)?;
    found.ok_or_else(|| "the game has no data".into())
}

/// A game in progress has some fields for each cell, as many as its version has: the first is the
/// digit, and the last tells whether that may be edited, which a given may not.
fn givens(data: &str) -> Result<String, &'static str> {
    let fields =
        data.split_whitespace().last().unwrap_or_default().split_terminator('|').collect_vec();
    let cells = fields.chunks((fields.len() / 81).max(1));
    let given = |cell: &[&str]| match cell {
        [digit, _, .., "0"] => digit.parse::<char>().ok(),
        [_, _, .., "1"] => Some('0'),
        _ => None,
    };
    let givens = cells.map(given).collect::<Option<String>>().filter(|givens| givens.len() == 81);
    givens.ok_or("the saved game is not in a layout that this release reads")
}

/// A source, and how many bytes of a character the XML parser has taken from it.
pub struct Feed(pub Source, usize);

impl BufRead for Feed {
    fn fill_buf(&mut self) -> io::Result<&[u8]> {
        while self.0.window().is_empty()
            && self.0.fill().map_err(|error| io::Error::other(error.cause))?
        {}
        Ok(&self.0.window().as_bytes()[self.1..])
    }

    fn consume(&mut self, bytes: usize) {
        self.1 += bytes;
        if self.0.window().is_char_boundary(self.1) {
            self.0.pass(std::mem::take(&mut self.1));
        }
    }
}

impl Read for Feed {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.fill_buf()?.read(buffer).inspect(|&count| self.consume(count))
    }
}
