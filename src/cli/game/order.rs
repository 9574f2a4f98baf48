//! A move that is given a number at a time: row, column, digit.

use super::Remark;
use super::state::Move;
use cluesat::format::printable;
use cluesat::model::{Cell, Digit, Rules};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verb {
    Write,
    Erase,
    Mark,
}

#[derive(Clone, Debug)]
pub struct Order {
    pub verb: Verb,
    /// The answers so far, counted from 0.
    indices: Vec<usize>,
}

impl Order {
    pub fn new(verb: Verb) -> Self {
        Self { verb, indices: Vec::new() }
    }

    /// An order whose row and column are settled.
    pub fn at(verb: Verb, cell: Cell, rules: &Rules) -> Self {
        Self { verb, indices: <[usize; 2]>::from(rules.position(cell)).into() }
    }

    pub fn is_blank(&self) -> bool {
        self.indices.is_empty()
    }

    /// What is asked next.
    pub fn question(&self) -> &'static str {
        match self.indices.len() {
            0 => "Row",
            1 => "Column",
            _ => "Digit",
        }
    }

    /// Takes the answer to [`Self::question`].
    pub fn answer(&mut self, word: &str, rules: &Rules) -> Result<(), Remark> {
        let (size, what) = (rules.size(), self.question().to_lowercase());
        let number = word.parse().ok().filter(|number| (1..=size).contains(number));
        let refusal =
            || format!("{} is not a {what}: give a number from 1 to {size}.", quoted(word));
        self.indices.push(number.ok_or_else(|| Remark::new(refusal()))? - 1);
        Ok(())
    }

    /// What has been answered of the place, such as ` in row 3`.
    pub fn place(&self) -> String {
        match self.indices[..] {
            [] => String::new(),
            [row] => format!(" in row {}", row + 1),
            [row, column, ..] => format!(" in r{}c{}", row + 1, column + 1),
        }
    }

    /// The cell, once its row and column are known.
    pub fn cell(&self, rules: &Rules) -> Option<Cell> {
        self.indices.first_chunk().map(|&[row, column]| rules.cell_at(row, column))
    }

    /// The move, once every question is answered.
    pub fn to_move(&self, rules: &Rules) -> Option<Move> {
        let (cell, digit) =
            (self.cell(rules)?, self.indices.get(2).copied().map(Digit::from_index));
        Some(match self.verb {
            Verb::Write => Move::Write(cell, digit?),
            Verb::Erase => Move::Erase(cell),
            Verb::Mark => Move::Mark(cell, digit?),
        })
    }
}

/// The start of something that the player typed, fit to show.
pub fn quoted(word: &str) -> String {
    format!("\"{}\"", printable(&word.chars().take(20).collect::<String>()))
}
