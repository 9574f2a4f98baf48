//! An experiment's folder: what it is of, and the append-only log of its runs.

use std::collections::{HashMap, HashSet};
use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};

use itertools::Itertools;
use serde_json::{Value, json};

use super::configuration::Formulas;
use super::plan::Plan;
use super::sets::{Origin, Set, fingerprint};
use super::{Report, Run};
use crate::format::header_line;
use crate::jobs::Shard;
use crate::store::{self, FileError, FolderLock, file_names, write_file, write_json};

const MANIFEST: &str = "experiment.json";
const LOG: &str = "runs.jsonl";
const VERSION: u32 = 1;

pub struct ExperimentFolder {
    lock: FolderLock,
    log: File,
}

/// All that has to be the same for runs to belong in one table.
fn manifest(plan: &Plan, shard: Shard) -> Value {
    let inputs = plan.sets.iter().map(|set| (&set.name, fingerprint(&set.puzzles)));
    let engines = plan.configurations.iter().map(|each| (&each.engine, each.version.clone()));
    let mut manifest = json!({
        "version": VERSION,
        "cluesat": env!("CARGO_PKG_VERSION"),
        "seed": plan.seed,
        "spec": plan.spec,
        "inputs": inputs.collect::<Value>(),
        "engines": engines.collect::<Value>(),
    });
    for formulas in plan.configurations.iter().filter_map(|each| each.formulas.as_ref()) {
        match formulas {
            Formulas::BuiltIn(_) => {}
            Formulas::Outside(own) => manifest["encoders"][&own.name] = json!(own.version),
            Formulas::Own(name, _) => manifest["encoders"][name] = json!("in process"),
        }
    }
    if shard != Shard::default() {
        manifest["shard"] = json!(shard);
    }
    manifest
}

/// The manifest of the experiment that a folder holds, if it holds one.
pub fn stored_manifest(folder: &Path) -> Result<Option<Value>, FileError> {
    let path = folder.join(MANIFEST);
    if !path.exists() {
        return Ok(None);
    }
    serde_json::from_slice(&store::read(&path)?)
        .map_err(|cause| FileError::refused(&path, format_args!("damaged: {cause}")))
}

fn check_manifest(folder: &Path, stored: &Value, wanted: &Value) -> Result<(), FileError> {
    // A later release opens the folder, and each run records the version that made it.
    let [stored, wanted] = [stored, wanted].map(|manifest| {
        let mut manifest = manifest.as_object().cloned().unwrap_or_default();
        manifest.shift_remove("cluesat");
        let engines = manifest.get_mut("engines").and_then(Value::as_object_mut);
        let is_ours = |version: &Value| version.as_str().is_some_and(|v| v.starts_with("cluesat "));
        engines.into_iter().for_each(|engines| engines.retain(|_, version| !is_ours(version)));
        Value::from(manifest)
    });
    difference(&stored, &wanted).map_or(Ok(()), |fields| {
        let field = fields.iter().rev().join(".");
        let cause = format!("the folder holds a different experiment: `{field}` differs");
        Err(FileError::refused(folder, cause))
    })
}

impl ExperimentFolder {
    /// Starts a folder, or reopens one of the same experiment and gives its runs.
    pub fn open(path: &Path, plan: &Plan) -> Result<(Self, Vec<Run>), FileError> {
        let (lock, manifest) = (FolderLock::acquire(path)?, manifest(plan, plan.shard));
        match stored_manifest(path)? {
            Some(stored) => check_manifest(path, &stored, &manifest)?,
            None if file_names(path)?.iter().all(|name| name.starts_with('.')) => {
                write_json(&path.join(MANIFEST), &manifest)?;
            }
            None => {
                return Err(FileError::refused(
                    path,
                    "the folder is not empty, and holds no experiment",
                ));
            }
        }
        let log_path = path.join(LOG);
        let log = File::options().append(true).create(true).open(&log_path);
        let log = log.map_err(FileError::at(&log_path))?;
        let (runs, whole) = read_log(&log_path)?;
        log.set_len(whole).map_err(FileError::at(&log_path))?;
        lock.remove_leftovers()?;
        if plan.sets.iter().any(|set| set.origin != Origin::File) {
            write_puzzles(&path.join("generated.txt"), &plan.sets)?;
        }
        Ok((Self { lock, log }, runs))
    }

    /// Stores a run at once, so that only the runs under way are lost with the process.
    pub fn append(&mut self, run: &Run) -> Result<(), FileError> {
        let line = format!("{}\n", json!(run));
        self.log.write_all(line.as_bytes()).map_err(FileError::at(&self.lock.folder().join(LOG)))
    }

