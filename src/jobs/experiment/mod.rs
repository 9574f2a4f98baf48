//! Experiments: every puzzle of some sets under every configuration, stored, tabled and drawn.
//!
//! ```
//! use std::ops::ControlFlow;
//! use cluesat::jobs::experiment::{Experiment, Run, Spec};
//! use cluesat::jobs::{Settings, Storage};
//!
//! let spec = Spec::parse(br#"{
//!     "puzzles": [{"name": "6x6", "rules": {"size": 6}, "count": 5}],
//!     "engines": ["varisat"], "encodings": ["minimal", "triad"], "timeout": 60
//! }"#)?;
//! let mut show = |run: Run| {
//!     println!("{} took {} s", run.key.configuration, run.cpu_seconds);
//!     ControlFlow::Continue(())
//! };
//! let report = Experiment::new(spec).run(&Settings::default(), &Storage::default(), &mut show)?;
//! assert!(report.complete && report.rows.iter().all(|row| row.solved == 5));
//! println!("{}", report.latex());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod attempt;
mod configuration;
mod encoded;
mod figures;
mod folder;
mod ledger;
mod limits;
mod outside;
mod plan;
#[cfg(feature = "plots")]
mod plot;
mod report;
mod run;
mod runner;
mod sets;
mod spec;
mod statistics;

use std::collections::BTreeMap;
use std::path::PathBuf;

use self::folder::ExperimentFolder;
use self::ledger::Ledger;
use self::plan::Plan;
use super::{JobError, Observer, Settings, Shard, Storage, fresh_seed};
use crate::encode::SharedEncode;
use crate::format::Alphabet;
pub use figures::Figures;
pub use report::Report;
pub use run::{Key, Outcome, Run, Stage};
pub use spec::{EncoderSpec, Question, SetSpec, Spec, SpecError};

/// A spec, and what it refers to.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Experiment {
    /// What to run.
    pub spec: Spec,
    /// Where the spec's encoders run, and its maps are.
    pub home: PathBuf,
    /// Where the spec's puzzle files are, if not in `home`.
    pub data: Option<PathBuf>,
    /// Encodings of your own, by name. They are judged as the spec's `encoders` are.
    pub encoders: BTreeMap<String, SharedEncode>,
}

impl Experiment {
    /// An experiment whose files are in the working folder.
    pub fn new(spec: Spec) -> Self {
        Self { spec, home: ".".into(), data: None, encoders: BTreeMap::new() }
    }

    /// The files that the spec names: puzzles, scripts and maps.
    pub fn files(&self) -> Vec<PathBuf> {
        let data = self.data.as_ref().unwrap_or(&self.home);
        let puzzles =
            self.spec.puzzles.iter().filter_map(|set| Some(data.join(set.file.as_ref()?)));
        let encoders = self.spec.encoders.values().flat_map(|own| outside::files(own, &self.home));
        puzzles.chain(encoders).collect()
    }

    /// Makes the runs that the folder of `storage` lacks, or those of its shard. The engine of `settings`
    /// plays no part. The observer gets the stored runs first.
    ///
    /// An experiment that is stopped, or whose engines disagree, gives a report that is not complete.
    ///
    /// # Errors
    /// [`JobError::Unfit`] names the field of a bad spec, and nothing is written then. A folder that is in
    /// use, damaged or of another experiment is left as it is.
    pub fn run(
        &self,
        settings: &Settings,
        storage: &Storage,
        observer: &mut dyn Observer<Run>,
    ) -> Result<Report, JobError> {
        if storage.shard != Shard::default() && settings.seed.or(self.spec.seed).is_none() {
            return Err(JobError::unfit("seed: shards need the same one, so give it in the spec"));
        }
        let plan = self.plan(settings, storage.shard, storage.folder.as_ref(), observer)?;
        let (mut folder, stored) = open(&plan, storage)?;
        let mut ledger = Ledger::new(stored, &plan.sets);
        plan.run(&mut ledger, folder.as_mut(), settings, observer)?;
        finish(&plan, ledger, folder, observer)
    }

    /// Joins the folders of all shards, as if one run had made them. It makes no run of its own.
    ///
    /// # Errors
    /// As for [`Self::run`], and if a shard is missing, doubled, unfinished or of another experiment.
    pub fn merge(
        &self,
        shards: &[PathBuf],
        settings: &Settings,
        storage: &Storage,
        observer: &mut dyn Observer<Run>,
    ) -> Result<Report, JobError> {
        let plan = self.plan(settings, Shard::default(), shards.first(), observer)?;
        let runs = folder::read_shards(shards, &plan)?;
        let (mut folder, stored) = open(&plan, storage)?;
        let mut ledger = Ledger::new(stored, &plan.sets);
        for run in runs {
            if !ledger.has(&run.key) {
                folder.iter_mut().try_for_each(|folder| folder.append(&run))?;
                ledger.add(run, &plan.sets);
            }
        }
        let _ = ledger.runs.iter().try_for_each(|run| observer.result(run.clone()));
        finish(&plan, ledger, folder, observer)
    }

    /// Checks the spec and makes its puzzles. Nothing is written yet.
    fn plan(
        &self,
        settings: &Settings,
        shard: Shard,
        earlier: Option<&PathBuf>,
        observer: &mut dyn Observer<Run>,
    ) -> Result<Plan<'_>, JobError> {
        let spec = &self.spec;
        spec.check()?;
        let configurations = configuration::all(self)?;
        let stored = earlier.map(|folder| folder::stored_manifest(folder)).transpose()?.flatten();
        let stored_seed = stored.and_then(|stored| stored["seed"].as_u64());
        let known = settings.seed.or(spec.seed).or(stored_seed);
        let seed = known.unwrap_or_else(fresh_seed);
        observer.begin(Some(seed).filter(|_| spec.seed.is_none()), Alphabet::default());
        let data = self.data.as_ref().unwrap_or(&self.home);
        let sets =
            sets::load(spec, data, seed, &settings.budget)?.ok_or(JobError::Stopped(None))?;
        Ok(Plan { spec, seed, shard, sets, configurations })
    }
}

fn open(plan: &Plan, storage: &Storage) -> Result<(Option<ExperimentFolder>, Vec<Run>), JobError> {
    let opened = storage.folder.as_ref().map(|path| ExperimentFolder::open(path, plan));
    Ok(opened.transpose()?.map_or((None, Vec::new()), |(folder, runs)| (Some(folder), runs)))
}

fn finish(
    plan: &Plan,
    ledger: Ledger,
    folder: Option<ExperimentFolder>,
    observer: &mut dyn Observer<Run>,
) -> Result<Report, JobError> {
    let report = Report::new(plan, &ledger);
    if let Some(folder) = folder {
        #[cfg(feature = "plots")]
        let plots = plot::all(plan, &report, &ledger.runs).map_err(JobError::failed)?;
        #[cfg(not(feature = "plots"))]
        let plots = Vec::new();
        folder.finish(plan, &report, plots, &mut |text| observer.note(text))?;
    }
    Ok(report)
}
