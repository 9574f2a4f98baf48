//! The board itself: its regions, its lines and its digits.

use itertools::Itertools;

use super::canvas::{CELL, Canvas, INK, SIDE, TINTS, centre};
use crate::model::{Cell, Digit, Grid, Place, Puzzle, Region, RegionKind, Rules};

const SOLUTION_INK: &str = "#1f5fbf";

fn corner(rules: &Rules, cell: Cell) -> (usize, usize) {
    let (row, column) = rules.position(cell);
    (column * CELL, row * CELL)
}

/// Tints the windows and the listed regions. Cells carry the numbers of the latter, which may
/// overlap or be scattered.
pub fn draw_regions(rules: &Rules, canvas: &mut Canvas) {
    for region in rules.regions() {
        let tint = match region.kind() {
            RegionKind::Window if region.number() <= 4 => "#777",
            RegionKind::Extra if slope(rules, region).is_none() => {
                TINTS[(region.number() - 1) % TINTS.len()]
            }
            _ => continue,
        };
        let corners = region.cells().iter().map(|&cell| corner(rules, cell));
        let path = corners.map(|(x, y)| format!("M{x} {y}h{CELL}v{CELL}h-{CELL}z")).join("");
        canvas.push(format!(r#"<path d="{path}" fill="{tint}" fill-opacity="0.25"/>"#));
    }
    for cell in rules.cells() {
        let regions = rules.regions_of(cell).iter().map(|&region| &rules.regions()[region]);
        let listed = regions
            .filter(|region| region.kind() == RegionKind::Extra && slope(rules, region).is_none());
        let (numbers, (x, y)) =
            (listed.map(|region| region.number()).join(" "), corner(rules, cell));
        if !numbers.is_empty() {
            canvas.push(format!(
                r##"<text x="{}" y="{}" font-size="8" fill="#555" text-anchor="start">{numbers}</text>"##,
                x + 3,
                y + 10
            ));
        }
    }
}

pub fn draw_lines(rules: &Rules, canvas: &mut Canvas) {
    let side = rules.size() * CELL;
    let mut stroke = |path: &str, ink, width: u8| {
        canvas.stroke(path, ink, width.into(), r#"stroke-linecap="square""#)
    };
    let may_be_diagonal =
        |region: &&Region| matches!(region.kind(), RegionKind::Diagonal | RegionKind::Extra);
    for is_rising in
        rules.regions().iter().filter(may_be_diagonal).filter_map(|region| slope(rules, region))
    {
        stroke(
            &if is_rising { format!("M{side} 0L0 {side}") } else { format!("M0 0L{side} {side}") },
            "#7fb8e0",
            2,
        );
    }
    let inner = (CELL..side).step_by(CELL);
    stroke(&inner.map(|at| format!("M{at} 0v{side}M0 {at}h{side}")).join(""), "#999", 1);

    let piece = |row, column| {
        let is_piece = |&&region: &&usize| {
            matches!(rules.regions()[region].kind(), RegionKind::Box | RegionKind::Piece)
        };
        rules.regions_of(rules.cell_at(row, column)).iter().find(is_piece)
    };
    let mut walls = format!("M0 0h{side}v{side}h-{side}z");
    for cell in rules.cells() {
        let ((row, column), (x, y)) = (rules.position(cell), corner(rules, cell));
        if column > 0 && piece(row, column) != piece(row, column - 1) {
            walls += &format!("M{x} {y}v{CELL}");
        }
        if row > 0 && piece(row, column) != piece(row - 1, column) {
            walls += &format!("M{x} {y}h{CELL}");
        }
    }
    stroke(&walls, INK, 3);
}

/// Whether a listed region is the rising diagonal or the falling one, if it is either.
fn slope(rules: &Rules, region: &Region) -> Option<bool> {
    let places = region.cells().iter().map(|&cell| rules.position(cell));
    let is_on = |is_rising| {
        places
            .clone()
            .all(|(row, column)| row == if is_rising { rules.size() - 1 - column } else { column })
    };
    [true, false].into_iter().find(|&is_rising| rules.is_full(region) && is_on(is_rising))
}

pub fn draw_digits(
    puzzle: &Puzzle,
    solution: Option<&Grid>,
    symbols: &[String],
    canvas: &mut Canvas,
) {
    let (rules, symbol) = (puzzle.rules(), |digit: Digit| &symbols[digit.index()]);
    let large = if rules.size() < 100 { SIDE * 5.0 / 8.0 } else { SIDE / 2.0 };
    let marks_across = (rules.size() - 1).isqrt() + 1;
    let small = ((CELL - 6) / marks_across) as f32;
    // Among a setter's few marked cells, the others are plainly empty.
    let has_open_cells =
        rules.cells().filter(|&cell| puzzle.allowed(cell) == rules.all_digits()).count() * 2
            > rules.cell_count();
    for cell in rules.cells() {
        let (middle, allowed) = (centre(Place::of(rules.size(), cell)), puzzle.allowed(cell));
        let solved = solution.map(|grid| grid.digit(cell));
        if let Some(given) = puzzle.given(cell) {
            canvas.text(middle, large, INK, symbol(given));
        } else if puzzle.is_pencilmark() && !(has_open_cells && allowed == rules.all_digits()) {
            for mark in allowed.iter() {
                let offset = |place: usize| 3.0 - SIDE / 2.0 + (place as f32 + 0.5) * small;
                let (down, across) = (mark.index() / marks_across, mark.index() % marks_across);
                let ink =
                    solved.map_or(INK, |digit| if digit == mark { SOLUTION_INK } else { "#bbb" });
                canvas.text(
                    (middle.0 + offset(across), middle.1 + offset(down)),
                    small.min(14.0),
                    ink,
                    symbol(mark),
                );
            }
        } else if let Some(digit) = solved {
            canvas.text(middle, large, SOLUTION_INK, symbol(digit));
        }
    }
}
