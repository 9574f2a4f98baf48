//! An experiment's folder: what it is of, and the append-only log of its runs.

use std::fs::{self, File, OpenOptions};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use super::configuration::Configuration;
use super::record::Record;
use super::sets::{Origin, Set, fingerprint};
use super::spec::Spec;
use crate::cli::status::Failure;
use cluesat::format::header_line;
use cluesat::store::{self, FileError, write_file};

const MANIFEST: &str = "experiment.json";
const LOG: &str = "runs.jsonl";
const VERSION: u32 = 1;

pub struct Folder {
    path: PathBuf,
    /// Locked against other runs.
    log: File,
}

/// All that has to be the same for runs to belong in one table.
pub fn manifest(spec: &Spec, seed: u64, sets: &[Set], configurations: &[Configuration]) -> Value {
    let inputs = sets.iter().map(|set| (set.name.clone(), fingerprint(&set.puzzles).into()));
    let versions = configurations.iter().map(|c| (c.engine.clone(), c.version.clone().into()));
    json!({
        "version": VERSION,
        "cluesat": env!("CARGO_PKG_VERSION"),
        "seed": seed,
        "spec": spec,
        "inputs": Value::Object(inputs.collect()),
        "engines": Value::Object(versions.collect()),
    })
}

/// The manifest of the experiment that a folder holds, if it holds one.
pub fn stored_manifest(folder: &Path) -> Result<Option<Value>, Failure> {
    let path = folder.join(MANIFEST);
    match fs::read(&path) {
        Err(cause) if cause.kind() == io::ErrorKind::NotFound => Ok(None),
        text => serde_json::from_slice(&text.map_err(FileError::at(&path))?)
            .map_err(|cause| refused(&path, format_args!("damaged: {cause}"))),
    }
}

impl Folder {
    /// Starts a folder, or reopens one of the same experiment and gives its runs.
    pub fn open(path: &Path, manifest: &Value) -> Result<(Self, Vec<Record>), Failure> {
        match stored_manifest(path)? {
            Some(stored) => {
                if let Some(field) = difference(&stored, manifest) {
                    let cause =
                        format!("the folder holds a different experiment: `{field}` differs");
                    return Err(refused(path, cause));
                }
            }
            None => {
                fs::create_dir_all(path).map_err(FileError::at(path))?;
                let mut entries = fs::read_dir(path).map_err(FileError::at(path))?.flatten();
                if entries.any(|entry| !entry.file_name().as_encoded_bytes().starts_with(b".")) {
                    return Err(refused(path, "the folder is not empty, and holds no experiment"));
                }
                write_file(&path.join(MANIFEST), |file| writeln!(file, "{manifest:#}"))?;
            }
        }
        let log_path = path.join(LOG);
        let log = OpenOptions::new().read(true).append(true).create(true).open(&log_path);
        let mut log = log.map_err(FileError::at(&log_path))?;
        store::lock(&log).map_err(|cause| refused(path, cause))?;
        let records = read_log(&mut log, &log_path)?;
        Ok((Self { path: path.to_owned(), log }, records))
    }

    /// Stores a run at once, so that only the runs under way are lost with the process.
    pub fn append(&mut self, record: &Record) -> Result<(), FileError> {
        let line = format!("{}\n", json!(record));
        self.log.write_all(line.as_bytes()).map_err(FileError::at(&self.path.join(LOG)))
    }

    pub fn write(&self, name: &str, text: &str) -> Result<(), FileError> {
        write_file(&self.path.join(name), |file| file.write_all(text.as_bytes()))
    }

    /// Stores the generated puzzles, so that a run can be made again by hand.
    pub fn write_puzzles(&self, sets: &[Set]) -> Result<(), FileError> {
        write_file(&self.path.join("generated.txt"), |file| {
            for set in sets.iter().filter(|set| set.origin != Origin::File) {
                for (index, puzzle) in set.puzzles.iter().enumerate() {
                    if index == 0 {
                        let header = header_line(puzzle.rules(), false);
                        writeln!(file, "{header}")?;
                    }
                    writeln!(file, "{puzzle} # {} {}", set.name, index + 1)?;
                }
            }
            Ok(())
        })
    }
}

/// Reads the whole lines, and cuts off a torn last one.
fn read_log(log: &mut File, path: &Path) -> Result<Vec<Record>, Failure> {
    let mut text = Vec::new();
    log.read_to_end(&mut text).map_err(FileError::at(path))?;
    let whole = text.iter().rposition(|&byte| byte == b'\n').map_or(0, |end| end + 1);
    let mut records = Vec::new();
    for line in text[..whole].split_inclusive(|&byte| byte == b'\n') {
        records.push(serde_json::from_slice(line).map_err(|_| {
            let number = records.len() + 1;
            refused(
                path,
                format_args!("line {number} is damaged; delete it to make that run again"),
            )
        })?);
    }
    log.set_len(whole as u64).map_err(FileError::at(path))?;
    Ok(records)
}

/// The first field in which two values differ.
fn difference(stored: &Value, wanted: &Value) -> Option<String> {
    let mut fields = wanted.as_object().into_iter().flatten();
    let (key, value) = fields.find(|(key, value)| stored.get(key) != Some(value))?;
    Some(match stored.get(key).and_then(|stored| difference(stored, value)) {
        Some(inner) => format!("{key}.{inner}"),
        None => key.clone(),
    })
}

fn refused(path: &Path, cause: impl std::fmt::Display) -> Failure {
    Failure::error(format_args!("{}: {cause}", path.display()))
}
