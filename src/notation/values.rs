//! From a written board to a puzzle, once its rules are known.

use itertools::Itertools;

use super::board::Board;
use super::limits::quoted;
use crate::model::alphabet::{Alphabet, MAX_SYMBOL_SIZE, plain_has_blanks, plain_value};
use crate::model::{Digit, DigitSet, Grid, Puzzle, Rules};

/// Why a board cannot be read, and which cell is at fault if one is.
pub struct Misread(pub Option<usize>, pub String);

impl<T: std::fmt::Display> From<T> for Misread {
    fn from(cause: T) -> Self {
        Self(None, cause.to_string())
    }
}

/// What is known of a board apart from its text.
#[derive(Clone, Copy)]
pub struct Reading<'a> {
    pub rules: &'a Rules,
    /// The alphabet that a flag or the input names.
    pub stated: Option<Alphabet>,
    /// The alphabet of the last board of this size, which settles a doubt.
    pub last: Option<Alphabet>,
    /// Whether `12` means 1 or 2 even on a board that has the digit 12.
    pub prefer_groups: bool,
}

impl Reading<'_> {
    /// Reads a board that goes with a puzzle, as the digits of a solution.
    pub fn digits(rules: &Rules, alphabet: Alphabet, board: &Board) -> Result<Vec<u8>, String> {
        board.flaw.clone().map_or(Ok(()), Err)?;
        if board.cell_count != rules.cell_count() {
            return Err(format!("it has {} cells, not {}", board.cell_count, rules.cell_count()));
        }
        let reading = Reading { rules, stated: Some(alphabet), last: None, prefer_groups: false };
        reading.values(board).map(|read| read.0).map_err(|misread| misread.1)
    }

    /// The grid that a stated solution is.
    pub fn grid(rules: &Rules, alphabet: Alphabet, board: &Board) -> Result<Grid, String> {
        Grid::new(rules, Self::digits(rules, alphabet, board)?).map_err(|cause| cause.to_string())
    }

    /// Reads a board of N² or N³ cells.
    pub fn puzzle(self, board: &Board) -> Result<(Puzzle, Alphabet), Misread> {
        if board.has_words() && self.has_groups(board) {
            return self.groups(&board.text);
        }
        let ((values, alphabet), size) = (self.values(board)?, self.rules.size());
        if values.len() == size * size {
            if self.prefer_groups && values.contains(&0) {
                return Err(
                    "the board has blanks, so it is not pencilmarks as --format says".into()
                );
            }
            return Ok((Puzzle::from_givens(self.rules, values)?, alphabet));
        }
        // Each cell has N places, each of which holds its own digit or a blank.
        let is_astray = |&at: &usize| ![0, at % size + 1].contains(&values[at].into());
        if let Some(at) = (0..values.len()).find(is_astray) {
            let side = Some(values.len().isqrt()).filter(|side| side * side == values.len());
            let hint = side.map(|side| format!("; for a {side}x{side} board, give --size {side}"));
            let cause = format!("this pencilmark must be {} or a blank", at % size + 1);
            return Err(Misread(Some(at), cause + &hint.unwrap_or_default()));
        }
        let digits = |marks: &[u8]| marks.iter().filter_map(|&mark| Digit::new(mark)).collect();
        let allowed = values.chunks(size).map(digits).collect_vec();
        Ok((Puzzle::from_pencilmarks(self.rules, allowed)?, alphabet))
    }

    fn has_groups(self, board: &Board) -> bool {
        let (cells, size) = (board.text.split(' '), self.rules.size());
        let is_number = |cell: &str| !self.prefer_groups && cell.parse().is_ok_and(|n| size >= n);
        let is_word = |cell: &&str| cell.len() > 1 && cell.chars().all(char::is_alphanumeric);
        let groups = cells.clone().filter(|cell| is_word(cell) && !is_number(cell)).count();
        // A lone large number among blanks is a slip, not a pencilmark grid.
        let least = if size <= 9 && board.blank_count() == 0 { 0 } else { size };
        board.cell_count == size * size && (board.text.contains('(') || groups > least)
    }

    fn alphabet(self, symbols: &str) -> Result<Alphabet, String> {
        let size = self.rules.size();
        let has_digit = || symbols.contains(|symbol| matches!(symbol, '1'..='9'));
        match self.stated.or_else(|| Alphabet::shown_by(size, symbols.as_bytes())).or(self.last) {
            _ if size > MAX_SYMBOL_SIZE => Err(format!("at size {size}, cells are numbers")),
            Some(alphabet) if alphabet.suits(size) => Ok(alphabet),
            Some(_) => Err(format!("there are too few letters for size {size}")),
            None => {
                let other = if has_digit() { Alphabet::FromZero } else { Alphabet::Letters };
                let (one, other) = (Alphabet::Standard.name(size), other.name(size));
                let flags = format!("--alphabet {one} or --alphabet {other}");
                Err(format!("the symbols could be {one} or {other}; say which with {flags}"))
            }
        }
    }

    /// Each cell's digit, or 0 for a blank.
    fn values(self, board: &Board) -> Result<(Vec<u8>, Alphabet), Misread> {
        let (text, size) = (board.text.as_str(), self.rules.size());
        let is_standard = self.stated.unwrap_or_default() == Alphabet::Standard;
        if is_standard && plain_has_blanks(size, text.as_bytes()).is_some() {
            return Ok((text.bytes().map(plain_value).collect(), Alphabet::Standard));
        }
        let may_be_numbers = size > MAX_SYMBOL_SIZE || !text.contains(char::is_alphabetic);
        if board.has_words() {
            return self.numbers(&text.split(' ').collect_vec());
        } else if board.is_apart && size > 9 && may_be_numbers {
            return self.numbers(&text.split_inclusive(|_| true).collect_vec());
        }
        let alphabet = self.alphabet(text)?;
        let value = |(cell, symbol): (usize, char)| {
            let value = u8::try_from(symbol).ok().and_then(|symbol| alphabet.value(size, symbol));
            value.ok_or_else(|| {
                let kind = if symbol.is_alphabetic() { "letter" } else { "symbol" };
                let kind = if symbol.is_ascii_digit() { "digit" } else { kind };
                let board = format!("a {size}x{size} board of {}", alphabet.name(size));
                let cause =
                    format!("the {kind} {symbol} is neither a digit nor a blank on {board}");
                Misread(Some(cell), cause)
            })
        };
        Ok((text.chars().enumerate().map(value).try_collect()?, alphabet))
    }

    fn numbers(self, cells: &[&str]) -> Result<(Vec<u8>, Alphabet), Misread> {
        let size = self.rules.size();
        let is_blank = |cell: &str| ["x", "X", ".", "_", "*", "-", "?"].contains(&cell);
        let has = |number| cells.iter().any(|cell| cell.parse() == Ok(number));
        let is_shifted = has(0) && cells.iter().any(|cell| is_blank(cell)) && !has(size);
        let alphabet = self.stated.or(is_shifted.then_some(Alphabet::FromZero));
        let shift = u8::from(alphabet == Some(Alphabet::FromZero));
        let value = |(at, cell): (usize, &&str)| {
            let value = cell.parse::<u8>().ok().map(|number| number.saturating_add(shift));
            let value = value.filter(|&n| usize::from(n) <= size).or(is_blank(cell).then_some(0));
            let cause = || format!("{} is neither a number up to {size} nor a blank", quoted(cell));
            value.ok_or_else(|| Misread(Some(at), cause()))
        };
        let values = cells.iter().enumerate().map(value).try_collect()?;
        Ok((values, alphabet.filter(|alphabet| alphabet.suits(size)).unwrap_or_default()))
    }

    /// Reads cells such as `137`, `(1A)`, `(1+12)` and `()`.
    fn groups(self, text: &str) -> Result<(Puzzle, Alphabet), Misread> {
        let size = self.rules.size();
        let are_numbers = size > MAX_SYMBOL_SIZE || text.contains('+');
        // A group has no blank, so a zero in one is a digit.
        let stated = self.stated.or((size > 9 && text.contains('0')).then_some(Alphabet::FromZero));
        let alphabet = (!are_numbers).then(|| Self { stated, ..self }.alphabet(text));
        let alphabet = alphabet.transpose()?.unwrap_or_default();
        let digit = |value: Option<u8>| Digit::new(value?).filter(|digit| digit.index() < size);
        let group = |(at, cell): (usize, &str)| {
            let inner = cell.trim_matches(['(', ')']);
            let digits: Option<DigitSet> = match are_numbers {
                true => inner.split_terminator('+').map(|n| digit(n.parse().ok())).collect(),
                false => inner.bytes().map(|symbol| digit(alphabet.value(size, symbol))).collect(),
            };
            let cause = || format!("{} is not a group of digits up to {size}", quoted(cell));
            digits.ok_or_else(|| Misread(Some(at), cause()))
        };
        let allowed: Vec<_> = text.split(' ').enumerate().map(group).try_collect()?;
        Ok((Puzzle::from_pencilmarks(self.rules, allowed)?, alphabet))
    }
}
