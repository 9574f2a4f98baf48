//! What is stored of one run.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::encode::EncodeOptions;

/// What tells a run from all others.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Key {
    /// The name of the set.
    pub set: String,
    /// The place in the set, counted from 1.
    pub puzzle: usize,
    /// Counted from 1.
    pub repeat: u32,
    /// The choice from each list of the spec that has several, such as `minisat/triad`.
    pub configuration: String,
}

/// How a run ended.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Outcome {
    /// It answered within the limits.
    Solved,
    /// It passed the limit on time.
    Timeout,
    /// It passed the limit on memory.
    OutOfMemory,
    /// The engine stopped by itself, as one that never guesses does.
    GaveUp,
    /// A user's encoding has a model that is no solution, or lacks a solution.
    Wrong,
    /// The encoder or the solver failed.
    #[default]
    Error,
}

/// A part of a run.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Stage {
    /// Making the formula.
    Encoder,
    /// Answering the question.
    Solver,
}

/// One puzzle under one configuration: a line of `runs.jsonl`.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Run {
    /// Which run this is.
    #[serde(flatten)]
    pub key: Key,
    /// The name of the engine or the outside solver.
    pub engine: String,
    /// Its version, or the hash of an outside solver's program.
    pub engine_version: String,
    /// The choices of a built-in encoding.
    #[serde(flatten)]
    pub options: Option<EncodeOptions>,
    /// The name of a user's encoder.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub encoder: Option<String>,
    /// The version of cluesat.
    pub cluesat: String,
    /// What the run's digits were permuted with; for a first repeat, the experiment's seed.
    pub seed: u64,
    /// The fingerprint of the puzzle as it was run.
    pub input: String,
    /// How it ended.
    pub outcome: Outcome,
    /// Where it ended, if it has no answer.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub stage: Option<Stage>,
    /// `solved`, `unique`, `multiple` or `none`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub verdict: Option<String>,
    /// For `unique` or `none` by a user's encoding: whether the native engine could confirm it in time.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub confirmed: Option<bool>,
    /// The fingerprint of a unique puzzle's solution.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub solution: Option<String>,
    /// What failed, or was wrong.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub error: Option<String>,
    /// The CPU time of encoding and solving, that of outside programs included.
    pub cpu_seconds: f64,
    /// The part of `cpu_seconds` that went into making the formula.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub encode_seconds: Option<f64>,
    /// The elapsed time.
    pub wall_seconds: f64,
    /// The most resident memory, where that is known.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub peak_bytes: Option<u64>,
    /// The formula's variables.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub variables: Option<u32>,
    /// The formula's clauses.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub clauses: Option<u64>,
    /// The engine's counters, such as `conflicts`.
    pub effort: BTreeMap<String, u64>,
}

impl Run {
    /// The CPU time, unless the run gave no answer.
    pub fn solved_in(&self) -> Option<f64> {
        (self.outcome == Outcome::Solved).then_some(self.cpu_seconds)
    }
}
