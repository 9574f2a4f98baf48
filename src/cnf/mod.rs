//! Clauses, at-most-one encodings and DIMACS. Nothing here knows about Sudoku.
//!
//! Whatever makes clauses writes them to a [`ClauseSink`], so a formula can go to a file or a
//! solver without being held in memory.
//!
//! ```
//! use cluesat::cnf::{ClauseSink, Formula, Lit};
//!
//! let mut formula = Formula::default();
//! formula.add_clause(&[Lit::positive(1), !Lit::positive(2)]);
//! let mut text = Vec::new();
//! formula.write_dimacs(&mut text)?;
//! assert_eq!(text, b"p cnf 2 1\n1 -2 0\n");
//! assert_eq!(Formula::read_dimacs(text.as_slice())?, formula);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod amo;
mod answer;
mod formula;
mod limits;
mod lit;
mod propagator;
mod reader;
mod sink;
mod term;
mod writer;

pub use amo::{Amo, AtMostOne};
pub use answer::{Answer, AnswerError};
pub use formula::{Formula, NotALiteral};
pub use lit::{Lit, Model, VariablePool};
pub(crate) use propagator::UnitPropagator;
pub use reader::{DimacsError, DimacsReader};
pub(crate) use sink::ClauseCounter;
pub use sink::{ClauseSink, Exclusions};
pub(crate) use term::Term;
pub(crate) use writer::DimacsWriter;
