//! Whole pieces of work: typed, parallel, and for searches resumable.
//!
//! A job is a request. It runs under [`Settings`] (a budget that can be cancelled, threads, an engine
//! and a seed) and shows its results, in an order that the threads do not change, to an [`Observer`].
//!
//! | to | run |
//! | --- | --- |
//! | check a stream of puzzles | [`Check`] |
//! | rate each puzzle of a stream | [`Rate`] |
//! | ask anything else of each puzzle of a stream, or of a list | [`answer_chunks`], [`answer_ranges`] |
//! | write a formula for each | [`Export`] |
//! | compare encodings and solvers | [`experiment::Experiment`] |
//! | make random puzzles | [`Generate`] |
//! | find a data set's faults | [`Audit`] |
//! | clean, split or augment a data set | [`Clean`], [`Split`], [`Augment`] |
//! | find every minimal puzzle of some grids, or of some rules | [`Scan`], [`Census`] |
//! | find the fewest clues of some grids | [`Minimum`] |
//! | list the classes of grid, or a grid's unavoidable sets | [`Grids`], [`Unavoidable`] |
//! | search near puzzles, on a pattern, or heuristically | [`Near`], [`Pattern`], [`Hunt`] |
//! | find the smallest clue sets with no solution | [`Unsat`] |
//! | join the shards of a search | [`Merge`] |
//!
//! Those from [`Scan`] on are a [`Search`], which can keep its results in a folder and do one shard
//! of its work, as its [`Storage`] says. [`Check`], [`Minimum`] and [`Census`] can [`Certify`] theirs.
//!
//! ```
//! use std::ops::ControlFlow;
//! use cluesat::jobs::{Census, FoundPuzzle, Search, Settings, Storage};
//! use cluesat::model::Rules;
//!
//! let mut clues = Vec::new();
//! let mut keep = |found: FoundPuzzle| {
//!     clues.push(found.puzzle.clue_count());
//!     ControlFlow::Continue(())
//! };
//! let census = Census::new(&Rules::classic(4)?);
//! let summary = census.run(&Settings::default(), &Storage::default(), &mut keep)?;
//! assert_eq!((summary.results(), summary.by_clues()[&4].classes), (36, 13));
//! assert_eq!(clues.iter().max(), Some(&6));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod audit;
mod batch;
mod boards;
mod certify;
mod check;
mod dataset;
mod error;
mod estimate;
pub mod experiment;
mod export;
mod fewest;
mod found;
mod generate;
mod observer;
mod ordered;
mod rate;
mod row;
mod run;
mod searches;
mod settings;
mod shard;
mod source;
mod summary;

pub use audit::{Audit, AuditTotals, Flagged, Place};
pub use batch::{answer_chunks, answer_ranges, unless_stopped};
pub use boards::{GenerateBoards, PlantedBoard};
pub use certify::{Certify, Certifying};
pub use check::{Check, Checked, NotUnique};
pub use dataset::{Augment, Clean, Parts, PartsError, Split, Strata};
pub use error::JobError;
pub use estimate::Estimate;
pub use export::{Asked, Export, Exported, Forbid};
pub use fewest::{Fewest, FewestAnswer, FewestExport, FewestForm, FewestProblem};
pub use found::{Bounds, FoundPuzzle, FoundSet, FromRow, Origin};
pub use generate::{Generate, GenerateEnd};
pub use observer::Observer;
pub use ordered::in_order;
pub use rate::Rate;
pub use row::ResultRow;
#[cfg(fuzzing)]
pub use run::Checkpoint;
pub use searches::{
    Census, CensusMethod, Grids, Hunt, Inputs, Merge, Minimum, Near, Pattern, Scan, Search,
    Unavoidable, Unsat,
};
pub use settings::{Settings, Storage, fresh_seed};
pub use shard::Shard;
pub use source::{Chunk, Records, Source, puzzles, unfit_record};
pub use summary::{ClueCount, Summary};
