//! The jobs that can keep their results in a folder, and be resumed from it.

mod bound_proofs;
mod census;
mod census_grids;
mod classes;
mod grids;
mod hunt;
mod inputs;
mod merge;
mod minimum;
mod near;
mod pattern;
mod prepare;
mod scan;
mod scan_time;
mod scanner;
mod scans;
mod unavoidable;
mod unsat;

pub use census::{Census, CensusMethod};
pub use grids::Grids;
pub use hunt::Hunt;
pub use inputs::Inputs;
pub use merge::Merge;
pub use minimum::Minimum;
pub use near::Near;
pub use pattern::Pattern;
pub use scan::Scan;
pub use unavoidable::Unavoidable;
pub use unsat::Unsat;

use super::observer::Converted;
use super::run::Run;
use super::{Certify, FromRow, JobError, Observer, ResultRow, Settings, Shard, Storage, Summary};
use crate::certificate::Certifier;

/// A job that can keep its results in a folder, and be resumed from it.
pub trait Search {
    /// One of its results.
    type Found: FromRow;

    /// Shows each result, those that the folder holds first, and gives the summary.
    ///
    /// # Errors
    /// [`JobError::Stopped`] if the search is cut short, so `Ok` means that it has missed nothing in
    /// the inputs that it could use. Otherwise if the request is unfit, or an engine or a write fails.
    fn run(
        &self,
        settings: &Settings,
        storage: &Storage,
        observer: &mut dyn Observer<Self::Found>,
    ) -> Result<Summary, JobError> {
        let mut unfit = None;
        let convert = |row: ResultRow| {
            Self::Found::from_row(&row).or_else(|| unfit.replace(row.lead().1.to_owned()).and(None))
        };
        let ended = self.run_rows(settings, storage, &mut Converted(observer, convert));
        unfit.map_or(ended, |board| Err(JobError::failed(format!("{board}: a damaged result"))))
    }

    /// [`Self::run`], with each result as the JSON fields that the folder stores.
    ///
    /// # Errors
    /// As [`Self::run`].
    fn run_rows(
        &self,
        settings: &Settings,
        storage: &Storage,
        observer: &mut dyn Observer<ResultRow>,
    ) -> Result<Summary, JobError>;
}

/// Refuses a shard of something that cannot be shared out.
fn in_one_piece(storage: &Storage, what: &str) -> Result<(), JobError> {
    if storage.shard == Shard::default() {
        return Ok(());
    }
    Err(JobError::unfit(format_args!("{what} cannot be cut into shards")))
}

/// Runs a search with a certifier, if one is asked for. The result folder is open by now, so the
/// certificate can lie inside it. `has_faults` says that some input could not be read.
fn certified(
    run: &mut Run,
    certify: Option<&Certify>,
    given: &Settings,
    has_faults: bool,
    search: impl FnOnce(&mut Run, Option<&Certifier>) -> Result<(), JobError>,
) -> Result<(), JobError> {
    let Some(certify) = certify else { return search(run, None) };
    let certifying = certify.begin(given)?;
    let outcome = search(run, Some(certifying.certifier()));
    run.note(&certifying.finish(outcome.is_ok() && !has_faults)?);
    outcome
}
