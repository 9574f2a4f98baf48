//! What the searches share: the result folder, shards, progress, and the closing summary.

pub mod classes;
pub mod inputs;
mod printer;
pub mod scans;
mod summary;

use std::path::PathBuf;
use std::time::{Duration, Instant};

use serde::Serialize;
use serde_json::json;

use self::inputs::Inputs;
use self::printer::Printer;
use super::context::Context;
use super::signals;
use super::status::{Failure, Outcome, Status, note};
use cluesat::format::ReadError;
use cluesat::jobs::{Run, RunOptions, Shard};
use cluesat::model::Rules;

/// Time enough to save a checkpoint and the formulas on a slow disk.
const WIND_UP: Duration = Duration::from_secs(20);

#[derive(clap::Args)]
#[command(next_help_heading = "Long runs")]
pub struct FolderArgs {
    /// Keep the results, formulas and a checkpoint in this folder. The same command resumes it
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,

    /// Write the formulas of at most this many classes to the folder
    #[arg(long, value_name = "N", default_value_t = 100)]
    max_formulas: usize,

    /// Add the effort of the search to the summary
    #[arg(long)]
    stats: bool,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Long runs")]
pub struct RunArgs {
    #[command(flatten)]
    pub folder: FolderArgs,

    /// Do only part I of N, counted from 0. `search merge` joins the parts' folders
    #[arg(long, value_name = "I/N")]
    pub shard: Option<Shard>,
}

/// A search that is ready to start.
pub struct Search {
    options: RunOptions,
    faults: Vec<ReadError>,
}

impl Search {
    pub fn new(command: &str) -> Self {
        let search = json!({ "command": command });
        Self::from_options(RunOptions { search, ..RunOptions::default() })
    }

    pub fn from_options(options: RunOptions) -> Self {
        Self { options, faults: Vec::new() }
    }

    /// Names something that the results depend on. A folder with another value is refused.
    pub fn with(mut self, key: &str, value: impl Serialize) -> Self {
        self.options.search[key] = json!(value);
        self
    }

    pub fn with_rules(self, rules: &Rules) -> Self {
        let sized = self.with("size", rules.size());
        if rules.is_default() { sized } else { sized.with("rules", rules) }
    }

    /// The results depend on these inputs. Their faults are reported, and keep the run from being complete.
    pub fn with_inputs<T>(mut self, inputs: &Inputs<T>) -> Self {
        self.faults.clone_from(&inputs.faults);
        if let Some(name) = inputs.alphabet_name() {
            self = self.with("alphabet", name);
        }
        self.with("input", inputs.sha256())
    }

    /// The results depend on a seed, which the run will hold.
    pub fn seeded(mut self) -> Self {
        self.options.is_seeded = true;
        self
    }

    pub fn sharded(mut self, shard: Option<Shard>) -> Self {
        self.options.shard = shard.unwrap_or_default();
        self
    }

    /// Starts or resumes the run, lets `search` fill it, and prints the summary. The run is complete
    /// only if `search` returns `Ok`; however it ends, its last mark is saved.
    pub fn run(
        self,
        context: &Context,
        args: &FolderArgs,
        search: impl FnOnce(&mut Run) -> Result<(), Failure>,
    ) -> Outcome {
        let Self { mut options, faults } = self;
        let alphabet = options.search["alphabet"].as_str().and_then(|name| name.parse().ok());
        options.seed = options.seed.or(context.given_seed);
        (options.out, options.max_formulas) = (args.out.clone(), args.max_formulas);
        options.show_stats = args.stats;
        signals::allow_to_wind_up(WIND_UP);

        let started = Instant::now();
        let mut output = context.output()?;
        output.print_with(|page| faults.iter().for_each(|fault| page.error(fault)))?;
        let mut printer = Printer::new(output, alphabet.unwrap_or_default());
        let ended = Run::start(options, &mut printer).and_then(|mut run| {
            if let (Some(seed), None) = (run.seed(), context.given_seed) {
                note(format_args!("seed: {seed}"));
            }
            let outcome = search(&mut run);
            Ok((run.finish(outcome.is_ok() && faults.is_empty())?, outcome))
        });

        let mut output = printer.finish()?;
        let (summary, outcome) = ended?;
        let status = match outcome {
            Ok(()) => Status::Done,
            Err(Failure::Stopped) => Status::Stopped,
            Err(failure) => return Err(failure),
        };
        output.print_with(|page| {
            page.raise(status);
            if page.json {
                page.text_line(&summary);
            } else {
                page.notes =
                    summary::in_words(&summary, status == Status::Stopped, started.elapsed());
            }
        })?;
        if let (Status::Stopped, Some(out)) = (status, &args.out) {
            note(format_args!("the same command resumes from {}", out.display()));
        }
        output.finish()
    }
}
