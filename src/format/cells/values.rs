//! From a written board to its digits, once its size is known.

use itertools::Itertools;

use super::board::{Board, Spelling, is_number};
use crate::format::alphabet::{Alphabet, MAX_SYMBOL_SIZE, is_blank, is_blank_letter};
use crate::format::alphabet::{plain_has_blanks, plain_value};
use crate::format::error::quoted;
use crate::model::{Digit, DigitSet};

/// Why a board cannot be read, and which cell is at fault if one is.
#[derive(Debug)]
pub struct Misread {
    pub cell: Option<usize>,
    pub cause: String,
}

impl<T: std::fmt::Display> From<T> for Misread {
    fn from(cause: T) -> Self {
        Self { cell: None, cause: cause.to_string() }
    }
}

pub enum Values {
    /// A digit for each cell, or 0 for a blank.
    Givens(Vec<u8>),
    Pencilmarks(Vec<DigitSet>),
}

/// What is known of a board apart from its text.
#[derive(Clone, Copy)]
pub struct Reading {
    pub size: usize,
    /// The alphabet that a flag or the input names.
    pub stated: Option<Alphabet>,
    /// The alphabet of the last board of this size, which settles a doubt.
    pub last: Option<Alphabet>,
    /// Whether `12` means 1 or 2 even on a board that has the digit 12.
    pub prefer_groups: bool,
}

impl Reading {
    /// The reading of a board that goes with a puzzle which has been read.
    pub fn known(size: usize, alphabet: Alphabet) -> Self {
        Self { size, stated: Some(alphabet), last: None, prefer_groups: false }
    }

    /// Reads a board of N² or N³ cells.
    pub fn read(self, board: &Board) -> Result<(Values, Alphabet), Misread> {
        let text = board.text.as_str();
        let has_letter = || text.bytes().any(|symbol| symbol.is_ascii_alphabetic());
        let (values, alphabet) = match board.spelling {
            Spelling::Words if self.has_groups(board) => return self.groups(text),
            Spelling::Words => self.numbers(text.split(' '))?,
            Spelling::Apart if self.size > MAX_SYMBOL_SIZE || (self.size > 9 && !has_letter()) => {
                self.numbers(text.split_inclusive(|_| true))?
            }
            _ => self.symbols(text)?,
        };
        if values.len() == self.size.pow(2) {
            return Ok((Values::Givens(values), alphabet));
        }
        Ok((Values::Pencilmarks(self.marks_in_place(&values)?), alphabet))
    }

    fn has_groups(self, board: &Board) -> bool {
        let cells = board.text.split(' ');
        let is_group = |cell: &&str| {
            cell.len() > 1
                && cell.bytes().all(|symbol| symbol.is_ascii_alphanumeric())
                && (self.prefer_groups || !cell.parse().is_ok_and(|n: usize| n <= self.size))
        };
        // A lone large number among blanks is a slip, not a pencilmark grid.
        let has_blank = || cells.clone().any(|cell| matches!(cell, "." | "0"));
        let groups = cells.clone().filter(is_group).count();
        board.cell_count == self.size.pow(2)
            && (board.text.contains('(')
                || (groups > 0 && self.size <= 9 && !has_blank())
                || groups > self.size)
    }

    fn alphabet(self, symbols: &[u8]) -> Result<Alphabet, Misread> {
        let size = self.size;
        if size > MAX_SYMBOL_SIZE {
            return Err(
                format!("at size {size}, cells are numbers with commas between them").into()
            );
        }
        let alphabet = self.stated.or_else(|| Alphabet::shown_by(size, symbols)).or(self.last);
        match alphabet {
            Some(alphabet) if alphabet.suits(size) => Ok(alphabet),
            Some(_) => Err(format!("there are too few letters for size {size}").into()),
            None => {
                let has_digit = symbols.iter().any(|symbol| matches!(symbol, b'1'..=b'9'));
                let other = if has_digit { Alphabet::FromZero } else { Alphabet::Letters };
                let (standard, other) = (Alphabet::Standard.name(size), other.name(size));
                Err(format!(
                    "the symbols could be {standard} or {other}; say which with \
                     --alphabet {standard} or --alphabet {other}"
                )
                .into())
            }
        }
    }

    fn symbols(self, text: &str) -> Result<(Vec<u8>, Alphabet), Misread> {
        let is_standard = self.stated.unwrap_or_default() == Alphabet::Standard;
        if is_standard && plain_has_blanks(self.size, text.as_bytes()).is_some() {
            return Ok((text.bytes().map(plain_value).collect(), Alphabet::Standard));
        }
        let alphabet = self.alphabet(text.as_bytes())?;
        let mut values = Vec::with_capacity(text.len());
        for (cell, symbol) in text.bytes().enumerate() {
            let Some(value) = alphabet.value(self.size, symbol) else {
                // Every byte before this one was ASCII, so it starts a character.
                return Err(self.bad_symbol(cell, &text[cell..], alphabet));
            };
            values.push(value);
        }
        Ok((values, alphabet))
    }

