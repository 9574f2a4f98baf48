//! The `search census` command.

use crate::cli::context::Context;
use crate::cli::flags::{CertifyArgs, EngineArgs, RulesArgs};
use crate::cli::search::{self, RunArgs};
use crate::cli::status::Outcome;
use cluesat::jobs::Census;

/// Find every class of minimal puzzle of some rules
///
/// Scans one grid of each class, and prints the canonical form of each class of puzzle. The summary
/// counts the puzzles over all grids.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  cluesat search census --size 6 --max-clues 8 --out results")]
#[command(mut_arg("certify", |arg| arg.requires("max_clues").conflicts_with("shard")))]
pub struct Args {
    /// Look only for puzzles of at most this many clues [default: no bound]
    #[arg(long, value_name = "K")]
    max_clues: Option<usize>,

    /// Find the same puzzles by scanning every grid whose first row is in order
    #[arg(long)]
    no_symmetry: bool,

    #[command(flatten)]
    rules: RulesArgs,
    #[command(flatten)]
    run: RunArgs,
    #[command(flatten)]
    engine: EngineArgs,
    #[command(flatten)]
    certify: CertifyArgs,
}

pub fn run(args: Args, context: &Context) -> Outcome {
    let mut census = Census::new(&args.rules.rules()?);
    (census.max_clues, census.symmetry) = (args.max_clues, !args.no_symmetry);
    census.certify = args.certify.request();
    search::run(&census, args.engine.options()?, &args.run.storage(), context)
}
