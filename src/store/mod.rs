//! Files that appear whole or not at all, folders that serve one run at a time, and compression.
//!
//! ```
//! use std::io::{Read, Write};
//! use cluesat::store::{self, Compression, FolderLock, Stream};
//!
//! # let root = tempfile::tempdir()?;
//! # let folder = root.path().join("results");
//! let lock = FolderLock::acquire(&folder)?;
//! assert!(FolderLock::acquire(&folder).is_err());
//!
//! let path = lock.folder().join("tiny.cnf.xz");
//! store::write_file(&path, |file| {
//!     let mut packed = Compression::of_path(&path).compress(file)?;
//!     packed.write_all(b"p cnf 0 0\n")?;
//!     packed.finish().map(drop)
//! })?;
//!
//! let mut text = String::new();
//! store::decompress(Stream::open(&path)?)?.read_to_string(&mut text)?;
//! assert_eq!(text, "p cnf 0 0\n");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod atomic;
mod compression;
mod folder;
mod lock;
mod stream;
mod text;

use std::io;
use std::path::{Path, PathBuf};

pub(crate) use atomic::is_being_written;
pub use atomic::{AtomicFile, abandon_unfinished_files, write_file, write_json};
pub use compression::{Compression, Compressor, decompress};
pub use folder::{create_folder, file_names, is_same_file, partial_name, sync_files, sync_folder};
pub use lock::FolderLock;
pub use stream::{Stream, longest_wait, read};
pub(crate) use text::Text;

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

    /// An error about what a file or folder holds.
    pub fn refused(path: &Path, cause: impl ToString) -> Self {
        Self::at(path)(io::Error::other(cause.to_string()))
    }
}

#[cfg(test)]
mod tests;
