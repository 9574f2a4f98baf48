//! The settings that every command shares, checked once.

use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::sync::OnceLock;

use super::flags::{CommonArgs, Input};
use super::output::Output;
use super::status::{Failure, note};
use cluesat::model::Budget;

pub struct Context {
    /// Ends at `--timeout` or on a signal.
    pub budget: Budget,
    pub threads: usize,
    pub json: bool,
    /// The file of `-o`.
    pub output_path: Option<PathBuf>,
    /// The seed of `--seed`.
    pub given_seed: Option<u64>,
    fresh_seed: OnceLock<u64>,
}

impl Context {
    pub fn new(args: CommonArgs) -> Self {
        let all_cores = || std::thread::available_parallelism().map_or(1, NonZeroUsize::get);
        Self {
            budget: args.timeout.map_or_else(Budget::unlimited, Budget::with_timeout),
            threads: args.threads.map_or_else(all_cores, usize::from),
            json: args.json,
            output_path: args.output.filter(|path| path.as_os_str() != "-"),
            given_seed: args.seed,
            fresh_seed: OnceLock::new(),
        }
    }

    /// The given seed, or a fresh one, which is reported on standard error.
    pub fn seed(&self) -> u64 {
        let fresh = || {
            let seed = cluesat::jobs::fresh_seed();
            note(format_args!("seed: {seed}"));
            seed
        };
        self.given_seed.unwrap_or_else(|| *self.fresh_seed.get_or_init(fresh))
    }

    /// [`Self::output`] for the answers to an input that is yet to be read.
    pub fn output_for(&self, input: &Input) -> Result<Output, Failure> {
        let mut output = self.output()?;
        output.replaces_input = self.output_path.as_ref().is_some_and(|path| input.will_read(path));
        Ok(output)
    }

    /// Opens standard output, or the file of `-o`.
    pub fn output(&self) -> Result<Output, Failure> {
        Output::open(self.output_path.as_deref(), self.json)
    }
}
