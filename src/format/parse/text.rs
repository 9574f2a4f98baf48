//! Running text: boards on one line, in rows or in arrays, among titles and comments.

use std::io::Error;

use itertools::Itertools;

use super::block::Block;
use super::comment::{header, heed, is_comment, is_remark, not_a_puzzle};
use super::line::{self, Listing, board_words};
use super::{Parser, Step};
use crate::format::Format;
use crate::format::draft::{Draft, Label, Role, Sink, imported, rules_of};
use crate::model::RulesSpec;
use crate::notation::literal::{self, ARGUMENT, OPENERS, PLACES, Scan};
use crate::notation::{Layout, Row, pattern, span, tidy};
use crate::setters::is_iss_text;
use crate::store::Text;

/// A brace and a key, with which an object starts and no array of C does.
pub const OBJECT: &str = r#"\{\s*("[^"\n]*"|'?\w+'?)\s*:"#;

const LITERAL: &str = r#"^([Tt]rue|\d+|["'].*|[\[({][^*/+]*)$"#;
/// A word or two and a list of cells, as in `thermo r1c3 r1c4`.
const CELL_LIST: &str = r"(?i)^\W*(\w+\W+){0,2}(r\d+c\d+[\s,+]*){2,}(=\s*\d+)?\s*$";
/// What a row of a grid looks like, whatever its symbols.
const ROW: &str = r"[\d.]{9}|([\d.] ){5}|^\s*(\w{9}|(\w ){8}\w)\s*$";

#[derive(Default)]
pub struct RunningText(pub Text, pub State);

#[derive(Default)]
pub struct State {
    block: Block,
    listing: Option<Listing>,
    /// The line after the last remark about a puzzle.
    after_remark: u64,
    /// Whether the lines are a player's progress in a `.sdk` file.
    in_saved_state: bool,
    /// Whether the last one-line puzzle had a solution beside it.
    had_solution: bool,
    /// How many lines of prose in a row have had a word that looks like a row.
    rows_in_prose: usize,
}

impl Parser for RunningText {
    fn step(&mut self, sink: &mut Sink) -> Step {
        let Self(source, state) = self;
        if state.listing.as_ref().is_some_and(|listing| listing.read(source, sink)) {
            return Ok(true);
        }
        state.listing = None;
        let Some(end) = source.line_end(0)? else { return Ok(false) };
        let has_bracket = source.window()[..end].contains(OPENERS);
        if !state.aside(source.line, &source.window()[..end], sink) {
            if has_bracket && state.array(source, end, sink)? {
                return Ok(true);
            }
            line::measure(source.window(), sink);
            state.content(source.line, &source.window()[..end], sink);
        }
        source.pass(end + 1);
        Ok(true)
    }

    fn source(&mut self) -> &mut Text {
        &mut self.0
    }

    fn finish(&mut self, sink: &mut Sink) {
        self.1.block.finish(sink);
    }
}

impl State {
    /// Deals with a line if it is no part of a board, nor a title: it is empty, a comment, a
    /// remark, or in a section of a `.sdk` file that holds no puzzle.
    fn aside(&mut self, line: u64, raw: &str, sink: &mut Sink) -> bool {
        let (block, text) = (&mut self.block, tidy(raw));
        let start = text.trim_matches([' ', '\t']);
        let is_section =
            || pattern!(r"(?i)^\[(puzzle|solution|state|pencilmarks)\]$").is_match(start);
        if start.is_empty() && text.matches('\t').count() < 3 {
            block.gap(sink);
            block.title = block.title.take().filter(|_| !block.is_empty());
        } else if is_comment(start) {
            if header(raw).is_some() {
                block.end(sink)
            } else {
                block.gap(sink)
            }
            block.is_empty().then(|| heed(line, raw, sink));
        } else if start.ends_with(']') && start.len() < 16 && is_section() {
            block.end(sink);
            self.in_saved_state = !sink.pairing.heed(start) && start.len() != "[puzzle]".len();
        } else if is_remark(start) || (self.after_remark == line && start.starts_with("Difficulty"))
        {
            block.end(sink);
            self.after_remark = line + 1;
            start.starts_with("Puzzle").then(|| sink.pairing.follow(None));
        } else {
            return self.in_saved_state;
        }
        true
    }

