//! Running text: boards on one line, in rows or in arrays, among titles and comments.

use super::block::{Block, not_a_puzzle};
use super::comment::{heed, is_comment, is_header, is_remark};
use super::line::{self, Listing, board_words};
use crate::format::cells::literal::{self, Scan};
use crate::format::cells::row::{Layout, Row, span};
use crate::format::cells::tidy::tidy;
use crate::format::draft::imported::imported;
use crate::format::draft::keys::Role;
use crate::format::draft::pairing::Label;
use crate::format::draft::sink::{Draft, Sink};
use crate::format::draft::stated::rules_of;
use crate::format::error::ReadError;
use crate::format::options::Format;
use crate::format::source::Source;
use crate::model::RulesSpec;
use crate::setters::is_iss_text;

#[derive(Default)]
pub struct Text {
    block: Block,
    listing: Option<Listing>,
    /// The line of the last remark about a puzzle.
    last_remark: u64,
    /// Whether the lines are a player's progress in a `.sdk` file.
    in_saved_state: bool,
    /// Whether the last one-line puzzle had a solution beside it.
    had_solution: bool,
}

impl Text {
    /// Reads a line, or an array that spans several. Tells whether there was one.
    pub fn step(&mut self, source: &mut Source, sink: &mut Sink) -> Result<bool, ReadError> {
        if self.listing.as_ref().is_some_and(|listing| listing.read(source, sink)) {
            return Ok(true);
        }
        self.listing = None;
        let Some(end) = source.line_end(0)? else { return Ok(false) };
        let (line, raw) = (source.line, &source.window()[..end]);
        let text = tidy(raw);
        let start = text.trim_matches([' ', '\t']);
        let section = start.strip_prefix('[').and_then(|name| name.strip_suffix(']'));
        let is_section = |name: &&str| {
            ["puzzle", "solution", "state", "pencilmarks"].contains(&&*name.to_lowercase())
        };
        if start.is_empty() && text.len() < 3 + text.matches(' ').count() {
            self.block.gap(sink);
            if self.block.is_empty() {
                self.block.title = None;
            }
        } else if is_comment(start) {
            if is_header(raw) {
                self.block.end(sink)
            } else {
                self.block.gap(sink)
            }
            if self.block.is_empty() {
                heed(line, raw, sink);
            }
        } else if let Some(name) = section.filter(is_section) {
            self.block.end(sink);
            sink.pairing.label = Label::of(name);
            self.in_saved_state =
                sink.pairing.label.is_none() && !name.eq_ignore_ascii_case("puzzle");
        } else if is_remark(start)
            || (self.last_remark + 1 == line && line > 1 && start.starts_with("Difficulty: "))
        {
            self.block.end(sink);
            self.last_remark = line;
            start.starts_with("Puzzle").then(|| sink.pairing.close());
        } else if !self.in_saved_state {
            if memchr::memchr3(b'[', b'{', b'(', raw.as_bytes()).is_none() {
                self.content(source, raw, &text, sink);
            } else if self.array(source, end, sink)? {
                return Ok(true);
            } else {
                let raw = &source.window()[..end];
                self.content(source, raw, &tidy(raw), sink);
            }
        }
        source.pass(end + 1);
        Ok(true)
    }

    pub fn finish(&mut self, sink: &mut Sink) {
        self.block.finish(sink);
    }

