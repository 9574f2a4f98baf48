//! A line of cells, among a frame, a name before them and a remark after them.

use std::ops::Range;

use itertools::Itertools;

use super::board::{Board, Leaning, is_board_word, is_number, is_square, plain_cell};
use crate::format::alphabet::{MAX_SYMBOL_SIZE, is_blank, is_blank_letter, rank};

const FRAME: [char; 14] = [' ', '\t', '|', '!', ':', '[', ']', '{', '}', ',', ';', '/', '"', '>'];

/// The blanks that also draw rules and margins.
pub const FILLERS: [&str; 4] = ["", "-", "_", "*"];

/// How a row tells its cells apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Layout {
    /// Each symbol is a cell.
    Symbols,
    /// Each word is a cell.
    Words,
    /// Each field is a cell, and an empty one is a blank.
    Fields,
    /// Each cell has its place between bars, and a space there is a blank.
    Places,
}

#[derive(Clone, Debug)]
pub struct Row {
    pub line: u64,
    pub layout: Layout,
    pub text: String,
    pub cells: Vec<Range<usize>>,
    /// The one of [`FILLERS`] that fills it, so that it may be blank cells or mere decoration.
    pub filler: Option<&'static str>,
    /// Whether words stand beside the cells, so that alone it may be prose.
    pub has_prose: bool,
}

impl Row {
    /// The row that a tidy line is, unless it is prose. A line of the frame has no cells.
    pub fn parse(line: u64, text: &str) -> Option<Self> {
        let ends = [" //", ",//", "<-", " %", "\\\\", "\\cline"].map(|mark| text.find(mark));
        let body = &text[..ends.into_iter().flatten().min().unwrap_or(text.len())];
        let body = body.trim_start_matches("\\hline");
        let found = cells_of(body);
        let has_prose = found.is_none();
        let (layout, cells) = found.or_else(|| cells_of(between_prose(body)?))?;
        let filled = cells.iter().filter(|cell| !cell.is_empty()).all_equal_value();
        let first = filled.copied().ok().or(cells.iter().all(|cell| cell.is_empty()).then_some(""));
        let filler = FILLERS.into_iter().find(|&filler| Some(filler) == first);
        if has_prose && (cells.len() < 4 || filler.is_some()) && !body.contains(['|', '+']) {
            return None;
        }
        let cells = cells.into_iter().map(|cell| span(text, cell)).collect();
        Some(Self { line, layout, text: text.into(), cells, filler, has_prose })
    }

    pub fn width(&self) -> usize {
        self.cells.len()
    }

    pub fn cells(&self) -> impl ExactSizeIterator<Item = &str> + DoubleEndedIterator + Clone {
        self.cells.iter().map(|cell| &self.text[cell.clone()])
    }

    /// Whether it is cells for certain.
    pub fn is_solid(&self) -> bool {
        self.filler.is_none()
    }

    /// The line and the column of a cell, the latter counted from 0.
    pub fn place(&self, cell: usize) -> Option<(u64, usize)> {
        Some((self.line, self.text[..self.cells.get(cell)?.start].chars().count()))
    }

    /// Whether alone it could be a title, a prompt, or a count such as `12`, `7.` or `9x9`.
    pub fn is_label(&self) -> bool {
        let label = self.text.trim_start_matches('>').trim().trim_end_matches([':', ',', ';']);
        let label = label.strip_suffix('.').unwrap_or(label);
        let is_count = label.len() <= 8 && label.bytes().all(|byte| byte.is_ascii_alphanumeric());
        is_count || self.width() < 4 || (self.has_prose && self.width() < 16)
    }

    pub fn leaning(&self) -> Leaning {
        match Leaning::of(self.cells()) {
            _ if self.layout == Layout::Words && is_barred(&self.text) => Leaning::Row,
            Leaning::Neither if self.text.trim_matches(FRAME).contains('|') => Leaning::Row,
            leaning => leaning,
        }
    }