    fn bad_symbol(self, cell: usize, rest: &str, alphabet: Alphabet) -> Misread {
        let symbol = rest.chars().next().unwrap_or_default();
        let what = match symbol {
            'a'..='z' | 'A'..='Z' => format!("the letter {symbol}"),
            '0'..='9' => format!("the digit {symbol}"),
            _ => quoted(&symbol.to_string()),
        };
        let cause = format!(
            "{what} is neither a digit nor a blank on a {0}x{0} board of {1}",
            self.size,
            alphabet.name(self.size)
        );
        Misread { cell: Some(cell), cause }
    }

    fn numbers<'a>(
        self,
        cells: impl Iterator<Item = &'a str> + Clone,
    ) -> Result<(Vec<u8>, Alphabet), Misread> {
        let size = self.size;
        let is_blank = |cell: &str| match cell.as_bytes() {
            &[symbol] => is_blank(symbol) || is_blank_letter(size, symbol),
            _ => false,
        };
        let has = |number| cells.clone().any(|cell| cell.parse() == Ok(number));
        let from_zero = self.stated.map_or_else(
            || has(0) && cells.clone().any(is_blank) && !has(size),
            |stated| stated == Alphabet::FromZero,
        );
        let value = |(index, cell): (usize, &str)| {
            let number = cell.parse::<u8>().ok().filter(|_| is_number(cell));
            let value = number.map(|number| number.saturating_add(u8::from(from_zero)));
            let value = value.filter(|&value| usize::from(value) <= size);
            value.or(is_blank(cell).then_some(0)).ok_or_else(|| Misread {
                cell: Some(index),
                cause: format!("{} is neither a number up to {size} nor a blank", quoted(cell)),
            })
        };
        let values = cells.clone().enumerate().map(value).try_collect()?;
        let alphabet = self.stated.or(from_zero.then_some(Alphabet::FromZero));
        Ok((values, alphabet.filter(|alphabet| alphabet.suits(size)).unwrap_or_default()))
    }

    /// Reads cells such as `137`, `(1A)`, `(1+12)` and `()`.
    fn groups(self, text: &str) -> Result<(Values, Alphabet), Misread> {
        let size = self.size;
        let are_numbers = size > MAX_SYMBOL_SIZE || text.contains('+');
        let alphabet = if are_numbers {
            Alphabet::Standard
        } else {
            // A group has no blank, so a zero in one is a digit.
            let zero = (size > 9 && text.contains('0')).then_some(Alphabet::FromZero);
            Self { stated: self.stated.or(zero), ..self }.alphabet(text.as_bytes())?
        };
        let group = |(index, cell): (usize, &str)| {
            let inner = cell.strip_prefix('(').and_then(|cell| cell.strip_suffix(')'));
            let inner = inner.unwrap_or(cell);
            let digit = |value: Option<u8>| Digit::new(value?).filter(|digit| digit.index() < size);
            let digits: Option<DigitSet> = if are_numbers {
                inner.split_terminator('+').map(|number| digit(number.parse().ok())).collect()
            } else {
                inner.bytes().map(|symbol| digit(alphabet.value(size, symbol))).collect()
            };
            digits.ok_or_else(|| Misread {
                cell: Some(index),
                cause: format!("{} is not a group of digits up to {size}", quoted(cell)),
            })
        };
        Ok((Values::Pencilmarks(text.split(' ').enumerate().map(group).try_collect()?), alphabet))
    }

    /// Reads N places for each cell, each of which holds its own digit or a blank.
    fn marks_in_place(self, values: &[u8]) -> Result<Vec<DigitSet>, Misread> {
        let size = self.size;
        let is_astray =
            |(index, &mark): (usize, &u8)| mark != 0 && usize::from(mark) != index % size + 1;
        if let Some(index) = values.iter().enumerate().position(is_astray) {
            let side = values.len().isqrt();
            let hint = match side * side == values.len() {
                true => format!("; for a {side}x{side} board, give --size {side}"),
                false => String::new(),
            };
            let cause = format!("this pencilmark must be {} or a blank{hint}", index % size + 1);
            return Err(Misread { cell: Some(index), cause });
        }
        let digits = |marks: &[u8]| marks.iter().filter_map(|&mark| Digit::new(mark)).collect();
        Ok(values.chunks(size).map(digits).collect())
    }
}
