//! A board as it was written, before its size and alphabet are known.

use itertools::Itertools;

use super::pattern;
use crate::model::Rules;
use crate::model::alphabet::{MAX_SYMBOL_SIZE, is_blank, is_blank_letter, plain_has_blanks, rank};

#[derive(Clone, Debug, Default)]
pub struct Board {
    /// A symbol for each cell, or numbers or groups of digits with a space between them.
    pub text: String,
    pub cell_count: usize,
    /// Whether the cells were written apart, so that they may be numbers that happen to be small.
    pub is_apart: bool,
    /// The number of rows, if it was written in rows.
    pub side: Option<usize>,
    /// Why it is no board, though it was meant as one.
    pub flaw: Option<String>,
}

impl Board {
    pub fn of_symbols(text: &str) -> Self {
        if is_spreadsheet_number(text) {
            let advice = "export it again with the column formatted as text";
            return Self::flawed(format!(
                "a spreadsheet has turned the board into {text}; {advice}"
            ));
        }
        // A `+` marks a player's digit. A dot beside zeros would leave open whether those are blanks.
        let blank = || if text.contains('0') { "0" } else { "." };
        let givens = text.contains('+').then(|| pattern!(r"\+[1-9]").replace_all(text, blank()));
        let text = String::from(givens.unwrap_or(text.into()));
        Self { cell_count: text.chars().count(), text, ..Self::default() }
    }

