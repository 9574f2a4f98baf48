//! A line that holds nothing but cells and the frame around them.

use std::ops::Range;

use itertools::Itertools;

use crate::format::alphabet::{MAX_SYMBOL_SIZE, is_blank, is_blank_letter, rank};
use crate::format::board::{Board, Leaning, is_board_word, is_number, is_square, plain_cell};

const FRAME: [char; 14] = [' ', '\t', '|', '!', ':', '[', ']', '{', '}', ',', ';', '/', '"', '>'];

/// The blanks that also draw rules and margins.
const FILLERS: [&str; 4] = ["", "-", "_", "*"];

/// How a row tells its cells apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::format) enum Layout {
    /// Each symbol is a cell.
    Symbols,
    /// Each word is a cell.
    Words,
    /// Each field is a cell, and an empty one is a blank.
    Fields,
}

#[derive(Clone, Debug)]
pub(in crate::format) struct Row {
    pub line: u64,
    pub layout: Layout,
    text: String,
    cells: Vec<Range<usize>>,
    filler: Option<&'static str>,
}

impl Row {
    /// The row that a tidy line is, unless it is prose. A line of the frame has no cells.
    pub fn parse(line: u64, text: &str) -> Option<Self> {
        let row = |layout, cells: Vec<_>| Self {
            line,
            layout,
            text: text.into(),
            filler: filler(text, &cells),
            cells,
        };
        if is_frame(text) {
            return Some(row(Layout::Symbols, Vec::new()));
        }
        if starts_with_date(text.trim_start_matches(FRAME)) {
            return None;
        }
        let words = spans(text, |c| FRAME.contains(&c) || c == '\'').collect_vec();
        let row = if let Some(fields) =
            [',', ';', '\t', '|'].into_iter().find_map(|by| fields(text, by))
        {
            row(Layout::Fields, fields)
        } else if let Some(cells) = word_cells(text, &words) {
            row(Layout::Words, cells)
        } else {
            let has_letter =
                text.bytes().any(|byte| byte.is_ascii_alphabetic() && !is_blank_letter(9, byte));
            if has_letter && !words.iter().map(Range::len).all_equal() {
                return None;
            }
            let symbols = words.iter().flat_map(|word| {
                let symbols = text[word.clone()].char_indices();
                symbols.map(|(at, symbol)| word.start + at..word.start + at + symbol.len_utf8())
            });
            row(Layout::Symbols, symbols.collect())
        };
        (row.is_plausible() || (words.len() == 1 && is_board_word(&text[words[0].clone()])))
            .then_some(row)
    }

    /// Whether the letters in it, if any, are digits or slips rather than words.
    fn is_plausible(&self) -> bool {
        let width = self.width();
        let symbols =
            self.cells().filter(|cell| cell.chars().count() == 1).map(|cell| cell.as_bytes()[0]);
        let is_usual = |&symbol: &u8| {
            symbol.is_ascii_digit() || is_blank(symbol) || is_blank_letter(9, symbol)
        };
        let others = symbols.clone().filter(|symbol| !is_usual(symbol)).collect_vec();
        let fits = |&symbol: &u8| rank(symbol).is_some_and(|rank| rank < width + 10);
        let repeats = others.len() - others.iter().unique().count();
        others.len() * 4 <= width
            || (others.iter().all(fits)
                && (width > 9 || self.is_framed() || symbols.clone().any(is_blank))
                && (repeats * 8 <= width
                    || self.layout != Layout::Symbols
                    || is_square(width) && width > 35))
    }

    /// Whether it stands between bars, with spaces between its cells.
    fn is_framed(&self) -> bool {
        let text = self.text.trim();
        self.layout == Layout::Words && text.starts_with('|') && text.ends_with('|')
    }

    pub fn width(&self) -> usize {
        self.cells.len()
    }

    pub fn cells(&self) -> impl ExactSizeIterator<Item = &str> + DoubleEndedIterator + Clone {
        self.cells.iter().map(|cell| &self.text[cell.clone()])
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    /// The line and the column of a cell, the latter counted from 0.
    pub fn place(&self, cell: usize) -> Option<(u64, usize)> {
        Some((self.line, self.text[..self.cells.get(cell)?.start].chars().count()))
    }

    /// What fills a row that may be blank cells or mere decoration: `-`, `_`, `*` or nothing.
    pub fn filler(&self) -> Option<&'static str> {
        self.filler
    }

