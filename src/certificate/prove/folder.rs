//! The folder that a certificate is written to.
//!
//! Files gather in a hidden folder inside it. An earlier certificate stays until the new one is
//! whole, and the manifest comes last, so no manifest ever names a file that is not there.

use std::fs::{self, File};
use std::io::{self, BufReader, BufWriter, Write};
use std::path::{Path, PathBuf};

use itertools::Itertools;
use tempfile::TempDir;

use super::super::drat::write_drat;
use super::super::formula::{CONSTRUCTION, Sought, USUAL_OPTIONS};
use super::super::manifest::{self, Manifest, Refutation, StoredClaim};
use super::CertifyOptions;
use super::trace::Proof;
use crate::encode::EncodeOptions;
use crate::store::{AtomicFile, FileError, FolderLock, file_names, sync_files, sync_folder};

const STEMS: [&str; 4] = ["none", "unique", "bound", "grids"];
const EXTENSIONS: [&str; 3] = ["cnf", "lrat", "drat"];

pub(super) struct StagingFolder {
    pub root: PathBuf,
    staging: TempDir,
    options: CertifyOptions,
    /// After `staging`, which has to go first for an unused folder to be empty.
    locks: Vec<FolderLock>,
}

/// The place for the files of one puzzle or grid.
pub(super) struct Subfolder<'a> {
    folder: &'a StagingFolder,
    name: String,
}

impl StagingFolder {
    pub fn create(root: &Path, options: &CertifyOptions) -> Result<Self, FileError> {
        let lock = FolderLock::acquire(root)?;
        earlier_subfolders(root)?;
        lock.remove_leftovers()?;
        let staging =
            tempfile::Builder::new().prefix(AtomicFile::TEMPORARY_PREFIX).tempdir_in(root);
        let staging = staging.map_err(FileError::at(root))?;
        Ok(Self { root: root.to_owned(), staging, options: options.clone(), locks: vec![lock] })
    }

    pub fn redirect(&mut self, root: &Path) -> Result<(), FileError> {
        self.locks.push(FolderLock::acquire(root)?);
        self.root = root.to_owned();
        Ok(())
    }

    pub fn subfolder(&self, number: u64) -> Subfolder<'_> {
        Subfolder { folder: self, name: format!("{number:06}") }
    }

    /// Replaces what the folder held by these claims and their files.
    pub fn commit(self, claims: Vec<StoredClaim>) -> Result<(), FileError> {
        let (format, version) = (manifest::FORMAT.to_owned(), manifest::VERSION);
        let options = Some(self.options.formulas).filter(|options| *options != USUAL_OPTIONS);
        let manifest = Manifest { format, version, construction: CONSTRUCTION, options, claims };
        let (staged, target) =
            (self.staging.path().join(manifest::FILE_NAME), self.root.join(manifest::FILE_NAME));
        write(&staged, |out| {
            serde_json::to_writer_pretty(&mut *out, &manifest)?;
            writeln!(out)
        })
        .map_err(FileError::at(&target))?;
        let mut subfolders = entries(self.staging.path())?;
        subfolders.retain(|(_, path)| *path != staged);
        let files = subfolders.iter().map(|(_, path)| entries(path)).flatten_ok();
        let files: Vec<_> = files.map_ok(|(_, path)| path).try_collect()?;
        sync_files(files.into_iter().chain([staged.clone()]))?;

        let earlier = earlier_subfolders(&self.root)?;
        let replace = || {
            if target.exists() {
                fs::remove_file(&target)?;
            }
            earlier.iter().try_for_each(fs::remove_dir_all)?;
            subfolders.iter().try_for_each(|(name, path)| fs::rename(path, self.root.join(name)))
        };
        replace().map_err(FileError::at(&self.root))?;
        sync_folder(&self.root)?;
        fs::rename(&staged, &target).map_err(FileError::at(&target))?;
        sync_folder(&self.root)
    }
}

impl Subfolder<'_> {
    /// How the certificate encodes puzzles.
    pub fn formulas(&self) -> &EncodeOptions {
        &self.folder.options.formulas
    }

    /// Writes a formula and its refutation, in place of any of the same `stem`.
    pub fn write(
        &self,
        stem: &str,
        sought: &Sought,
        proof: &Proof,
    ) -> Result<Refutation, FileError> {
        debug_assert!(STEMS.contains(&stem));
        let [cnf, lrat, drat] = EXTENSIONS.map(|ending| format!("{}/{stem}.{ending}", self.name));
        let drat = self.folder.options.drat.then_some(drat);
        let staged = |name: &str| self.folder.staging.path().join(name);
        let write_all = || {
            fs::create_dir_all(staged(&self.name))?;
            write(&staged(&cnf), |out| sought.write_dimacs(out))?;
            write(&staged(&lrat), |out| proof.write_lrat(out))?;
            drat.iter().try_for_each(|drat| {
                let lrat = BufReader::new(File::open(staged(&lrat))?);
                write(&staged(drat), |out| write_drat(lrat, out))
            })
        };
        write_all().map_err(FileError::at(&self.folder.root.join(&self.name)))?;
        Ok(Refutation { cnf, lrat, drat })
    }
}

fn write(path: &Path, fill: impl FnOnce(&mut BufWriter<File>) -> io::Result<()>) -> io::Result<()> {
    let mut out = BufWriter::with_capacity(1 << 16, File::create(path)?);
    fill(&mut out)?;
    out.flush()
}

fn entries(folder: &Path) -> Result<Vec<(String, PathBuf)>, FileError> {
    Ok(file_names(folder)?.into_iter().map(|name| (name.clone(), folder.join(name))).collect())
}

/// The subfolders of an earlier certificate. Anything else in the folder is not ours to replace.
fn earlier_subfolders(root: &Path) -> Result<Vec<PathBuf>, FileError> {
    let is_proof_file = |(name, path): &(String, PathBuf)| {
        let parts = name.split_once('.').filter(|_| path.is_file());
        parts.is_some_and(|(stem, ending)| STEMS.contains(&stem) && EXTENSIONS.contains(&ending))
    };
    let mut subfolders = Vec::new();
    for (name, path) in entries(root)? {
        let is_numbered = name.bytes().all(|byte| byte.is_ascii_digit());
        if is_numbered && path.is_dir() && entries(&path)?.iter().all(is_proof_file) {
            subfolders.push(path);
        } else if !is_manifest(&name, &path) {
            return Err(FileError::refused(
                root,
                format!(
                    "the folder holds {name}, which is no part of a certificate; name an empty or new one"
                ),
            ));
        }
    }
    Ok(subfolders)
}

fn is_manifest(name: &str, path: &Path) -> bool {
    let read = || {
        let text = fs::read(path).ok()?;
        serde_json::from_slice::<Manifest<serde::de::IgnoredAny>>(&text).ok()
    };
    name == manifest::FILE_NAME
        && path.is_file()
        && read().is_some_and(|manifest| manifest.format == manifest::FORMAT)
}
