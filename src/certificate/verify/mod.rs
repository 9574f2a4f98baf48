//! Checking a certificate. Nothing here, or in what it imports, solves or searches for evidence.

mod claims;
mod cover;
mod files;

use std::fmt::Display;
use std::io::{self, Read};
use std::iter::Sum;
use std::path::{Path, PathBuf};

use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;

pub(super) use self::cover::MAX_COVER_CELLS;
use self::files::Evidence;
use super::formula::{CONSTRUCTION, USUAL_OPTIONS};
use super::manifest::{self, Manifest, StoredClaim};
use crate::encode::EncodeOptions;
use crate::model::{Budget, Rules, Stopped};

/// Why a certificate or a claim was not verified.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum VerifyError {
    /// The evidence is missing or wrong. The text names the place and the cause.
    #[error("{0}")]
    Rejected(String),
    /// The budget ran out.
    #[error("stopped before the evidence was checked")]
    Stopped,
}

impl From<Stopped> for VerifyError {
    fn from(_: Stopped) -> Self {
        Self::Stopped
    }
}

impl VerifyError {
    fn at(place: impl Display, cause: impl Display) -> Self {
        Self::Rejected(format!("{place}: {cause}"))
    }

    fn within(self, place: impl Display) -> Self {
        if self == Self::Stopped { self } else { Self::at(place, self) }
    }
}

/// How much proof was checked.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct ProofSize {
    /// Formulas refuted.
    pub refutations: u64,
    /// Clauses derived.
    pub lemmas: u64,
    /// The size of the LRAT files.
    pub proof_bytes: u64,
}

impl Sum for ProofSize {
    fn sum<I: Iterator<Item = Self>>(sizes: I) -> Self {
        sizes.fold(Self::default(), |a, b| Self {
            refutations: a.refutations + b.refutations,
            lemmas: a.lemmas + b.lemmas,
            proof_bytes: a.proof_bytes + b.proof_bytes,
        })
    }
}

/// What came of checking one claim.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Report {
    /// The claim's kind as the manifest spells it, or `unreadable`.
    pub kind: &'static str,
    /// The claim in words.
    pub statement: String,
    /// The rules that it is about, unless it is unreadable.
    pub rules: Option<Rules>,
    /// `Ok` only if the claim is true.
    pub outcome: Result<ProofSize, VerifyError>,
}

/// A certificate whose manifest has been read, and whose claims are not yet believed.
///
/// The [module](crate::certificate) has an example.
#[derive(Clone, Debug)]
pub struct Certificate {
    root: PathBuf,
    options: EncodeOptions,
    claims: Vec<Box<RawValue>>,
}

impl Certificate {
    /// Reads the manifest in a folder.
    ///
    /// # Errors
    /// If the manifest cannot be read, is of an unknown version, or makes no claim.
    pub fn open(folder: &Path) -> Result<Self, VerifyError> {
        let mut text = String::new();
        let read = files::open(folder, manifest::FILE_NAME)?.read_to_string(&mut text);
        let stored = read.and_then(|_| read_manifest(&text));
        let Manifest { options, claims, .. } =
            stored.map_err(|cause| VerifyError::at(manifest::FILE_NAME, cause))?;
        Ok(Self { root: folder.to_owned(), options: options.unwrap_or(USUAL_OPTIONS), claims })
    }

    /// Checks every claim on the current rayon pool, and reports on each in the manifest's order.
    pub fn verify(&self, budget: &Budget) -> Vec<Report> {
        let evidence = Evidence { root: &self.root, options: &self.options, budget };
        let report = |(index, text): (usize, &RawValue)| {
            let mut report = match serde_json::from_str::<StoredClaim>(text.get()) {
                Ok(claim) => claims::check(&evidence, &claim),
                Err(cause) => Report {
                    kind: "unreadable",
                    statement: "a claim that cannot be read".into(),
                    rules: None,
                    outcome: Err(VerifyError::at(manifest::FILE_NAME, without_position(&cause))),
                },
            };
            let place = format!("claim {}", index + 1);
            report.outcome = report.outcome.map_err(|error| error.within(place));
            report
        };
        self.claims.par_iter().map(AsRef::as_ref).enumerate().map(report).collect()
    }
}

fn read_manifest(text: &str) -> io::Result<Manifest<Box<RawValue>>> {
    /// What every version has, so that a later layout is refused for its version, not its fields.
    #[derive(Deserialize)]
    struct Head {
        version: u32,
    }
    let known = |name: &str, found: u32, known: u32| {
        let cause = || format!("the {name} is {found}, and this release checks {name} {known}");
        (found == known).then_some(()).ok_or_else(|| io::Error::other(cause()))
    };
    known("version", serde_json::from_str::<Head>(text)?.version, manifest::VERSION)?;
    let manifest: Manifest<_> = serde_json::from_str(text)?;
    if manifest.format != manifest::FORMAT {
        return Err(io::Error::other(format!("the format is not {:?}", manifest::FORMAT)));
    }
    known("construction", manifest.construction, CONSTRUCTION)?;
    if manifest.claims.is_empty() {
        return Err(io::Error::other("it makes no claim"));
    }
    Ok(manifest)
}

/// A position would count from the start of the claim, not of the file.
fn without_position(error: &serde_json::Error) -> String {
    let text = error.to_string();
    text.rsplit_once(" at line ").map_or(text.as_str(), |(cause, _)| cause).to_owned()
}
