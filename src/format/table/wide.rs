//! Tables with a column for each cell of a 9×9 puzzle, beside an id, labels or its solution.
//!
//! A small id or label looks like a cell. So without a header, rows are held until they show at
//! which column the cells start.

use std::borrow::Cow;

use itertools::Itertools;

use super::cell_columns::{CELLS, CellColumns, is_cell_name};
use super::splitter::Splitter;
use crate::format::Format;
use crate::format::alphabet::is_blank;
use crate::format::board::{Board, is_board_word, plain_cell};
use crate::format::sink::Sink;
use crate::format::text::counts_up;
use crate::model::RulesSpec;

/// The most columns beside the cells.
const MAX_OTHERS: usize = 16;
/// The most rows that are held.
const MAX_HELD: usize = 64;

type Row = Vec<Cow<'static, str>>;

#[derive(Default)]
pub(in crate::format) struct WideTable {
    /// The separator and the number of columns of the table that is being read.
    shape: Option<(u8, usize)>,
    /// The header, or nothing.
    names: Row,
    columns: Option<CellColumns>,
    /// The rows that wait for `columns`, with their lines.
    held: Vec<(u64, Row)>,
    /// The places at which the cells of all of them could start.
    starts: Vec<usize>,
    splitter: Splitter,
}

/// A line of such a table.
pub(in crate::format) struct WideLine {
    separator: u8,
    row: Row,
    pub is_header: bool,
}

impl WideTable {
    /// The fields of a tidy line, if it starts such a table or goes on with one.
    pub fn split(&mut self, text: &str, sink: &Sink) -> Option<WideLine> {
        if (self.shape.is_none() && text.len() < CELLS)
            || sink.size().is_some_and(|size| size != 9)
            || matches!(sink.options.format, Format::Grid | Format::Pencilmarks)
        {
            return None;
        }
        let text = text.split(" #").next()?;
        let count = |separator| memchr::memchr_iter(separator, text.as_bytes()).count();
        let own = self.shape.map(|(separator, _)| separator).filter(|&own| count(own) > 2);
        let separator =
            own.or_else(|| b",;\t| ".iter().copied().find(|&by| count(by) + 1 >= CELLS))?;
        if count(separator) > 8 * CELLS {
            return None;
        }
        self.splitter.split(separator, format!("{text}\n").as_bytes());
        let fields = self.splitter.fields().filter(|field| separator != b' ' || !field.is_empty());
        let row: Row = fields.map(|field| field.trim().to_owned().into()).collect();
        // A board in one field is the puzzle, unless it is full and the cells beside it are not.
        let mut boards = row.iter().filter(|field| field.len() >= CELLS && is_board_word(field));
        let has_blanks = row.iter().filter(|field| value(field) == Some(0)).count() > MAX_OTHERS;
        if boards.any(|board| !has_blanks || !Board::of_symbols(board).is_full()) {
            return None;
        }
        let is_wide = (CELLS..=2 * CELLS + MAX_OTHERS).contains(&row.len());
        let is_header = is_wide && is_header(&row);
        let is_comment = text.starts_with('#') && row.len() <= CELLS;
        let goes_on = own.is_some() && !is_comment && (separator != b' ' || row.len() > CELLS / 2);
        // A row of a large grid repeats no digit.
        let repeats = || row.iter().filter(|field| value(field) > Some(0)).duplicates().count() > 1;
        let opens = || is_wide && row.len() > CELLS && !starts(&row).is_empty() && repeats();
        (is_header || goes_on || opens()).then_some(WideLine { separator, row, is_header })
    }

    /// Takes what [`Self::split`] has given.
    pub fn take(&mut self, line: u64, wide: WideLine, sink: &mut Sink) {
        let WideLine { separator, mut row, is_header } = wide;
        if is_header || self.shape.is_none_or(|(known, _)| known != separator) {
            self.end(sink);
            self.shape = Some((separator, row.len()));
            self.names = if is_header { row.clone() } else { Row::new() };
            let cell_count = row.len() - spare_columns(row.len());
            let may_be_cells =
                |names: &[Cow<str>]| !is_header || names.iter().all(|name| is_cell_name(name));
            self.starts = row.windows(cell_count).positions(may_be_cells).collect();
            let chosen = sink.options.column.as_ref().and_then(|column| {
                let place = row.iter().position(|name| is_header && name == column);
                column.parse::<usize>().map_or(place, |number| number.checked_sub(1))
            });
            self.columns = match chosen.filter(|start| start.saturating_add(CELLS) <= row.len()) {
                Some(start) => Some(CellColumns::starting_at(start, row.len(), &self.names, true)),
                None => CellColumns::named(&row).filter(|_| is_header),
            };
        }
        let is_padding = row.iter().all(|field| field.trim_matches(['-', ':']).is_empty())
            || row[0].eq_ignore_ascii_case("total");
        if is_header || is_padding {
            return;
        }
        let width = self.width();
        while row.len() > width && row.pop_if(|field| field.is_empty()).is_some() {}
        if self.columns.is_none() && row.len() == width {
            // A row with a damaged cell has no say.
            let starts = starts(&row);
            self.starts.retain(|start| starts.is_empty() || starts.contains(start));
        }
        self.held.push((line, row));
        if self.columns.is_some() || self.starts.len() < 2 || self.held.len() >= MAX_HELD {
            self.flush(sink);
        }
    }

