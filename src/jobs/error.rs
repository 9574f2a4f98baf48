//! Why a job ends early.

use std::fmt::Display;
use std::path::Path;

use super::Summary;
use crate::engine::EngineError;
use crate::format::ReadError;
use crate::model::Stopped;
use crate::store::FileError;

/// Why a job ends early.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum JobError {
    /// The budget ran out, or the observer wants no more. What was found is right, but there may be
    /// more. A search that had begun gives its summary, and can be resumed from its folder.
    #[error("stopped before the job was complete")]
    Stopped(Option<Box<Summary>>),
    /// The request or its input does not suit the job.
    #[error("{0}")]
    Unfit(String),
    /// An engine or a proof failed.
    #[error("{0}")]
    Failed(String),
    /// A read or a write failed. A folder that is damaged, or is of another job, is left as it is.
    #[error(transparent)]
    File(#[from] FileError),
}

impl JobError {
    pub(crate) fn unfit(cause: impl Display) -> Self {
        Self::Unfit(cause.to_string())
    }

    pub(crate) fn failed(cause: impl Display) -> Self {
        Self::Failed(cause.to_string())
    }

    pub(crate) fn refused(path: &Path, cause: impl Display) -> Self {
        FileError::refused(path, cause).into()
    }
}

impl From<Stopped> for JobError {
    fn from(_: Stopped) -> Self {
        Self::Stopped(None)
    }
}

impl From<EngineError> for JobError {
    fn from(error: EngineError) -> Self {
        if error == EngineError::Stopped { Stopped.into() } else { Self::failed(error) }
    }
}

impl From<ReadError> for JobError {
    fn from(error: ReadError) -> Self {
        Self::unfit(error)
    }
}
