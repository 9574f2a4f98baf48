//! The XML of OpenSudoku: a `game` element for each puzzle, with the board in its `data`.

use std::io::{self, BufRead, Error, Read};

use itertools::Itertools;
use quick_xml::XmlVersion;
use quick_xml::events::{BytesStart, Event};

use super::{Parser, Step};
use crate::format::ReadOptions;
use crate::format::draft::{Columns, Drafted, Role, Sink};
use crate::format::record::Frame;
use crate::notation::{FIELDS, NESTING, TOO_DEEP, TOO_WIDE, quoted};
use crate::store::Text;

/// The parser, and the elements that are open.
pub struct Xml(quick_xml::Reader<Feed>, usize);

impl Xml {
    pub fn new(source: Text) -> Self {
        Self(quick_xml::Reader::from_reader(Feed(source, 0)), 0)
    }
}

impl Parser for Xml {
    fn step(&mut self, sink: &mut Sink) -> Step {
        let (line, mut buffer) = (self.source().line, Vec::new());
        let event = self.0.read_event_into(&mut buffer).map_err(|error| match error {
            quick_xml::Error::Io(cause) => Error::other(cause),
            error => Error::other(invalid(error)),
        })?;
        if let Event::Start(tag) | Event::Empty(tag) = &event {
            let name = tag.local_name().as_ref().to_ascii_lowercase();
            if self.1 == 0 && name != "opensudoku" {
                Err(Error::other(format!("the XML holds {}, not OpenSudoku", quoted(&name))))?;
            } else if name == "game" {
                sink.offer(line, game(tag, sink.options.clone()));
            } else if Role::of(&name, None, &sink.options).states_rules() {
                let advice = format!("--skip-fields {name} passes over it");
                sink.refuse_rule(line, format!("<{name}> may hold a rule; {advice}"));
            }
        }
        match event {
            Event::Start(_) if self.1 == NESTING => Err(Error::other(TOO_DEEP))?,
            Event::Eof if self.1 > 0 => Err(Error::other("the XML is cut off before its end"))?,
            Event::Start(_) => self.1 += 1,
            Event::End(_) => self.1 = self.1.saturating_sub(1),
            _ => {}
        }
        Ok(event != Event::Eof)
    }

    fn source(&mut self) -> &mut Text {
        &mut self.0.get_mut().0
    }
}

fn invalid(error: impl std::fmt::Display) -> String {
    format!("this is not valid XML: {error}")
}

fn game(tag: &BytesStart, mut options: ReadOptions) -> Drafted {
    let (mut names, mut values) = (Vec::new(), Vec::new());
    for attribute in tag.attributes().with_checks(false) {
        let attribute = attribute.map_err(invalid)?;
        let value = attribute.normalized_value(XmlVersion::Explicit1_0).map_err(invalid)?;
        let is_saved = attribute.key.into_inner() == "data" && value.contains('|');
        values.push(if is_saved { givens(&value)?.into() } else { value });
        names.push(attribute.key.into_inner());
        (names.len() <= FIELDS).then_some(()).ok_or(TOO_WIDE)?;
    }
    // These are the player's: a note, and the moves to undo.
    options.skip_fields.extend(["note", "command_stack"].map(String::from));
    options.column.get_or_insert("data".into());
    let values = values.iter().map(|value| &**value).collect_vec();
    Columns::named(names, &options).draft(Frame::Xml, &values, &options)
}

/// A game in progress has some fields for each cell, as many as its version has: the first is the
/// digit, and the last tells whether that may be edited, which a given may not.
fn givens(data: &str) -> Result<String, &'static str> {
    let fields = data.split_whitespace().last().unwrap_or_default().split_terminator('|');
    let given = |cell: &[&str]| match cell {
        [digit, _, .., "0"] => digit.parse::<char>().ok(),
        _ => matches!(cell, [_, _, .., "1"]).then_some('0'),
    };
    let fields = fields.collect_vec();
    let givens: Option<String> = fields.chunks((fields.len() / 81).max(1)).map(given).collect();
    givens.filter(|it| it.len() == 81).ok_or("the saved game has a layout that is not known")
}

/// A text, and how many bytes of a character the XML parser has taken from it.
struct Feed(Text, usize);

impl BufRead for Feed {
    fn fill_buf(&mut self) -> io::Result<&[u8]> {
        while self.0.window().is_empty() && self.0.fill()? {}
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
