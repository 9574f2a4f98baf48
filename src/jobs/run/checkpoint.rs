//! `checkpoint.json`: a moment of a search from which it can go on.

use std::fs;
use std::io::{self, Write};
use std::ops::Range;
use std::path::Path;

use itertools::Itertools;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use serde_json::value::RawValue;

use super::stored::{LOG_NAME, LogMark, StoredRows};
use super::{Tally, TaskId};
use crate::jobs::{JobError, Shard};
use crate::store::{FileError, write_file};

const NAME: &str = "checkpoint.json";
const PREVIOUS_NAME: &str = "checkpoint.previous.json";

/// A moment of a search from which it can go on.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Checkpoint {
    pub(in crate::jobs) search: Value,
    pub(in crate::jobs) shard: Shard,
    pub(in crate::jobs) seed: Option<u64>,
    pub(in crate::jobs) complete: bool,
    /// Every task before this one is done.
    pub(super) next_task: TaskId,
    /// Where that task goes on, if some of it is done.
    #[serde(default, skip_serializing_if = "Value::is_null")]
    pub(super) position: Value,
    pub(super) state: Value,
    pub(in crate::jobs) tally: Tally,
    pub(super) log: LogMark,
    /// The bytes of early rows that lie among the rows of `log`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) gap: Option<Range<u64>>,
}

#[derive(Deserialize)]
struct Versioned {
    version: u64,
}

#[derive(Serialize, Deserialize)]
struct Envelope<'a> {
    version: u64,
    /// Of the bytes of `checkpoint`, just as they stand.
    crc32: u32,
    #[serde(borrow)]
    checkpoint: &'a RawValue,
}

impl Checkpoint {
    /// The version of the result folder's format.
    pub const VERSION: u64 = 1;
    /// That of a checkpoint with a position or a gap. A reader that passed over those would double results.
    const WITHIN_A_TASK: u64 = 2;

    /// Reads the contents of a checkpoint file, or says what is wrong with them.
    pub fn parse(bytes: &[u8]) -> Result<Self, String> {
        let damaged = |cause: serde_json::Error| format!("damaged: {cause}");
        let Versioned { version } = serde_json::from_slice(bytes).map_err(damaged)?;
        if ![Self::VERSION, Self::WITHIN_A_TASK].contains(&version) {
            return Err(format!("format version {version} is unknown to this release"));
        }
        let envelope: Envelope = serde_json::from_slice(bytes).map_err(damaged)?;
        let text = envelope.checkpoint.get();
        let checkpoint = serde_json::from_str(text).map_err(damaged)?;
        if crc32fast::hash(text.as_bytes()) != envelope.crc32 {
            return Err("damaged: the checksum does not match".into());
        }
        Ok(checkpoint)
    }

    /// The folder's latest checkpoint. A kill in the middle of a save leaves only the one before.
    pub(in crate::jobs) fn load(folder: &Path) -> Result<Option<Self>, JobError> {
        for name in [NAME, PREVIOUS_NAME] {
            let path = folder.join(name);
            let bytes = match fs::read(&path) {
                Err(cause) if cause.kind() == io::ErrorKind::NotFound => continue,
                read => read.map_err(FileError::at(&path))?,
            };
            return Self::parse(&bytes).map(Some).map_err(|mut cause| {
                cause += ". Nothing was changed";
                if name == NAME && folder.join(PREVIOUS_NAME).exists() {
                    cause += &format!(". Move this file away to go on from {PREVIOUS_NAME}");
                }
                JobError::refused(&path, cause)
            });
        }
        Ok(None)
    }

    /// The rows of a complete search in its folder.
    pub(in crate::jobs) fn rows(&self, folder: &Path) -> Result<StoredRows, JobError> {
        let path = folder.join(LOG_NAME);
        self.log.check(&path, &(0..0))?;
        Ok(StoredRows::up_to(path, self.log))
    }

    pub(super) fn save(&self, folder: &Path) -> Result<(), FileError> {
        let path = folder.join(NAME);
        match fs::rename(&path, folder.join(PREVIOUS_NAME)) {
            Err(cause) if cause.kind() == io::ErrorKind::NotFound => {}
            renamed => renamed.map_err(FileError::at(&path))?,
        }
        write_file(&path, |file| {
            let checkpoint = &serde_json::value::to_raw_value(self)?;
            let crc32 = crc32fast::hash(checkpoint.get().as_bytes());
            let is_plain = self.position.is_null() && self.gap.is_none();
            let version = if is_plain { Self::VERSION } else { Self::WITHIN_A_TASK };
            let envelope = Envelope { version, crc32, checkpoint };
            serde_json::to_writer(&mut *file, &envelope)?;
            writeln!(file)
        })
    }

    /// How this checkpoint's search differs from another, in words. Shards are not compared.
    pub(in crate::jobs) fn difference(&self, search: &Value, seed: Option<u64>) -> Option<String> {
        let differs = |key: &str, own: &Value, other: &Value| {
            (own != other).then(|| format!("its {key} is {own}, not {other}"))
        };
        let keys = [&self.search, search].into_iter().filter_map(Value::as_object).flatten();
        let mut keys = keys.map(|(key, _)| key).unique();
        keys.find_map(|key| differs(key, &self.search[key], &search[key]))
            .or_else(|| differs("search", &self.search, search))
            .or_else(|| differs("seed", &self.seed.into(), &seed.or(self.seed).into()))
    }
}
