//! A search in progress: its rows, its figures, and the last moment that it can resume from.
//!
//! A [`Run`] takes a search's results in a fixed order. At each [`Run::mark`] the results so far,
//! the figures and the search's own state agree with each other, and a checkpoint stores only such
//! a moment. So a run that is killed anywhere and resumed gives what an unbroken run gives.

mod checkpoint;
mod findings;
mod folder;
mod identity;
mod log;
mod stored;
mod tally;
mod tasks;
#[cfg(test)]
mod tests;

use std::path::Path;
use std::time::{Duration, Instant};

use itertools::Itertools;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

pub use self::checkpoint::Checkpoint;
use self::findings::Findings;
use self::folder::ResultFolder;
pub(super) use self::identity::Identity;
pub(super) use self::stored::StoredRows;
pub(super) use self::tally::Tally;
pub(super) use self::tasks::{Harvest, Task, TaskId};
use super::observer::stop_if;
use super::{JobError, Observer, ResultRow, Shard, Storage, Summary, fresh_seed};

/// Saves come early and then ever further apart, so that a kill loses little and a week costs little.
const SAVE_GAPS: (Duration, Duration) = (Duration::from_millis(100), Duration::from_secs(5));

/// A search in progress.
pub(super) struct Run<'a> {
    observer: &'a mut dyn Observer<ResultRow>,
    /// Whether the observer has refused a row, and so wants no other.
    has_had_enough: bool,
    folder: Option<ResultFolder>,
    /// The last mark.
    checkpoint: Checkpoint,
    /// The figures since the last mark.
    tally: Tally,
    findings: Findings,
    remarks: Vec<(String, Value)>,
    show_stats: bool,
    started: Instant,
    next_save: Instant,
}

impl<'a> Run<'a> {
    /// Starts a run, or resumes the one in the folder, whose rows the observer is shown again.
    fn start(
        identity: &Identity,
        storage: &Storage,
        observer: &'a mut dyn Observer<ResultRow>,
    ) -> Result<Self, JobError> {
        let (search, shard) = (identity.search.clone(), storage.shard);
        let seed = identity.is_seeded.then(|| identity.seed.unwrap_or_else(fresh_seed));
        let mut checkpoint = Checkpoint { search, shard, seed, ..Checkpoint::default() };
        let (mut folder, mut rows) = (None, None);
        if let Some(path) = &storage.folder {
            let (opened, stored, stored_rows) = ResultFolder::open(path, identity, checkpoint)?;
            (folder, checkpoint, rows) = (Some(opened), stored, Some(stored_rows));
        }
        let alphabet = identity.search["alphabet"].as_str().and_then(|name| name.parse().ok());
        observer.begin(checkpoint.seed, alphabet.unwrap_or_default());
        let mut findings = Findings::new(if folder.is_some() { storage.max_formulas } else { 0 });
        for stored in rows.into_iter().flatten() {
            let (_, row) = stored?;
            findings.admit(&row);
            stop_if(observer.result(row))?;
        }
        Ok(Self {
            observer,
            has_had_enough: false,
            folder,
            checkpoint,
            tally: Tally::default(),
            findings,
            remarks: Vec::new(),
            show_stats: storage.stats,
            started: Instant::now(),
            next_save: Instant::now() + SAVE_GAPS.0,
        })
    }

    /// The seed of a seeded search.
    pub fn seed(&self) -> Option<u64> {
        self.checkpoint.seed
    }

    /// The share of the search that this run does.
    pub fn shard(&self) -> Shard {
        self.checkpoint.shard
    }

    /// Whether the folder already held the complete search.
    pub fn is_complete(&self) -> bool {
        self.checkpoint.complete
    }

    /// The first task that is not done.
    pub fn next_task(&self) -> TaskId {
        self.checkpoint.next_task
    }

    /// The number of rows so far, stored ones included.
    pub fn rows(&self) -> u64 {
        self.findings.rows
    }

    /// The canonical forms of the rows so far.
    pub fn forms(&self) -> impl Iterator<Item = &str> {
        self.findings.forms()
    }

    /// The stored rows that come after the last mark of an earlier run, and have not been emitted again.
    pub fn early_rows(&self) -> impl Iterator<Item = &ResultRow> {
        self.folder.iter().flat_map(|folder| folder.log.early_rows())
    }

    /// The early row that `row` would take the place of.
    pub fn early_twin(&self, row: &ResultRow) -> Option<&ResultRow> {
        self.folder.as_ref()?.log.early_twin(row)
    }

    /// The state of the last [`Self::mark`], if there is one.
    pub fn state<T: DeserializeOwned>(&self) -> Result<Option<T>, JobError> {
        Option::deserialize(&self.checkpoint.state).map_err(|cause| {
            let cause = format!("the checkpoint's state does not fit: {cause}");
            JobError::refused(self.folder_path(), cause)
        })
    }

    pub fn folder_path(&self) -> &Path {
        self.folder.as_ref().map_or(Path::new(""), |folder| &folder.path)
    }

