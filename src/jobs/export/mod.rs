//! Puzzles to DIMACS files: one to any writer, or many to a folder with an index.

mod folder;

use std::io::{self, Write};
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

use serde::Serialize;

use self::folder::ExportFolder;
use super::observer::stop_if;
use super::{Chunk, JobError, Observer, Settings, Source, answer_chunks, unfit_record};
use crate::encode::{EncodeOptions, Encoder, FormulaSize, Projection, Question};
use crate::engine::{Engine, EngineError, least_solution};
use crate::format::{ReadError, Record};
use crate::model::{Budget, Stopped, names};
use crate::store::{AtomicFile, Compression, FileError};

/// What each formula of an export asks.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, strum::EnumMessage)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Asked {
    /// Is there a solution?
    #[default]
    Solve,
    /// Is there a solution besides the least? Unsatisfiable exactly when the puzzle is unique.
    Unique,
}

names!(Asked parsed as "question" { Solve = "solve", Unique = "unique" });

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
}

type Written = Vec<Result<Exported, ReadError>>;

impl Export {
    /// The formula of one puzzle. To ask for uniqueness, `engine` first finds the least solution.
    ///
    /// # Errors
    /// If the engine fails or is stopped.
    pub fn encoder(
        &self,
        engine: &mut dyn Engine,
        record: &Record,
    ) -> Result<Encoder, EngineError> {
        let puzzle = &record.puzzle;
        let question = match self.question {
            Asked::Solve => Question::Solve,
            Asked::Unique => least_solution(engine, puzzle)?
                .map_or(Question::UniqueOfUnsolvable, Question::Unique),
        };
        let encoder = Encoder::new(puzzle, &self.options).asking(question);
        Ok(encoder.projecting(self.projection).written_in(record.alphabet))
    }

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
        let mut out = Budgeted { out: self.compression.compress(out)?, budget };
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
            let encoder = match self.encoder(engine, &record) {
                Err(EngineError::Stopped) => return Err(Stopped.into()),
                Err(error) => {
                    written.push(Err(unfit_record(&source, &record, error)));
                    return Ok(());
                }
                Ok(encoder) => encoder,
            };
            let path = folder.path_for(place)?;
            let mut file = AtomicFile::create(&path)?;
            let size = self.write(&encoder, &mut file, &settings.budget);
            let size = size.map_err(FileError::at(&path))?.ok_or(Stopped)?;
            file.commit()?;
            let is_unsolvable = *encoder.question() == Question::UniqueOfUnsolvable;
            written.push(Ok(Exported { record, path, size, is_unsolvable }));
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

/// A writer that fails once the budget is spent.
struct Budgeted<'a, W> {
    out: W,
    budget: &'a Budget,
}

impl<W: Write> Write for Budgeted<'_, W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.budget.check().map_err(io::Error::other)?;
        self.out.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.out.flush()
    }
}
