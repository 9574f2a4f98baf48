//! The `dataset clean` command.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::PathBuf;

use itertools::Itertools;

use super::file::RowFile;
use crate::cli::context::Context;
use crate::cli::flags::{EngineArgs, Input, InputArgs};
use crate::cli::rewriter::{Rewriter, observed};
use crate::cli::status::{Outcome, note};
use cluesat::format::Record;
use cluesat::jobs::{Clean, Source};
use cluesat::search::audit::FaultKind;

/// Drop a data set's faulty and repeated rows
///
/// Drops unsolvable and ambiguous puzzles, wrong stated solutions, duplicates and isomorphs, and
/// keeps the first good row of each class. Puzzles that are merely not minimal stay.
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  cluesat dataset clean test.csv --against train.csv -o clean.csv"
)]
pub struct Args {
    /// Also drop the puzzles that this set has too, up to symmetry. May be repeated
    #[arg(long, value_name = "FILE")]
    against: Vec<OsString>,

    /// Write the dropped rows to this file, with the reason in a column `dropped`
    #[arg(long, value_name = "FILE")]
    dropped: Option<PathBuf>,

    /// Any of unsolvable, ambiguous, wrong-solution, duplicate and isomorph not to drop, with
    /// commas between
    #[arg(long, value_name = "LIST", value_delimiter = ',')]
    keep: Vec<FaultKind>,

    #[command(flatten)]
    input: InputArgs,
    #[command(flatten)]
    engine: EngineArgs,
}

pub fn run(args: Args, context: &Context) -> Outcome {
    let (options, settings) = (args.input.options()?, context.settings(args.engine.options()?));
    let mut other = (!args.against.is_empty()).then(|| Input::new(args.against, options));
    let (mut set, mut clean) = (args.input.open_rows()?, Clean::default());
    clean.keep = args.keep;
    let (mut output, mut dropped) = (Rewriter::new(context), None);
    let (mut kept, mut reasons) = (0_u64, BTreeMap::<FaultKind, u64>::new());
    let take = |(record, reason): (Record, Option<FaultKind>)| {
        output.open(&record)?;
        if let (Some(path), None) = (&args.dropped, &dropped) {
            dropped = Some(RowFile::create(path, &record)?);
        }
        let Some(reason) = reason else {
            kept += 1;
            return output.write(&record, &[]);
        };
        *reasons.entry(reason).or_default() += 1;
        let why = [("dropped", reason.name().into())];
        dropped.as_mut().map_or(Ok(()), |file| file.write(&record, &why))
    };
    let other = other.as_mut().map(|other| other as &mut dyn Source);
    let ended = observed(context, take, |observer| clean.run(&mut set, other, &settings, observer));
    let status = output.finish(ended)?;
    if let Some(file) = dropped {
        file.finish()?.commit_durably()?;
    }
    let count: u64 = reasons.values().sum();
    let why = reasons.iter().map(|(kind, count)| format!("{count} {kind}")).join(", ");
    let why = if count == 0 { why } else { format!(" ({why})") };
    note(format_args!("{} rows: {kept} kept, {count} dropped{why}", kept + count));
    Ok(status)
}
