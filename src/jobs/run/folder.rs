//! A search's result folder.

use std::fs;
use std::path::{Path, PathBuf};

use serde_json::Value;

use super::log::Log;
use super::stored::{LOG_NAME, StoredRows};
use super::{Checkpoint, Identity};
use crate::encode::{EncodeOptions, Encoder, Question};
use crate::jobs::{JobError, ResultRow};
use crate::model::{BoardError, Grid, Puzzle};
use crate::store::{self, AtomicFile, FileError, FolderLock};

const SUMMARY_NAME: &str = "summary.json";
const FORMULAS_NAME: &str = "cnf";

pub(super) struct ResultFolder {
    pub path: PathBuf,
    pub log: Log,
    _lock: FolderLock,
}

impl ResultFolder {
    /// Starts a folder at `fresh`, or reopens one of the same search. Gives the checkpoint to go on
    /// from and the rows up to it. A folder that is refused is left as it is.
    pub fn open(
        path: &Path,
        identity: &Identity,
        fresh: Checkpoint,
    ) -> Result<(Self, Checkpoint, StoredRows), JobError> {
        if path.is_file() {
            return Err(JobError::refused(path, "this is a file, but the results need a folder"));
        }
        let lock = FolderLock::acquire(path)?;
        let stored = stored_checkpoint(path, identity, &fresh)?;
        if stored.is_none() {
            fresh.save(path)?;
        }
        let checkpoint = stored.unwrap_or(fresh);
        let (log, rows) = Log::open(path, checkpoint.log, checkpoint.gap.as_ref())?;
        if !checkpoint.complete {
            remove_files(path, |name| name == SUMMARY_NAME)?;
        }
        lock.remove_leftovers()?;
        Ok((Self { path: path.to_owned(), log, _lock: lock }, checkpoint, rows))
    }

    pub fn save(&mut self, checkpoint: &mut Checkpoint) -> Result<(), FileError> {
        self.log.sync()?;
        checkpoint.gap = self.log.gap_before(checkpoint.log);
        checkpoint.save(&self.path)
    }

    pub fn write_summary(&self, summary: &Value) -> Result<(), FileError> {
        store::write_json(&self.path.join(SUMMARY_NAME), summary)
    }

    /// Makes `cnf/` hold the formula of each row's puzzle, and no numbered formula besides.
    pub fn write_formulas(&self, rows: &[ResultRow]) -> Result<(), JobError> {
        let folder = self.path.join(FORMULAS_NAME);
        store::create_folder(&folder)?;
        let number = |name: &str| name.strip_suffix(".cnf")?.parse::<usize>().ok();
        remove_files(&folder, |name| is_partial(name) || number(name) > Some(rows.len()))?;
        let mut paths = Vec::new();
        for (number, row) in (1..).zip(rows) {
            let encoder =
                encoder(row).map_err(|e| JobError::refused(&self.path.join(LOG_NAME), e))?;
            let path = folder.join(format!("{number:06}.cnf"));
            let mut file = AtomicFile::create(&path)?;
            encoder.write_dimacs(&mut file).map_err(FileError::at(&path))?;
            file.commit()?;
            paths.push(path);
        }
        Ok(store::sync_files(paths)?)
    }
}

fn encoder(row: &ResultRow) -> Result<Encoder, BoardError> {
    let puzzle = Puzzle::parse(row.rules(), row.text("puzzle").unwrap_or_default())?;
    let question = match row.text("solution").or(row.text("grid")) {
        Some(solution) => Question::Unique(Grid::parse(row.rules(), solution)?),
        None => Question::Solve,
    };
    Ok(Encoder::new(&puzzle, &EncodeOptions::default()).asking(question))
}

/// The folder's checkpoint, or none if the folder is empty.
fn stored_checkpoint(
    path: &Path,
    identity: &Identity,
    wanted: &Checkpoint,
) -> Result<Option<Checkpoint>, JobError> {
    let Some(mut stored) = Checkpoint::load(path)? else {
        if is_empty(path)? {
            return Ok(None);
        }
        let cause = "the folder is not empty and has no checkpoint. Choose a new or empty one";
        return Err(JobError::refused(path, cause));
    };
    if stored.search != wanted.search && (identity.goes_on_from)(&wanted.search, &stored.search) {
        (stored.search, stored.complete) = (wanted.search.clone(), false);
    }
    let other_shard = (stored.shard != wanted.shard)
        .then(|| format!("its shard is {}, not {}", stored.shard, wanted.shard));
    match stored.difference(&wanted.search, identity.seed).or(other_shard) {
        Some(difference) => Err(JobError::refused(
            path,
            format!("the folder holds a different search: {difference}"),
        )),
        None => Ok(Some(stored)),
    }
}

/// Whether a folder has no more than a run leaves that is killed before its first checkpoint.
fn is_empty(path: &Path) -> Result<bool, FileError> {
    let is_empty_log =
        |name: &String| name == LOG_NAME && path.join(name).metadata().is_ok_and(|m| m.len() == 0);
    Ok(store::file_names(path)?.iter().all(is_empty_log))
}

fn is_partial(name: &str) -> bool {
    name.starts_with(AtomicFile::TEMPORARY_PREFIX)
}

fn remove_files(folder: &Path, is_stale: impl Fn(&str) -> bool) -> Result<(), FileError> {
    for entry in fs::read_dir(folder).map_err(FileError::at(folder))? {
        let entry = entry.map_err(FileError::at(folder))?;
        let name = entry.file_name().to_string_lossy().into_owned();
        // The run's own output may be on its way into the folder.
        if is_stale(&name) && !store::is_being_written(&name) {
            fs::remove_file(entry.path()).map_err(FileError::at(&entry.path()))?;
        }
    }
    Ok(())
}