    /// Whether the row has this among its cells, and is not made of it alone.
    fn has_blank(&self, blank: &str) -> bool {
        self.filler.is_none()
            && self.text.contains(blank)
            && self.cells().any(|cell| cell.len() == blank.len() && cell.starts_with(blank))
    }

    /// Whether it could be a count or a number above a grid, such as `12`, `7.` or `9x9`, or a prompt.
    pub fn is_label(&self) -> bool {
        let label = self.text.trim_start_matches('>').trim().trim_end_matches([':', ',', ';']);
        let label = label.strip_suffix('.').unwrap_or(label);
        (1..=8).contains(&label.len()) && label.bytes().all(|byte| byte.is_ascii_alphanumeric())
    }

    pub fn leaning(&self) -> Leaning {
        match Leaning::of(self.cells()) {
            _ if self.is_framed() => Leaning::Row,
            Leaning::Neither if self.text.trim_matches(FRAME).contains('|') => Leaning::Row,
            leaning => leaning,
        }
    }

    /// The row as a whole board.
    pub fn board(&self) -> Board {
        Board::of_cells(self.cells(), self.layout != Layout::Symbols)
    }
}

/// The places of the stretches of `text` between separators.
pub(super) fn spans(
    text: &str,
    is_separator: impl Fn(char) -> bool,
) -> impl Iterator<Item = Range<usize>> {
    text.split(is_separator).filter(|word| !word.is_empty()).map(move |word| span(text, word))
}

/// The place of `part`, which is a slice of `text`.
pub(in crate::format) fn span(text: &str, part: &str) -> Range<usize> {
    let start = part.as_ptr().addr() - text.as_ptr().addr();
    start..start + part.len()
}

fn filler(text: &str, cells: &[Range<usize>]) -> Option<&'static str> {
    let mut filled = cells.iter().map(|cell| &text[cell.clone()]).filter(|cell| !cell.is_empty());
    let first = filled.next().unwrap_or_default();
    FILLERS.into_iter().find(|&filler| filler == first).filter(|_| filled.all(|cell| cell == first))
}

/// The rows that are cells of a grid `width` wide. A row of fillers is one only if other rows
/// have that filler for a blank.
pub(in crate::format) fn rows_of_cells(rows: &[Row], width: usize) -> impl Iterator<Item = &Row> {
    let is_blank = |filler| {
        rows.iter().any(|row| row.filler == Some(filler))
            && rows.iter().any(|row| row.has_blank(filler))
    };
    let blanks = FILLERS.map(|filler| is_blank(filler).then_some(filler));
    rows.iter().filter(move |row| {
        row.filler.is_none() || (row.width() == width && blanks.contains(&row.filler))
    })
}

fn is_frame(text: &str) -> bool {
    let has = |symbols: &[char]| text.contains(symbols);
    text.chars().all(|c| FRAME.contains(&c) || "-=+_*.'~".contains(c))
        && (has(&['=', '+', '~']) || (has(&['-']) && has(&['.', '*', '\'', ':'])))
}

/// Whether a text starts like `2026-03-08` or `08.03.2026`, and goes on with a time at most.
fn starts_with_date(text: &str) -> bool {
    let date = text.split([' ', 'T', ',', ';', '\t', '"']).next().unwrap_or_default();
    date.len() <= 10
        && ['-', '.', '/'].into_iter().any(|separator| {
            match date.split(separator).collect_array() {
                Some([year, month, day] | [day, month, year])
                    if [year, month, day].iter().all(|part| is_number(part))
                        && year.len() == 4
                        && month.len() == 2
                        && day.len() == 2
                        && month <= "12" =>
                {
                    year.starts_with("19") || year.starts_with("20")
                }
                _ => false,
            }
        })
}

