//! The `search hunt` command.

use std::num::NonZeroUsize;
use std::ops::ControlFlow;

use crate::cli::context::Context;
use crate::cli::flags::{EngineArgs, InputArgs};
use crate::cli::search::classes::class_row;
use crate::cli::search::inputs::Inputs;
use crate::cli::search::{FolderArgs, Search};
use crate::cli::status::{Failure, Outcome, note};
use cluesat::engine::{Engine, EngineError, EngineOptions, Verdict};
use cluesat::jobs::{Run, in_order};
use cluesat::search::hunt::{Goal, Haul, Hunt, HuntError, HuntOptions};
use cluesat::search::near::StartError;

/// Search heuristically for minimal puzzles with few or many clues
///
/// Starts from the unique puzzles or grids of the INPUTs, or from nothing if there is none, and
/// prints each puzzle that beats all before it. It goes on until the target is met or it is stopped.
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  cluesat search hunt --target 17\n  \
                  cluesat search hunt --most --variant x --timeout 60",
    mut_arg("inputs", |inputs| inputs.help("A file, `-`, or a puzzle to start from [default: none]"))
)]
pub struct Args {
    /// Hunt for many clues, not few
    #[arg(long)]
    most: bool,

    /// Stop at a puzzle with at most K clues, or with --most at least K
    #[arg(long, value_name = "K")]
    target: Option<usize>,

    /// Go on until N classes meet the target, and print one puzzle of each [default: 1]
    #[arg(long, value_name = "N", requires = "target")]
    count: Option<NonZeroUsize>,

    #[command(flatten)]
    input: InputArgs,
    #[command(flatten)]
    folder: FolderArgs,
    #[command(flatten)]
    engine: EngineArgs,
}

impl Args {
    fn wanted(&self) -> usize {
        self.count.map_or(1, NonZeroUsize::get)
    }
}

pub fn run(args: Args, context: &Context) -> Outcome {
    let engine = args.engine.options()?;
    let goal = if args.most { Goal::Most } else { Goal::Fewest };
    let mut options = HuntOptions { goal, target: args.target, ..HuntOptions::default() };
    let mut search = Search::new("hunt").with("most", args.most).with("target", args.target);
    search = search.with("count", args.wanted()).with("turns_version", Hunt::VERSION).seeded();
    if !args.input.inputs.is_empty() {
        let starts = read_starts(&args.input, &engine, context)?;
        search = search.with_inputs(&starts);
        options.starts = starts.items.into_iter().map(|item| item.record.puzzle).collect();
    }
    let rules = match options.starts.first() {
        Some(start) => start.rules().clone(),
        None => args.input.rules.rules()?,
    };
    options.check(&rules)?;
    search.with_rules(&rules).run(context, &args.folder, |run| {
        if run.is_complete() {
            return Ok(());
        }
        let mut hunt = Hunt::new(&rules, options, run.seed().unwrap_or_default())?;
        if let Some(state) = run.state()? {
            hunt.resume(state)?;
        }
        play(&args, &mut hunt, run, &engine, context)
    })
}

fn read_starts(
    input: &InputArgs,
    engine: &EngineOptions,
    context: &Context,
) -> Result<Inputs<()>, Failure> {
    let (mut engine, mut rules) = (engine.build(&context.budget)?, None);
    let unfit = |what| Err(format!("this has {what}, but a hunt starts from unique puzzles"));
    Inputs::read(input, context)?.map(|record| {
        let puzzle = &record.puzzle;
        if puzzle.is_pencilmark() {
            return Ok(Err(StartError::Pencilmarks.to_string()));
        }
        Ok(match engine.check(puzzle)? {
            Verdict::None => unfit("no solution"),
            Verdict::Multiple(..) => unfit("several solutions"),
            _ if rules.get_or_insert_with(|| puzzle.rules().clone()) == puzzle.rules() => Ok(()),
            _ => Err("this has other rules than the first start of the hunt".into()),
        })
    })
}

fn play(
    args: &Args,
    hunt: &mut Hunt,
    run: &mut Run,
    engine: &EngineOptions,
    context: &Context,
) -> Result<(), Failure> {
    loop {
        let (hauls, outcome) = if hunt.is_exhausted() {
            note("the hunt has long met no new class, and gives up");
            (Vec::new(), Err(Failure::Stopped))
        } else {
            play_round(hunt, engine, context)
        };
        // A round that was cut short shows what it found, but after the mark: a resume plays it again.
        if outcome.is_err() || run.is_save_due() {
            run.mark([hunt.turns(), 0, 0], hunt.state())?;
        }
        run.tally().count("turns", hauls.len() as u64);
        let (task, mut on_target) = ([hunt.turns(), 0, 0], hunt.on_target());
        for find in hunt.advance(hauls) {
            run.emit(task, &class_row(&find.puzzle, &find.solution, &find.form))?;
            let clues = find.puzzle.clue_count() as u64;
            if args.most {
                run.tally().greatest("best", clues)
            } else {
                run.tally().least("best", clues)
            };
            on_target += usize::from(hunt.meets_target(&find.puzzle));
            if on_target == args.wanted() {
                return Ok(());
            }
        }
        outcome?;
        if let Some(record) = hunt.record() {
            let met = args.count.map(|count| format!(", {on_target} of {count} on target"));
            let (turns, met) = (hunt.turns(), met.unwrap_or_default());
            run.message(&format!("best {record} clues after {turns} turns{met}"))?;
        }
    }
}

/// The hauls of the round's turns, up to the first that fails.
fn play_round(
    hunt: &Hunt,
    engine: &EngineOptions,
    context: &Context,
) -> (Vec<Haul>, Result<(), Failure>) {
    let (mut hauls, mut outcome) = (Vec::new(), Ok(()));
    let take_turn = |engine: &mut Result<Box<dyn Engine>, EngineError>, turn| {
        context.budget.check()?;
        let engine = engine.as_mut().map_err(|error| error.clone())?;
        hunt.take_turn(turn, &mut **engine, &context.budget)
    };
    in_order(
        0..hunt.round(),
        context.threads.min(hunt.round()),
        hunt.round(),
        || engine.build(&context.budget),
        |engine, turn, _| take_turn(engine, turn),
        |haul| match haul {
            Ok(haul) => {
                hauls.push(haul);
                ControlFlow::Continue(())
            }
            Err(error) => {
                outcome = Err(error.into());
                ControlFlow::Break(())
            }
        },
    );
    (hauls, outcome)
}

impl From<HuntError> for Failure {
    fn from(error: HuntError) -> Self {
        match error {
            HuntError::Engine(error) => error.into(),
            other => Self::error(other),
        }
    }
}
