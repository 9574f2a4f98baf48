//! The `generate` command.

use std::num::NonZeroU64;

use super::generate_boards::{self, BoardArgs};
use crate::cli::context::Context;
use crate::cli::flags::{EngineArgs, RulesArgs};
use crate::cli::page::Page;
use crate::cli::printer::Printer;
use crate::cli::status::{Failure, Outcome, Status};
use cluesat::deduce::Grade;
use cluesat::jobs::{Generate, GenerateEnd, JobError, fresh_seed};
use cluesat::search::generate::{ClueSymmetry, GenerateError, Generated, Minimality};

/// Make random puzzles, minimal or to order
///
/// Draws a grid and removes its clues in a random order. On a board larger than 9×9, a puzzle
/// that --timeout interrupts is printed too: it is unique, and marked minimal=unknown.
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  cluesat generate --count 10 --symmetry rotate-180 --grade hard"
)]
pub struct Args {
    /// How many puzzles
    #[arg(long, value_name = "N", default_value_t = 1)]
    count: u64,

    /// Only puzzles with at least this many clues
    #[arg(long, value_name = "K")]
    min_clues: Option<usize>,

    /// Only puzzles with at most this many clues
    #[arg(long, value_name = "K")]
    max_clues: Option<usize>,

    /// The symmetry of the clues' positions: none, rotate-180, rotate-90, horizontal, vertical,
    /// diagonal, anti-diagonal, both-axes, both-diagonals or dihedral
    #[arg(long, value_name = "NAME", default_value_t)]
    symmetry: ClueSymmetry,

    /// Only puzzles of this grade: easy, medium, hard, expert or fiendish
    #[arg(long, value_name = "GRADE")]
    grade: Option<Grade>,

    /// Only puzzles of this trial-and-error depth, as `rate` gives it
    #[arg(long, value_name = "N", conflicts_with = "grade")]
    depth: Option<u32>,

    /// Only puzzles of this braid rating: B, or with --depth 2 BxB
    #[arg(long, value_name = "N", conflicts_with = "grade")]
    braid: Option<u32>,

    /// Add clues beyond a minimal set where the grade, the rating or the clue count needs them
    #[arg(long)]
    pad: bool,

    /// Give up, with exit code 3, when this many grids in a row yield no puzzle
    /// [default: 10000, or 20 past 9×9 and for a rating]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    attempts: Option<u64>,

    #[command(flatten)]
    boards: BoardArgs,
    #[command(flatten)]
    rules: RulesArgs,
    #[command(flatten)]
    engine: EngineArgs,
}

pub fn run(mut args: Args, context: &Context) -> Outcome {
    let killer = args.rules.take_killer();
    let rules = args.rules.rules()?;
    if let Some(request) = args.boards.request(&rules, args.count) {
        if killer {
            return Err(Failure::error("a killer has no givens, so --given does not apply"));
        }
        return generate_boards::run(&request, context.settings(args.engine.options()?), context);
    }
    let mut request = Generate::new(&rules, args.count);
    request.attempts = args.attempts.and_then(NonZeroU64::new);
    let options = &mut request.options;
    options.killer = killer;
    (options.min_clues, options.max_clues) = (args.min_clues, args.max_clues);
    (options.symmetry, options.grade) = (args.symmetry, args.grade);
    (options.depth, options.braid, options.pad) = (args.depth, args.braid, args.pad);
    let mut settings = context.settings(args.engine.options()?);
    let (seed, mut printed) = (*settings.seed.get_or_insert_with(fresh_seed), 0);
    let mut printer = Printer::new(context, |page, made: Generated, _| {
        lay_out(&args, seed, &made, page);
        printed += u64::from(made.minimality != Minimality::Unknown);
    })?;
    let ended = request.run(&settings, &mut printer);
    let mut output = printer.finish()?;
    let unfinished =
        |cause| (Status::Stopped, format!("finished {printed} of {} puzzles: {cause}", args.count));
    let (status, remark) = match ended {
        Ok(GenerateEnd::Complete) => return output.finish(),
        Ok(GenerateEnd::NoGrid) => (Status::Negative, GenerateError::NoGrid.to_string()),
        Ok(GenerateEnd::GaveUp(misses)) => unfinished(format!(
            "{misses} attempts in a row gave no such puzzle; these rules may have {}, \
             or it is rare enough to need more --attempts",
            if args.pad { "none" } else { "no minimal one (see --pad)" }
        )),
        Err(JobError::Stopped(_)) => unfinished("time ran out, or the solver gave up".into()),
        Err(error) => return Err(error.into()),
    };
    output.print_with(|page| {
        page.notes.push(remark);
        page.raise(status);
    })?;
    output.finish()
}

fn lay_out(args: &Args, seed: u64, made: &Generated, page: &mut Page) {
    let (minimal, by, word) = match made.minimality {
        Minimality::Clues => (Some(true), Some("clues"), "minimal"),
        Minimality::Orbits => (Some(false), Some("orbits"), "minimal-by-orbits"),
        Minimality::Padded => (Some(false), None, "padded"),
        _ => (None, None, "minimal=unknown"),
    };
    let mut line = page
        .new_result("puzzle", &made.puzzle)
        .field("clues", made.puzzle.clue_count())
        .board("solution", &made.solution)
        .field("minimal", minimal);
    if args.symmetry != ClueSymmetry::None {
        line = line.field("symmetry", args.symmetry.name()).field("minimal_by", by).word(word);
    } else if minimal != Some(true) {
        line = line.word(word);
    }
    if let Some(grade) = args.grade {
        line = line.field("grade", grade);
    }
    for (name, value) in [("depth", args.depth), ("braid", args.braid)] {
        if value.is_some() {
            line = line.field(name, value);
        }
    }
    line.field("seed", seed).end(Status::Done);
}
