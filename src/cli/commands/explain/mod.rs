//! The `explain` command.

mod conclusion;
mod json;
mod plain;
mod saved;

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Mutex;

use itertools::Itertools;

use crate::cli::batch::{self, Answers};
use crate::cli::context::Context;
use crate::cli::flags::InputArgs;
use crate::cli::page::Line;
use crate::cli::status::{Failure, Outcome, Status, note};
use cluesat::certificate::steps::StepChecker;
use cluesat::deduce::{self, Explanation, Grade, Inference, Step, Technique, Techniques};
use cluesat::format::Record;
use cluesat::model::{Puzzle, Stopped};

/// Solve step by step, as a person would
///
/// Takes the simplest step each time, never guesses, and never assumes that the puzzle is unique.
/// Each puzzle ends as solved (with a grade), stuck (with its candidates), none, or unknown if time
/// ran out. The grades easy, medium, hard, expert and fiendish need singles, locked, subsets, fish
/// and chains.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  cluesat explain --verify ..1.3.....32....
  cluesat explain --brief --using singles,subsets puzzles.txt")]
pub struct Args {
    /// Any of singles, locked, subsets, fish and chains, with commas between [default: all]
    #[arg(long, value_name = "LIST", value_delimiter = ',')]
    using: Vec<Technique>,

    /// Nest chains up to this many assumptions [default: 3 up to 9×9, 2 up to 16×16, then 1]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    depth: Option<u32>,

    /// Leave out the steps and candidates: one line a puzzle
    #[arg(long)]
    brief: bool,

    /// Have a SAT solver confirm that each step follows from its premises and regions alone
    #[arg(long)]
    verify: bool,

    /// With --verify: check the steps in this output of `explain --json` instead of finding any
    #[arg(long, value_name = "FILE", requires = "verify", conflicts_with_all = ["inputs", "using", "depth"])]
    steps: Option<PathBuf>,

    #[command(flatten)]
    input: InputArgs,
}

/// How many puzzles ended in each way.
type Tally = BTreeMap<(Option<Grade>, &'static str), u64>;

pub fn run(args: Args, context: &Context) -> Outcome {
    if let Some(path) = &args.steps {
        return saved::verify(path, &args.input.options()?, context);
    }
    let using = if args.using.is_empty() {
        Techniques::all()
    } else {
        args.using.iter().copied().collect()
    };
    if args.depth.is_some() && !using.can_nest() {
        return Err(Failure::error("--depth needs singles and chains among --using"));
    }
    let using = args.depth.map_or(using, |depth| using.nested_to(depth));
    let tally = Mutex::new(Tally::new());
    let status = batch::run(
        context,
        args.input.open()?,
        || StepChecker::new(&context.budget),
        |checker, records, answers| {
            for record in records {
                let explanation = deduce::explain(&record.puzzle, using, &context.budget);
                if let deduce::Outcome::Refused(cause) = &explanation.outcome {
                    answers.fault(record, format_args!("it cannot be explained: {cause}"));
                    continue;
                }
                report(&args, checker, record, &explanation, answers);
                let ending = (explanation.grade(), explanation.outcome.name());
                *tally.lock().expect("no thread panics").entry(ending).or_default() += 1;
                if answers.spill().is_break() {
                    break;
                }
            }
            Ok(())
        },
    )?;
    let tally = tally.into_inner().expect("no thread panics");
    if !context.json && tally.values().sum::<u64>() > 1 {
        note(summary(&tally));
    }
    Ok(status)
}

fn report(
    args: &Args,
    checker: &mut StepChecker,
    record: &Record,
    explanation: &Explanation,
    answers: &mut Answers,
) {
    let (puzzle, is_json) = (&record.puzzle, answers.json);
    let name = explanation.outcome.name();
    let status = match explanation.outcome {
        deduce::Outcome::Solved(_) | deduce::Outcome::Stuck => Status::Done,
        deduce::Outcome::NoSolution => Status::Negative,
        _ => Status::Stopped,
    };
    let mut line = answers.result(record, "puzzle", puzzle).word(name);
    if let Some(grade) = explanation.grade() {
        line = line.word(grade.name());
    }
    if is_json {
        line = json::describe(line.field("outcome", name), puzzle.rules(), explanation, args.brief);
    }
    if args.verify {
        let steps = explanation.steps.iter().map(Step::inference);
        add_verification(line, checker, puzzle, steps, None);
    } else {
        drop(line);
    }
    answers.raise(status);
    if !is_json && !args.brief {
        plain::describe(answers, record, explanation);
    }
}

/// Checks some steps, and ends their result with the finding. A flaw in a step comes before
/// `false_conclusion`.
fn add_verification<'a>(
    line: Line,
    checker: &mut StepChecker,
    puzzle: &Puzzle,
    steps: impl IntoIterator<Item = &'a Inference>,
    false_conclusion: Option<String>,
) {
    match checker.first_flaw(puzzle, steps) {
        Ok(None) => match false_conclusion {
            None => line.field("verified", true).word("verified").end(Status::Done),
            Some(cause) => reject(line, None, &cause),
        },
        Ok(Some((index, flaw))) => reject(line, Some(index + 1), &flaw.describe(puzzle.rules())),
        Err(Stopped) => line.field("verified", ()).word("verified=unknown").end(Status::Stopped),
    }
}

fn reject(line: Line, step: Option<usize>, cause: &str) {
    let place = step.map(|step| format!("step {step}: ")).unwrap_or_default();
    line.field("verified", false)
        .field("rejected", serde_json::json!({ "step": step, "cause": cause }))
        .word(format!("rejected: {place}{cause}"))
        .end(Status::Negative)
}

fn summary(tally: &Tally) -> String {
    let graded = tally.iter().filter_map(|(&(grade, _), &count)| Some((grade?, count)));
    let solved: u64 = graded.clone().map(|(_, count)| count).sum();
    let mut text = format!("{} puzzles: {solved} solved", tally.values().sum::<u64>());
    if solved > 0 {
        text +=
            &format!(" ({})", graded.map(|(grade, count)| format!("{count} {grade}")).join(", "));
    }
    let others = tally.iter().filter(|((grade, _), _)| grade.is_none());
    text.extend(others.map(|((_, name), count)| format!(", {count} {name}")));
    text
}