    /// The row as a whole board.
    pub fn board(&self) -> Board {
        Board::of_cells(self.cells(), self.layout != Layout::Symbols)
    }
}

/// The place of `part`, which is a slice of `text`.
pub fn span(text: &str, part: &str) -> Range<usize> {
    let start = part.as_ptr().addr() - text.as_ptr().addr();
    start..start + part.len()
}

/// What is left of a line without a name such as `row[1] =` or `Row 1`, and without a remark.
fn between_prose(text: &str) -> Option<&str> {
    let start = text.trim_start();
    let named = start.split_once(['=', ':']).filter(|(name, _)| {
        name.starts_with(char::is_alphabetic) && name.len() < 32 && !name.contains('|')
    });
    let numbered = || {
        let number =
            ["Row ", "row ", "row", "R", "r"].iter().find_map(|r| start.strip_prefix(r))?;
        number.split_once(' ').filter(|(number, _)| is_number(number))
    };
    let cells = named.or_else(numbered).map_or(start, |(_, cells)| cells).trim_start();
    let is_letter = |c: char| c.is_alphabetic() && !matches!(c, 'x' | 'X');
    let is_prose = |word: &&str| {
        word.starts_with(['#', '<', '('])
            || (word.chars().tuple_windows().any(|(a, b)| is_letter(a) && is_letter(b))
                && plain_cell(word.trim_matches(FRAME)) != ".")
    };
    let remark = cells.split([' ', '\t']).skip(1).find(is_prose);
    let cells = &cells[..remark.map_or(cells.len(), |word| span(cells, word).start)];
    let framed = cells.rfind('|').filter(|_| remark.is_some() && cells.starts_with('|'));
    let cells = framed.map_or(cells, |end| &cells[..=end]);
    (cells.len() < start.len()).then(|| cells.trim_end_matches([' ', '\t', ';']))
}

fn is_barred(text: &str) -> bool {
    text.trim().starts_with('|') && text.trim().ends_with('|')
}

fn cells_of(text: &str) -> Option<(Layout, Vec<&str>)> {
    // LaTeX's `sudoku` ends each row with a dot, and Lisp has parentheses for a frame.
    let trimmed = text.trim_matches(' ');
    let text = trimmed.strip_suffix('.').filter(|row| is_barred(row)).unwrap_or(text);
    let listed =
        trimmed.strip_prefix('(').and_then(|row| row.trim_end_matches(',').strip_suffix(')'));
    let text = listed.filter(|row| !row.contains('(')).unwrap_or(text);
    let has = |symbols: &[char]| text.contains(symbols);
    if text.chars().all(|c| FRAME.contains(&c) || "-=+_*.'~".contains(c))
        && (has(&['=', '+', '~']) || (has(&['-']) && has(&['.', '*', '\'', ':'])))
    {
        return Some((Layout::Symbols, Vec::new()));
    }
    if starts_with_date(text.trim_start_matches(FRAME)) {
        return None;
    }
    let words = text.split(|c| FRAME.contains(&c) || c == '\'').filter(|word| !word.is_empty());
    let words = words.collect_vec();
    let fields = || [',', ';', '\t', '&', '|'].into_iter().find_map(|by| fields(text, by));
    let (layout, cells) = if let Some(cells) = braced(trimmed).or_else(fields) {
        (Layout::Fields, cells)
    } else if let Some(cells) = places(text) {
        (Layout::Places, cells)
    } else if let Some(cells) = word_cells(&words) {
        (Layout::Words, cells)
    } else {
        let has_letter = text.contains(|c: char| c.is_ascii_alphabetic() && !"xX".contains(c));
        if has(&['#', '=', '(']) || (has_letter && !words.iter().map(|word| word.len()).all_equal())
        {
            return None;
        }
        (Layout::Symbols, words.iter().flat_map(|word| word.split_inclusive(|_| true)).collect())
    };
    let is_board = matches!(words[..], [word] if is_board_word(word));
    (is_board || is_plausible(text, layout, &cells)).then_some((layout, cells))
}

