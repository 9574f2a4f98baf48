//! Evidence for answers, and checking it.
//!
//! A certificate is a folder with a manifest of claims, DIMACS formulas and LRAT proofs. A
//! [`Certifier`] writes one. [`Certificate`] checks one with no engine and no search code, and
//! believes nothing that it reads. The steps of an explanation have their own checker in [`steps`].
//!
//! ```
//! use cluesat::certificate::{Certificate, Certifier, CertifyOptions};
//! use cluesat::engine::EngineOptions;
//! use cluesat::model::{Budget, Puzzle, Rules};
//!
//! let (folder, budget) = (tempfile::tempdir()?, Budget::unlimited());
//! let puzzle = Puzzle::parse(&Rules::classic(4)?, "..1.3.....32....")?;
//! let verdict = EngineOptions::default().build(&budget)?.check(&puzzle)?;
//!
//! let certifier = Certifier::create(folder.path(), &CertifyOptions::default())?;
//! certifier.verdict(1, &puzzle, &verdict, &budget)?;
//! certifier.finish()?;
//!
//! let reports = Certificate::open(folder.path())?.verify(&budget);
//! assert_eq!((reports[0].kind, reports[0].outcome.is_ok()), ("unique", true));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod drat;
mod formula;
mod lrat;
mod manifest;
mod prove;
pub mod steps;
#[cfg(test)]
mod tests;
mod totalizer;
mod verify;

pub use lrat::{LratError, check_lrat};
pub(crate) use prove::hitting::{emit_clue_limit, sets_to_hit};
pub use prove::{Certifier, CertifyError, CertifyOptions};
pub use verify::{Certificate, ProofSize, Report, VerifyError};