    /// Reads the array that opens on the first line, if it holds boards and is more than one row.
    fn array(
        &mut self,
        source: &mut Source,
        end: usize,
        sink: &mut Sink,
    ) -> Result<bool, ReadError> {
        let head = source.window()[..end].split(['#', '"']).next().unwrap_or_default();
        let openers = head.match_indices(['[', '{', '(']).map(|(at, _)| at);
        let openers =
            openers.filter(|&at| !head[at..].starts_with('(') || head[at + 1..].starts_with('('));
        let (line, mut searched) = (source.line, 0);
        for start in openers.take(8).collect::<Vec<_>>() {
            while start >= searched && matches!(literal::scan(&source.lines()[start..]), Scan::Open)
            {
                if !source.widen()? {
                    // Something that is cut off before its first cell is no loss.
                    let is_cut = source.window()[start..].contains(|c: char| c.is_ascii_digit());
                    return is_cut
                        .then(|| ReadError::at(line, "this array is never closed"))
                        .map_or(Ok(false), Err);
                }
            }
            let text = source.lines();
            let (items, stop) = match literal::scan(&text[start.max(searched)..]) {
                Scan::Closed(items, length) if start >= searched => (items, start + length),
                Scan::Refused(cause) => return Err(ReadError::at(line, cause)),
                _ => continue,
            };
            searched = stop;
            let is_row = stop <= end
                && literal::words(&items).is_some_and(|words| {
                    words.len() <= 35
                        && words.iter().all(|word| {
                            word.len() < 4 || (words.len() == 1 && !text[..stop].contains('\''))
                        })
                });
            if is_row || !literal::holds_board(&items) {
                continue;
            }
            self.block.end(sink);
            self.block.in_list = false;
            if !self.statement(line, &text[..stop], sink) {
                let mut boards = Vec::new();
                literal::boards(&items, &mut boards);
                let (mut line, mut reached) = (line, 0);
                for (index, (word, board)) in boards.into_iter().enumerate() {
                    let place = if word.is_empty() || index == 0 {
                        reached
                    } else {
                        span(text, word).start
                    };
                    line += text[reached..place].matches('\n').count() as u64;
                    reached = place;
                    sink.offer_placed(Draft::new(line, board), |_| None);
                }
                sink.holds_last = start > 0 && sink.queue.back().is_some_and(Result::is_ok);
            }
            let rest = text[stop..].split('\n').next().unwrap_or_default();
            let has_more = rest.contains(['[', '{', ':']) && !rest.contains('=')
                || !board_words(rest).is_empty()
                || rest.contains(['[', '{']);
            source.pass(stop + if has_more { 0 } else { rest.len() + 1 });
            return Ok(true);
        }
        Ok(false)
    }

    /// Heeds the name in `name = value` or `name: value`, and tells whether that states a rule.
    /// Its scope is not known, so the puzzles around it go unanswered.
    fn statement(&mut self, line: u64, text: &str, sink: &mut Sink) -> bool {
        let Some((head, value)) = text.split_once(['=', ':']).filter(|(head, _)| head.len() < 64)
        else {
            return false;
        };
        let is_name = |c: char| c.is_alphanumeric() || c == '_' || c == '-';
        let name = head.split('[').next().unwrap_or_default().trim_matches(|c| !is_name(c));
        let name = if text[head.len()..].starts_with('=') {
            name.rsplit(' ').next().unwrap_or(name)
        } else {
            name
        };
        if Label::of(name).is_some() {
            self.block.end(sink);
            sink.pairing.label = Label::of(name);
        }
        let role = Role::of(name, &sink.options);
        let field = (role > Role::Options && !name.contains(' ')).then_some((
            name,
            role,
            value.trim().trim_end_matches([';', ',']),
        ));
        let cause = match rules_of(field.into_iter(), RulesSpec::default(), &sink.options) {
            Ok(spec)
                if spec.box_shape.is_none_or(|shape| shape.height <= shape.width)
                    && spec.variants.is_empty()
                    && spec.jigsaw.is_empty()
                    && spec.regions.is_empty() =>
            {
                return false;
            }
            Err(_) if matches!(role, Role::BoxHeight | Role::BoxWidth) => return false,
            Ok(_) => format!(
                "this line states a rule; say it with a flag or a \"# rules:\" line, and give --skip-fields {name}"
            ),
            Err(cause) => cause,
        };
        self.block.end(sink);
        sink.retract();
        sink.set_rules(line, Err(cause));
        true
    }

