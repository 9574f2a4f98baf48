//! Running text: boards on one line, in rows or in arrays, among titles and comments.

use super::block::Block;
use super::code::{Code, has_object, may_state_rule};
use super::comment::{has_number, header, heed, is_comment, is_remark, not_a_puzzle};
use super::line::{self, Listing};
use super::words::board_words;
use super::{Parser, Step};
use crate::format::Format;
use crate::format::draft::{Draft, JIGSAW_MAP, Role, Sink, imported, names_a_rule};
use crate::notation::{Layout, Row, has_hash_blanks, lists_cells, literal::OPENERS, pattern, tidy};
use crate::setters::is_iss_text;
use crate::store::Text;

const CELL_LIST: &str = "this line lists cells, so it may state a rule; if not, put # before it";
const LINK: &str = "this is a link or a game id";
const SECOND_FORMAT: &str = "this is JSON or text of ISS, which needs a file to itself";
/// What a row of a grid looks like, whatever its symbols.
const ROW: &str = r"[\d.]{9}|([\d.] ){5}|^\s*(\w{4,16}|(\w[ ,|\t]+){3,}\w)\s*$";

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
    /// How many lines of prose in a row have had a word that looks like a row, and its length.
    rows_in_prose: (usize, usize),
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
            if has_bracket && Code(&mut state.block, sink).value(source, end)? {
                return Ok(true);
            }
            line::measure(source.window(), sink);
            let raw = &source.window()[..end];
            let dotted = (raw.contains('#') && has_hash_blanks(raw)).then(|| raw.replace('#', "."));
            state.content(source.line, dotted.as_deref().unwrap_or(raw), sink);
        }
        source.pass(end + 1);
        // Whoever sends one line at a time waits for its answer.
        let is_after_line = state.block.in_list && state.block.is_empty();
        sink.held *= usize::from(!(is_after_line && source.window().is_empty()));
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
            (if header(raw).is_some() { Block::end } else { Block::gap })(block, sink);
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

    /// Deals with a line if it is a setter's puzzle, or states a rule.
    fn foreign(&mut self, line: u64, raw: &str, text: &str, sink: &mut Sink) -> bool {
        let (text, format) = (text.split(" #").next().unwrap_or_default(), sink.options.format);
        let name = raw.split_once(" #").map(|(_, name)| name.trim().to_owned());
        let is_part =
            (has_object(text) && may_state_rule(text, &sink.options)) || is_iss_text(text);
        let found = is_part.then(|| Err(SECOND_FORMAT.into()));
        let Some(draft) = found.or_else(|| imported(text, format, &sink.options)) else {
            let mut code = Code(&mut self.block, sink);
            return code.statement(line, text) || code.arguments(line, text);
        };
        self.block.end(sink);
        self.block.in_list = true;
        let is_barred = format != Format::Auto && format.program().is_none();
        match draft.map(|it| Draft { name: name.or(it.name), ..it }) {
            Err(cause) if is_part => sink.refuse_rule(line, cause),
            _ if is_barred => sink.refuse(line, format!("{LINK}, and --format says {format}")),
            // Its solution may stand under it.
            Ok(draft) if !draft.board.is_full() => sink.offer_placed(line, draft, &|_| None),
            draft => sink.offer(line, draft),
        }
        true
    }

    fn content(&mut self, line: u64, raw: &str, sink: &mut Sink) {
        let (text, format) = (tidy(raw), sink.options.format);
        let is_plain = text.bytes().take(16).all(|byte| b"0123456789. |+-".contains(&byte));
        if (!is_plain || format.program().is_some()) && self.foreign(line, raw, &text, sink) {
            return;
        }
        let skipped = usize::from(text.contains('#') && has_number(&text));
        let mark = |text: &str| text.match_indices('#').nth(skipped).map(|it| it.0);
        let (body, comment) =
            (&text[..mark(&text).unwrap_or(text.len())], mark(raw).map(|at| &raw[at..]));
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
                self.rows_in_prose = (0, 0);
                return self.block.push(row, name, sink);
            }
            None => self.block.end(sink),
        }
        if words.is_empty() {
            self.prose(line, raw, &text, sink);
        } else if format == Format::Grid && sink.pairing.label.is_none() {
            sink.refuse(line, "this is a puzzle on one line, and --format says grid");
        } else {
            self.rows_in_prose = (0, 0);
            let queued = sink.queue.len();
            line::offer(line, [body, comment.unwrap_or("")], &words, sink);
            self.listing = Listing::after(sink).filter(|_| sink.queue.len() > queued);
            // Among statements of a program, other lines are no stray prose.
            self.block.in_list = !body.contains(" = ");
        }
    }

    /// Prose is a title, unless it stands among one-line puzzles or has a row's worth of cells.
    fn prose(&mut self, line: u64, raw: &str, text: &str, sink: &mut Sink) {
        let cells = text.matches(|c| matches!(c, '0'..='9' | '.' | '_')).count();
        let letters = text.matches(char::is_alphabetic).count();
        let least = if text.contains(['-', '/']) || letters * 2 > cells { 32 } else { 9 };
        let is_name = |name: &str| name.len() < 16 && name.contains(char::is_alphabetic);
        let may_be_row =
            cells >= 6 || (cells == 0 && letters <= 16) || matches!(text.trim().len(), 9 | 17);
        let has_row = may_be_row && pattern!(ROW).is_match(text);
        // Words are rows only if they are equally long.
        let ((rows, last), width) = (self.rows_in_prose, if cells == 0 { letters } else { 9 });
        let rows = usize::from(has_row) * if width == last { rows + 1 } else { 1 };
        self.rows_in_prose = (rows, width);
        let is_cells = cells >= least && cells * 2 > letters * 3;
        if cells >= 2 && text.len() < 1000 && lists_cells(text, names_a_rule) {
            let is_told = matches!(sink.header, Some(Err(_)));
            (!is_told).then(|| sink.refuse_rule(line, CELL_LIST));
            return;
        } else if rows == 4 && cells == 0 {
            return sink.refuse_rule(line, JIGSAW_MAP);
        } else if rows == 4 || (is_cells && !text.split([',', ';', '\t']).all(is_name)) {
            return sink.reject(not_a_puzzle(line, raw));
        }
        // In YAML, the other fields of a record stand among the puzzles.
        let is_field = |(key, value): (&str, &str)| match Role::of(key, None, &sink.options) {
            _ if !key.starts_with([' ', '-']) => false,
            Role::Other => value.trim_start_matches(['"', '\'']).starts_with(char::is_alphabetic),
            role => role > Role::Solution,
        };
        let is_field = text.split_once(": ").is_some_and(is_field);
        let is_title = sink.pairing.heed(text) || is_field || text.trim_end().ends_with(':');
        self.block.stray = (self.block.in_list && !is_title).then(|| not_a_puzzle(line, raw));
        let is_padding = |c: char| c.is_whitespace() || ",;:\"\u{feff}".contains(c);
        let is_markup = text.trim_start().starts_with('\\') || text.starts_with("sep=");
        self.block.title = (!is_markup).then(|| raw.trim_matches(is_padding).into());
    }
}
