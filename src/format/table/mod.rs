//! Tables with a record in each row: CSV with any usual separator.

mod cell_columns;
mod splitter;
mod wide;

use std::borrow::Cow;

use itertools::Itertools;

pub(super) use cell_columns::CellColumns;
pub(super) use wide::WideTable;

use splitter::Splitter;

use super::board::{is_board_word, is_number, is_spreadsheet_number};
use super::error::{Fault, quoted};
use super::fields::{self, Field};
use super::keys::Role;
use super::sink::Sink;
use super::source::Source;
use super::text::{Row, tidy};
use super::unpack::decoded;
use super::{Format, ReadOptions, limits};
use crate::model::RulesSpec;

const SEPARATORS: [u8; 4] = [b',', b';', b'\t', b'|'];

struct Columns {
    separator: u8,
    keys: Vec<(String, Role)>,
}

impl Columns {
    /// How many of the names say what their column holds.
    fn known(&self) -> usize {
        self.keys.iter().filter(|(_, role)| *role != Role::Other).count()
    }

    fn names(&self) -> impl Iterator<Item = &String> {
        self.keys.iter().map(|(name, _)| name)
    }

    fn has_puzzle(&self) -> bool {
        self.keys.iter().any(|(_, role)| matches!(role, Role::Chosen | Role::Puzzle))
    }
}

/// A line of prose with separators may be a header. It counts as one once a row follows it.
#[derive(Default)]
pub(super) struct Table {
    columns: Option<Columns>,
    has_rows: bool,
    splitter: Splitter,
}

impl Table {
    pub fn has_header(&self) -> bool {
        self.columns.is_some()
    }

    pub fn has_rows(&self) -> bool {
        self.has_rows
    }

    /// Whether a line that starts with `#` is a row with a name such as `#12`, not a comment.
    pub fn has_hash_row(&self, text: &str) -> bool {
        let Some(columns) = &self.columns else { return false };
        text.strip_prefix('#')
            .and_then(|row| row.split_once(char::from(columns.separator)))
            .is_some_and(|(first, _)| {
                matches!(columns.keys[0].1, Role::Name | Role::Id)
                    && !first.starts_with(' ')
                    && !first.is_empty()
            })
    }

    /// Takes a line of prose as the header, if it is a better one than the last. Tells whether it names a column.
    pub fn consider_header(&mut self, text: &str, options: &ReadOptions) -> bool {
        let Some(columns) = self.header_in(text, options) else { return false };
        let is_known = columns.known() > 0;
        if is_known || self.columns.as_ref().is_none_or(|last| last.known() == 0) {
            self.columns = Some(columns);
        }
        is_known
    }

    fn header_in(&mut self, text: &str, options: &ReadOptions) -> Option<Columns> {
        let is_forced = options.column.is_some() || options.format == Format::Csv;
        let present = SEPARATORS.into_iter().filter(|&separator| {
            text.as_bytes().contains(&separator) || (is_forced && separator == b',')
        });
        let columns = present.map(|separator| {
            self.splitter.split(separator, format!("{text}\n").as_bytes());
            let keys = self
                .splitter
                .fields()
                .enumerate()
                .map(|(index, key)| (key.trim().to_owned(), Role::of(&key, index, options)));
            Columns { separator, keys: keys.collect() }
        });
        let best = columns.max_by_key(|columns| (columns.known(), columns.keys.len()))?;
        let named = best.keys.iter().filter(|(key, _)| !key.is_empty()).count();
        (named > 1 || best.has_puzzle()).then_some(best)
    }

    /// Whether a tidy line starts a row. Under `--column`, lines with no header are rows too.
    pub fn takes(&mut self, text: &str, options: &ReadOptions) -> bool {
        if self.has_rows {
            return true;
        }
        let words = || text.split(|c: char| c.is_whitespace() || ",;|:\"'=".contains(c));
        let has_board = words().any(|word| is_board_word(word) || is_spreadsheet_number(word));
        if let Some(column) = options.column.as_ref().filter(|_| has_board) {
            let fits = |columns: &Columns| {
                text.as_bytes().contains(&columns.separator) || !is_number(column)
            };
            if !self.columns.as_ref().is_some_and(fits) {
                let present = [b'\t', b';', b',', b'|', b':']
                    .into_iter()
                    .find(|byte| text.as_bytes().contains(byte));
                self.columns = Some(Columns {
                    separator: present.unwrap_or(b' '),
                    keys: vec![(String::new(), Role::of("", 0, options))],
                });
            }
            return true;
        }
        let Some(columns) = &self.columns else { return false };
        let separator = columns.separator;
        let (width, has_puzzle, is_known) =
            (columns.keys.len(), columns.has_puzzle(), columns.known() > 0);
        let is_whole = self.splitter.split(separator, format!("{text}\n").as_bytes());
        let count = self.splitter.fields().count();
        if !is_whole {
            return is_known;
        }
        if has_board {
            return count > 1 && (count == width || is_known);
        }
        if self
            .splitter
            .fields()
            .any(|field| field.len() > 30 && fields::board_in(&field).is_some())
        {
            return count > 1 || text.trim_start().starts_with('"');
        }
        // A first row with a bad puzzle, as against a grid under a title, or a better header.
        has_puzzle
            && width > 1
            && count == width
            && Row::parse(0, text)
                .is_none_or(|row| row.width() > 0 && row.filler().is_none() && row.width() != width)
            && self.header_in(text, options).is_none_or(|columns| columns.known() == 0)
    }

