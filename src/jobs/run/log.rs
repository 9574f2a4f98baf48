//! Writing `puzzles.jsonl`, which never loses a row and never holds one twice.
//!
//! A checkpoint vouches for the rows of the work that it counts as done. The others are *early*: they
//! come from work that will be done again. An early row stays until the search gives it again, and
//! then moves to its place, so a finished log does not show where it was stopped.
//!
//! ```text
//! | rows in order | early rows (the gap) | further rows in order |
//! ```
//!
//! The file is only appended to or replaced whole, and a replacement puts the gap last.

use std::collections::BTreeMap;
use std::fs::{File, OpenOptions, TryLockError};
use std::io::{self, BufRead, BufReader, Read, Write};
use std::ops::Range;
use std::path::{Path, PathBuf};

use rustc_hash::FxHashMap;
use serde::Serialize;
use serde_json::{Map, Value};

use super::TaskId;
use super::stored::{self, BUFFER_BYTES, LOG_NAME, LogMark, StoredRows};
use crate::format::needs_header;
use crate::jobs::{JobError, ResultRow};
use crate::model::Rules;
use crate::store::{FileError, write_file};

/// The log, open for writing.
pub(super) struct Log {
    file: File,
    path: PathBuf,
    /// Rows in order that are not written yet.
    buffer: Vec<u8>,
    /// All the rows in order.
    end: LogMark,
    /// Each early row and its line, by their place among the early rows.
    early: BTreeMap<usize, (ResultRow, Vec<u8>)>,
    /// The places of the early rows by [`ResultRow::identity`].
    places: FxHashMap<String, Vec<usize>>,
    gap: Range<u64>,
    /// Whether the gap holds rows that are no longer early, so that an append would double them.
    is_stale: bool,
}

#[derive(Serialize)]
struct StoredRow<'a> {
    r#type: &'static str,
    #[serde(flatten)]
    fields: &'a Map<String, Value>,
    #[serde(skip_serializing_if = "Option::is_none")]
    rules: Option<&'a Rules>,
    #[serde(skip_serializing_if = "Option::is_none")]
    task: Option<TaskId>,
}

impl Log {
    /// Opens a folder's log at the mark and gap of its checkpoint, and gives the rows in order.
    pub fn open(
        folder: &Path,
        mark: LogMark,
        gap: Option<&Range<u64>>,
    ) -> Result<(Self, StoredRows), JobError> {
        let path = folder.join(LOG_NAME);
        let file = appending(&path, mark.bytes == 0)?;
        // A kill may have come after the log was replaced, and before the checkpoint was.
        let gap = match gap.filter(|gap| mark.check(&path, gap).is_ok()) {
            Some(gap) => gap.clone(),
            None => mark.check(&path, &(0..0)).map(|()| 0..0)?,
        };
        let (buffer, early, places) = Default::default();
        let mut log = Self { file, path, buffer, end: mark, early, places, gap, is_stale: false };
        let is_tidy = log.read_early_rows().map_err(FileError::at(&log.path))?;
        if is_tidy {
            log.gap = mark.bytes..mark.bytes + log.early_bytes();
        } else {
            log.replace()?;
        }
        let rows = StoredRows::up_to(log.path.clone(), mark);
        Ok((log, rows))
    }

    /// Tells whether they all come last, with no line among them that a kill or a power cut has torn.
    fn read_early_rows(&mut self) -> io::Result<bool> {
        let length = self.gap.end.saturating_sub(self.gap.start);
        let in_gap = stored::from(&self.path, self.gap.start)?.take(length);
        let unmarked = stored::from(&self.path, self.end.bytes + length)?;
        let mut lines = BufReader::new(in_gap.chain(unmarked));
        let (mut line, mut rules, mut is_tidy) = (Vec::new(), None, length == 0);
        while lines.read_until(b'\n', &mut line)? > 0 {
            match stored::parse(&line, &mut rules) {
                Ok((_, row)) if line.ends_with(b"\n") => {
                    self.places.entry(row.identity()).or_default().push(self.early.len());
                    self.early.insert(self.early.len(), (row, line.clone()));
                }
                _ => is_tidy = false,
            }
            line.clear();
        }
        Ok(is_tidy)
    }

