//! JSON and JSON Lines: boards, records, and lists of either under any wrapping.

use std::sync::Arc;

use itertools::Itertools;
use serde::de::IgnoredAny;

use super::block::not_a_puzzle;
use super::comment::{heed, is_comment};
use super::data_frame;
use crate::format::alphabet::Alphabet;
use crate::format::cells::board::is_number;
use crate::format::cells::field::board_in;
use crate::format::draft::columns::Columns;
use crate::format::draft::entries::{Entries, check_nesting, content, entries};
use crate::format::draft::fields;
use crate::format::draft::imported::imported;
use crate::format::draft::keys::Role;
use crate::format::draft::pairing::Label;
use crate::format::draft::sink::{Draft, Sink};
use crate::format::draft::stated::{merge, rules_of};
use crate::format::error::{ReadError, quoted};
use crate::format::options::{Format, ReadOptions};
use crate::format::record::{Frame, Original};
use crate::format::source::Source;
use crate::model::RulesSpec;
use crate::setters;

/// An array at the top that is longer than this is no board, and is read item by item.
pub const LONG_LIST: usize = 1 << 20;

/// The length of the value at `from` in the window, or `None` if it is longer than `most`.
pub fn measure(
    source: &mut Source,
    from: usize,
    most: usize,
) -> Result<serde_json::Result<Option<usize>>, ReadError> {
    loop {
        let text = &source.window()[from..];
        let mut values = serde_json::Deserializer::from_str(text).into_iter::<IgnoredAny>();
        let (value, length) = (values.next().transpose(), values.byte_offset());
        let seen = if matches!(value, Ok(Some(_))) {
            &text[..length]
        } else if value.as_ref().is_err_and(|error| error.is_eof()) {
            text
        } else {
            ""
        };
        check_nesting(seen).map_err(|cause| ReadError::at(source.line, cause))?;
        match value {
            // A number at the end of the window may go on.
            Ok(Some(_)) if length < text.len() || !text.ends_with(char::is_numeric) => {
                return Ok(Ok(Some(length)));
            }
            Err(error) if !error.is_eof() => return Ok(Err(error)),
            _ if text.len() > most => return Ok(Ok(None)),
            value => {
                if !source.widen()? {
                    return Ok(value.map(|_| Some(length)));
                }
            }
        }
    }
}

#[derive(Default)]
pub struct Json {
    /// Whether the values are the items of an array at the top.
    in_list: bool,
    /// Whether a whole value has stood on one line.
    has_lines: bool,
    /// The keys of the last record, which the next is likely to have too.
    columns: Columns,
}

impl Json {
    /// Reads a value or a comment. Tells whether there was one.
    pub fn step(&mut self, source: &mut Source, sink: &mut Sink) -> Result<bool, ReadError> {
        let text = source.window().trim_start_matches([' ', '\t', '\n', ',', '\u{feff}']);
        let (first, is_section) = (text.chars().next(), text.starts_with("[S"));
        source.pass(source.window().len() - text.len());
        let line = source.line;
        match first {
            None if source.fill()? => {}
            None if self.in_list => {
                return Err(ReadError::at(line, "the JSON is cut off before its end"));
            }
            None => return Ok(false),
            Some(']') if std::mem::take(&mut self.in_list) => source.pass(1),
            Some(first)
                if (matches!(first, '{' | '[' | '"') && !is_section)
                    || (self.in_list && !"#/".contains(first)) =>
            {
                self.value(first == '[' && !self.in_list, source, sink)?;
            }
            Some(_) => {
                let end = source.line_end(0)?.unwrap_or_default();
                let text = &source.window()[..end];
                match Label::of(text) {
                    _ if is_comment(text) => heed(line, text, sink),
                    None if text.trim_matches(['\x1a', '\0']).is_empty() => {}
                    None => sink.reject(not_a_puzzle(line, text)),
                    label => sink.pairing.label = label,
                }
                source.pass(end + 1);
            }
        }
        Ok(true)
    }

    fn value(
        &mut self,
        may_be_list: bool,
        source: &mut Source,
        sink: &mut Sink,
    ) -> Result<(), ReadError> {
        let line = source.line;
        let length = measure(source, 0, if may_be_list { LONG_LIST } else { usize::MAX })?;
        let has_records = may_be_list && source.window()[1..].trim_start().starts_with(['{', '"']);
        match length {
            Ok(Some(length)) => {
                let text = &source.window()[..length];
                let frame = Frame::Json {
                    is_list: self.in_list || text.starts_with('[') && board_in(text).is_none(),
                };
                self.has_lines |= !self.in_list && !text.contains('\n');
                Walk { text, reached: (line, 0), frame, columns: &mut self.columns, sink }
                    .value(text, &RulesSpec::default());
                source.pass(length);
            }
            Err(error) if !has_records || self.has_lines => {
                // A broken line of JSON Lines costs only itself.
                let end = source.line_end(0)?.unwrap_or_default();
                let (text, rest) = source.window().split_at(end + 1);
                let is_line = self.has_lines
                    || (rest.starts_with('{') && !text.contains("[{") && !text.ends_with("[\n"));
                if self.in_list || !is_line {
                    return Err(ReadError::in_json(line, &error));
                }
                let error = serde_json::from_str::<IgnoredAny>(&text[..end]).err().unwrap_or(error);
                sink.reject(ReadError::in_json(line, &error));
                source.pass(end + 1);
            }
            _ => {
                self.in_list = true;
                source.pass(1);
            }
        }
        Ok(())
    }
}

