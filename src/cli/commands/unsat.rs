//! The `search unsat` command.

use crate::cli::context::Context;
use crate::cli::flags::{EngineArgs, RulesArgs};
use crate::cli::search::{self, FolderArgs};
use crate::cli::status::Outcome;
use cluesat::jobs::Unsat;

/// Find the smallest clue sets that break no rule yet have no solution
///
/// Prints the canonical form of each class. The summary has their number of clues.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  cluesat search unsat --size 6 --out results")]
pub struct Args {
    #[command(flatten)]
    rules: RulesArgs,
    #[command(flatten)]
    folder: FolderArgs,
    #[command(flatten)]
    engine: EngineArgs,
}

pub fn run(args: Args, context: &Context) -> Outcome {
    let unsat = Unsat::new(&args.rules.rules()?);
    search::run(&unsat, args.engine.options()?, &args.folder.storage(), context)
}
