//! Gathers rows until it is clear which grids, or which one-line puzzles, they are.
//!
//! No grid is handed in before its run of rows has ended, so that a missing row cannot shift the
//! grids after it.

use itertools::Itertools;

use super::comment::not_a_puzzle;
use super::line::check_length;
use crate::format::draft::{Draft, JIGSAW_MAP, Sink};
use crate::format::record::{Frame, Original};
use crate::format::{Alphabet, Format, ReadError};
use crate::model::{Rules, Variant, alphabet::MAX_SYMBOL_SIZE};
use crate::notation::{
    Board, Grids, Layout, Leaning, Row, SIGN, counts_up, drawn_boxes, grids, is_map, is_square,
    tighten, usual,
};

/// A run this long is cut at the next whole grid, which bounds memory.
const LONG_RUN: usize = 1 << 14;

#[derive(Default)]
pub struct Block {
    run: Run,
    /// The line above the rows, which names their first grid.
    pub title: Option<String>,
    /// Prose after a one-line puzzle, which is an error unless a grid follows it.
    pub stray: Option<ReadError>,
    /// Whether the last record was a line, not a grid.
    pub in_list: bool,
    /// The gap between the bands of a broken grid. What follows is its rest, up to a longer gap.
    broken_gap: Option<usize>,
}

#[derive(Default)]
struct Run {
    rows: Vec<Row>,
    /// How many of them are certainly cells, and the width of the first of those.
    solid: usize,
    width: usize,
    /// Where the rows after the last gap begin.
    stretch: usize,
    /// The rows between each two gaps.
    heights: Vec<usize>,
    /// The lines of the last gap, and those of the longest before it.
    gap: usize,
    longest_gap: usize,
}

impl Run {
    fn solid(&self) -> impl DoubleEndedIterator<Item = &Row> + Clone {
        self.rows.iter().filter(|row| row.is_solid())
    }

    fn usual_width(&self) -> usize {
        usual(self.solid().map(Row::width))
    }

    /// Whether it is only a title, or a count or two as above a benchmark's grid.
    fn is_labels(&self) -> bool {
        let most =
            if self.solid().all(|row| row.has_prose) { 3 } else { 1 + usize::from(self.width < 4) };
        (1..=most).contains(&self.solid) && self.solid().all(Row::is_label)
    }
}

impl Block {
    pub fn is_empty(&self) -> bool {
        self.run.rows.is_empty()
    }

    /// Takes a row. `name` is what a comment after it says.
    pub fn push(&mut self, row: Row, name: Option<&str>, sink: &mut Sink) {
        let (width, run) = (row.width(), &mut self.run);
        if !row.is_solid() {
            self.title.take_if(|_| run.solid == 0 && row.layout == Layout::Fields);
            // More of them in a row than a grid has rows cannot matter.
            let count = run.rows.iter().rev().take_while(|row| !row.is_solid()).count();
            let may_matter = width <= 2 * Rules::MAX_SIZE && count <= width;
            return run.rows.extend(may_matter.then_some(row));
        }
        let (last, is_other) = (run.solid().next_back(), width != run.width);
        let is_whole =
            last.map(Row::width) == Some(run.width) && run.solid.is_multiple_of(run.width);
        let is_over =
            run.rows.len() >= 2 * LONG_RUN || (is_whole && (is_other || run.solid >= LONG_RUN));
        if is_a_line(&row, name.is_some(), (run, self.in_list), sink) {
            self.end(sink);
            return self.offer_line(&row, name, sink);
        } else if is_other && run.is_labels() && (!self.in_list || run.solid == 1) {
            let label = last.filter(|_| run.solid == 1 && run.stretch == 0);
            self.stray = self.stray.take().or(last.filter(|_| self.in_list).map(stray));
            self.title = label.map(|row| row.text.clone()).or(self.title.take());
            self.run = Run::default();
        } else if is_over {
            self.end(sink);
        }
        let run = &mut self.run;
        match run.solid {
            0 => run.width = width,
            _ => run.longest_gap = run.longest_gap.max(run.gap),
        }
        (run.solid, run.gap) = (run.solid + 1, 0);
        run.rows.push(row);
    }

