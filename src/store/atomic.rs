//! Writing files so that a failure never leaves half of one under its final name.

use std::fs::{self, OpenOptions};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use tempfile::TempPath;

use super::folder::{parent, sync_folder};
use super::{FileError, Stream};

fn unfinished() -> MutexGuard<'static, Vec<PathBuf>> {
    static UNFINISHED: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());
    UNFINISHED.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Removes every uncommitted [`AtomicFile`] and frees every [`FolderLock`](super::FolderLock), for a
/// process that exits without dropping them.
pub fn abandon_unfinished_files() {
    unfinished().drain(..).for_each(|path| drop(fs::remove_file(path)));
}

/// Whether a file of this name is one that this process is still writing.
pub(crate) fn is_being_written(name: &str) -> bool {
    unfinished().iter().any(|path| path.ends_with(name))
}

/// Keeps a path among the unfinished files while it lives.
pub(super) struct Listed(PathBuf);

impl Listed {
    pub(super) fn new(path: &Path) -> Self {
        unfinished().push(path.to_owned());
        Self(path.to_owned())
    }
}

impl Drop for Listed {
    fn drop(&mut self) {
        unfinished().retain(|path| *path != self.0);
    }
}

/// A buffered file that gets its name only from [`Self::commit`]. Dropped before that, it leaves nothing.
///
/// A device, a pipe or a stream such as `/dev/stdout` cannot be replaced, so it is written directly.
pub struct AtomicFile {
    writer: BufWriter<Stream>,
    temporary: Option<(TempPath, Listed)>,
    path: PathBuf,
}

impl AtomicFile {
    /// Starts a file that will replace `path`.
    pub fn create(path: &Path) -> Result<Self, FileError> {
        Self::open(path).map_err(FileError::at(path))
    }

    fn open(path: &Path) -> io::Result<Self> {
        let buffered = |file| BufWriter::with_capacity(1 << 16, file);
        let existing = fs::metadata(path).ok();
        if !Self::can_replace(path) {
            let file =
                Stream::open_with(OpenOptions::new().write(true).append(is_inherited(path)), path)?;
            return Ok(Self { writer: buffered(file), temporary: None, path: path.to_owned() });
        }
        // Write through a symbolic link instead of replacing it.
        let path = if path.is_symlink() { fs::canonicalize(path)? } else { path.to_owned() };
        // Opening the file ourselves gives it the usual permissions, not a temporary file's.
        let open = |path: &Path| OpenOptions::new().write(true).create_new(true).open(path);
        let (file, temporary) = tempfile::Builder::new()
            .prefix(Self::TEMPORARY_PREFIX)
            .make_in(parent(&path), open)?
            .into_parts();
        if let Some(metadata) = existing {
            file.set_permissions(metadata.permissions())?;
        }
        let listed = Listed::new(&temporary);
        Ok(Self { writer: buffered(file.into()), temporary: Some((temporary, listed)), path })
    }

    /// How the name of a file that is not yet committed begins.
    pub(crate) const TEMPORARY_PREFIX: &str = ".cluesat-partial-";

    /// The final name.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Whether `path` is a regular file or nothing yet, so that it is not written directly.
    pub fn can_replace(path: &Path) -> bool {
        !is_inherited(path) && fs::metadata(path).map_or(true, |metadata| metadata.is_file())
    }

    /// Puts the file under its final name, without waiting for the disk. That suits one of many files
    /// if [`sync_files`](super::sync_files) follows before anything vouches for them.
    pub fn commit(mut self) -> Result<(), FileError> {
        let at = FileError::at(&self.path);
        self.writer.flush().map_err(&at)?;
        match self.temporary {
            Some((temporary, _)) => {
                temporary.persist(&self.path).map_err(|failure| at(failure.error))
            }
            None => Ok(()),
        }
    }

    /// [`Self::commit`], so that both the content and the name outlast a power cut.
    pub fn commit_durably(mut self) -> Result<(), FileError> {
        if self.temporary.is_none() {
            return self.commit();
        }
        let synced = self.writer.flush().and_then(|()| self.writer.get_ref().sync());
        synced.map_err(FileError::at(&self.path))?;
        let folder = parent(&self.path).to_owned();
        self.commit()?;
        sync_folder(&folder)
    }

    /// Keeps what was written under another name in the same folder, and leaves the final name alone.
    pub fn commit_as(mut self, path: &Path) -> Result<(), FileError> {
        self.path = path.to_owned();
        self.commit_durably()
    }
}

/// Whether a path leads to whatever the shell has opened, which may be a log that it is adding to.
fn is_inherited(path: &Path) -> bool {
    let streams = ["/dev/stdout", "/dev/stderr", "/dev/fd", "/proc/self/fd"];
    streams.iter().any(|stream| path.starts_with(stream))
}

impl Write for AtomicFile {
    #[inline]
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.writer.write(bytes)
    }

    #[inline]
    fn write_all(&mut self, bytes: &[u8]) -> io::Result<()> {
        self.writer.write_all(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.writer.flush()
    }
}

/// Writes a whole file durably through an [`AtomicFile`].
pub fn write_file(
    path: &Path,
    write: impl FnOnce(&mut AtomicFile) -> io::Result<()>,
) -> Result<(), FileError> {
    let mut file = AtomicFile::create(path)?;
    write(&mut file).map_err(FileError::at(path))?;
    file.commit_durably()
}

/// [`write_file`] for a JSON document, indented.
pub fn write_json(path: &Path, value: &impl serde::Serialize) -> Result<(), FileError> {
    write_file(path, |file| {
        serde_json::to_writer_pretty(&mut *file, value)?;
        writeln!(file)
    })
}
