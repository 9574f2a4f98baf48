//! The `search minimum` command.

use crate::cli::context::Context;
use crate::cli::flags::{CertifyArgs, EngineArgs, InputArgs};
use crate::cli::search::{self, RunArgs};
use crate::cli::status::Outcome;
use cluesat::jobs::Minimum;

/// Find the fewest clues that a grid needs, with a witness
///
/// A quick heuristic gives an upper bound, and exhaustive scans raise the lower bound to meet it.
/// If time runs out, both bounds are reported. A unique puzzle stands for its solution.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  cluesat search minimum --timeout 600 grids.txt")]
pub struct Args {
    /// Scan without the help of automorphisms
    #[arg(long)]
    no_symmetry: bool,

    #[command(flatten)]
    input: InputArgs,
    #[command(flatten)]
    run: RunArgs,
    #[command(flatten)]
    engine: EngineArgs,
    #[command(flatten)]
    certify: CertifyArgs,
}

pub fn run(args: Args, context: &Context) -> Outcome {
    let mut minimum = Minimum::new(search::read(&args.input, context)?);
    (minimum.symmetry, minimum.certify) = (!args.no_symmetry, args.certify.request());
    search::run(&minimum, args.engine.options()?, &args.run.storage(), context)
}
