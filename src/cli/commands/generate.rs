//! The `generate` command.

use std::ops::ControlFlow;

use crate::cli::context::Context;
use crate::cli::flags::{EngineArgs, RulesArgs};
use crate::cli::output::Output;
use crate::cli::page::Page;
use crate::cli::status::{Failure, Outcome, Status, note};
use cluesat::deduce::Grade;
use cluesat::engine::EngineKind;
use cluesat::jobs::in_order;
use cluesat::search::generate::{
    ClueSymmetry, GenerateError, GenerateOptions, Generated, Generator, Minimality, batches,
};

/// Up to this size puzzles come by the thousand; past it, each is worth keeping unfinished.
const LARGEST_QUICK: usize = 9;
const LARGEST_IN_LANES: usize = 16;

/// Make random minimal puzzles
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

    /// Give up, with exit code 3, when this many grids in a row yield no puzzle
    /// [default: 10000, or 20 past 9×9]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    attempts: Option<u64>,

    #[command(flatten)]
    rules: RulesArgs,
    #[command(flatten)]
    engine: EngineArgs,
}

/// Prints the attempts' puzzles until there are enough.
struct Printer<'a> {
    args: &'a Args,
    output: Output,
    seed: u64,
    is_quick: bool,
    printed: u64,
    misses: u64,
}

pub fn run(args: Args, context: &Context) -> Outcome {
    let (rules, engine) = (args.rules.rules()?, args.engine.options()?);
    let mut options = GenerateOptions::default();
    (options.min_clues, options.max_clues) = (args.min_clues, args.max_clues);
    (options.symmetry, options.grade) = (args.symmetry, args.grade);
    let seed = context.seed();
    let generator = Generator::new(&rules, &options, seed).map_err(Failure::error)?;
    let budget = context.budget.child(None);
    engine.build(&budget)?;

    let is_quick = rules.size() <= LARGEST_QUICK;
    let has_lanes = rules.size() <= LARGEST_IN_LANES
        && matches!(engine.kind, EngineKind::Auto | EngineKind::Native);
    let never_misses = args.min_clues.or(args.max_clues).is_none() && args.grade.is_none();
    let attempts = if never_misses || args.count == 0 { args.count } else { u64::MAX };
    let output = context.output()?;
    let mut printer = Printer { args: &args, output, seed, is_quick, printed: 0, misses: 0 };
    let mut ended = Ok(());
    in_order(
        batches(attempts, has_lanes),
        context.threads,
        4 * context.threads,
        || engine.build(&budget),
        |engine, numbers, _| match engine {
            Ok(engine) => generator.attempts(engine.as_mut(), numbers, &budget),
            Err(error) => Err(error.clone().into()),
        },
        |outcomes| match printer.print(outcomes) {
            Ok(ControlFlow::Continue(())) => ControlFlow::Continue(()),
            last => {
                ended = last.map(drop);
                budget.cancel();
                ControlFlow::Break(())
            }
        },
    );
    ended?;
    printer.output.finish()
}

impl Printer<'_> {
    fn print(
        &mut self,
        outcomes: Result<Vec<Option<Generated>>, GenerateError>,
    ) -> Result<ControlFlow<()>, Failure> {
        let mut page = self.output.page();
        let flow = match outcomes {
            Ok(outcomes) => {
                outcomes.iter().try_for_each(|made| self.take(&mut page, made.as_ref()))
            }
            Err(GenerateError::Stopped(unfinished)) => {
                if let Some(made) = unfinished.filter(|_| !self.is_quick) {
                    self.line(&mut page, &made);
                }
                self.give_up(&mut page, "time ran out, or the solver gave up")
            }
            Err(error @ GenerateError::NoGrid) => {
                note(error);
                page.raise(Status::Negative);
                ControlFlow::Break(())
            }
            Err(error) => return Err(Failure::error(error)),
        };
        self.output.print(page).map(|()| flow)
    }

    fn take(&mut self, page: &mut Page, made: Option<&Generated>) -> ControlFlow<()> {
        self.misses += 1;
        if let Some(made) = made {
            self.line(page, made);
            (self.printed, self.misses) = (self.printed + 1, 0);
        }
        if self.misses >= self.args.attempts.unwrap_or(if self.is_quick { 10_000 } else { 20 }) {
            let cause = format!(
                "{} attempts in a row gave no such puzzle; these rules may have no minimal \
                 one, or it is rare enough to need more --attempts",
                self.misses
            );
            return self.give_up(page, &cause);
        }
        if self.printed < self.args.count {
            ControlFlow::Continue(())
        } else {
            ControlFlow::Break(())
        }
    }

    fn give_up(&self, page: &mut Page, cause: &str) -> ControlFlow<()> {
        page.notes
            .push(format!("finished {} of {} puzzles: {cause}", self.printed, self.args.count));
        page.raise(Status::Stopped);
        ControlFlow::Break(())
    }

    fn line(&self, page: &mut Page, made: &Generated) {
        let (minimal, by, word) = match made.minimality {
            Minimality::Clues => (Some(true), Some("clues"), "minimal"),
            Minimality::Orbits => (Some(false), Some("orbits"), "minimal-by-orbits"),
            Minimality::Unknown => (None, None, "minimal=unknown"),
        };
        let mut line = page
            .new_result("puzzle", &made.puzzle)
            .field("clues", made.puzzle.clue_count())
            .board("solution", &made.solution)
            .field("minimal", minimal);
        if self.args.symmetry != ClueSymmetry::None {
            line = line
                .field("symmetry", self.args.symmetry.name())
                .field("minimal_by", by)
                .word(word);
        } else if minimal.is_none() {
            line = line.word(word);
        }
        if let Some(grade) = self.args.grade {
            line = line.field("grade", grade);
        }
        line.field("seed", self.seed).end(Status::Done);
    }
}
