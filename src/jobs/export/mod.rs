//! Puzzles to DIMACS files: one to any writer, or many to a folder with an index.

mod folder;
mod question;

use std::io::{self, Write};
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

use itertools::Itertools;
use sha2::{Digest, Sha256};

use self::folder::ExportFolder;
pub use self::question::{Asked, Forbid};
use super::observer::stop_if;
use super::{Chunk, JobError, Observer, Settings, Source, answer_chunks, unfit_record};
use crate::encode::{EncodeOptions, Encoder, FormulaSize, Projection, Question};
use crate::engine::{Engine, EngineError};
use crate::format::{ReadError, Record};
use crate::model::{Budget, Stopped};
use crate::store::{AtomicFile, Compression, FileError};

/// How puzzles become files.
///
/// ```
/// use std::ops::ControlFlow;
/// use cluesat::jobs::{self, Asked, Export, Exported, Settings};
/// use cluesat::model::{Puzzle, Rules};
/// use cluesat::store::Compression;
///
/// # let root = tempfile::tempdir()?;
/// # let folder = root.path().join("formulas");
/// let mut puzzles = jobs::puzzles([Puzzle::parse(&Rules::classic(4)?, "..1.3.....32....")?]);
/// let mut export = Export::default();
/// (export.question, export.compression) = (Asked::Unique, Compression::Xz);
/// let mut show = |written: Exported| {
///     println!("{} has {} clauses", written.path.display(), written.size.clauses);
///     ControlFlow::Continue(())
/// };
/// assert!(export.run(&mut puzzles, &folder, &Settings::default(), &mut show)?);
/// assert!(folder.join("000001.cnf.xz").exists());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Export {
    /// The choices that shape the clauses.
    pub options: EncodeOptions,
    /// What the formulas ask.
    pub question: Asked,
    /// Which solution is forbidden, if uniqueness is asked. [`Forbid::Stated`] needs records that were
    /// read with [their solutions](crate::format::ReadOptions::solutions).
    pub forbid: Forbid,
    /// Whether clauses leave out solutions that are symmetric to others. Not for uniqueness.
    pub break_symmetry: bool,
    /// The seed by which variables and clauses are permuted, if they are.
    pub shuffle: Option<u64>,
    /// How the header names the cell variables.
    pub projection: Projection,
    /// How each file is compressed.
    pub compression: Compression,
}

/// A formula that is in its folder.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Exported {
    /// The puzzle, as it was read.
    pub record: Record,
    /// The file.
    pub path: PathBuf,
    /// The size of the formula.
    pub size: FormulaSize,
    /// Whether uniqueness was asked, but the puzzle has no solution to forbid.
    pub is_unsolvable: bool,
    /// Whether the formula has a model, if that is known.
    pub is_satisfiable: Option<bool>,
    /// The SHA-256 of the file before compression, in hex.
    pub sha256: String,
}

type Written = Vec<Result<Exported, ReadError>>;

impl Export {
    /// Writes a whole formula, or gives `None` if the budget ends first.
    ///
    /// # Errors
    /// If a write fails.
    pub fn write(
        &self,
        encoder: &Encoder,
        out: impl Write,
        budget: &Budget,
    ) -> io::Result<Option<FormulaSize>> {
        self.write_hashed(encoder, out, budget, None)
    }

    fn write_hashed(
        &self,
        encoder: &Encoder,
        out: impl Write,
        budget: &Budget,
        hash: Option<&mut Sha256>,
    ) -> io::Result<Option<FormulaSize>> {
        let mut out = Watched { out: self.compression.compress(out)?, budget, hash };
        match encoder.write_dimacs(&mut out) {
            Err(_) if budget.is_spent() => Ok(None),
            written => written.and_then(|size| out.out.finish().map(|_| Some(size))),
        }
    }

