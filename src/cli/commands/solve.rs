//! The `solve` command.

use std::ops::ControlFlow;

use itertools::Itertools;

use crate::cli::batch::{self, Answers};
use crate::cli::context::Context;
use crate::cli::flags::{EngineArgs, InputArgs, StatsArgs};
use crate::cli::page::Line;
use crate::cli::status::{Outcome, Status};
use cluesat::engine::{Engine, EngineError, EngineKind};
use cluesat::format::Record;
use cluesat::model::Grid;

/// Print a solution of each puzzle
///
/// A puzzle with no solution is printed itself, followed by `none`. With --stats and no choice of
/// engine, the plain backtracker solves, and reports its singles, guesses and backtracks.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  cluesat solve --limit 3 .....1..1.43.31.")]
pub struct Args {
    /// Print every solution
    #[arg(long)]
    all: bool,

    /// Print up to this many solutions of each puzzle
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    limit: Option<u64>,

    #[command(flatten)]
    input: InputArgs,
    #[command(flatten)]
    engine: EngineArgs,
    #[command(flatten)]
    stats: StatsArgs,
}

pub fn run(args: Args, context: &Context) -> Outcome {
    let mut options = args.engine.options()?;
    if args.stats.stats && options.kind == EngineKind::Auto {
        options.kind = EngineKind::Backtrack;
    }
    let limit = args.limit.unwrap_or(if args.all { u64::MAX } else { 1 });
    batch::run_with_engine(context, args.input.open()?, &options, |engine, records, answers| {
        if limit > 1 {
            records.iter().for_each(|record| solve_many(&args, engine, record, limit, answers));
            return Ok(());
        }
        for records in args.stats.batches(records) {
            let solutions = engine.solve_batch(&batch::puzzles(records));
            for (record, solution) in records.iter().zip(solutions) {
                match solution {
                    Ok(Some(grid)) => {
                        args.stats.add(solved(answers, record, &grid), engine).end(Status::Done)
                    }
                    unsolved => report_unsolved(&args, engine, record, unsolved.err(), answers),
                }
            }
        }
        Ok(())
    })
}

fn solve_many(
    args: &Args,
    engine: &mut dyn Engine,
    record: &Record,
    limit: u64,
    answers: &mut Answers,
) {
    let mut found = 0;
    let ended = engine.enumerate(&record.puzzle, &mut |grid| {
        solved(answers, record, &grid).end(Status::Done);
        found += 1;
        if found < limit { answers.spill() } else { ControlFlow::Break(()) }
    });
    if ended.is_err() || found == 0 {
        report_unsolved(args, engine, record, ended.err(), answers);
    } else if args.stats.stats {
        // The solutions are printed as they come, before the effort is known.
        let effort =
            engine.take_effort().iter().map(|(name, value)| format!("{name}={value}")).join(" ");
        answers.notes.push(format!("line {}: {effort}", record.line));
    }
}

fn solved<'a>(answers: &'a mut Answers, record: &'a Record, grid: &Grid) -> Line<'a> {
    answers.result(record, "solution", grid).board("puzzle", &record.puzzle)
}

fn report_unsolved(
    args: &Args,
    engine: &mut dyn Engine,
    record: &Record,
    error: Option<EngineError>,
    answers: &mut Answers,
) {
    let (verdict, status) = match error {
        None => ("none", Status::Negative),
        Some(EngineError::Stopped) => ("unknown", Status::Stopped),
        Some(error) => return answers.fault(record, error),
    };
    let line = answers
        .result(record, "puzzle", &record.puzzle)
        .field("solution", ())
        .field("verdict", verdict);
    args.stats.add(line.word(verdict), engine).end(status);
}
