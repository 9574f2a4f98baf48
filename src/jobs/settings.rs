//! What a job is given beside its request.

use std::num::NonZeroUsize;
use std::path::PathBuf;

use rayon::{ThreadPool, ThreadPoolBuilder};

use super::{JobError, Shard};
use crate::engine::{Engine, EngineError, EngineOptions};
use crate::model::Budget;

/// Deep enough for the recursive searches on the largest boards.
pub(super) const STACK_BYTES: usize = 8 << 20;

/// What a job may use. The default is every core and the fastest engine, with no limit on time.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Settings {
    /// Ends the job when it runs out or is cancelled. A job never cancels it.
    pub budget: Budget,
    /// The number of threads. It changes no result.
    pub threads: usize,
    /// The engine that each thread builds for itself.
    pub engine: EngineOptions,
    /// The seed of random choices. Without one, a job takes its folder's or a fresh one.
    pub seed: Option<u64>,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            budget: Budget::unlimited(),
            threads: std::thread::available_parallelism().map_or(1, NonZeroUsize::get),
            engine: EngineOptions::default(),
            seed: None,
        }
    }
}

impl Settings {
    /// An engine that stops with the budget.
    ///
    /// # Errors
    /// If the engine is missing.
    pub fn build_engine(&self) -> Result<Box<dyn Engine>, EngineError> {
        self.engine.build(&self.budget)
    }

    /// The same with a budget that can be cancelled alone, by which a job calls off its threads.
    pub fn with_own_budget(&self) -> Self {
        Self { budget: self.budget.child(None), threads: self.threads.max(1), ..self.clone() }
    }

    /// Threads for the searches and proofs that run on the current rayon pool.
    ///
    /// # Errors
    /// If the system has no threads to give.
    pub fn pool(&self) -> Result<ThreadPool, JobError> {
        let pool = ThreadPoolBuilder::new().num_threads(self.threads).stack_size(STACK_BYTES);
        pool.build().map_err(JobError::failed)
    }
}

/// Where a search keeps its results, and which share of it is done. The default keeps nothing.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Storage {
    /// The result folder. The same search resumes from it.
    pub folder: Option<PathBuf>,
    /// The share of the search to do. [`Merge`](super::Merge) joins the shares' folders.
    pub shard: Shard,
    /// How many classes get a formula in the folder.
    pub max_formulas: usize,
    /// Whether the summary has the search's effort, which may depend on the engine.
    pub stats: bool,
}

impl Default for Storage {
    fn default() -> Self {
        Self { folder: None, shard: Shard::default(), max_formulas: 100, stats: false }
    }
}

impl Storage {
    /// The whole search, kept in a folder.
    pub fn in_folder(folder: impl Into<PathBuf>) -> Self {
        Self { folder: Some(folder.into()), ..Self::default() }
    }
}

/// A random seed below 2^53, so that every JSON reader keeps it exact.
pub fn fresh_seed() -> u64 {
    rand::random::<u64>() >> 11
}
