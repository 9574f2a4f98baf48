//! The `check` command.

mod why;

use itertools::Itertools;

use crate::cli::batch::{self, Answers};
use crate::cli::context::Context;
use crate::cli::flags::{CertifyArgs, EngineArgs, InputArgs, StatsArgs};
use crate::cli::page::Line;
use crate::cli::signals;
use crate::cli::status::{Outcome, Status, note};
use cluesat::engine::{Engine, EngineError, Verdict};
use cluesat::format::Record;
use cluesat::jobs::{Certifying, Check, Checked};
use cluesat::model::Rule;

/// Tell whether each puzzle has exactly one solution
///
/// Prints each puzzle with its verdict: unique, multiple, none, or unknown if time ran out.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  cluesat check --minimal puzzles.txt")]
pub struct Args {
    /// Also tell whether every clue is needed, and name the clues and the cages, lines
    /// or dots that are not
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

pub fn run(args: Args, context: &Context) -> Outcome {
    let (input, settings) = (args.input.open()?, context.settings(args.engine.options()?));
    let mut check = Check::default();
    (check.minimal, check.why, check.effort) = (args.minimal, args.why, args.stats.stats);
    check.certify = args.certify.request();
    let is_bare = check == Check::default() && !context.json;
    let certifying = check.certify.as_ref().map(|certify| certify.begin(&settings)).transpose()?;
    let certifier = certifying.as_ref().map(Certifying::certifier);
    let outcome =
        batch::run_with_engine(context, input, &settings.engine, |engine, records, page| {
            if is_bare {
                bare_verdicts(engine, records, page);
                return Ok(());
            }
            let first = page.first;
            let take = &mut |record: &Record, answer| match answer {
                Ok(checked) => report(&check, record, &checked, page),
                Err(error) => page.fault(record, error),
            };
            Ok(check.answer(engine, records, first, certifier, &settings.budget, take)?)
        });
    if let Some(certifying) = certifying {
        let is_whole = matches!(outcome, Ok(Status::Done | Status::Negative));
        note(certifying.finish(is_whole && signals::exit_code().is_none())?);
    }
    outcome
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

fn report(check: &Check, record: &Record, checked: &Checked, answers: &mut Answers) {
    let json = answers.json;
    let name = checked.verdict_name();
    let mut line = answers.result(record, "puzzle", &record.puzzle).word(name);
    if json {
        line = line.field("clues", record.puzzle.clue_count()).field("verdict", name);
    }
    let (line, status) = match &checked.verdict {
        None => (line, Status::Stopped),
        Some(Verdict::Unique(solution)) if check.minimal => spare_rules(
            minimality(line.board("solution", solution), record, checked),
            record,
            checked,
        ),
        Some(Verdict::Unique(solution)) => (line.board("solution", solution), Status::Done),
        Some(Verdict::Multiple(first, second)) => {
            (line.boards("solutions", &[first, second]), Status::Negative)
        }
        Some(Verdict::None) => (line, Status::Negative),
    };
    let line = match checked.verdict {
        Some(Verdict::None | Verdict::Multiple(..)) if check.minimal => {
            line.field("minimal", false)
        }
        _ => line,
    };
    let (line, status) = match &checked.why {
        Some(reason) => why::add(reason, line, record.puzzle.rules()),
        None => (line, status),
    };
    let (line, status) = match checked.certified {
        None => (line, status),
        Some(true) => (line.field("certified", true), status),
        Some(false) => (line.field("certified", false).word("uncertified"), Status::Stopped),
    };
    line.effort(checked.effort.as_ref()).end(status);
}

fn spare_rules<'a>(
    (line, status): (Line<'a>, Status),
    record: &Record,
    checked: &Checked,
) -> (Line<'a>, Status) {
    if record.puzzle.rules().spec().rules.is_empty() {
        return (line, status);
    }
    let line = line.field("redundant_rules", &checked.redundant_rules);
    let name = |rule: &Rule| format!("{}({})", rule.name(), rule.places().iter().format(","));
    match checked.redundant_rules.as_deref() {
        None => (line.word("redundant_rules=unknown"), Status::Stopped),
        Some([]) => (line, status),
        Some(rules) => {
            (line.word("redundant_rules:").word(rules.iter().map(name).join(" ")), status)
        }
    }
}

fn minimality<'a>(line: Line<'a>, record: &Record, checked: &Checked) -> (Line<'a>, Status) {
    let Some(redundant) = &checked.redundant else {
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