/// A walk through one value, which hands in every record.
struct Walk<'a> {
    text: &'a str,
    /// The line of a place in `text`, and that place.
    reached: (u64, usize),
    frame: Frame,
    columns: &'a mut Columns,
    sink: &'a mut Sink,
}

impl Walk<'_> {
    /// The line of a part of the text, or of the last such part.
    fn line_of(&mut self, part: &str) -> u64 {
        let (line, from) = self.reached;
        let to = part.as_ptr().addr().wrapping_sub(self.text.as_ptr().addr());
        if let Some(passed) = self.text.get(from.min(to)..from.max(to)) {
            let lines = passed.matches('\n').count() as u64;
            self.reached = (if to < from { line - lines } else { line + lines }, to);
        }
        self.reached.0
    }

    /// Hands in a value that has to be a record or to hold some.
    fn value(&mut self, value: &str, rules: &RulesSpec) {
        let line = self.line_of(value);
        let walked = if value.starts_with('{') {
            self.object(line, value, rules)
        } else {
            self.boards(line, value, rules)
        };
        walked.unwrap_or_else(|cause| self.sink.offer(line, Err(cause)));
    }

    fn boards(&mut self, line: u64, value: &str, rules: &RulesSpec) -> Result<(), String> {
        let (text, options) = (content(value), &self.sink.options);
        if let Some(board) = board_in(&text) {
            let original = || Original::new(self.frame, vec![value.into()], [vec![0], vec![]]);
            let mut original = options.keep_fields.then(original);
            original
                .iter_mut()
                .for_each(|original| original.has_outer_rules = *rules != RulesSpec::default());
            self.sink.offer_placed(
                Draft { rules: rules.clone(), original, ..Draft::new(line, board) },
                |_| None,
            );
        } else if value.starts_with('[') && holds_records(value, options) {
            entries(value)?.into_iter().for_each(|(_, item)| self.value(item, rules));
        } else {
            let draft = imported(line, &text, Format::Auto, options);
            let draft =
                draft.unwrap_or_else(|| Err(format!("{} is not a puzzle", quoted(&text))))?;
            self.sink
                .offer(line, Ok(Draft { rules: merge(rules.clone(), &draft.rules)?, ..draft }));
        }
        Ok(())
    }

    fn object(&mut self, line: u64, value: &str, rules: &RulesSpec) -> Result<(), String> {
        let mut object = entries(value)?;
        let entry = |name: &str| object.iter().find(|(key, _)| key == name).map(|entry| entry.1);
        match entry("type") {
            Some("\"summary\"") => return Ok(()),
            Some("\"error\"") => {
                let message = content(entry("message").unwrap_or_default());
                return Err(format!("an error stands in place of a puzzle: {message}"));
            }
            Some("\"result\"") => return self.record(line, object, rules, true),
            _ if is_document(&object) => return self.boards(line, value, rules),
            _ if self.sink.options.format == Format::FPuzzles => {
                return Err("this JSON is not that of f-puzzles".into());
            }
            _ => {}
        }
        let options = &self.sink.options;
        let role = |key: &str| Role::at(key, usize::MAX - 1, options);
        // Entries with numbers for keys are the items of a list, unless they are cells.
        let is_list = object.iter().all(|(key, _)| is_number(key)) && holds_any(&object, options);
        let is_nested = |(key, value): &(_, &str)| {
            value.starts_with(['[', '{']) && role(std::borrow::Cow::as_ref(key)) <= Role::Other
        };
        if !is_list && !object.iter().any(is_nested) {
            return self.record(line, object, rules, false);
        }
        let is_board = |value: &str| board_in(&content(value)).is_some();
        let has_puzzle =
            object.iter().any(|(key, value)| role(key) <= Role::Puzzle && is_board(value));
        let table = (!has_puzzle).then(|| data_frame::take(&mut object, options)).flatten();
        let holds = |(key, value): &(std::borrow::Cow<str>, &str)| {
            role(key) <= Role::Other && holds_records(value, options)
        };
        let is_wrapper =
            object.iter().any(|entry| is_nested(entry) && !is_board(entry.1) && holds(entry));
        if table.is_none() && !is_list && (has_puzzle || !is_wrapper) {
            return self.record(line, object, rules, false);
        }
        let (inner, beside): (Entries, Entries) = object.into_iter().partition(|entry| {
            is_list || holds(entry) || (role(&entry.0) == Role::Puzzle && entry.1 != "[]")
        });
        let beside =
            beside.iter().map(|(key, value)| (&**key, role(key), content(value))).collect_vec();
        let rules = rules_of(
            beside.iter().map(|(key, role, text)| (*key, *role, &**text)),
            rules.clone(),
            options,
        )?;
        if options.solutions
            && beside.iter().any(|(_, role, text)| *role == Role::Solution && text.len() >= 16)
        {
            self.sink.refuse_solution(line);
        }
        if let Some(table) = table {
            let mut columns = Columns::named(table.names.into(), &self.sink.options);
            for (label, values) in table.rows {
                let line = values.first().map_or(line, |value| self.line_of(value));
                let draft = self.draft(line, &mut columns, &values, &rules);
                let named = |draft: Draft| {
                    if draft.name.is_some() { draft } else { draft.named(Some(&label)) }
                };
                self.sink.offer(line, draft.map(named));
            }
        }
        inner.into_iter().for_each(|(_, value)| self.value(value, &rules));
        Ok(())
    }

    fn record(
        &mut self,
        line: u64,
        object: Entries,
        rules: &RulesSpec,
        is_ours: bool,
    ) -> Result<(), String> {
        let mut columns = std::mem::take(self.columns);
        if !columns.names.iter().eq(object.iter().map(|(key, _)| key)) {
            let names: Arc<[String]> = object.iter().map(|(key, _)| key.to_string()).collect();
            columns = Columns::named(names, &self.sink.options);
            // What else our results say is about the puzzle. Those of `decode` have only a solution.
            let has_board = columns.has(|role| role <= Role::Board);
            for column in columns.list.iter_mut().filter(|_| is_ours) {
                column.role = match column.role {
                    Role::Solution if !has_board => Role::Board,
                    role @ (Role::Other | Role::Options | Role::Kind | Role::Unsupported)
                        if role != Role::Other || has_board =>
                    {
                        Role::Plain
                    }
                    role => role,
                };
            }
        }
        let values = object.iter().map(|entry| entry.1).collect_vec();
        let draft = self.draft(line, &mut columns, &values, rules);
        *self.columns = columns;
        // Our results name any alphabet but the standard one.
        let standard = is_ours.then_some(Alphabet::Standard);
        self.sink.offer(
            line,
            draft.map(|draft| Draft { alphabet: draft.alphabet.or(standard), ..draft }),
        );
        Ok(())
    }

    fn draft(
        &self,
        line: u64,
        columns: &mut Columns,
        values: &[&str],
        rules: &RulesSpec,
    ) -> Result<Draft, String> {
        if values.len() != columns.names.len() {
            return Err(format!(
                "the row has {} fields, not {}",
                values.len(),
                columns.names.len()
            ));
        }
        let (options, texts) =
            (&self.sink.options, values.iter().map(|value| content(value)).collect_vec());
        let texts = texts.iter().map(|text| &**text).collect_vec();
        let mut draft = fields::draft(line, self.frame, columns, &texts, rules, options)?
            .ok_or_else(|| match &options.column {
                Some(column) => format!("no puzzle found under the key {}", quoted(column)),
                None => "no puzzle found in this JSON value".into(),
            })?;
        draft.original.iter_mut().for_each(|original| {
            original.values = values.iter().map(|&value| value.into()).collect()
        });
        Ok(draft)
    }
}

