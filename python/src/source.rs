//! Many puzzles as a job's source. They are read on the job's threads.

use std::io::Cursor;
use std::ops::Range;
use std::path::PathBuf;
use std::sync::Arc;

use cluesat::format::{ReadError, Reader, Record};
use cluesat::jobs::{JobError, Source};
use cluesat::store::Stream;
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;

use crate::list::{Items, List};
use crate::reading::Reading;

/// What messages call some puzzles, how to read them, and the puzzles.
#[derive(FromPyObject)]
pub struct Boards(String, Reading, Data);

#[derive(FromPyObject)]
enum Data {
    Text(PyBackedBytes),
    Listed(Items),
    File(PathBuf),
}

enum Records {
    Read(Box<Reader>),
    /// With the places that are still to come.
    Listed(List, Range<usize>),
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
            Data::Listed(items) => {
                let list = List::new(name.clone(), reading, items)?;
                let places = 0..list.count();
                Records::Listed(list, places)
            }
        };
        Ok(Opened { name, records })
    }
}

impl Opened {
    pub fn as_list(&self) -> Option<&List> {
        if let Records::Listed(list, _) = &self.records { Some(list) } else { None }
    }
}

impl Iterator for Opened {
    type Item = Result<Record, ReadError>;

    fn next(&mut self) -> Option<Self::Item> {
        match &mut self.records {
            Records::Read(reader) => reader.next(),
            Records::Listed(list, places) => places.next().map(|index| list.record(index)),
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
