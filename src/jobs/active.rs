//! A search in progress: its rows, its figures, and the last moment that it can resume from.

use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::findings::Findings;
use super::folder::Folder;
use super::{Checkpoint, Row, RunError, Shard, Tally, TaskId, fresh_seed};

/// Saves come early and then ever further apart, so that a kill loses little and a week costs little.
const SAVE_GAPS: (Duration, Duration) = (Duration::from_millis(100), Duration::from_secs(5));

/// What a run is of, and where it is kept.
#[derive(Clone, Debug, Default)]
pub struct RunOptions {
    /// A JSON object with everything that the results depend on but the seed and the shard.
    /// A folder is resumed, and shards are merged, only where this is equal.
    pub search: Value,
    /// The share of the search to do.
    pub shard: Shard,
    /// Whether the results depend on a seed.
    pub is_seeded: bool,
    /// The seed, if the user gave one. Otherwise it is the folder's, or a fresh one.
    pub seed: Option<u64>,
    /// The result folder.
    pub out: Option<PathBuf>,
    /// How many classes get a formula in the folder.
    pub max_formulas: usize,
    /// Whether the summary shows the group `stats`, whose figures may depend on the engine.
    pub show_stats: bool,
}

/// Who is shown a run's results.
pub trait Observer: Send {
    /// Takes a row, stored ones first. Breaking stops the run.
    fn row(&mut self, row: &Row) -> ControlFlow<()>;

    /// Takes the share of the work that is done, from 0 to 1. Breaking stops the run.
    fn progress(&mut self, _done: f64) -> ControlFlow<()> {
        ControlFlow::Continue(())
    }

    /// Takes a few words on how the search stands. Breaking stops the run.
    fn message(&mut self, _text: &str) -> ControlFlow<()> {
        ControlFlow::Continue(())
    }
}

/// A search in progress.
pub struct Run<'a> {
    observer: &'a mut dyn Observer,
    folder: Option<Folder>,
    /// The last mark.
    pub(super) checkpoint: Checkpoint,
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
    pub fn start(options: RunOptions, observer: &'a mut dyn Observer) -> Result<Self, RunError> {
        let RunOptions { search, shard, is_seeded, seed, out, max_formulas, show_stats } = options;
        let given_seed = seed.filter(|_| is_seeded);
        let seed = is_seeded.then(|| given_seed.unwrap_or_else(fresh_seed));
        let mut checkpoint = Checkpoint { search, shard, seed, ..Checkpoint::default() };
        let mut findings = Findings::new(if out.is_some() { max_formulas } else { 0 });
        let mut folder = None;
        if let Some(path) = out {
            let (opened, stored, rows) = Folder::open(&path, checkpoint, given_seed)?;
            (folder, checkpoint) = (Some(opened), stored);
            for stored in rows {
                let (_, row) = stored?;
                findings.admit(&row);
                stop_if(observer.row(&row))?;
            }
        }
        let (tally, started) = (Tally::default(), Instant::now());
        let next_save = started + SAVE_GAPS.0;
        let remarks = Vec::new();
        Ok(Self {
            observer,
            folder,
            checkpoint,
            tally,
            findings,
            remarks,
            show_stats,
            started,
            next_save,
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

    /// The state of the last [`Self::mark`], if there is one.
    pub fn state<T: DeserializeOwned>(&self) -> Result<Option<T>, RunError> {
        Option::deserialize(&self.checkpoint.state).map_err(|cause| {
            let cause = format!("the checkpoint's state does not fit: {cause}");
            RunError::refused(self.folder_path(), cause)
        })
    }

    pub(super) fn folder_path(&self) -> &Path {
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
    pub fn emit(&mut self, task: TaskId, row: &Row) -> Result<bool, RunError> {
        if !self.findings.admit(row) {
            return Ok(false);
        }
        if let Some(folder) = &mut self.folder {
            folder.log.append(row, (self.checkpoint.shard.count() > 1).then_some(task))?;
        }
        stop_if(self.observer.row(row)).map(|()| true)
    }

    /// Shows the share of the work that is done, from 0 to 1.
    pub fn progress(&mut self, done: f64) -> Result<(), RunError> {
        stop_if(self.observer.progress(done))
    }

    /// Shows a few words on how the search stands.
    pub fn message(&mut self, text: &str) -> Result<(), RunError> {
        stop_if(self.observer.message(text))
    }

    /// Whether a mark made now would be saved. A search with a large state marks only then, and last.
    pub fn is_save_due(&self) -> bool {
        self.folder.is_some() && Instant::now() >= self.next_save
    }

    /// Declares that the search can go on from `state` at `next_task`, having emitted and tallied
    /// just what it has. Whatever comes after the last mark is dropped when a run is resumed.
    pub fn mark(&mut self, next_task: TaskId, state: &impl Serialize) -> Result<(), RunError> {
        let now = Instant::now();
        self.checkpoint.tally.join(std::mem::take(&mut self.tally));
        (self.checkpoint.next_task, self.checkpoint.complete) = (next_task, false);
        self.checkpoint.state = json!(state);
        let Some(folder) = &mut self.folder else { return Ok(()) };
        self.checkpoint.log = folder.log.end();
        if now >= self.next_save {
            folder.save(&self.checkpoint)?;
            let gap = (self.started.elapsed() / 20).clamp(SAVE_GAPS.0, SAVE_GAPS.1);
            self.next_save = Instant::now() + gap.max(now.elapsed() * 10);
        }
        Ok(())
    }

    /// Saves the last mark, completes the folder, and gives the summary. A search that has ended
    /// without a fault passes true, which stands for a last mark.
    pub fn finish(mut self, complete: bool) -> Result<Value, RunError> {
        if complete {
            let state = self.checkpoint.state.take();
            self.mark([u64::MAX; 3], &state)?;
            self.checkpoint.complete = true;
        }
        let summary = self.summary(complete);
        // A second look at a complete folder takes nothing from it by being cut short.
        let is_news = complete || !self.checkpoint.complete;
        if let Some(folder) = self.folder.as_mut().filter(|_| is_news) {
            folder.save(&self.checkpoint)?;
            folder.write_formulas(&self.findings.first_classes)?;
            folder.write_summary(&summary)?;
        }
        Ok(summary)
    }

    fn summary(&self, complete: bool) -> Value {
        let Checkpoint { search, shard, seed, tally, .. } = &self.checkpoint;
        let mut tally = tally.clone();
        tally.join(self.tally.clone());
        tally.join(self.findings.tally.clone());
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

fn stop_if(flow: ControlFlow<()>) -> Result<(), RunError> {
    if flow.is_break() { Err(RunError::Stopped) } else { Ok(()) }
}