/// Whether a value is a puzzle, sound or damaged, or has one somewhere in it.
fn holds_records(value: &str, options: &ReadOptions) -> bool {
    let text = content(value);
    let is_board = || {
        board_in(&text).is_some_and(|board| {
            board.is_whole() || board.cell_count > 64 || (board.flaw.is_some() && value.len() > 32)
        })
    };
    is_board()
        || match entries(value) {
            Ok(inner) => holds_any(&inner, options),
            Err(_) => {
                text.len() > 16
                    && setters::read(&text, &options.skip_fields)
                        .is_some_and(|read| read.is_ok() || text.len() > 100)
            }
        }
}

fn holds_any(inner: &Entries, options: &ReadOptions) -> bool {
    let is_cell = |(key, value): &&(std::borrow::Cow<str>, &str)| {
        key.ends_with(char::is_numeric) && value.len() < 5
    };
    let holds = |(key, value): &(std::borrow::Cow<str>, &str)| match Role::of(key, options) {
        Role::Puzzle if value.starts_with('"') => true,
        role => role <= Role::Other && holds_records(value, options),
    };
    is_document(inner)
        || inner.iter().any(holds)
        || (inner.iter().filter(is_cell).count() >= 81
            && !inner.iter().all(|(key, _)| is_number(key)))
        || inner.len() == 81 && inner.iter().all(|entry| is_cell(&entry))
}

fn is_document(object: &Entries) -> bool {
    object.iter().any(|(key, value)| key == "grid" && setters::fpuzzles::is_grid(value))
}
