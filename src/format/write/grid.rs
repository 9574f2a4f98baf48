//! Framed grids.

use itertools::Itertools;

use super::header::{alphabet_line, name_line};
use crate::format::Record;
use crate::model::alphabet::{Alphabet, MAX_SYMBOL_SIZE};
use crate::model::{BoxShape, Digit, Puzzle};

/// A record as a framed grid, under the `#` lines for its name and alphabet. Its rules need a
/// [`header_line`](crate::format::header_line) above that.
pub fn framed_grid(record: &Record) -> String {
    let (rules, alphabet) = (record.puzzle.rules(), record.alphabet);
    let size = rules.size();
    let (cells, is_evident) = match as_givens(&record.puzzle) {
        Some(puzzle) => {
            let cell =
                |cell| puzzle.given(cell).map_or(".".into(), |digit| symbol(digit, size, alphabet));
            let is_evident = alphabet.is_evident(size, alphabet.spell(&puzzle).as_bytes());
            (rules.cells().map(cell).collect_vec(), is_evident)
        }
        None => (groups(&record.puzzle, alphabet), alphabet == Alphabet::Standard && size != 16),
    };
    let mut lines = Vec::from_iter(record.name.as_deref().map(name_line));
    lines.extend((!is_evident).then(|| alphabet_line(alphabet, size)));

    let BoxShape { height, width } =
        rules.box_shape().unwrap_or(BoxShape { height: size, width: size });
    let column_width = |column| cells.iter().skip(column).step_by(size).map(String::len).max();
    let widths = (0..size).filter_map(column_width).collect_vec();
    let dashes = |widths: &[usize]| "-".repeat(widths.iter().sum::<usize>() + width + 1);
    let rule = format!("+{}+", widths.chunks(width).map(dashes).join("+"));
    for band in cells.chunks(size * height) {
        lines.push(rule.clone());
        for row in band.chunks(size) {
            let padded = row.iter().zip(&widths).map(|(cell, &width)| format!("{cell:>width$}"));
            let stacks =
                padded.chunks(width).into_iter().map(|mut stack| stack.join(" ")).join(" | ");
            lines.push(format!("| {stacks} |"));
        }
    }
    lines.push(rule);
    lines.join("\n") + "\n"
}

/// Each cell's allowed digits. Where bare groups could pass for numbers, words or nothing at all,
/// they get brackets.
fn groups(puzzle: &Puzzle, alphabet: Alphabet) -> Vec<String> {
    let (cells, size) = (puzzle.rules().cells(), puzzle.rules().size());
    let are_bare = size <= 9
        && alphabet == Alphabet::Standard
        && cells.clone().all(|cell| !puzzle.allowed(cell).is_empty());
    let group = |cell| {
        let mut symbols = puzzle.allowed(cell).iter().map(|digit| symbol(digit, size, alphabet));
        let group = symbols.join(if size > MAX_SYMBOL_SIZE { "+" } else { "" });
        if are_bare { group } else { format!("({group})") }
    };
    cells.map(group).collect()
}

/// The puzzle of givens that allows the same digits in each cell, if there is one.
pub fn as_givens(puzzle: &Puzzle) -> Option<Puzzle> {
    let rules = puzzle.rules();
    let value = |cell| match puzzle.allowed(cell) {
        digits if digits == rules.all_digits() => Some(0),
        digits => digits.single().map(Digit::get),
    };
    let givens: Vec<u8> = rules.cells().map(value).collect::<Option<_>>()?;
    Some(Puzzle::from_valid_givens(rules, givens))
}

/// A digit's symbol, or its number on a board too large for symbols.
pub fn symbol(digit: Digit, size: usize, alphabet: Alphabet) -> String {
    match char::from_digit(digit.get().into(), 36).filter(|_| size <= MAX_SYMBOL_SIZE) {
        Some(symbol) => alphabet.spell(&symbol.to_ascii_uppercase()),
        None => digit.to_string(),
    }
}
