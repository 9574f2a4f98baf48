//! Folders: making their names last, listing them, and telling whether two paths are one file.

use std::fs::{self, File};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use itertools::Itertools;

use super::FileError;

/// How the names of locks and of uncommitted files begin.
const SCRATCH_PREFIX: &str = ".cluesat-";

/// The folder that names `path`.
pub(super) fn parent(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// Waits until the disk has the folder's names, so that a power cut cannot undo a rename.
pub fn sync_folder(folder: &Path) -> Result<(), FileError> {
    use ErrorKind::{InvalidInput, PermissionDenied, Unsupported};
    match File::open(folder).and_then(|folder| folder.sync_all()) {
        // Some file systems cannot sync a folder, and a folder may be writable but not readable.
        Err(cause) if matches!(cause.kind(), InvalidInput | Unsupported | PermissionDenied) => {
            Ok(())
        }
        synced => synced.map_err(FileError::at(folder)),
    }
}

/// Waits until the disk has these files, and the names of the folders that hold them.
pub fn sync_files(paths: impl IntoIterator<Item = PathBuf>) -> Result<(), FileError> {
    let (paths, mut folders) = (Vec::from_iter(paths), Vec::new());
    #[cfg(target_os = "linux")]
    if paths.len() > FEW_FILES {
        return sync_file_systems(&paths);
    }
    for path in paths {
        let file = File::options().read(true).write(cfg!(windows)).open(&path);
        file.and_then(|file| file.sync_data()).map_err(FileError::at(&path))?;
        folders.push(parent(&path).to_owned());
        folders.dedup();
    }
    folders.iter().unique().try_for_each(|folder| sync_folder(folder))
}

/// Each sync of a file waits for the disk, so past this many one sync of everything is quicker.
#[cfg(target_os = "linux")]
const FEW_FILES: usize = 32;

#[cfg(target_os = "linux")]
fn sync_file_systems(paths: &[PathBuf]) -> Result<(), FileError> {
    use std::os::fd::AsRawFd;
    use std::os::unix::fs::MetadataExt;

    let device = |path: &&PathBuf| fs::metadata(path).map(|metadata| metadata.dev()).ok();
    paths.iter().unique_by(device).try_for_each(|path| {
        let file = File::open(path).map_err(FileError::at(path))?;
        // SAFETY: the descriptor is open, and the call takes nothing else.
        let has_failed = unsafe { libc::syncfs(file.as_raw_fd()) } != 0;
        if has_failed { Err(FileError::at(path)(io::Error::last_os_error())) } else { Ok(()) }
    })
}

/// Makes a folder and any that are missing above it, so that they outlast a power cut.
pub fn create_folder(folder: &Path) -> Result<(), FileError> {
    if folder.is_file() {
        return Err(FileError::refused(folder, "this is a file, but the results need a folder"));
    }
    let is_missing = |folder: &&Path| !folder.as_os_str().is_empty() && !folder.exists();
    let missing = folder.ancestors().take_while(is_missing).collect_vec();
    fs::create_dir_all(folder).map_err(FileError::at(folder))?;
    missing.into_iter().try_for_each(|made| sync_folder(parent(made)))
}

/// The names in a folder, in order, without locks and uncommitted files. A missing folder has none.
pub fn file_names(folder: &Path) -> Result<Vec<String>, FileError> {
    let name = |entry: fs::DirEntry| entry.file_name().to_string_lossy().into_owned();
    let names: io::Result<Vec<_>> = match fs::read_dir(folder) {
        Err(cause) if cause.kind() == ErrorKind::NotFound => Ok(Vec::new()),
        listing => listing.and_then(|listing| listing.map_ok(name).collect()),
    };
    let names = names.map_err(FileError::at(folder))?.into_iter();
    Ok(names.filter(|name| !name.starts_with(SCRATCH_PREFIX)).sorted().collect())
}

/// A free name beside a file or folder for results that are not whole: `NAME.partial`, or else
/// `NAME.2.partial` and so on. An earlier one may hold more, or be the run's input, so it stays.
pub fn partial_name(path: &Path) -> PathBuf {
    let named =
        path.file_name().map_or_else(|| path.canonicalize(), |_| Ok(path.components().collect()));
    let path = named.unwrap_or_else(|_| path.to_owned());
    let name = |number: u64| {
        let mut name = path.as_os_str().to_owned();
        name.push(if number == 1 { ".partial".into() } else { format!(".{number}.partial") });
        PathBuf::from(name)
    };
    (1..).map(name).find(|name| name.symlink_metadata().is_err()).expect("some name is free")
}

/// Whether two paths lead to one file or folder, or will once it is made.
pub fn is_same_file(a: &Path, b: &Path) -> bool {
    #[cfg(unix)]
    if let (Ok(a), Ok(b)) = (fs::metadata(a), fs::metadata(b)) {
        return is_same_inode(&a, &b);
    }
    match (a.canonicalize(), b.canonicalize()) {
        (Ok(a), Ok(b)) => a == b,
        (Err(_), Err(_)) => {
            a.file_name().is_some()
                && a.file_name() == b.file_name()
                && is_same_file(parent(a), parent(b))
        }
        _ => false,
    }
}

#[cfg(unix)]
pub(super) fn is_same_inode(a: &fs::Metadata, b: &fs::Metadata) -> bool {
    use std::os::unix::fs::MetadataExt;
    (a.dev(), a.ino()) == (b.dev(), b.ino())
}

#[cfg(not(unix))]
pub(super) fn is_same_inode(a: &fs::Metadata, b: &fs::Metadata) -> bool {
    a.created().ok() == b.created().ok()
}