    fn content(&mut self, source: &Source, raw: &str, text: &str, sink: &mut Sink) {
        let (line, format) = (source.line, sink.options.format);
        let comment = raw.split_once('#').map(|(_, comment)| comment);
        let body = text.split('#').next().unwrap_or_default();
        let is_listed =
            body.bytes().take(16).filter(|byte| matches!(byte, b'0'..=b'9' | b'.')).count() == 16;
        let is_bound = format.program().is_some();
        if is_iss_text(body) {
            self.block.end(sink);
            return sink
                .set_rules(line, Err("this is text of ISS, which has a file to itself".into()));
        }
        let link = (is_bound || !is_listed)
            .then(|| imported(line, text.split(" #").next()?, format, &sink.options));
        if let Some(draft) = link.flatten() {
            self.block.end(sink);
            self.block.in_list = true;
            let name = raw.split_once(" #").map(|(_, name)| name);
            let is_bound = !is_bound && format != Format::Auto;
            let draft = if is_bound {
                Err(format!("this is a link or a game id, and --format says {format}"))
            } else {
                draft
            };
            return sink.offer(
                line,
                draft.map(|draft| if name.is_some() { draft.named(name) } else { draft }),
            );
        }
        if !is_listed && body.match_indices('{').any(|(at, _)| opens_object(&body[at..])) {
            self.block.end(sink);
            let cause = "an object may hold rules, and is read only in a file of JSON";
            return sink.set_rules(line, Err(cause.into()));
        }
        if !is_listed && self.statement(line, body, sink) {
            return;
        }
        if sink.line_length.is_none() {
            line::measure(source.lines(), sink);
        }
        let words = board_words(body);
        let may_be_groups = words.iter().all(|word| word.len() <= 35 && !word.contains('.'))
            || body.contains(") (");
        // In a sheet `#DIV/0!` is a damaged cell, and among pencilmarks `#379` is a marked one.
        let is_cell = words.is_empty() && comment.is_some_and(|comment| !comment.starts_with(' '));
        let whole = is_cell.then(|| Row::parse(line, text)).flatten().filter(|row| !row.has_prose);
        let comment = comment.filter(|_| whole.is_none());
        let row = whole.or_else(|| may_be_groups.then(|| Row::parse(line, body))?);
        match row.filter(|row| {
            words.is_empty()
                || !(row.layout == Layout::Symbols || row.has_prose)
                || format == Format::Grid
        }) {
            Some(row) if row.width() == 0 => self.block.gap(sink),
            Some(row) => self.block.push(row, comment, sink),
            None if words.is_empty() => self.prose(line, raw, text, sink),
            None if format == Format::Grid && sink.pairing.label.is_none() => {
                self.block.end(sink);
                sink.offer(
                    line,
                    Err("this is a puzzle on one line, and --format says grid".into()),
                );
            }
            None => {
                self.block.end(sink);
                self.block.in_list = true;
                let queued = sink.queue.len();
                self.had_solution =
                    line::offer(line, body, &words, comment, self.had_solution, sink);
                let is_plain =
                    sink.queue.len() > queued && !(self.had_solution && sink.options.solutions);
                self.listing = Listing::after(sink).filter(|_| {
                    is_plain && sink.line_length != Some(0) || is_plain && sink.size().is_some()
                });
            }
        }
    }

    /// Prose is a title, unless it stands among one-line puzzles or has a row's worth of cells.
    fn prose(&mut self, line: u64, raw: &str, text: &str, sink: &mut Sink) {
        self.block.end(sink);
        let label = Label::of(text);
        sink.pairing.label = label.or(sink.pairing.label);
        let cells = text.bytes().filter(|byte| matches!(byte, b'0'..=b'9' | b'.' | b'_')).count();
        let letters = text.bytes().filter(u8::is_ascii_alphabetic).count();
        let has_date = text
            .match_indices(['-', '/'])
            .any(|(at, _)| text[..at].ends_with(|c: char| c.is_ascii_digit()));
        let is_names = text
            .split([',', ';', '\t'])
            .all(|name| name.len() < 16 && name.contains(char::is_alphabetic));
        if cells >= if has_date || letters * 2 > cells { 32 } else { 9 }
            && cells * 2 > letters * 3
            && !is_names
        {
            return sink.reject(not_a_puzzle(line, raw));
        }
        if self.block.in_list && label.is_none() && !text.trim_end().ends_with(':') {
            self.block.stray = Some(not_a_puzzle(line, raw));
        }
        let is_padding =
            |c: char| c.is_whitespace() || matches!(c, ',' | ';' | ':' | '"' | '\u{feff}');
        let is_markup = text.trim_start().starts_with('\\') || text.starts_with("sep=");
        self.block.title = (!is_markup).then(|| raw.trim_matches(is_padding).into());
    }
}

/// Whether a text starts with a brace and a key, as an object does and no array of C.
pub fn opens_object(text: &str) -> bool {
    let key = text.strip_prefix('{').and_then(|rest| {
        rest.trim_start()
            .split([':', '\n'])
            .next()
            .filter(|key| rest.trim_start()[key.len()..].starts_with(':'))
    });
    key.is_some_and(|key| {
        key.starts_with('"') && key.matches('"').count() == 2
            || key.trim().trim_matches('\'').chars().all(char::is_alphanumeric)
    })
}
