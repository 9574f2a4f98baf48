//! The `dataset split` command.

use std::path::{Path, PathBuf};

use itertools::Itertools;
use serde_json::json;

use super::file::RowFile;
use crate::cli::context::Context;
use crate::cli::flags::{EngineArgs, InputArgs};
use crate::cli::output::guard;
use crate::cli::rewriter::observed;
use crate::cli::status::{Failure, Outcome, note};
use cluesat::format::{Record, printable};
use cluesat::jobs::{Parts, Split, Strata};
use cluesat::store::{AtomicFile, FileError, FolderLock};

/// Split a data set so that no class is in two parts
///
/// Writes a file for each part, in the format of the input, and drops no row. Prints each file's
/// name and number of rows.
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  cluesat dataset split set.csv --parts train=0.8,test=0.2 --out parts"
)]
pub struct Args {
    /// The names of the parts, with shares that add up to 1
    #[arg(long, value_name = "NAME=SHARE,...")]
    parts: Parts,

    /// The folder for the parts
    #[arg(long, value_name = "DIR")]
    out: PathBuf,

    /// Also keep together the puzzles that have one solution grid, up to symmetry
    #[arg(long)]
    by_grid: bool,

    /// Give each part its share of every value of this column, named or counted from 1
    #[arg(long, value_name = "COLUMN")]
    stratify: Option<String>,

    /// The same for a rating, which is worked out
    #[arg(long, value_name = "RATING", conflicts_with = "stratify")]
    stratify_rating: Option<RatingName>,

    #[command(flatten)]
    input: InputArgs,
    #[command(flatten)]
    engine: EngineArgs,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum RatingName {
    Depth,
    Braid,
    Backdoor,
}

pub fn run(args: Args, context: &Context) -> Outcome {
    let (mut set, settings) = (args.input.open_rows()?, context.settings(args.engine.options()?));
    let mut split = Split::new(args.parts);
    split.by_grid = args.by_grid;
    split.strata = args.stratify.map(Strata::Column).or(args.stratify_rating.map(|by| match by {
        RatingName::Depth => Strata::Depth,
        RatingName::Braid => Strata::Braid,
        RatingName::Backdoor => Strata::Backdoor,
    }));
    let mut output = context.output()?;
    let lock = FolderLock::acquire(&args.out)?;
    lock.remove_leftovers()?;
    let mut files = Vec::new();
    let take = |(record, part): (Record, usize)| {
        if files.is_empty() {
            files = create(&args.out, split.parts.names(), &record, context)?;
        }
        files[part].write(&record, &[])
    };
    observed(context, take, |observer| split.run(&mut set, &settings, observer))?;
    if files.is_empty() {
        return Err(Failure::error("the input has no puzzle"));
    }
    let written = files.iter().map(|file| (file.path.clone(), file.rows)).collect_vec();
    replace_together(files.into_iter().map(RowFile::finish).try_collect()?)?;
    output.print_with(|page| {
        for ((path, rows), part) in written.iter().zip(split.parts.names()) {
            let file = path.to_string_lossy();
            match page.json {
                true => page.object("result", &json!({ "part": part, "file": file, "rows": rows })),
                false => page.text_line(format_args!("{} {rows}", printable(&file))),
            }
        }
    })?;
    note(format_args!("{} rows: 0 dropped", written.iter().map(|(_, rows)| rows).sum::<u64>()));
    output.finish()
}

fn create(
    folder: &Path,
    names: &[String],
    like: &Record,
    context: &Context,
) -> Result<Vec<RowFile>, Failure> {
    let file = |name| {
        let path = folder.join(format!("{name}.{}", like.extension()));
        guard::refuse_if_named(&path, &context.invocation, "--out")?;
        RowFile::create(&path, like)
    };
    names.iter().map(file).collect()
}

/// A part of an earlier split beside a new one would leak, so the old ones go first.
fn replace_together(files: Vec<AtomicFile>) -> Result<(), FileError> {
    for path in files.iter().map(AtomicFile::path).skip(1).filter(|path| path.is_file()) {
        std::fs::remove_file(path).map_err(FileError::at(path))?;
    }
    files.into_iter().try_for_each(AtomicFile::commit_durably)
}
