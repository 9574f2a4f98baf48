//! The `search hunt` command.

use std::num::NonZeroUsize;

use crate::cli::context::Context;
use crate::cli::flags::{EngineArgs, InputArgs};
use crate::cli::search::{self, FolderArgs, KnownArgs};
use crate::cli::status::Outcome;
use cluesat::jobs::Hunt;
use cluesat::search::hunt::Goal;

/// Search heuristically for minimal puzzles with few clues, many clues or a high rating
///
/// Starts from the unique puzzles or grids of the INPUTs, or from nothing if there is none, and
/// prints each new puzzle that beats all before it. It goes on until the target is met or it is
/// stopped. Its folder can be resumed with a higher --count or a tighter --target.
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  cluesat search hunt --target 17\n  \
                  cluesat search hunt --most --variant x --timeout 60",
    mut_arg("inputs", |inputs| inputs.help("A file, `-`, or a puzzle to start from [default: none]"))
)]
pub struct Args {
    /// Hunt for many clues, not few
    #[arg(long)]
    most: bool,

    /// Hunt for a high depth, and then a high braid rating, as `rate` gives them
    #[arg(long, conflicts_with = "most")]
    hardest: bool,

    /// Stop at a puzzle with at most K clues, with --most at least K, or with --hardest a depth of K
    #[arg(long, value_name = "K")]
    target: Option<usize>,

    /// Go on until N classes meet the target, and print one puzzle of each [default: 1]
    #[arg(long, value_name = "N", requires = "target")]
    count: Option<NonZeroUsize>,

    #[command(flatten)]
    known: KnownArgs,
    #[command(flatten)]
    input: InputArgs,
    #[command(flatten)]
    folder: FolderArgs,
    #[command(flatten)]
    engine: EngineArgs,
}

pub fn run(args: Args, context: &Context) -> Outcome {
    let mut hunt = if args.input.inputs.is_empty() {
        Hunt::new(&args.input.rules.rules()?)
    } else {
        Hunt::from_starts(search::read(&args.input, context)?)
    };
    hunt.goal = match (args.most, args.hardest) {
        (true, _) => Goal::Most,
        (_, true) => Goal::Hardest,
        _ => Goal::Fewest,
    };
    (hunt.target, hunt.count) = (args.target, args.count.unwrap_or(NonZeroUsize::MIN));
    hunt.known = args.known.read(&args.input, context)?;
    search::run(&hunt, args.engine.options()?, &args.folder.storage(), context)
}
