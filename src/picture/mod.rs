//! Pictures of puzzles, with their regions.

use itertools::Itertools;
use quick_xml::escape::escape;

use crate::model::{Cell, Digit, Grid, Puzzle, RegionKind, Rules};

/// The side of a cell, the space around a board, and the height of a line of its caption.
const CELL: usize = 48;
const MARGIN: usize = 16;
const CAPTION: usize = 22;
const BOARDS_ACROSS: usize = 3;
const INK: &str = "#111";
const SOLUTION_INK: &str = "#1f5fbf";
const TINTS: [&str; 6] = ["#e69f00", "#56b4e9", "#009e73", "#cc79a7", "#d55e00", "#0072b2"];

/// A puzzle to be drawn.
pub struct Figure<'a> {
    pub puzzle: &'a Puzzle,
    pub solution: Option<&'a Grid>,
    /// It must have no control codes.
    pub name: Option<String>,
    /// What stands for each digit.
    pub symbols: Vec<String>,
}

/// One SVG document with each puzzle.
pub fn sheet(puzzles: &[Figure]) -> String {
    let records = puzzles.iter();
    let side = records.clone().map(|record| record.puzzle.rules().size()).max().unwrap_or(0) * CELL;
    let caption_lines = records.map(|record| caption(record).len()).max().unwrap_or(0);
    let (across, down) = (side + 2 * MARGIN, side + 2 * MARGIN + caption_lines * CAPTION);
    let width = across * puzzles.len().min(BOARDS_ACROSS);
    let height = down * puzzles.len().div_ceil(BOARDS_ACROSS);
    let mut lines = vec![
        format!(
            r#"<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" viewBox="0 0 {width} {height}" font-family="Helvetica, Arial, sans-serif" text-anchor="middle">"#
        ),
        format!(r##"<rect width="{width}" height="{height}" fill="#fff"/>"##),
    ];
    for (index, record) in puzzles.iter().enumerate() {
        let (x, y) =
            (index % BOARDS_ACROSS * across + MARGIN, index / BOARDS_ACROSS * down + MARGIN);
        lines.push(format!(r#"<g transform="translate({x} {y})">"#));
        lines.extend(record.name.iter().map(|name| format!("<title>{}</title>", text(name))));
        draw_regions(record.puzzle.rules(), &mut lines);
        draw_lines(record.puzzle.rules(), &mut lines);
        draw_digits(record, record.solution, &mut lines);
        let side = record.puzzle.rules().size() * CELL;
        for (line, words) in (1..).zip(caption(record)) {
            lines.push(label((side / 2, side + line * CAPTION), 14, INK, &text(&words)));
        }
        lines.push("</g>".into());
    }
    lines.join("\n") + "\n</svg>\n"
}

/// The name, and the rules in words, since not every rule can be drawn.
fn caption(record: &Figure) -> Vec<String> {
    let rules = record.puzzle.rules();
    let room = rules.size() * CELL / 10;
    let name = record.name.as_ref().map(|name| match name.char_indices().nth(room) {
        Some((end, _)) => format!("{}…", &name[..end]),
        None => name.clone(),
    });
    let variants = &rules.spec().variants;
    name.into_iter().chain((!variants.is_empty()).then(|| variants.iter().join(", "))).collect()
}

fn text(words: &str) -> String {
    escape(words).into_owned()
}

fn label((x, y): (usize, usize), size: usize, ink: &str, content: &str) -> String {
    format!(r#"<text x="{x}" y="{y}" font-size="{size}" fill="{ink}">{content}</text>"#)
}

fn corner(rules: &Rules, cell: Cell) -> (usize, usize) {
    let (row, column) = rules.position(cell);
    (column * CELL, row * CELL)
}

/// Tints the windows and the listed regions. Cells carry the numbers of the latter, which may
/// overlap or be scattered.
fn draw_regions(rules: &Rules, lines: &mut Vec<String>) {
    for region in rules.regions() {
        let tint = match region.kind() {
            RegionKind::Window if region.number() <= 4 => "#777",
            RegionKind::Extra => TINTS[(region.number() - 1) % TINTS.len()],
            _ => continue,
        };
        let corners = region.cells().iter().map(|&cell| corner(rules, cell));
        let path = corners.map(|(x, y)| format!("M{x} {y}h{CELL}v{CELL}h-{CELL}z")).join("");
        lines.push(format!(r#"<path d="{path}" fill="{tint}" fill-opacity="0.25"/>"#));
    }
    for cell in rules.cells() {
        let regions = rules.regions_of(cell).iter().map(|&region| &rules.regions()[region]);
        let listed = regions.filter(|region| region.kind() == RegionKind::Extra);
        let (numbers, (x, y)) =
            (listed.map(|region| region.number()).join(" "), corner(rules, cell));
        if !numbers.is_empty() {
            lines.push(format!(
                r##"<text x="{}" y="{}" font-size="8" fill="#555" text-anchor="start">{numbers}</text>"##,
                x + 3,
                y + 10
            ));
        }
    }
}

fn draw_lines(rules: &Rules, lines: &mut Vec<String>) {
    let side = rules.size() * CELL;
    let mut stroke = |path: &str, ink: &str, width: usize| {
        lines.push(format!(
            r#"<path d="{path}" fill="none" stroke="{ink}" stroke-width="{width}" stroke-linecap="square"/>"#
        ));
    };
    if rules.regions().iter().any(|region| region.kind() == RegionKind::Diagonal) {
        stroke(&format!("M0 0L{side} {side}M{side} 0L0 {side}"), "#bbb", 2);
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

fn draw_digits(record: &Figure, solution: Option<&Grid>, lines: &mut Vec<String>) {
    let (puzzle, rules) = (record.puzzle, record.puzzle.rules());
    let symbol = |digit: Digit| record.symbols[digit.index()].clone();
    let large = if rules.size() < 100 { CELL * 5 / 8 } else { CELL / 2 };
    let marks_across = (rules.size() - 1).isqrt() + 1;
    let small = (CELL - 6) / marks_across;
    for cell in rules.cells() {
        let (x, y) = corner(rules, cell);
        let centre = (x + CELL / 2, y + CELL / 2 + large * 3 / 8);
        let solved = solution.map(|grid| grid.digit(cell));
        if let Some(given) = puzzle.given(cell) {
            lines.push(label(centre, large, INK, &symbol(given)));
        } else if puzzle.is_pencilmark() {
            for mark in puzzle.allowed(cell).iter() {
                let (down, across) = (mark.index() / marks_across, mark.index() % marks_across);
                let place = (x + 3 + across * small + small / 2, y + 1 + (down + 1) * small);
                let ink =
                    solved.map_or(INK, |digit| if digit == mark { SOLUTION_INK } else { "#bbb" });
                lines.push(label(place, small.min(14), ink, &symbol(mark)));
            }
        } else if let Some(digit) = solved {
            lines.push(label(centre, large, SOLUTION_INK, &symbol(digit)));
        }
    }
}
