//! `--certify`, for the commands that offer it.

mod bounds;

use std::fmt::Display;
use std::path::{Path, PathBuf};
use std::time::Duration;

pub use self::bounds::BoundProofs;
use super::signals;
use super::status::{Failure, note};
use cluesat::certificate::{Certificate, Certifier, CertifyError, CertifyOptions};
use cluesat::engine::EngineOptions;
use cluesat::jobs::Run;
use cluesat::model::{Budget, Rules};

/// Time after a signal for writing the manifest, or for clearing away what it would have named.
const WIND_UP: Duration = Duration::from_secs(5);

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
        engine: &EngineOptions,
        run: impl FnOnce(Option<&Certifier>) -> Result<T, Failure>,
    ) -> Result<T, Failure> {
        let Some(folder) = &self.certify else { return run(None) };
        let mut options = CertifyOptions::default();
        options.drat = self.drat;
        options.formulas = engine.sat.encode_options(options.formulas.clues);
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
