//! Reads text line by line, and decides for each line which format it belongs to.
//!
//! Nothing looks ahead to tell a line's format, so a puzzle typed or piped in is answered at once, and
//! titles and comments may stand above any format.

mod block;
mod labels;
mod layout;
mod remarks;
mod row;
mod tidy;
mod words;

pub(super) use labels::counts_up;
pub(super) use row::{Layout, Row, rows_of_cells, span};
pub(super) use tidy::tidy;

use block::Block;
use words::Words;

use super::board::{Board, is_number};
use super::error::{Fault, quoted};
use super::header::Header;
use super::json::{Json, opens_json, printout_start};
use super::pairing::Label;
use super::sink::{Draft, Sink};
use super::source::Source;
use super::table::{Table, WideTable};
use super::unpack::decoded;
use super::{Format, fpuzzles, hodoku, solo};

/// What comes after a step of reading.
pub(super) enum Step {
    More,
    /// The rest of the input is XML.
    Xml,
    End,
}

#[derive(Default)]
pub(super) struct Text {
    block: Block,
    table: Table,
    wide: WideTable,
    json: Json,
    /// The line of the last remark about a puzzle.
    last_remark: Option<u64>,
    /// Whether the lines are a player's progress in a `.sdk` file.
    in_saved_state: bool,
    /// Whether the last line was a puzzle that its own text and the standing rules determined.
    is_listing: bool,
}

impl Text {
    pub fn is_listing(&self) -> bool {
        self.is_listing
    }

    pub fn has_pending(&self) -> bool {
        self.json.has_pending()
    }

    /// Hands in the rows that are still held.
    pub fn finish(&mut self, sink: &mut Sink) {
        self.wide.end(sink);
        self.block.end(sink);
    }

    /// Reads one line, or one value or row that spans several. A fault ends the input.
    pub fn step(&mut self, source: &mut Source, sink: &mut Sink) -> Result<Step, Fault> {
        self.is_listing = false;
        if self.json.is_busy() {
            self.json.step(source, sink)?;
            return Ok(Step::More);
        }
        let Some(head) = source.head()? else {
            self.finish(sink);
            return Ok(Step::End);
        };
        let printout = printout_start(head).map(|start| (start, label_before(&head[..start])));
        let head = head.strip_prefix("\u{feff}".as_bytes()).unwrap_or(head).trim_ascii();
        let format = sink.options.format;
        if !self.table.has_rows() && !head.is_empty() {
            if opens_xml(head, format) {
                self.finish(sink);
                return Ok(Step::Xml);
            }
            if let Some((start, label)) = printout.filter(|_| !head.starts_with(b"{")) {
                self.finish(sink);
                sink.pairing.label = label.or(sink.pairing.label);
                source.pass(start);
                self.json.read_printout(source, sink)?;
                return Ok(Step::More);
            }
            if opens_json(head, format) {
                self.finish(sink);
                self.block.in_list = true;
                self.json.read(source, sink)?;
                return Ok(Step::More);
            }
        }
        let Some(end) = source.line_end(0)? else { return Ok(Step::End) };
        let raw = decoded(&source.window()[..end]);
        if self.line(source.line(), &raw, sink) {
            source.pass_line(end);
        } else {
            self.finish(sink);
            self.table.read_row(source, sink)?;
        }
        Ok(Step::More)
    }

    /// Deals with a line, unless it starts a row of a table.
    fn line(&mut self, line: u64, raw: &str, sink: &mut Sink) -> bool {
        let text = tidy(raw);
        let start = text.trim_start_matches([' ', '\t']);
        if start.is_empty() && text.matches('\t').count() < 3 {
            self.block.gap(sink);
            if self.block.is_empty() {
                self.block.title = None;
            }
        } else if is_comment(start) && !self.table.has_hash_row(start) {
            // A row of cells may start with an id such as `#12`.
            let may_be_row = start.starts_with('#') && !start.starts_with("# ");
            if !(may_be_row && self.wide_line(line, &text, sink)) {
                self.comment(line, raw, sink);
            }
        } else if let Some(section) = section(start) {
            self.finish(sink);
            self.in_saved_state = !matches!(section, "puzzle" | "solution");
            sink.pairing.label = Label::of(section);
        } else if self.in_saved_state {
            self.finish(sink);
        } else if self.is_remark(line, start) {
            self.finish(sink);
            self.last_remark = Some(line);
        } else if !self.wide_line(line, &text, sink) {
            self.wide.end(sink);
            if self.table.takes(&text, &sink.options) {
                return false;
            }
            self.content(line, raw, &text, sink);
        }
        true
    }

    fn is_remark(&self, line: u64, text: &str) -> bool {
        remarks::is_remark(text)
            || (self.last_remark == Some(line - 1) && remarks::is_difficulty(text))
    }

    /// Deals with a line if it belongs to a table with a column for each cell.
    fn wide_line(&mut self, line: u64, text: &str, sink: &mut Sink) -> bool {
        let wide = (!self.table.has_rows()).then(|| self.wide.split(text, sink));
        let Some(wide) = wide.flatten() else { return false };
        self.block.end(sink);
        if wide.is_header {
            // Its rows may yet have the whole puzzle in one field.
            self.table.consider_header(text, &sink.options);
        } else {
            self.block.in_list = true;
        }
        self.wide.take(line, wide, sink);
        true
    }

