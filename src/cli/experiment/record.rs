//! One run: how it is measured, and what is stored of it.

use std::collections::BTreeMap;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::clock::{Stopwatch, with_cpu_limit};
use super::configuration::Configuration;
use super::sets::{Set, derived_seed, fingerprint, relabelled};
use super::spec::{Question, Spec};
use cluesat::encode::{EncodeOptions, Encoder};
use cluesat::engine::{Effort, Engine, EngineError, EngineKind, Verdict};
use cluesat::model::{Budget, Grid, Puzzle};

/// What tells a run from all others.
#[derive(Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Key {
    pub set: String,
    /// The place in the set, counted from 1.
    pub puzzle: usize,
    /// Counted from 1.
    pub repeat: u32,
    pub configuration: String,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Outcome {
    Solved,
    Timeout,
    /// The engine stopped by itself, as one that never guesses does.
    GaveUp,
    Error,
}

/// A line of `runs.jsonl`.
#[derive(Serialize, Deserialize)]
pub struct Record {
    #[serde(flatten)]
    pub key: Key,
    pub engine: String,
    pub engine_version: String,
    #[serde(flatten)]
    pub options: Option<EncodeOptions>,
    pub cluesat: String,
    /// What the run's digits were permuted with; for a first repeat, the experiment's seed.
    pub seed: u64,
    /// The fingerprint of the puzzle as it was run.
    pub input: String,
    pub outcome: Outcome,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub verdict: Option<String>,
    /// The fingerprint of a unique puzzle's solution.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub solution: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub error: Option<String>,
    pub cpu_seconds: f64,
    pub wall_seconds: f64,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub variables: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub clauses: Option<u64>,
    pub effort: BTreeMap<String, u64>,
}

impl Record {
    /// The CPU time, unless the run gave no answer.
    pub fn solved_in(&self) -> Option<f64> {
        (self.outcome == Outcome::Solved).then_some(self.cpu_seconds)
    }
}

/// A run that is yet to be made.
pub struct Job<'a> {
    pub set: &'a Set,
    pub index: usize,
    pub repeat: u32,
    pub configuration: &'a Configuration,
}

impl Job<'_> {
    pub fn key(&self) -> Key {
        let (set, configuration) = (self.set.name.clone(), self.configuration.label());
        Key { set, puzzle: self.index + 1, repeat: self.repeat, configuration }
    }

    /// Makes the run. `None` if the whole experiment was stopped before it ended.
    pub fn run(&self, spec: &Spec, seed: u64, budget: &Budget) -> Option<Record> {
        let Self { set, index, repeat, configuration } = *self;
        let (seed, puzzle) = if repeat == 1 {
            (seed, set.puzzles[index].clone())
        } else {
            let seed = derived_seed(seed, &format!("{} {index} {repeat}", set.name));
            (seed, relabelled(&set.puzzles[index], seed))
        };

        let Attempt { answer, effort, cpu, wall, is_late } = self.attempt(spec, &puzzle, budget);
        let outcome = match answer {
            _ if budget.is_spent() && (is_late || answer.is_err()) => return None,
            Err(EngineError::Failed(_) | EngineError::Unsound(_)) => Outcome::Error,
            _ if is_late => Outcome::Timeout,
            Err(_) => Outcome::GaveUp,
            Ok(_) => Outcome::Solved,
        };
        let options = configuration.encode_options();
        let size = options.map(|options| Encoder::new(&puzzle, &options).size());
        let error =
            answer.as_ref().err().filter(|_| outcome == Outcome::Error).map(ToString::to_string);
        let (verdict, solution) = answer.ok().filter(|_| outcome == Outcome::Solved).unzip();
        Some(Record {
            key: self.key(),
            engine: configuration.engine.clone(),
            engine_version: configuration.version.clone(),
            options,
            cluesat: env!("CARGO_PKG_VERSION").into(),
            seed,
            input: fingerprint([&puzzle]),
            outcome,
            verdict: verdict.map(String::from),
            solution: solution.flatten().map(|grid| fingerprint([&grid.to_puzzle()])),
            error,
            cpu_seconds: seconds(cpu),
            wall_seconds: seconds(wall),
            variables: size.as_ref().map(|size| size.variables),
            clauses: size.map(|size| size.clauses),
            effort,
        })
    }

    /// A built-in engine is limited in CPU time. An outside solver might hang without using any.
    fn attempt(&self, spec: &Spec, puzzle: &Puzzle, budget: &Budget) -> Attempt {
        let (options, timeout) = (&self.configuration.options, spec.timeout());
        let is_outside = matches!(options.kind, EngineKind::Command(_));
        let budget = budget.child(is_outside.then_some(timeout));
        with_cpu_limit(timeout, &budget, || {
            let (stopwatch, mut effort) = (Stopwatch::start(), Effort::default());
            let answer = options.build(&budget).and_then(|mut engine| {
                let answer = ask(engine.as_mut(), spec.question, puzzle);
                effort = engine.take_effort();
                answer
            });
            let (own, wall) = (stopwatch.cpu(), stopwatch.wall());
            let effort: BTreeMap<_, _> = effort.iter().map(|(name, n)| (name.into(), n)).collect();
            let outside = Duration::from_micros(*effort.get("solver_microseconds").unwrap_or(&0));
            let cpu = own.map_or(wall, |own| own + outside);
            Attempt { answer, effort, cpu, wall, is_late: budget.is_spent() || cpu >= timeout }
        })
    }
}

/// The verdict, and the solution if no engine could rightly find another.
type Answer = Result<(&'static str, Option<Grid>), EngineError>;

struct Attempt {
    answer: Answer,
    effort: BTreeMap<String, u64>,
    cpu: Duration,
    wall: Duration,
    is_late: bool,
}

fn ask(engine: &mut dyn Engine, question: Question, puzzle: &Puzzle) -> Answer {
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
