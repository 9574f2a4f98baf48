//! JSON and JSON Lines: boards, records, and lists of either under any wrapping.

use std::io::{self, Error};

use itertools::Itertools;
use serde::de::IgnoredAny;

use super::comment::{heed, is_comment, not_a_puzzle};
use super::data_frame::{self, board, is_spoilt};
use super::{Parser, Step};
use crate::format::draft::entries::{Entry, check_nesting, content, entries};
use crate::format::draft::{Columns, Draft, Drafted, Role, Sink, imported, rules_of};
use crate::format::record::{Frame, Original};
use crate::format::{Alphabet, Format, ReadError, ReadOptions};
use crate::model::RulesSpec;
use crate::notation::{Board, as_json, is_number, is_square, literal::Scan, quoted};
use crate::setters::{self, is_document};
use crate::store::Text;

/// An array at the top that is longer than this is no board, and is read item by item.
pub const LONG_LIST: usize = 1 << 20;

/// The length of a value, or `None` if it is longer than was asked.
type Measure = serde_json::Result<Option<usize>>;

/// Brings the value at `from` into the window, up to `most` bytes of it.
pub fn measure(source: &mut Text, from: usize, most: usize) -> io::Result<Measure> {
    loop {
        let text = &source.window()[from..];
        let mut values = serde_json::Deserializer::from_str(text).into_iter::<IgnoredAny>();
        let (value, length) = (values.next().transpose(), values.byte_offset());
        // A number at the end of the window may go on.
        let is_cut = length == text.len() && text.ends_with(char::is_numeric);
        let is_open = value.as_ref().map_or_else(serde_json::Error::is_eof, |_| is_cut);
        check_nesting(if is_open { text } else { &text[..length] }).map_err(Error::other)?;
        if is_open && text.len() > most {
            return Ok(Ok(None));
        } else if !is_open || !source.widen()? {
            return Ok(value.map(|_| Some(length)));
        }
    }
}

/// The object or list at `from` as JSON and its length, if JavaScript or Python would read it.
pub fn respelled(source: &mut Text, from: usize) -> io::Result<Option<(String, usize)>> {
    loop {
        match as_json(source.lines().get(from..).unwrap_or_default()) {
            Scan::Closed(json, length) => return Ok(Some((json, length))),
            Scan::Open if source.widen()? => {}
            Scan::Refused(cause) => return Err(Error::other(cause)),
            _ => return Ok(None),
        }
    }
}

/// Hands in the records of a value. `columns` are those of the last record.
pub fn walk(text: &str, line: u64, frame: Frame, columns: &mut Columns, sink: &mut Sink) {
    Walk { text, reached: (line, 0), frame, columns, sink }.value(text, &RulesSpec::default());
}

#[derive(Default)]
pub struct Json {
    pub source: Text,
    /// Whether the values are the items of an array at the top.
    pub in_list: bool,
    /// Whether a whole value has stood on one line.
    pub has_lines: bool,
    /// The keys of the last record, which the next is likely to have too.
    pub columns: Columns,
}

impl Parser for Json {
    fn step(&mut self, sink: &mut Sink) -> Step {
        let source = &mut self.source;
        let text =
            source.window().trim_start_matches([' ', '\t', '\n', ',', ';', '\x1a', '\u{feff}']);
        let (first, is_section) = (text.chars().next(), text.starts_with("[S"));
        source.pass(source.window().len() - text.len());
        match first {
            None if source.fill()? => {}
            None if self.in_list => return Err(Error::other("the JSON is cut off before its end")),
            None => return Ok(false),
            Some(']') if std::mem::take(&mut self.in_list) => source.pass(1),
            Some('{' | '[' | '"') if !is_section => return self.value(sink),
            Some(first) if self.in_list && !"#/".contains(first) => return self.value(sink),
            Some(_) => {
                let end = source.line_end(0)?.unwrap_or_default();
                match &source.window()[..end] {
                    text if is_comment(text) => heed(source.line, text, sink),
                    text if sink.pairing.heed(text) => {}
                    text => sink.reject(not_a_puzzle(source.line, text)),
                }
                source.pass(end + 1);
            }
        }
        Ok(true)
    }

    fn source(&mut self) -> &mut Text {
        &mut self.source
    }
}

