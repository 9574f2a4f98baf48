//! What a hunt is asked for, and why it may fail.

use crate::engine::EngineError;
use crate::model::{Puzzle, Rules, Stopped};
use crate::search::generate::GenerateError;
use crate::search::near::StartError;

/// Which way a hunt goes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Goal {
    /// Toward few clues.
    #[default]
    Fewest,
    /// Toward many clues.
    Most,
    /// Toward a high [rating](crate::search::rate): the depth, and then the braid rating.
    Hardest,
}

impl Goal {
    /// How many ranks the pool keeps. Those of a climb are far finer than a clue.
    pub(super) fn ranks_kept(self) -> usize {
        if self == Self::Most { 24 } else { 4 }
    }

    /// The most turns in a round. A climb gains by many small steps, and each takes a round.
    pub(super) fn longest_round(self) -> u64 {
        if self == Self::Most { 64 } else { 512 }
    }
}

/// What to hunt for.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct HuntOptions {
    /// The direction.
    pub goal: Goal,
    /// Besides the records, report every class with this many clues or better, or for the hardest
    /// some with this depth or more.
    pub target: Option<usize>,
    /// Unique puzzles to start from. With none, the hunt starts from a random one. Their classes are
    /// not reported.
    pub starts: Vec<Puzzle>,
    /// Further puzzles whose classes are not reported.
    pub known: Vec<Puzzle>,
}

impl HuntOptions {
    /// Refuses rules with constraints, starts of the wrong kind, and a target that counting alone rules out.
    pub(crate) fn check(&self, rules: &Rules) -> Result<(), HuntError> {
        let fewest = rules.regions_only().map_err(StartError::from)?.least_clues();
        if let Some(start) = self.starts.iter().find(|start| start.rules() != rules) {
            return Err(HuntError::OtherRules(start.clone()));
        }
        if self.starts.iter().any(Puzzle::is_pencilmark) {
            return Err(StartError::Pencilmarks.into());
        }
        if let (Goal::Hardest, Err(cause)) = (self.goal, rules.regions_only()) {
            return Err(HuntError::Impossible(format!("no puzzle can be rated: {cause}")));
        }
        let size = rules.size();
        let cause = match (self.goal, self.target) {
            (Goal::Fewest, Some(target)) if target < fewest => {
                format!(
                    "a unique puzzle of size {size} has at least {fewest} clues, so none has {target}"
                )
            }
            // A full row or column has a redundant clue.
            (Goal::Most, Some(target)) if target > size * fewest => {
                let most = size * fewest;
                format!(
                    "a minimal puzzle of size {size} has at most {most} clues, so none has {target}"
                )
            }
            _ => return Ok(()),
        };
        Err(HuntError::Impossible(cause))
    }
}

/// Why a hunt cannot begin or go on.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum HuntError {
    /// The request cannot be met: no minimal puzzle can meet the target, say, or the rules have no grid.
    #[error("{0}")]
    Impossible(String),
    /// A start is of the wrong kind.
    #[error(transparent)]
    Start(#[from] StartError),
    /// A start has other rules than the hunt.
    #[error("a hunt has one set of rules, but the start {0} has others")]
    OtherRules(Puzzle),
    /// A start has no solution, or several.
    #[error("a hunt starts from unique puzzles, but the verdict on {puzzle} is {verdict}")]
    #[non_exhaustive]
    NotUnique {
        /// The start.
        puzzle: Puzzle,
        /// The name of its verdict.
        verdict: &'static str,
    },
    /// The engine failed, or the budget ran out.
    #[error(transparent)]
    Engine(#[from] EngineError),
}

impl HuntError {
    /// A stored state is not of this hunt, or not of this release.
    pub(super) fn bad_state() -> Self {
        Self::Impossible("the stored state does not fit this hunt".into())
    }
}

impl From<Stopped> for HuntError {
    fn from(stopped: Stopped) -> Self {
        Self::Engine(stopped.into())
    }
}

impl From<GenerateError> for HuntError {
    fn from(error: GenerateError) -> Self {
        match error {
            GenerateError::Stopped(_) => Stopped.into(),
            GenerateError::Engine(cause) => EngineError::Failed(cause).into(),
            other => Self::Impossible(other.to_string()),
        }
    }
}
