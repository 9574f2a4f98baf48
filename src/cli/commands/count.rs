//! The `count` command.

use crate::cli::batch;
use crate::cli::context::Context;
use crate::cli::flags::{EngineArgs, InputArgs, StatsArgs};
use crate::cli::status::{Outcome, Status};
use crate::cli::stdin::default_to_empty_board;

/// Count each puzzle's solutions
///
/// A count that the limit or the time cut short is followed by `or more`. With rules, no INPUT and
/// nothing piped in, the puzzle is the empty board.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  cluesat count ................")]
pub struct Args {
    /// Stop counting a puzzle's solutions at this many
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    limit: Option<u64>,

    #[command(flatten)]
    input: InputArgs,
    #[command(flatten)]
    engine: EngineArgs,
    #[command(flatten)]
    stats: StatsArgs,
}

pub fn run(mut args: Args, context: &Context) -> Outcome {
    default_to_empty_board(&mut args.input, context)?;
    let limit = args.limit.unwrap_or(u64::MAX);
    batch::run_with_engine(
        context,
        args.input.open()?,
        &args.engine.options()?,
        |engine, records, answers| {
            for records in args.stats.batches(records) {
                let counts = engine.count_batch(&batch::puzzles(records), limit);
                for (record, (count, outcome)) in records.iter().zip(counts) {
                    let status = match batch::unless_stopped(outcome) {
                        Ok(Some(())) if count == 0 => Status::Negative,
                        Ok(Some(())) => Status::Done,
                        Ok(None) => Status::Stopped,
                        Err(error) => {
                            answers.fault(record, error);
                            continue;
                        }
                    };
                    let complete = status != Status::Stopped && count < limit;
                    let count = count.to_string();
                    let line = answers
                        .result(record, "puzzle", &record.puzzle)
                        .field("count", &count)
                        .field("complete", complete);
                    let line =
                        if complete { line.word(count) } else { line.word(count).word("or more") };
                    args.stats.add(line, engine).end(status);
                }
            }
            Ok(())
        },
    )
}
