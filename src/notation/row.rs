//! A line of cells, among a frame, a name before them and a remark after them.

use std::ops::Range;

use itertools::Itertools;

use super::board::{Board, Leaning, is_board_word, is_number, is_square, plain_cell};
use super::pattern;
use crate::model::alphabet::{MAX_SYMBOL_SIZE, is_blank, rank};

const FRAME: [char; 14] = [' ', '\t', '|', '!', ':', '[', ']', '{', '}', ',', ';', '/', '"', '>'];

pub const SIGN: &str = "a \">\" between cells may be a rule; state it in a rules file";
const CLOSERS: [char; 5] = [']', '}', ',', ';', ' '];
const DATE: &str =
    r#"^[ "]*((19|20)\d\d[-./][01]\d[-./]\d\d|\d\d[-./]\d\d[-./]20\d\d)($|[ T,;\t"])"#;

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
    /// The blank that fills it, if that also draws rules or margins: it may then be decoration.
    pub filler: Option<&'static str>,
    /// Whether words stand beside the cells, so that alone it may be prose.
    pub has_prose: bool,
}

impl Row {
    /// The row that a tidy line is, unless it is prose. A line of the frame has no cells.
    pub fn parse(line: u64, text: &str) -> Option<Self> {
        let body = text.trim_start_matches("\\hline");
        let marks =
            [" //", ",//", "<-", " %", "\\\\", "\\cline"].iter().map(|mark| body.find(mark));
        let end = body.contains(['/', '<', '%', '\\']).then(|| marks.flatten().min());
        let body = &body[..end.flatten().unwrap_or(body.len())];
        let found = cells_of(body);
        let has_prose = found.is_none();
        let (layout, cells) = found.or_else(|| cells_of(between_prose(body)?))?;
        let fills = |filler: &&str| cells.iter().all(|cell| cell.is_empty() || cell == filler);
        let filler = ["", "-", "_", "*"].into_iter().find(fills);
        let is_prose = has_prose && (cells.len() < 4 || filler.is_some());
        let cells = cells.into_iter().map(|cell| span(text, cell)).collect();
        let row = Self { line, layout, text: text.into(), cells, filler, has_prose };
        (!is_prose || body.contains(['|', '+'])).then_some(row)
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
        let is_count = || pattern!(r"^[> ]*[[:alnum:]]{1,8}\.?[:,; ]*$").is_match(&self.text);
        self.width() < if self.has_prose { 16 } else { 4 } || (self.width() <= 9 && is_count())
    }

    pub fn leaning(&self) -> Leaning {
        match Leaning::of(self.cells()) {
            _ if self.layout == Layout::Words && barred(&self.text).is_some() => Leaning::Row,
            Leaning::Neither if self.text.trim_matches(FRAME).contains('|') => Leaning::Row,
            leaning => leaning,
        }
    }

    /// The row as a whole board.
    pub fn board(&self) -> Board {
        let flaw = self.has_sign().then(|| SIGN.into());
        let board = Board::of_cells(self.cells(), self.layout != Layout::Symbols);
        let before = &self.text[..self.cells.first().map_or(0, |cell| cell.start)];
        Board { flaw: flaw.or(board.flaw), ..board }.named_by(before)
    }

    /// Whether a `>` stands between two cells. Before them it only quotes the line.
    pub fn has_sign(&self) -> bool {
        let gap = |pair: &[Range<usize>]| self.text.get(pair[0].end..pair[1].start);
        self.text.contains('>')
            && !self.text.contains("<>")
            && self.cells.windows(2).filter_map(gap).any(|gap| gap.contains('>'))
    }
}

/// The place of `part`, which is a slice of `text`.
pub fn span(text: &str, part: &str) -> Range<usize> {
    let start = part.as_ptr().addr() - text.as_ptr().addr();
    start..start + part.len()
}

/// What is left of a line without a name such as `row[1] =` or `Row 1`, and without a remark.
fn between_prose(text: &str) -> Option<&str> {
    (text.len() < 1000 && text.contains(|c: char| c.is_ascii_digit() || "._|+".contains(c)))
        .then_some(())?;
    // A string in source code, which the next may be joined to.
    if let Some([before, row, after]) = text.split('"').collect_array() {
        let is_code = !before.contains(char::is_numeric) && !after.contains(char::is_alphanumeric);
        return is_code.then_some(row);
    }
    let name = pattern!(r"^\s*([A-Za-z][^=:|]{0,30}[=:]|[Rr](ow)? ?\d+ )?\s*").find(text)?;
    let cells = &text[name.end()..];
    let remark = pattern!(
        r"^(\|.*\|)[^|]*\w[^|]*$|^(.*?)\s(\s\d+ [a-z]{2}|[#<(]|r\d+c\d+ ?(<>|= ?\d\b)|\S*[A-WYZa-wyz]{2})"
    );
    let before = remark.captures(cells).and_then(|found| found.get(1).or(found.get(2)));
    let cells = before.filter(|_| !cells.contains("None")).map_or(cells, |found| found.as_str());
    (cells.len() < text.trim_start().len()).then(|| cells.trim_end_matches([' ', '\t', ';']))
}

