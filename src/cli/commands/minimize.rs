//! The `minimize` command.

use crate::cli::batch::{self, Answers};
use crate::cli::context::Context;
use crate::cli::flags::{EngineArgs, InputArgs, StatsArgs};
use crate::cli::page::Line;
use crate::cli::status::{Outcome, Status};
use cluesat::engine::{Engine, EngineError, Verdict};
use cluesat::format::Record;
use cluesat::model::{Grid, Puzzle};
use cluesat::search::minimal::{each_minimal, minimize};

/// Find a minimal puzzle inside each puzzle or grid
///
/// Clues are tried for removal in a random order. A puzzle that is not unique has no minimal
/// puzzle inside, and is printed itself with its verdict.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  cluesat minimize --seed 1 1234341221434321")]
pub struct Args {
    /// Print every minimal puzzle inside. For a full grid, `search scan` is much faster
    #[arg(long)]
    all: bool,

    #[command(flatten)]
    input: InputArgs,
    #[command(flatten)]
    engine: EngineArgs,
    #[command(flatten)]
    stats: StatsArgs,
}

pub fn run(args: Args, context: &Context) -> Outcome {
    let (input, options) = (args.input.open()?, args.engine.options()?);
    let seed = (!args.all).then(|| context.seed());
    batch::run_with_engine(context, input, &options, |engine, records, answers| {
        for (index, record) in (answers.first..).zip(records) {
            let (verdict, status) = match answer(&args, engine, record, seed, index, answers) {
                Ok(Verdict::Unique(_)) => continue,
                Ok(verdict) => (verdict.name(), Status::Negative),
                Err(EngineError::Stopped) => ("unknown", Status::Stopped),
                Err(error) => {
                    answers.fault(record, error);
                    continue;
                }
            };
            let line = answers
                .result(record, "puzzle", &record.puzzle)
                .field("clues", record.puzzle.clue_count());
            args.stats.add(line.field("verdict", verdict).word(verdict), engine).end(status);
        }
        Ok(())
    })
}

/// Prints one minimal puzzle if there is a seed, and otherwise all of them.
fn answer(
    args: &Args,
    engine: &mut dyn Engine,
    record: &Record,
    seed: Option<u64>,
    index: u64,
    answers: &mut Answers,
) -> Result<Verdict, EngineError> {
    let verdict = engine.check(&record.puzzle)?;
    let Verdict::Unique(solution) = &verdict else {
        return Ok(verdict);
    };
    if let Some(seed) = seed {
        // Spreading the index keeps neighbouring seeds from giving the same puzzles one line apart.
        let own_seed = seed ^ index.wrapping_mul(0x9e37_79b9_7f4a_7c15);
        let puzzle = minimize(engine, &record.puzzle, solution, own_seed)?;
        args.stats
            .add(found(answers, record, &puzzle, solution).field("seed", seed), engine)
            .end(Status::Done);
    } else {
        each_minimal(engine, &record.puzzle, solution, &mut |puzzle| {
            found(answers, record, &puzzle, solution).end(Status::Done);
            answers.spill()
        })?;
    }
    Ok(verdict)
}

fn found<'a>(
    answers: &'a mut Answers,
    record: &'a Record,
    puzzle: &Puzzle,
    solution: &Grid,
) -> Line<'a> {
    answers
        .result(record, "puzzle", puzzle)
        .field("clues", puzzle.clue_count())
        .board("solution", solution)
}
