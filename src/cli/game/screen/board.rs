//! Drawing the board. Lines run between boxes or jigsaw pieces, and other drawn regions are shaded.

use itertools::iproduct;
use ratatui::layout::Size;
use ratatui::style::{Color, Style, Stylize};
use ratatui::text::{Line, Span};

use crate::cli::game::Reply;
use crate::cli::game::state::{Game, Square};
use cluesat::model::{Cell, DigitSet, RegionKind, Rules};

/// Indexed by a bit each for a line that goes up, down, left and right.
const JUNCTIONS: [&str; 16] =
    [" ", "╵", "╷", "│", "╴", "┘", "┐", "┤", "╶", "└", "┌", "├", "─", "┴", "┬", "┼"];
const PENCILMARKS: [char; 9] = ['¹', '²', '³', '⁴', '⁵', '⁶', '⁷', '⁸', '⁹'];
/// Stands for pencilmarks that have no room.
const MORE: char = '⁺';

/// One way to lay a board out.
#[derive(Clone, Copy)]
pub struct BoardLayout<'r> {
    rules: &'r Rules,
    cell_width: usize,
    /// Whether there is a gap between all rows, and not only where a line runs.
    is_airy: bool,
}

impl<'r> BoardLayout<'r> {
    /// Every layout, from the roomiest to the tightest.
    pub fn all(rules: &'r Rules) -> impl Iterator<Item = Self> {
        let figures = figures(rules);
        iproduct!([figures + 4, figures + 2, figures + 1, figures], [true, false])
            .map(move |(cell_width, is_airy)| Self { rules, cell_width, is_airy })
    }

    pub fn size(self) -> Size {
        let size = self.rules.size();
        let width = figures(self.rules) + 1 + size * (self.cell_width + 1) + 1;
        let height = 1 + size + (0..=size).filter(|&row| self.has_gap_above(row)).count();
        Size::new(width as u16, height as u16)
    }

    /// The board, with the cells of the last reply picked out.
    pub fn lines(self, game: &Game, reply: Option<&Reply>) -> Vec<Line<'static>> {
        let (size, width, margin) = (self.rules.size(), self.cell_width, figures(self.rules));
        let label = |text: String| Span::raw(format!("{text:>margin$} ")).dim();
        let numbers =
            (1..=size).map(|column| Span::raw(format!(" {}", self.centred(column))).dim());
        let mut lines = vec![Line::from_iter([label(String::new())].into_iter().chain(numbers))];
        for row in 0..=size {
            if self.has_gap_above(row) {
                let mut line = Line::from(label(String::new()));
                for column in 0..=size {
                    line.push_span(self.junction(row, column));
                    let stroke = if self.has_line_above(row, column) { "─" } else { " " };
                    line.push_span(stroke.repeat(if column < size { width } else { 0 }));
                }
                lines.push(line);
            }
            if row < size {
                let mut line = Line::from(label((row + 1).to_string()));
                for column in 0..size {
                    line.push_span(if self.has_line_left(row, column) { "│" } else { " " });
                    line.push_span(self.cell(game, self.rules.cell_at(row, column), reply));
                }
                line.push_span("│");
                lines.push(line);
            }
        }
        lines
    }

    fn cell(self, game: &Game, cell: Cell, reply: Option<&Reply>) -> Span<'static> {
        let mut span = match game.square(cell) {
            Square::Clue(digit) => Span::raw(self.centred(digit)).bold(),
            Square::Written(digit) => Span::raw(self.centred(digit)).cyan(),
            Square::Open(DigitSet::EMPTY) if self.is_shaded(cell) => Span::raw(self.centred('◦')),
            Square::Open(DigitSet::EMPTY) => Span::raw(self.centred('·')),
            Square::Open(marks) => {
                Span::raw(format!("{:^1$}", self.pencilmarks(marks), self.cell_width))
            }
        };
        if self.is_shaded(cell) {
            span = span.on_dark_gray();
        }
        // Underlining shows where colours do not.
        let picked = Style::new().underlined().fg(Color::Black);
        span = match reply {
            Some(Err(refusal)) if refusal.cells.contains(&cell) => {
                span.patch_style(picked).on_light_red()
            }
            Some(Ok(hint)) if hint.cells.contains(&cell) => {
                span.patch_style(picked).on_light_yellow()
            }
            _ => span,
        };
        if cell == game.cursor && !game.is_won() { span.reversed() } else { span }
    }

    fn centred(self, number: impl ToString) -> String {
        let aligned = format!("{:>1$}", number.to_string(), figures(self.rules));
        format!("{aligned:^0$}", self.cell_width)
    }

    fn pencilmarks(self, marks: DigitSet) -> String {
        let room = if self.rules.size() > PENCILMARKS.len() { 0 } else { self.cell_width };
        let symbols = marks.iter().map(|digit| PENCILMARKS[digit.index()]);
        if marks.len() <= room {
            return symbols.collect();
        }
        symbols.take(room.saturating_sub(1)).chain([MORE]).collect()
    }

    fn is_shaded(self, cell: Cell) -> bool {
        self.rules.regions_of(cell).iter().any(|&region| {
            let region = &self.rules.regions()[region];
            match region.kind() {
                RegionKind::Diagonal | RegionKind::Extra => true,
                RegionKind::Window => region.number() <= 4,
                _ => false,
            }
        })
    }

    /// `None` off the board, and otherwise the cell's box or piece, if the rules have them.
    fn area(self, row: usize, column: usize) -> Option<Option<usize>> {
        let rules = self.rules;
        let is_outlined = |&region: &usize| {
            matches!(rules.regions()[region].kind(), RegionKind::Box | RegionKind::Piece)
        };
        (row.max(column) < rules.size())
            .then(|| rules.regions_of(rules.cell_at(row, column)).iter().copied().find(is_outlined))
    }

    fn has_line_above(self, row: usize, column: usize) -> bool {
        self.area(row.wrapping_sub(1), column) != self.area(row, column)
    }

    fn has_line_left(self, row: usize, column: usize) -> bool {
        self.area(row, column.wrapping_sub(1)) != self.area(row, column)
    }

    fn has_gap_above(self, row: usize) -> bool {
        self.is_airy || (0..self.rules.size()).any(|column| self.has_line_above(row, column))
    }

    /// What is drawn at the top left corner of a cell.
    fn junction(self, row: usize, column: usize) -> &'static str {
        let arms = [
            self.has_line_left(row.wrapping_sub(1), column),
            self.has_line_left(row, column),
            self.has_line_above(row, column.wrapping_sub(1)),
            self.has_line_above(row, column),
        ];
        JUNCTIONS[arms.into_iter().rfold(0, |bits, arm| bits << 1 | usize::from(arm))]
    }
}

/// The length of the longest number.
fn figures(rules: &Rules) -> usize {
    rules.size().ilog10() as usize + 1
}