/// What stands between two outer bars.
fn barred(text: &str) -> Option<&str> {
    text.trim().strip_prefix('|')?.strip_suffix('|')
}

fn cells_of(text: &str) -> Option<(Layout, Vec<&str>)> {
    // LaTeX's `sudoku` ends each row with a dot, and Lisp has parentheses for a frame.
    // YAML has a dash before each row, and another before its first cell.
    let trimmed = text.trim_matches(' ');
    let item = trimmed.strip_prefix("- - ").or(trimmed.strip_prefix("- "));
    let text =
        item.filter(|it| it.starts_with(['[', '"', '\'']) || !it.contains(' ')).unwrap_or(text);
    let text = trimmed.strip_suffix('.').filter(|row| barred(row).is_some()).unwrap_or(text);
    let listed = trimmed.strip_prefix('(').and_then(|row| row.trim_matches(',').strip_suffix(')'));
    let text = listed.filter(|row| !row.contains('(')).unwrap_or(text);
    let has = |symbols: &str| text.bytes().any(|byte| symbols.as_bytes().contains(&byte));
    let is_drawn = text.chars().all(|c| FRAME.contains(&c) || "-=+_*.'~".contains(c));
    if is_drawn && !has("\"") && (has("=+~") || (has("-") && has(".*':"))) {
        return Some((Layout::Symbols, Vec::new()));
    }

    if text.len() >= 10
        && (text.contains("20") || text.contains("19"))
        && has("-./")
        && pattern!(DATE).is_match(text)
    {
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
        if has("#=()")
            || (has("+") && has("\""))
            || (has_letter && !words.iter().map(|word| word.len()).all_equal())
        {
            return None;
        }
        (
            Layout::Symbols,
            words.iter().flat_map(|word| word.split_inclusive(|c| c != '+')).collect(),
        )
    };
    // Letters must be digits or slips, and not words.
    let symbols = cells.iter().filter(|cell| cell.chars().count() == 1).map(|c| c.as_bytes()[0]);
    let is_odd = |&symbol: &u8| !(is_blank(symbol) || b"0123456789xX".contains(&symbol));
    let (odd, width) = (symbols.clone().filter(is_odd).collect_vec(), cells.len());
    let is_word =
        || layout == Layout::Symbols && odd.iter().unique().count() + width / 8 < odd.len();
    let is_sound = odd.len() * 4 <= width
        || matches!(words[..], [word] if is_board_word(word))
        || (odd.iter().all(|&symbol| rank(symbol).is_some_and(|rank| rank < width + 10))
            && (width > 9 || barred(text).is_some() || symbols.clone().any(is_blank))
            && (!is_word() || (is_square(width) && width > MAX_SYMBOL_SIZE)));
    is_sound.then_some((layout, cells))
}

/// The arguments of a LaTeX command: `\setrow{5}{ }{2}`, or with a label `\setrow{9}{5,{},2}`.
fn braced(text: &str) -> Option<Vec<&str>> {
    let arguments = text.strip_prefix('\\')?.split_once('{')?.1;
    let cells = match arguments.split_once("}{").filter(|(_, list)| list.contains(',')) {
        Some((label, list)) => [label]
            .into_iter()
            .chain(list.split(','))
            .map(|it| it.trim_matches(['{', '}', ' ']))
            .collect(),
        None => arguments
            .split('{')
            .map(|it| Some(it.split_once('}')?.0.trim()))
            .collect::<Option<Vec<_>>>()?,
    };
    (cells.len() >= 4 && cells.iter().all(|cell| cell.len() <= 9)).then_some(cells)
}

/// The fields of a line, if each holds one cell at most.
fn fields(text: &str, separator: char) -> Option<Vec<&str>> {
    text.matches(separator).nth(2)?;
    let inner = match (text.trim_start().strip_prefix(['[', '{']), barred(text)) {
        (Some(list), _) => list.trim_start_matches(['[', '{']).trim_end_matches(CLOSERS),
        // Between bare bars, as a spreadsheet writes them, the outer ones are blanks and not a frame.
        (_, Some(inner)) if inner.contains(' ') || !inner.contains("||") => inner,
        _ if text.starts_with('|') && text.contains("| |") => return None,
        _ => text,
    };
    let fields = inner.split(separator).map(|field| field.trim_matches([' ', '"', '\'']));
    let (count, fields) = (fields.clone().count(), fields.collect_vec());
    let is_cell = |field: &&str| match plain_cell(field) {
        _ if separator == '|' && count < 10 => field.chars().count() <= 1,
        cell => cell.chars().count() == 1 || is_small_number(cell) || is_group(cell, count),
    };
    // One short stray field after the first is a damaged cell, unless it stands alone as a title.
    let is_alone = fields.iter().filter(|field| !field.is_empty()).count() == 1;
    let is_row = match fields.iter().positions(|field| !is_cell(field)).at_most_one().ok()? {
        None => count >= 4 && !are_packed(&fields),
        Some(at) if is_alone && at + 1 < count && !fields[at].starts_with('#') => false,
        Some(at) => count >= 6 && fields[at].len() <= 8 && at > 0 && separator != '|',
    };
    is_row.then_some(fields)
}

