//! A toolkit for SAT research on Sudoku and its relatives: export DIMACS, check uniqueness, and
//! search for minimal puzzles, at any size and under any regions, cages, lines and dots.
//!
//! ```
//! use cluesat::encode::{EncodeOptions, Encoder, Question};
//! use cluesat::engine::{EngineOptions, Verdict};
//! use cluesat::model::{Budget, Puzzle, Rules};
//! use cluesat::search::minimal::minimize;
//!
//! let puzzle = Puzzle::parse(&Rules::classic(4)?, "..1.3.....32....")?;
//! let mut engine = EngineOptions::default().build(&Budget::unlimited())?;
//! let Verdict::Unique(grid) = engine.check(&puzzle)? else { panic!("it is unique") };
//!
//! let another = minimize(engine.as_mut(), &grid.to_puzzle(), &grid, 1)?;
//! assert!(another.is_solved_by(&grid) && another.clue_count() <= 6);
//!
//! let mut dimacs = Vec::new();
//! let encoder = Encoder::new(&puzzle, &EncodeOptions::default()).asking(Question::Unique(grid));
//! assert_eq!(encoder.write_dimacs(&mut dimacs)?.variables, 64);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! Start at [`model`] for rules and puzzles, [`mod@format`] to read them, [`encode`] for formulas,
//! [`engine`] for verdicts and [`search`] for searches on one thread. [`jobs`] has all that the program
//! does: in parallel, with result folders and shards. Whatever can take long is given a
//! [`Budget`](model::Budget), and says so instead of answering when that runs out.
//!
//! The default feature `cli` builds the program. A user of the library can turn it off, and add `plots`
//! for the plots of experiments.

pub mod certificate;
pub mod cnf;
pub mod deduce;
pub mod encode;
pub mod engine;
pub mod format;
pub mod jobs;
pub mod model;
mod notation;
mod picture;
pub mod search;
mod setters;
mod simd;
pub mod store;
pub mod symmetry;
pub mod validate;

pub use simd::{VectorPathError, vector_path};
pub use store::FileError;

#[cfg(test)]
mod testing;
