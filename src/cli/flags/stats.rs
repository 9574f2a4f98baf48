//! The flag `--stats`: an engine's effort beside each result.

use crate::cli::page::Line;
use cluesat::engine::Engine;

#[derive(clap::Args)]
pub struct StatsArgs {
    /// Report the effort that the engine can tell, such as guesses or learnt clauses
    #[arg(long, help_heading = "Engine")]
    pub stats: bool,
}

impl StatsArgs {
    /// Adds the engine's effort since the last call, if it was asked for.
    pub fn add<'a>(&self, line: Line<'a>, engine: &mut dyn Engine) -> Line<'a> {
        line.effort(self.stats.then(|| engine.take_effort()).as_ref())
    }

    /// The runs of records that an engine may take together. Effort is told apart only one at a time.
    pub fn batches<'a, T>(&self, records: &'a [T]) -> impl Iterator<Item = &'a [T]> + use<'a, T> {
        records.chunks(if self.stats { 1 } else { usize::MAX })
    }
}
