//! From an exported formula and a solver's saved answer back to checked grids.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::io::BufRead;

use itertools::Itertools;

use super::Encoder;
use super::header::HeaderFields;
use crate::cnf::{Answer, ClauseSink, DimacsReader, Formula, Lit, Model};
use crate::model::Grid;

/// What a solver's answer says about the puzzle of its formula.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Claim {
    /// The grid of each model, checked against the clauses, the rules, the clues and the question.
    Solutions(Vec<Grid>),
    /// The formula has no model. This is only the solver's word.
    Unsatisfiable,
    /// The solver gave up.
    Unknown,
}

/// Why a formula and an answer say nothing about a puzzle.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum DecodeError {
    /// The formula is not a whole export.
    #[error("{0}")]
    Formula(String),
    /// The answer is unreadable, false, or for another formula.
    #[error("{0}")]
    Answer(String),
}

/// Reads what [`Encoder::write_dimacs`] wrote, and a solver's answer to it.
///
/// The formula is streamed. Its clauses may have been edited, but then only a model is accepted:
/// that an edited formula has none says nothing about the puzzle.
///
/// ```
/// use cluesat::encode::{Claim, EncodeOptions, Encoder, decode};
/// use cluesat::model::{Puzzle, Rules};
///
/// let puzzle = Puzzle::parse(&Rules::classic(4)?, "11..............")?;
/// let mut formula = Vec::new();
/// Encoder::new(&puzzle, &EncodeOptions::default()).write_dimacs(&mut formula)?;
/// let (encoder, claim) = decode(formula.as_slice(), "s UNSATISFIABLE".as_bytes())?;
/// assert_eq!((encoder.puzzle(), claim), (&puzzle, Claim::Unsatisfiable));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// # Errors
/// [`DecodeError::Formula`] if the header or the clauses cannot be read or relied on, and
/// [`DecodeError::Answer`] if the answer cannot be read or one of its models is false.
pub fn decode(
    formula: impl BufRead,
    answer: impl BufRead,
) -> Result<(Encoder, Claim), DecodeError> {
    let mut fields = HeaderFields::default();
    let reader = DimacsReader::new(formula, |comment| fields.take(comment))
        .map_err(|cause| in_formula(format_args!("{cause}; the formula goes before the answer")))?;
    let encoder = fields.encoder().map_err(in_formula)?;
    let answer = Answer::read(answer, reader.variable_count()).map_err(in_answer)?;
    let claim = match answer {
        Answer::Satisfiable(models) => {
            let mut judge = Judge { models: &models, seen: 0, broken: None };
            reader.read_clauses(&mut judge).map_err(in_formula)?;
            if let Some(clause) = judge.broken {
                return Err(in_answer(format_args!(
                    "the model breaks clause {clause}, so it is false or answers another formula"
                )));
            }
            let grids = models.iter().map(|model| encoder.decode(model));
            let grids: Vec<Grid> = grids.try_collect().map_err(in_answer)?;
            // Models that differ only in auxiliary variables spell the same grid.
            Claim::Solutions(grids.into_iter().unique().collect())
        }
        Answer::Unsatisfiable => {
            let (mut read, mut made) = (Digest::default(), Digest::default());
            reader.read_clauses(&mut read).map_err(in_formula)?;
            encoder.emit(&mut made);
            if read.0.finish() != made.0.finish() {
                return Err(in_formula(
                    "the clauses are not those that the header describes, \
                     so `unsatisfiable` says nothing about the puzzle",
                ));
            }
            Claim::Unsatisfiable
        }
        Answer::Unknown => Claim::Unknown,
    };
    Ok((encoder, claim))
}

/// Reads anybody's DIMACS file. If it has our header, the encoder that this describes comes too.
///
/// # Errors
/// [`DecodeError::Formula`] if the clauses cannot be read, or there is a header that cannot.
pub fn read_formula(input: impl BufRead) -> Result<(Formula, Option<Encoder>), DecodeError> {
    let (mut fields, mut formula) = (HeaderFields::default(), Formula::default());
    let reader = DimacsReader::new(input, |comment| fields.take(comment)).map_err(in_formula)?;
    formula.declare_variables(reader.variable_count());
    reader.read_clauses(&mut formula).map_err(in_formula)?;
    let encoder = (!fields.is_empty()).then(|| fields.encoder());
    Ok((formula, encoder.transpose().map_err(in_formula)?))
}

fn in_formula(cause: impl ToString) -> DecodeError {
    DecodeError::Formula(cause.to_string())
}

fn in_answer(cause: impl ToString) -> DecodeError {
    DecodeError::Answer(cause.to_string())
}

/// Finds the first clause that one of the models breaks.
struct Judge<'a> {
    models: &'a [Model],
    seen: u64,
    broken: Option<u64>,
}

impl ClauseSink for Judge<'_> {
    fn add_clause(&mut self, clause: &[Lit]) {
        self.seen += 1;
        if self.broken.is_none() && !self.models.iter().all(|model| model.satisfies(clause)) {
            self.broken = Some(self.seen);
        }
    }
}

/// Tells two streams of clauses apart without keeping either.
#[derive(Default)]
struct Digest(DefaultHasher);

impl ClauseSink for Digest {
    fn add_clause(&mut self, clause: &[Lit]) {
        clause.hash(&mut self.0);
    }
}