    /// Reads the array that opens on the first line, if it holds boards and is more than one row.
    fn array(&mut self, source: &mut Text, end: usize, sink: &mut Sink) -> Step {
        let head = source.window()[..end].split(['#', '"']).next().unwrap_or_default();
        let is_list = |at| ["Of", ".of", "List"].iter().any(|call| head[..at].ends_with(call));
        let opens = |&at: &usize| {
            !head[at..].starts_with('(') || head[at..].starts_with("((") || is_list(at)
        };
        let mut searched = if has_object(&source.window()[..end]) { end } else { 0 };
        for start in head.match_indices(OPENERS).map(|it| it.0).filter(opens).take(8).collect_vec()
        {
            while start >= searched && matches!(literal::scan(&source.lines()[start..]), Scan::Open)
            {
                if !source.widen()? {
                    let has_cells = source.window()[start..].contains(char::is_numeric);
                    return if has_cells {
                        Err(Error::other("this array is never closed"))
                    } else {
                        Ok(false)
                    };
                }
            }
            let text = source.lines();
            let (array, stop) = match (start >= searched).then(|| literal::scan(&text[start..])) {
                Some(Scan::Closed(array, length)) => (array, start + length),
                Some(Scan::Refused(cause)) => return Err(Error::other(cause)),
                _ => continue,
            };
            searched = stop;
            let is_short =
                |cells: Vec<&str>| cells.len() <= 35 && cells.iter().all(|it| it.len() < 4);
            let is_row = array.cells().is_some_and(is_short)
                || !text[start..stop].contains([' ', ',', '\'', '"', '\t']);
            if (is_row && stop <= end) || !array.has_board() {
                continue;
            }
            self.block.end(sink);
            self.block.in_list = false;
            self.arguments(source.line, &text[..start], sink);
            if !self.statement(source.line, &text[..stop], sink) {
                let (mut boards, mut line, mut reached) = (Vec::new(), source.line, 0);
                array.boards(&mut boards);
                for (from, board) in boards {
                    let board = board.named_by(&text[..start]);
                    line += text[reached..span(text, from).start].matches('\n').count() as u64;
                    reached = span(text, from).start;
                    sink.offer_placed(line, Draft::new(board, None), &|_| None);
                }
                sink.holds_last = start > 0 && sink.queue.back().is_some_and(Result::is_ok);
            }
            let rest = text[stop..].lines().next().unwrap_or_default();
            let has_more = rest.contains(['[', '{']) || !board_words(rest).is_empty();
            let last = source.line + text[..stop].matches('\n').count() as u64;
            let is_passed = self.arguments(last, rest, sink) || !has_more;
            source.pass(stop + if is_passed { rest.len() + 1 } else { 0 });
            return Ok(true);
        }
        Ok(false)
    }

    /// Tells whether a named argument of a call states a rule.
    fn arguments(&mut self, line: u64, text: &str, sink: &mut Sink) -> bool {
        let text = text.split('#').next().unwrap_or_default();
        text.contains('=')
            && pattern!(ARGUMENT).captures_iter(text).any(|it| self.statement(line, &it[1], sink))
    }

    /// Heeds the name in `name = value` or `name: value`, and tells whether that states a rule.
    fn statement(&mut self, line: u64, text: &str, sink: &mut Sink) -> bool {
        let Some(sign) = text.find(['=', ':']).filter(|&at| at < 64) else { return false };
        let name =
            text[..sign].split('[').next().unwrap_or_default().trim_matches([' ', '"', '\'']);
        let word =
            name.rsplit(' ').next().filter(|word| *word == name || text[sign..].starts_with('='));
        if let Some(label) = Label::of(name).or(word.and_then(Label::of)) {
            self.block.end(sink);
            sink.pairing.label = Some(label);
        }
        let (name, value) =
            (word.unwrap_or_default(), text[sign + 1..].trim_matches([' ', ';', ',', ')']));
        let role = Role::of(name, None, &sink.options);
        // What a program works out states nothing.
        let is_literal = || pattern!(LITERAL).is_match(value) && !value.contains(" for ");
        let lists_cells = || role == Role::Other && pattern!(PLACES).is_match(value);
        let is_rule = (role > Role::Options || lists_cells())
            && (text[sign..].starts_with(':') || is_literal())
            && !matches!(role, Role::BoxHeight | Role::BoxWidth);
        let cause = match is_rule.then(|| rules_of(&[(name, role, value)], &sink.options)) {
            Some(Err(cause)) => cause,
            Some(Ok(spec)) if spec.box_shape.is_some_and(|it| it.height <= it.width) => {
                return false;
            }
            Some(Ok(spec)) if spec != RulesSpec::default() => {
                format!("this line states a rule; give that as a flag, with --skip-fields {name}")
            }
            _ => return false,
        };
        self.block.end(sink);
        sink.refuse_rule(line, cause);
        true
    }

