//! Joining the folders of a search's shards.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use itertools::Itertools;
use serde_json::Value;

use super::{Search, in_one_piece};
use crate::jobs::run::{Checkpoint, Identity, Run, StoredRows, Tally};
use crate::jobs::{JobError, Observer, ResultRow, Settings, Storage, Summary};
use crate::model::Budget;

/// Joins the folders of a search's shards into just what the search gives in one piece.
///
/// Missing, doubled, mismatched, unfinished and damaged shards are refused.
/// [`FromRow`](crate::jobs::FromRow) turns its rows into the search's own kind of result.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Merge {
    /// The result folder of each shard, in any order.
    pub shards: Vec<PathBuf>,
}

impl Merge {
    /// A merge of these folders.
    pub fn new(shards: Vec<PathBuf>) -> Self {
        Self { shards }
    }
}

impl Search for Merge {
    type Found = ResultRow;

    fn run_rows(
        &self,
        settings: &Settings,
        storage: &Storage,
        observer: &mut dyn Observer<ResultRow>,
    ) -> Result<Summary, JobError> {
        in_one_piece(storage, "a merge")?;
        let shards = Shards::open(&self.shards)?;
        let (search, seed) = (shards.search.clone(), shards.seed);
        let identity = Identity { search, seed, is_seeded: seed.is_some(), ..Identity::new("") };
        identity.run(settings, storage, observer, |run, own| shards.merge_into(run, &own.budget))
    }
}

/// Every shard of one search, each once and each complete.
struct Shards {
    search: Value,
    seed: Option<u64>,
    tally: Tally,
    logs: Vec<StoredRows>,
}

impl Shards {
    fn open(folders: &[PathBuf]) -> Result<Self, JobError> {
        let load = |folder: &Path| {
            Checkpoint::load(folder)?
                .ok_or_else(|| JobError::refused(folder, "no result folder is here"))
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
                    logs.push(checkpoint.rows(folder)?);
                    tally.join(checkpoint.tally);
                    continue;
                };
            return Err(JobError::refused(folder, fault));
        }
        let lacking = count - seen.len() as u64;
        if lacking > 0 {
            let named = (0..count).filter(|index| !seen.contains_key(index)).take(10).join(", ");
            let more = if lacking > 10 { ", …" } else { "" };
            let cause =
                format!("of this search's {count} shards, {lacking} missing: {named}{more}");
            return Err(JobError::refused(first_folder, cause));
        }
        Ok(Self { search: first.search, seed: first.seed, tally, logs })
    }

    /// Gives a run the rows and figures of the whole search.
    fn merge_into(self, run: &mut Run, budget: &Budget) -> Result<(), JobError> {
        if run.is_complete() {
            return Ok(());
        }
        if run.next_task() != [0; 3] || run.rows() > 0 {
            let cause = "the folder holds an unfinished run of this search. Merge into a new one";
            return Err(JobError::refused(run.folder_path(), cause));
        }
        let rows = self.logs.into_iter().kmerge_by(|a, b| match (a, b) {
            (Ok((a, _)), Ok((b, _))) => a < b,
            _ => a.is_err(),
        });
        for stored in rows {
            budget.check()?;
            let (task, row) = stored?;
            run.emit(task, row)?;
        }
        run.tally().join(self.tally);
        Ok(())
    }
}
