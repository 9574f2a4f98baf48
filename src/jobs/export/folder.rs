//! A folder of numbered formulas, and their index.
//!
//! The index is the folder's table of contents. It is emptied before the first formula is written or
//! replaced, and filled at the end, so it never describes a file that holds another puzzle.

use std::collections::HashSet;
use std::ffi::OsStr;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use serde::{Deserialize, Serialize};

use super::{Asked, Export, Exported};
use crate::encode::EncodeOptions;
use crate::model::{Puzzle, Rules};
use crate::store::{
    self, FileError, FolderLock, create_folder, file_names, sync_files, write_json,
};

const INDEX: &str = "index.json";
const FORMAT: &str = "cluesat formulas";
const VERSION: u32 = 1;
/// Where an export gathers while the folder holds an earlier one. A number follows if it is taken.
const STAGE: &str = "partial";

#[derive(Serialize)]
struct Index<'a> {
    format: &'a str,
    version: u32,
    /// Whether every puzzle of the input has its formula.
    complete: bool,
    /// Whether the folder is a stage, which the next export to the one above it replaces.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    staged: bool,
    question: Asked,
    options: EncodeOptions,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    break_symmetry: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    shuffle: Option<u64>,
    formulas: Vec<Entry<'a>>,
}

#[derive(Serialize)]
struct Entry<'a> {
    file: &'a str,
    puzzle: &'a Puzzle,
    #[serde(skip_serializing_if = "Option::is_none")]
    rules: Option<&'a Rules>,
    #[serde(skip_serializing_if = "Option::is_none")]
    name: Option<&'a str>,
    line: u64,
    variables: u32,
    clauses: u64,
    sha256: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    status: Option<&'static str>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    unsolvable: bool,
}

impl<'a> Entry<'a> {
    fn of(exported: &'a Exported) -> Self {
        let Exported { record, size, .. } = exported;
        Self {
            file: file_name(exported),
            puzzle: &record.puzzle,
            rules: Some(record.puzzle.rules()).filter(|rules| !rules.is_default()),
            name: record.name.as_deref(),
            line: record.line,
            variables: size.variables,
            clauses: size.clauses,
            sha256: &exported.sha256,
            status: exported
                .is_satisfiable
                .map(|is| if is { "satisfiable" } else { "unsatisfiable" }),
            unsolvable: exported.is_unsolvable,
        }
    }
}

fn file_name(exported: &Exported) -> &str {
    exported.path.file_name().and_then(OsStr::to_str).expect("formulas are named by number")
}

pub(super) struct ExportFolder<'a> {
    export: &'a Export,
    lock: FolderLock,
    /// The folder itself, or its stage.
    target: PathBuf,
    has_begun: Mutex<bool>,
}

impl<'a> ExportFolder<'a> {
    pub fn open(root: &Path, export: &'a Export) -> Result<Self, FileError> {
        let lock = FolderLock::acquire(root)?;
        let mut target = root.to_owned();
        if !earlier_formulas(root)?.is_empty() {
            let name =
                |number| if number == 1 { STAGE.into() } else { format!("{STAGE}.{number}") };
            let is_free = |stage: &PathBuf| {
                stage.symlink_metadata().is_err()
                    || stamp(stage).is_ok_and(|it| it.is_some_and(|it| it.staged))
            };
            target =
                (1..).map(|n: u64| root.join(name(n))).find(is_free).expect("some name is free");
        }
        lock.remove_leftovers()?;
        Ok(Self { export, lock, target, has_begun: Mutex::new(false) })
    }

    pub fn is_staged(&self) -> bool {
        self.target != self.lock.folder()
    }

    /// Where the formula at a place of the input goes. Until the first call, the folder is as it was.
    pub fn path_for(&self, place: u64) -> Result<PathBuf, FileError> {
        let mut has_begun = self.has_begun.lock().expect("no worker panics");
        if !*has_begun {
            create_folder(&self.target)?;
            self.write_index(&self.target, &[], false)?;
            *has_begun = true;
        }
        Ok(self.target.join(format!("{:06}.cnf{}", place + 1, self.export.compression.suffix())))
    }

