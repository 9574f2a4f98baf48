//! Pictures of puzzles as SVG, with their rules drawn as setters draw them.

mod board;
mod canvas;
mod rules;

use itertools::Itertools;

use crate::model::{Grid, Puzzle, Rule};
use canvas::{CELL, Canvas, INK};

/// The space around a board, and the height of a line of its caption.
const MARGIN: usize = 16;
const CAPTION: usize = 22;
const BOARDS_ACROSS: usize = 3;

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
pub fn sheet(figures: &[Figure]) -> String {
    let boards = figures.iter().map(|figure| figure.puzzle.rules());
    let is_outside =
        |rule: &Rule, size| rule.places().iter().any(|place| place.cell(size).is_none());
    let has_clues_outside =
        boards.clone().any(|it| it.spec().rules.iter().any(|rule| is_outside(rule, it.size())));
    let margin = if has_clues_outside { CELL } else { MARGIN };
    let side = boards.map(|rules| rules.size()).max().unwrap_or(0) * CELL;
    let caption_lines = figures.iter().map(|figure| caption(figure).len()).max().unwrap_or(0);
    let (across, down) = (side + 2 * margin, side + margin + margin + caption_lines * CAPTION);
    let width = across * figures.len().min(BOARDS_ACROSS);
    let height = down * figures.len().div_ceil(BOARDS_ACROSS);
    let mut canvas = Canvas::default();
    canvas.push(format!(
        r#"<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" viewBox="0 0 {width} {height}" font-family="Helvetica, Arial, sans-serif" text-anchor="middle">"#
    ));
    canvas.push(format!(r##"<rect width="{width}" height="{height}" fill="#fff"/>"##));
    for (index, figure) in figures.iter().enumerate() {
        let (x, y) =
            (index % BOARDS_ACROSS * across + margin, index / BOARDS_ACROSS * down + margin);
        canvas.push(format!(r#"<g transform="translate({x} {y})">"#));
        figure.name.iter().for_each(|name| canvas.title(name));
        let rules = figure.puzzle.rules();
        board::draw_regions(rules, &mut canvas);
        rules.spec().rules.iter().for_each(|rule| rules::draw_under(rule, rules, &mut canvas));
        board::draw_lines(rules, &mut canvas);
        rules
            .spec()
            .rules
            .iter()
            .for_each(|rule| rules::draw_over(rule, &figure.symbols, &mut canvas));
        board::draw_digits(figure.puzzle, figure.solution, &figure.symbols, &mut canvas);
        let side = rules.size() * CELL;
        for (line, words) in (1..).zip(caption(figure)) {
            let down = side + margin - MARGIN + line * CAPTION - 5;
            canvas.text((side as f32 / 2.0, down as f32), 14.0, INK, &words);
        }
        canvas.push("</g>".into());
    }
    canvas.push("</svg>".into());
    canvas.finish()
}

/// The name, and the rules in words, since not every rule can be drawn or told from its look.
fn caption(figure: &Figure) -> Vec<String> {
    let spec = figure.puzzle.rules().spec();
    let room = figure.puzzle.rules().size() * CELL / 8;
    let name = figure.name.as_ref().map(|name| match name.char_indices().nth(room * 4 / 5) {
        Some((end, _)) => format!("{}…", &name[..end]),
        None => name.clone(),
    });
    let kinds = spec
        .variants
        .iter()
        .map(|it| it.to_string())
        .chain(spec.rules.iter().map(rules::kind).unique());
    let fill = |line: String, kind: String| match line.len() + kind.len() < room {
        true => Ok(format!("{line}, {kind}")),
        false => Err((line + ",", kind)),
    };
    name.into_iter().chain(kinds.coalesce(fill)).collect()
}
