//! Source code in running text: arrays and objects, and the statements that may set rules for them.

use std::io::{Error, Result};

use itertools::Itertools;

use super::block::Block;
use super::json::{holds_records, respelled, walk};
use super::words::board_words;
use crate::format::draft::{Columns, Draft, Label, Role, Sink, rules_of};
use crate::format::{Format, ReadOptions, record::Frame};
use crate::model::RulesSpec;
use crate::notation::literal::{self, ARGUMENT, Item, OPENERS, PLACES, Scan};
use crate::notation::{Board, pattern, span};
use crate::store::Text;

/// A brace and a key, with which an object starts and no array of C does.
pub const OBJECT: &str = r#"\{\s*("[^"\n]*"|'?\w+'?)\s*:"#;
const LITERAL: &str = r#"^([Tt]rue|TRUE|\d+|["'].*|[\[({][^*/+]*)$"#;

pub fn has_object(text: &str) -> bool {
    text.contains('{') && text.contains(':') && pattern!(OBJECT).is_match(text)
}

/// Whether an object that holds no puzzle may be more to one than a table of colours or moves is.
pub fn may_state_rule(text: &str, options: &ReadOptions) -> bool {
    let mut words = text.split(|c: char| !c.is_alphanumeric() && c != '_');
    words.any(|word| Role::of(word, None, options).states_rules())
        || pattern!(r"(?i)\[\s*\[|r\dc\d|[\d.]{16}").is_match(text)
}

/// The rows above the code, which it ends, and where its puzzles go.
pub struct Code<'a>(pub &'a mut Block, pub &'a mut Sink);

