//! One puzzle from text or digits, under what the caller has said about it.

use std::collections::HashMap;
use std::io::Cursor;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, PoisonError};

use cluesat::format::{
    Alphabet, Format, ReadError, ReadOptions, Reader, Record, read_rules_file_skipping,
};
use cluesat::model::{Grid, Puzzle, Rules, RulesError, RulesSpec};
use itertools::Itertools;
use pyo3::prelude::*;
use serde::Deserialize;
use serde_json::json;

use crate::board::Board;
use crate::request::Named;
use crate::{arguments, value_error};

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Stated {
    rules: RulesSpec,
    format: Option<Named<Format>>,
    alphabet: Option<Named<Alphabet>>,
    column: Option<String>,
    skip_fields: Vec<String>,
    solutions: bool,
    keep_fields: bool,
}

/// How to read puzzles. It keeps the rules that it has built, one set for each size.
#[pyclass(frozen, from_py_object, module = "cluesat._native")]
#[derive(Clone)]
pub struct Reading {
    pub options: Arc<ReadOptions>,
    built: Arc<Mutex<HashMap<usize, Rules>>>,
}

impl Reading {
    /// The rules, which have this size unless another was stated.
    pub fn rules_at(&self, size: usize) -> Result<Rules, RulesError> {
        let mut built = self.built.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(rules) = built.get(&size) {
            return Ok(rules.clone());
        }
        let mut spec = self.options.rules.clone();
        spec.size = spec.implied_size().or(Some(size));
        let rules = Rules::new(&spec)?;
        built.insert(size, rules.clone());
        Ok(rules)
    }

    /// The rules where there is no puzzle to tell the size.
    pub fn stated_rules(&self) -> PyResult<Rules> {
        self.rules_at(9).map_err(value_error)
    }

    /// The rules of an array's boards, whose cells are digits from 1 with 0 for a blank.
    pub fn array_rules(&self, size: usize) -> Result<Rules, String> {
        if self.options.alphabet == Some(Alphabet::FromZero) {
            return Err(
                "in an array 0 is a blank, whatever the alphabet; add 1 to each digit, and \
                        leave alphabet= out"
                    .into(),
            );
        }
        self.rules_at(size).map_err(|cause| cause.to_string())
    }

    /// The rules of a plain line of this length, which needs no reader.
    pub fn plain_rules(&self, length: usize) -> Option<Rules> {
        let is_open = self.options.format == Format::Auto && self.options.alphabet.is_none();
        self.rules_at([4, 6, 9].into_iter().find(|size| is_open && size * size == length)?).ok()
    }

    /// The only puzzle of some text in any format.
    pub fn only(&self, text: &[u8], name: &str) -> Result<Record, ReadError> {
        let line = without_line_end(text);
        if let Some(mut puzzle) = self.plain_rules(line.len()).as_ref().map(Puzzle::empty)
            && puzzle.set_plain_line(line)
        {
            return Ok(Record::new(puzzle));
        }
        let reader = Reader::new(Cursor::new(text.to_vec()), name, &self.options);
        let records: Vec<_> = reader.take(2).try_collect()?;
        let cause = "this should be one puzzle, but holds several; cluesat.read gives each";
        records.into_iter().exactly_one().map_err(|_| ReadError::new(name, None, cause))
    }
}

#[pymethods]
impl Reading {
    #[new]
    fn new(json: &str) -> PyResult<Self> {
        let (stated, mut options) = (arguments::<Stated>(json)?, ReadOptions::default());
        options.format = stated.format.map(|named| named.0).unwrap_or_default();
        options.alphabet = stated.alphabet.map(|named| named.0);
        (options.rules, options.column) = (stated.rules, stated.column);
        (options.solutions, options.keep_fields) = (stated.solutions, stated.keep_fields);
        options.skip_fields = stated.skip_fields;
        let reading = Self { options: Arc::new(options), built: Arc::default() };
        reading.size().map(|_| reading.stated_rules()).transpose()?;
        Ok(reading)
    }

    /// The size that was stated or implied.
    #[getter]
    fn size(&self) -> Option<usize> {
        self.options.rules.implied_size()
    }

    fn rules(&self) -> PyResult<String> {
        Ok(json!(self.stated_rules()?).to_string())
    }

    fn empty(&self) -> PyResult<Board> {
        Ok(Board(Record::new(Puzzle::empty(&self.stated_rules()?))))
    }

    fn text(&self, text: &[u8], name: &str) -> PyResult<Board> {
        self.only(text, name).map(Board).map_err(value_error)
    }

    /// A puzzle whose own rules have met the stated ones, just as those of a file do.
    fn restated(&self, board: Bound<'_, Board>, name: &str) -> PyResult<Board> {
        let Board(mut record) = board.get().clone();
        let size = record.puzzle.rules().size();
        // Its text could be read at another size: 8×8 givens as 4×4 pencilmarks.
        if let Some(stated) = self.size().filter(|&stated| stated != size) {
            return Err(value_error(format!("{name} has size {size}, not {stated}")));
        }
        if self.options.rules != RulesSpec::default() {
            let mut options = ReadOptions::default();
            options.rules = self.options.rules.clone();
            let plain = Self { options: Arc::new(options), built: self.built.clone() };
            record.puzzle = plain.text(&board.get().text()?, name)?.0.puzzle;
            let rules = record.puzzle.rules();
            let again = |grid: &Grid| Grid::new(rules, grid.digits()).map_err(|it| it.to_string());
            let solution = record.stated_solution();
            record.state_solution(solution.map(|it| it.map_err(str::to_owned).and_then(again)));
        }
        Ok(Board(record))
    }

    fn digits(&self, digits: &[u8]) -> PyResult<Board> {
        let rules = self.array_rules(digits.len().isqrt()).map_err(value_error)?;
        Ok(Board(Record::new(Puzzle::from_givens(&rules, digits).map_err(value_error)?)))
    }
}

/// A line as `readlines` gives it. Other white space may stand for blanks.
pub fn without_line_end(text: &[u8]) -> &[u8] {
    let line = text.strip_suffix(b"\n").unwrap_or(text);
    line.strip_suffix(b"\r").unwrap_or(line)
}

/// The rules of a file, as JSON.
#[pyfunction]
pub fn read_rules(path: PathBuf, skip_fields: Vec<String>) -> PyResult<String> {
    Ok(json!(read_rules_file_skipping(&path, &skip_fields).map_err(value_error)?).to_string())
}
