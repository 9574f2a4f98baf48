//! The settings that every command shares, checked once.

use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use super::flags::CommonArgs;
use super::invocation::Invocation;
use super::output::{Output, formats, guard};
use super::status::{Failure, note};
use cluesat::engine::EngineOptions;
use cluesat::jobs::Settings;
use cluesat::model::Budget;

pub struct Context {
    /// Ends at `--timeout` or on a signal.
    pub budget: Budget,
    pub threads: usize,
    /// By `--json`, or by the name of the file of `-o`.
    pub json: bool,
    /// The file of `-o`.
    pub output_path: Option<PathBuf>,
    /// The seed of `--seed`.
    pub given_seed: Option<u64>,
    pub invocation: Invocation,
    fresh_seed: OnceLock<u64>,
    format: OnceLock<&'static str>,
}

impl Context {
    pub fn new(args: CommonArgs, invocation: Invocation) -> Self {
        let named = args.output.as_deref().and_then(formats::named_by);
        Self {
            budget: args.timeout.map_or_else(Budget::unlimited, Budget::with_timeout),
            threads: args.threads.map_or_else(|| Settings::default().threads, usize::from),
            json: args.json || named == Some(formats::JSON),
            output_path: args.output.filter(|path| path.as_os_str() != "-"),
            given_seed: args.seed,
            invocation,
            fresh_seed: OnceLock::new(),
            format: OnceLock::new(),
        }
    }

    /// What a job gets to use.
    pub fn settings(&self, engine: EngineOptions) -> Settings {
        let mut settings = Settings::default();
        (settings.budget, settings.threads) = (self.budget.clone(), self.threads);
        (settings.engine, settings.seed) = (engine, self.given_seed);
        settings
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

    /// The format that the name of the file of `-o` asks for, by its usual extension.
    pub fn named_format(&self) -> Option<&'static str> {
        self.output_path.as_deref().and_then(formats::named_by)
    }

    /// Says, before the output is opened, that the results have a format other than text or JSON Lines.
    /// It goes by its usual extension, such as `cnf`.
    pub fn set_format(&self, format: &'static str) {
        self.format.set(format).expect("a run has one format");
    }

    /// Refuses a file of `-o` that is `read`, for an input that the command line does not name.
    pub fn protect(&self, read: &Path) -> Result<(), Failure> {
        let refuse = |written| guard::refuse_to_replace(written, read, "an input");
        self.output_path.as_deref().map_or(Ok(()), refuse)
    }

    /// Opens standard output, or the file of `-o`.
    pub fn output(&self) -> Result<Output, Failure> {
        let format =
            *self.format.get_or_init(|| if self.json { formats::JSON } else { formats::TEXT });
        let output = Output::stdout(format, self.invocation.first_of(guard::PRODUCTS).is_some());
        match &self.output_path {
            Some(path) => output.redirected(path),
            None => Ok(output),
        }
    }
}