impl Code<'_> {
    /// Reads what opens on the first line, if that holds boards or is an object.
    pub fn value(&mut self, source: &mut Text, end: usize) -> Result<bool> {
        let head = source.window()[..end].split(['#', '"']).next().unwrap_or_default();
        let starts = head.match_indices(OPENERS).map(|it| it.0);
        let starts = starts.filter(|&at| literal::may_open(&head[..at], &head[at..]));
        let (mut searched, in_object) = (0, has_object(&source.window()[..end]));
        for start in starts.take(8).collect_vec() {
            let stop = loop {
                match (start >= searched).then(|| literal::scan(&source.lines()[start..])) {
                    Some(Scan::Closed(array, length)) if !in_object => {
                        searched = start + length;
                        break self.boards(source, &array, [start, searched, end]);
                    }
                    Some(Scan::Refused(cause)) => return Err(Error::other(cause)),
                    Some(Scan::Other) => break self.objects(source, start)?,
                    Some(Scan::Open) => {}
                    _ => break None,
                }
                if !source.widen()? {
                    let has_cells = source.window()[start..].contains(char::is_numeric);
                    let unclosed = Error::other("this array is never closed");
                    return if has_cells { Err(unclosed) } else { Ok(false) };
                }
            };
            let (Some(stop), text) = (stop, source.lines()) else { continue };
            let rest = text[stop..].lines().next().unwrap_or_default();
            let has_more = rest.contains(['[', '{']) || !board_words(rest).is_empty();
            let last = source.line + text[..stop].matches('\n').count() as u64;
            let is_passed = self.arguments(last, rest) || !has_more;
            source.pass(stop + if is_passed { rest.len() + 1 } else { 0 });
            self.0.in_list = false;
            return Ok(true);
        }
        Ok(false)
    }

    /// Hands in the boards of an array that is more than one row, and tells where it ends.
    fn boards(&mut self, source: &Text, array: &Item, places: [usize; 3]) -> Option<usize> {
        let ([start, stop, line_end], text) = (places, source.lines());
        let is_short = |cells: Vec<&str>| cells.len() <= 35 && cells.iter().all(|it| it.len() < 4);
        let is_row = array.cells().is_some_and(is_short)
            || !text[start..stop].contains([' ', ',', '\'', '"', '\t']);
        (!(is_row && stop <= line_end) && array.has_board()).then(|| self.0.end(self.1))?;
        self.arguments(source.line, &text[..start]);
        if !self.statement(source.line, &text[..stop]) {
            let (mut boards, mut line, mut reached) = (Vec::new(), source.line, 0);
            let (queued, sink) = (self.1.queue.len(), &mut *self.1);
            array.boards(&mut boards);
            for (from, board) in boards {
                let board = board.named_by(&text[..start]);
                let flaw = literal::turned(&text[..start], &source.window()[stop..]).or(board.flaw);
                line += text[reached..span(text, from).start].matches('\n').count() as u64;
                reached = span(text, from).start;
                sink.offer_placed(line, Draft::new(Board { flaw, ..board }, None), &|_| None);
            }
            sink.held = sink.held.max(sink.queue.len().saturating_sub(queued));
        }
        Some(stop)
    }

    /// Reads objects, and tells where they end. Those without a puzzle may state a rule.
    fn objects(&mut self, source: &mut Text, start: usize) -> Result<Option<usize>> {
        let (code, Self(block, sink)) = (source.window()[..start].to_owned(), &mut *self);
        // JSON among lines is a second format, and an inner object would lose the outer's rules.
        let is_apart = code.contains('{') || (code.is_empty() && block.in_list);
        let is_free = !is_apart && sink.options.format == Format::Auto;
        let found = if is_free { respelled(source, start)? } else { None };
        let Some((json, length)) = found else { return Ok(None) };
        block.end(sink);
        if holds_records(&json, &sink.options) {
            let queued = sink.queue.len();
            walk(&json, source.line, Frame::JsonList, &mut Columns::default(), sink);
            sink.held = sink.held.max(sink.queue.len().saturating_sub(queued));
        } else if may_state_rule(&json, &sink.options) {
            let name = if code.contains(['=', ':']) { &code } else { "object =" };
            self.statement(source.line, &format!("{name}{json}"));
        }
        Ok(Some(start + length))
    }

    /// Tells whether a named argument of a call states a rule.
    pub fn arguments(&mut self, line: u64, text: &str) -> bool {
        let text = text.split('#').next().unwrap_or_default();
        text.contains('=')
            && pattern!(ARGUMENT).captures_iter(text).any(|it| self.statement(line, &it[1]))
    }

    /// Heeds the name in `name = value` or `name: value`, and tells whether that states a rule.
    pub fn statement(&mut self, line: u64, text: &str) -> bool {
        let sign = text.find(['=', ':']).into_iter().chain(text.find("<-")).min();
        let Some(sign) = sign.filter(|&at| at < 64) else { return false };
        let (is_field, Self(block, sink)) = (text[sign..].starts_with(':'), self);
        let value = text[sign + 1..].trim_start_matches('-').trim_matches([' ', ';', ',', ')']);
        let words = text[..sign].split('[').next().unwrap_or_default();
        let words = words.trim_matches([' ', '"', '\'', '-']);
        let name = words.rsplit(' ').next().filter(|it| *it == words || !is_field).unwrap_or("");
        let role = Role::of(name, None, &sink.options);
        let heading = (role == Role::Solution).then_some(Label::Heading);
        if let Some(label) = Label::of(words).or(Label::of(name)).or(heading) {
            block.end(sink);
            sink.pairing.label = Some(label);
        }
        // What a heading such as `Cages:` announces follows in a form that is not known.
        // In a contest, `Constraints:` are those of the input.
        let is_key = role.states_rules() && name.starts_with(char::is_lowercase);
        let is_heading = is_key || (role == Role::Unsupported && name != "Constraints");
        let is_heading = is_heading && is_field && value.is_empty();
        let (role, value) = if is_heading { (Role::Unsupported, "more") } else { (role, value) };
        // What a program works out states nothing.
        let is_literal = || pattern!(LITERAL).is_match(value) && !value.contains(" for ");
        let lists_cells = || role == Role::Other && pattern!(PLACES).is_match(value);
        let is_rule = (role > Role::Options || has_object(value) || lists_cells())
            && (is_field || is_literal())
            && !matches!(role, Role::BoxHeight | Role::BoxWidth);
        let is_usual = |it: &RulesSpec| it.box_shape.is_some_and(|it| it.height <= it.width);
        let cause = match is_rule.then(|| rules_of(&[(name, role, value)], &sink.options)) {
            Some(Err(cause)) => cause,
            Some(Ok(spec)) if spec != RulesSpec::default() && !is_usual(&spec) => {
                format!("this line states a rule; give that as a flag, with --skip-fields {name}")
            }
            _ => return false,
        };
        block.end(sink);
        sink.refuse_rule(line, cause);
        true
    }
}