    /// Takes note of an empty line or a line of the frame, which may part rows, bands or grids.
    pub fn gap(&mut self, sink: &mut Sink) {
        let (start, run) = (self.run.stretch, &mut self.run);
        (run.stretch, run.gap) = (run.rows.len(), run.gap + 1);
        let fresh =
            run.rows[start..].iter().filter(|row| row.is_solid() || row.width() == run.width);
        let is_heading = run.solid == 1 && run.solid().all(|row| counts_up(row.cells()));
        let fresh = if is_heading { 0 } else { fresh.count() };
        run.heights.extend((fresh > 0).then_some(fresh));
        if self.broken_gap.take_if(|gap| run.gap > *gap).is_some() {
            return self.flush(sink);
        }
        // Where gaps part single rows, only a longer one ends a grid.
        let is_band = fresh > 1 && usual(run.heights.iter().copied()) > 1;
        if (!is_band && run.gap != run.longest_gap + 1) || run.width < 2 || run.is_labels() {
            return;
        }
        tighten(&mut run.rows);
        let (Run { rows, solid, heights, .. }, width) = (&self.run, self.run.usual_width());
        // Taking out spaces for blanks leaves a broken grid narrower than it is.
        let width = if width + 1 < self.run.width { self.run.width } else { width };
        // As many bands as a grid has are one grid, whatever rows they have lost or gained.
        let bands = heights.iter().copied().filter(|&rows| rows > 1 && width % rows == 0);
        let has_all_bands = bands.min().is_some_and(|rows| rows * heights.len() >= width);
        let is_whole = || *solid > width / 3 && grids(rows, |size| sink.allows_size(size)).is_ok();
        let are_rows = self.are_lines(&self.run, sink) == Some(false);
        let is_over = *solid > width && (fresh > 1 || !are_rows);
        if are_rows && is_over && fresh < *solid && heights[0].max(fresh) * 2 > width && !is_whole()
        {
            // The rows before the last gap are a broken grid, and those after it start afresh.
            let fresh = self.run.rows.split_off(start);
            self.flush(sink);
            fresh.into_iter().for_each(|row| self.push(row, None, sink));
            self.gap(sink);
        } else if is_over || (are_rows && ((has_all_bands && fresh > 1) || is_whole())) {
            let Run { gap, longest_gap, .. } = self.run;
            self.flush(sink);
            self.run.gap = gap;
            self.broken_gap = sink.pairing.is_unreadable.then_some(longest_gap.max(1));
        }
    }

    /// Whether the rows are one-line puzzles, unless their content leaves that open.
    fn are_lines(&self, run: &Run, sink: &Sink) -> Option<bool> {
        let width = run.usual_width();
        if sink.options.format == Format::Grid || sink.size() == Some(width) || !is_square(width) {
            return Some(false);
        }
        let count = |leaning| run.solid().filter(|row| row.leaning() == leaning).count();
        // One odd line in a list is a slip.
        let rows = Some(count(Leaning::Row)).filter(|&rows| rows > 1 || !self.in_list);
        let (puzzles, rows) = (count(Leaning::Puzzle), rows.unwrap_or(0));
        (puzzles + rows > 0).then_some(puzzles >= rows)
    }

    /// Hands in what has gathered.
    pub fn end(&mut self, sink: &mut Sink) {
        if self.run.stretch > 0 {
            self.gap(sink);
        }
        self.flush(sink);
        self.stray.take().into_iter().for_each(|error| sink.reject(error));
    }

    /// [`Self::end`] at the end of the input, where a count has no grid to stand above.
    pub fn finish(&mut self, sink: &mut Sink) {
        self.in_list |= self.run.is_labels() && self.run.solid().all(|row| !row.has_prose);
        self.end(sink);
    }

