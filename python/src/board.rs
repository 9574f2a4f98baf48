//! A puzzle as Python holds it.

use cluesat::format::{Alphabet, Record, fpuzzles_link, svg_sheet, write_lines};
use cluesat::model::{Digit, Grid, Puzzle, Rules};
use pyo3::prelude::*;
use serde_json::json;

use crate::reading::Reading;
use crate::value_error;

/// The cells, the alphabet, the name, the line, and the stated solution or why that is no grid.
type State = (String, Option<String>, Option<String>, u64, Option<(bool, String)>);

/// A puzzle, and what its input said about it.
#[pyclass(frozen, from_py_object, module = "cluesat._native")]
#[derive(Clone)]
pub struct Board(pub Record);

impl Board {
    pub fn new(puzzle: Puzzle, alphabet: Alphabet) -> Self {
        let mut record = Record::new(puzzle);
        record.alphabet = alphabet;
        Self(record)
    }

    fn own_rules(&self) -> &Rules {
        self.0.puzzle.rules()
    }
}

#[pymethods]
impl Board {
    #[getter]
    fn size(&self) -> usize {
        self.own_rules().size()
    }

    #[getter]
    fn clue_count(&self) -> usize {
        self.0.puzzle.clue_count()
    }

    #[getter]
    fn name(&self) -> Option<&str> {
        self.0.name.as_deref()
    }

    #[getter]
    fn line(&self) -> u64 {
        self.0.line
    }

    fn rules(&self) -> String {
        json!(self.own_rules()).to_string()
    }

    fn is_same(&self, other: &Self) -> bool {
        self.0.puzzle == other.0.puzzle
    }

    fn spell(&self, standard: bool) -> String {
        if standard { Alphabet::Standard } else { self.0.alphabet }.spell(&self.0.puzzle)
    }

    /// Text that reads back as it, with its rules.
    pub fn text(&self) -> PyResult<Vec<u8>> {
        let mut text = Vec::new();
        write_lines(&mut text, [&self.0])?;
        Ok(text)
    }

    fn givens(&self) -> Option<&[u8]> {
        self.0.puzzle.givens()
    }

    fn allowed(&self) -> Vec<Vec<u8>> {
        let digits = |cell| self.0.puzzle.allowed(cell).iter().map(Digit::get).collect();
        self.own_rules().cells().map(digits).collect()
    }

    fn fields(&self) -> Vec<(String, String)> {
        self.0.other_fields()
    }

    fn solution(&self) -> PyResult<Option<Self>> {
        let stated = self.0.stated_solution().transpose();
        let grid = stated.map_err(|cause| value_error(format!("the stated solution: {cause}")))?;
        Ok(grid.map(|grid| Self::new(grid.to_puzzle(), self.0.alphabet)))
    }

    fn svg(&self) -> String {
        svg_sheet(&[(self.0.clone(), None)])
    }

    fn link(&self) -> PyResult<String> {
        fpuzzles_link(&self.0, None).map_err(value_error)
    }

    fn state(&self) -> State {
        let Record { puzzle, alphabet, name, line, .. } = &self.0;
        let alphabet = (*alphabet != Alphabet::Standard).then(|| alphabet.name(self.size()));
        let solution = self.0.stated_solution().map(|stated| match stated {
            Ok(grid) => (true, grid.to_string()),
            Err(cause) => (false, cause.to_owned()),
        });
        (puzzle.to_string(), alphabet, name.clone(), *line, solution)
    }

    #[staticmethod]
    fn restore(reading: &Reading, state: State) -> PyResult<Self> {
        let ((cells, alphabet, name, line, solution), rules) = (state, reading.stated_rules()?);
        let alphabet = alphabet.map(|name| name.parse()).transpose().map_err(value_error)?;
        let puzzle = Puzzle::parse(&rules, &cells).map_err(value_error)?;
        let Self(mut record) = Self::new(puzzle, alphabet.unwrap_or_default());
        (record.name, record.line) = (name, line);
        record.state_solution(solution.map(|(is_grid, text)| {
            if is_grid {
                Grid::parse(&rules, &text).map_err(|cause| cause.to_string())
            } else {
                Err(text)
            }
        }));
        Ok(Self(record))
    }
}
