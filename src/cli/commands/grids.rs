//! The `grids` command.

use crate::cli::context::Context;
use crate::cli::flags::RulesArgs;
use crate::cli::search::{self, RunArgs};
use crate::cli::status::Outcome;
use cluesat::jobs::Grids;

/// List one grid of each class
///
/// Prints the canonical grids in ascending order. The summary counts the classes and all grids.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  cluesat grids --size 6")]
pub struct Args {
    #[command(flatten)]
    rules: RulesArgs,
    #[command(flatten)]
    run: RunArgs,
}

pub fn run(args: Args, context: &Context) -> Outcome {
    search::run(&Grids::new(&args.rules.rules()?), Default::default(), &args.run.storage(), context)
}
