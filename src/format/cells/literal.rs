//! Arrays in any language: JSON, Python, NumPy, C, Java, Rust, Lisp, MiniZinc.
//!
//! They differ only in their brackets, their separators and the names of the calls around them.

use itertools::Itertools;

use super::board::{Board, Leaning, is_board_word, is_square, plain_cell, usual};
use super::tidy::tidy;
use crate::format::error::quoted;
use crate::format::limits;
use crate::model::Rules;

const OPENERS: [char; 3] = ['[', '{', '('];

pub enum Item<'a> {
    Word(&'a str),
    List(Vec<Item<'a>>),
}

pub enum Scan<'a> {
    /// The items of an array, and where it ends.
    Closed(Vec<Item<'a>>, usize),
    /// The text ends first.
    Open,
    /// The bracket opens code, prose or an object.
    Other,
    Refused(String),
}

/// Reads the array whose bracket starts `text`.
pub fn scan(text: &str) -> Scan<'_> {
    let (mut open, mut rest, mut words) = (Vec::<Vec<Item>>::new(), text, 0);
    let ends_word = |c: char| c.is_whitespace() || ",;|[]{}()=:\"#".contains(c);
    while let Some(first) = rest.chars().next() {
        let mut length = first.len_utf8();
        let mut item = None;
        match first {
            '[' | '{' | '(' if open.len() == limits::NESTING => {
                return Scan::Refused(limits::nested_too_deeply());
            }
            '[' | '{' | '(' => open.push(Vec::new()),
            ']' | '}' | ')' => {
                let mut list = open.pop().unwrap_or_default();
                if open.is_empty() {
                    return Scan::Closed(list, text.len() - rest.len() + 1);
                }
                // What a call such as `array(…)` or `Some(5)` holds stands for itself.
                let is_call = first == ')' && list.len() == 1;
                item = if is_call { list.pop() } else { Some(Item::List(list)) };
            }
            ':' | '=' => return Scan::Other,
            '"' | '\'' | '“' | '‘' => {
                let inner = &rest[length..];
                let end = inner.match_indices([first, '”', '’', '\n']).next();
                let Some((end, quote)) = end else { return Scan::Open };
                (item, length) = (Some(Item::Word(&inner[..end])), length + end + quote.len());
            }
            '#' | '%' | '/' => {
                let end = if rest.starts_with("/*") { "*/" } else { "\n" };
                length = rest.find(end).map_or(rest.len(), |at| at + end.len());
            }
            _ if ends_word(first) => {}
            _ => {
                length = rest.find(ends_word).unwrap_or(rest.len());
                let (word, after) = rest.split_at(length);
                let is_name = first.is_alphabetic() && length > 1 && plain_cell(word) == word;
                if after.starts_with('=') && words > 0 {
                    // An argument such as `dtype=int8` or `shape=(81,)`.
                    let ends: &[char] = if after.starts_with("=(") { &[')'] } else { &[',', ')'] };
                    length += after.find(ends).unwrap_or(0) + 2 - ends.len();
                } else if is_name && (after.starts_with(OPENERS) || word == "new") {
                    length += after.len() - after.trim_start_matches("[]").len();
                } else if word == "..." {
                    let cause = "the printout leaves cells out with \"...\"; print its tolist()";
                    return Scan::Refused(cause.into());
                } else if is_name && words == 0 {
                    return Scan::Other;
                } else {
                    item = Some(Item::Word(word));
                }
            }
        }
        if let (Some(item), Some(list)) = (item, open.last_mut()) {
            words += 1;
            list.push(item);
        }
        if words > 4 * limits::FIELDS {
            return Scan::Refused(limits::too_many_fields());
        }
        rest = rest.get(length..).unwrap_or_default();
    }
    Scan::Open
}

/// The board that a field is, if it is one array and that is one board.
pub fn board(text: &str) -> Option<Board> {
    let (call, array) = text.split_at(text.find(OPENERS)?);
    match scan(array) {
        Scan::Closed(items, _) if !call.trim().contains(' ') => one_board(&items),
        _ => None,
    }
}

/// Every board in an array with where it starts, and a flawed one for whatever stands among them.
pub fn boards<'a>(items: &[Item<'a>], found: &mut Vec<(&'a str, Board)>) {
    if let Some(board) = one_board(items) {
        return found.push((first_word(items), board));
    }
    for item in items.iter().take(limits::FIELDS.saturating_sub(found.len())) {
        let flawed = |what| Board::flawed(format!("{what} is not a puzzle"));
        match item {
            Item::Word(word) if is_board_word(word) => found.push((word, Board::of_symbols(word))),
            Item::Word(word) => found.push((word, flawed(quoted(word)))),
            Item::List(items) if holds_board(items) => boards(items, found),
            Item::List(items) => found.push((first_word(items), flawed("a short list".into()))),
        }
    }
}

pub fn holds_board(items: &[Item]) -> bool {
    let holds = |item: &Item| match item {
        Item::Word(word) => is_board_word(word),
        Item::List(items) => holds_board(items),
    };
    items.iter().any(holds) || one_board(items).is_some()
}

fn first_word<'a>(items: &[Item<'a>]) -> &'a str {
    match items.first() {
        Some(Item::Word(word)) => word,
        Some(Item::List(items)) => first_word(items),
        None => "",
    }
}

/// The items of a list, if none is a list.
pub fn words<'a>(items: &[Item<'a>]) -> Option<Vec<&'a str>> {
    items.iter().map(|item| if let Item::Word(word) = item { Some(*word) } else { None }).collect()
}

/// The board that a list is: its cells, its rows of cells, or its rows as strings.
fn one_board<'a>(items: &[Item<'a>]) -> Option<Board> {
    let count = items.len();
    let cells = |items: &[Item<'a>]| {
        words(items).filter(|cells| cells.iter().all(|cell| plain_cell(cell).len() <= 9))
    };
    let symbols = |row: &'a str| {
        let is_row = row.contains(|c: char| c.is_ascii_digit() || "._*·".contains(c));
        let symbols = row.split_inclusive(|_| true);
        let is_spaced = row.chars().count() > count;
        let symbols = symbols.filter(|symbol| !is_spaced || !" |,".contains(symbol));
        (is_row || row.len() == count).then(|| symbols.collect_vec())
    };
    let row = |item: &Item<'a>| match item {
        Item::Word(word) => symbols(word),
        Item::List(items) => cells(items),
    };
    let mut board = match cells(items) {
        Some(cells) if count >= 16 => Board::of_cells(cells.into_iter(), true),
        _ if !(3..=Rules::MAX_SIZE).contains(&count) => return None,
        _ => {
            let rows: Vec<_> = items.iter().map(row).collect::<Option<_>>()?;
            let width = usual(rows.iter().map(Vec::len));
            let votes = |leaning| {
                rows.iter().filter(|row| Leaning::of(row.iter().copied()) == leaning).count()
            };
            let are_boards = match is_square(width) {
                true if count == width => votes(Leaning::Puzzle) > votes(Leaning::Row),
                true => votes(Leaning::Puzzle) >= votes(Leaning::Row) || width > 35,
                false => count != width && width > 35,
            };
            if width < Rules::MIN_SIZE || are_boards {
                return None;
            }
            Board::of_rows(&rows, matches!(items[0], Item::List(_)))
        }
    };
    board.text = tidy(&board.text).into();
    Some(board)
}
