//! A line that holds a whole puzzle, perhaps among a hash, a rating and a solution.

use std::ops::Range;

use itertools::Itertools;

use super::row::spans;
use crate::format::alphabet::{MAX_SYMBOL_SIZE, is_blank};
use crate::format::board::{Board, is_board_word, is_number, is_spreadsheet_number};
use crate::format::error::Fault;
use crate::format::header::{Header, stated_board};
use crate::format::sink::{Draft, Sink};

fn is_separator(c: char) -> bool {
    matches!(
        c,
        ' ' | '\t' | ',' | ';' | ':' | '|' | '"' | '\'' | '=' | '&' | '/' | '(' | ')' | '[' | ']'
    )
}

/// The boards in a tidy line, each with its place.
pub(super) struct Words<'a> {
    text: &'a str,
    boards: Vec<(Range<usize>, Board)>,
}

impl<'a> Words<'a> {
    /// `None` if the line has no board, or only a word short enough to be a row of a grid.
    pub fn find(text: &'a str) -> Option<Self> {
        if let Some(board) = numbered(text).or_else(|| parted(text)) {
            return Some(Self { text, boards: vec![board] });
        }
        let words = spans(text, is_separator).collect_vec();
        let is_alone = words.len() == 1;
        let is_board = |word: &str| match word.len() {
            _ if is_spreadsheet_number(word) => true,
            ..=MAX_SYMBOL_SIZE if is_alone => false,
            64.. if is_alone && word.contains(char::is_alphanumeric) => true,
            _ => is_board_word(word),
        };
        let words = words.into_iter().filter(|word| is_board(&text[word.clone()]));
        let boards = words.map(|word| (word.clone(), Board::of_symbols(&text[word]))).collect_vec();
        (!boards.is_empty()).then_some(Self { text, boards })
    }

    /// Whether the words are better read as the groups of a row of pencilmarks.
    pub fn could_be_groups(&self) -> bool {
        self.boards
            .iter()
            .all(|(_, board)| board.cell_count <= MAX_SYMBOL_SIZE && !board.text.contains('.'))
            || self.text.contains('(')
    }

    /// Hands in the puzzle. `comment` is the text after a `#`.
    pub fn offer(mut self, line: u64, comment: Option<&str>, sink: &mut Sink) {
        let lead = self.text[..self.boards[0].0.start].trim_matches(is_separator);
        let (place, board) = match self.choose() {
            Ok(index) => self.boards.remove(index),
            Err(cause) => return sink.reject(Fault::at(line, cause)),
        };
        let cells = board.implied_size(false).map_or(0, |size| size * size);
        let is_near = |(_, other): &(_, Board)| {
            other.cell_count * 2 >= cells && other.cell_count < cells + cells / 2
        };
        let solution = match self.boards.iter().position(is_near) {
            Some(index) => Some(self.boards.swap_remove(index).1),
            None => remnant(&self.text[place.end..], sink.had_solution),
        };
        if solution.as_ref().is_some_and(Board::is_jigsaw_map) {
            let cause = "the line has a jigsaw map beside the puzzle; state it in a rules file";
            if sink.options.rules.jigsaw.is_empty() {
                return sink.reject(Fault::at(line, cause));
            }
        }
        let is_in_one_piece = board.cell_count == self.text[place.clone()].chars().count();
        let solution = solution.filter(|solution| !solution.is_jigsaw_map());
        let (solution, comment) = match comment.and_then(Header::after_hash) {
            Some(Header::Solution(text)) if solution.is_none() => (Some(stated_board(text)), None),
            _ => (solution, comment),
        };
        let draft = Draft { solution, is_remarked: comment.is_some(), ..Draft::new(line, board) };
        let draft = draft.named(comment.or(Some(lead)));
        let column = |cell| self.text[..place.start].chars().count() + cell;
        sink.offer_placed(draft, |cell| is_in_one_piece.then(|| (line, column(cell))));
    }

    /// The place among the boards of the one that is the puzzle.
    fn choose(&self) -> Result<usize, &'static str> {
        let boards = self.boards.iter().map(|(_, board)| board).enumerate();
        if self.boards.len() == 1 {
            return Ok(0);
        }
        let longest = boards
            .clone()
            .filter(|(_, board)| board.is_whole())
            .map(|(_, board)| board.cell_count)
            .max();
        let is_hash = |board: &Board| {
            !board.is_whole()
                && board.text.bytes().all(|byte| byte.is_ascii_hexdigit())
                && !is_number(&board.text)
        };
        let rivals = boards
            .clone()
            .filter(|(_, board)| board.cell_count * 2 >= longest.unwrap_or(0) && !is_hash(board));
        let (full, open): (Vec<_>, Vec<_>) = rivals.partition(|(_, board)| board.is_full());
        match open[..] {
            [(index, _)] => Ok(index),
            [] => {
                // A solution must not stand in for a puzzle that is damaged.
                let flawed = boards.clone().find(|(_, board)| board.flaw.is_some());
                Ok(flawed.or(full.first().copied()).map_or(0, |(index, _)| index))
            }
            [(first, board), ..] if board.flaw.is_some() => Ok(first),
            _ => {
                // A board with hardly a blank is a solution with a slip.
                let is_puzzle =
                    |board: &Board| board.text.matches(['0', '.']).count() * 16 > board.cell_count;
                let puzzle = open.iter().filter(|(_, board)| is_puzzle(board)).exactly_one();
                puzzle
                    .map(|&(index, _)| index)
                    .map_err(|_| "the line holds more than one puzzle; choose one with --column")
            }
        }
    }
}

/// What is left of a solution in the text after a puzzle. A short number counts only if one `is_due`.
fn remnant(trailer: &str, is_due: bool) -> Option<Board> {
    let mut words = trailer.split(is_separator).filter(|word| !word.is_empty()).enumerate();
    let (_, word) = words.find(|&(index, word)| {
        let least = if is_due && index == 0 { 4 } else { 16 };
        is_spreadsheet_number(word)
            || (is_number(word) && !word.contains('0') && word.len() >= least)
    })?;
    Some(Board::of_symbols(word))
}

/// A board too large for symbols: numbers with commas between them, perhaps with words after.
fn numbered(text: &str) -> Option<(Range<usize>, Board)> {
    let least = (MAX_SYMBOL_SIZE + 1).pow(2);
    if text.len() < least {
        return None;
    }
    let word = spans(text, |c| c == ' ' || c == '\t')
        .find(|word| text[word.clone()].matches(',').count() >= least - 1)?;
    Some((word.clone(), Board::of_cells(text[word].split(','), true)))
}

/// A board with spaces in it: N words of N symbols, or 81 symbols in a few long pieces.
fn parted(text: &str) -> Option<(Range<usize>, Board)> {
    if !text.trim().contains(' ') {
        return None;
    }
    let words = text.split_whitespace().collect_vec();
    let is_rating = |word: &str| word.len() <= 6 && word.split('.').all(is_number);
    let is_plain = |byte: u8| byte.is_ascii_digit() || is_blank(byte);
    let is_rows = words.len() >= 16
        && words.iter().all(|word| word.len() == words.len())
        && !words.iter().all(|word| word.as_bytes().is_sorted());
    let is_pieces = words.iter().map(|word| word.len()).sum::<usize>() == 81
        && words.iter().all(|word| word.bytes().all(is_plain))
        && words.iter().any(|word| word.len() >= 16)
        && !is_rating(words[0])
        && !is_rating(words[words.len() - 1]);
    (is_rows || is_pieces).then(|| (0..text.len(), Board::of_symbols(&words.concat())))
}
