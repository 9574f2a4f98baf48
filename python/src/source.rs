//! Many puzzles as a job's source. They are read on the job's threads.

use std::io::Cursor;
use std::path::PathBuf;
use std::sync::Arc;

use cluesat::format::{ReadError, Reader, Record};
use cluesat::jobs::{JobError, Source};
use cluesat::model::Puzzle;
use cluesat::store::Stream;
use pyo3::buffer::Element;
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;

use crate::board::Board;
use crate::lent::{Cells, Strings};
use crate::reading::Reading;

/// What messages call some puzzles, how to read them, and the puzzles.
#[derive(FromPyObject)]
pub struct Boards(String, Reading, Data);

#[derive(FromPyObject)]
enum Data {
    Text(PyBackedBytes),
    Boards(Vec<Py<Board>>),
    Strings(Strings),
    Digits(Cells<u8>),
    /// NumPy's usual integers.
    Numbers(Cells<i64>),
    File(PathBuf),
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
        let records = match data {
            Data::Text(text) => {
                Records::Read(Box::new(Reader::new(Cursor::new(text), &name, &options)))
            }
            Data::File(path) => {
                Records::Read(Box::new(Reader::new(Stream::open(&path)?, &name, &options)))
            }
            Data::Digits(cells) => of_array(cells, &reading, &name)?,
            Data::Numbers(cells) => of_array(cells, &reading, &name)?,
            Data::Boards(boards) => {
                numbered(boards.len(), move |at| Ok(boards[at].get().0.clone()))
            }
            Data::Strings(strings) => {
                let (mut rules, name) = (None, name.clone());
                numbered(strings.count(), move |index| {
                    let text = strings.get(index).as_bytes();
                    let plain = reading.plain(text, &mut rules);
                    plain.map_or_else(|| reading.only(text, &format!("{name}[{index}]")), Ok)
                })
            }
        };
        Ok(Opened { name, records })
    }
}

fn of_array<T>(cells: Cells<T>, reading: &Reading, name: &Arc<str>) -> Result<Records, JobError>
where
    T: Element + Into<i64> + Send + 'static,
{
    let (rules, name) = (reading.rules_at(cells.1), name.clone());
    let rules = rules.map_err(|cause| JobError::Unfit(format!("{name}: {cause}")))?;
    Ok(numbered(cells.board_count(), move |index| {
        let puzzle = |givens| Puzzle::from_givens(&rules, givens).map_err(|it| it.to_string());
        let record = cells.board(index).and_then(puzzle).map(Record::new);
        record.map_err(|cause| ReadError::new(&format!("{name}[{index}]"), None, cause))
    }))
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
