//! How a run ends: the one place that maps outcomes and errors to exit codes.

use std::fmt::Display;
use std::io::{self, Write};

use cluesat::engine::EngineError;
use cluesat::format::{ReadError, printable};
use cluesat::jobs::JobError;
use cluesat::model::{BoardError, RulesError, Stopped};
use cluesat::store::FileError;

/// The outcome of a run or of one input. The greatest one sets the exit code.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Status {
    /// Everything holds.
    #[default]
    Done,
    /// Not unique, no solution, a fault found, a certificate rejected.
    Negative,
    /// A budget ran out.
    Stopped,
    /// Bad input or usage, or a failed read or write.
    Error,
}

impl Status {
    pub fn exit_code(self) -> u8 {
        match self {
            Self::Done => 0,
            Self::Negative => 1,
            Self::Error => 2,
            Self::Stopped => 3,
        }
    }
}

/// What ends a command early.
#[derive(Clone, Debug)]
pub enum Failure {
    /// Bad input or usage, or a failed read or write.
    Error(String),
    /// A budget ran out.
    Stopped,
    /// Whoever read our output has gone, which is no fault.
    ClosedPipe,
}

/// What every command returns.
pub type Outcome = Result<Status, Failure>;

impl Failure {
    pub fn error(cause: impl Display) -> Self {
        Self::Error(cause.to_string())
    }

    pub fn status(&self) -> Status {
        match self {
            Self::Error(_) => Status::Error,
            Self::Stopped => Status::Stopped,
            Self::ClosedPipe => Status::Done,
        }
    }
}

/// Prints a line on standard error. Unlike `eprintln!`, it survives a closed stream.
pub fn note(message: impl Display) {
    let line = format!("{}\n", printable(&message.to_string()));
    let _ = io::stderr().write_all(line.as_bytes());
}

impl From<Stopped> for Failure {
    fn from(_: Stopped) -> Self {
        Self::Stopped
    }
}

impl From<EngineError> for Failure {
    fn from(error: EngineError) -> Self {
        if error == EngineError::Stopped { Self::Stopped } else { Self::error(error) }
    }
}

impl From<JobError> for Failure {
    fn from(error: JobError) -> Self {
        if matches!(error, JobError::Stopped(_)) { Self::Stopped } else { Self::error(error) }
    }
}

macro_rules! plain_errors {
    ($($type:ty),*) => {$(
        impl From<$type> for Failure {
            fn from(error: $type) -> Self {
                Self::error(error)
            }
        }
    )*};
}

plain_errors!(BoardError, FileError, ReadError, RulesError);
