//! The `experiment` command.

use std::path::{Path, PathBuf};

use serde_json::json;

use crate::cli::context::Context;
use crate::cli::output::formats;
use crate::cli::page::Page;
use crate::cli::printer::Printer;
use crate::cli::status::{Failure, Outcome, Status, note};
use cluesat::engine::EngineOptions;
use cluesat::jobs::experiment::{self, Experiment, Report, Run, Spec};
use cluesat::jobs::{JobError, Shard, Storage};
use cluesat::store;

/// Run every puzzle of a spec under every engine and encoding: JSON, tables and plots
///
/// The spec is a JSON file such as
///   {"puzzles": [{"name": "16x16", "rules": {"size": 16}, "count": 10, "given": [0.4]}],
///    "engines": ["varisat"], "encodings": ["extended", "triad"],
///    "encoders": {"mine": "python3 mine.py"}, "timeout": 5}
/// Each run is stored as it ends, and the same command again makes only those that are missing.
#[derive(clap::Args)]
#[command(
    verbatim_doc_comment,
    after_help = "Example:\n  cluesat experiment experiments/encodings/spec.json --out results/encodings"
)]
pub struct Args {
    /// The JSON file that says what to run
    spec: PathBuf,

    /// The folder for runs, tables and plots [default: the spec's name and `-results`]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,

    /// Where the spec's puzzle files are [default: beside the spec]
    #[arg(long, value_name = "DIR")]
    data: Option<PathBuf>,

    /// Make only part I of N of the runs, counted from 0
    #[arg(long, value_name = "I/N", requires = "out")]
    shard: Option<Shard>,

    /// Make no runs, but join those of these shards' folders
    #[arg(long, value_name = "DIR", num_args = 1.., conflicts_with = "shard")]
    merge: Vec<PathBuf>,
}

pub fn run(args: Args, context: &Context) -> Outcome {
    let in_spec = |cause: String| Failure::Error(format!("{}: {cause}", args.spec.display()));
    let spec =
        Spec::parse(&store::read(&args.spec)?).map_err(|cause| in_spec(cause.to_string()))?;
    if args.data.is_some() && spec.puzzles.iter().all(|set| set.file.is_none()) {
        return Err(Failure::error("--data has no effect, since the spec names no puzzle file"));
    }
    let mut job = Experiment::new(spec);
    (job.home, job.data) = (args.spec.parent().unwrap_or(Path::new("")).into(), args.data.clone());
    let stem = args.spec.file_stem().unwrap_or_default().to_string_lossy();
    let folder = args.out.clone().unwrap_or_else(|| format!("{stem}-results").into());
    job.files().iter().chain([&folder]).try_for_each(|path| context.protect(path))?;
    let mut storage = Storage::in_folder(&folder);
    storage.shard = args.shard.unwrap_or_default();

    let format =
        context.named_format().filter(|named| ["csv", "tex"].contains(named) && !context.json);
    format.inspect(|format| context.set_format(format));
    let settings = context.settings(EngineOptions::default());
    let mut printer = Printer::new(context, |_: &mut Page, _: Run, _| {})?.with_bar();
    let ended = if args.merge.is_empty() {
        job.run(&settings, &storage, &mut printer)
    } else {
        job.merge(&args.merge, &settings, &storage, &mut printer)
    };
    let mut output = printer.finish()?;
    let report = ended.map_err(|error| match error {
        JobError::Unfit(cause) => in_spec(cause),
        error => error.into(),
    })?;
    output.print_with(|page| {
        page.raise(verdict(&report));
        lay_out(&report, format.unwrap_or(formats::TEXT), page);
    })?;
    note(format_args!("the results are in {}", folder.display()));
    output.finish()
}

fn lay_out(report: &Report, format: &str, page: &mut Page) {
    if page.json {
        report.rows.iter().for_each(|row| page.object("result", row));
        let mut summary = json!(report);
        summary.as_object_mut().map(|fields| fields.shift_remove("rows"));
        page.object("summary", &summary);
    } else if !report.rows.is_empty() {
        page.text = match format {
            "csv" => report.csv(),
            "tex" => report.latex(),
            _ => report.markdown(),
        }
        .into();
    }
}

/// Says what went wrong, if anything did.
fn verdict(report: &Report) -> Status {
    let mut status = Status::Done;
    if let Some(disagreement) = &report.disagreement {
        note(format_args!("FAILED: {disagreement}"));
        status = Status::Negative;
    } else if !report.complete {
        let Report { runs, planned, .. } = report;
        note(format_args!("stopped after {runs} of {planned} runs; the same command resumes"));
        status = Status::Stopped;
    }
    for (Run { key, outcome, error, .. }, count) in &report.faults {
        let (word, what, rank) = match outcome {
            experiment::Outcome::Wrong => ("FAILED", "were wrong", Status::Negative),
            _ => ("error", "failed", Status::Error),
        };
        note(format_args!(
            "{word}: {count} runs {what} under {}, first on puzzle {} of {}: {}",
            key.configuration,
            key.puzzle,
            key.set,
            error.as_deref().unwrap_or_default()
        ));
        status = status.max(rank);
    }
    status
}
