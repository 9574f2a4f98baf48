//! JSON and JSON Lines: boards, records, and lists of either under any wrapping.

mod array;
mod data_frame;
mod frame;
mod printout;

use std::borrow::Cow;
use std::fmt;
use std::ops::Range;
use std::sync::Arc;

use itertools::Itertools;
use serde::de::{Deserialize, Deserializer, Error, IgnoredAny, MapAccess, Visitor};
use serde_json::value::RawValue;

pub(super) use array::board_in_array;
pub(super) use frame::opens_json;
pub(super) use printout::printout_start;

use data_frame::DataFrame;

use super::board::{Board, is_number};
use super::error::{Fault, json_cause, quoted};
use super::fields::{self, Field, board_in};
use super::keys::Role;
use super::sink::{Draft, Sink};
use super::source::Source;
use super::text::span;
use super::unpack::decoded;
use super::{Alphabet, Format, fpuzzles, limits, solo};
use crate::model::RulesSpec;

/// Values that are yet to be looked at, the last one first.
struct Pending {
    places: Vec<Range<usize>>,
    /// The rules that the objects around them state.
    rules: Arc<RulesSpec>,
    /// Whether each has to be a record. Otherwise it may be data about the records.
    are_records: bool,
}

#[derive(Default)]
pub(super) struct Json {
    text: String,
    pending: Vec<Pending>,
    /// The line of the place in `text` that has been reached, and that place.
    reached: (u64, usize),
    /// The line on which `text` starts, until it has yielded something.
    fruitless: Option<u64>,
    /// Whether `text` is a part of a long array that goes on.
    is_part: bool,
    /// Whether the value is an array as Python prints it.
    is_printout: bool,
}

impl Json {
    pub fn has_pending(&self) -> bool {
        !self.pending.is_empty()
    }

    pub fn is_busy(&self) -> bool {
        self.has_pending() || self.is_part
    }

    /// [`Self::read`] for an array as Python prints it, from its first bracket on.
    pub fn read_printout(&mut self, source: &mut Source, sink: &mut Sink) -> Result<(), Fault> {
        self.is_printout = true;
        self.read(source, sink)
    }

    /// Takes the next value from the source.
    pub fn read(&mut self, source: &mut Source, sink: &mut Sink) -> Result<(), Fault> {
        let (line, resumes) = (source.line(), self.is_part);
        let mut frame = frame::next_frame(source, resumes)?;
        self.is_part = frame.is_part;
        let is_abridged = self.is_printout && printout::to_json(&mut frame.bytes);
        if !frame.is_part && std::mem::take(&mut self.is_printout) {
            printout::pass_arguments(source)?;
        }
        if is_abridged {
            let cause = "the printout leaves cells out with \"...\"; print the array's tolist()";
            sink.reject(Fault::at(line, cause));
            return Ok(());
        }
        if !frame.is_part && source.window().starts_with(b",") {
            source.pass(1);
        }
        self.text = decoded(&frame.bytes).trim_end().into();
        if let Err(error) = serde_json::from_str::<IgnoredAny>(&self.text) {
            sink.reject(Fault::in_json(line, &error));
            return Ok(());
        }
        let value = self.text.trim_start();
        let places = match resumes || frame.is_part {
            true => places(&self.text, &serde_json::from_str::<Vec<_>>(value).unwrap_or_default()),
            false => vec![span(&self.text, value)],
        };
        (self.reached, self.fruitless) = ((line, 0), Some(line).filter(|_| !resumes));
        self.pending.push(Pending { places, rules: Arc::default(), are_records: true });
        Ok(())
    }

