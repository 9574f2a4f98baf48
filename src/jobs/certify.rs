//! The certificate that a job leaves beside its answers.

use std::fmt::Display;
use std::path::{Path, PathBuf};

use super::{JobError, Settings};
use crate::certificate::{Certificate, Certifier, CertifyError, CertifyOptions};

/// A request for a certificate, which replaces any earlier one in its folder.
///
/// Its formulas follow the encoder's options in [`Settings::engine`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Certify {
    /// The folder. It may lie inside a search's result folder.
    pub folder: PathBuf,
    /// Whether each proof is written as DRAT too.
    pub drat: bool,
}

impl Certify {
    /// A certificate in this folder.
    pub fn in_folder(folder: impl Into<PathBuf>) -> Self {
        Self { folder: folder.into(), drat: false }
    }

    /// Starts the certificate.
    ///
    /// # Errors
    /// If the folder cannot be written, or holds something else.
    pub fn begin(&self, settings: &Settings) -> Result<Certifying, JobError> {
        let mut options = CertifyOptions { drat: self.drat, ..CertifyOptions::default() };
        options.formulas = settings.engine.sat.encode_options(options.formulas.clues);
        let certifier = Certifier::create(&self.folder, &options)?;
        Ok(Certifying { certifier, folder: self.folder.clone() })
    }
}

/// A certificate that is being made.
#[derive(Debug)]
pub struct Certifying {
    certifier: Certifier,
    folder: PathBuf,
}

impl Certifying {
    /// What takes the claims.
    pub fn certifier(&self) -> &Certifier {
        &self.certifier
    }

    /// Writes the certificate, and says in words what the folder now holds. Each claim stands alone,
    /// so a job that ran out of time leaves those that it has made. One that was broken off, by a
    /// failure or a cancelled budget, replaces no earlier certificate.
    ///
    /// # Errors
    /// If a write fails.
    pub fn finish(self, is_broken_off: bool) -> Result<String, JobError> {
        let Self { certifier, folder } = self;
        let claims = if is_broken_off && holds_a_certificate(&folder) {
            drop(certifier);
            0
        } else {
            certifier.finish()?
        };
        let name = folder.display();
        Ok(match claims {
            0 if holds_a_certificate(&folder) => {
                format!("no certificate was written; {name} still holds an earlier one")
            }
            0 => "no certificate was written".into(),
            1 => format!("wrote a certificate of 1 claim to {name}"),
            _ => format!("wrote a certificate of {claims} claims to {name}"),
        })
    }

    /// [`Self::finish`] after a job with this outcome, under the settings that its caller gave.
    pub(super) fn finish_after<T>(
        self,
        outcome: &Result<T, JobError>,
        given: &Settings,
    ) -> Result<String, JobError> {
        let has_failed = !matches!(outcome, Ok(_) | Err(JobError::Stopped(_)));
        self.finish(has_failed || given.budget.is_cancelled())
    }
}

fn holds_a_certificate(folder: &Path) -> bool {
    Certificate::open(folder).is_ok()
}

/// Turns "time ran out", which is an answer to report, into `None`.
pub(super) fn in_time<T>(
    answer: Result<T, CertifyError>,
    subject: impl Display,
) -> Result<Option<T>, JobError> {
    match answer {
        Ok(answer) => Ok(Some(answer)),
        Err(CertifyError::Stopped) => Ok(None),
        Err(error) => Err(JobError::failed(format_args!("{subject}: {error}"))),
    }
}