    /// A board from each cell's text.
    pub fn of_cells<'a>(cells: impl IntoIterator<Item = &'a str>, is_apart: bool) -> Self {
        let (mut empties, mut nans) = (0, 0);
        let cells = cells.into_iter().inspect(|cell| {
            empties += usize::from(cell.is_empty());
            nans += usize::from(cell.len() > 1 && is_nan(cell.trim_matches(' ')));
        });
        let cells = cells.map(plain_cell).collect_vec();
        let zeros = || cells.iter().filter(|cell| **cell == "0").count();
        if empties > 0 && cells.len() <= 81 && zeros() > 4 * empties {
            return Self::flawed(
                "a cell is empty though blanks are written as 0, so it may be lost",
            );
        } else if nans > 0 && (empties > 0 || (cells.len() <= 81 && zeros() > 0)) {
            return Self::flawed("a cell is NaN though other blanks are not, so it may be lost");
        }
        let text = match cells.iter().all(|cell| cell.chars().nth(1).is_none()) {
            true => cells.concat(),
            false => cells.iter().map(|cell| cell.replace(' ', "␣")).join(" "),
        };
        Self { text, cell_count: cells.len(), is_apart, ..Self::default() }
    }

    /// The grid of some rows, if they make one.
    pub fn of_rows(rows: &[Vec<&str>], is_apart: bool) -> Self {
        let (count, width) = (rows.len(), usual(rows.iter().map(Vec::len)));
        Self::flawed(match rows.iter().zip(1..).find(|(row, _)| row.len() != width) {
            Some((row, number)) => format!("row {number} has {} cells, not {width}", row.len()),
            None if count != width => format!("the grid has {count} rows of {width} cells"),
            None => return Self { side: Some(width), ..Self::of_cells(rows.concat(), is_apart) },
        })
    }

    pub fn flawed(flaw: impl Into<String>) -> Self {
        Self { flaw: Some(flaw.into()), ..Self::default() }
    }

    /// Whether some cell takes several symbols.
    pub fn has_words(&self) -> bool {
        self.is_apart && self.text.contains(' ')
    }

    /// The size that the number of cells implies: N² is a board and N³ pencilmarks.
    pub fn implied_size(&self, prefer_pencilmarks: bool) -> Option<usize> {
        let count = self.cell_count;
        let root =
            |power| (Rules::MIN_SIZE..=count.isqrt()).find(|n| n.saturating_pow(power) == count);
        let widest = if self.is_apart { Rules::MAX_SIZE } else { MAX_SYMBOL_SIZE };
        let is_cube = prefer_pencilmarks || count == 729 || count > widest * widest;
        self.side.or_else(|| if is_cube { [3, 2] } else { [2, 3] }.into_iter().find_map(root))
    }

    /// Whether it has the cells of a board of this size, or of its pencilmarks.
    pub fn fits(&self, size: usize) -> bool {
        let has = |power| size.checked_pow(power) == Some(self.cell_count);
        has(2) || (self.side.is_none() && has(3))
    }

    pub fn is_whole(&self) -> bool {
        self.implied_size(false).is_some()
    }

    /// Whether it is sound or near enough to a usual board to be meant as one, and not as a hash.
    pub fn is_meant(&self) -> bool {
        self.is_whole() || self.flaw.is_some() || self.cell_count > 64
    }

    /// How many cells are blank. Sixteen zeros on a full 16×16 board are digits.
    pub fn blank_count(&self) -> usize {
        let side = self.cell_count.isqrt();
        let is_open = |symbol| symbol == b'0' || is_blank(symbol) || is_blank_letter(side, symbol);
        let count = match self.has_words() {
            true => self.text.split(' ').filter(|cell| cell.bytes().all(is_open)).count(),
            false => self.text.bytes().filter(|&symbol| is_open(symbol)).count(),
        };
        if side > 9 && count == side && self.text.matches('0').count() == side { 0 } else { count }
    }

    /// Whether every cell has one digit, as in a solution.
    pub fn is_full(&self) -> bool {
        let is_digit = |cell: &str| cell.parse().is_ok_and(|n: usize| n <= self.cell_count.isqrt());
        let has_groups = self.has_words() && !self.text.split(' ').all(is_digit);
        self.flaw.is_none() && self.blank_count() == 0 && !has_groups
    }

    /// Whether it has too many blanks to be even a poor solution.
    pub fn is_sparse(&self) -> bool {
        self.blank_count() * 8 > self.cell_count
    }

    /// Whether it is a puzzle of its own, and not `other` with more or fewer clues or as pencilmarks.
    pub fn is_other_than(&self, other: &Self) -> bool {
        let within = |a: &Self, b: &Self| {
            a.text.bytes().zip(b.text.bytes()).all(|(a, b)| a == b || a == b'0' || is_blank(a))
        };
        let differs = || match self.cell_count == other.cell_count {
            true => !within(self, other) && !within(other, self),
            false => self.implied_size(false) != other.implied_size(false),
        };
        self.is_sparse() && self.is_whole() && other.is_whole() && differs()
    }

    /// The board of an array that follows `code`, with a flaw if it is assigned and is no puzzle.
    pub fn named_by(self, code: &str) -> Self {
        let cause = "this array repeats its digits like a lookup table; if it is one, take it out";
        let flaw = (code.contains('=') && self.is_lookup_table()).then(|| cause.into());
        Self { flaw: flaw.or(self.flaw), ..self }
    }

    /// Whether every other clue repeats one in its row or column, as no slip makes them do.
    fn is_lookup_table(&self) -> bool {
        let side = self.cell_count.isqrt();
        let clues = self.text.bytes().zip(0..).filter(|(symbol, _)| matches!(symbol, b'1'..=b'9'));
        let houses = clues.clone().flat_map(|(it, at)| [(it, at / side), (it, side + at % side)]);
        let repeats = || 2 * clues.clone().count() - houses.unique().count();
        !self.has_words()
            && self.implied_size(false) == Some(side)
            && repeats() * 2 >= clues.clone().count().max(12)
    }

    /// Whether it reads as the pieces of a jigsaw: each symbol as often as there are rows, and
    /// mostly beside its like, which no attempt at a solution is.
    pub fn is_jigsaw_map(&self) -> bool {
        let symbols = self.text.as_bytes();
        symbols.windows(2).filter(|pair| pair[0] == pair[1]).count() * 3 > symbols.len()
            && symbols.iter().filter(|&&it| it == symbols[0]).count().pow(2) == symbols.len()
            && symbols.iter().counts().values().all_equal()
    }
}

