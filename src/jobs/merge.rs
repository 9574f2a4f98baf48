//! Joining the folders of a search's shards.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use itertools::Itertools;
use serde_json::Value;

use super::log::StoredRows;
use super::{Checkpoint, Run, RunError, RunOptions, Tally};
use crate::model::Budget;

/// Every shard of one search, each once and each complete.
pub struct Shards {
    search: Value,
    seed: Option<u64>,
    tally: Tally,
    logs: Vec<StoredRows>,
}

impl Shards {
    /// Opens result folders. Refuses missing, doubled, mismatched, unfinished and damaged shards.
    pub fn open(folders: &[PathBuf]) -> Result<Self, RunError> {
        let load = |folder: &Path| {
            Checkpoint::load(folder)?
                .ok_or_else(|| RunError::refused(folder, "no result folder is here"))
        };
        let first_folder = folders.first().map_or(Path::new(""), |folder| folder);
        let first = load(first_folder)?;
        let count = first.shard.count();
        let mut seen = BTreeMap::new();
        let (mut tally, mut logs) = (Tally::default(), Vec::new());
        for folder in folders {
            let checkpoint = load(folder)?;
            let shard = checkpoint.shard;
            let other_cut = (shard.count() != count)
                .then(|| format!("it is cut into {} shards, not {count}", shard.count()));
            let fault =
                if let Some(how) = checkpoint.difference(&first.search, first.seed).or(other_cut) {
                    format!("a different search from {}: {how}", first_folder.display())
                } else if let Some(twin) = seen.insert(shard.index(), folder) {
                    format!("shard {shard} is doubled: {} holds it too", twin.display())
                } else if !checkpoint.complete {
                    format!("shard {shard} is not complete. Run it again to resume it")
                } else {
                    logs.push(StoredRows::open(folder, checkpoint.log)?);
                    tally.join(checkpoint.tally);
                    continue;
                };
            return Err(RunError::refused(folder, fault));
        }
        let lacking = count - seen.len() as u64;
        if lacking > 0 {
            let named = (0..count).filter(|index| !seen.contains_key(index)).take(10).join(", ");
            let more = if lacking > 10 { ", …" } else { "" };
            let cause =
                format!("of this search's {count} shards, {lacking} missing: {named}{more}");
            return Err(RunError::refused(first_folder, cause));
        }
        Ok(Self { search: first.search, seed: first.seed, tally, logs })
    }

    /// The options of the same search in one piece.
    pub fn options(&self) -> RunOptions {
        let (search, seed) = (self.search.clone(), self.seed);
        RunOptions { search, seed, is_seeded: seed.is_some(), ..RunOptions::default() }
    }

    /// Gives a run that was started with [`Self::options`] the rows and figures of the whole search.
    pub fn merge_into(self, run: &mut Run, budget: &Budget) -> Result<(), RunError> {
        if run.is_complete() {
            return Ok(());
        }
        if run.next_task() != [0; 3] || run.rows() > 0 {
            let cause = "the folder holds an unfinished run of this search. Merge into a new one";
            return Err(RunError::refused(run.folder_path(), cause));
        }
        let rows = self.logs.into_iter().kmerge_by(|a, b| match (a, b) {
            (Ok((a, _)), Ok((b, _))) => a < b,
            _ => a.is_err(),
        });
        for stored in rows {
            budget.check()?;
            let (task, row) = stored?;
            run.emit(task, &row)?;
        }
        run.tally().join(self.tally);
        Ok(())
    }
}
