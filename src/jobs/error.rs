//! Why a run ends early.

use std::fmt::Display;
use std::path::{Path, PathBuf};

use crate::engine::EngineError;
use crate::model::Stopped;
use crate::store::FileError;

/// Why a run ends early.
#[derive(Debug, thiserror::Error)]
pub enum RunError {
    /// The budget ran out, or the observer wants no more.
    #[error("stopped before the search was complete")]
    Stopped,
    /// An engine failed.
    #[error("{0}")]
    Engine(String),
    /// A read or a write failed.
    #[error(transparent)]
    File(#[from] FileError),
    /// A folder or file is damaged, or belongs to something else. It has been left as it is.
    #[error("{}: {cause}", path.display())]
    Refused {
        /// The folder or file.
        path: PathBuf,
        /// What is wrong with it.
        cause: String,
    },
}

impl RunError {
    pub(super) fn refused(path: &Path, cause: impl Display) -> Self {
        Self::Refused { path: path.to_owned(), cause: cause.to_string() }
    }
}

impl From<Stopped> for RunError {
    fn from(_: Stopped) -> Self {
        Self::Stopped
    }
}

impl From<EngineError> for RunError {
    fn from(error: EngineError) -> Self {
        if error == EngineError::Stopped { Self::Stopped } else { Self::Engine(error.to_string()) }
    }
}
