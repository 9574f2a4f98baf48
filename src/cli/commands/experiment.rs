//! The `experiment` command.

use std::path::{Path, PathBuf};

use serde_json::json;

use crate::cli::context::Context;
use crate::cli::experiment::folder::{self, Folder};
use crate::cli::experiment::runner::{Ledger, Plan};
use crate::cli::experiment::spec::{Spec, SpecError};
use crate::cli::experiment::{configuration, plot, sets, table};
use crate::cli::status::{Failure, Outcome, Status, note};

/// Run every puzzle of a spec under every engine and encoding: JSON, a table and plots
///
/// The spec is a JSON file such as
///   {"puzzles": [{"name": "16x16", "rules": {"size": 16}, "count": 10, "given": [0.4]}],
///    "engines": ["varisat"], "encodings": ["extended", "triad"], "timeout": 5}
/// Each run is stored as it ends, and the same command again makes only those that are missing.
#[derive(clap::Args)]
#[command(
    verbatim_doc_comment,
    after_help = "Example:\n  cluesat experiment experiments/encodings/spec.json --out results/encodings"
)]
pub struct Args {
    /// The JSON file that says what to run
    spec: PathBuf,

    /// The folder for runs, table and plots [default: the spec's name and `-results`]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,

    /// Where the spec's puzzle files are [default: beside the spec]
    #[arg(long, value_name = "DIR")]
    data: Option<PathBuf>,
}

pub fn run(args: Args, context: &Context) -> Outcome {
    let stem = args.spec.file_stem().unwrap_or_default().to_string_lossy();
    let path = args.out.clone().unwrap_or_else(|| format!("{stem}-results").into());
    let plan = plan(&args, &path, context)?;
    let mut output = context.output()?;
    let manifest = folder::manifest(&plan.spec, plan.seed, &plan.sets, &plan.configurations);
    let (mut folder, stored) = Folder::open(&path, &manifest)?;
    if plan.sets.iter().any(|set| set.origin != sets::Origin::File) {
        folder.write_puzzles(&plan.sets)?;
    }
    let ledger = plan.run(&mut folder, stored, context)?;
    let status = verdict(&plan, &ledger);

    // The times of an engine that may be wrong mean nothing.
    let trusted = if ledger.disagreement.is_some() { &[][..] } else { &ledger.records };
    let rows = table::rows(&plan, trusted);
    let mut summary = json!({
        "complete": trusted.len() == plan.run_count(),
        "runs": ledger.records.len(),
        "planned": plan.run_count(),
        "seed": plan.seed,
        "disagreement": ledger.disagreement,
    });
    let text = table::spell(&rows);
    let printed = output.print_with(|page| {
        page.raise(status);
        if page.json {
            rows.iter().for_each(|row| page.object("result", row));
            page.object("summary", &summary);
        } else if !rows.is_empty() {
            page.text.extend(text.bytes());
        }
    });
    summary["rows"] = json!(rows);
    folder.write("summary.json", &format!("{summary:#}\n"))?;
    folder.write("table.md", &text)?;
    if !rows.is_empty() {
        for (name, svg) in plot::all(&plan, &rows, trusted).map_err(Failure::error)? {
            folder.write(&name, &svg)?;
        }
    }
    note(format_args!("the results are in {}", path.display()));
    printed.and_then(|()| output.finish())
}

/// Checks the spec and makes its puzzles. Nothing is written yet.
fn plan(args: &Args, folder: &Path, context: &Context) -> Result<Plan, Failure> {
    let refuse =
        |cause: SpecError| Failure::error(format_args!("{}: {cause}", args.spec.display()));
    let text = cluesat::store::read(&args.spec)?;
    let spec = Spec::parse(&text).map_err(refuse)?;
    let base = args.data.as_deref().or(args.spec.parent()).unwrap_or(Path::new(""));
    for file in spec.puzzles.iter().filter_map(|set| set.file.as_ref()) {
        context.protect(&base.join(file))?;
    }
    let configurations = configuration::all(&spec).map_err(refuse)?;
    let stored_seed = folder::stored_manifest(folder)?.and_then(|stored| stored["seed"].as_u64());
    let seed = context.given_seed.or(spec.seed).or(stored_seed).unwrap_or_else(|| context.seed());
    let sets = sets::load(&spec, base, seed, &context.budget).map_err(refuse)?;
    Ok(Plan { sets: sets.ok_or(Failure::Stopped)?, spec, seed, configurations })
}

/// Says what went wrong, if anything did.
fn verdict(plan: &Plan, ledger: &Ledger) -> Status {
    let mut status = Status::Done;
    if let Some(disagreement) = &ledger.disagreement {
        note(format_args!("FAILED: {disagreement}"));
        status = Status::Negative;
    } else if ledger.records.len() < plan.run_count() {
        let (done, planned) = (ledger.records.len(), plan.run_count());
        note(format_args!("stopped after {done} of {planned} runs; the same command resumes"));
        status = Status::Stopped;
    }
    let mut failed = ledger.records.iter().filter_map(|run| Some((&run.key, run.error.as_ref()?)));
    if let Some((key, cause)) = failed.next() {
        note(format_args!(
            "error: {} runs failed, first {} on puzzle {} of {}: {cause}",
            failed.count() + 1,
            key.configuration,
            key.puzzle,
            key.set
        ));
        status = Status::Error;
    }
    status
}
