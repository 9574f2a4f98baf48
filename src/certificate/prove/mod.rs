//! Making a certificate. Nothing here has to be trusted: a fault can only get it rejected.

mod bound;
mod census;
mod folder;
pub(super) mod hitting;
mod minimum;
mod shape;
mod solver;
mod trace;

use std::fmt::{self, Display};
use std::path::Path;
use std::sync::Mutex;

use itertools::Itertools;

use self::folder::{StagingFolder, Subfolder};
use super::formula::Sought;
use super::manifest::{Refutation, StoredClaim};
use crate::encode::{ClueMode, EncodeOptions};
use crate::engine::{Engine, EngineError, Verdict};
use crate::model::{Budget, Clue, Grid, Puzzle, Stopped};
use crate::store::FileError;

/// Why a claim was not certified.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum CertifyError {
    /// The budget ran out, or the proof outgrew the memory that it may have.
    #[error("stopped before the proof was complete")]
    Stopped,
    /// A file could not be written.
    #[error(transparent)]
    File(#[from] FileError),
    /// The claim is false or too large, or an engine failed.
    #[error("{0}")]
    Failed(String),
}

impl CertifyError {
    fn failed(cause: impl Display) -> Self {
        Self::Failed(cause.to_string())
    }
}

impl From<Stopped> for CertifyError {
    fn from(_: Stopped) -> Self {
        Self::Stopped
    }
}

impl From<EngineError> for CertifyError {
    fn from(error: EngineError) -> Self {
        if error == EngineError::Stopped { Self::Stopped } else { Self::failed(error) }
    }
}

/// How a certificate is made.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct CertifyOptions {
    /// Whether each proof is written as DRAT too.
    pub drat: bool,
    /// How puzzles become formulas. The default is that of the encoder, with clues reduced.
    pub formulas: EncodeOptions,
}

impl Default for CertifyOptions {
    fn default() -> Self {
        let formulas = EncodeOptions { clues: ClueMode::Reduce, ..EncodeOptions::default() };
        Self { drat: false, formulas }
    }
}

/// Gathers claims with their evidence, from any number of threads, and then writes the certificate.
///
/// Each puzzle or grid needs a `number` of its own, which names its subfolder and orders the claims.
/// Claims that share one overwrite each other's proofs, and are then rejected.
///
/// ```
/// use cluesat::certificate::{Certificate, Certifier, CertifyOptions};
/// use cluesat::engine::{EngineOptions, Verdict};
/// use cluesat::model::{Budget, Puzzle, Rules};
///
/// let (folder, budget) = (tempfile::tempdir()?, Budget::unlimited());
/// let mut engine = EngineOptions::default().build(&budget)?;
/// let puzzle = Puzzle::parse(&Rules::classic(4)?, "..1.3.....32....")?;
/// let Verdict::Unique(solution) = engine.check(&puzzle)? else { panic!("it is unique") };
///
/// let certifier = Certifier::create(folder.path(), &CertifyOptions::default())?;
/// certifier.minimal(1, &puzzle, &solution, engine.as_mut(), &budget)?;
/// assert!(certifier.verdict(2, &puzzle, &Verdict::None, &budget).is_err());
/// assert_eq!(certifier.finish()?, 1);
/// assert!(Certificate::open(folder.path())?.verify(&budget)[0].outcome.is_ok());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Certifier {
    folder: StagingFolder,
    claims: Mutex<Vec<(u64, StoredClaim)>>,
}

impl fmt::Debug for Certifier {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Certifier").field("folder", &self.folder.root).finish_non_exhaustive()
    }
}

impl Certifier {
    /// Starts a certificate in a folder that is new, empty, or holds only an earlier certificate.
    ///
    /// # Errors
    /// If the folder holds anything else, is in use by another run, or cannot be written to.
    pub fn create(folder: &Path, options: &CertifyOptions) -> Result<Self, FileError> {
        Ok(Self { folder: StagingFolder::create(folder, options)?, claims: Mutex::default() })
    }

