//! The `audit` command.

mod findings;

use std::ffi::OsString;
use std::ops::ControlFlow;

use itertools::Itertools;

use crate::cli::batch::{Chunk, next_chunk};
use crate::cli::context::Context;
use crate::cli::flags::{EngineArgs, Input, InputArgs};
use crate::cli::output::Output;
use crate::cli::page::Page;
use crate::cli::status::{Failure, Outcome};
use cluesat::engine::{EngineError, EngineOptions};
use cluesat::jobs::in_order;
use cluesat::search::audit::{Examiner, FaultKind, Report};
use findings::Findings;

/// The puzzles that a thread takes at once, which is enough to keep a vector solver full.
const CHUNK: usize = 256;

/// Find a data set's faults, duplicates and overlap
///
/// Prints a line for each finding, with its place, and ends with a summary. The findings are:
/// unsolvable, ambiguous, non-minimal, wrong-solution, duplicate, isomorph and overlap. Several
/// inputs count as one set.
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  cluesat audit test.csv --against train.csv --ignore non-minimal"
)]
pub struct Args {
    /// Also report the puzzles that this set has too, up to symmetry. May be repeated
    #[arg(long, value_name = "FILE")]
    against: Vec<OsString>,

    /// Findings not to look for, with commas between
    #[arg(long, value_name = "LIST", value_delimiter = ',')]
    ignore: Vec<FaultKind>,

    #[command(flatten)]
    input: InputArgs,
    #[command(flatten)]
    engine: EngineArgs,
}

pub fn run(args: Args, context: &Context) -> Outcome {
    let is_wanted = |kind: &FaultKind| {
        !args.ignore.contains(kind) && (*kind != FaultKind::Overlap || !args.against.is_empty())
    };
    let kinds = FaultKind::ALL.iter().copied().filter(is_wanted).collect_vec();
    let mut options = args.input.options()?;
    let engine = args.engine.options()?;
    engine.build(&context.budget)?;
    let mut pass = Pass { context, engine, output: context.output()? };
    let mut findings = Findings::new(&kinds);

    let mut is_whole = true;
    if kinds.contains(&FaultKind::Overlap) {
        let other = Input::new(args.against.clone(), options.clone());
        is_whole = pass.run(other, &[FaultKind::Overlap], |chunk, reports, page| {
            findings.remember(chunk, reports, page)
        })?;
    }
    options.solutions = kinds.contains(&FaultKind::WrongSolution);
    let set = Input::new(args.input.inputs.clone(), options);
    is_whole &=
        pass.run(set, &kinds, |chunk, reports, page| findings.report(chunk, reports, page))?;
    pass.output.print_with(|page| findings.summarise(is_whole, page))?;
    pass.output.finish()
}

/// Reads one set through.
struct Pass<'a> {
    context: &'a Context,
    engine: EngineOptions,
    output: Output,
}

impl Pass<'_> {
    /// Examines on all cores, and has `take` fill a page for each chunk in order. Tells whether
    /// the input was read to its end.
    fn run(
        &mut self,
        mut input: Input,
        kinds: &[FaultKind],
        mut take: impl FnMut(&Chunk, &[Report], &mut Page) + Send,
    ) -> Result<bool, Failure> {
        let Context { budget, threads, .. } = self.context;
        let (mut size, mut is_stopped) = (1, false);
        let chunks = std::iter::from_fn(|| {
            let chunk = next_chunk(&mut input, size, 0)?;
            // A large board takes so long that each is a task of its own.
            let is_small = chunk.records.last().is_none_or(|last| last.puzzle.rules().size() <= 9);
            size = if is_small { CHUNK } else { 1 };
            is_stopped = budget.is_spent();
            (!is_stopped).then_some(chunk)
        });
        let start = || self.engine.build(budget).map(|engine| Examiner::new(engine, kinds, budget));
        let examine = |examiner: &mut Result<Examiner, EngineError>, chunk: &Chunk| {
            examiner.as_mut().map_err(|error| error.clone())?.examine(&chunk.records)
        };
        let mut ended = Ok(());
        in_order(
            chunks,
            *threads,
            8 * threads,
            start,
            |examiner, chunk, _| (examine(examiner, &chunk), chunk),
            |(reports, chunk)| {
                ended = reports.map_err(Failure::from).and_then(|reports| {
                    self.output.print_with(|page| take(&chunk, &reports, page))
                });
                if ended.is_ok() {
                    return ControlFlow::Continue(());
                }
                budget.cancel();
                ControlFlow::Break(())
            },
        );
        ended.map(|()| !is_stopped && !input.is_cut_short())
    }
}
