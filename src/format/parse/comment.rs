//! Lines that any format may have between its records: comments, and what they say of the boards.

use crate::format::cells::board::{Board, is_number};
use crate::format::cells::field::board_in;
use crate::format::draft::pairing::Label;
use crate::format::draft::sink::Sink;
use crate::format::draft::stated::rules_in;

pub fn is_comment(text: &str) -> bool {
    let text = text.trim_start_matches([' ', '\t', '\u{feff}']);
    // A lone `#` is the usual heading of a column of numbers.
    let is_heading = matches!(text.as_bytes(), [b'#', b',' | b';', ..]);
    !is_heading && ["#", "//", "%", "```"].iter().any(|mark| text.starts_with(mark))
}

/// The key and the value of a comment such as `# rules: x`, which is taken without its `#`.
fn header(text: &str) -> Option<(&'static str, &str)> {
    let (key, value) = text.split_once(':')?;
    let mut keys = ["rules", "variant", "alphabet", "name", "solution"].into_iter();
    Some((keys.find(|known| key.trim().eq_ignore_ascii_case(known))?, value.trim()))
}

pub fn is_header(comment: &str) -> bool {
    comment.split_once('#').is_some_and(|(_, text)| header(text).is_some())
}

/// The board, sound or damaged, of a text such as `solution: 1849…`.
pub fn stated_solution(text: &str) -> Option<Board> {
    let (_, value) = header(text).filter(|(key, _)| *key == "solution")?;
    board_in(value).or_else(|| is_number(value).then(|| Board::of_symbols(value)))
}

/// Heeds what a comment line says.
pub fn heed(line: u64, comment: &str, sink: &mut Sink) {
    let text = comment.split_once('#').map_or("", |(_, text)| text);
    match header(text) {
        Some(("rules" | "variant", rules)) => {
            sink.set_rules(line, rules_in(rules, !sink.options.rules.jigsaw.is_empty()));
        }
        Some(("alphabet", name)) => match name.parse() {
            Ok(alphabet) => sink.next_alphabet = Some(alphabet),
            Err(cause) => sink.offer(line, Err(format!("{cause}"))),
        },
        Some(("name", name)) => sink.next_name = (!name.is_empty()).then(|| name.into()),
        _ => match stated_solution(text) {
            Some(board) => sink.take_solution(line, board),
            None => sink.pairing.label = Label::of(comment).or(sink.pairing.label),
        },
    }
}

/// Whether a line is one of qqwing's figures, verdicts or steps, which no puzzle is named by.
pub fn is_remark(text: &str) -> bool {
    let Some((first, rest)) = text.trim().split_once(' ') else { return false };
    match first {
        "Number" => rest.starts_with("of ") && rest.rsplit(": ").next().is_some_and(is_number),
        "Time:" => rest.ends_with(" milliseconds"),
        "The" => rest == "solution to the puzzle is unique.",
        "There" => rest.ends_with(" solutions to the puzzle."),
        "Puzzle" => matches!(rest, "is not possible." | "has no solution."),
        _ if first.len() > 12 => false,
        _ if is_number(first) => rest.starts_with("puzzle") && rest.contains(" in "),
        _ => first.strip_suffix('.').is_some_and(is_number) && rest.starts_with("Round: "),
    }
}