    /// Certifies an engine's verdict.
    ///
    /// # Errors
    /// If the verdict is false, a file cannot be written or the budget runs out.
    pub fn verdict(
        &self,
        number: u64,
        puzzle: &Puzzle,
        verdict: &Verdict,
        budget: &Budget,
    ) -> Result<(), CertifyError> {
        let (folder, rules) = (self.folder.subfolder(number), puzzle.rules().clone());
        let claim = match verdict {
            Verdict::None => {
                let sought = Sought::Solution(puzzle, folder.formulas());
                let refutation = refute(&folder, "none", &sought, budget)?;
                StoredClaim::None { rules, puzzle: puzzle.to_string(), refutation }
            }
            Verdict::Unique(solution) => {
                let refutation = refute_others(&folder, puzzle, solution, budget)?;
                let (puzzle, solution) = (puzzle.to_string(), solution.to_string());
                StoredClaim::Unique { rules, puzzle, solution, refutation }
            }
            Verdict::Multiple(first, second) => {
                if first == second || !puzzle.is_solved_by(first) || !puzzle.is_solved_by(second) {
                    return Err(false_claim("the two grids are not two solutions"));
                }
                let solutions = [first, second].map(Grid::to_string);
                StoredClaim::Multiple { rules, puzzle: puzzle.to_string(), solutions }
            }
        };
        self.add(number, claim);
        Ok(())
    }

    /// Certifies that a puzzle is unique and needs each of its clues.
    ///
    /// # Errors
    /// If that is false, the engine fails, a file cannot be written or the budget runs out.
    pub fn minimal(
        &self,
        number: u64,
        puzzle: &Puzzle,
        solution: &Grid,
        engine: &mut dyn Engine,
        budget: &Budget,
    ) -> Result<(), CertifyError> {
        let (folder, rules) = (self.folder.subfolder(number), puzzle.rules().clone());
        let other = |clue: Clue| match engine.solution_breaking(puzzle, solution, clue)? {
            Some(other) if !clue.holds_in(&other) => Ok(other.to_string()),
            _ => Err(false_claim(format!("no grid breaks only {}", clue.name(&rules)))),
        };
        let others = puzzle.clues().map(other).try_collect()?;
        let refutation = refute_others(&folder, puzzle, solution, budget)?;
        let (puzzle, solution) = (puzzle.to_string(), solution.to_string());
        self.add(number, StoredClaim::Minimal { rules, puzzle, solution, refutation, others });
        Ok(())
    }

    /// Puts the certificate in place of any earlier one, and counts its claims. With no claim,
    /// the folder is left as it was.
    ///
    /// # Errors
    /// If a file cannot be written, or the folder has since been given one that is not ours.
    pub fn finish(self) -> Result<usize, FileError> {
        let mut claims = self.claims.into_inner().expect("no thread has panicked");
        claims.sort_by_key(|(number, _)| *number);
        let count = claims.len();
        if count > 0 {
            self.folder.commit(claims.into_iter().map(|(_, claim)| claim).collect())?;
        }
        Ok(count)
    }

    /// Has [`Self::finish`] write to another folder of the same file system, and leave the first as it is.
    pub(crate) fn redirect(&mut self, folder: &Path) -> Result<(), FileError> {
        self.folder.redirect(folder)
    }

    fn add(&self, number: u64, claim: StoredClaim) {
        self.claims.lock().expect("no thread has panicked").push((number, claim));
    }
}

fn false_claim(cause: impl Display) -> CertifyError {
    CertifyError::failed(format_args!("the answer cannot be certified: {cause}"))
}

fn refute(
    folder: &Subfolder,
    stem: &str,
    sought: &Sought,
    budget: &Budget,
) -> Result<Refutation, CertifyError> {
    let proof = solver::refute(sought, [], budget, |_| Ok(None))?;
    let proof = proof.ok_or_else(|| false_claim("the SAT solver found a further solution"))?;
    Ok(folder.write(stem, sought, &proof)?)
}

fn refute_others(
    folder: &Subfolder,
    puzzle: &Puzzle,
    solution: &Grid,
    budget: &Budget,
) -> Result<Refutation, CertifyError> {
    if !puzzle.is_solved_by(solution) {
        return Err(false_claim("the grid does not solve the puzzle"));
    }
    refute(folder, "unique", &Sought::OtherSolution(puzzle, solution, folder.formulas()), budget)
}
