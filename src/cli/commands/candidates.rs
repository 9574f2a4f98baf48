//! The `candidates` command.

use itertools::Itertools;

use crate::cli::batch;
use crate::cli::context::Context;
use crate::cli::flags::{EngineArgs, InputArgs};
use crate::cli::status::{Outcome, Status};
use crate::cli::stdin::default_to_empty_board;
use cluesat::model::Digit;
use cluesat::search::setting::candidates;

/// Print the digits that each cell takes in some solution
///
/// They are printed as a pencilmark puzzle, which `convert --to grid` lays out. A puzzle with no
/// solution is printed itself, followed by `none`. With rules, no INPUT and nothing piped in, the
/// puzzle is the empty board.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  cluesat candidates .....1..1.43.31.")]
pub struct Args {
    #[command(flatten)]
    input: InputArgs,
    #[command(flatten)]
    engine: EngineArgs,
}

pub fn run(mut args: Args, context: &Context) -> Outcome {
    default_to_empty_board(&mut args.input, context)?;
    let (input, options) = (args.input.open()?, args.engine.options()?);
    batch::run_with_engine(context, input, &options, |engine, records, answers| {
        for record in records {
            let found = candidates(engine, &record.puzzle);
            let Some(marks) = answers.if_solvable(record, found) else { continue };
            let digits = |cell| marks.allowed(cell).iter().map(Digit::get).collect_vec();
            let line = answers.result(record, "puzzle", &marks);
            line.field("candidates", marks.rules().cells().map(digits).collect_vec())
                .end(Status::Done);
        }
        Ok(())
    })
}
