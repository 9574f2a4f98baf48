//! The words of a line that are boards.

use itertools::Itertools;

use crate::model::alphabet::MAX_SYMBOL_SIZE;
use crate::notation::{is_board_word, is_number};

pub fn is_separator(c: char) -> bool {
    !c.is_ascii_digit() && c != '.' && " \t,;:|\"'=&/()[]{}".contains(c)
}

/// The words of a tidy line that are boards, unless the only one is short enough to be a row.
pub fn board_words(text: &str) -> Vec<&str> {
    let words = text.split(is_separator).filter(|word| !word.is_empty()).collect_vec();
    let is_board = |word: &&str| match word.len() {
        16..=MAX_SYMBOL_SIZE if words.len() == 1 && !word.contains("E+") => false,
        64.. if words.len() == 1 && word.contains(char::is_alphanumeric) => true,
        _ => is_board_word(word),
    };
    let whole = (words.len() > 1).then(|| parted(text)).flatten();
    whole.map_or_else(|| words.iter().copied().filter(is_board).collect(), |board| vec![board])
}

/// A board with separators in it: numbers with commas between them on one too large for symbols,
/// N words of N symbols, or 81 symbols in a few long pieces.
fn parted(text: &str) -> Option<&str> {
    let (words, least) =
        (text.split_ascii_whitespace().collect_vec(), (MAX_SYMBOL_SIZE + 1).pow(2));
    let numbered = words.iter().find(|it| it.len() >= least && it.split(',').count() >= least);
    let lengths = words.iter().map(|word| word.len());
    let is_sorted = || words.iter().all(|word| word.as_bytes().is_sorted());
    let is_rows = words.len() >= 16 && lengths.clone().all(|n| n == words.len()) && !is_sorted();
    let is_rating = |word: &&str| word.len() <= 6 && word.split('.').all(is_number);
    let is_pieces =
        words.len() > 1 && lengths.clone().sum::<usize>() == 81 && lengths.max() >= Some(16);
    let is_pieces =
        is_pieces && ![words.first(), words.last()].into_iter().flatten().any(is_rating);
    let is_whole = is_rows || (is_pieces && is_board_word(&words.concat()));
    numbered.copied().or(is_whole.then(|| text.trim()))
}
