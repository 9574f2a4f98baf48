//! Formulas: making, listing, writing, decoding and validating them.

use std::path::Path;
use std::sync::Arc;

use cluesat::FileError;
use cluesat::cnf::{ClauseSink, Formula, Lit};
use cluesat::encode::{ClueMode, Encoder, Numbering, Projection, Question};
use cluesat::engine::EngineError;
use cluesat::jobs::{Asked, Export, Forbid};
use cluesat::model::{Digit, Place, Stopped};
use cluesat::store::{AtomicFile, Compression};
use cluesat::validate::{validate, validate_export};
use pyo3::prelude::*;
use serde::Deserialize;
use serde_json::Value;

use crate::board::Board;
use crate::fields::{Field, Fields};
use crate::reporter::{Ending, Reporter};
use crate::request::{Call, EncodingChoices, Named, unfit};
use crate::{arguments, value_error};

/// The clauses that Python is given at once.
const CLAUSES_AT_ONCE: usize = 2048;

/// The formula of one puzzle.
#[pyclass(frozen, from_py_object, module = "cluesat._native")]
#[derive(Clone)]
pub struct Encoded(Arc<Encoder>);

#[pymethods]
impl Encoded {
    fn var(&self, row: i64, column: i64, digit: i64) -> PyResult<Option<i32>> {
        let size = self.0.puzzle().rules().size();
        let checked = |name: &str, number: i64| {
            usize::try_from(number).ok().filter(|number| (1..=size).contains(number)).ok_or_else(
                || value_error(format!("the {name} is {number}, but they go from 1 to {size}")),
            )
        };
        let cell = Place::new(checked("row", row)?, checked("column", column)?).cell(size);
        let digit = Digit::from_index(checked("digit", digit)? - 1);
        Ok(cell.and_then(|cell| self.0.map().lit(cell, digit)).map(Lit::to_dimacs))
    }

    fn decode(&self, model: &str) -> PyResult<Board> {
        let numbers: Vec<i32> = arguments(model)?;
        let literals = Formula::from_numbers([numbers.strip_suffix(&[0]).unwrap_or(&numbers)])
            .map_err(|error| value_error(format!("the model: {} is no literal", error.number)))?;
        // A model takes memory by its highest variable, and only those of the cells count.
        let highest = self.0.map().lits().map(Lit::variable).max().unwrap_or(0);
        let model = literals.clause(0).iter().copied().filter(|lit| lit.variable() <= highest);
        let grid = self.0.decode(&model.collect()).map_err(value_error)?;
        Ok(Board::new(grid.to_puzzle(), self.0.alphabet()))
    }
}

#[derive(Clone, Deserialize)]
pub struct Encode {
    question: Named<Asked>,
    forbid: Named<Forbid>,
    break_symmetry: bool,
    shuffle: Option<u64>,
    projection: Named<Projection>,
    options: EncodingChoices,
}

impl Encode {
    pub fn run(self, mut call: Call) -> Ending {
        let (record, mut export) = (call.record()?, Export::default());
        export.options = self.options.options().encode_options(ClueMode::Units);
        (export.question, export.projection) = (self.question.0, self.projection.0);
        (export.forbid, export.shuffle) = (self.forbid.0, self.shuffle);
        export.break_symmetry = self.break_symmetry;
        let mut engine = call.settings.build_engine()?;
        let encoder = match export.encoder(engine.as_mut(), &record, &call.settings.budget) {
            // Neither of these asks the engine, so it is the request that does not suit the record.
            Err(EngineError::Failed(cause))
                if self.break_symmetry || export.forbid == Forbid::Stated =>
            {
                return Err(unfit(cause));
            }
            encoder => encoder?,
        };
        let mut fields = Fields::new(record.alphabet).json("size", encoder.size());
        if let Question::Unique(solution) = encoder.question() {
            fields = fields.grid("forbidden", solution);
        }
        call.reporter.answer(fields.with("formula", Field::Formula(Encoded(Arc::new(encoder)))))
    }
}

struct Sending<'a> {
    reporter: &'a Reporter,
    clauses: Vec<Vec<i32>>,
    sent: Result<(), Stopped>,
}

impl Sending<'_> {
    fn flush(&mut self) {
        let clauses = Field::Clauses(std::mem::take(&mut self.clauses));
        self.sent = self.reporter.result(Fields::default().with("clauses", clauses));
    }
}

impl ClauseSink for Sending<'_> {
    fn add_clause(&mut self, clause: &[Lit]) {
        self.clauses.push(clause.iter().map(|lit| lit.to_dimacs()).collect());
        if self.clauses.len() == CLAUSES_AT_ONCE {
            self.flush();
        }
    }

    fn is_closed(&self) -> bool {
        self.sent.is_err()
    }
}

pub fn clauses(mut call: Call) -> Ending {
    let mut sink = Sending { reporter: call.reporter, clauses: Vec::new(), sent: Ok(()) };
    call.formula()?.0.emit(&mut sink);
    sink.flush();
    sink.sent?;
    Ok(Value::Null)
}

pub fn write(path: &Path, mut call: Call) -> Ending {
    let (mut export, mut file) = (Export::default(), AtomicFile::create(path)?);
    export.compression = Compression::of_path(path);
    let written = export.write(&call.formula()?.0, &mut file, &call.settings.budget);
    written.map_err(FileError::at(path))?.ok_or(Stopped)?;
    file.commit()?;
    Ok(Value::Null)
}

#[derive(Clone, Deserialize)]
pub struct Validate {
    clauses: Vec<Vec<i32>>,
    /// A name, or the text of a map file. Without one, it is that of the call's formula.
    map: Option<String>,
}

impl Validate {
    pub fn run(self, mut call: Call) -> Ending {
        let (puzzle, budget) = (call.record()?.puzzle, &call.settings.budget);
        let formula = Formula::from_numbers(&self.clauses).map_err(unfit)?;
        let own = call.formula.as_ref().map(|own| &*own.0);
        let map = match (self.map.as_deref(), own) {
            (None, Some(own)) => Ok(own.map().clone()),
            (None | Some("standard"), _) => Numbering::Standard.map(&puzzle),
            (Some("rcd"), _) => Numbering::Rcd.map(&puzzle),
            (Some(text), _) => Numbering::Listed(text.to_owned()).map(&puzzle),
        };
        let map = map.map_err(|cause| unfit(format!("the map: {cause}")))?;
        let found = match own.filter(|own| (own.puzzle(), own.map()) == (&puzzle, &map)) {
            Some(own) => validate_export(&formula, own, budget),
            None => validate(&formula, &map, &puzzle, budget),
        };
        let found = found
            .map_err(|cause| unfit(format!("{cause}; check the map, the size and the rules")))?;
        let (json, mut fields) = (found.to_json(&formula, &puzzle), Fields::default());
        for key in ["sound", "complete", "counterexamples", "propagates"] {
            fields = fields.json(key, &json[key]);
        }
        let false_model = found.sound.counterexample().map(|model| model.board.clone());
        let lost = found.complete.counterexample().map(|lost| lost.grid.to_puzzle());
        let boards = false_model.into_iter().chain(lost);
        let boards = boards.map(|board| Board::new(board, Default::default())).collect();
        call.reporter.answer(fields.with("boards", Field::Boards(boards)))
    }
}
