//! The one encoder, with its variable map and decoding. Every clause about Sudoku comes from here.
//!
//! Under every option, the models of a formula, projected on the cell variables, are exactly the
//! solutions of its puzzle, unless it is asked to [break symmetry](Encoder::breaking).
//! The clauses and their order depend only on the puzzle, the options and
//! [`CONSTRUCTION_VERSION`].
//!
//! ```
//! use cluesat::cnf::Amo;
//! use cluesat::encode::{ClueMode, EncodeOptions, Encoder, Encoding};
//! use cluesat::model::{Puzzle, Rules};
//!
//! let puzzle = Puzzle::parse(&Rules::classic(4)?, "..1.3.....32....")?;
//! let mut options = EncodeOptions::default();
//! options.encoding = Encoding::Triad;
//! options.amo = Amo::Commander;
//! options.clues = ClueMode::Reduce;
//! let mut dimacs = Vec::new();
//! Encoder::new(&puzzle, &options).write_dimacs(&mut dimacs)?;
//! assert!(dimacs.starts_with(b"c cluesat format 1\n"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod builder;
mod constraints;
mod custom;
mod decode;
mod diagram;
mod encoder;
mod encodings;
mod header;
mod lex;
mod map;
mod numbering;
mod options;
mod projection;
mod shuffle;
mod sums;
#[cfg(test)]
mod tests;

pub(crate) use constraints::emit_breaches;
pub use custom::{Encode, EncodeError, SharedEncode, WithAtMostOne};
pub use decode::{Claim, DecodeError, decode, read_formula};
pub use encoder::{Encoder, FamilySize, FormulaSize, Question};
pub(crate) use header::HeaderFields;
pub use map::{MapError, ModelError, VariableMap};
pub use numbering::Numbering;
pub use options::{ClueMode, EncodeOptions, Encoding, SumEncoding};
pub use projection::Projection;

/// Goes up whenever any puzzle and options give other clauses, or another order, than before.
pub const CONSTRUCTION_VERSION: u32 = 1;
