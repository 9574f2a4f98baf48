//! The `search merge` command.

use std::path::PathBuf;

use crate::cli::context::Context;
use crate::cli::search::{self, FolderArgs};
use crate::cli::status::Outcome;
use cluesat::jobs::Merge;

/// Join the folders of a search's shards
///
/// Gives just what the search would have given in one piece. Missing, doubled, mismatched and
/// unfinished shards are refused.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  cluesat search merge shard-0 shard-1 shard-2 --out results")]
pub struct Args {
    /// The result folder of each shard, in any order
    #[arg(value_name = "DIR", required = true)]
    shards: Vec<PathBuf>,

    #[command(flatten)]
    folder: FolderArgs,
}

pub fn run(args: Args, context: &Context) -> Outcome {
    search::run(&Merge::new(args.shards), Default::default(), &args.folder.storage(), context)
}
