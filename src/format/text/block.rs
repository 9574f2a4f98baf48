//! Gathers rows until it is clear which grids, or which one-line puzzles, they are.
//!
//! No grid is handed in before its run of rows has ended, so that a missing row cannot shift the
//! grids after it.

use super::layout::{Grids, grids, usual_width};
use super::row::{Layout, Row};
use crate::format::Format;
use crate::format::alphabet::MAX_SYMBOL_SIZE;
use crate::format::board::{Board, Leaning, is_square};
use crate::format::error::Fault;
use crate::format::sink::{Draft, Sink};
use crate::model::Rules;

/// A run this long is cut at the next whole grid, which bounds memory.
const LONG_RUN: usize = 1 << 14;

#[derive(Default)]
pub(super) struct Block {
    rows: Vec<Row>,
    /// How many of them are certainly cells, and the width of the first of those.
    solid: usize,
    width: usize,
    /// Where the rows after the last gap begin.
    stretch: usize,
    /// The line above the rows, which names their first grid.
    pub title: Option<String>,
    /// Prose after a one-line puzzle, which is a fault unless a grid follows it.
    pub stray: Option<Fault>,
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
        if row.filler().is_some() {
            if self.solid == 0 && row.layout == Layout::Fields {
                self.title = None;
            }
            // More of them in a row than a grid has rows cannot matter.
            let run = self.rows.iter().rev().take_while(|row| row.filler().is_some()).count();
            if width <= 2 * Rules::MAX_SIZE && run <= width {
                self.rows.push(row);
            }
            return;
        }
        if self.is_a_line(&row, name.is_some(), sink) {
            self.end(sink);
            return self.offer_line(&row, name, sink);
        }
        let is_whole = self.rows.iter().rfind(|row| row.filler().is_none()).is_some_and(|last| {
            last.width() == self.width && self.solid.is_multiple_of(self.width)
        });
        if width != self.width && self.is_labels() {
            let label = self.rows.last().filter(|_| self.solid == 1 && self.stretch == 0);
            self.title = label.map(|row| row.text().into());
            self.clear();
        } else if (is_whole && (width != self.width || self.rows.len() >= LONG_RUN))
            || self.rows.len() >= 2 * LONG_RUN
        {
            self.end(sink);
        }
        if self.solid == 0 {
            self.width = width;
        }
        self.solid += 1;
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
                width != size
                    && (width >= size * size
                        || (self.in_list && self.solid == 0 && width > 2 * size))
            }
            _ if !is_square(width) || (self.solid > 1 && self.width == width) => false,
            _ => match row.leaning() {
                Leaning::Puzzle => true,
                Leaning::Neither => is_named,
                Leaning::Row => false,
            },
        }
    }

    /// Whether all that has gathered is a count or two, as above a benchmark's grid.
    fn is_labels(&self) -> bool {
        (self.solid == 1 || (self.solid == 2 && self.width < Rules::MIN_SIZE))
            && self.rows.iter().all(|row| row.is_label() || row.filler().is_some())
    }

    /// Takes note of an empty line or a line of the frame, which may part bands or grids.
    pub fn gap(&mut self, sink: &mut Sink) {
        let stretch = std::mem::replace(&mut self.stretch, self.rows.len());
        if self.rows[stretch..].iter().all(|row| row.filler().is_some()) || self.is_labels() {
            return;
        }
        if self.are_lines(sink) != Some(false) {
            if self.solid > self.width {
                self.flush(sink);
            }
        } else if grids(&self.rows, sink).is_ok() {
            self.flush(sink);
        } else if self.rows[..stretch].iter().any(|row| row.filler().is_none())
            && (self.solid > usual_width(self.rows.iter())
                || grids(&self.rows[stretch..], sink).is_ok())
        {
            // The rows before the last gap are a broken grid, and those after it start afresh.
            let fresh = self.rows.split_off(stretch);
            self.flush(sink);
            fresh.into_iter().for_each(|row| self.push(row, None, sink));
            self.gap(sink);
        }
    }

    /// Whether the rows are one-line puzzles, unless their content leaves that open.
    fn are_lines(&self, sink: &Sink) -> Option<bool> {
        let solid = self.rows.iter().filter(|row| row.filler().is_none());
        let width = usual_width(solid.clone());
        if sink.options.format == Format::Grid || sink.size() == Some(width) || !is_square(width) {
            return Some(false);
        }
        let count = |leaning| solid.clone().filter(|row| row.leaning() == leaning).count();
        let (puzzles, rows) = (count(Leaning::Puzzle), count(Leaning::Row));
        // One odd line in a list is a slip.
        let rows = if self.in_list && rows == 1 { 0 } else { rows };
        (puzzles + rows > 0).then_some(puzzles >= rows)
    }

    /// Hands in what has gathered.
    pub fn end(&mut self, sink: &mut Sink) {
        if !self.rows.is_empty() {
            self.gap(sink);
            self.flush(sink);
        }
        self.title = None;
        self.reject_stray(sink);
    }

    fn reject_stray(&mut self, sink: &mut Sink) {
        self.stray.take().into_iter().for_each(|fault| sink.reject(fault));
    }

    fn flush(&mut self, sink: &mut Sink) {
        let (are_lines, is_labels) = (self.are_lines(sink), self.is_labels());
        let (rows, title) = (std::mem::take(&mut self.rows), self.title.take());
        self.clear();
        let solid = || rows.iter().filter(|row| row.filler().is_none());
        let (Some(first), count) = (solid().next(), solid().count()) else { return };
        let width = usual_width(solid());
        if is_labels && !self.in_list {
            if sink.pairing.label.is_some() && first.width() >= Rules::MIN_SIZE {
                sink.take_as_solution(&Draft::new(first.line, first.board()));
            }
            return;
        }
        if are_lines.is_none() && count == width && !self.in_list {
            let side = width.isqrt();
            return sink.reject(Fault::at(first.line, format!(
                "these lines could be {width} puzzles of {side}x{side} or one of {width}x{width}; \
                 say which with --size, or with --format line or --format grid"
            )));
        }
        let is_stray =
            sink.options.format != Format::Grid && rows.len() == 1 && (self.in_list || width > 12);
        if are_lines != Some(false) || is_stray {
            return solid().for_each(|row| self.offer_line(row, None, sink));
        }
        (self.in_list, self.stray) = (false, None);
        match grids(&rows, sink) {
            Ok(grids) => offer_grids(&grids, title, sink),
            Err(fault) => sink.reject(fault),
        }
    }

    fn clear(&mut self) {
        self.rows.clear();
        (self.solid, self.width, self.stretch) = (0, 0, 0);
    }

    fn offer_line(&mut self, row: &Row, name: Option<&str>, sink: &mut Sink) {
        self.in_list = true;
        self.reject_stray(sink);
        let draft = Draft { is_remarked: true, ..Draft::new(row.line, row.board()) };
        sink.offer_placed(draft.named(name), |cell| row.place(cell));
    }
}

fn offer_grids(grids: &Grids, mut title: Option<String>, sink: &mut Sink) {
    let &Grids { size, margin, .. } = grids;
    for rows in grids.rows.chunks(size) {
        let cells = rows.iter().flat_map(|row| row.cells().skip(margin).take(size));
        let board = Board::of_cells(cells, rows.iter().all(|row| row.layout != Layout::Symbols));
        let draft = Draft::new(rows[0].line, board.with_side(size)).named(title.take().as_deref());
        sink.offer_placed(draft, |cell| rows.get(cell / size)?.place(margin + cell % size));
    }
}