/// Whether the letters among some cells, if any, are digits or slips rather than words.
fn is_plausible(text: &str, layout: Layout, cells: &[&str]) -> bool {
    let width = cells.len();
    let symbols = cells.iter().filter(|cell| cell.chars().count() == 1);
    let mut symbols = symbols.map(|cell| cell.as_bytes()[0]);
    let is_usual =
        |symbol: u8| symbol.is_ascii_digit() || is_blank(symbol) || is_blank_letter(9, symbol);
    let others = symbols.clone().filter(|&symbol| !is_usual(symbol)).collect_vec();
    let fits = |&symbol: &u8| rank(symbol).is_some_and(|rank| rank < width + 10);
    let is_word =
        || layout == Layout::Symbols && others.iter().unique().count() + width / 8 < others.len();
    others.len() * 4 <= width
        || (others.iter().all(fits)
            && (width > 9 || is_barred(text) || symbols.any(is_blank))
            && (!is_word() || (is_square(width) && width > MAX_SYMBOL_SIZE)))
}

/// Whether a text starts like `2026-03-08` or `08.03.2026`, and goes on with a time at most.
fn starts_with_date(text: &str) -> bool {
    let date = text.split([' ', 'T', ',', ';', '\t', '"']).next().unwrap_or_default();
    let parts = |by| date.split(by).collect_array::<3>().filter(|_| date.len() == 10);
    ['-', '.', '/'].into_iter().filter_map(parts).any(|parts @ [first, month, last]| {
        let year = if first.len() == 4 { first } else { last };
        let is_year = year.len() == 4 && ("19".."21").contains(&year);
        is_year && month.len() == 2 && month <= "12" && parts.into_iter().all(is_number)
    })
}

/// The arguments of a LaTeX command such as `\setrow{5}{ }{2}`.
fn braced(text: &str) -> Option<Vec<&str>> {
    let arguments = text.strip_prefix('\\')?.split('{').skip(1);
    let cells = arguments.map(|argument| Some(argument.split_once('}')?.0.trim()));
    cells.collect::<Option<Vec<_>>>().filter(|cells| cells.len() >= 4)
}

/// The fields of a line, if each holds one cell at most.
fn fields(text: &str, separator: char) -> Option<Vec<&str>> {
    text.matches(separator).nth(2)?;
    let mut inner = text.trim_matches(' ');
    if let Some(listed) = inner.trim_start().strip_prefix(['[', '{']) {
        inner = listed.trim_start_matches(['[', '{']).trim_end_matches([']', '}', ',', ';', ' ']);
    } else if let Some(framed) = inner.strip_prefix('|').and_then(|inner| inner.strip_suffix('|')) {
        // Between bare bars, as a spreadsheet writes them, the outer ones are blanks and not a frame.
        inner = if framed.contains(' ') || !framed.contains("||") { framed } else { inner };
    }
    let fields = inner.split(separator).map(|field| field.trim_matches([' ', '"', '\'']));
    let (fields, count) = (fields.collect_vec(), inner.matches(separator).count() + 1);
    let is_cell = |field: &str| match plain_cell(field) {
        _ if separator == '|' && count < 10 => field.chars().count() <= 1,
        cell => cell.chars().count() == 1 || is_small_number(cell) || is_group(cell, count),
    };
    let is_row = match fields.iter().positions(|field| !is_cell(field)).at_most_one() {
        Ok(None) => !are_packed(&fields),
        // One short stray field after the first is a damaged cell, unless it stands alone as a title.
        Ok(Some(index)) => {
            let is_alone = fields.iter().filter(|field| !field.is_empty()).count() == 1;
            let is_title = is_alone && index + 1 < count && !fields[index].starts_with('#');
            count >= 6 && fields[index].len() <= 8 && index > 0 && !is_title && separator != '|'
        }
        Err(_) => false,
    };
    (count >= 4 && is_row).then_some(fields)
}

