//! Puzzles in the formats of setters' programs, as drafts.

use itertools::Itertools;

use super::sink::Draft;
use crate::format::cells::board::{Board, is_board_word};
use crate::format::options::{Format, ReadOptions};
use crate::model::DigitSet;
use crate::setters::{Program, Setting};

/// The puzzle of a link, an id or a document. `None` for other text, unless `format` asks for one.
pub fn imported(
    line: u64,
    text: &str,
    format: Format,
    options: &ReadOptions,
) -> Option<Result<Draft, String>> {
    let (text, skipped) = (text.trim(), &options.skip_fields);
    // A label such as `9x9:` before a board makes no game id.
    let is_labelled =
        |(_, board): (&str, &str)| !board.contains(['_', ':', ',']) && is_board_word(board);
    let own = || {
        Program::of(text)
            .filter(|&it| it != Program::Solo || !text.split_once(':').is_some_and(is_labelled))
    };
    Some(format.program().or_else(own)?.read(text, skipped).map(|setting| draft(line, setting)))
}

fn draft(line: u64, Setting { rules, allowed, title, solution }: Setting) -> Draft {
    let size = allowed.len().isqrt();
    let has_marks = allowed.iter().any(|digits| ![1, size].contains(&digits.len()));
    let cell = |digits: &DigitSet| match digits.single() {
        _ if has_marks => format!("({})", digits.iter().map(|digit| format!("{digit}+")).join("")),
        given => given.map_or(".".into(), |digit| digit.to_string()),
    };
    let board = |cells: Vec<String>| Board::of_cells(cells.iter().map(String::as_str), true);
    let puzzle = board(allowed.iter().map(cell).collect()).with_side(size);
    let solution = (!solution.is_empty()).then(|| board(solution));
    Draft { rules, solution, ..Draft::new(line, puzzle) }.named(title.as_deref())
}