/// The cells of boxes between bars, as in `| 1   3 |`, `| 1     3 |` and `|1 3|`.
fn places<'a>(text: &'a str) -> Option<Vec<&'a str>> {
    let is_plain =
        |text: &&str| text.bytes().all(|c| c.is_ascii_alphanumeric() || b" |".contains(&c));
    let within = barred(text).filter(|inner| inner.contains('|'));
    let boxes = within.or(Some(text)).filter(is_plain)?.split('|').collect_vec();
    // Without outer bars, the spaces before the first box and after the last may be missing.
    let is_open = within.is_none();
    let inner = boxes.get(usize::from(is_open)..boxes.len() - usize::from(is_open))?;
    let length = inner.iter().map(|part| part.len()).all_equal_value().ok()?;
    let reading = |(first, step, _)| {
        let places = boxes.iter().enumerate().cartesian_product((first..length).step_by(step));
        let cell = |((index, &part), at): ((usize, &&'a str), usize)| {
            let at = if index == 0 { (at + part.len()).checked_sub(length) } else { Some(at) };
            at.and_then(|at| part.get(at..=at)).unwrap_or(&part[..0]).trim()
        };
        places.map(cell).collect_vec()
    };
    let spacings = [(1, 2, length % 2 == 1), (1, 3, length % 3 == 0), (0, 1, true)];
    let readings = spacings.into_iter().filter(|spacing| spacing.2).map(reading);
    let misfit = |cells: &Vec<&str>| (cells.len() / boxes.len()).abs_diff(boxes.len());
    let symbols = text.matches(char::is_alphanumeric).count();
    let best = readings.filter(|cells| cells.concat().len() == symbols).min_by_key(misfit);
    best.filter(|cells| cells.len() > symbols.max(3) && misfit(cells) <= 1)
}

/// Whether words are a board's symbols in equal bunches, as in `519,246,837`, and not pencilmarks.
fn are_packed(words: &[&str]) -> bool {
    let is_long = |length: usize| length > if words.len() > 9 { 2 } else { 1 };
    words.iter().map(|word| word.len()).all_equal_value().is_ok_and(is_long)
        && words.iter().all(|word| plain_cell(word) == *word)
        && !words.iter().all(|word| word.starts_with('(') || word.as_bytes().is_sorted())
}

/// The words of a line, if each is one cell: a symbol, a number or a group of pencilmarks.
fn word_cells<'a>(words: &[&'a str]) -> Option<Vec<&'a str>> {
    let count = words.len();
    let is_single = |cell: &str| plain_cell(cell).chars().count() == 1;
    // Two symbols may be two cells, as in `1. .2`.
    let is_pair = |cell: &str| {
        cell.len() == 2 && cell != "-1" && (count == 4 || is_blank(cell.as_bytes()[0]))
    };
    let is_lone = count == 1 && (words[0] == "-1" || (words[0].len() == 2 && is_number(words[0])));
    if is_lone || (count >= 4 && words.iter().all(|cell| is_single(cell) && !is_pair(cell))) {
        return Some(words.to_vec());
    }
    // Those who discuss a step mark its cells.
    let bare = words.iter().map(|word| word.trim_matches(['*', '#', '@', '^'])).collect_vec();
    if count >= 4 && bare.iter().all(|cell| is_group(cell, count)) && !are_packed(words) {
        return Some(bare);
    }
    // In columns two wide, a blank touches a number of two digits.
    let is_touched = |word: &str| matches!(word.as_bytes(), [b'.', b'1'..=b'9', b'0'..=b'9']);
    let parts = |word: &&'a str| <[_; 2]>::from(word.split_at(usize::from(is_touched(word))));
    let numbers = words.iter().flat_map(parts).filter(|part| !part.is_empty()).collect_vec();
    let is_cell = |cell: &&str| is_single(cell) || is_small_number(cell);
    (numbers.len() > 9 && numbers.iter().all(is_cell)).then_some(numbers)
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
    (1..=size).contains(&cell.len())
        && cell.bytes().all(|symbol| rank(symbol).is_some_and(|rank| digits.contains(&rank)))
        && (is_number(cell) || cell.as_bytes().is_sorted())
        && cell.bytes().all_unique()
}
