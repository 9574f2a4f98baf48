//! The one encoder, with its variable map and decoding. Every clause about Sudoku comes from here.
//!
//! Under every option, the models of a formula, projected on the cell variables, are exactly the
//! solutions of its puzzle. The clauses and their order depend only on the puzzle, the options and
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
#[cfg(test)]
mod conformance;
mod decode;
mod encoder;
mod encodings;
mod header;
mod map;
mod options;
mod projection;

pub use decode::{Claim, DecodeError, decode};
pub use encoder::{Encoder, FamilySize, FormulaSize, Question};
pub use map::{ModelError, VariableMap};
pub use options::{ClueMode, EncodeOptions, Encoding};
pub use projection::Projection;

/// Goes up whenever any puzzle and options give other clauses, or another order, than before.
pub const CONSTRUCTION_VERSION: u32 = 1;
