//! The file of `-o`. Only the end of the process gives it a name, so no command can pass a part off
//! as the whole: exit codes 0 and 1 give it its own, and any other a name that ends in `.partial`.

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, MutexGuard, PoisonError};

use crate::cli::status::note;
use cluesat::store::{AtomicFile, Compression, Compressor, FileError, partial_name};

/// Whether the file has something that is of use without the rest.
static IS_WORTH_KEEPING: AtomicBool = AtomicBool::new(false);

/// Shared, because a signal or the deadline may end the process from another thread.
fn pending() -> MutexGuard<'static, Option<(PathBuf, Compressor<AtomicFile>)>> {
    static PENDING: Mutex<Option<(PathBuf, Compressor<AtomicFile>)>> = Mutex::new(None);
    PENDING.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Starts the file, unless this run has done so.
pub fn open(path: &Path, compression: Compression) -> Result<(), FileError> {
    if pending().is_none() {
        let writer = compression.compress(AtomicFile::create(path)?);
        *pending() = Some((path.to_owned(), writer.map_err(FileError::at(path))?));
    }
    Ok(())
}

/// Writes all of `bytes` or fails, so that an end from another thread never cuts a line.
pub fn write(bytes: &[u8]) -> io::Result<()> {
    let written = match pending().as_mut() {
        Some((_, writer)) => writer.write_all(bytes),
        None => Err(io::Error::other("the file has been given up")),
    };
    // After a failed write, nothing says where the file ends.
    written.inspect_err(|_| drop(pending().take()))
}

pub fn mark_worth_keeping(path: &Path) {
    if !IS_WORTH_KEEPING.load(Ordering::SeqCst) && AtomicFile::can_replace(path) {
        IS_WORTH_KEEPING.store(true, Ordering::SeqCst);
    }
}

/// Gives the file its name if it is whole, and otherwise keeps what is worth keeping under another.
pub fn conclude(is_whole: bool) -> Result<(), FileError> {
    // The lock is held to the end, so that a second thread cannot exit halfway through.
    let mut pending = pending();
    let Some((path, writer)) = pending.take() else { return Ok(()) };
    let finish = || writer.finish().map_err(FileError::at(&path));
    if is_whole || !AtomicFile::can_replace(&path) {
        return finish()?.commit_durably();
    }
    if IS_WORTH_KEEPING.load(Ordering::SeqCst) {
        let file = finish()?;
        let partial = partial_name(file.path());
        file.commit_as(&partial)?;
        let (path, partial) = (path.display(), partial.display());
        note(format_args!("{path} was not written; the results so far are in {partial}"));
    }
    Ok(())
}

/// [`conclude`] for an exit that cannot wait for the command, which may be stuck in a write to a pipe.
pub fn rescue() {
    if IS_WORTH_KEEPING.load(Ordering::SeqCst)
        && let Err(error) = conclude(false)
    {
        note(format_args!("error: {error}"));
    }
}
