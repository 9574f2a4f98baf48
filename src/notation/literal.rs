//! Arrays in any language: JSON, Python, NumPy, C, Java, Rust, Lisp, R, MiniZinc.
//!
//! They differ only in their brackets, their separators and the names of the calls around them.

use itertools::Itertools;

use super::board::{Board, Leaning, is_board_word, is_square, plain_cell, usual};
use super::limits::{FIELDS, NESTING, TOO_DEEP, TOO_WIDE, quoted};
use super::tidy;
use crate::model::Rules;

pub const OPENERS: [char; 3] = ['[', '{', '('];
/// A named argument of a call, as in `solve(board, diagonal=True)`.
pub const ARGUMENT: &str = r#"[(,]\s*(\w+\s*=\s*([Tt]rue|"[^"]*"|'[^']*'|\[[^=]*\]))"#;
/// A list of rows and columns.
pub const PLACES: &str = r"^[\[{(]\s*([\[{(]\s*\d\s*,\s*\d\s*[\]})][,\s]*){2,}[\]})]?$";
const ABRIDGED: &str = "the printout leaves cells out with \"...\"; print its tolist()";

/// A word or a string, or a list with the text from its bracket on.
pub struct Item<'a>(&'a str, Option<Vec<Item<'a>>>);

pub enum Scan<T> {
    /// A value, and where it ends.
    Closed(T, usize),
    /// The text ends first.
    Open,
    /// The bracket opens code, prose or an object.
    Other,
    Refused(&'static str),
}

/// Reads the array whose bracket starts `text`.
pub fn scan(text: &str) -> Scan<Item<'_>> {
    let (mut open, mut rest, mut count) = (Vec::<(&str, Vec<Item>)>::new(), text, 0);
    let ends_word = |c: char| {
        c.is_whitespace()
            || matches!(
                c,
                ',' | ';' | '|' | '=' | ':' | '#' | '"' | '[' | ']' | '{' | '}' | '(' | ')'
            )
    };
    while let Some(first) = rest.chars().next() {
        let (mut length, mut item) = (first.len_utf8(), None);
        match first {
            _ if count > 4 * FIELDS => return Scan::Refused(TOO_WIDE),
            '[' | '{' | '(' if open.len() == NESTING => return Scan::Refused(TOO_DEEP),
            '[' | '{' | '(' => open.push((rest, Vec::new())),
            ']' | '}' | ')' => {
                let (start, mut list) = open.pop().unwrap_or_default();
                // What a call such as `array(…)` or `Some(5)` holds stands for itself.
                let is_call = first == ')' && list.len() == 1;
                item = if is_call { list.pop() } else { Some(Item(start, Some(list))) };
            }
            ':' | '=' => return Scan::Other,
            '"' | '\'' | '“' | '‘' => {
                let end = rest[length..].match_indices([first, '”', '’', '\n']).next();
                let Some((end, quote)) = end else { return Scan::Open };
                item = Some(Item(&rest[length..length + end], None));
                length += end + quote.len();
            }
            '#' | '%' | '/' if first != '/' || rest[1..].starts_with(['/', '*']) => {
                let end = if rest.starts_with("/*") { "*/" } else { "\n" };
                length = rest.find(end).map_or(rest.len(), |at| at + end.len());
            }
            _ if ends_word(first) => {}
            _ => {
                let (word, after) = rest.split_at(rest.find(ends_word).unwrap_or(rest.len()));
                let is_long = word.len() > 1 || after.starts_with('(');
                let is_name = first.is_alphabetic() && is_long && plain_cell(word) == word;
                // A name for the blank, such as `EMPTY`.
                let is_constant = || {
                    after.starts_with(',')
                        && (open.len() > 1
                            || (word == word.to_uppercase() && !text.starts_with('(')))
                };
                length = word.len();
                match after.as_bytes() {
                    // An argument such as `shape=(81,)` or `dtype=int8`.
                    [b'=', b'(', ..] if count > 0 => length += after.find(')').unwrap_or(0) + 1,
                    [b'=', ..] if count > 0 => length += after.find([',', ')']).unwrap_or(0),
                    _ if is_name && (after.starts_with(OPENERS) || word == "new") => {
                        length += after.len() - after.trim_start_matches("[]").len();
                    }
                    _ if word == "..." && count > 0 => return Scan::Refused(ABRIDGED),
                    _ if is_name && count == 0 && !is_constant() => return Scan::Other,
                    _ => item = Some(Item(word, None)),
                }
            }
        }
        (rest, count) = (&rest[length..], count + usize::from(item.is_some()));
        match (item, open.last_mut()) {
            (Some(item), None) => return Scan::Closed(item, text.len() - rest.len()),
            (item, list) => list.into_iter().zip(item).for_each(|(list, item)| list.1.push(item)),
        }
    }
    Scan::Open
}

