//! Lines that any format may have between its records: comments, and what they say of the boards.

use super::words::board_words;
use crate::format::ReadError;
use crate::format::draft::{Sink, rules_in};
use crate::notation::{Board, board_in, has_hash_blanks, is_number, pattern, quoted};

/// qqwing's figures, verdicts and steps, which no puzzle is named by.
const REMARK: &str = r"^(Number of .*: \d+|Time: .* milliseconds|The solution to the puzzle is unique\.|There .* solutions to the puzzle\.|Puzzle (is not possible|has no solution)\.|\d+ puzzles? .* in .*|\d+\. Round: .*)$";

/// The heading of a column of numbers, and what a spreadsheet writes for a value that it has lost.
const FIELD: &str = r"^#([,;]|(N/A|DIV/0!|NAME\?|NUM!|REF!|VALUE!)($|[,;\t]))";
const NUMBER: &str = r"^[A-Za-z_-]{0,8}\d{1,8}\.?[ \t,;:|)]";

pub fn is_remark(text: &str) -> bool {
    let has_word = text.len() < 160 && text.contains(' ') && text.contains(['e', 'o']);
    has_word && pattern!(REMARK).is_match(text.trim())
}

pub fn is_comment(text: &str) -> bool {
    let text = text.trim_start_matches([' ', '\t', '\u{feff}']);
    let is_field = || !text.starts_with("# ") && pattern!(FIELD).is_match(text);
    let is_content = || is_field() || has_hash_blanks(text) || has_number(text);
    ["//", "%", "```"].iter().any(|it| text.starts_with(it))
        || (text.starts_with('#') && !is_content())
}

/// Whether the first `#` of a line numbers the board after it, as in `Puzzle #3: 53..7…`.
pub fn has_number(text: &str) -> bool {
    let mut parts = text.split('#');
    let (before, after) = (parts.next().unwrap_or_default(), parts.next().unwrap_or_default());
    let after = if before.is_empty() { after } else { after.trim_start() };
    let may_be = after.len() > 17 && board_words(before).is_empty();
    may_be && pattern!(NUMBER).is_match(after) && !board_words(after).is_empty()
}

pub fn not_a_puzzle(line: u64, text: &str) -> ReadError {
    ReadError::at(line, format!("{} is not a puzzle; a comment starts with #", quoted(text.trim())))
}

/// The key and the value of a comment such as `# rules: x`.
pub fn header(comment: &str) -> Option<(&'static str, &str)> {
    let (key, value) = comment.split_once('#')?.1.split_once(':')?;
    let mut keys = ["rules", "variant", "alphabet", "name", "solution"].into_iter();
    Some((keys.find(|known| key.trim().eq_ignore_ascii_case(known))?, value.trim()))
}

/// The board, sound or damaged, of a comment such as `# solution: 1849…`.
pub fn stated_solution(comment: &str) -> Option<Board> {
    let (_, value) = header(comment).filter(|(key, _)| *key == "solution")?;
    board_in(value).or_else(|| is_number(value).then(|| Board::of_symbols(value)))
}

/// Heeds what a comment line says.
pub fn heed(line: u64, comment: &str, sink: &mut Sink) {
    let has_jigsaw = !sink.options.rules.jigsaw.is_empty();
    match (header(comment), stated_solution(comment)) {
        (_, Some(board)) => sink.take_solution(line, board),
        (Some(("rules" | "variant", it)), _) => sink.set_rules(line, rules_in(it, has_jigsaw)),
        (Some(("alphabet", it)), _) => {
            sink.next_alphabet = it.parse().map_err(|e| sink.refuse(line, e)).ok()
        }
        (Some(("name", name)), _) => sink.next_name = (!name.is_empty()).then(|| name.into()),
        _ => drop(sink.pairing.heed(comment)),
    }
}
