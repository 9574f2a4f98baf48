//! The `constrain` command.

use itertools::Itertools;

use crate::cli::batch;
use crate::cli::context::Context;
use crate::cli::flags::{EngineArgs, InputArgs};
use crate::cli::status::{Outcome, Status};
use crate::cli::stdin::default_to_empty_board;
use cluesat::search::setting::{Patience, constrain};

/// Add the fewest givens that make each puzzle unique
///
/// Prints the unique puzzle, `optimal` if no fewer givens will do or else `lower=K`, and what was
/// added. A puzzle with no solution is printed itself, followed by `none`. With rules, no INPUT and nothing piped in, the
/// puzzle is the empty board.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  cluesat constrain .....1..1.43.31.")]
pub struct Args {
    /// Search until the givens are proved the fewest, and not only for a fixed amount of work
    #[arg(long)]
    prove: bool,

    #[command(flatten)]
    input: InputArgs,
    #[command(flatten)]
    engine: EngineArgs,
}

pub fn run(mut args: Args, context: &Context) -> Outcome {
    default_to_empty_board(&mut args.input, context)?;
    let (input, options) = (args.input.open()?, args.engine.options()?);
    let patience = if args.prove { Patience::Endless } else { Patience::Bounded };
    batch::run_with_engine(context, input, &options, |engine, records, answers| {
        for record in records {
            let found = constrain(engine, &record.puzzle, patience, &context.budget);
            let Some(done) = answers.if_solvable(record, found) else { continue };
            let added = done.added.iter().map(|clue| clue.name(done.puzzle.rules())).collect_vec();
            let is_cut = !done.is_optimal() && (args.prove || context.budget.is_spent());
            let line = answers
                .result(record, "puzzle", &done.puzzle)
                .board("solution", &done.solution)
                .field("added", &added)
                .field("optimal", done.is_optimal())
                .field("lower", done.lower)
                .word(if done.is_optimal() {
                    "optimal".into()
                } else {
                    format!("lower={}", done.lower)
                });
            let line = added.iter().fold(line.word("added:"), |line, clue| line.word(clue));
            line.end(if is_cut { Status::Stopped } else { Status::Done });
        }
        Ok(())
    })
}
