//! What names a search, and the frame that every search runs in.

use serde::Serialize;
use serde_json::{Value, json};

use super::Run;
use crate::format::ReadError;
use crate::jobs::observer::stop_if;
use crate::jobs::{JobError, Observer, ResultRow, Settings, Storage, Summary};
use crate::model::Rules;

/// Everything that a search's results depend on. A folder is resumed, and shards are merged, only
/// where this is equal.
pub(in crate::jobs) struct Identity {
    /// A JSON object with all of it but the seed and the shard.
    pub search: Value,
    pub is_seeded: bool,
    /// The seed, if one is given. Otherwise it is the folder's, or a fresh one.
    pub seed: Option<u64>,
    /// The inputs that are left out, which keep the run from being complete.
    pub faults: Vec<ReadError>,
    /// Whether a search asks for more than a stored one, and so can go on in its folder.
    pub goes_on_from: fn(wanted: &Value, stored: &Value) -> bool,
}

impl Identity {
    pub fn new(command: &str) -> Self {
        let (search, faults) = (json!({ "command": command }), Vec::new());
        Self { search, is_seeded: false, seed: None, faults, goes_on_from: |_, _| false }
    }

    /// Names something that the results depend on.
    pub fn with(mut self, key: &str, value: impl Serialize) -> Self {
        self.search[key] = json!(value);
        self
    }

    pub fn with_rules(self, rules: &Rules) -> Self {
        let sized = self.with("size", rules.size());
        if rules.is_default() { sized } else { sized.with("rules", rules) }
    }

    /// Starts or resumes the run and lets `search` fill it, under a budget of its own. The run is
    /// complete only if `search` returns `Ok`; however it ends, its last mark is saved.
    pub fn run(
        self,
        settings: &Settings,
        storage: &Storage,
        observer: &mut dyn Observer<ResultRow>,
        search: impl FnOnce(&mut Run, &Settings) -> Result<(), JobError>,
    ) -> Result<Summary, JobError> {
        self.faults.iter().try_for_each(|fault| stop_if(observer.fault(fault)))?;
        let mut run = Run::start(&self, storage, observer)?;
        let outcome = search(&mut run, &settings.with_own_budget());
        let summary = run.finish(outcome.is_ok() && self.faults.is_empty())?;
        match outcome {
            Ok(()) => Ok(summary),
            Err(JobError::Stopped(_)) => Err(JobError::Stopped(Some(summary.into()))),
            Err(error) => Err(error),
        }
    }
}