    /// Looks at one value.
    pub fn step(&mut self, source: &mut Source, sink: &mut Sink) -> Result<(), Fault> {
        let Some(pending) = self.pending.last_mut() else { return self.read(source, sink) };
        let queued = sink.queue.len();
        if let Some(place) = pending.places.pop() {
            let passed = &self.text.as_bytes()[self.reached.1..place.start];
            let line = self.reached.0 + memchr::memchr_iter(b'\n', passed).count() as u64;
            self.reached = (line, place.start);
            let node = Node { whole: &self.text, line, around: pending, sink };
            match node.look_at(&self.text[place]) {
                Ok(Found::Inner(inner)) => self.pending.extend(inner.into_iter().rev()),
                Ok(Found::Nothing) => {}
                Ok(Found::Summary) => self.fruitless = None,
                Ok(Found::Board(draft)) => {
                    sink.offer_placed(*draft, |_| None);
                    self.fruitless = None;
                }
                Ok(Found::Record(draft)) => sink.offer(line, Ok(*draft)),
                Ok(Found::Rows(rows)) => {
                    rows.into_iter().for_each(|(line, draft)| sink.offer(line, draft));
                }
                Err(cause) => sink.offer(line, Err(cause)),
            }
        }
        self.fruitless.take_if(|_| sink.queue.len() > queued);
        while self.pending.pop_if(|pending| pending.places.is_empty()).is_some() {}
        if let Some(line) = self.fruitless.take_if(|_| self.pending.is_empty()) {
            sink.offer(line, Err(no_puzzle(sink)));
        }
        Ok(())
    }
}

fn no_puzzle(sink: &Sink) -> String {
    match &sink.options.column {
        Some(column) => format!("no puzzle found under the key {}", quoted(column)),
        None => "no puzzle found in this JSON value".into(),
    }
}

fn places(whole: &str, items: &[&RawValue]) -> Vec<Range<usize>> {
    items.iter().rev().map(|item| span(whole, item.get())).collect()
}

enum Found {
    /// A board with no fields around it.
    Board(Box<Draft>),
    Record(Box<Draft>),
    /// The records of a table, with their lines.
    Rows(Vec<(u64, Result<Draft, String>)>),
    Inner(Vec<Pending>),
    /// The last line of our own output.
    Summary,
    Nothing,
}

/// The setting of one value.
struct Node<'a> {
    whole: &'a str,
    line: u64,
    around: &'a Pending,
    sink: &'a Sink,
}

