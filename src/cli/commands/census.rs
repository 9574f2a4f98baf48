//! The `search census` command.

use crate::cli::context::Context;
use crate::cli::flags::{CertifyArgs, EngineArgs, RulesArgs, one_of};
use crate::cli::search::{self, EstimateArgs, RunArgs};
use crate::cli::status::{Failure, Outcome};
use cluesat::jobs::{Census, CensusMethod};
use cluesat::model::Puzzle;

/// Find every class of minimal puzzle of some rules
///
/// Prints the canonical form of each class of puzzle. The summary counts the puzzles over all grids.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  cluesat search census --size 6 --max-clues 8 --out results")]
#[command(mut_arg("certify", |arg| arg.requires("max_clues").conflicts_with_all(["shard", "estimate"])))]
pub struct Args {
    /// Look only for puzzles of at most this many clues [default: no bound]
    #[arg(long, value_name = "K")]
    max_clues: Option<usize>,

    /// Scan one grid of each class, or walk the classes of clue sets [default: as suits the rules]
    #[arg(long, value_name = "METHOD", value_parser = one_of(CensusMethod::ALL, CensusMethod::name))]
    method: Option<CensusMethod>,

    /// Walk clue sets, and refute them with at most this many grids. It changes only the time
    #[arg(long, value_name = "GRIDS", value_parser = clap::value_parser!(u32).range(..=1 << 22))]
    pool: Option<u32>,

    /// Walk clue sets, but only the smallest shard that must find this puzzle's class
    #[arg(long, value_name = "PUZZLE", conflicts_with_all = ["method", "shard", "certify", "estimate"])]
    shard_of: Option<String>,

    /// Find the same puzzles with no help from symmetries that move cells
    #[arg(long)]
    no_symmetry: bool,

    #[command(flatten)]
    estimate: EstimateArgs,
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
    (census.method, census.pool) = (args.method, args.pool.map(|pool| pool as usize));
    let (engine, mut storage) = (args.engine.options()?, args.run.storage());
    if args.estimate.is_asked() {
        let settings = context.settings(engine);
        census.method = Some(census.method_for(&settings, &storage)?);
        return search::print_estimate(&census.estimate(&settings)?, census.method, context);
    }
    if let Some(text) = &args.shard_of {
        let puzzle = Puzzle::parse(&census.rules, text.trim());
        let puzzle = puzzle.map_err(|cause| Failure::error(format_args!("--shard-of: {cause}")))?;
        storage.shard = census.shard_of(&puzzle, &context.settings(engine.clone()))?;
        census.method = Some(CensusMethod::Clues);
    }
    search::run(&census, engine, &storage, context)
}
