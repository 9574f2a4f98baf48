//! Gathers rows until it is clear which grids, or which one-line puzzles, they are.
//!
//! No grid is handed in before its run of rows has ended, so that a missing row cannot shift the
//! grids after it.

use itertools::Itertools;

use super::line::check_length;
use crate::format::alphabet::{Alphabet, MAX_SYMBOL_SIZE};
use crate::format::cells::board::{Board, Leaning, is_square, usual};
use crate::format::cells::grid::{Grids, grids, tighten};
use crate::format::cells::row::{Layout, Row};
use crate::format::draft::sink::{Draft, Sink};
use crate::format::error::ReadError;
use crate::format::options::Format;
use crate::format::record::{Frame, Original};
use crate::model::{Rules, Variant};

/// A run this long is cut at the next whole grid, which bounds memory.
const LONG_RUN: usize = 1 << 14;

#[derive(Default)]
pub struct Block {
    rows: Vec<Row>,
    /// How many of them are certainly cells, and the width of the first of those.
    solid: usize,
    width: usize,
    /// Where the rows after the last gap begin, the lines of that gap, and those of the longest before it.
    stretch: usize,
    gap: usize,
    longest_gap: usize,
    /// The line above the rows, which names their first grid.
    pub title: Option<String>,
    /// Prose after a one-line puzzle, which is an error unless a grid follows it.
    pub stray: Option<ReadError>,
    /// Whether the last record was a line, not a grid.
    pub in_list: bool,
}

impl Block {
    pub fn is_empty(&self) -> bool {
        self.rows.is_empty()
    }

    /// Takes a row. `name` is what a comment after it says.
    pub fn push(&mut self, row: Row, name: Option<&str>, sink: &mut Sink) {
        let width = row.width();
        if !row.is_solid() {
            self.title.take_if(|_| self.solid == 0 && row.layout == Layout::Fields);
            // More of them in a row than a grid has rows cannot matter.
            let run = self.rows.iter().rev().take_while(|row| !row.is_solid()).count();
            return self.rows.extend((width <= 2 * Rules::MAX_SIZE && run <= width).then_some(row));
        }
        if self.is_a_line(&row, name.is_some(), sink) {
            self.end(sink);
            return self.offer_line(&row, name, sink);
        }
        let last = self.rows.iter().rfind(|row| row.is_solid());
        let is_whole = last.is_some_and(|last| last.width() == self.width)
            && self.solid.is_multiple_of(self.width);
        if width != self.width && self.is_labels() && (!self.in_list || self.solid == 1) {
            let label = last.filter(|_| self.solid == 1 && self.stretch == 0);
            self.stray = self.stray.take().or(last.filter(|_| self.in_list).map(stray));
            self.title = label.map(|row| row.text.clone()).or(self.title.take());
            self.take_rows();
        } else if (is_whole && (width != self.width || self.solid >= LONG_RUN))
            || self.rows.len() >= 2 * LONG_RUN
        {
            self.end(sink);
        }
        if self.solid == 0 {
            self.width = width;
        } else {
            self.longest_gap = self.longest_gap.max(self.gap);
        }
        (self.solid, self.gap) = (self.solid + 1, 0);
        self.rows.push(row);
    }

    /// Whether a row is a whole puzzle, whatever comes after it.
    fn is_a_line(&self, row: &Row, is_named: bool, sink: &Sink) -> bool {
        let width = row.width();
        let widest =
            if row.layout == Layout::Symbols { MAX_SYMBOL_SIZE } else { Rules::MAX_SIZE + 1 };
        match (sink.options.format, sink.size()) {
            (Format::Line, _) => !row.is_label() || self.in_list,
            (Format::Grid, _) => false,
            _ if width > widest => true,
            (_, Some(size)) => {
                width >= size * size || (self.in_list && self.solid == 0 && width > 2 * size)
            }
            _ if !is_square(width) || (self.solid > 1 && self.width == width) => false,
            _ => {
                row.leaning() == Leaning::Puzzle || (is_named && row.leaning() == Leaning::Neither)
            }
        }
    }

    /// Whether all that has gathered is a title, or a count or two as above a benchmark's grid.
    fn is_labels(&self) -> bool {
        (self.solid == 1 || (self.solid == 2 && self.width < Rules::MIN_SIZE))
            && self.rows.iter().all(|row| row.is_label() || !row.is_solid())
    }

    /// Takes note of an empty line or a line of the frame, which may part rows, bands or grids.
    pub fn gap(&mut self, sink: &mut Sink) {
        self.gap += 1;
        let start = std::mem::replace(&mut self.stretch, self.rows.len());
        let fresh = self.rows[start..].iter().filter(|row| row.is_solid()).count();
        // Where gaps part single rows, only a longer one ends a grid.
        let may_end = fresh > 1 || self.gap == self.longest_gap + 1;
        if !may_end || self.solid == 0 || self.is_labels() || self.width == 1 {
            return;
        }
        tighten(&mut self.rows);
        let is_grids = |rows| grids(rows, |size| sink.allows_size(size)).is_ok();
        if self.are_lines(sink) != Some(false) {
            if self.solid > self.width {
                self.flush(sink);
            }
        } else if self.solid > self.width / 4 && is_grids(&self.rows) {
            self.flush(sink);
        } else if fresh > 1
            && fresh < self.solid
            && (self.solid > self.usual_width() || is_grids(&self.rows[start..]))
        {
            // The rows before the last gap are a broken grid, and those after it start afresh.
            let fresh = self.rows.split_off(start);
            self.flush(sink);
            fresh.into_iter().for_each(|row| self.push(row, None, sink));
            self.gap(sink);
        }
    }

