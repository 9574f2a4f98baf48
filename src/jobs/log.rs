//! `puzzles.jsonl`: an append-only log of rows, of which a checkpoint vouches for a prefix.

use std::fs::{File, OpenOptions};
use std::io::{self, BufRead, BufReader, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::{Row, RunError, TaskId};
use crate::format::needs_header;
use crate::model::Rules;
use crate::store::{self, FileError};

pub(super) const LOG_NAME: &str = "puzzles.jsonl";
const BUFFER_BYTES: usize = 1 << 16;

/// A prefix of the log.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct LogMark {
    bytes: u64,
    crc32: u32,
}

impl LogMark {
    fn extend(&mut self, bytes: &[u8]) {
        let mut hasher = crc32fast::Hasher::new_with_initial(self.crc32);
        hasher.update(bytes);
        *self = Self { bytes: self.bytes + bytes.len() as u64, crc32: hasher.finalize() };
    }
}

/// The log, open for writing and locked against other runs.
pub(super) struct Log {
    file: File,
    path: PathBuf,
    buffer: Vec<u8>,
    end: LogMark,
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
    pub fn lock(folder: &Path) -> Result<Self, RunError> {
        let path = folder.join(LOG_NAME);
        let file = OpenOptions::new().write(true).create(true).truncate(false).open(&path);
        let file = file.map_err(FileError::at(&path))?;
        store::lock(&file).map_err(|cause| RunError::refused(folder, cause))?;
        Ok(Self { file, path, buffer: Vec::new(), end: LogMark::default() })
    }

    /// Drops whatever was written after `mark`, which the search will find again.
    pub fn rewind(&mut self, mark: LogMark) -> Result<(), FileError> {
        self.end = mark;
        let rewound = self.file.set_len(mark.bytes).and_then(|()| self.file.seek(SeekFrom::End(0)));
        rewound.map(drop).map_err(FileError::at(&self.path))
    }

    pub fn end(&self) -> LogMark {
        self.end
    }

    /// `task` is what a merge orders the rows of shards by.
    pub fn append(&mut self, row: &Row, task: Option<TaskId>) -> Result<(), FileError> {
        let start = self.buffer.len();
        let rules = Some(row.rules()).filter(|rules| needs_header(rules, false));
        let stored = StoredRow { r#type: "result", fields: row.fields(), rules, task };
        serde_json::to_writer(&mut self.buffer, &stored).expect("rows have only string keys");
        self.buffer.push(b'\n');
        self.end.extend(&self.buffer[start..]);
        if self.buffer.len() >= BUFFER_BYTES { self.flush() } else { Ok(()) }
    }

    /// Waits until the disk has every row.
    pub fn sync(&mut self) -> Result<(), FileError> {
        self.flush()?;
        self.file.sync_data().map_err(FileError::at(&self.path))
    }

    /// What a failed write leaves over stays in the buffer, so a second try never makes a gap.
    fn flush(&mut self) -> Result<(), FileError> {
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
}

/// The rows of a log up to a mark, each with its task if it is a shard's.
///
/// It holds no file open between reads, as a merge may read more logs than a process may open.
pub(super) struct StoredRows {
    path: PathBuf,
    offset: u64,
    end: u64,
    lines: io::Cursor<Vec<u8>>,
    line: u64,
    rules: Option<(Value, Rules)>,
}

impl StoredRows {
    /// Checks that the log starts with just what the mark vouches for.
    pub fn open(folder: &Path, mark: LogMark) -> Result<Self, RunError> {
        let path = folder.join(LOG_NAME);
        let found = prefix(&path, mark.bytes).map_err(FileError::at(&path))?;
        if found != mark {
            let fault = if found.bytes < mark.bytes { "is shorter than" } else { "differs from" };
            let cause = format!("damaged: it {fault} what the checkpoint records");
            return Err(RunError::refused(&path, cause));
        }
        Ok(Self {
            path,
            offset: 0,
            end: mark.bytes,
            lines: Default::default(),
            line: 0,
            rules: None,
        })
    }

    fn refill(&mut self) -> io::Result<()> {
        let mut file = File::open(&self.path)?;
        file.seek(SeekFrom::Start(self.offset))?;
        let mut reader = BufReader::new(file.take(self.end - self.offset));
        let mut lines = Vec::new();
        while lines.len() < BUFFER_BYTES && reader.read_until(b'\n', &mut lines)? > 0 {}
        self.offset += lines.len() as u64;
        self.lines = io::Cursor::new(lines);
        Ok(())
    }

    fn read_line(&mut self) -> io::Result<Vec<u8>> {
        if self.lines.fill_buf()?.is_empty() && self.offset < self.end {
            self.refill()?;
        }
        let mut line = Vec::new();
        self.lines.read_until(b'\n', &mut line)?;
        Ok(line)
    }

    fn parse(&mut self, line: &[u8]) -> Result<(TaskId, Row), String> {
        let mut fields: Map<_, _> = serde_json::from_slice(line).map_err(|e| e.to_string())?;
        let task = fields.shift_remove("task").map(serde_json::from_value).transpose();
        let task = task.map_err(|cause| cause.to_string())?.unwrap_or_default();
        Ok((task, Row::from_fields(fields, &mut self.rules)?))
    }
}

impl Iterator for StoredRows {
    type Item = Result<(TaskId, Row), RunError>;

    fn next(&mut self) -> Option<Self::Item> {
        let line = match self.read_line() {
            Ok(line) if line.is_empty() => return None,
            Ok(line) => line,
            Err(cause) => return Some(Err(FileError::at(&self.path)(cause).into())),
        };
        self.line += 1;
        let row = self.parse(&line);
        Some(
            row.map_err(|cause| {
                RunError::refused(&self.path, format!("line {}: {cause}", self.line))
            }),
        )
    }
}

fn prefix(path: &Path, bytes: u64) -> io::Result<LogMark> {
    let mut reader = BufReader::with_capacity(BUFFER_BYTES, File::open(path)?.take(bytes));
    let mut mark = LogMark::default();
    loop {
        let block = reader.fill_buf()?;
        if block.is_empty() {
            return Ok(mark);
        }
        mark.extend(block);
        let length = block.len();
        reader.consume(length);
    }
}
