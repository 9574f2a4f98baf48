//! Lines of HoDoKu's libraries: `:technique:digits:cells:deleted candidates:…`.
//!
//! Of a game in progress only the givens count, so deleted candidates are passed over, and so are
//! the digits that a `+` marks as placed.

use itertools::Itertools;

use super::board::{Board, is_board_word};
use super::sink::Draft;

/// The puzzle of a library line. `None` for any other line.
pub(super) fn from_line(line: u64, text: &str) -> Option<Draft> {
    let (technique, digits, cells) = text.trim().strip_prefix(':')?.split(':').next_tuple()?;
    if technique.len() > 12 || digits.len() > 12 {
        return None;
    }
    let mut parts = cells.split('+');
    let mut givens = parts.next()?.to_owned();
    // A dot beside zeros would leave open whether those are blanks.
    let blank = if cells.contains('0') { '0' } else { '.' };
    for part in parts {
        givens.push(blank);
        givens.push_str(part.strip_prefix(|c| matches!(c, '1'..='9'))?);
    }
    let board = match givens.chars().count() {
        81 => Board::of_symbols(&givens),
        count => Board::flawed(format!("the puzzle has {count} cells, not 81")),
    };
    is_board_word(&givens).then(|| Draft::new(line, board))
}
