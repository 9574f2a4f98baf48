//! One run at a time in a folder, also on the shared file systems of clusters.
//!
//! Some of those have no locks, and some have locks that other machines do not see. So the claim is a
//! file that only one run can create, which names the holder's machine and process. A run that is
//! killed leaves it behind. On the same machine that shows at once. On another, it shows when the holder
//! has stopped touching the file for the length of the lease.

use std::fs::{self, File, TryLockError};
use std::io::{self, ErrorKind, Read, Seek, Write};
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use super::atomic::{Listed, is_being_written};
use super::folder::is_same_inode;
use super::{AtomicFile, FileError, create_folder};

pub(super) const LOCK_NAME: &str = ".cluesat-lock";
const RENEWAL: Duration = Duration::from_secs(5);
pub(super) const LEASE: Duration = Duration::from_secs(60);

/// How to ask the file system for a lock. Tests put one without locks in its place.
pub(super) type TryLock = fn(&File) -> Result<(), TryLockError>;

/// The sole right to write to a folder, until it is dropped.
pub struct FolderLock {
    folder: PathBuf,
    file: File,
    is_new: bool,
    renewer: Option<(Sender<()>, JoinHandle<()>)>,
    _listed: Listed,
}

impl FolderLock {
    /// Claims a folder, which is made if it is missing, or says that another run has it.
    /// A folder that was made here and is still empty at the end is removed again.
    pub fn acquire(folder: &Path) -> Result<Self, FileError> {
        Self::acquire_with(folder, File::try_lock)
    }

    pub(super) fn acquire_with(folder: &Path, try_lock: TryLock) -> Result<Self, FileError> {
        let is_new = !folder.exists();
        create_folder(folder)?;
        let path = folder.join(LOCK_NAME);
        let claimed = || {
            let file = claim(&path, try_lock)?;
            let renewer = Some(keep_renewing(file.try_clone()?)?);
            Ok(Self {
                folder: folder.to_owned(),
                file,
                is_new,
                renewer,
                _listed: Listed::new(&path),
            })
        };
        claimed().map_err(FileError::at(folder))
    }

    /// The folder.
    pub fn folder(&self) -> &Path {
        &self.folder
    }

    /// Removes the uncommitted files and folders that killed runs left here.
    pub fn remove_leftovers(&self) -> Result<(), FileError> {
        let at = FileError::at(&self.folder);
        for entry in fs::read_dir(&self.folder).map_err(&at)? {
            let entry = entry.map_err(&at)?;
            let (name, path) = (entry.file_name().to_string_lossy().into_owned(), entry.path());
            // This run's own output may be on its way into the folder.
            if name.starts_with(AtomicFile::TEMPORARY_PREFIX) && !is_being_written(&name) {
                let removed =
                    if path.is_dir() { fs::remove_dir_all(&path) } else { fs::remove_file(&path) };
                removed.map_err(FileError::at(&path))?;
            }
        }
        Ok(())
    }
}

impl Drop for FolderLock {
    fn drop(&mut self) {
        if let Some((stop, renewer)) = self.renewer.take() {
            drop(stop);
            let _ = renewer.join();
        }
        let _ = remove_if_same(&self.folder.join(LOCK_NAME), &self.file);
        if self.is_new {
            let _ = fs::remove_dir(&self.folder);
        }
    }
}

fn claim(path: &Path, try_lock: TryLock) -> io::Result<File> {
    loop {
        match File::create_new(path) {
            Ok(mut file) => {
                // Whoever has the lock now is only looking at the claim.
                while matches!(try_lock(&file), Err(TryLockError::WouldBlock)) {
                    thread::yield_now();
                }
                return sign(&mut file).map(|()| file).inspect_err(|_| drop(fs::remove_file(path)));
            }
            Err(cause) if cause.kind() != ErrorKind::AlreadyExists => return Err(cause),
            Err(_) => match remove_if_abandoned(path, try_lock) {
                Err(cause) if cause.kind() == ErrorKind::NotFound && !path.is_symlink() => {}
                removed => removed?,
            },
        }
    }
}

/// Writing, unlike setting a time, stamps the file by the file server's clock.
fn sign(file: &mut File) -> io::Result<()> {
    file.rewind()?;
    file.write_all(format!("{} {}\n", std::process::id(), host_name()).as_bytes())
}

fn keep_renewing(mut file: File) -> io::Result<(Sender<()>, JoinHandle<()>)> {
    let (stop, stopped) = mpsc::channel();
    let renew = move || {
        while stopped.recv_timeout(RENEWAL) == Err(RecvTimeoutError::Timeout) {
            let _ = sign(&mut file).and_then(|()| file.sync_data());
        }
    };
    Ok((stop, thread::Builder::new().spawn(renew)?))
}

/// Removes the claim of a run that is gone, and fails if its run may still be there.
fn remove_if_abandoned(path: &Path, try_lock: TryLock) -> io::Result<()> {
    let busy = |detail: &str| {
        let message = format!("another run is writing to this folder{detail}");
        Err(io::Error::new(ErrorKind::ResourceBusy, message))
    };
    let mut file = File::options().read(true).write(true).open(path)?;
    let has_locks = match try_lock(&file) {
        Err(TryLockError::WouldBlock) => return busy(""),
        locked => locked.is_ok(),
    };
    let mut claim = Vec::new();
    file.read_to_end(&mut claim)?;
    let claim = String::from_utf8_lossy(&claim);
    let (process, host) = claim.trim_end().split_once(' ').unwrap_or(("?", "?"));
    let is_gone = if host == host_name() {
        has_locks || !process.parse().is_ok_and(is_running)
    } else {
        file.metadata()?.modified()?.elapsed().is_ok_and(|silence| silence > LEASE)
    };
    if !is_gone {
        return busy(&format!(
            ", as process {process} on {host}. If it was killed, wait a minute or delete {LOCK_NAME}"
        ));
    }
    remove_if_same(path, &file)
}

/// Another run may have put its own claim under the name meanwhile.
fn remove_if_same(path: &Path, file: &File) -> io::Result<()> {
    if is_same_inode(&fs::metadata(path)?, &file.metadata()?) {
        fs::remove_file(path)
    } else {
        Ok(())
    }
}

#[cfg(unix)]
pub(super) fn host_name() -> String {
    let mut name = [0u8; 256];
    // SAFETY: the buffer is as long as the call is told.
    unsafe { libc::gethostname(name.as_mut_ptr().cast(), name.len()) };
    String::from_utf8_lossy(name.split(|&byte| byte == 0).next().unwrap_or_default()).into_owned()
}

#[cfg(unix)]
fn is_running(process: i32) -> bool {
    // SAFETY: signal 0 sends nothing, and only asks whether the process exists.
    let answer = unsafe { libc::kill(process, 0) };
    answer == 0 || io::Error::last_os_error().kind() == ErrorKind::PermissionDenied
}

#[cfg(not(unix))]
pub(super) fn host_name() -> String {
    std::env::var("COMPUTERNAME").unwrap_or_default()
}

#[cfg(not(unix))]
fn is_running(_: i32) -> bool {
    true
}
