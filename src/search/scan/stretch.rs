//! Stretches: a part that is too large to do in one go is paused, and taken up from its frontier.
//!
//! A pause comes after an amount of work, not of time, so it falls in the same place in every run.

use serde::{Deserialize, Serialize};

use super::{ScanHalt, ScanStats, family};
use crate::model::{Cell, Rules};

/// The clue sets that hold `clues` and otherwise only `live` cells.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Branch {
    pub(super) clues: Vec<u64>,
    pub(super) live: Vec<u64>,
}

impl Branch {
    pub(super) fn of(
        rules: &Rules,
        clues: impl Iterator<Item = Cell>,
        live: impl Iterator<Item = Cell>,
    ) -> Self {
        let width = rules.cell_count().div_ceil(64);
        Self { clues: family::row_of(width, clues), live: family::row_of(width, live) }
    }
}

/// What is left of a part: disjoint branches, the deepest first.
pub(crate) type Frontier = Vec<Branch>;

/// The work after which an enumerator pauses.
#[derive(Clone, Copy, Debug)]
pub(super) struct Allowance {
    pub nodes: u64,
    pub solver_calls: u64,
}

impl Allowance {
    pub const UNLIMITED: Self = Self { nodes: u64::MAX, solver_calls: u64::MAX };

    /// A fraction of a second of the native engine, but well above the cost of taking up a branch,
    /// which is a question for each of its clues.
    pub fn of_a_stretch(rules: &Rules, is_tuned: bool) -> Self {
        let cells = rules.cell_count() as u64;
        let solver_calls = ((1 << 32) / cells.saturating_pow(3)).max(4 * cells);
        Self { nodes: if is_tuned { 1 << 24 } else { 1 << 18 }, solver_calls }
    }

    #[inline(always)]
    pub fn is_used_by(self, stats: &ScanStats) -> bool {
        stats.nodes >= self.nodes || stats.solver_calls >= self.solver_calls
    }
}

/// A run of a part, from its start or a frontier, until it ends or has used its allowance.
pub(super) struct Stretch {
    pub part: usize,
    pub from: Option<Frontier>,
    pub allowance: Allowance,
    pub max_clues: usize,
}

impl Stretch {
    /// Has `run` enumerate each branch that is left of the part whose branch is `root`.
    pub fn each_branch(
        self,
        root: &Branch,
        mut run: impl FnMut(&Branch) -> Result<(), ScanHalt>,
    ) -> Result<(), ScanHalt> {
        let mut left = self.from.unwrap_or_else(|| vec![root.clone()]).into_iter();
        while let Some(branch) = left.next() {
            run(&branch).map_err(|halt| left.by_ref().fold(halt, |h, rest| h.leaving(|| rest)))?;
        }
        Ok(())
    }
}
