//! Result folders, checkpoints and shards.
//!
//! A [`Run`] takes a search's results in a fixed order. At each [`Run::mark`] the results so far,
//! the figures and the search's own state agree with each other, and a checkpoint stores only such
//! a moment. So a run that is killed anywhere and resumed gives what an unbroken run gives.

mod active;
mod checkpoint;
mod error;
mod findings;
mod folder;
mod log;
mod merge;
mod ordered;
mod row;
mod shard;
mod tally;
mod tasks;
#[cfg(test)]
mod tests;

pub use active::{Observer, Run, RunOptions};
pub use checkpoint::Checkpoint;
pub use error::RunError;
pub use merge::Shards;
pub use ordered::in_order;
pub use row::Row;
pub use shard::Shard;
pub use tally::Tally;
pub use tasks::{Harvest, Task, TaskId};

/// A random seed below 2^53, so that every JSON reader keeps it exact.
pub fn fresh_seed() -> u64 {
    rand::random::<u64>() >> 11
}