    /// Figures for the summary. They are stored with the next mark.
    pub fn tally(&mut self) -> &mut Tally {
        &mut self.tally
    }

    /// Adds a field to this run's summary. Unlike a figure, it is neither resumed nor merged.
    pub fn remark(&mut self, name: &str, value: impl Serialize) {
        self.remarks.push((name.to_owned(), json!(value)));
    }

    /// Reports a row of a task, and tells whether it was new. Tasks must come in ascending order.
    pub fn emit(&mut self, task: TaskId, row: ResultRow) -> Result<bool, JobError> {
        if !self.findings.admit(&row) {
            return Ok(false);
        }
        if let Some(folder) = &mut self.folder {
            folder.log.append(&row, (self.checkpoint.shard.count() > 1).then_some(task))?;
        }
        self.show(row).map(|()| true)
    }

    fn show(&mut self, row: ResultRow) -> Result<(), JobError> {
        self.has_had_enough = self.has_had_enough || self.observer.result(row).is_break();
        if self.has_had_enough { Err(JobError::Stopped(None)) } else { Ok(()) }
    }

    /// Shows the share of the work that is done, from 0 to 1.
    pub fn progress(&mut self, done: f64) -> Result<(), JobError> {
        stop_if(self.observer.progress(done))
    }

    /// Shows a few words on how the search stands.
    pub fn status(&mut self, text: &str) -> Result<(), JobError> {
        stop_if(self.observer.status(text))
    }

    /// Shows a remark that a person should get to read.
    pub fn note(&mut self, text: &str) {
        self.observer.note(text);
    }

    /// Whether a mark made now would be saved. A search with a large state marks only then, and last.
    pub fn is_save_due(&self) -> bool {
        self.folder.is_some() && Instant::now() >= self.next_save
    }

    /// Declares that the search can go on from `state` at `next_task`, having emitted and tallied
    /// just what it has. Whatever comes after the last mark is done again when a run is resumed.
    pub fn mark(&mut self, next_task: TaskId, state: &impl Serialize) -> Result<(), JobError> {
        self.checkpoint.state = json!(state);
        self.mark_at(next_task, Value::Null)
    }

    /// [`Self::mark`] with the same state, and a position within the task.
    fn mark_at(&mut self, next_task: TaskId, position: Value) -> Result<(), JobError> {
        let now = Instant::now();
        self.checkpoint.tally.join(std::mem::take(&mut self.tally));
        (self.checkpoint.next_task, self.checkpoint.complete) = (next_task, false);
        self.checkpoint.position = position;
        let Some(folder) = &mut self.folder else { return Ok(()) };
        self.checkpoint.log = folder.log.end();
        if now >= self.next_save {
            folder.save(&mut self.checkpoint)?;
            let gap = (self.started.elapsed() / 20).clamp(SAVE_GAPS.0, SAVE_GAPS.1);
            self.next_save = Instant::now() + gap.max(now.elapsed() * 10);
        }
        Ok(())
    }

    /// Saves the last mark, completes the folder, and gives the summary. A search that has ended
    /// without a fault passes true, which stands for a last mark.
    fn finish(mut self, complete: bool) -> Result<Summary, JobError> {
        if complete {
            self.folder.iter_mut().for_each(|folder| folder.log.drop_early_rows());
            self.mark_at([u64::MAX; 3], Value::Null)?;
            self.checkpoint.complete = true;
        }
        for row in self.early_rows().cloned().collect_vec() {
            if self.findings.admit(&row) {
                let _ = self.show(row);
            }
        }
        let summary = self.summary(complete);
        // A second look at a complete folder takes nothing from it by being cut short.
        let is_news = complete || !self.checkpoint.complete;
        if let Some(folder) = self.folder.as_mut().filter(|_| is_news) {
            folder.save(&mut self.checkpoint)?;
            folder.write_formulas(&self.findings.first_classes)?;
            folder.write_summary(&summary)?;
        }
        Ok(Summary(summary))
    }

    fn summary(&self, complete: bool) -> Value {
        let Checkpoint { search, shard, seed, tally, .. } = &self.checkpoint;
        let mut tally = tally.clone();
        tally.join(self.tally.clone());
        // A checkpoint of version 1 may have counted the rows too.
        tally.overrule(self.findings.tally.clone());
        let mut figures = tally.to_fields();
        figures.retain(|name, _| self.show_stats || name != "stats");
        let mut summary = json!({
            "type": "summary", "version": Checkpoint::VERSION, "search": search,
            "complete": complete, "results": self.rows(),
        });
        figures
            .into_iter()
            .chain(self.remarks.clone())
            .for_each(|(name, figure)| summary[name] = figure);
        if let Some(rules) = search.get("rules") {
            summary["rules"] = rules.clone();
        }
        if let Some(seed) = seed {
            summary["seed"] = json!(seed);
        }
        if shard.count() > 1 {
            summary["shard"] = json!(shard);
        }
        if self.folder.is_some() {
            summary["formulas"] = json!(self.findings.first_classes.len());
        }
        summary
    }
}
