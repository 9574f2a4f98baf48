//! The `audit` command.

mod report;

use std::ffi::OsString;

use crate::cli::context::Context;
use crate::cli::flags::{EngineArgs, Input, InputArgs};
use crate::cli::printer::Printer;
use crate::cli::status::Outcome;
use cluesat::jobs::{Audit, Source};
use cluesat::search::audit::FaultKind;

/// Find a data set's faults, duplicates and overlap
///
/// Prints a line for each finding, with its place, and ends with a summary. The findings are:
/// unsolvable, ambiguous, non-minimal, wrong-solution, duplicate, isomorph and overlap. Several
/// inputs count as one set.
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  cluesat audit test.csv --against train.csv --ignore non-minimal"
)]
pub struct Args {
    /// Also report the puzzles that this set has too, up to symmetry. May be repeated
    #[arg(long, value_name = "FILE")]
    against: Vec<OsString>,

    /// Findings not to look for, with commas between
    #[arg(long, value_name = "LIST", value_delimiter = ',')]
    ignore: Vec<FaultKind>,

    #[command(flatten)]
    input: InputArgs,
    #[command(flatten)]
    engine: EngineArgs,
}

pub fn run(args: Args, context: &Context) -> Outcome {
    let (mut options, settings) = (args.input.options()?, context.settings(args.engine.options()?));
    let mut other = (!args.against.is_empty()).then(|| Input::new(args.against, options.clone()));
    options.solutions = !args.ignore.contains(&FaultKind::WrongSolution);
    let mut set = Input::new(args.input.inputs, options);
    let mut audit = Audit::default();
    audit.ignore = args.ignore;
    let mut printer = Printer::new(context, |page, flagged, _| report::findings(&flagged, page))?;
    let other = other.as_mut().map(|other| other as &mut dyn Source);
    let totals = audit.run(&mut set, other, &settings, &mut printer);
    let (mut output, totals) = (printer.finish()?, totals?);
    output.print_with(|page| report::summary(&totals, page))?;
    output.finish()
}
