//! The `check` command.

mod why;

use itertools::Itertools;

use self::why::Reason;
use crate::cli::batch::{self, Answers};
use crate::cli::certify::{self, CertifyArgs};
use crate::cli::context::Context;
use crate::cli::flags::{EngineArgs, InputArgs, StatsArgs};
use crate::cli::page::Line;
use crate::cli::status::{Failure, Outcome, Status};
use cluesat::certificate::Certifier;
use cluesat::engine::{Engine, EngineError, Verdict};
use cluesat::format::Record;
use cluesat::model::{Budget, Clue, Puzzle};
use cluesat::search::minimal::redundant_clues;

/// Tell whether each puzzle has exactly one solution
///
/// Prints each puzzle with its verdict: unique, multiple, none, or unknown if time ran out.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  cluesat check --minimal puzzles.txt")]
pub struct Args {
    /// Also tell whether every clue is needed, and name those that are not
    #[arg(long)]
    minimal: bool,

    /// Give the reason: a minimal set of clues that conflict, or the cells in which two solutions
    /// differ and a clue to add that tells them apart
    #[arg(long)]
    why: bool,

    #[command(flatten)]
    input: InputArgs,
    #[command(flatten)]
    engine: EngineArgs,
    #[command(flatten)]
    stats: StatsArgs,
    #[command(flatten)]
    certify: CertifyArgs,
}

/// What is known of one puzzle. `None` is what time did not allow.
struct Finding {
    verdict: Option<Verdict>,
    redundant: Option<Vec<Clue>>,
    reason: Option<Reason>,
}

pub fn run(args: Args, context: &Context) -> Outcome {
    let (input, options, budget) = (args.input.open()?, args.engine.options()?, &context.budget);
    args.certify.around(&options, |certifier| {
        batch::run_with_engine(context, input, &options, |engine, records, answers| {
            if certifier.is_none()
                && !(answers.json || args.minimal || args.why || args.stats.stats)
            {
                bare_verdicts(engine, records, answers);
                return Ok(());
            }
            let mut number = answers.first;
            for records in args.stats.batches(records) {
                let verdicts = engine.check_batch(&batch::puzzles(records));
                for (record, verdict) in records.iter().zip(verdicts) {
                    number += 1;
                    match examine(&args, engine, record, verdict, budget) {
                        Ok(finding) => {
                            let certified = certifier.map(|certifier| {
                                certify(certifier, number, &record.puzzle, &finding, engine, budget)
                            });
                            report(&args, engine, record, &finding, certified.transpose()?, answers)
                        }
                        Err(error) => answers.fault(record, error),
                    }
                }
            }
            Ok(())
        })
    })
}

/// Where no solution is printed, counting to two saves building any.
fn bare_verdicts(engine: &mut dyn Engine, records: &[Record], answers: &mut Answers) {
    for (record, counted) in records.iter().zip(engine.count_batch(&batch::puzzles(records), 2)) {
        let (name, status) = match counted {
            (0, Ok(())) => ("none", Status::Negative),
            (1, Ok(())) => ("unique", Status::Done),
            (_, Ok(())) => ("multiple", Status::Negative),
            (_, Err(EngineError::Stopped)) => ("unknown", Status::Stopped),
            (_, Err(error)) => {
                answers.fault(record, error);
                continue;
            }
        };
        answers.result(record, "puzzle", &record.puzzle).word(name).end(status);
    }
}

fn examine(
    args: &Args,
    engine: &mut dyn Engine,
    record: &Record,
    verdict: Result<Verdict, EngineError>,
    budget: &Budget,
) -> Result<Finding, EngineError> {
    let verdict = batch::unless_stopped(verdict)?;
    let redundant = match &verdict {
        Some(Verdict::Unique(solution)) if args.minimal => {
            batch::unless_stopped(redundant_clues(engine, &record.puzzle, solution))?
        }
        _ => None,
    };
    let reason = match &verdict {
        Some(verdict) if args.why => Reason::find(&record.puzzle, verdict, budget)?,
        _ => None,
    };
    Ok(Finding { verdict, redundant, reason })
}

/// Certifies the strongest claim that was found, and tells whether there was time.
fn certify(
    certifier: &Certifier,
    number: u64,
    puzzle: &Puzzle,
    finding: &Finding,
    engine: &mut dyn Engine,
    budget: &Budget,
) -> Result<bool, Failure> {
    let made = match (&finding.verdict, finding.redundant.as_deref()) {
        (None, _) => return Ok(false),
        (Some(Verdict::Unique(solution)), Some([])) => {
            certifier.minimal(number, puzzle, solution, engine, budget)
        }
        (Some(verdict), _) => certifier.verdict(number, puzzle, verdict, budget),
    };
    let made = certify::unless_stopped(made, format_args!("puzzle {number}"))?;
    Ok(made.is_some())
}

fn report(
    args: &Args,
    engine: &mut dyn Engine,
    record: &Record,
    finding: &Finding,
    certified: Option<bool>,
    answers: &mut Answers,
) {
    let json = answers.json;
    let name = finding.verdict.as_ref().map_or("unknown", Verdict::name);
    let mut line = answers.result(record, "puzzle", &record.puzzle).word(name);
    if json {
        line = line.field("clues", record.puzzle.clue_count()).field("verdict", name);
    }
    let (line, status) = match &finding.verdict {
        None => (line, Status::Stopped),
        Some(Verdict::Unique(solution)) if args.minimal => {
            minimality(line.board("solution", solution), record, finding)
        }
        Some(Verdict::Unique(solution)) => (line.board("solution", solution), Status::Done),
        Some(Verdict::Multiple(first, second)) => {
            (line.boards("solutions", &[first, second]), Status::Negative)
        }
        Some(Verdict::None) => (line, Status::Negative),
    };
    let line = match finding.verdict {
        Some(Verdict::None | Verdict::Multiple(..)) if args.minimal => line.field("minimal", false),
        _ => line,
    };
    let (line, status) = match &finding.reason {
        Some(reason) => reason.add_to(line, record.puzzle.rules()),
        None => (line, status),
    };
    let (line, status) = match certified {
        None => (line, status),
        Some(true) => (line.field("certified", true), status),
        Some(false) => (line.field("certified", false).word("uncertified"), Status::Stopped),
    };
    args.stats.add(line, engine).end(status);
}

fn minimality<'a>(line: Line<'a>, record: &Record, finding: &Finding) -> (Line<'a>, Status) {
    let Some(redundant) = &finding.redundant else {
        return (line.field("minimal", ()).word("minimal=unknown"), Status::Stopped);
    };
    let names = redundant.iter().map(|clue| clue.name(record.puzzle.rules())).collect_vec();
    let line = line.field("minimal", names.is_empty()).field("redundant", &names);
    if names.is_empty() {
        (line.word("minimal"), Status::Done)
    } else {
        (line.word("redundant:").word(names.join(" ")), Status::Negative)
    }
}