    /// Reads the row at the start of the window.
    pub fn read_row(&mut self, source: &mut Source, sink: &mut Sink) -> Result<(), Fault> {
        let line = source.line();
        let separator = self.columns.as_ref().map_or(b',', |columns| columns.separator);
        self.has_rows = true;
        let Some(end) = self.splitter.split_lines(separator, source)? else {
            let end = source.line_end(0)?.unwrap_or_default();
            source.pass_line(end);
            sink.reject(Fault::at(line, "a quote opens here and is never closed"));
            return Ok(());
        };
        if self.splitter.is_too_wide() {
            return Err(Fault::at(line, limits::too_many_fields()));
        }
        let is_header = !self.offer_row(line, sink) && {
            let text = decoded(&source.window()[..end]);
            let header = self.header_in(&tidy(&text), &sink.options);
            let header = header.filter(|header| {
                header.has_puzzle() && header.keys.iter().all(|(key, _)| !is_number(key))
            });
            header.is_some_and(|header| {
                let is_repeated =
                    self.columns.as_ref().is_some_and(|last| last.names().eq(header.names()));
                let is_named =
                    header.keys.iter().any(|(_, role)| !matches!(role, Role::Chosen | Role::Other));
                (is_repeated || is_named) && self.columns.replace(header).is_some()
            })
        };
        if is_header {
            sink.queue.pop_back();
        }
        source.pass(end + 1);
        Ok(())
    }

    /// Hands in the row just split. Tells whether it was empty or held a board.
    fn offer_row(&mut self, line: u64, sink: &mut Sink) -> bool {
        let Some(columns) = &mut self.columns else { return true };
        let is_spaced = columns.separator == b' ';
        let texts = self.splitter.fields().filter(|text| !(is_spaced && text.is_empty()));
        let field = |(index, text): (usize, _)| match columns.keys.get(index) {
            Some((key, role)) => Field { key: key.as_str(), role: *role, text: unguarded(text) },
            None => Field { key: "", role: Role::of("", index, &sink.options), text },
        };
        let fields = texts.enumerate().map(field).collect_vec();
        if is_padding(&fields) {
            return true;
        }
        let found = fields::draft(line, &fields, &RulesSpec::default(), &sink.options);
        let has_board = matches!(&found, Ok(Some((_, draft))) if draft.board.is_whole());
        let chosen = found.as_ref().ok().and_then(|found| Some(found.as_ref()?.0));
        let draft = found.and_then(|found| match (found, &sink.options.column) {
            (Some((_, draft)), _) => Ok(draft),
            (None, Some(column)) => Err(format!("there is no column {}", quoted(column))),
            (None, None) => Err("the row holds no puzzle".into()),
        });
        let has_solution = draft.as_ref().is_ok_and(|draft| draft.solution.is_some());
        let is_grid = |field: &Field| {
            fields::board_in(&field.text).is_some_and(|board| board.is_whole() && board.is_full())
        };
        let solution = (has_solution && fields.iter().all(|field| field.role != Role::Solution))
            .then(|| fields.iter().positions(is_grid).find(|&index| Some(index) != chosen));
        sink.offer(line, draft);
        // Whatever later rows have in this column is checked as a solution, however damaged.
        if let Some(key) = solution.flatten().and_then(|index| columns.keys.get_mut(index))
            && key.1 > Role::Puzzle
        {
            key.1 = Role::Solution;
        }
        // Later rows keep to this column, so that a solution cannot stand in for a missing puzzle.
        if has_board
            && !columns.has_puzzle()
            && let Some(key) = chosen.and_then(|index| columns.keys.get_mut(index))
        {
            key.1 = Role::Puzzle;
        }
        has_board
    }
}

/// Whether a row is no record: it is empty, a rule, a sum, or has only a remark in a column of its own.
fn is_padding(fields: &[Field]) -> bool {
    let is_empty = |field: &Field| field.text.trim_matches([' ', '\t', '-', ':']).is_empty();
    let is_remark = |(index, field): (usize, &Field)| {
        is_empty(field) || (index > 0 && field.role == Role::Other && field.text.len() < 16)
    };
    let is_sum =
        fields.first().is_some_and(|first| first.text.trim().eq_ignore_ascii_case("total"))
            && !fields.iter().any(|field| field.role <= Role::Board && field.text.len() >= 16);
    is_sum || fields.iter().enumerate().all(is_remark)
}

/// Whether a spreadsheet would take a field for a formula, or for the guard against one.
pub(super) fn needs_guard(field: &str) -> bool {
    field.trim_start_matches('\'').trim_start().starts_with(['=', '+', '-', '@'])
}

/// A field without the `'` that keeps a spreadsheet from running it.
fn unguarded(field: Cow<'_, str>) -> Cow<'_, str> {
    match field.strip_prefix('\'') {
        Some(rest) if needs_guard(rest) => rest.to_owned().into(),
        _ => field,
    }
}
