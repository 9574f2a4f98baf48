//! What Python asks for, as typed values.

use std::fmt::Display;
use std::num::{NonZeroU16, NonZeroU64};
use std::path::PathBuf;
use std::str::FromStr;
use std::sync::LazyLock;
use std::time::Duration;

use cluesat::cnf::Amo;
use cluesat::encode::{ClueMode, Encoding, SumEncoding};
use cluesat::engine::sat::SatOptions;
use cluesat::engine::{EngineKind, EngineName, EngineOptions, command_words};
use cluesat::format::Record;
use cluesat::jobs::{Certify, JobError, Settings};
use cluesat::model::Budget;
use pyo3::prelude::*;
use serde::{Deserialize, Deserializer, de};

use crate::formula::{self, Encoded};
use crate::reporter::{Ending, Reporter};
use crate::source::{Boards, Opened};
use crate::{arguments, batch, questions, searches, streams, value_error};

/// A choice by the name that the command line has for it.
#[derive(Clone, Copy)]
pub struct Named<T>(pub T);

impl<'de, T: FromStr<Err: Display>> Deserialize<'de> for Named<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        String::deserialize(deserializer)?.parse().map(Self).map_err(de::Error::custom)
    }
}

/// The folder of a certificate, and whether it has DRAT too.
#[derive(Clone, Deserialize)]
pub struct Proof(PathBuf, bool);

impl From<Proof> for Certify {
    fn from(Proof(folder, drat): Proof) -> Self {
        let mut certify = Self::in_folder(folder);
        certify.drat = drat;
        certify
    }
}

#[derive(Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct EncodingChoices {
    encoding: Option<Named<Encoding>>,
    amo: Option<Named<Amo>>,
    sums: Option<Named<SumEncoding>>,
    clues: Option<Named<ClueMode>>,
    keep_duplicates: bool,
}

impl EncodingChoices {
    pub fn options(&self) -> SatOptions {
        let mut sat = SatOptions::default();
        (sat.encoding, sat.amo) = (self.encoding.map(|one| one.0), self.amo.map(|one| one.0));
        (sat.sums, sat.clues) = (self.sums.map(|one| one.0), self.clues.map(|one| one.0));
        sat.keep_duplicates = self.keep_duplicates;
        sat
    }
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Choices {
    engine: Option<Named<EngineName>>,
    solver_cmd: Option<String>,
    trust_solver: bool,
    threads: Option<NonZeroU16>,
    timeout: Option<f64>,
    seed: Option<u64>,
}

#[derive(Clone, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Task {
    Read {},
    Check(streams::Checks),
    CheckMany { spelled: bool },
    Rate { braid: bool, backdoor: bool },
    Canon { dedup: bool, map: bool },
    Audit(streams::Audits),
    Generate(streams::Order),
    Verify { folder: PathBuf },
    Solve { limit: Option<NonZeroU64> },
    Count { limit: Option<NonZeroU64> },
    Minimize { all: bool },
    Candidates {},
    Constrain { prove: bool },
    Explain(questions::Explain),
    Encode(formula::Encode),
    Clauses {},
    Write { path: PathBuf },
    Validate(formula::Validate),
    Search(searches::Searching),
}

impl Task {
    pub fn run(self, call: Call) -> Ending {
        match self {
            Self::Read {} => streams::read(call),
            Self::Check(checks) => checks.run(call),
            Self::CheckMany { spelled } => batch::check_many(spelled, call),
            Self::Rate { braid, backdoor } => streams::rate(braid, backdoor, call),
            Self::Canon { dedup, map } => streams::canon(dedup, map, call),
            Self::Audit(audits) => audits.run(call),
            Self::Generate(order) => order.run(call),
            Self::Verify { folder } => questions::verify(&folder, call),
            Self::Solve { limit } => questions::solve(limit.map_or(u64::MAX, u64::from), call),
            Self::Count { limit } => questions::count(limit.map_or(u64::MAX, u64::from), call),
            Self::Minimize { all } => questions::minimize(all, call),
            Self::Candidates {} => questions::candidates(call),
            Self::Constrain { prove } => questions::constrain(prove, call),
            Self::Explain(explain) => explain.run(call),
            Self::Encode(encode) => encode.run(call),
            Self::Clauses {} => formula::clauses(call),
            Self::Write { path } => formula::write(&path, call),
            Self::Validate(validate) => validate.run(call),
            Self::Search(searching) => searching.run(call),
        }
    }
}

/// A task and its settings, checked. It can be run many times.
#[pyclass(frozen, module = "cluesat._native")]
pub struct Request {
    pub task: Task,
    settings: Settings,
    timeout: Option<Duration>,
}

impl Request {
    /// The settings of a run that starts now.
    pub fn settings(&self) -> Settings {
        let mut settings = self.settings.clone();
        settings.budget = self.timeout.map_or_else(Budget::unlimited, Budget::with_timeout);
        settings
    }
}

#[pymethods]
impl Request {
    #[new]
    fn new(task: &str, settings: &str, encoding: &str) -> PyResult<Self> {
        // Counting the cores takes longer than checking a puzzle.
        static DEFAULT: LazyLock<Settings> = LazyLock::new(Settings::default);
        let (choices, mut settings) = (arguments::<Choices>(settings)?, DEFAULT.clone());
        let mut engine = EngineOptions::new(match (choices.engine, choices.solver_cmd) {
            (Some(_), Some(_)) => return Err(value_error("give engine or solver_cmd, not both")),
            (_, Some(command)) => {
                EngineKind::Command(command_words(&command).map_err(value_error)?)
            }
            (name, None) => name.map(|name| name.0.into()).unwrap_or_default(),
        });
        engine.trust_solver = choices.trust_solver;
        let engine = engine.encoding_with(arguments::<EncodingChoices>(encoding)?.options());
        settings.engine = engine.ok_or_else(|| {
            value_error("a choice of encoding needs a SAT engine, such as engine='varisat'")
        })?;
        settings.threads = choices.threads.map_or(settings.threads, |count| count.get().into());
        settings.seed = choices.seed;
        let timeout = choices.timeout.map(Duration::try_from_secs_f64).transpose();
        let timeout = timeout.map_err(|_| value_error("timeout: expected a number of seconds"))?;
        Ok(Self { task: arguments(task)?, settings, timeout })
    }
}

/// What a task has to work with.
pub struct Call<'a> {
    pub settings: &'a Settings,
    pub inputs: std::vec::IntoIter<Boards>,
    pub formula: Option<Encoded>,
    pub reporter: &'a Reporter,
}

impl Call<'_> {
    /// The next input, if there is one.
    pub fn optional(&mut self) -> Result<Option<Opened>, JobError> {
        self.inputs.next().map(Boards::open).transpose()
    }

    pub fn source(&mut self) -> Result<Opened, JobError> {
        self.optional()?.ok_or_else(|| unfit("an input is missing"))
    }

    /// The puzzle of the next input.
    pub fn record(&mut self) -> Result<Record, JobError> {
        Ok(self.source()?.next().ok_or_else(|| unfit("a puzzle is missing"))??)
    }

    pub fn formula(&mut self) -> Result<Encoded, JobError> {
        self.formula.take().ok_or_else(|| unfit("a formula is missing"))
    }
}

pub fn unfit(cause: impl Display) -> JobError {
    JobError::Unfit(cause.to_string())
}