/// Whether the bracket after `code` may open an array. A parenthesis alone mostly opens a remark,
/// pencilmarks or a call that takes more than boards.
pub fn may_open(code: &str, bracket: &str) -> bool {
    let call = code.rsplit(|c: char| !c.is_alphanumeric()).next().unwrap_or_default();
    let makes_list = matches!(call, "of" | "c" | "rbind" | "list")
        || ["Of", "List"].iter().any(|end| call.ends_with(end));
    let wraps = ["array", "Array", "Seq", "Vector"].contains(&call) && !bracket.starts_with("([");
    wraps || !bracket.starts_with('(') || bracket.starts_with("((") || makes_list
}

/// The objection to an array that its program lays out by columns, so that the board is not as typed.
pub fn turned(code: &str, rest: &str) -> Option<String> {
    let call = || rest.lines().take(4).chain([code]).join(" ").replace([' ', '\'', '"'], "");
    let is_r = code.contains("matrix(") && code.ends_with('c') && !call().contains("byrow=T");
    let is_numpy =
        rest.lines().next().is_some_and(|it| it.contains("order")) && call().contains("order=F");
    let cause = "this call fills the board column by column; write it by rows, as with byrow=TRUE";
    (is_r || is_numpy).then(|| cause.into())
}

/// The board that a field is, if it is one array and that is one board.
pub fn board(text: &str) -> Option<Board> {
    let (call, array) = text.split_at(text.find(OPENERS)?);
    let Scan::Closed(item, _) = scan(array) else { return None };
    item.board().filter(|_| !call.trim().contains(' '))
}

impl<'a> Item<'a> {
    /// Every board in it with where it starts, and a flawed one for whatever stands among them.
    pub fn boards(&self, found: &mut Vec<(&'a str, Board)>) {
        match (self.board(), &self.1) {
            _ if found.len() > FIELDS => {}
            (Some(board), _) => found.push((self.0, board)),
            (_, Some(items)) if self.has_board() => items.iter().for_each(|it| it.boards(found)),
            _ => found.push((self.0, Board::flawed(format!("{} is not a puzzle", quoted(self.0))))),
        }
    }

    pub fn has_board(&self) -> bool {
        self.1.iter().flatten().any(Self::has_board) || self.board().is_some()
    }

    /// Its items, if all are short words.
    pub fn cells(&self) -> Option<Vec<&'a str>> {
        let cell =
            |item: &Self| (item.1.is_none() && plain_cell(item.0).len() <= 9).then_some(item.0);
        self.1.as_ref()?.iter().map(cell).collect()
    }

    /// The cells of one of `count` rows, which is a list or a string.
    fn row(&self, count: usize) -> Option<Vec<&'a str>> {
        let Self(text, None) = *self else { return self.cells() };
        let is_row = text.len() == count || text.contains(|c| "0123456789._*·".contains(c));
        let is_spaced = text.chars().count() > count;
        let symbols = text.split_inclusive(|_| true).filter(|c| !is_spaced || !" |,".contains(c));
        is_row.then(|| symbols.collect())
    }

    /// The board that it is: a string, its cells, or its rows.
    fn board(&self) -> Option<Board> {
        let Some(items) = &self.1 else {
            return is_board_word(self.0).then(|| Board::of_symbols(&tidy(self.0)));
        };
        let count = items.len();
        let board = self.cells().filter(|_| count >= 16).map(|cells| Board::of_cells(cells, true));
        let board = board.or_else(|| {
            let rows = (3..=Rules::MAX_SIZE).contains(&count).then_some(items.iter())?;
            let rows: Vec<_> = rows.map(|item| item.row(count)).collect::<Option<_>>()?;
            let width = usual(rows.iter().map(Vec::len));
            let leanings = rows.iter().map(|row| Leaning::of(row.iter().copied()));
            let votes = |leaning| leanings.clone().filter(|&own| own == leaning).count();
            // A tie goes to the grid if that is square.
            let are_boards = is_square(width)
                && votes(Leaning::Puzzle) + usize::from(count != width) > votes(Leaning::Row);
            let is_grid =
                width >= Rules::MIN_SIZE && !are_boards && (count == width || width <= 35);
            is_grid.then(|| Board::of_rows(&rows, items[0].1.is_some()))
        })?;
        Some(Board { text: tidy(&board.text).into(), ..board })
    }
}