    fn solid_rows(&self) -> impl Iterator<Item = &Row> {
        self.rows.iter().filter(|row| row.is_solid())
    }

    fn usual_width(&self) -> usize {
        usual(self.solid_rows().map(Row::width))
    }

    /// Whether the rows are one-line puzzles, unless their content leaves that open.
    fn are_lines(&self, sink: &Sink) -> Option<bool> {
        let width = self.usual_width();
        if sink.options.format == Format::Grid || sink.size() == Some(width) || !is_square(width) {
            return Some(false);
        }
        let count = |leaning| self.solid_rows().filter(|row| row.leaning() == leaning).count();
        let (puzzles, rows) = (count(Leaning::Puzzle), count(Leaning::Row));
        // One odd line in a list is a slip.
        let rows = if self.in_list && rows == 1 { 0 } else { rows };
        (puzzles + rows > 0).then_some(puzzles >= rows)
    }

    /// Hands in what has gathered.
    pub fn end(&mut self, sink: &mut Sink) {
        if self.stretch > 0 {
            self.gap(sink);
        }
        self.flush(sink);
        self.stray.take().into_iter().for_each(|error| sink.reject(error));
    }

    /// [`Self::end`] at the end of the input, where a count has no grid to stand above.
    pub fn finish(&mut self, sink: &mut Sink) {
        let label = self.solid_rows().next().filter(|row| self.is_labels() && !row.has_prose);
        let label = label.filter(|_| !self.in_list && sink.pairing.label.is_none()).map(stray);
        self.end(sink);
        label.into_iter().for_each(|error| sink.reject(error));
    }

    fn take_rows(&mut self) -> Vec<Row> {
        (self.solid, self.width, self.stretch, self.longest_gap) = (0, 0, 0, 0);
        std::mem::take(&mut self.rows)
    }

    fn flush(&mut self, sink: &mut Sink) {
        tighten(&mut self.rows);
        let (are_lines, is_labels, width) =
            (self.are_lines(sink), self.is_labels(), self.usual_width());
        let (rows, title) = (self.take_rows(), self.title.take());
        let solid = rows.iter().filter(|row| row.is_solid()).collect_vec();
        let (Some(first), count) = (solid.first(), solid.len()) else { return };
        if is_labels && sink.pairing.label.is_some() && width >= Rules::MIN_SIZE {
            return sink.take_solution(first.line, first.board());
        }
        let is_stray =
            sink.options.format != Format::Grid && count == 1 && (self.in_list || width > 12);
        if is_labels && !self.in_list {
            // What is left of a first line may be all digits, but no count starts with zeros.
            first.text.starts_with("000").then(|| sink.reject(stray(first)));
        } else if width == 1 && solid.iter().all(|row| row.width() == 1) && count > 2 {
            let board = Board::of_cells(solid.iter().flat_map(|row| row.cells()), true);
            let mut draft = Draft::new(first.line, board).named(title.as_deref());
            // Nothing but their number would show that such lines were cut short.
            draft.rules.size = sink.size().or(Some(if count < 256 { 9 } else { count.isqrt() }));
            sink.offer_placed(draft, |cell| solid.get(cell)?.place(0));
        } else if are_lines.is_none() && count == width && !self.in_list {
            let side = width.isqrt();
            sink.reject(ReadError::at(first.line, format!(
                "these lines could be {width} puzzles of {side}x{side} or one of {width}x{width}; \
                 say which with --size, or with --format line or --format grid"
            )));
        } else if are_lines != Some(false) || is_stray {
            solid.iter().for_each(|row| self.offer_line(row, None, sink));
        } else {
            (self.in_list, self.stray) = (false, None);
            match grids(&rows, |size| sink.allows_size(size)) {
                Ok(grids) => offer_grids(&grids, title, sink),
                Err(error) => sink.reject(error),
            }
        }
    }

    fn offer_line(&mut self, row: &Row, name: Option<&str>, sink: &mut Sink) {
        self.in_list = true;
        self.stray.take().into_iter().for_each(|error| sink.reject(error));
        let mut draft = Draft::new(row.line, row.board()).named(name);
        check_length(&mut draft, name.is_none(), sink);
        sink.offer_placed(draft, |cell| row.place(cell));
    }
}

fn stray(row: &Row) -> ReadError {
    not_a_puzzle(row.line, &row.text)
}

pub fn not_a_puzzle(line: u64, text: &str) -> ReadError {
    let text = crate::format::error::quoted(text.trim());
    ReadError::at(line, format!("{text} is not a puzzle; a comment starts with #"))
}

fn offer_grids(
    &Grids { size, margin, ref rows }: &Grids,
    mut title: Option<String>,
    sink: &mut Sink,
) {
    for rows in rows.chunks(size) {
        let cells = rows.iter().flat_map(|row| row.cells().skip(margin).take(size));
        let board =
            Board::of_cells(cells.clone(), rows.iter().all(|row| row.layout != Layout::Symbols));
        let mut draft =
            Draft::new(rows[0].line, board.with_side(size)).named(title.take().as_deref());
        // A `.pls` file is a Latin square, whose numbers mostly start at 0.
        if draft
            .name
            .as_deref()
            .is_some_and(|name| name.strip_prefix("order ") == Some(&size.to_string()))
        {
            let has_top = cells.clone().any(|cell| cell.parse() == Ok(size));
            (draft.name, draft.alphabet) = (None, (!has_top).then_some(Alphabet::FromZero));
            draft.rules.variants.push(Variant::Latin);
        }
        draft.original = sink
            .options
            .keep_fields
            .then(|| Original::new(Frame::Grid, Vec::new(), Default::default()));
        sink.offer_placed(draft, |cell| rows.get(cell / size)?.place(margin + cell % size));
    }
}
