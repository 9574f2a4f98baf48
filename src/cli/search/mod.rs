//! What the search commands share: their flags, and printing their rows and summary.

mod estimate;
mod rows;
mod summary;

use std::ffi::OsString;
use std::path::PathBuf;
use std::time::{Duration, Instant};

pub use self::estimate::{EstimateArgs, print_estimate};
use super::context::Context;
use super::flags::{Input, InputArgs};
use super::printer::Printer;
use super::signals;
use super::status::{Failure, Outcome, Status, note};
use cluesat::engine::EngineOptions;
use cluesat::jobs::{Inputs, JobError, Search, Shard, Storage};

/// Time enough to save a checkpoint and the formulas on a slow disk.
const WIND_UP: Duration = Duration::from_secs(20);

#[derive(clap::Args)]
#[command(next_help_heading = "Long runs")]
pub struct FolderArgs {
    /// Keep the results, formulas and a checkpoint in this folder. The same command resumes it
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,

    /// Write the formulas of at most this many classes to the folder
    #[arg(long, value_name = "N", default_value_t = Storage::default().max_formulas)]
    max_formulas: usize,

    /// Add the effort of the search to the summary
    #[arg(long)]
    stats: bool,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Long runs")]
pub struct RunArgs {
    #[command(flatten)]
    folder: FolderArgs,

    /// Do only part I of N, counted from 0. `search merge` joins the parts' folders
    #[arg(long, value_name = "I/N")]
    shard: Option<Shard>,
}

#[derive(clap::Args)]
pub struct KnownArgs {
    /// Puzzles whose classes are not news, and so are not printed or counted. May be repeated
    #[arg(long, value_name = "FILE")]
    known: Vec<OsString>,
}

impl FolderArgs {
    pub fn storage(&self) -> Storage {
        let mut storage = Storage::default();
        (storage.folder, storage.max_formulas) = (self.out.clone(), self.max_formulas);
        storage.stats = self.stats;
        storage
    }
}

impl RunArgs {
    pub fn storage(&self) -> Storage {
        let mut storage = self.folder.storage();
        storage.shard = self.shard.unwrap_or_default();
        storage
    }
}

impl KnownArgs {
    /// Reads the files as the flags say that inputs are to be read.
    pub fn read(self, input: &InputArgs, context: &Context) -> Result<Inputs, Failure> {
        if self.known.is_empty() {
            return Ok(Inputs::default());
        }
        Ok(Inputs::read(&mut Input::new(self.known, input.options()?), &context.budget)?)
    }
}

pub fn read(input: &InputArgs, context: &Context) -> Result<Inputs, Failure> {
    Ok(Inputs::read(&mut input.open()?, &context.budget)?)
}

/// Runs a search, and prints its rows and its summary.
pub fn run(
    search: &impl Search,
    engine: EngineOptions,
    storage: &Storage,
    context: &Context,
) -> Outcome {
    signals::allow_to_wind_up(WIND_UP);
    let started = Instant::now();
    let mut printer = Printer::new(context, rows::lay_out)?.with_bar();
    let ended = search.run_rows(&context.settings(engine), storage, &mut printer);
    let mut output = printer.finish()?;
    let (summary, status) = match ended {
        Ok(summary) => (summary, Status::Done),
        Err(JobError::Stopped(Some(summary))) => (*summary, Status::Stopped),
        Err(error) => return Err(error.into()),
    };
    output.print_with(|page| {
        page.raise(status);
        if page.json {
            page.text_line(summary.as_json());
        } else {
            let was_stopped = status == Status::Stopped;
            page.notes = summary::in_words(summary.as_json(), was_stopped, started.elapsed());
        }
    })?;
    if let (Status::Stopped, Some(folder)) = (status, &storage.folder) {
        note(format_args!("the same command resumes from {}", folder.display()));
    }
    output.finish()
}
