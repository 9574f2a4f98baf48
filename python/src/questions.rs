//! The tasks about one puzzle, or one certificate.

use std::num::NonZeroU32;
use std::ops::ControlFlow;
use std::path::Path;

use cluesat::FileError;
use cluesat::certificate::steps::StepChecker;
use cluesat::certificate::{Certificate, VerifyError};
use cluesat::deduce::{self, Outcome, Step, Technique, Techniques};
use cluesat::engine::Verdict;
use cluesat::jobs::{JobError, fresh_seed};
use cluesat::model::{Puzzle, Stopped};
use cluesat::search::setting::Patience;
use cluesat::search::{minimal, setting};
use itertools::Itertools;
use serde::Deserialize;
use serde_json::Value;

use crate::fields::Fields;
use crate::reporter::{Ending, Event};
use crate::request::{Call, Named, unfit};

pub fn solve(limit: u64, mut call: Call) -> Ending {
    let (record, mut engine) = (call.record()?, call.settings.build_engine()?);
    let solved = |grid| Fields::new(record.alphabet).grid("puzzle", &grid);
    if limit == 1 {
        let solution = engine.solve(&record.puzzle)?;
        return solution.map_or(Ok(Value::Null), |grid| call.reporter.answer(solved(grid)));
    }
    let mut left = limit;
    engine.enumerate(&record.puzzle, &mut |grid| {
        call.reporter.send(Event::Result(solved(grid)))?;
        left -= 1;
        if left == 0 { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    })?;
    Ok(Value::Null)
}

pub fn count(limit: u64, mut call: Call) -> Ending {
    let mut count = 0;
    call.settings.build_engine()?.count(&call.record()?.puzzle, limit, &mut count)?;
    call.reporter.answer(Fields::default().json("count", count))
}

pub fn minimize(all: bool, mut call: Call) -> Ending {
    let (record, mut engine) = (call.record()?, call.settings.build_engine()?);
    let (puzzle, engine) = (&record.puzzle, engine.as_mut());
    let solution = match engine.check(puzzle)? {
        Verdict::Unique(solution) => solution,
        other => {
            let verdict = other.name();
            return Err(unfit(format!("the puzzle is not unique: its verdict is {verdict}")));
        }
    };
    let found = |puzzle| Fields::new(record.alphabet).puzzle("puzzle", puzzle);
    if !all {
        let seed = call.settings.seed.unwrap_or_else(fresh_seed);
        return call.reporter.answer(found(minimal::minimize(engine, puzzle, &solution, seed)?));
    }
    let send = &mut |puzzle| call.reporter.send(Event::Result(found(puzzle)));
    minimal::each_minimal(engine, puzzle, &solution, send)?;
    Ok(Value::Null)
}

pub fn candidates(mut call: Call) -> Ending {
    let record = call.record()?;
    match setting::candidates(call.settings.build_engine()?.as_mut(), &record.puzzle)? {
        Some(marks) => call.reporter.answer(Fields::new(record.alphabet).puzzle("puzzle", marks)),
        None => Ok(Value::Null),
    }
}

pub fn constrain(prove: bool, mut call: Call) -> Ending {
    let (record, mut engine) = (call.record()?, call.settings.build_engine()?);
    let patience = if prove { Patience::Endless } else { Patience::Bounded };
    let found =
        setting::constrain(engine.as_mut(), &record.puzzle, patience, &call.settings.budget);
    let Some(done) = found? else { return Ok(Value::Null) };
    let fields = Fields::new(record.alphabet)
        .clues("added", &done.added, done.puzzle.rules())
        .json("optimal", done.is_optimal())
        .json("lower", done.lower);
    call.reporter.answer(fields.grid("solution", &done.solution).puzzle("puzzle", done.puzzle))
}

#[derive(Clone, Deserialize)]
pub struct Explain {
    using: Option<Vec<Named<Technique>>>,
    depth: Option<NonZeroU32>,
    verify: bool,
}

impl Explain {
    pub fn run(self, mut call: Call) -> Ending {
        let (record, budget) = (call.record()?, &call.settings.budget);
        let (puzzle, rules) = (&record.puzzle, record.puzzle.rules());
        let using =
            self.using.map_or_else(Techniques::all, |all| all.iter().map(|t| t.0).collect());
        if self.depth.is_some() && !using.can_nest() {
            return Err(unfit("depth needs singles and chains among the techniques"));
        }
        let using = self.depth.map_or(using, |depth| using.nested_to(depth.get()));
        let found = deduce::explain(puzzle, using, budget);
        let steps = found.steps.iter().map(|step| step.spelled(rules)).collect_vec();
        let mut fields = Fields::about(&record)
            .json("outcome", found.outcome.name())
            .json("grade", found.grade())
            .json("totals", found.totals())
            .json("steps", steps);
        match &found.outcome {
            Outcome::Refused(cause) => {
                return Err(unfit(format!("it cannot be explained: {cause}")));
            }
            Outcome::Solved(grid) => fields = fields.grid("solution", grid),
            Outcome::Stuck | Outcome::Stopped => {
                let marks = Puzzle::from_pencilmarks(rules, found.candidates.clone());
                fields = fields.puzzle("candidates", marks.map_err(unfit)?);
            }
            _ => {}
        }
        if self.verify {
            let steps = found.steps.iter().map(Step::inference);
            match StepChecker::new(budget).first_flaw(puzzle, steps) {
                Ok(None) => fields = fields.json("verified", true),
                Ok(Some((index, flaw))) => {
                    let cause = format!("step {} is false: {}", index + 1, flaw.describe(rules));
                    return Err(JobError::Failed(cause));
                }
                Err(Stopped) => {}
            }
        }
        call.reporter.answer(fields)
    }
}

pub fn verify(folder: &Path, call: Call) -> Ending {
    folder.read_dir().map_err(FileError::at(folder))?;
    let certificate = match Certificate::open(folder) {
        Ok(certificate) => certificate,
        Err(cause) => return Err(unfit(format!("this is no certificate: {cause}"))),
    };
    for report in call.settings.pool()?.install(|| certificate.verify(&call.settings.budget)) {
        let fields = Fields::default().json("claim", &report.statement).json("kind", report.kind);
        call.reporter.result(match &report.outcome {
            Ok(_) => fields.json("verified", true),
            Err(VerifyError::Stopped) => fields.json("verified", ()),
            Err(fault) => fields.json("verified", false).json("fault", fault.to_string()),
        })?;
    }
    Ok(Value::Null)
}
