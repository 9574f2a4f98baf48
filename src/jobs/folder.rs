//! A search's result folder.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use serde_json::Value;

use super::log::{LOG_NAME, Log, StoredRows};
use super::{Checkpoint, Row, RunError};
use crate::encode::{EncodeOptions, Encoder, Question};
use crate::model::{BoardError, Grid, Puzzle};
use crate::store::{AtomicFile, FileError, is_being_written, write_file};

const SUMMARY_NAME: &str = "summary.json";
const FORMULAS_NAME: &str = "cnf";

pub(super) struct Folder {
    pub path: PathBuf,
    pub log: Log,
}

impl Folder {
    /// Starts a folder at `fresh`, or reopens one of the same search. Gives the checkpoint to go on
    /// from and the rows up to it. A folder that is refused is left as it is.
    pub fn open(
        path: &Path,
        fresh: Checkpoint,
        given_seed: Option<u64>,
    ) -> Result<(Self, Checkpoint, StoredRows), RunError> {
        if path.is_file() {
            return Err(RunError::refused(path, "this is a file, but the results need a folder"));
        }
        fs::create_dir_all(path).map_err(FileError::at(path))?;
        // Taking the lock may create the log, so look first; and again, in case a run has just ended.
        stored_checkpoint(path, &fresh, given_seed)?;
        let mut log = Log::lock(path)?;
        let stored = stored_checkpoint(path, &fresh, given_seed)?;
        if stored.is_none() {
            fresh.save(path)?;
        }
        let checkpoint = stored.unwrap_or(fresh);
        let rows = StoredRows::open(path, checkpoint.log)?;
        if !checkpoint.complete {
            remove_files(path, |name| name == SUMMARY_NAME)?;
        }
        remove_files(path, is_partial)?;
        log.rewind(checkpoint.log)?;
        Ok((Self { path: path.to_owned(), log }, checkpoint, rows))
    }

    pub fn save(&mut self, checkpoint: &Checkpoint) -> Result<(), FileError> {
        self.log.sync()?;
        checkpoint.save(&self.path)
    }

    pub fn write_summary(&self, summary: &Value) -> Result<(), FileError> {
        write_file(&self.path.join(SUMMARY_NAME), |file| {
            serde_json::to_writer_pretty(&mut *file, summary)?;
            writeln!(file)
        })
    }

    /// Makes `cnf/` hold the formula of each row's puzzle, and no numbered formula besides.
    pub fn write_formulas(&self, rows: &[Row]) -> Result<(), RunError> {
        let folder = self.path.join(FORMULAS_NAME);
        fs::create_dir_all(&folder).map_err(FileError::at(&folder))?;
        let number = |name: &str| name.strip_suffix(".cnf")?.parse::<usize>().ok();
        remove_files(&folder, |name| is_partial(name) || number(name) > Some(rows.len()))?;
        for (number, row) in (1..).zip(rows) {
            let encoder =
                encoder(row).map_err(|e| RunError::refused(&self.path.join(LOG_NAME), e))?;
            let path = folder.join(format!("{number:06}.cnf"));
            let mut file = AtomicFile::create(&path)?;
            encoder.write_dimacs(&mut file).map_err(FileError::at(&path))?;
            file.commit()?;
        }
        Ok(())
    }
}

fn encoder(row: &Row) -> Result<Encoder, BoardError> {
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
    wanted: &Checkpoint,
    given_seed: Option<u64>,
) -> Result<Option<Checkpoint>, RunError> {
    let Some(stored) = Checkpoint::load(path)? else {
        if is_empty(path).map_err(FileError::at(path))? {
            return Ok(None);
        }
        let cause = "the folder is not empty and has no checkpoint. Choose a new or empty one";
        return Err(RunError::refused(path, cause));
    };
    let other_shard = (stored.shard != wanted.shard)
        .then(|| format!("its shard is {}, not {}", stored.shard, wanted.shard));
    match stored.difference(&wanted.search, given_seed).or(other_shard) {
        Some(difference) => Err(RunError::refused(
            path,
            format!("the folder holds a different search: {difference}"),
        )),
        None => Ok(Some(stored)),
    }
}

/// Whether a folder has no more than a run leaves that is killed before its first checkpoint.
fn is_empty(path: &Path) -> io::Result<bool> {
    for entry in fs::read_dir(path)? {
        let entry = entry?;
        let name = entry.file_name();
        let is_empty_log = name == LOG_NAME && entry.metadata()?.len() == 0;
        if !is_empty_log && !is_partial(&name.to_string_lossy()) {
            return Ok(false);
        }
    }
    Ok(true)
}

fn is_partial(name: &str) -> bool {
    name.starts_with(AtomicFile::TEMPORARY_PREFIX)
}

fn remove_files(folder: &Path, is_stale: impl Fn(&str) -> bool) -> Result<(), FileError> {
    for entry in fs::read_dir(folder).map_err(FileError::at(folder))? {
        let entry = entry.map_err(FileError::at(folder))?;
        let name = entry.file_name().to_string_lossy().into_owned();
        // The run's own output may be on its way into the folder.
        if is_stale(&name) && !is_being_written(&name) {
            fs::remove_file(entry.path()).map_err(FileError::at(&entry.path()))?;
        }
    }
    Ok(())
}
