//! Tests of the reader, on boards written out from the example puzzle.

mod beside;
mod code;
mod damage;
mod grids;
mod hostile;
mod kinds;
mod lines;
mod programs;
mod records;
mod rewriting;
mod round_trips;
mod setters;
mod solutions;
mod tables;

use std::io::Cursor;

use itertools::Itertools;

use super::{ReadError, ReadOptions, Reader, Record};
use crate::model::RulesSpec;
use crate::testing::{EXAMPLE_GRID as GRID, EXAMPLE_PUZZLE as PUZZLE};

const SMALL: &str = "..1.3.....32....";

/// A second puzzle, whose second row is empty and whose last column is too.
const SPARSE: &str = concat!(
    "18.9...2.",
    ".........",
    "..75...6.",
    ".3..5.1..",
    "7......9.",
    ".1..3....",
    "..1....8.",
    "6.38.5.7.",
    "....2.93."
);

fn read_with(text: impl AsRef<[u8]>, options: &ReadOptions) -> Vec<Result<Record, ReadError>> {
    Reader::new(Cursor::new(text.as_ref().to_vec()), "input", options).collect()
}

/// Each puzzle in the standard spelling, or its error.
fn shown_with(text: impl AsRef<[u8]>, options: &ReadOptions) -> Vec<String> {
    let show = |item: Result<Record, ReadError>| match item {
        Ok(record) => record.puzzle.to_string(),
        Err(error) => error.to_string(),
    };
    read_with(text, options).into_iter().map(show).collect()
}

fn shown(text: impl AsRef<[u8]>) -> Vec<String> {
    shown_with(text, &ReadOptions::default())
}

#[track_caller]
fn only(text: impl AsRef<[u8]>) -> Record {
    let options = ReadOptions { solutions: true, ..ReadOptions::default() };
    match <[_; 1]>::try_from(read_with(&text, &options)) {
        Ok([Ok(record)]) => record,
        other => panic!("{other:?} from\n{}", String::from_utf8_lossy(text.as_ref())),
    }
}

/// Asserts what each record shows: a puzzle in full, or a part of an error.
#[track_caller]
fn assert_reads(text: impl AsRef<[u8]>, expected: &[&str]) {
    let found = shown(&text);
    let fits = |(found, expected): (&String, &&str)| {
        found == expected || (found.starts_with("input") && found.contains(expected))
    };
    assert!(
        found.len() == expected.len() && found.iter().zip(expected).all(fits),
        "{found:#?} from\n{:.2000}",
        String::from_utf8_lossy(text.as_ref())
    );
}

/// Each puzzle, with its stated solution or the objection to that after a space, or its error.
fn stated(text: impl AsRef<[u8]>) -> Vec<String> {
    let show = |item: Result<Record, ReadError>| match item {
        Ok(Record { puzzle, solution: None, .. }) => puzzle.to_string(),
        Ok(Record { puzzle, solution: Some(solution), .. }) => {
            format!("{puzzle} {}", solution.map_or_else(|cause| cause, |grid| grid.to_string()))
        }
        Err(error) => error.to_string(),
    };
    let options = ReadOptions { solutions: true, ..ReadOptions::default() };
    read_with(text, &options).into_iter().map(show).collect()
}

fn column(name: &str) -> ReadOptions {
    ReadOptions { column: Some(name.into()), ..ReadOptions::default() }
}

fn plain(board: &str) -> String {
    rows(board, ".", "").join("\n")
}

fn sized(size: usize) -> ReadOptions {
    ReadOptions { rules: RulesSpec::of_size(size), ..ReadOptions::default() }
}

fn zeros(board: &str) -> String {
    board.replace('.', "0")
}

/// A board in rows, with `blank` for each blank and `between` between cells.
fn rows(board: &str, blank: &str, between: &str) -> Vec<String> {
    let cells = board.split_inclusive(|_| true).map(|cell| if cell == "." { blank } else { cell });
    cells.chunks(board.len().isqrt()).into_iter().map(|mut row| row.join(between)).collect()
}

/// A board as JSON rows of numbers.
fn matrix(board: &str) -> String {
    format!("[[{}]]", rows(board, "0", ", ").join("], ["))
}

/// A 16×16 puzzle that uses every symbol, with a blank in each fifth cell.
fn large() -> String {
    let symbol = |cell: usize| match cell % 5 {
        0 => '.',
        _ => char::from(b"123456789ABCDEFG"[(cell / 16 % 4 * 4 + cell / 64 + cell) % 16]),
    };
    (0..256).map(symbol).collect()
}
