//! A board as it was written, before its size and alphabet are known.

use itertools::Itertools;

use crate::format::alphabet::{MAX_SYMBOL_SIZE, is_blank, is_blank_letter, plain_has_blanks, rank};
use crate::model::Rules;

/// How the cells stand in [`Board::text`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Spelling {
    /// One symbol each, as they were written.
    #[default]
    Symbols,
    /// One symbol each. They were written apart, so they may be numbers that happen to be small.
    Apart,
    /// Numbers or groups of digits, with a space between them.
    Words,
}

#[derive(Clone, Debug, Default)]
pub struct Board {
    pub text: String,
    pub spelling: Spelling,
    pub cell_count: usize,
    /// The number of rows, if it was written in rows.
    pub side: Option<usize>,
    /// Why it is no board, though it was meant as one.
    pub flaw: Option<String>,
}

impl Board {
    pub fn of_symbols(text: &str) -> Self {
        let flaw = is_spreadsheet_number(text).then(|| {
            format!(
                "a spreadsheet has turned the board into the number {text}, and its digits are \
                 lost; export it again with the column formatted as text"
            )
        });
        let text = givens_of(text).filter(|_| flaw.is_none()).unwrap_or_else(|| text.into());
        let cell_count = text.chars().count();
        Self { text, spelling: Spelling::Symbols, cell_count, side: None, flaw }
    }

    /// A board from each cell's text.
    pub fn of_cells<'a>(cells: impl Iterator<Item = &'a str> + Clone, apart: bool) -> Self {
        let mut cells = cells.map(plain_cell);
        let cell_count = cells.clone().count();
        let (text, spelling) = if cells.clone().all(|cell| cell.chars().nth(1).is_none()) {
            (cells.collect(), if apart { Spelling::Apart } else { Spelling::Symbols })
        } else if cells.clone().any(|cell| cell.contains(' ')) {
            (cells.map(|cell| cell.replace(' ', "␣")).join(" "), Spelling::Words)
        } else {
            (cells.join(" "), Spelling::Words)
        };
        Self { text, spelling, cell_count, side: None, flaw: None }
    }

    /// The grid of some rows, if they make one.
    pub fn of_rows(rows: &[Vec<&str>], apart: bool) -> Self {
        let (count, width) = (rows.len(), usual(rows.iter().map(Vec::len)));
        match rows.iter().zip(1..).find(|(row, _)| row.len() != width) {
            Some((row, n)) => Self::flawed(format!("row {n} has {} cells, not {width}", row.len())),
            None if count != width => Self::flawed(miscounted(count, width)),
            None => Self::of_cells(rows.iter().flatten().copied(), apart).with_side(width),
        }
    }

    pub fn flawed(flaw: String) -> Self {
        Self { flaw: Some(flaw), ..Self::of_symbols("") }
    }

    pub fn with_side(self, side: usize) -> Self {
        Self { side: Some(side), ..self }
    }

    /// The size that the number of cells implies: N² is a board and N³ pencilmarks.
    pub fn implied_size(&self, prefer_pencilmarks: bool) -> Option<usize> {
        let count = self.cell_count;
        let root =
            |power| (Rules::MIN_SIZE..=count.isqrt()).find(|n| n.checked_pow(power) == Some(count));
        let is_past_symbols = self.spelling == Spelling::Symbols && count > MAX_SYMBOL_SIZE.pow(2);
        let is_too_large = count > Rules::MAX_SIZE.pow(2);
        let cube_first = prefer_pencilmarks || count == 729 || is_past_symbols || is_too_large;
        self.side.or_else(|| match cube_first {
            true => root(3).or_else(|| root(2)),
            false => root(2).or_else(|| root(3)),
        })
    }

    pub fn is_whole(&self) -> bool {
        self.flaw.is_none() && self.implied_size(false).is_some()
    }

    /// Whether every cell is filled, as in a solution.
    pub fn is_full(&self) -> bool {
        let side = self.cell_count.isqrt();
        if self.spelling == Spelling::Words {
            return self
                .text
                .split(' ')
                .all(|cell| cell.parse().is_ok_and(|n| (1..=side).contains(&n)));
        }
        if let Some(has_blanks) = plain_has_blanks(side, self.text.as_bytes()) {
            return self.flaw.is_none() && !has_blanks;
        }
        let symbols = self.text.bytes();
        let zeros = symbols.clone().filter(|&symbol| symbol == b'0').count();
        let blanks = symbols.filter(|&symbol| is_blank(symbol) || is_blank_letter(side, symbol));
        self.flaw.is_none() && blanks.count() == 0 && (zeros == 0 || (side > 9 && zeros == side))
    }

    /// How many cells are blank, taking every zero for a blank.
    pub fn blank_count(&self) -> usize {
        let is_open = |symbol| symbol == b'0' || is_blank(symbol) || is_blank_letter(9, symbol);
        match self.spelling {
            Spelling::Words => {
                self.text.split(' ').filter(|cell| cell.bytes().all(is_open)).count()
            }
            _ => self.text.bytes().filter(|&symbol| is_open(symbol)).count(),
        }
    }

    /// Whether it has too many blanks to be even a poor solution.
    pub fn is_sparse(&self) -> bool {
        self.flaw.is_none() && self.blank_count() * 8 > self.cell_count
    }

    /// Whether it reads as the pieces of a jigsaw: each symbol as often as there are rows, and
    /// mostly beside its like, which no attempt at a solution is.
    pub fn is_jigsaw_map(&self) -> bool {
        let symbols = self.text.as_bytes();
        let alike = symbols.iter().tuple_windows().filter(|(left, right)| left == right).count();
        alike * 3 > symbols.len()
            && symbols.iter().counts().values().all(|&count| count * count == symbols.len())
    }
}

