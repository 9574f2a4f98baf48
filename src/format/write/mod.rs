//! Puzzles as lines, framed grids, CSV and pictures.

mod grid;
mod records;
mod svg;
mod table;

pub use grid::framed_grid;
pub use records::{write_csv, write_grids, write_lines};
pub use svg::svg_sheet;
pub use table::{csv_header, csv_row};

use super::Alphabet;
use super::alphabet::MAX_SYMBOL_SIZE;
use crate::model::{Digit, Puzzle};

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
fn symbol(digit: Digit, size: usize, alphabet: Alphabet) -> String {
    match char::from_digit(digit.get().into(), 36).filter(|_| size <= MAX_SYMBOL_SIZE) {
        Some(symbol) => alphabet.spell(&symbol.to_ascii_uppercase()),
        None => digit.to_string(),
    }
}
