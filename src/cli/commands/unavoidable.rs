//! The `search unavoidable` command.

use crate::cli::context::Context;
use crate::cli::flags::{EngineArgs, InputArgs};
use crate::cli::search::{self, RunArgs};
use crate::cli::status::Outcome;
use cluesat::jobs::Unavoidable;

/// List a grid's minimal unavoidable sets
///
/// An unavoidable set is the cells in which another grid differs, so every unique puzzle has a clue
/// in it. The sets come smallest first. A unique puzzle stands for its solution.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  cluesat search unavoidable --max-size 4 1234341221434321")]
pub struct Args {
    /// List the sets of at most this many cells
    #[arg(long, value_name = "K", default_value_t = 12)]
    max_size: usize,

    #[command(flatten)]
    input: InputArgs,
    #[command(flatten)]
    run: RunArgs,
    #[command(flatten)]
    engine: EngineArgs,
}

pub fn run(args: Args, context: &Context) -> Outcome {
    let sets = Unavoidable::new(search::read(&args.input, context)?, args.max_size);
    search::run(&sets, args.engine.options()?, &args.run.storage(), context)
}
