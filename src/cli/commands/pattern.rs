//! The `search pattern` command.

use crate::cli::context::Context;
use crate::cli::flags::{EngineArgs, InputArgs};
use crate::cli::search::{self, KnownArgs, RunArgs};
use crate::cli::status::Outcome;
use cluesat::jobs::Pattern;

/// Find the unique puzzles on given clue positions
///
/// Any digit in the input marks a clue's cell. Tries every way to fill those cells, beginning with
/// the input's own digits, and prints one puzzle of each class. At 9×9 few patterns can be searched
/// to the end, so give a --timeout.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  cluesat search pattern --minimal ..1.1.....11....")]
pub struct Args {
    /// Print only minimal puzzles
    #[arg(long)]
    minimal: bool,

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
    let mut pattern = Pattern::new(search::read(&args.input, context)?);
    (pattern.minimal, pattern.known) = (args.minimal, args.known.read(&args.input, context)?);
    search::run(&pattern, args.engine.options()?, &args.run.storage(), context)
}
