//! `--certify`, for the commands that offer it.

use std::fmt::Display;
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::context::Context;
use super::signals;
use super::status::{Failure, note};
use crate::certificate::{Certificate, Certifier, CertifyError, CertifyOptions};
use crate::engine::EngineOptions;
use crate::model::{Budget, Grid, Puzzle, Rules, Stopped};
use crate::run::Run;
use crate::search::minimum::{Minimum, upper_bound};

/// Time after a signal for writing the manifest, or for clearing away what it would have named.
const WIND_UP: Duration = Duration::from_secs(5);

/// The search gets this share of a grid's time. It is far faster than the proof, which gets the rest.
const SEARCH_SHARE: f64 = 0.1;

#[derive(clap::Args)]
#[command(next_help_heading = "Certificate")]
pub struct CertifyArgs {
    /// Write evidence that `cluesat verify` can check, in place of any earlier certificate there
    #[arg(long, value_name = "DIR")]
    certify: Option<PathBuf>,

    /// Write each proof as DRAT too, for other checkers
    #[arg(long, requires = "certify")]
    drat: bool,
}

impl CertifyArgs {
    pub fn is_wanted(&self) -> bool {
        self.certify.is_some()
    }

    /// Runs a command with a certifier if one is asked for, and then writes what it was given.
    /// Each claim stands alone, so a run that ends early still leaves those that it has made.
    ///
    /// A search calls this once its result folder is open, so that the certificate can lie inside it.
    pub fn around<T>(
        &self,
        run: impl FnOnce(Option<&Certifier>) -> Result<T, Failure>,
    ) -> Result<T, Failure> {
        let Some(folder) = &self.certify else { return run(None) };
        let options = CertifyOptions { drat: self.drat };
        let is_new = !folder.exists();
        let certifier = Certifier::create(folder, &options)?;
        signals::allow_to_wind_up(WIND_UP);
        let outcome = run(Some(&certifier));
        let is_broken_off =
            signals::exit_code().is_some() || matches!(outcome, Err(Failure::Error(_)));
        if is_broken_off && holds_a_certificate(folder) {
            drop(certifier);
            report(folder, 0);
        } else {
            report(folder, certifier.finish()?);
        }
        if is_new {
            // This removes only a folder that has stayed empty.
            let _ = std::fs::remove_dir(folder);
        }
        outcome
    }
}

fn holds_a_certificate(folder: &Path) -> bool {
    Certificate::open(folder).is_ok()
}

fn report(folder: &Path, claims: usize) {
    let name = folder.display();
    match claims {
        0 if holds_a_certificate(folder) => {
            note(format_args!("no certificate was written; {name} still holds an earlier one"));
        }
        0 => note("no certificate was written"),
        1 => note(format_args!("wrote a certificate of 1 claim to {name}")),
        _ => note(format_args!("wrote a certificate of {claims} claims to {name}")),
    }
}

/// Turns "time ran out", which is a result to print, into `None`.
pub fn unless_stopped<T>(
    answer: Result<T, CertifyError>,
    subject: impl Display,
) -> Result<Option<T>, Failure> {
    match answer {
        Ok(answer) => Ok(Some(answer)),
        Err(CertifyError::Stopped) => Ok(None),
        Err(error) => Err(Failure::error(format_args!("{subject}: {error}"))),
    }
}

/// After a complete census: certifies that it was right to find nothing, if it did.
pub fn census(
    certifier: &Certifier,
    run: &mut Run,
    rules: &Rules,
    max_clues: usize,
    engine: &EngineOptions,
    budget: &Budget,
) -> Result<(), Failure> {
    run.remark("certified", false);
    if run.rows() > 0 {
        return Ok(());
    }
    run.message("certifying")?;
    match unless_stopped(certifier.census(rules, max_clues, engine, budget), "--certify")? {
        None => Err(Failure::Stopped),
        Some(None) => {
            run.remark("certified", true);
            Ok(())
        }
        Some(Some(puzzle)) => {
            Err(Failure::error(format_args!("the census missed the unique puzzle {puzzle}")))
        }
    }
}

/// The proofs of `search minimum`. Each grid gets an equal share of the time that is left.
pub struct BoundProofs<'a> {
    certifier: &'a Certifier,
    engine: &'a EngineOptions,
    budget: &'a Budget,
    grids_left: usize,
    /// Whether every minimum so far was certified.
    pub outcome: Result<(), Stopped>,
}

impl<'a> BoundProofs<'a> {
    pub fn new(
        certifier: &'a Certifier,
        engine: &'a EngineOptions,
        context: &'a Context,
        grids: usize,
    ) -> Self {
        Self { certifier, engine, budget: &context.budget, grids_left: grids, outcome: Ok(()) }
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
    ) -> Result<usize, Failure> {
        let certified = self.prove(run, index, grid, &mut found.witness)?;
        (found.lower, found.upper) = (found.lower.max(certified), found.witness.clue_count());
        Ok(certified)
    }

    /// Certifies a grid whose row an earlier run has stored, since certificates are not resumed.
    pub fn again(&mut self, run: &mut Run, index: u64, grid: &Grid) -> Result<(), Failure> {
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
    ) -> Result<usize, Failure> {
        let (number, budget) = (index + 1, &self.share(1.0));
        self.grids_left -= 1;
        run.message(&format!("grid {number}: certifying"))?;
        let engine = &mut *self.engine.build(budget)?;
        let made = self.certifier.minimum(number, grid, witness, engine, budget);
        let clues = unless_stopped(made, format_args!("grid {number}"))?.ok_or(Stopped)?;
        if clues < witness.clue_count() {
            let limit = if budget.is_spent() { "time given" } else { "memory allowed" };
            note(format_args!(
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