impl Json {
    fn value(&mut self, sink: &mut Sink) -> Step {
        let Self { source, in_list, has_lines, columns } = self;
        let may_be_list = source.window().starts_with('[') && !*in_list;
        let length = measure(source, 0, if may_be_list { LONG_LIST } else { usize::MAX })?;
        let has_records = may_be_list && source.window()[1..].trim_start().starts_with(['{', '"']);
        let is_code = length.as_ref().is_err_and(serde_json::Error::is_syntax);
        if let Some((json, length)) = is_code.then(|| respelled(source, 0)).transpose()?.flatten() {
            walk(&json, source.line, Frame::JsonList, columns, sink);
            source.pass(length);
            return Ok(true);
        }
        let length = match length {
            Ok(Some(length)) => {
                let text = &source.window()[..length];
                let is_list =
                    *in_list || (sink.options.keep_fields && may_be_list && board(text).is_none());
                let frame = if is_list { Frame::JsonList } else { Frame::JsonLines };
                *has_lines |= !*in_list && !text.contains('\n');
                walk(text, source.line, frame, columns, sink);
                length
            }
            // A broken line of JSON Lines costs only itself.
            Err(error) if !has_records || *has_lines => {
                let end = source.line_end(0)?.unwrap_or_default();
                let (text, rest) = source.window().split_at(end);
                let is_first =
                    rest.starts_with("\n{") && !text.contains("[{") && !text.ends_with('[');
                if *in_list || !(*has_lines || is_first) {
                    sink.stop(ReadError::in_json(source.line, &error));
                    return Ok(false);
                }
                let error = serde_json::from_str::<IgnoredAny>(text).err().unwrap_or(error);
                sink.reject(ReadError::in_json(source.line, &error));
                end
            }
            _ => usize::from(!std::mem::replace(in_list, true)),
        };
        source.pass(length);
        Ok(true)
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

    /// Hands in a value that has to be a record or to hold some, under the rules around it.
    fn value(&mut self, value: &str, rules: &RulesSpec) {
        let (line, options) = (self.line_of(value), &self.sink.options);
        if value.starts_with('{') {
            let walked = self.object(line, value, rules);
            walked.unwrap_or_else(|cause| self.sink.refuse(line, cause));
        } else if let Some(board) = board(value) {
            let (frame, values, places) = (self.frame, || vec![value.into()], || [vec![0], vec![]]);
            let original =
                || Original { frame, values: values(), places: places(), ..Original::default() };
            let original = options.keep_fields.then(|| original().into());
            let draft = under(rules, Draft { original, ..Draft::new(board, None) });
            draft.into_iter().for_each(|draft| self.sink.offer_placed(line, draft, &|_| None));
        } else if value.starts_with('[') && (holds_records(value, options) || is_spoilt(value)) {
            let items = entries(value).map_err(|cause| self.sink.refuse(line, cause));
            items.into_iter().flatten().for_each(|(_, item)| self.value(item, rules));
        } else {
            let draft = imported(&content(value), Format::Auto, options);
            let shown = || quoted(value.trim_matches('"'));
            let draft = draft.unwrap_or_else(|| Err(format!("{} is not a puzzle", shown())));
            self.sink.offer(line, draft.and_then(|draft| under(rules, draft)));
        }
    }

    fn object(&mut self, line: u64, value: &str, rules: &RulesSpec) -> Result<(), String> {
        let (mut object, options) = (entries(value)?, &self.sink.options);
        let entry = |name: &str| object.iter().find(|(key, _)| key == name).map(|entry| entry.1);
        let is_ours = match entry("type").map(content).as_deref() {
            Some("summary") => return Ok(()),
            Some("error") => {
                let message = content(entry("message").unwrap_or_default());
                return Err(format!("an error stands in place of a puzzle: {message}"));
            }
            kind => kind == Some("result"),
        };
        let named = options.format.program().map(|_| options.format);
        let format = is_document(&object).then_some(Format::Auto).or(named);
        if let Some(draft) = format.and_then(|format| imported(value, format, options)) {
            self.sink.offer(line, under(rules, draft?));
            return Ok(());
        }
        let role = |key: &str| Role::of(key, None, options);
        let holds =
            |(key, value): &Entry| role(key) <= Role::Other && holds_records(value, options);
        let is_nested = |(_, value): &&Entry| value.starts_with(['[', '{']);
        // Entries with numbers for keys are the items of a list, unless they are cells.
        let is_list = object.iter().all(|(key, _)| is_number(key)) && object.iter().any(holds);
        let has_puzzle = |(key, value): &Entry| role(key) <= Role::Puzzle && board(value).is_some();
        let may_wrap =
            !is_ours && object.iter().any(|it| is_nested(&it)) && !object.iter().any(has_puzzle);
        let table = may_wrap.then(|| data_frame::take(&mut object, options)).flatten();
        let wraps = may_wrap
            && object.iter().filter(is_nested).any(|it| board(it.1).is_none() && holds(it));
        // In source code, puzzles stand under names such as `easy` and `hard`.
        let in_code = object.iter().filter(|it| self.sink.holds && role(&it.0) == Role::Other);
        let mut named =
            in_code.filter_map(|it| board(it.1)).filter(Board::is_sparse).tuple_windows();
        let is_set = named.any(|(a, b)| a.is_other_than(&b)) && !object.iter().any(has_puzzle);
        if table.is_none() && !is_list && !wraps && !is_set {
            let draft = self.record(&object, is_ours)?;
            self.sink.offer(line, under(rules, draft));
            return Ok(());
        }
        // Beside a group of puzzles such as `easy`, another may have only damaged ones.
        let has_groups = object.iter().any(|it| role(&it.0) == Role::Other && holds(it));
        let is_inner = |it: &Entry| match role(&it.0) {
            Role::Other if has_groups && is_spoilt(it.1) => true,
            role => is_list || holds(it) || (role == Role::Puzzle && it.1 != "[]"),
        };
        let (inner, beside): (Vec<_>, Vec<_>) = object.into_iter().partition(is_inner);
        let texts = beside.iter().map(|(_, value)| content(value)).collect_vec();
        let fields = beside.iter().zip(&texts).map(|((key, _), text)| (&**key, role(key), &**text));
        let fields = fields.collect_vec();
        let rules = rules.clone().merged(&rules_of(&fields, options)?)?;
        if fields.iter().any(|&(_, role, text)| role == Role::Solution && text.len() >= 16) {
            self.sink.refuse_solution(line);
        }
        let (mut columns, rows) = table.unwrap_or_default();
        for (label, values) in rows {
            let line = values.first().map_or(line, |value| self.line_of(value));
            let label = (!label.is_empty()).then(|| label.into());
            let draft = draft(&mut columns, &values, self.frame, &self.sink.options);
            let draft = draft.and_then(|draft| under(&rules, draft));
            self.sink.offer(line, draft.map(|draft| Draft { name: draft.name.or(label), ..draft }));
        }
        inner.into_iter().for_each(|(_, value)| self.value(value, &rules));
        Ok(())
    }

    fn record(&mut self, object: &[Entry], is_ours: bool) -> Drafted {
        let (columns, keys) = (&mut *self.columns, object.iter().map(|it| &it.0));
        if !columns.names.iter().eq(keys.clone()) {
            *columns = Columns::named(keys, &self.sink.options);
            // What else our results say is about the puzzle. Those of `decode` have only a solution.
            let has_board = columns.has(|role| role <= Role::Board);
            for column in columns.list.iter_mut().filter(|_| is_ours) {
                column.role = match column.role {
                    Role::Solution if !has_board => Role::Board,
                    Role::Puzzle if columns.names[column.places[0]] == "task" => Role::Plain,
                    Role::Other if has_board => Role::Plain,
                    Role::Options | Role::Kind | Role::Unsupported => Role::Plain,
                    role => role,
                }
            }
        }
        let row = object.iter().map(|it| it.1).collect_vec();
        let draft = draft(columns, &row, self.frame, &self.sink.options)?;
        // Our results name any alphabet but the standard one.
        Ok(Draft { alphabet: draft.alphabet.or(is_ours.then_some(Alphabet::Standard)), ..draft })
    }
}

fn draft(columns: &mut Columns, row: &[&str], frame: Frame, options: &ReadOptions) -> Drafted {
    if row.len() != columns.names.len() {
        return Err(format!("the row has {} fields, not {}", row.len(), columns.names.len()));
    }
    let texts = row.iter().map(|value| content(value)).collect_vec();
    let mut draft = columns.draft(frame, &texts.iter().map(|it| &**it).collect_vec(), options)?;
    let kept = draft.original.iter_mut().flat_map(|original| &mut original.values);
    kept.zip(row).for_each(|(kept, &raw)| raw.clone_into(kept));
    Ok(draft)
}

/// A record under the rules of the objects around it.
fn under(outer: &RulesSpec, mut draft: Draft) -> Drafted {
    if *outer != RulesSpec::default() {
        draft.original.iter_mut().for_each(|original| original.has_outer_rules = true);
        draft.rules = outer.clone().merged(&draft.rules)?;
    }
    Ok(draft)
}

/// Whether a value is a puzzle, sound or damaged, or has one somewhere in it.
pub fn holds_records(value: &str, options: &ReadOptions) -> bool {
    if board(value).is_some_and(|board| board.is_meant() && value.len() >= 18) {
        return true;
    }
    let Ok(inner) = entries(value) else {
        let link = setters::read(&content(value), &options.skip_fields);
        return link.is_some_and(|link| link.is_ok() || value.len() > 100);
    };
    let holds = |(key, value): &Entry| match Role::of(key, None, options) {
        Role::Puzzle if value.starts_with('"') => true,
        role => role <= Role::Other && holds_records(value, options),
    };
    let cells =
        inner.iter().filter(|it| it.0.ends_with(char::is_numeric) && it.1.len() < 5).count();
    is_document(&inner)
        || inner.iter().any(holds)
        || (cells >= 81 && (is_square(cells) || cells == 162))
}