/// A game in progress without the digits that a `+` marks as the player's.
fn givens_of(text: &str) -> Option<String> {
    let (first, rest) = text.split_once('+')?;
    // A dot beside zeros would leave open whether those are blanks.
    let blank = if text.contains('0') { "0" } else { "." };
    let rest = rest.split('+').map(|part| part.strip_prefix(|c| matches!(c, '1'..='9')));
    Some(std::iter::once(Some(first)).chain(rest).collect::<Option<Vec<_>>>()?.join(blank))
}

/// The most frequent of some widths.
pub fn usual(widths: impl Iterator<Item = usize>) -> usize {
    widths.sorted_unstable().dedup_with_count().max().map_or(0, |(_, width)| width)
}

pub fn miscounted(rows: usize, width: usize) -> String {
    format!("the grid has {rows} {} of {width} cells", if rows == 1 { "row" } else { "rows" })
}

/// A cell without what programs and spreadsheets add. A blank is `.`, unless it may be a digit.
pub fn plain_cell(cell: &str) -> &str {
    let cell = cell.trim_matches([' ', '"', '\'']);
    if cell.len() == 1 {
        return cell;
    }
    let cell = cell
        .strip_suffix("E+00")
        .or(cell.strip_suffix("e+00"))
        .filter(|number| !number.is_empty())
        .unwrap_or(cell);
    match cell.trim_end_matches('0').strip_suffix('.').filter(|whole| is_number(whole)) {
        Some(whole) => whole,
        None if matches!(cell, "" | ".." | "--" | "__" | "<>" | "-1" | "-1.0") => ".",
        None if matches!(cell, "null" | "None" | "nil" | "NULL" | "Nothing") => ".",
        None => cell,
    }
}

pub fn is_number(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

/// Whether a text is like `4.30000209005E+78`.
pub fn is_spreadsheet_number(text: &str) -> bool {
    let is_mantissa = |text: &str| match text.split_once(['.', ',']) {
        Some((whole, fraction)) => whole.len() == 1 && is_number(whole) && is_number(fraction),
        None => text.len() == 1 && is_number(text),
    };
    text.as_bytes().iter().rev().take(5).any(|&byte| byte == b'+')
        && text.split_once(['E', 'e']).is_some_and(|(mantissa, exponent)| {
            is_mantissa(mantissa) && exponent.parse::<u16>().is_ok_and(|exponent| exponent >= 10)
        })
}

/// Whether a word was meant as a board, sound or damaged, and not as a hash, a rating or prose.
pub fn is_board_word(word: &str) -> bool {
    let (symbols, length) = (word.as_bytes(), word.len());
    if length < 16 || word.ends_with("e+00") {
        return false;
    }
    if plain_has_blanks(9, symbols).is_some() {
        return true;
    }
    let count = |test: fn(u8) -> bool| symbols.iter().filter(|&&symbol| test(symbol)).count();
    if count(|symbol| matches!(symbol, b'-' | b'_' | b'*' | b'+' | b'=')) == length {
        return false;
    }
    let digits = count(|symbol| symbol.is_ascii_digit() || symbol == b'+');
    let blanks = count(|symbol| is_blank(symbol) || is_blank_letter(9, symbol));
    if (digits + blanks) * 10 >= length * 9 {
        return true;
    }
    let side = length.isqrt();
    let is_small_letter = |&symbol: &u8| {
        is_blank(symbol) || rank(symbol).is_some_and(|rank| (10..10 + side).contains(&rank))
    };
    let known = count(|symbol| symbol.is_ascii_alphanumeric() || is_blank(symbol));
    (length >= 100 && known * 10 >= length * 9)
        || (known == length && count(|symbol| symbol == b'.') * 4 >= length)
        || (side * side == length && symbols.iter().all(is_small_letter))
}

/// What a line of N² cells is, going by its content.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Leaning {
    /// A whole puzzle of size N: it repeats a digit, which a row would not.
    Puzzle,
    /// A row of a board of size N²: it has a digit above N and repeats none.
    Row,
    Neither,
}

impl Leaning {
    pub fn of<'a>(cells: impl ExactSizeIterator<Item = &'a str>) -> Self {
        let side = cells.len().isqrt();
        let is_symbol = |cell: &str| cell.len() == 1 && !is_blank_letter(side, cell.as_bytes()[0]);
        let (mut values, mut has_digit, mut has_letter) = (Vec::new(), false, false);
        for cell in cells.map(plain_cell) {
            let value = match cell.parse::<usize>() {
                Ok(number) => Some(number).inspect(|&number| has_digit |= number > 0),
                _ if is_symbol(cell) => rank(cell.as_bytes()[0]).inspect(|_| has_letter = true),
                _ => None,
            };
            values.extend(value.filter(|&value| value > 0));
        }
        let top = if has_letter && !has_digit { side + 9 } else { side };
        values.sort_unstable();
        let repeats = values.iter().tuple_windows().any(|(left, right)| left == right);
        match (values.last().is_some_and(|&highest| highest > top), repeats) {
            (false, true) => Self::Puzzle,
            (true, false) => Self::Row,
            _ => Self::Neither,
        }
    }
}

/// Whether a row of this many cells could also be a whole puzzle.
pub fn is_square(cells: usize) -> bool {
    cells >= Rules::MIN_SIZE.pow(2) && cells.isqrt().pow(2) == cells
}