    fn comment(&mut self, line: u64, raw: &str, sink: &mut Sink) {
        match Header::of(raw) {
            Some(header) => {
                self.finish(sink);
                header.apply(line, sink);
            }
            None => {
                self.block.gap(sink);
                let label = Label::of(raw).filter(|_| self.block.is_empty());
                sink.pairing.label = label.or(sink.pairing.label);
            }
        }
    }

    fn content(&mut self, line: u64, raw: &str, text: &str, sink: &mut Sink) {
        let format = sink.options.format;
        let comment = raw.split_once('#').map(|(_, comment)| comment);
        let body = text.split('#').next().unwrap_or_default();
        let words = Words::find(body);
        // In a sheet, `#DIV/0!` is a damaged cell and not a comment.
        let is_cell = words.is_none()
            && body.trim_end_matches(' ').ends_with([',', ';', '\t'])
            && comment.is_some_and(|comment| !comment.starts_with(' '));
        let (body, comment) = if is_cell { (text, None) } else { (body, comment) };
        let link = || {
            fpuzzles::from_link(line, body, format)
                .or_else(|| solo::from_id(line, text, format))
                .or_else(|| Some(Ok(hodoku::from_line(line, body)?.named(comment))))
        };
        if let Some(draft) = (!starts_with_board(body)).then(link).flatten() {
            self.block.end(sink);
            self.block.in_list = true;
            return sink.offer(line, draft);
        }
        let row = match &words {
            Some(words) if !words.could_be_groups() => None,
            Some(_) => Row::parse(line, body).filter(|row| row.layout != Layout::Symbols),
            None => Row::parse(line, body),
        };
        match (row, words) {
            (Some(row), _) if row.width() == 0 => self.block.gap(sink),
            (Some(row), _) => self.block.push(row, comment, sink),
            (None, Some(words)) => {
                self.block.end(sink);
                self.block.in_list = true;
                words.offer(line, comment, sink);
                self.is_listing = sink.options.column.is_none() && !self.table.has_header();
            }
            (None, None) => self.prose(line, raw, text, sink),
        }
    }

    /// Prose is a title or a table's header, unless it stands among one-line puzzles or is mostly cells.
    fn prose(&mut self, line: u64, raw: &str, text: &str, sink: &mut Sink) {
        self.block.end(sink);
        if sink.pairing.is_waiting() && remarks::denies_solution(text) {
            return sink.pairing.close();
        }
        // Too little is left of this solution for it to look like a board.
        if let Some((name, digits)) = text.split_once(':')
            && Label::of(name) == Some(Label::Plain)
            && digits.trim().len() > 1
            && is_number(digits.trim())
            && sink.take_as_solution(
                &Draft::new(line, Board::of_symbols(digits.trim())).named(Some(name)),
            )
        {
            return;
        }
        let label = Label::of(text);
        sink.pairing.label = label.or(sink.pairing.label);
        let cells = text.bytes().filter(|byte| matches!(byte, b'0'..=b'9' | b'.')).count();
        let mut names = text.split([',', ';', '\t']);
        let are_names = names.all(|name| name.len() < 16 && name.contains(char::is_alphabetic));
        let letters = text.bytes().filter(u8::is_ascii_alphabetic).count();
        let is_damaged = cells >= 32 && cells * 2 > letters * 3 && !are_names;
        let is_header = !is_damaged && self.table.consider_header(text, &sink.options);
        let is_title = label.is_some() || text.trim_end().ends_with(':');
        if is_damaged || (self.block.in_list && !is_header && !is_title) {
            let cause = format!("{} is not a puzzle; a comment starts with #", quoted(raw.trim()));
            if is_damaged {
                return sink.reject(Fault::at(line, cause));
            }
            self.block.stray = Some(Fault::at(line, cause));
        }
        let is_padding =
            |c: char| c.is_whitespace() || matches!(c, ',' | ';' | ':' | '"' | '\u{feff}');
        self.block.title = Some(raw.trim_matches(is_padding).into());
    }
}

fn opens_xml(head: &[u8], format: Format) -> bool {
    match format {
        Format::OpenSudoku => true,
        Format::Auto => ["<?xml", "<!", "<opensudoku", "<svg", "<html"].iter().any(|start| {
            head.get(..start.len()).is_some_and(|head| head.eq_ignore_ascii_case(start.as_bytes()))
        }),
        _ => false,
    }
}

fn is_comment(text: &str) -> bool {
    // A lone `#` is the usual heading of a column of numbers.
    let is_heading = matches!(text.as_bytes(), [b'#', b',' | b';', ..]);
    !is_heading && ["#", "//", "%", "```"].iter().any(|mark| text.starts_with(mark))
}

/// The section of a `.sdk` file that a line opens.
fn section(text: &str) -> Option<&'static str> {
    let name = text.strip_prefix('[')?.trim_end().strip_suffix(']')?;
    ["puzzle", "solution", "state", "pencilmarks"]
        .into_iter()
        .find(|known| name.eq_ignore_ascii_case(known))
}

/// The label in a text such as `solution = np.array(`.
fn label_before(call: &[u8]) -> Option<Label> {
    Label::of(decoded(call).split_once(['=', ':'])?.0)
}

/// Whether a line opens with more cells than a link or a game id ever does.
fn starts_with_board(text: &str) -> bool {
    let start = text.trim_start().as_bytes().get(..16);
    start.is_some_and(|start| start.iter().all(|byte| matches!(byte, b'0'..=b'9' | b'.')))
}
