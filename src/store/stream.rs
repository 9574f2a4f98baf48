//! Files that may keep a thread waiting: a FIFO, a terminal, standard input.
//!
//! A thread that waits cannot look at its budget. So waits are recorded here, and a program that has a
//! deadline watches [`longest_wait`].

use std::fs::{File, OpenOptions};
use std::io::{self, BufRead, Read, Write};
use std::path::Path;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use super::FileError;

fn waits() -> MutexGuard<'static, Vec<Instant>> {
    static STARTS: Mutex<Vec<Instant>> = Mutex::new(Vec::new());
    STARTS.lock().unwrap_or_else(PoisonError::into_inner)
}

/// For how long some thread has now been waiting on a [`Stream`] that is not a regular file.
pub fn longest_wait() -> Duration {
    waits().first().map_or(Duration::ZERO, Instant::elapsed)
}

fn recorded<T>(may_wait: bool, call: impl FnOnce() -> T) -> T {
    if !may_wait {
        return call();
    }
    let start = Instant::now();
    waits().push(start);
    let outcome = call();
    let mut waits = waits();
    if let Some(place) = waits.iter().position(|other| *other == start) {
        waits.remove(place);
    }
    outcome
}

/// An open file or standard input, whose waits [`longest_wait`] sees. Every file that a user names is
/// opened as one. It has no buffer.
pub struct Stream {
    /// None for standard input.
    file: Option<File>,
    may_wait: bool,
}

impl Stream {
    /// Opens a file for reading.
    pub fn open(path: &Path) -> Result<Self, FileError> {
        Self::open_with(OpenOptions::new().read(true), path).map_err(FileError::at(path))
    }

    /// Standard input.
    pub fn stdin() -> Self {
        Self { file: None, may_wait: true }
    }

    /// Waits until standard input has something or has ended, and tells which. It takes nothing away.
    pub fn is_stdin_empty() -> bool {
        recorded(true, || io::stdin().lock().fill_buf().is_ok_and(<[u8]>::is_empty))
    }

    pub(super) fn open_with(options: &OpenOptions, path: &Path) -> io::Result<Self> {
        let may_wait = !path.is_file();
        Ok(Self { file: Some(recorded(may_wait, || options.open(path))?), may_wait })
    }

    pub(super) fn sync(&self) -> io::Result<()> {
        self.file.iter().try_for_each(File::sync_data)
    }
}

/// A regular file.
impl From<File> for Stream {
    fn from(file: File) -> Self {
        Self { file: Some(file), may_wait: false }
    }
}

impl Read for Stream {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        recorded(self.may_wait, || match &mut self.file {
            Some(file) => file.read(buffer),
            None => io::stdin().read(buffer),
        })
    }
}

impl Write for Stream {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let file = self.file.as_mut().ok_or(io::ErrorKind::Unsupported)?;
        recorded(self.may_wait, || file.write(bytes))
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// All of a file, through a [`Stream`] and [`decompress`](super::decompress).
pub fn read(path: &Path) -> Result<Vec<u8>, FileError> {
    let mut bytes = Vec::new();
    let read =
        super::decompress(Stream::open(path)?).and_then(|mut all| all.read_to_end(&mut bytes));
    read.map_err(FileError::at(path))?;
    Ok(bytes)
}
