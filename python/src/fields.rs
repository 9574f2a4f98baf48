//! One result, which is made without Python and becomes a `dict` later.

use cluesat::format::{Alphabet, Record};
use cluesat::model::{Clue, Grid, Puzzle, Rules};
use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyList};
use serde::Serialize;
use serde_json::{Value, json};

use crate::board::Board;
use crate::formula::Encoded;

#[derive(IntoPyObject)]
pub enum Field {
    Json(Json),
    Board(Board),
    Boards(Vec<Board>),
    Bytes(Vec<u8>),
    Lines(Lines),
    Clauses(Vec<Vec<i32>>),
    Formula(Encoded),
}

/// Named values. Its boards print in one alphabet.
#[derive(Default)]
pub struct Fields {
    alphabet: Alphabet,
    fields: Vec<(String, Field)>,
}

impl Fields {
    pub fn new(alphabet: Alphabet) -> Self {
        Self { alphabet, fields: Vec::new() }
    }

    /// The start of an answer to a record.
    pub fn about(record: &Record) -> Self {
        let fields = Self::new(record.alphabet).with("puzzle", Field::Board(Board(record.clone())));
        fields.json("name", &record.name).json("line", record.line)
    }

    pub fn with(mut self, key: &str, field: Field) -> Self {
        self.fields.push((key.to_owned(), field));
        self
    }

    pub fn json(self, key: &str, value: impl Serialize) -> Self {
        self.with(key, Field::Json(Json(json!(value))))
    }

    pub fn puzzle(self, key: &str, puzzle: Puzzle) -> Self {
        let board = Board::new(puzzle, self.alphabet);
        self.with(key, Field::Board(board))
    }

    pub fn grid(self, key: &str, grid: &Grid) -> Self {
        self.puzzle(key, grid.to_puzzle())
    }

    pub fn grids(self, key: &str, grids: [&Grid; 2]) -> Self {
        let boards = grids.map(|grid| Board::new(grid.to_puzzle(), self.alphabet));
        self.with(key, Field::Boards(boards.into()))
    }

    pub fn clues(self, key: &str, clues: &[Clue], rules: &Rules) -> Self {
        self.json(key, Vec::from_iter(clues.iter().map(|clue| clue.name(rules))))
    }

    pub fn into_dict(self, py: Python<'_>) -> PyResult<Bound<'_, PyDict>> {
        let dict = PyDict::new(py);
        self.fields.into_iter().try_for_each(|(key, field)| dict.set_item(key, field))?;
        Ok(dict)
    }
}

/// Strings end to end, which become a list.
pub struct Lines {
    pub text: String,
    pub ends: Vec<usize>,
}

impl<'py> IntoPyObject<'py> for Lines {
    type Target = PyList;
    type Output = Bound<'py, PyList>;
    type Error = PyErr;

    fn into_pyobject(self, py: Python<'py>) -> PyResult<Self::Output> {
        let (text, mut start) = (&self.text, 0);
        PyList::new(py, self.ends.iter().map(|&end| &text[std::mem::replace(&mut start, end)..end]))
    }
}

pub struct Json(pub Value);

impl<'py> IntoPyObject<'py> for Json {
    type Target = PyAny;
    type Output = Bound<'py, PyAny>;
    type Error = PyErr;

    fn into_pyobject(self, py: Python<'py>) -> PyResult<Self::Output> {
        match self.0 {
            Value::Null => Ok(py.None().into_bound(py)),
            Value::Bool(value) => value.into_bound_py_any(py),
            Value::Number(number) => match number.as_i128() {
                Some(whole) => whole.into_bound_py_any(py),
                None => number.as_f64().into_bound_py_any(py),
            },
            Value::String(text) => text.into_bound_py_any(py),
            Value::Array(items) => Ok(PyList::new(py, items.into_iter().map(Self))?.into_any()),
            Value::Object(entries) => {
                let dict = PyDict::new(py);
                entries.into_iter().try_for_each(|(key, value)| dict.set_item(key, Self(value)))?;
                Ok(dict.into_any())
            }
        }
    }
}