    /// Hands in the rows that are held, and expects no more.
    pub fn end(&mut self, sink: &mut Sink) {
        self.flush(sink);
        self.shape = None;
    }

    fn width(&self) -> usize {
        self.shape.map_or(0, |(_, width)| width)
    }

    fn flush(&mut self, sink: &mut Sink) {
        let width = self.width();
        if self.columns.is_none() && !self.held.is_empty() {
            self.columns = self
                .start()
                .map(|start| CellColumns::starting_at(start, width, &self.names, false));
        }
        for (line, row) in self.held.drain(..) {
            let draft = match &self.columns {
                _ if row.len() != width => {
                    Err(format!("the row has {} fields, not {width}", row.len()))
                }
                Some(columns) => columns.draft(line, &row, &RulesSpec::default(), &sink.options),
                None => Err(format!(
                    "the row has {width} fields, and it is open which are the {CELLS} cells; \
                     give the number of the first with --column"
                )),
            };
            sink.offer(line, draft);
        }
    }

    /// The place of the first cell, if the rows that are held leave just one.
    fn start(&self) -> Option<usize> {
        if let [start] = self.starts[..] {
            return Some(start);
        }
        // A lone row may as well have a cell too many, and any digits may count up by chance.
        let rows = self.held.iter().map(|(_, row)| row).filter(|row| row.len() == self.width());
        let count = rows.clone().count();
        if self.starts == [0, 1] && count > 3 && counts_up(rows.clone().map(|row| &*row[0])) {
            return Some(1);
        }
        let is_sound = |&start: &usize| {
            rows.clone().all(|row| !row[start..].chunks_exact(CELLS).any(has_clash))
        };
        self.starts.iter().copied().filter(is_sound).exactly_one().ok().filter(|_| count > 1)
    }
}

/// Whether fields are names with numbers in them, or numbers that count the columns.
fn is_header(row: &Row) -> bool {
    let is_name = |field: &&Cow<str>| field.starts_with(char::is_alphabetic) && is_cell_name(field);
    let numbers = row.iter().map(|field| &**field).filter(|field| field.parse::<u8>().is_ok());
    row.iter().filter(is_name).count() > CELLS / 2
        // A row of an 81×81 grid may count from 1 too.
        || (numbers.clone().count() >= CELLS
            && (row.len() > CELLS || row[0] == "0")
            && counts_up(numbers.take(CELLS)))
}

/// The digit in a field, or 0 for a blank.
fn value(field: &str) -> Option<u8> {
    match *plain_cell(field).as_bytes() {
        [symbol @ b'0'..=b'9'] => Some(symbol - b'0'),
        [symbol] if is_blank(symbol) => Some(0),
        _ => None,
    }
}

/// How many columns are left beside one board, or beside two if there is room for them.
fn spare_columns(width: usize) -> usize {
    width.saturating_sub(if width < 2 * CELLS { CELLS } else { 2 * CELLS })
}

/// The places from which a row has nothing but cells for as far as its boards reach.
fn starts(row: &Row) -> Vec<usize> {
    let spare = spare_columns(row.len());
    if spare > MAX_OTHERS {
        return Vec::new();
    }
    let has_empty_blanks = row.iter().filter(|field| field.is_empty()).count() > spare;
    let is_cell =
        |field: &Cow<str>| value(field).is_some() && (has_empty_blanks || !field.is_empty());
    row.windows(row.len() - spare).positions(|cells| cells.iter().all(is_cell)).collect()
}

/// Whether a digit stands twice in a row or a box, as happens when cells are shifted.
fn has_clash(cells: &[Cow<str>]) -> bool {
    let digits = cells.iter().enumerate().filter_map(|(cell, field)| Some((cell, value(field)?)));
    !digits
        .filter(|&(_, digit)| digit > 0)
        .flat_map(|(cell, digit)| [(cell / 9, digit), (9 + cell / 27 * 3 + cell % 9 / 3, digit)])
        .all_unique()
}
