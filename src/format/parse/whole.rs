//! Formats in which a whole file is one puzzle: ISS's text, and lists of clues. Those are facts
//! such as `initial(1,2,9).` or DIMACS units such as `129 0`, with the row, column and digit.

use std::io::Error;

use itertools::Itertools;

use super::comment::{heed, is_comment};
use super::{Parser, Step};
use crate::format::Format;
use crate::format::draft::{Draft, Sink, imported};
use crate::model::Rules;
use crate::notation::{Board, pattern, quoted};
use crate::store::Text;

pub const FORMULA: &str = "this is a DIMACS formula, not a puzzle; clues alone are read as units \
                           of row, column and digit, such as \"129 0\"";
pub const FACT: &str =
    r"^\s*([a-z]\w*)\(\s*(\d{1,3})\s*,\s*(\d{1,3})\s*,\s*(\d{1,3})\s*\)\s*(\.|$)";
pub const UNIT: &str = r"^\s*()([1-9])([1-9])([1-9])\s+0\s*$";

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Iss,
    Facts,
    Units,
}

pub struct Whole(pub Text, pub Kind);

impl Parser for Whole {
    fn step(&mut self, sink: &mut Sink) -> Step {
        let (Self(source, kind), mut clues) = (self, Vec::new());
        let first = source.line;
        if *kind == Kind::Iss {
            while source.fill()? {}
            let draft = imported(source.window(), Format::Iss, &sink.options);
            draft.into_iter().for_each(|draft| sink.offer(first, draft));
            return Ok(false);
        }
        let (mut declared, mut predicate) = (None, None);
        while let Some(end) = source.line_end(0)? {
            let text = source.window()[..end].trim();
            let statements = text.split('%').next().unwrap_or_default().split_terminator('.');
            let mut words = text.split_whitespace();
            match (*kind, words.next().unwrap_or("c")) {
                _ if is_comment(text) => heed(source.line, text, sink),
                (Kind::Units, "c") => {}
                (Kind::Units, "p") => declared = words.nth(2).and_then(|n| n.parse().ok()),
                _ => {
                    for statement in statements.filter(|text| !text.trim().is_empty()) {
                        clues.push(clue(statement, *kind, &mut predicate).map_err(Error::other)?);
                    }
                }
            }
            source.pass(end + 1);
        }
        let board = match declared.filter(|&count: &usize| count != clues.len()) {
            Some(count) => Err(format!("there are {} units, not {count}", clues.len())),
            None => board(&clues, sink.size()),
        };
        sink.offer(first, board.map(|board| Draft::new(board, None)));
        Ok(false)
    }

    fn source(&mut self) -> &mut Text {
        &mut self.0
    }
}

/// The row, column and digit of a statement, which has to have the `predicate` of the first.
fn clue(text: &str, kind: Kind, predicate: &mut Option<String>) -> Result<[usize; 3], String> {
    let found = if kind == Kind::Units { pattern!(UNIT) } else { pattern!(FACT) }.captures(text);
    match found.filter(|it| *predicate.get_or_insert(it[1].to_owned()) == it[1]) {
        Some(found) => Ok([2, 3, 4].map(|at| found[at].parse().unwrap_or(0))),
        None if kind == Kind::Units => Err(FORMULA.into()),
        None => Err(format!("{} is no clue like the first, and may be a rule", quoted(text))),
    }
}

fn board(clues: &[[usize; 3]], fixed: Option<usize>) -> Result<Board, String> {
    let places = clues.iter().flat_map(|clue| [clue[0], clue[1]]);
    let first = usize::from(!places.clone().contains(&0));
    let reach = places.max().map_or(0, |last| last + 1 - first);
    let top = clues.iter().map(|clue| clue[2]).max().unwrap_or(0);
    let is_evident = [4, 6, 9, 12, 16, 25].contains(&reach) && (top..=top + 1).contains(&reach);
    let size = fixed.or(is_evident.then_some(reach)).ok_or("say the board's size with --size")?;
    if reach.max(top) > size || size > Rules::MAX_SIZE {
        return Err(format!("a clue is off the {size}x{size} board"));
    }
    let mut cells = vec![".".to_owned(); size * size];
    for &[row, column, digit] in clues.iter().unique().filter(|clue| clue[2] > 0) {
        let cell = &mut cells[(row - first) * size + column - first];
        if std::mem::replace(cell, digit.to_string()) != "." {
            return Err(format!("there are two clues in row {row}, column {column}"));
        }
    }
    Ok(Board { side: Some(size), ..Board::of_cells(cells.iter().map(String::as_str), true) })
}
