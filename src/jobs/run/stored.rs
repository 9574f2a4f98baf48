//! Reading `puzzles.jsonl` back.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Seek, SeekFrom};
use std::ops::Range;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::TaskId;
use crate::jobs::{JobError, ResultRow};
use crate::model::Rules;
use crate::store::FileError;

pub(super) const LOG_NAME: &str = "puzzles.jsonl";
pub(super) const BUFFER_BYTES: usize = 1 << 16;

/// The first rows of a search, by their length and checksum.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct LogMark {
    pub bytes: u64,
    crc32: u32,
}

impl LogMark {
    pub fn extend(&mut self, bytes: &[u8]) {
        let mut hasher = crc32fast::Hasher::new_with_initial(self.crc32);
        hasher.update(bytes);
        *self = Self { bytes: self.bytes + bytes.len() as u64, crc32: hasher.finalize() };
    }

    /// Checks that a log, without the bytes of `gap`, starts with just what this vouches for.
    pub fn check(self, path: &Path, gap: &Range<u64>) -> Result<(), JobError> {
        let read = || {
            let mut reader = BufReader::new(around(path, gap)?.take(self.bytes));
            let mut found = Self::default();
            while let block @ [_, ..] = reader.fill_buf()? {
                found.extend(block);
                let length = block.len();
                reader.consume(length);
            }
            Ok(found)
        };
        let found = read().map_err(FileError::at(path))?;
        if found == self {
            return Ok(());
        }
        let fault = if found.bytes < self.bytes { "is shorter than" } else { "differs from" };
        Err(JobError::refused(path, format!("damaged: it {fault} what the checkpoint records")))
    }
}

/// A file from an offset on.
pub(super) fn from(path: &Path, offset: u64) -> io::Result<File> {
    let mut file = File::open(path)?;
    file.seek(SeekFrom::Start(offset))?;
    Ok(file)
}

/// A file without the bytes of `gap`.
pub(super) fn around(path: &Path, gap: &Range<u64>) -> io::Result<impl Read + use<>> {
    Ok(from(path, 0)?.take(gap.start).chain(from(path, gap.end)?))
}

/// A line's row, with its task if it is a shard's. `known` saves building the same rules for each.
pub(super) fn parse(
    line: &[u8],
    known: &mut Option<(Value, Rules)>,
) -> Result<(TaskId, ResultRow), String> {
    let mut fields: Map<_, _> = serde_json::from_slice(line).map_err(|e| e.to_string())?;
    let task = fields.shift_remove("task").map(serde_json::from_value).transpose();
    let task = task.map_err(|cause| cause.to_string())?.unwrap_or_default();
    Ok((task, ResultRow::from_fields(fields, known)?))
}

/// The rows at the start of a log.
///
/// It holds no file open between reads, as a merge may read more logs than a process may open.
pub(in crate::jobs) struct StoredRows {
    path: PathBuf,
    unread: Range<u64>,
    lines: io::Cursor<Vec<u8>>,
    line: u64,
    rules: Option<(Value, Rules)>,
}

impl StoredRows {
    /// The rows up to a mark that has been checked.
    pub(super) fn up_to(path: PathBuf, mark: LogMark) -> Self {
        Self { path, unread: 0..mark.bytes, lines: Default::default(), line: 0, rules: None }
    }

    fn read_line(&mut self) -> io::Result<Vec<u8>> {
        if self.lines.fill_buf()?.is_empty() && !self.unread.is_empty() {
            let Range { start, end } = self.unread;
            let mut reader = BufReader::new(from(&self.path, start)?.take(end - start));
            let mut lines = Vec::new();
            while lines.len() < BUFFER_BYTES && reader.read_until(b'\n', &mut lines)? > 0 {}
            self.unread.start += lines.len() as u64;
            self.lines = io::Cursor::new(lines);
        }
        let mut line = Vec::new();
        self.lines.read_until(b'\n', &mut line)?;
        Ok(line)
    }
}

impl Iterator for StoredRows {
    type Item = Result<(TaskId, ResultRow), JobError>;

    fn next(&mut self) -> Option<Self::Item> {
        let line = match self.read_line() {
            Ok(line) if line.is_empty() => return None,
            Ok(line) => line,
            Err(cause) => return Some(Err(FileError::at(&self.path)(cause).into())),
        };
        self.line += 1;
        let refusal = |cause| JobError::refused(&self.path, format!("line {}: {cause}", self.line));
        Some(parse(&line, &mut self.rules).map_err(refusal))
    }
}
