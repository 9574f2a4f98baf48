//! The `search near` command.

use crate::cli::context::Context;
use crate::cli::flags::{EngineArgs, InputArgs};
use crate::cli::search::{self, KnownArgs, RunArgs};
use crate::cli::status::Outcome;
use cluesat::jobs::Near;

/// Find the minimal puzzles some clues away
///
/// Removes R clues of each puzzle in every way, adds A clues in every way, and prints one minimal
/// puzzle of each class. A removed clue may come back, but a puzzle's own class is not its
/// neighbour. The input need not be unique.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  cluesat search near --remove 2 --add 1 puzzles.txt")]
pub struct Args {
    /// Remove this many clues
    #[arg(long, value_name = "R", default_value_t = 1)]
    remove: usize,

    /// Then add this many
    #[arg(long, value_name = "A", default_value_t = 1)]
    add: usize,

    #[command(flatten)]
    known: KnownArgs,
    #[command(flatten)]
    input: InputArgs,
    #[command(flatten)]
    run: RunArgs,
    #[command(flatten)]
    engine: EngineArgs,
}

pub fn run(args: Args, context: &Context) -> Outcome {
    let mut near = Near::new(search::read(&args.input, context)?, args.remove, args.add);
    near.known = args.known.read(&args.input, context)?;
    search::run(&near, args.engine.options()?, &args.run.storage(), context)
}