    /// Writes the index, and moves a whole export to its place. Gives the stage if the formulas stay there.
    pub fn close(
        self,
        done: &mut [Exported],
        is_whole: bool,
    ) -> Result<Option<PathBuf>, FileError> {
        if !*self.has_begun.lock().expect("no worker panics") {
            return Ok(None);
        }
        let root = self.lock.folder();
        if !(is_whole && self.is_staged()) {
            self.settle(&self.target, done, is_whole)?;
            return Ok(self.is_staged().then_some(self.target));
        }
        self.write_index(root, &[], false)?;
        for exported in done.iter_mut() {
            let path = root.join(file_name(exported));
            fs::rename(&exported.path, &path).map_err(FileError::at(&path))?;
            exported.path = path;
        }
        self.settle(root, done, true)?;
        remove(&self.target, earlier_formulas(&self.target)?.into_iter().chain([INDEX.into()]))?;
        // It stays if someone has put a file of their own in it.
        let _ = fs::remove_dir(&self.target);
        Ok(None)
    }

    /// Makes a folder hold just these formulas, on the disk, before its index vouches for them.
    fn settle(&self, folder: &Path, done: &[Exported], is_whole: bool) -> Result<(), FileError> {
        let listed: HashSet<&str> = done.iter().map(file_name).collect();
        let formulas = earlier_formulas(folder)?.into_iter();
        remove(folder, formulas.filter(|name| !listed.contains(name.as_str())))?;
        sync_files(done.iter().map(|exported| exported.path.clone()))?;
        self.write_index(folder, done, is_whole)
    }

    fn write_index(
        &self,
        folder: &Path,
        done: &[Exported],
        complete: bool,
    ) -> Result<(), FileError> {
        let Export { question, options, break_symmetry, shuffle, .. } = *self.export;
        let formulas = done.iter().map(Entry::of).collect();
        let index = Index {
            format: FORMAT,
            version: VERSION,
            complete,
            staged: folder != self.lock.folder(),
            question,
            options,
            break_symmetry,
            shuffle,
            formulas,
        };
        write_json(&folder.join(INDEX), &index)
    }
}

fn remove(folder: &Path, names: impl Iterator<Item = String>) -> Result<(), FileError> {
    let mut paths = names.map(|name| folder.join(name));
    paths.try_for_each(|path| fs::remove_file(&path).map_err(FileError::at(&path)))
}

#[derive(Deserialize)]
struct Stamp {
    format: String,
    version: u32,
    #[serde(default)]
    staged: bool,
}

/// What a folder's index says of itself, if an export wrote it.
fn stamp(folder: &Path) -> Result<Option<Stamp>, FileError> {
    let stamp = serde_json::from_slice::<Stamp>(&store::read(&folder.join(INDEX))?);
    Ok(stamp.ok().filter(|stamp| stamp.format == FORMAT && stamp.version == VERSION))
}

/// The formulas of an earlier export. Files of such names that no export made are not ours to replace.
fn earlier_formulas(folder: &Path) -> Result<Vec<String>, FileError> {
    let mut formulas = file_names(folder)?;
    formulas.retain(|name| is_formula_name(name));
    let is_ours =
        if folder.join(INDEX).exists() { stamp(folder)?.is_some() } else { formulas.is_empty() };
    let cause =
        format!("the folder has an {INDEX} or numbered formulas that `encode` did not write");
    if is_ours { Ok(formulas) } else { Err(FileError::refused(folder, cause)) }
}

fn is_formula_name(name: &str) -> bool {
    name.split_once('.').is_some_and(|(number, ending)| {
        ["cnf", "cnf.gz", "cnf.xz"].contains(&ending)
            && number.len() >= 6
            && number.bytes().all(|byte| byte.is_ascii_digit())
    })
}
