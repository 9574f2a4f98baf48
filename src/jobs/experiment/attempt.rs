//! How one run is made and measured.
//!
//! Every formula is first built in memory and then given to its solver, whoever encodes it. So built-in
//! encodings and users' are timed alike, and encoding apart from solving.

use std::time::Duration;

use super::configuration::Formulas;
use super::encoded::Encoded;
use super::limits::{Limits, Stopwatch};
use super::plan::Attempt;
use super::sets::{derived_seed, fingerprint, relabelled};
use super::{Outcome, Question, Run, Stage};
use crate::encode::SharedEncode;
use crate::engine::sat::process::Usage;
use crate::engine::{Engine, EngineError, EngineKind, EngineOptions, Verdict};
use crate::model::{Budget, Grid, Puzzle};

/// How many timeouts the native engine gets to confirm an answer, and the least time that it gets.
const REFEREE_TIME: (u32, Duration) = (10, Duration::from_secs(10));

/// The verdict, and the solution if no engine could rightly find another.
type Answer = (&'static str, Option<Grid>);

impl Attempt<'_> {
    /// `None` if the whole experiment was stopped before the run ended.
    pub fn make(&self, whole: &Budget) -> Option<Run> {
        let Self { plan, set, index, repeat, configuration } = *self;
        // Under a rule about the digits themselves, such as a sum, other digits make another puzzle.
        let (seed, puzzle) = if repeat == 1 || set.puzzles[index].rules().regions_only().is_err() {
            (plan.seed, set.puzzles[index].clone())
        } else {
            let seed = derived_seed(plan.seed, &format!("{} {index} {repeat}", set.name));
            (seed, relabelled(&set.puzzles[index], seed))
        };
        let mut run = Run {
            key: self.key(),
            engine: configuration.engine.clone(),
            engine_version: configuration.version.clone(),
            options: configuration.encode_options(),
            encoder: configuration.encoder().map(String::from),
            cluesat: env!("CARGO_PKG_VERSION").into(),
            seed,
            input: fingerprint([&puzzle]),
            ..Run::default()
        };

        // A built-in engine is limited in CPU time. An outside solver might hang without using any.
        let (time, memory) = (plan.spec.timeout(), plan.spec.memory_bytes());
        let is_outside = matches!(configuration.options.kind, EngineKind::Command(_));
        let budget = whole.child(is_outside.then_some(time));
        let limits = Limits { time, memory, counts_own_memory: configuration.is_in_process() };
        let ((answer, is_late), peak) = limits.enforce(&budget, || {
            let answer = self.measure(&puzzle, &budget, &mut run);
            (answer, budget.is_spent() || run.cpu_seconds >= time.as_secs_f64())
        });
        run.peak_bytes = run.peak_bytes.max(peak);
        run.outcome = match &answer {
            _ if whole.is_spent() && (is_late || answer.is_err()) => return None,
            Err(EngineError::Unsound(_)) if run.encoder.is_some() => Outcome::Wrong,
            _ if memory.is_some_and(|limit| run.peak_bytes > Some(limit)) => Outcome::OutOfMemory,
            Err(error) if *error != EngineError::Stopped => Outcome::Error,
            _ if is_late => Outcome::Timeout,
            Err(_) if run.stage == Some(Stage::Encoder) => Outcome::Timeout,
            Err(_) => Outcome::GaveUp,
            Ok(_) => Outcome::Solved,
        };
        match answer {
            Ok(answer) if run.outcome == Outcome::Solved => {
                self.accept(answer, &puzzle, whole, run)
            }
            Err(error) if matches!(run.outcome, Outcome::Error | Outcome::Wrong) => {
                Some(Run { error: Some(error.to_string()), ..run })
            }
            _ => Some(run),
        }
    }

    /// Encodes and solves, and fills in the figures.
    fn measure(
        &self,
        puzzle: &Puzzle,
        budget: &Budget,
        run: &mut Run,
    ) -> Result<Answer, EngineError> {
        let (stopwatch, mut outside) = (Stopwatch::start(), Usage::default());
        let mut options = self.configuration.options.clone();
        let mut encoded = Ok(());
        if let Some(formulas) = &self.configuration.formulas {
            let made = self.encode(formulas, puzzle, budget, &mut outside);
            run.encode_seconds = Some(seconds(stopwatch.with(outside.cpu)));
            encoded = made.map(|made| {
                run.variables = Some(made.0.variable_count());
                run.clauses = Some(made.0.clause_count() as u64);
                options.sat.encoder = Some(SharedEncode::new(made));
            });
        }
        run.stage = Some(if encoded.is_ok() { Stage::Solver } else { Stage::Encoder });
        let answer = encoded.and_then(|()| options.build(budget)).and_then(|mut engine| {
            let answer = ask(engine.as_mut(), self.plan.spec.question, puzzle);
            run.effort = engine.take_effort().iter().map(|(name, n)| (name.into(), n)).collect();
            answer
        });
        let solver = Duration::from_micros(*run.effort.get("solver_microseconds").unwrap_or(&0));
        run.cpu_seconds = seconds(stopwatch.with(outside.cpu + solver));
        run.wall_seconds = seconds(stopwatch.wall());
        // An encoder's peak alone would pass for that of a run whose solver's is not known.
        let solver_peak = run.effort.remove("solver_peak_bytes");
        run.peak_bytes = solver_peak.map(|peak| peak.max(outside.peak_bytes.unwrap_or(0)));
        answer
    }

    fn encode(
        &self,
        formulas: &Formulas,
        puzzle: &Puzzle,
        budget: &Budget,
        outside: &mut Usage,
    ) -> Result<Encoded, EngineError> {
        match formulas {
            Formulas::BuiltIn(options) => Encoded::by(options, puzzle, budget),
            Formulas::Own(_, encoder) => Encoded::by(&**encoder, puzzle, budget),
            Formulas::Outside(encoder) => {
                encoder.run(puzzle, &budget.child(Some(self.plan.spec.timeout())), outside)
            }
        }
    }

    /// Models have been checked. That a user's formula has no model, or no second one, proves nothing
    /// about the puzzle, so the native engine is asked, off the clock.
    fn accept(&self, answer: Answer, puzzle: &Puzzle, whole: &Budget, mut run: Run) -> Option<Run> {
        let (verdict, solution) = answer;
        if run.encoder.is_some() && ["unique", "none"].contains(&verdict) {
            let time = self.plan.spec.timeout().saturating_mul(REFEREE_TIME.0).max(REFEREE_TIME.1);
            let referee = EngineOptions::default().build(&whole.child(Some(time)));
            match referee
                .and_then(|mut engine| ask(engine.as_mut(), self.plan.spec.question, puzzle))
            {
                Ok((truth, _)) if truth != verdict => {
                    let error =
                        format!("the formula shuts out a solution: it says {verdict}, not {truth}");
                    return Some(Run { outcome: Outcome::Wrong, error: Some(error), ..run });
                }
                Err(_) if whole.is_spent() => return None,
                second => run.confirmed = Some(second.is_ok()),
            }
        }
        let solution = solution.map(|grid| fingerprint([&grid.to_puzzle()]));
        Some(Run { verdict: Some(verdict.into()), solution, stage: None, ..run })
    }
}

fn ask(
    engine: &mut dyn Engine,
    question: Question,
    puzzle: &Puzzle,
) -> Result<Answer, EngineError> {
    Ok(match question {
        Question::Solve => (engine.solve(puzzle)?.map_or("none", |_| "solved"), None),
        Question::Check => match engine.check(puzzle)? {
            Verdict::Unique(solution) => ("unique", Some(solution)),
            verdict => (verdict.name(), None),
        },
    })
}

/// In whole microseconds and never zero, to suit a logarithmic axis.
fn seconds(time: Duration) -> f64 {
    time.as_micros().max(1) as f64 / 1e6
}
