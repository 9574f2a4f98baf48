use std::fs::{self, File, TryLockError};
use std::io::{self, Read, Write};
use std::time::SystemTime;

use super::lock::{LEASE, LOCK_NAME, TryLock, host_name};
use super::*;

const NO_LOCKS: TryLock = |_| Err(TryLockError::Error(io::ErrorKind::Unsupported.into()));
const FILE_SYSTEMS: [TryLock; 2] = [File::try_lock, NO_LOCKS];

#[test]
fn a_folder_serves_one_run_at_a_time_with_locks_or_without() {
    for try_lock in FILE_SYSTEMS {
        let root = tempfile::tempdir().unwrap();
        let folder = root.path().join("a/b");
        let first = FolderLock::acquire_with(&folder, try_lock).unwrap();
        let refusal = FolderLock::acquire_with(&folder, try_lock).err().unwrap();
        assert!(refusal.to_string().contains("another run is writing"), "{refusal}");
        assert!(file_names(&folder).unwrap().is_empty());
        drop(first);
        assert!(!folder.exists());
        FolderLock::acquire_with(&folder, try_lock).unwrap();
    }
}

#[test]
#[cfg(unix)]
fn the_claim_of_a_killed_run_lapses_at_once_here_and_after_the_lease_elsewhere() {
    for try_lock in FILE_SYSTEMS {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join(LOCK_NAME);
        let is_free = || FolderLock::acquire_with(folder.path(), try_lock).is_ok();
        fs::write(&path, format!("{} {}\n", i32::MAX, host_name())).unwrap();
        assert!(is_free());
        fs::write(&path, "1 another-node\n").unwrap();
        assert!(!is_free());
        File::open(&path).unwrap().set_modified(SystemTime::now() - 2 * LEASE).unwrap();
        assert!(is_free() && !path.exists());
    }
}

#[test]
fn leftovers_go_but_a_file_on_its_way_stays() {
    let folder = tempfile::tempdir().unwrap();
    let leftover = folder.path().join(format!("{}old", AtomicFile::TEMPORARY_PREFIX));
    fs::write(&leftover, "").unwrap();
    let file = AtomicFile::create(&folder.path().join("list.txt")).unwrap();
    FolderLock::acquire(folder.path()).unwrap().remove_leftovers().unwrap();
    file.commit_durably().unwrap();
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
    assert_eq!(file_names(folder.path()).unwrap(), ["list.txt"]);
}

#[test]
fn compressed_data_reads_back_and_no_cut_of_it_passes_for_the_whole() {
    let unpack = |bytes: &[u8]| {
        let mut text = Vec::new();
        decompress(bytes)?.read_to_end(&mut text).map(|_| text)
    };
    for compression in [Compression::Gzip, Compression::Xz] {
        for text in [&b""[..], b"p cnf 2 1\n1 -2 0\n"] {
            let mut writer = compression.compress(Vec::new()).unwrap();
            writer.write_all(text).unwrap();
            let packed = writer.finish().unwrap();
            assert_eq!(unpack(&packed).unwrap(), text);
            assert_eq!(unpack(&packed.repeat(2)).unwrap(), text.repeat(2));
            for cut in 2..packed.len() {
                let error = unpack(&packed[..cut]).unwrap_err().to_string();
                assert!(error.contains("damaged or cut off"), "{compression:?} at {cut}: {error}");
            }
        }
    }
    assert_eq!(unpack(b"1").unwrap(), b"1");
}

#[test]
#[cfg(unix)]
fn one_file_is_known_under_any_of_its_names() {
    let folder = tempfile::tempdir().unwrap();
    let at = |name: &str| folder.path().join(name);
    fs::write(at("a"), "").unwrap();
    fs::write(at("b"), "").unwrap();
    fs::hard_link(at("a"), at("hard")).unwrap();
    std::os::unix::fs::symlink("a", at("soft")).unwrap();
    std::os::unix::fs::symlink(".", at("here")).unwrap();
    assert!(["hard", "soft", "here/a"].iter().all(|name| is_same_file(&at("a"), &at(name))));
    assert!(is_same_file(&at("new/c"), &at("here/new/c")));
    assert!(["b", "c"].iter().all(|name| !is_same_file(&at("a"), &at(name))));
}
