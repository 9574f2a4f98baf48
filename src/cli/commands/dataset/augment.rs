//! The `dataset augment` command.

use crate::cli::context::Context;
use crate::cli::flags::InputArgs;
use crate::cli::rewriter::{Rewriter, observed};
use crate::cli::status::{Outcome, note};
use cluesat::engine::EngineOptions;
use cluesat::jobs::Augment;

/// Follow each row with random isomorphs of it
///
/// Each copy is the image under a uniform random symmetry. A stated solution is mapped alike, and
/// the other columns are copied. `dataset split` keeps a row and its copies together.
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  cluesat dataset augment --copies 3 --seed 1 train.csv -o more.csv"
)]
pub struct Args {
    /// How many copies each row gets
    #[arg(long, value_name = "K", value_parser = clap::value_parser!(u64).range(1..))]
    copies: u64,

    #[command(flatten)]
    input: InputArgs,
}

pub fn run(args: Args, context: &Context) -> Outcome {
    let (mut set, settings) = (args.input.open_rows()?, context.settings(EngineOptions::default()));
    let (mut output, mut written) = (Rewriter::new(context), 0_u64);
    let take = |record| {
        written += 1;
        output.write(&record, &[])
    };
    let augment = Augment::new(args.copies);
    let ended = observed(context, take, |observer| augment.run(&mut set, &settings, observer));
    let status = output.finish(ended)?;
    let read = written / args.copies.saturating_add(1);
    note(format_args!("{read} rows: {} added, 0 dropped", written - read));
    Ok(status)
}
