//! A grid to scan, and what a search makes of its scan.

use crate::engine::EngineError;
use crate::jobs::ResultRow;
use crate::jobs::run::Harvest;
use crate::model::{Grid, Puzzle};
use crate::search::scan::ScanOptions;

/// A grid to scan.
pub struct Subject<T> {
    /// Its place in the search. The third number of a task's id is the part.
    pub id: [u64; 2],
    /// The shares of the search that are done before and after it.
    pub span: (f64, f64),
    /// Whether its parts are dealt among the shards. Otherwise it is all this shard's.
    pub is_shared: bool,
    pub grid: Grid,
    pub about: T,
}

impl<T> Subject<T> {
    /// A grid that is no part of a run.
    pub fn alone(grid: Grid, about: T) -> Self {
        Self { id: [0; 2], span: (0.0, 1.0), is_shared: false, grid, about }
    }
}

/// What a search makes of its scans.
pub trait Scanner: Sync {
    type About: Send + Sync;

    /// The bound that the options of every grid have.
    fn max_clues(&self) -> Option<usize>;

    /// Called before a grid's scan is set up, and so before any of its rows.
    fn options(&self, subject: &mut Subject<Self::About>) -> Result<ScanOptions, EngineError>;

    /// Adds a grid's own figures, in just one task of one shard.
    fn count(&self, subject: &Subject<Self::About>, harvest: &mut Harvest);

    /// The rows for a puzzle that the scan has found.
    fn rows(
        &self,
        subject: &Subject<Self::About>,
        puzzle: Puzzle,
        harvest: &mut Harvest,
    ) -> Result<Vec<ResultRow>, EngineError>;
}