impl Node<'_> {
    fn look_at(&self, value: &str) -> Result<Found, String> {
        let Pending { rules, are_records, .. } = self.around;
        let board = match value.as_bytes().first() {
            Some(b'{') => return self.object(value),
            Some(b'[') => {
                let items: Vec<&RawValue> = parsed(value)?;
                let Some(board) = board_in_array(&items) else {
                    let places = places(self.whole, &items);
                    return Ok(Found::Inner(vec![Pending {
                        places,
                        rules: rules.clone(),
                        ..*self.around
                    }]));
                };
                Some(board)
            }
            _ => {
                let text = content(value)?;
                let link = fpuzzles::from_link(self.line, &text, Format::Auto);
                if let Some(draft) = link.or_else(|| solo::from_id(self.line, &text, Format::Auto))
                {
                    return Ok(Found::Record(Box::new(draft?)));
                }
                board_in(&text)
            }
        };
        match board.filter(|board| *are_records || board.is_whole()) {
            Some(board) => Ok(self.record(board)),
            None if *are_records => Err(format!("{} is not a puzzle", quoted(value))),
            None => Ok(Found::Nothing),
        }
    }

    fn record(&self, board: Board) -> Found {
        let rules = RulesSpec::clone(&self.around.rules);
        Found::Board(Box::new(Draft { rules, ..Draft::new(self.line, board) }))
    }

    /// The records of a table, which `value` holds.
    fn rows(&self, value: &str, table: &DataFrame) -> Result<Found, String> {
        let rules = fields::rules(&table.beside, &self.around.rules, &self.sink.options)?;
        let (mut line, mut reached) = (self.line, 0);
        let rows = table.rows.iter().map(|row| {
            let start = span(value, row.anchor).start;
            line += value[reached..start].matches('\n').count() as u64;
            reached = start;
            let draft = table.draft(line, row, &rules, &self.sink.options);
            (line, draft.and_then(|draft| draft.ok_or_else(|| no_puzzle(self.sink))))
        });
        Ok(Found::Rows(rows.collect()))
    }

    fn object(&self, value: &str) -> Result<Found, String> {
        let Entries(entries) = parsed(value)?;
        let options = &self.sink.options;
        if let Some(table) = DataFrame::of(&entries, options) {
            return self.rows(value, &table);
        }
        let entry =
            |name: &str| entries.iter().find(|(key, _)| key == name).map(|(_, value)| value.get());
        match entry("type") {
            Some("\"summary\"") => return Ok(Found::Summary),
            Some("\"error\"") => {
                let message = content(entry("message").unwrap_or_default())?;
                return Err(format!("an error stands in place of a puzzle: {message}"));
            }
            // Records or boards with numbers for keys, as in a data frame.
            _ if entries.len() > 1 && entries.iter().all(|(key, _)| is_number(key)) => {
                let items = entries.iter().map(|&(_, value)| value).collect_vec();
                let (places, rules) = (places(self.whole, &items), self.around.rules.clone());
                return Ok(Found::Inner(vec![Pending { places, rules, ..*self.around }]));
            }
            _ if entry("grid").is_some_and(fpuzzles::is_grid) => {
                return Ok(Found::Record(Box::new(fpuzzles::from_json(self.line, value)?)));
            }
            _ => {}
        }
        let mut fields = Vec::new();
        for (index, (key, value)) in
            entries.iter().enumerate().filter(|(_, (_, value))| value.get() != "null")
        {
            fields.push(Field {
                key,
                role: Role::of(key, index, options),
                text: content(value.get())?,
            });
        }
        let is_ours = entry("type") == Some("\"result\"");
        if is_ours && fields.iter().all(|field| field.role > Role::Board) {
            // A result that has only a solution, as `decode` prints it.
            fields
                .iter_mut()
                .filter(|field| field.key == "solution")
                .for_each(|field| field.role = Role::Board);
        }
        if let Some((_, mut draft)) =
            fields::draft(self.line, &fields, &self.around.rules, options)?
        {
            // Our results name any alphabet but the standard one.
            draft.alphabet = draft.alphabet.or(is_ours.then_some(Alphabet::Standard));
            return Ok(Found::Record(Box::new(draft)));
        }
        let rules = Arc::new(fields::rules(&fields, &self.around.rules, options)?);
        let may_hold_records = |field: &&Field| field.role <= Role::Other && field.key != "schema";
        let inner = fields.iter().filter(may_hold_records).filter_map(|field| {
            let Cow::Borrowed(text) = field.text else { return None };
            let is_list =
                text.starts_with('[') && (field.role < Role::Other || text.contains("\"puzzle\""));
            let is_nested = !self.whole[..span(self.whole, text).start].ends_with('"');
            (is_nested && text.starts_with(['[', '{'])).then(|| Pending {
                places: vec![span(self.whole, text)],
                rules: rules.clone(),
                are_records: is_list || field.role == Role::Puzzle,
            })
        });
        match inner.collect_vec() {
            inner if inner.is_empty() && self.around.are_records => Err(no_puzzle(self.sink)),
            inner => Ok(Found::Inner(inner)),
        }
    }
}

fn parsed<'a, T: Deserialize<'a>>(value: &'a str) -> Result<T, String> {
    serde_json::from_str(value).map_err(|error| json_cause(&error))
}

/// What a string holds, or the text of any other value.
fn content(value: &str) -> Result<Cow<'_, str>, String> {
    match value.strip_prefix('"').and_then(|value| value.strip_suffix('"')) {
        Some(inner) if inner.contains('\\') => parsed::<String>(value).map(Cow::Owned),
        inner => Ok(inner.unwrap_or(value).into()),
    }
}

/// The entries of an object in order, those with a repeated key included.
struct Entries<'a>(Vec<(String, &'a RawValue)>);

impl<'de> Deserialize<'de> for Entries<'de> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(Entries(Vec::new()))
    }
}

impl<'de> Visitor<'de> for Entries<'de> {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("an object")
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut map: A) -> Result<Self, A::Error> {
        while let Some(entry) = map.next_entry()? {
            self.0.push(entry);
            if self.0.len() > limits::FIELDS {
                return Err(A::Error::custom(limits::too_many_fields()));
            }
        }
        Ok(self)
    }
}
