//! Makes the runs that a folder lacks.

use std::collections::HashSet;
use std::sync::Mutex;

use super::configuration::Configuration;
use super::folder::ExperimentFolder;
use super::ledger::Ledger;
use super::plan::Plan;
use super::{Key, Run};
use crate::jobs::observer::stop_if;
use crate::jobs::{JobError, Observer, Settings, in_order};

/// Runs differ in cost by orders of magnitude, so many may pass a slow one.
const WINDOW: usize = 1 << 16;

impl Plan<'_> {
    /// Adds to the stored runs until all are made, two disagree, or the job is stopped.
    pub fn run(
        &self,
        ledger: &mut Ledger,
        folder: Option<&mut ExperimentFolder>,
        settings: &Settings,
        observer: &mut dyn Observer<Run>,
    ) -> Result<(), JobError> {
        let stored: HashSet<Key> = ledger.runs.iter().map(|run| run.key.clone()).collect();
        let (mut done, planned) = (stored.len(), self.run_count());
        if done > 0 {
            observer.note(&format!("resuming: {done} of {planned} runs are stored"));
        }
        let shown = ledger.runs.iter().try_for_each(|run| observer.result(run.clone()));
        if shown.is_break() || ledger.disagreement.is_some() {
            return Ok(());
        }
        let mut threads = settings.threads.max(1);
        let shares_memory = self.configurations.iter().any(Configuration::is_in_process);
        if threads > 1 && self.spec.memory.is_some() && shares_memory {
            observer.note("runs go one at a time, so that the memory of each can be told");
            threads = 1;
        }

        let (budget, shared) = (settings.budget.child(None), Mutex::new((folder, ledger, Ok(()))));
        let missing = self.attempts(self.shard).filter(|attempt| !stored.contains(&attempt.key()));
        // A run is stored as it ends, not when its turn comes, so a kill loses only those under way.
        let store = |run: &Run| {
            let (folder, ledger, stored) = &mut *shared.lock().expect("no worker panics");
            if let (Some(folder), Ok(())) = (folder, &stored) {
                *stored = folder.append(run);
            }
            ledger.add(run.clone(), &self.sets);
            if stored.is_err() || ledger.disagreement.is_some() {
                budget.cancel();
            }
        };
        let mut show = |run: Run| {
            done += 1;
            observer.status(&run.key.set)?;
            observer.result(run)?;
            observer.progress(done as f64 / planned as f64)
        };
        // An observer that has had enough leaves runs missing, which the caller sees.
        let _ = in_order(
            missing.take_while(|_| !budget.is_spent()),
            &Settings { threads, budget: budget.clone(), ..settings.clone() },
            WINDOW,
            || (),
            |(), attempt, _| attempt.make(&budget).inspect(store),
            |run| run.map_or(Ok(()), |run| stop_if(show(run))),
        );
        Ok(shared.into_inner().expect("no worker panics").2?)
    }
}