    /// Writes `000001.cnf` and so on, and `index.json`. Tells whether every puzzle got its formula.
    ///
    /// An earlier export in the folder stays until this one is whole. Until then, and for good if it never
    /// is, the new files are in the subfolder `partial`, and the observer learns of them only at the end.
    ///
    /// # Errors
    /// If the folder is in use or holds files of these names from elsewhere, a write fails, or the job is
    /// stopped. The index then lists the formulas so far, and says that it is not complete.
    pub fn run(
        &self,
        source: &mut dyn Source,
        folder: &Path,
        settings: &Settings,
        observer: &mut dyn Observer<Exported>,
    ) -> Result<bool, JobError> {
        let settings = &settings.with_own_budget();
        settings.build_engine()?;
        let folder = ExportFolder::open(folder, self)?;
        let (mut done, mut has_faults) = (Vec::new(), false);
        let mut take = |written: Result<Exported, ReadError>| match written {
            Ok(exported) => {
                done.push(exported.clone());
                if folder.is_staged() { Ok(()) } else { stop_if(observer.result(exported)) }
            }
            Err(fault) => {
                has_faults = true;
                stop_if(observer.fault(&fault))
            }
        };
        let ended = answer_chunks(
            source,
            settings,
            || Ok(settings.build_engine()?),
            |engine, chunk, early| {
                self.write_chunk(engine.as_mut(), chunk, &folder, settings, early)
            },
            |written: Written| written.into_iter().try_for_each(&mut take),
        );
        let (is_whole, was_staged) = (ended.is_ok() && !has_faults, folder.is_staged());
        if let Some(kept) = folder.close(&mut done, is_whole)? {
            let kept = kept.display();
            observer.note(&format!("the earlier export stays; the formulas so far are in {kept}"));
        }
        if was_staged {
            let _ = done.into_iter().try_for_each(|exported| observer.result(exported));
        }
        ended.map(|()| is_whole)
    }

    fn write_chunk(
        &self,
        engine: &mut dyn Engine,
        Chunk { source, first, records, error }: Chunk,
        folder: &ExportFolder,
        settings: &Settings,
        early: &mut dyn FnMut(Written) -> ControlFlow<()>,
    ) -> Result<Written, JobError> {
        let mut written = Vec::new();
        let write_one = |(place, record): (u64, Record)| {
            settings.budget.check()?;
            let (encoder, is_satisfiable) = match self.prepare(engine, &record, &settings.budget) {
                Err(EngineError::Stopped) => return Err(Stopped.into()),
                Err(error) => {
                    written.push(Err(unfit_record(&source, &record, error)));
                    return Ok(());
                }
                Ok(prepared) => prepared,
            };
            let path = folder.path_for(place)?;
            let mut file = AtomicFile::create(&path)?;
            let mut hash = Sha256::new();
            let size = self.write_hashed(&encoder, &mut file, &settings.budget, Some(&mut hash));
            let size = size.map_err(FileError::at(&path))?.ok_or(Stopped)?;
            file.commit()?;
            let is_unsolvable = *encoder.question() == Question::UniqueOfUnsolvable;
            let sha256 = format!("{:02x}", hash.finalize().iter().format(""));
            written.push(Ok(Exported {
                record,
                path,
                size,
                is_unsolvable,
                is_satisfiable,
                sha256,
            }));
            Ok(())
        };
        if let Err(failure) = (first..).zip(records).try_for_each(write_one) {
            let _ = early(written);
            return Err(failure);
        }
        written.extend(error.map(Err));
        Ok(written)
    }
}

/// A writer that fails once the budget is spent, and may hash what passes.
struct Watched<'a, W> {
    out: W,
    budget: &'a Budget,
    hash: Option<&'a mut Sha256>,
}

impl<W: Write> Write for Watched<'_, W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.budget.check().map_err(io::Error::other)?;
        let written = self.out.write(bytes)?;
        self.hash.iter_mut().for_each(|hash| hash.update(&bytes[..written]));
        Ok(written)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.out.flush()
    }
}