/// The cells of boxes between bars, if they stand at even distances and some are spaces.
fn places(text: &str) -> Option<Vec<&str>> {
    let boxes = text.trim().strip_prefix('|')?.strip_suffix('|')?.split('|').collect_vec();
    let length = boxes.iter().map(|part| part.len()).all_equal_value().ok()?;
    let is_plain = |c: char| c == ' ' || c == '|' || c.is_ascii_alphanumeric();
    // As in `| 1 2 3 |`, `| 1  2  3 |` and `|123|`.
    let spacings = [(1, 2, length % 2 == 1), (1, 3, length % 3 == 0), (0, 1, true)];
    let readings = spacings.into_iter().filter(|&(.., fits)| fits && text.chars().all(is_plain));
    let readings = readings.map(|(first, step, _)| {
        let cells = |part: &&'_ str| {
            (first..length).step_by(step).zip(std::iter::repeat(span(text, part).start))
        };
        let places = boxes.iter().flat_map(cells);
        places.map(|(at, start)| text[start + at..=start + at].trim()).collect_vec()
    });
    let symbols = text.matches(char::is_alphanumeric).count();
    let misfit = |cells: &Vec<&str>| (cells.len() / boxes.len()).abs_diff(boxes.len());
    let is_sound = |cells: &Vec<&str>| {
        let filled = cells.iter().filter(|cell| !cell.is_empty()).count();
        filled == symbols && cells.len() >= 4 && misfit(cells) <= 1
    };
    readings.filter(is_sound).min_by_key(misfit).filter(|cells| cells.len() > symbols)
}

/// Whether words are a board's symbols in equal bunches, as in `519,246,837`, and not pencilmarks.
fn are_packed(words: &[&str]) -> bool {
    let is_sorted = |word: &&str| word.starts_with('(') || word.as_bytes().is_sorted();
    let is_long = |length: usize| length > if words.len() > 9 { 2 } else { 1 };
    words.iter().map(|word| word.len()).all_equal_value().is_ok_and(is_long)
        && words.iter().all(|word| plain_cell(word) == *word)
        && !words.iter().all(is_sorted)
}

/// The words of a line, if each is one cell: a symbol, a number or a group of pencilmarks.
fn word_cells<'a>(words: &[&'a str]) -> Option<Vec<&'a str>> {
    let count = words.len();
    let is_single = |cell: &str| plain_cell(cell).chars().count() == 1;
    let is_cell = |cell: &&str| is_single(cell) && !matches!(*cell, ".." | "--" | "__");
    if count < 4 {
        return matches!(words, [word] if word.len() < 3 && is_small_number(plain_cell(word)) || *word == "-1").then(|| words.to_vec());
    }
    if words
        .iter()
        .all(|cell| is_cell(cell) && (count > 4 || cell.len() < 2 || !cell.contains('.')))
    {
        return Some(words.to_vec());
    }
    // Those who discuss a step mark its cells.
    let unmarked = words.iter().map(|word| word.trim_matches(['*', '#', '@', '^'])).collect_vec();
    if unmarked.iter().all(|cell| !cell.is_empty() && is_group(cell, count)) && !are_packed(words) {
        return Some(unmarked);
    }
    let mut numbers = Vec::new();
    for &word in words {
        match word.as_bytes() {
            // In columns two wide, a blank touches a number of two digits.
            [b'.', b'1'..=b'9', b'0'..=b'9'] => numbers.extend([&word[..1], &word[1..]]),
            _ if is_single(word) || is_small_number(word) => numbers.push(word),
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
    cell.len() <= size
        && cell.bytes().all(|symbol| rank(symbol).is_some_and(|rank| digits.contains(&rank)))
        && (is_number(cell) || cell.as_bytes().is_sorted())
        && cell.bytes().all_unique()
}
