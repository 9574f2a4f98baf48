//! The board in one field of a record.

use itertools::Itertools;

use super::board::{Board, is_board_word, is_number, is_spreadsheet_number, is_square};
use super::grid::rows_of_cells;
use super::literal;
use super::row::{Layout, Row};
use super::tidy::tidy;
use crate::model::Rules;

/// The board that a field holds, sound or damaged: on one line, in rows, or as an array.
pub fn board_in(text: &str) -> Option<Board> {
    if text.len() < 16 && !is_spreadsheet_number(text.trim()) {
        return None;
    }
    let array = text.trim_end().ends_with([']', '}', ')']).then(|| literal::board(text)).flatten();
    if array.is_some() || text.trim_start().starts_with(['[', '{']) {
        return array;
    }
    let text = tidy(text);
    let text = text.trim().trim_start_matches('=').trim_matches(['"', '\'']);
    // A program that took the board for a number may have added a fraction.
    let whole = text.strip_suffix(".0").filter(|whole| is_number(whole) && is_square(whole.len()));
    let text = whole.unwrap_or(text);
    let kept = text.trim_end_matches('0').len();
    if text.len() == 81 && (10..=15).contains(&kept) && is_number(text) && !text.starts_with('0') {
        let cause = "a spreadsheet has rounded the board to 15 digits; if the rest is meant to be \
                     blank, write it with dots";
        return Some(Board::flawed(cause.into()));
    }
    let is_parted = text.bytes().fold(false, |any, byte| any | b" \t\n,;|/".contains(&byte));
    if is_spreadsheet_number(text) || (!is_parted && is_board_word(text)) {
        return Some(Board::of_symbols(text));
    }
    let lines = text.lines().take(2 * Rules::MAX_SIZE + 2);
    let row = |line| Row::parse(0, line).filter(|row| !row.has_prose);
    let rows: Vec<Row> = lines.map(row).collect::<Option<_>>()?;
    let width = rows.iter().find(|row| row.is_solid())?.width();
    let parts = rows_of_cells(&rows, width).map(|row| row.cells().collect_vec()).collect_vec();
    let apart = rows.iter().all(|row| row.layout != Layout::Symbols || !row.is_solid());
    (parts.iter().map(Vec::len).sum::<usize>() >= 16).then(|| match &parts[..] {
        [line] => Board::of_cells(line.iter().copied(), apart),
        _ => Board::of_rows(&parts, apart),
    })
}
