//! The `search scan` command.

use crate::cli::context::Context;
use crate::cli::flags::{EngineArgs, InputArgs};
use crate::cli::search::{self, EstimateArgs, RunArgs};
use crate::cli::status::Outcome;
use cluesat::jobs::Scan;

/// Find every minimal puzzle of a grid
///
/// The search is exhaustive: if it is complete and prints nothing, there is no such puzzle.
/// A unique puzzle stands for its solution.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  cluesat search scan --max-clues 4 1234341221434321")]
pub struct Args {
    /// Look only for puzzles of at most this many clues [default: no bound]
    #[arg(long, value_name = "K")]
    max_clues: Option<usize>,

    /// Print one puzzle of each class, leaving out its images under the grid's automorphisms
    #[arg(long)]
    classes: bool,

    /// Find the same puzzles without the help of automorphisms
    #[arg(long)]
    no_symmetry: bool,

    #[command(flatten)]
    input: InputArgs,
    #[command(flatten)]
    run: RunArgs,
    #[command(flatten)]
    estimate: EstimateArgs,
    #[command(flatten)]
    engine: EngineArgs,
}

pub fn run(args: Args, context: &Context) -> Outcome {
    let mut scan = Scan::new(search::read(&args.input, context)?);
    (scan.max_clues, scan.classes, scan.symmetry) =
        (args.max_clues, args.classes, !args.no_symmetry);
    let engine = args.engine.options()?;
    if args.estimate.is_asked() {
        return search::print_estimate(&scan.estimate(&context.settings(engine))?, None, context);
    }
    search::run(&scan, engine, &args.run.storage(), context)
}
