//! Proofs of lower bounds on clues, within the time that is left.

use crate::certificate::Certifier;
use crate::engine::EngineOptions;
use crate::jobs::certify::in_time;
use crate::jobs::run::Run;
use crate::jobs::{JobError, Settings};
use crate::model::{Budget, Grid, Puzzle, Stopped};
use crate::search::minimum::{Minimum, upper_bound};

/// The search gets this share of a grid's time. It is far faster than the proof, which gets the rest.
const SEARCH_SHARE: f64 = 0.1;

/// The proofs of some grids. Each grid gets an equal share of the time that is left.
pub struct BoundProofs<'a> {
    certifier: &'a Certifier,
    engine: &'a EngineOptions,
    budget: &'a Budget,
    grids_left: usize,
    /// Whether every minimum so far was certified.
    pub outcome: Result<(), Stopped>,
}

impl<'a> BoundProofs<'a> {
    pub fn new(certifier: &'a Certifier, settings: &'a Settings, grids: usize) -> Self {
        let Settings { engine, budget, .. } = settings;
        Self { certifier, engine, budget, grids_left: grids, outcome: Ok(()) }
    }

    /// The time for the search of the next grid.
    pub fn search_budget(&self) -> Budget {
        self.share(SEARCH_SHARE)
    }

    /// Certifies as much as time allows of what the search found, and returns the lower bound that
    /// was reached. Where the search was cut short, the proof may improve on it.
    pub fn add(
        &mut self,
        run: &mut Run,
        index: u64,
        grid: &Grid,
        found: &mut Minimum,
    ) -> Result<usize, JobError> {
        let certified = self.prove(run, index, grid, &mut found.witness)?;
        (found.lower, found.upper) = (found.lower.max(certified), found.witness.clue_count());
        Ok(certified)
    }

    /// Certifies a grid whose row an earlier run has stored, since certificates are not resumed.
    pub fn again(&mut self, run: &mut Run, index: u64, grid: &Grid) -> Result<(), JobError> {
        let budget = &self.search_budget();
        let mut witness = upper_bound(grid, &mut *self.engine.build(budget)?, budget, 0)?;
        self.prove(run, index, grid, &mut witness).map(drop)
    }

    fn prove(
        &mut self,
        run: &mut Run,
        index: u64,
        grid: &Grid,
        witness: &mut Puzzle,
    ) -> Result<usize, JobError> {
        let (number, budget) = (index + 1, &self.share(1.0));
        self.grids_left -= 1;
        run.status(&format!("grid {number}: certifying"))?;
        let engine = &mut *self.engine.build(budget)?;
        let made = self.certifier.minimum(number, grid, witness, engine, budget);
        let clues = in_time(made, format_args!("grid {number}"))?.ok_or(Stopped)?;
        if clues < witness.clue_count() {
            let limit = if budget.is_spent() { "time given" } else { "memory allowed" };
            run.note(&format!(
                "grid {number}: only a lower bound of {clues} was certified in the {limit}"
            ));
            self.outcome = Err(Stopped);
        }
        Ok(clues)
    }

    fn share(&self, share: f64) -> Budget {
        let share = share / self.grids_left as f64;
        self.budget.child(self.budget.remaining().map(|time| time.mul_f64(share)))
    }
}
