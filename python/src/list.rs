//! Puzzles in Python's memory, which any thread can read by their place.

use std::ops::Range;
use std::sync::Arc;

use cluesat::format::{Alphabet, ReadError, Record};
use cluesat::jobs::JobError;
use cluesat::model::{Puzzle, Rules};
use pyo3::prelude::*;

use crate::board::Board;
use crate::lent::{Cells, Strings};
use crate::reading::{Reading, without_line_end};

#[derive(FromPyObject)]
pub enum Items {
    Boards(Vec<Py<Board>>),
    Strings(Py<Strings>),
    Digits(Cells<u8>),
    /// NumPy's usual integers.
    Numbers(Cells<i64>),
}

pub struct List {
    name: Arc<str>,
    reading: Reading,
    items: Items,
    /// Those of an array, or of the first string if that may be a plain line.
    rules: Option<Rules>,
}

impl List {
    pub fn new(name: Arc<str>, reading: Reading, items: Items) -> Result<Self, JobError> {
        let of_size = |size| {
            reading.array_rules(size).map_err(|cause| JobError::Unfit(format!("{name}: {cause}")))
        };
        let rules = match &items {
            Items::Boards(_) => None,
            Items::Strings(all) => {
                let first = all.get().0.first().map(|text| without_line_end(text.as_bytes()));
                first.and_then(|line| reading.plain_rules(line.len()))
            }
            Items::Digits(cells) => Some(of_size(cells.1)?),
            Items::Numbers(cells) => Some(of_size(cells.1)?),
        };
        Ok(Self { name, reading, items, rules })
    }

    pub fn count(&self) -> usize {
        match &self.items {
            Items::Boards(boards) => boards.len(),
            Items::Strings(strings) => strings.get().0.len(),
            Items::Digits(cells) => cells.board_count(),
            Items::Numbers(cells) => cells.board_count(),
        }
    }

    /// An item, whose line is its place in the list.
    pub fn record(&self, index: usize) -> Result<Record, ReadError> {
        let name = format!("{}[{index}]", self.name);
        let of_digits = |digits: Result<&[u8], String>| {
            let rules = self.rules.as_ref().expect("an array has rules");
            let puzzle = |givens| Puzzle::from_givens(rules, givens).map_err(|it| it.to_string());
            digits.and_then(puzzle).map(Record::new).map_err(|it| ReadError::new(&name, None, it))
        };
        let mut record = match &self.items {
            Items::Boards(boards) => boards[index].get().0.clone(),
            Items::Strings(all) => self.reading.only(all.get().0[index].as_bytes(), &name)?,
            Items::Digits(cells) => of_digits(cells.board(index))?,
            Items::Numbers(cells) => of_digits(cells.narrowed(index, &mut Vec::new()))?,
        };
        record.line = index as u64 + 1;
        Ok(record)
    }

    /// Reads some items over the first `records`. Only their puzzles and alphabets are then right.
    ///
    /// Making and dropping a record for each item would take as long as solving an easy one.
    pub fn refill(&self, places: Range<usize>, records: &mut Vec<Record>) -> Result<(), ReadError> {
        let mut bytes = Vec::new();
        for (at, index) in places.enumerate() {
            let Some(record) = records.get_mut(at) else {
                records.push(self.record(index)?);
                continue;
            };
            let puzzle = &mut record.puzzle;
            let is_read = Some(puzzle.rules()) == self.rules.as_ref()
                && match &self.items {
                    Items::Boards(_) => false,
                    Items::Strings(all) => {
                        puzzle.set_plain_line(without_line_end(all.get().0[index].as_bytes()))
                    }
                    Items::Digits(cells) => set(puzzle, cells.board(index)),
                    Items::Numbers(cells) => set(puzzle, cells.narrowed(index, &mut bytes)),
                };
            if is_read {
                record.alphabet = Alphabet::Standard;
            } else {
                *record = self.record(index)?;
            }
        }
        Ok(())
    }
}

fn set(puzzle: &mut Puzzle, givens: Result<&[u8], String>) -> bool {
    givens.is_ok_and(|givens| puzzle.set_givens(givens).is_ok())
}