    /// Writes the tables, the plots and the summary, and removes plots that no longer hold.
    pub fn finish(
        self,
        plan: &Plan,
        report: &Report,
        mut files: Vec<(String, String)>,
        note: &mut dyn FnMut(&str),
    ) -> Result<(), FileError> {
        let folder = self.lock.folder();
        self.log.sync_data().map_err(FileError::at(&folder.join(LOG)))?;
        if report.shard.is_none() {
            files.push(("table.md".into(), report.markdown()));
            // Version 1 left these names to its users. Ours always start with the same line.
            for (name, text) in [("table.csv", report.csv()), ("table.tex", report.latex())] {
                let (path, head) = (folder.join(name), text.lines().next().unwrap_or_default());
                if fs::read(&path).is_ok_and(|old| !old.starts_with(head.as_bytes())) {
                    note(&format!("{} is not cluesat's, so it stays as it is", path.display()));
                } else {
                    files.push((name.into(), text));
                }
            }
        }
        for (name, text) in &files {
            write_file(&folder.join(name), |file| file.write_all(text.as_bytes()))?;
        }
        let is_stale =
            |name: &&String| is_plot(name, &plan.sets) && files.iter().all(|file| file.0 != **name);
        for name in file_names(folder)?.iter().filter(is_stale).filter(|_| cfg!(feature = "plots"))
        {
            let path = folder.join(name);
            fs::remove_file(&path).map_err(FileError::at(&path))?;
        }
        write_json(&folder.join("summary.json"), report)
    }
}

/// Only the very names that an experiment gives, since users keep edited copies beside them.
fn is_plot(name: &str, sets: &[Set]) -> bool {
    let Some(stem) = name.strip_suffix(".svg") else { return false };
    let is_set =
        |name: &str| sets.iter().any(|set| set.series.as_ref().map_or(&set.name, |s| &s.0) == name);
    stem == "given"
        || stem.strip_prefix("cactus-").is_some_and(is_set)
        || stem.strip_prefix("scatter-").is_some_and(|number| number.parse::<u32>().is_ok())
}

/// Stores the generated puzzles, so that a run can be made again by hand.
fn write_puzzles(path: &Path, sets: &[Set]) -> Result<(), FileError> {
    write_file(path, |file| {
        for set in sets.iter().filter(|set| set.origin != Origin::File) {
            for (index, puzzle) in set.puzzles.iter().enumerate() {
                if index == 0 {
                    writeln!(file, "{}", header_line(puzzle.rules(), false))?;
                }
                writeln!(file, "{puzzle} # {} {}", set.name, index + 1)?;
            }
        }
        Ok(())
    })
}

/// The runs of all shards, in the order of the plan.
pub fn read_shards(folders: &[PathBuf], plan: &Plan) -> Result<Vec<Run>, FileError> {
    let (mut runs, mut seen, mut count) = (HashMap::new(), HashSet::new(), None);
    for folder in folders {
        let refuse = |cause: String| Err(FileError::refused(folder, cause));
        let Some(stored) = stored_manifest(folder)? else {
            return refuse("the folder holds no experiment".into());
        };
        let shard: Shard = serde_json::from_value(stored["shard"].clone()).unwrap_or_default();
        check_manifest(folder, &stored, &manifest(plan, shard))?;
        if *count.get_or_insert(shard.count()) != shard.count() {
            return refuse(format!("shard {shard} is of another number of shards than the first"));
        }
        if !seen.insert(shard.index()) {
            return refuse(format!("shard {shard} is doubled"));
        }
        runs.extend(read_log(&folder.join(LOG))?.0.into_iter().map(|run| (run.key.clone(), run)));
        let missing = plan.attempts(shard).filter(|run| !runs.contains_key(&run.key())).count();
        if missing > 0 {
            return refuse(format!("shard {shard} is not complete: {missing} runs are missing"));
        }
    }
    let count = count.unwrap_or(1);
    if let Some(index) = (0..count).find(|index| !seen.contains(index)) {
        let first = folders.first().map_or(Path::new("."), PathBuf::as_path);
        return Err(FileError::refused(first, format!("shard {index}/{count} is missing")));
    }
    Ok(plan.attempts(Shard::default()).filter_map(|run| runs.remove(&run.key())).collect())
}

/// The runs of the whole lines, and their length. A torn last line is left out.
fn read_log(path: &Path) -> Result<(Vec<Run>, u64), FileError> {
    let text = fs::read(path).map_err(FileError::at(path))?;
    let whole = text.iter().rposition(|&byte| byte == b'\n').map_or(0, |end| end + 1);
    let parse = |(number, line)| {
        serde_json::from_slice(line).map_err(|_| {
            let cause = format!("line {number} is damaged; delete it to make that run again");
            FileError::refused(path, cause)
        })
    };
    let lines = (1_u64..).zip(text[..whole].split_inclusive(|&byte| byte == b'\n'));
    Ok((lines.map(parse).try_collect()?, whole as u64))
}

/// The first field in which two values differ, innermost name first.
fn difference<'a>(stored: &'a Value, wanted: &'a Value) -> Option<Vec<&'a str>> {
    let (Some(a), Some(b)) = (stored.as_object(), wanted.as_object()) else {
        return (stored != wanted).then(Vec::new);
    };
    b.keys().chain(a.keys()).find_map(|key| {
        let mut fields = difference(&stored[key], &wanted[key])?;
        fields.push(key);
        Some(fields)
    })
}