    pub fn end(&self) -> LogMark {
        self.end
    }

    /// The early rows' bytes, if they lie among those of a mark.
    pub fn gap_before(&self, mark: LogMark) -> Option<Range<u64>> {
        Some(self.gap.clone()).filter(|gap| !gap.is_empty() && gap.start < mark.bytes)
    }

    pub fn early_rows(&self) -> impl Iterator<Item = &ResultRow> {
        self.early.values().map(|(row, _)| row)
    }

    /// The early row that `row` would take the place of.
    pub fn early_twin(&self, row: &ResultRow) -> Option<&ResultRow> {
        Some(&self.early[self.places.get(&row.identity())?.last()?].0)
    }

    /// Drops the early rows, which a complete search has not given and so are none of its results.
    pub fn drop_early_rows(&mut self) {
        self.is_stale |= !self.early.is_empty();
        (self.early, self.places) = Default::default();
    }

    /// Adds the next row in order. `task` is what a merge orders the rows of shards by.
    pub fn append(&mut self, row: &ResultRow, task: Option<TaskId>) -> Result<(), FileError> {
        if !self.early.is_empty()
            && let Some(place) = self.places.get_mut(&row.identity()).and_then(Vec::pop)
        {
            self.early.remove(&place);
            self.is_stale = true;
        }
        let start = self.buffer.len();
        let rules = Some(row.rules()).filter(|rules| needs_header(rules, false));
        let stored = StoredRow { r#type: "result", fields: row.fields(), rules, task };
        serde_json::to_writer(&mut self.buffer, &stored).expect("rows have only string keys");
        self.buffer.push(b'\n');
        self.end.extend(&self.buffer[start..]);
        // A replacement copies the file, so it waits for a fair share of it.
        let share = if self.is_stale { (self.end.bytes.max(self.gap.end) / 4) as usize } else { 0 };
        if self.buffer.len() >= BUFFER_BYTES.max(share) { self.flush() } else { Ok(()) }
    }

    /// Waits until the disk has every row.
    pub fn sync(&mut self) -> Result<(), FileError> {
        self.flush()?;
        self.file.sync_data().map_err(FileError::at(&self.path))
    }

    /// What a failed write leaves over stays in the buffer, so a second try never skips a row.
    fn flush(&mut self) -> Result<(), FileError> {
        if self.is_stale {
            return self.replace();
        }
        while !self.buffer.is_empty() {
            let cause = match self.file.write(&self.buffer) {
                Ok(0) => io::ErrorKind::WriteZero.into(),
                Ok(written) => {
                    self.buffer.drain(..written);
                    continue;
                }
                Err(cause) if cause.kind() == io::ErrorKind::Interrupted => continue,
                Err(cause) => cause,
            };
            return Err(FileError::at(&self.path)(cause));
        }
        Ok(())
    }

    fn replace(&mut self) -> Result<(), FileError> {
        write_file(&self.path, |file| {
            let written = self.end.bytes - self.buffer.len() as u64;
            io::copy(&mut stored::around(&self.path, &self.gap)?.take(written), file)?;
            file.write_all(&self.buffer)?;
            self.early.values().try_for_each(|(_, line)| file.write_all(line))
        })?;
        self.gap = self.end.bytes..self.end.bytes + self.early_bytes();
        self.buffer.clear();
        self.file = appending(&self.path, false)?;
        self.is_stale = false;
        Ok(())
    }

    fn early_bytes(&self) -> u64 {
        self.early.values().map(|(_, line)| line.len() as u64).sum()
    }
}

/// The lock is the only one that runs of cluesat 0.1.0 take, and one of those may still be going.
fn appending(path: &Path, may_create: bool) -> Result<File, FileError> {
    let file = OpenOptions::new().append(true).create(may_create).open(path);
    let file = file.map_err(FileError::at(path))?;
    match file.try_lock() {
        Err(TryLockError::WouldBlock) => {
            Err(FileError::refused(path, "another run is writing to it"))
        }
        _ => Ok(file),
    }
}
