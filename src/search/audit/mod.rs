//! A data set's faults, duplicates and overlap.
//!
//! An [`Examiner`] on each thread finds what is wrong with a puzzle by itself and takes its
//! fingerprint. One [`Ledger`] then sees the fingerprints in order, and tells the repeats.
//!
//! ```
//! use cluesat::engine::EngineOptions;
//! use cluesat::format::{ReadOptions, Reader};
//! use cluesat::model::Budget;
//! use cluesat::search::audit::{Examiner, FaultKind, Ledger};
//!
//! let set = "..1.3.....32....\n..2.3.....31....\n.....1..1.43.31.\n";
//! let records: Vec<_> =
//!     Reader::new(set.as_bytes(), "set", &ReadOptions::default()).collect::<Result<_, _>>()?;
//! let engine = EngineOptions::default().build(&Budget::unlimited())?;
//! let reports = Examiner::new(engine, FaultKind::ALL, &Budget::unlimited()).examine(&records)?;
//! assert_eq!(reports[2].faults[0].kind(), FaultKind::Ambiguous);
//!
//! let mut ledger = Ledger::default();
//! assert_eq!(ledger.enter(reports[0].fingerprint.unwrap(), "first"), None);
//! let repeat = ledger.enter(reports[1].fingerprint.unwrap(), "second").unwrap();
//! assert_eq!((repeat.of, repeat.is_exact), ("first", false));
//! assert_eq!(ledger.find(reports[2].fingerprint.unwrap()), None);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod examiner;
mod fault;
mod ledger;

pub(crate) use examiner::objection;
pub use examiner::{Examiner, Report};
pub use fault::{Fault, FaultKind};
pub(crate) use ledger::Fingerprinter;
pub use ledger::{Fingerprint, Ledger, Repeat};