/// The most frequent of some widths.
pub fn usual(widths: impl Iterator<Item = usize>) -> usize {
    widths.sorted_unstable().dedup_with_count().max().map_or(0, |(_, width)| width)
}

/// A cell without what programs and spreadsheets add. A blank is `.`, unless it may be a digit.
pub fn plain_cell(cell: &str) -> &str {
    let cell = cell.trim_matches([' ', '"', '\'']);
    if cell.len() == 1 {
        return cell;
    }
    let number = cell.strip_suffix("e+00").or(cell.strip_suffix("E+00")).unwrap_or(cell);
    let whole = number.trim_end_matches('0').strip_suffix('.').unwrap_or(number);
    match if is_number(whole) { whole } else { cell } {
        "" | ".." | "--" | "__" | "<>" | "-1" | "-1.0" | "null" | "None" | "nil" | "Nothing" => ".",
        cell if is_nan(cell) || matches!(cell, "NULL" | "undefined" | "\\cdot") => ".",
        // A player's digit.
        cell if matches!(cell.as_bytes(), [b'+', b'1'..=b'9']) => ".",
        cell => cell,
    }
}

fn is_nan(cell: &str) -> bool {
    matches!(cell, "nan" | "NaN" | "np.nan" | "NA" | "missing")
}

pub fn is_number(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

/// Whether a row of this many cells could also be a whole puzzle.
pub fn is_square(cells: usize) -> bool {
    cells >= Rules::MIN_SIZE.pow(2) && cells.isqrt().pow(2) == cells
}

fn is_spreadsheet_number(text: &str) -> bool {
    text.bytes().rev().take(5).contains(&b'+')
        && pattern!(r"^\d([.,]\d+)?[Ee]\+0?[1-9]\d+$").is_match(text)
}

/// Whether a word was meant as a board, sound or damaged, and not as a hash, a rating or prose.
pub fn is_board_word(word: &str) -> bool {
    let (symbols, length) = (word.as_bytes(), word.len());
    let count = |test: &dyn Fn(u8) -> bool| symbols.iter().filter(|&&byte| test(byte)).count();
    let share = |test: &dyn Fn(u8) -> bool| count(test) * 100 / length;
    let is_usual = |byte: u8| byte.is_ascii_digit() || is_blank(byte) || b"+xX".contains(&byte);
    let is_known = |byte: u8| byte.is_ascii_alphanumeric() || is_blank(byte);
    let is_early = |byte| rank(byte).is_some_and(|rank| (10..10 + length.isqrt()).contains(&rank));
    match length {
        ..16 => is_spreadsheet_number(word),
        _ if plain_has_blanks(9, symbols).is_some() || is_spreadsheet_number(word) => true,
        // These mark the text of ISS, and packed JSON.
        _ if word.contains('~') || word.starts_with("N4I") => false,
        _ if word.ends_with("e+00") || share(&|byte| b"-_*+=".contains(&byte)) == 100 => false,
        _ if share(&is_usual) >= 90 || (length >= 100 && share(&is_known) >= 90) => true,
        _ if share(&is_known) == 100 && share(&|byte| byte == b'.') >= 25 => true,
        _ => is_square(length) && share(&|byte| is_blank(byte) || is_early(byte)) == 100,
    }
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
        let (side, cells) = (cells.len().isqrt(), cells.map(plain_cell).collect_vec());
        let value = |cell: &&str| match cell.as_bytes() {
            &[symbol] => rank(symbol).filter(|_| !is_blank_letter(side, symbol)),
            _ => cell.parse().ok(),
        };
        let values = cells.iter().filter_map(value).filter(|&n| n > 0).sorted().collect_vec();
        let has_digit = cells.iter().any(|cell| is_number(cell) && *cell != "0");
        let is_high = values.last() > Some(&if has_digit { side } else { side + 9 });
        match (is_high, values.iter().dedup().count() < values.len()) {
            (false, true) => Self::Puzzle,
            (true, false) => Self::Row,
            _ => Self::Neither,
        }
    }
}
