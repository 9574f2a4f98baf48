//! The certificate that a job leaves beside its answers.

use std::fmt::Display;
use std::path::{Path, PathBuf};

use super::{JobError, Settings};
use crate::certificate::{Certificate, Certifier, CertifyError, CertifyOptions};
use crate::store::partial_name;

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

    /// Writes the certificate, and says in words where it is. Each claim stands alone, so a job that is
    /// not whole leaves those that it has made: beside an earlier certificate, never in its place.
    ///
    /// # Errors
    /// If a write fails.
    pub fn finish(self, is_whole: bool) -> Result<String, JobError> {
        let Self { mut certifier, folder } = self;
        let is_aside = !is_whole && holds_a_certificate(&folder);
        let target = if is_aside { partial_name(&folder) } else { folder.clone() };
        if is_aside {
            certifier.redirect(&target)?;
        }
        let claims = certifier.finish()?;
        let (name, target) = (folder.display(), target.display());
        let stays =
            if is_aside { format!("; {name} still holds an earlier one") } else { String::new() };
        Ok(match claims {
            0 if holds_a_certificate(&folder) => {
                format!("no certificate was written; {name} still holds an earlier one")
            }
            0 => "no certificate was written".into(),
            1 => format!("wrote a certificate of 1 claim to {target}{stays}"),
            _ => format!("wrote a certificate of {claims} claims to {target}{stays}"),
        })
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