/// The fields of a line, if each holds one cell at most.
fn fields(text: &str, separator: char) -> Option<Vec<Range<usize>>> {
    text.matches(separator).nth(2)?;
    let mut inner = text.trim_matches(' ');
    if let Some(listed) = inner.trim_start().strip_prefix(['[', '{']) {
        inner = listed.trim_start_matches(['[', '{']).trim_end_matches([']', '}', ',', ';', ' ']);
    } else if let Some(framed) = inner.strip_prefix('|').and_then(|inner| inner.strip_suffix('|')) {
        // Between bare bars, as a spreadsheet writes them, the outer ones are blanks and not a frame.
        inner = if framed.contains(' ') || !framed.contains("||") { framed } else { inner };
    }
    let count = inner.matches(separator).count() + 1;
    let fields = inner.split(separator).map(|field| field.trim_matches([' ', '"', '\'']));
    let is_cell = |field: &str| {
        let cell = plain_cell(field);
        if separator == '|' && count < 10 {
            return field.chars().count() <= 1;
        }
        cell.chars().count() == 1 || is_small_number(cell) || is_group(cell, count)
    };
    let is_row = match fields.clone().enumerate().filter(|(_, field)| !is_cell(field)).at_most_one()
    {
        Ok(None) => !are_packed(fields.clone(), count),
        // One short stray field after the first is a damaged cell, unless it stands alone as a title.
        Ok(Some((index, stray))) => {
            let is_alone = fields.clone().filter(|field| !field.is_empty()).count() == 1;
            let is_title = index == 0 || (is_alone && index + 1 < count && !stray.starts_with('#'));
            count >= 6 && stray.len() <= 8 && !is_title && separator != '|'
        }
        Err(_) => false,
    };
    (count >= 4 && is_row).then(|| fields.map(|field| span(text, field)).collect())
}

/// Whether words are a board's symbols in equal bunches, as in `519,246,837`, and not pencilmarks.
fn are_packed<'a>(mut words: impl Iterator<Item = &'a str> + Clone, count: usize) -> bool {
    let is_sorted = |word: &str| word.starts_with('(') || word.as_bytes().is_sorted();
    let is_long = |length: usize| length > if count > 9 { 2 } else { 1 };
    words.clone().map(str::len).all_equal_value().is_ok_and(is_long)
        && words.clone().all(|word| plain_cell(word) == word)
        && !words.all(is_sorted)
}

/// The words of a line, if each is one cell: a symbol, a number or a group of pencilmarks.
fn word_cells(text: &str, words: &[Range<usize>]) -> Option<Vec<Range<usize>>> {
    let count = words.len();
    let cells = words.iter().map(|word| &text[word.clone()]);
    let is_single = |cell: &str| cell.chars().count() == 1;
    if count < 4 {
        return None;
    }
    let is_float = |cell: &str| cell.len() > 1 && is_number(plain_cell(cell));
    if cells.clone().all(|cell| is_single(cell) || cell == "-1")
        || (count > 4 && cells.clone().all(|cell| is_float(cell) && cell.contains('.')))
        || (cells.clone().all(|cell| is_group(cell, count)) && !are_packed(cells.clone(), count))
    {
        return Some(words.to_vec());
    }
    let mut numbers = Vec::new();
    for (word, cell) in words.iter().zip(cells) {
        match cell.as_bytes() {
            // In columns two wide, a blank touches a number of two digits.
            [b'.', b'1'..=b'9', b'0'..=b'9'] => {
                numbers.extend([word.start..word.start + 1, word.start + 1..word.end])
            }
            _ if is_single(plain_cell(cell)) || is_small_number(cell) => numbers.push(word.clone()),
            _ => return None,
        }
    }
    (numbers.len() > 9).then_some(numbers)
}

fn is_small_number(cell: &str) -> bool {
    is_number(cell) && (cell.len() < 3 || (cell.len() == 3 && cell.starts_with('1')))
}

/// Whether a word lists different digits, as a cell does in a line of `count` cells.
fn is_group(cell: &str, count: usize) -> bool {
    if let Some(inner) = cell.strip_prefix('(').and_then(|cell| cell.strip_suffix(')')) {
        return inner.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'+');
    }
    let size = if count > MAX_SYMBOL_SIZE { count.isqrt() } else { count };
    let digits = if size > 9 { 0..size + 10 } else { 1..size + 1 };
    let is_digit = |symbol| rank(symbol).is_some_and(|rank| digits.contains(&rank));
    cell.len() <= size
        && cell.bytes().all(is_digit)
        && (is_number(cell) || cell.as_bytes().is_sorted())
        && cell.bytes().all_unique()
}
