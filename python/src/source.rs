//! Many puzzles as a job's source. They are read on the job's threads.

use std::io::Cursor;
use std::path::PathBuf;
use std::sync::Arc;

use cluesat::format::{ReadError, Reader, Record};
use cluesat::jobs::{JobError, Source};
use cluesat::model::Puzzle;
use cluesat::store::Stream;
use pyo3::prelude::*;
use pyo3::pybacked::{PyBackedBytes, PyBackedStr};

use crate::board::Board;
use crate::reading::Reading;

/// What messages call some puzzles, how to read them, and the puzzles.
#[derive(FromPyObject)]
pub struct Boards(String, Reading, Data);

#[derive(FromPyObject)]
enum Data {
    /// The digits of one board after another, and the size of each.
    Digits(PyBackedBytes, usize),
    Text(PyBackedBytes),
    File(PathBuf),
    Items(Vec<Item>),
}

#[derive(FromPyObject)]
enum Item {
    Text(PyBackedStr),
    Board(Py<Board>),
}

type Read = Result<Record, ReadError>;

enum Records {
    Read(Box<Reader>),
    Listed(Box<dyn Iterator<Item = Read> + Send>),
}

pub struct Opened {
    name: Arc<str>,
    records: Records,
}

impl Boards {
    pub fn open(self) -> Result<Opened, JobError> {
        let Self(name, reading, data) = self;
        let (name, options) = (Arc::<str>::from(name), reading.options.clone());
        let own_name = name.clone();
        let place = move |index: usize| format!("{own_name}[{index}]");
        let records = match data {
            Data::Text(text) => {
                Records::Read(Box::new(Reader::new(Cursor::new(text), &name, &options)))
            }
            Data::File(path) => {
                Records::Read(Box::new(Reader::new(Stream::open(&path)?, &name, &options)))
            }
            Data::Digits(digits, size) => {
                let rules = reading.rules_at(size);
                let rules = rules.map_err(|cause| JobError::Unfit(format!("{name}: {cause}")))?;
                let cells = size * size;
                numbered(digits.len() / cells, move |index| {
                    Puzzle::from_givens(&rules, &digits[index * cells..][..cells])
                        .map(Record::new)
                        .map_err(|cause| ReadError::new(&place(index), None, cause))
                })
            }
            Data::Items(items) => {
                let mut rules = None;
                numbered(items.len(), move |index| match &items[index] {
                    Item::Board(board) => Ok(board.get().0.clone()),
                    Item::Text(text) => (reading.plain(text.as_bytes(), &mut rules))
                        .map_or_else(|| reading.only(text.as_bytes(), &place(index)), Ok),
                })
            }
        };
        Ok(Opened { name, records })
    }
}

/// The records of a list, whose lines are their places in it.
fn numbered(count: usize, mut read: impl FnMut(usize) -> Read + Send + 'static) -> Records {
    Records::Listed(Box::new((0..count).map(move |index| {
        let mut record = read(index)?;
        record.line = index as u64 + 1;
        Ok(record)
    })))
}

impl Iterator for Opened {
    type Item = Read;

    fn next(&mut self) -> Option<Read> {
        match &mut self.records {
            Records::Read(reader) => reader.next(),
            Records::Listed(listed) => listed.next(),
        }
    }
}

impl Source for Opened {
    fn source_name(&self) -> Arc<str> {
        self.name.clone()
    }

    fn is_cut_short(&self) -> bool {
        matches!(&self.records, Records::Read(reader) if reader.is_cut_short())
    }
}
