//! Writing files so that a failure never leaves half of one under its final name.

use std::fs::{self, File, OpenOptions, TryLockError};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use tempfile::TempPath;

/// A failed read or write, with the path that it concerned.
#[derive(Debug, thiserror::Error)]
#[error("{}: {cause}", path.display())]
#[non_exhaustive]
pub struct FileError {
    /// The file or folder.
    pub path: PathBuf,
    /// What went wrong.
    pub cause: io::Error,
}

impl FileError {
    /// A function for `map_err` that attaches `path`.
    pub fn at(path: &Path) -> impl Fn(io::Error) -> Self + '_ {
        move |cause| Self { path: path.to_owned(), cause }
    }
}

fn unfinished() -> MutexGuard<'static, Vec<PathBuf>> {
    static UNFINISHED: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());
    UNFINISHED.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Removes what every [`AtomicFile`] has not committed, for a process that exits without dropping them.
pub fn abandon_unfinished_files() {
    unfinished().drain(..).for_each(|path| drop(fs::remove_file(path)));
}

/// Whether a file of this name is one that this process is still writing.
pub(crate) fn is_being_written(name: &str) -> bool {
    unfinished().iter().any(|path| path.ends_with(name))
}

/// Keeps a path among the unfinished files while it lives.
struct Listed(PathBuf);

impl Listed {
    fn new(path: &Path) -> Self {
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
    writer: BufWriter<File>,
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
        // These lead to whatever the shell has opened, which may be a log that it is adding to.
        let streams = ["/dev/stdout", "/dev/stderr", "/dev/fd", "/proc/self/fd"];
        let is_stream = streams.iter().any(|stream| path.starts_with(stream));
        if is_stream || existing.as_ref().is_some_and(|metadata| !metadata.is_file()) {
            let file = OpenOptions::new().write(true).append(is_stream).open(path)?;
            return Ok(Self { writer: buffered(file), temporary: None, path: path.to_owned() });
        }
        // Write through a symbolic link instead of replacing it.
        let path = if path.is_symlink() { fs::canonicalize(path)? } else { path.to_owned() };
        let folder =
            path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
        // Opening the file ourselves gives it the usual permissions, not a temporary file's.
        let open = |path: &Path| OpenOptions::new().write(true).create_new(true).open(path);
        let (file, temporary) = tempfile::Builder::new()
            .prefix(Self::TEMPORARY_PREFIX)
            .make_in(folder, open)?
            .into_parts();
        if let Some(metadata) = existing {
            file.set_permissions(metadata.permissions())?;
        }
        let listed = Listed::new(&temporary);
        Ok(Self { writer: buffered(file), temporary: Some((temporary, listed)), path })
    }

    /// How the name of a file that is not yet committed begins.
    pub(crate) const TEMPORARY_PREFIX: &str = ".cluesat-partial-";

    /// The final name.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Puts the file under its final name.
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

    /// [`Self::commit`], after waiting for the disk, for files that must outlast a power cut.
    pub fn commit_durably(mut self) -> Result<(), FileError> {
        if self.temporary.is_some() {
            self.writer
                .flush()
                .and_then(|()| self.writer.get_ref().sync_data())
                .map_err(FileError::at(&self.path))?;
        }
        self.commit()
    }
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

/// Locks the log of a folder against other runs, or says that one of them has it.
pub fn lock(log: &File) -> Result<(), &'static str> {
    match log.try_lock() {
        Err(TryLockError::WouldBlock) => Err("another run is writing to this folder"),
        // Some network file systems have no locks, which is no reason to refuse them.
        Ok(()) | Err(TryLockError::Error(_)) => Ok(()),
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