    fn flush(&mut self, sink: &mut Sink) {
        let (mut run, title) = (std::mem::take(&mut self.run), self.title.take());
        tighten(&mut run.rows);
        let Some(first) = run.solid().next() else { return };
        let (count, width) = (run.solid().count(), run.usual_width());
        let (are_lines, is_labels) = (self.are_lines(&run, sink), run.is_labels());
        let is_stray = count == 1 && (self.in_list || width > 12);
        if is_labels && sink.pairing.label.is_some() && width >= Rules::MIN_SIZE {
            sink.take_solution(first.line, first.board());
        } else if is_labels && !self.in_list && (first.has_prose || !is_remnant(&first.text)) {
            // It is a title, or the count of the lines that follow.
        } else if sink.held > 0 && width > 1 && is_map(&run.rows) {
            sink.refuse_rule(first.line, JIGSAW_MAP);
        } else if count > 2 && run.solid().all(|row| row.width() == 1) {
            let board = Board::of_cells(run.solid().flat_map(Row::cells), true);
            let mut draft = Draft::new(board, title.as_deref());
            // Nothing but their number would show that such lines were cut short.
            draft.rules.size = sink.size().or(Some(if count < 256 { 9 } else { count.isqrt() }));
            sink.offer_placed(first.line, draft, &|cell| run.solid().nth(cell)?.place(0));
        } else if are_lines.is_none() && count == width && !self.in_list {
            let (side, how) = (width.isqrt(), "--size, or with --format line or --format grid");
            let both = format!("{width} puzzles of {side}x{side} or one of {width}x{width}");
            sink.refuse(first.line, format!("these lines could be {both}; say which with {how}"));
        } else if are_lines != Some(false) || (is_stray && sink.options.format != Format::Grid) {
            run.solid().for_each(|row| self.offer_line(row, None, sink));
        } else {
            (self.in_list, self.stray) = (false, None);
            match grids(&run.rows, |size| sink.allows_size(size)) {
                Ok(grids) => offer_grids(grids, title, sink),
                Err((line, cause)) => sink.refuse(line, cause),
            }
        }
    }

    fn offer_line(&mut self, row: &Row, name: Option<&str>, sink: &mut Sink) {
        self.in_list = true;
        self.stray.take().into_iter().for_each(|error| sink.reject(error));
        let mut draft = Draft::new(row.board(), name);
        check_length(&mut draft, name.is_none(), sink);
        sink.offer_placed(row.line, draft, &|cell| row.place(cell));
    }
}

/// Whether a row is a whole puzzle, whatever comes after it.
fn is_a_line(row: &Row, is_named: bool, (run, in_list): (&Run, bool), sink: &Sink) -> bool {
    let (width, is_packed) = (row.width(), row.layout == Layout::Symbols);
    match (sink.options.format, sink.size()) {
        (Format::Line, _) => in_list || !row.is_label(),
        (Format::Grid, _) => false,
        _ if width > if is_packed { MAX_SYMBOL_SIZE } else { Rules::MAX_SIZE + 1 } => true,
        (_, Some(size)) => width >= size * size || (in_list && run.solid == 0 && width > 2 * size),
        _ if !is_square(width) || (run.solid > 1 && run.width == width) => false,
        _ => row.leaning() == Leaning::Puzzle || (is_named && row.leaning() == Leaning::Neither),
    }
}

/// Whether a short first line is what is left of a puzzle: no count has blanks or leading zeros.
fn is_remnant(text: &str) -> bool {
    text.starts_with(['0', ':', '.']) || text.strip_suffix('.').unwrap_or(text).contains('.')
}

fn stray(row: &Row) -> ReadError {
    not_a_puzzle(row.line, &row.text)
}

fn offer_grids(Grids(size, margin, rows): Grids, mut title: Option<String>, sink: &mut Sink) {
    let heading = title.clone();
    for rows in rows.chunks(size) {
        let cells = rows.iter().flat_map(|row| row.cells().skip(margin).take(size)).collect_vec();
        let is_apart = rows.iter().all(|row| row.layout != Layout::Symbols);
        let board = Board { side: Some(size), ..Board::of_cells(cells.iter().copied(), is_apart) };
        let mut draft = Draft::new(board, title.take().as_deref());
        // A `.pls` file is a Latin square, whose numbers mostly start at 0.
        if draft.name.take_if(|name| *name == format!("order {size}")).is_some() {
            draft.alphabet = (!cells.contains(&&*size.to_string())).then_some(Alphabet::FromZero);
            draft.rules.variants.push(Variant::Latin);
        }
        let has_usual_boxes = draft.rules.variants.is_empty() && sink.has_usual_boxes();
        let drawn = has_usual_boxes.then(|| drawn_boxes(rows, margin, heading.as_deref()));
        let sign = rows.iter().any(|row| row.has_sign()).then(|| SIGN.into());
        draft.board.flaw = draft.board.flaw.or(sign).or(drawn.flatten());
        let original = || Original { frame: Frame::Grid, ..Original::default() }.into();
        draft.original = sink.options.keep_fields.then(original);
        let place = |at: usize| rows.get(at / size)?.place(margin + at % size);
        sink.offer_placed(rows[0].line, draft, &place);
    }
}