    /// Deals with a line if it is a setter's puzzle, or states a rule.
    fn foreign(&mut self, line: u64, raw: &str, text: &str, sink: &mut Sink) -> bool {
        let (text, format) = (text.split(" #").next().unwrap_or_default(), sink.options.format);
        let name = raw.split_once(" #").map(|(_, name)| name.trim().to_owned());
        let is_part = has_object(text) || is_iss_text(text);
        let Some(draft) =
            is_part.then_some(Err(String::new())).or_else(|| imported(text, format, &sink.options))
        else {
            return self.statement(line, text, sink) || self.arguments(line, text, sink);
        };
        self.block.end(sink);
        self.block.in_list = true;
        match draft {
            _ if is_part => {
                sink.refuse_rule(line, "this is JSON or text of ISS, which needs a file to itself")
            }
            _ if format != Format::Auto && format.program().is_none() => {
                sink.refuse(
                    line,
                    format!("this is a link or a game id, and --format says {format}"),
                );
            }
            // Its solution may stand under it.
            Ok(it) if !it.board.is_full() => {
                sink.offer_placed(line, Draft { name: name.or(it.name), ..it }, &|_| None)
            }
            draft => sink.offer(line, draft.map(|it| Draft { name: name.or(it.name), ..it })),
        }
        true
    }

    fn content(&mut self, line: u64, raw: &str, sink: &mut Sink) {
        let (text, format) = (tidy(raw), sink.options.format);
        let is_plain = text.bytes().take(16).all(|byte| b"0123456789. |+-".contains(&byte));
        if (!is_plain || format.program().is_some()) && self.foreign(line, raw, &text, sink) {
            return;
        }
        let (body, comment) =
            (text.split('#').next().unwrap_or_default(), raw.find('#').map(|at| &raw[at..]));
        let words = board_words(body);
        let may_be_row =
            words.iter().all(|it| it.len() <= 35 && !it.contains('.')) || body.contains(") (");
        // In a sheet `#DIV/0!` is a damaged cell, and among pencilmarks `#379` is a marked one.
        let is_cell = words.is_empty() && comment.is_some_and(|comment| !comment.starts_with("# "));
        let whole = is_cell.then(|| Row::parse(line, &text)).flatten().filter(|row| !row.has_prose);
        let name = comment.filter(|_| whole.is_none()).map(|comment| &comment[1..]);
        let row = whole.or_else(|| may_be_row.then(|| Row::parse(line, body))?);
        let is_row =
            |row: &Row| format == Format::Grid || !(row.layout == Layout::Symbols || row.has_prose);
        match row.filter(|row| words.is_empty() || is_row(row)) {
            Some(row) if row.width() == 0 => return self.block.gap(sink),
            Some(row) => {
                self.rows_in_prose = 0;
                return self.block.push(row, name, sink);
            }
            None => self.block.end(sink),
        }
        if words.is_empty() {
            self.prose(line, raw, &text, sink);
        } else if format == Format::Grid && sink.pairing.label.is_none() {
            sink.refuse(line, "this is a puzzle on one line, and --format says grid");
        } else {
            self.rows_in_prose = 0;
            let queued = sink.queue.len();
            line::offer(line, [body, comment.unwrap_or("")], &words, &mut self.had_solution, sink);
            self.listing = Listing::after(sink).filter(|_| sink.queue.len() > queued);
            self.block.in_list = true;
        }
    }

    /// Prose is a title, unless it stands among one-line puzzles or has a row's worth of cells.
    fn prose(&mut self, line: u64, raw: &str, text: &str, sink: &mut Sink) {
        let cells = text.matches(|c| matches!(c, '0'..='9' | '.' | '_')).count();
        let letters = text.matches(char::is_alphabetic).count();
        let least = if text.contains(['-', '/']) || letters * 2 > cells { 32 } else { 9 };
        let is_name = |name: &str| name.len() < 16 && name.contains(char::is_alphabetic);
        let has_row =
            (cells >= 6 || matches!(text.trim().len(), 9 | 17)) && pattern!(ROW).is_match(text);
        if cells >= 4 && text.len() < 1000 && pattern!(CELL_LIST).is_match(text) {
            return sink.refuse_rule(line, "this line lists cells, so it may state a rule");
        }
        self.rows_in_prose = if has_row { self.rows_in_prose + 1 } else { 0 };
        let is_cells = cells >= least && cells * 2 > letters * 3;
        if self.rows_in_prose == 4 || (is_cells && !text.split([',', ';', '\t']).all(is_name)) {
            return sink.reject(not_a_puzzle(line, raw));
        }
        let is_title = sink.pairing.heed(text) || text.trim_end().ends_with(':');
        self.block.stray = (self.block.in_list && !is_title).then(|| not_a_puzzle(line, raw));
        let is_padding = |c: char| c.is_whitespace() || ",;:\"\u{feff}".contains(c);
        let is_markup = text.trim_start().starts_with('\\') || text.starts_with("sep=");
        self.block.title = (!is_markup).then(|| raw.trim_matches(is_padding).into());
    }
}

fn has_object(text: &str) -> bool {
    text.contains('{') && text.contains(':') && pattern!(OBJECT).is_match(text)
}
