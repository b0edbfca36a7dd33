//! Keeps two runs from writing one file at once.

use std::fs::{File, OpenOptions, TryLockError};
use std::io;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use unicode_normalization::UnicodeNormalization;

use super::is_there;
use super::write::lock_name;
use crate::error::{Context, Error, Result};
use crate::sys::{self, Dir, FileType, retry};
use crate::text::shown;
use crate::warning::Warning;

/// A process that is still running holds the rename lock for far less than this.
const PATIENCE: Duration = Duration::from_secs(10);
const PAUSE: Duration = Duration::from_millis(10);

/// The outcome of taking the system's lock on an open file.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Flock {
    Taken,
    Busy,
    /// The file system has no locks, as NFS without its lock service.
    NotOffered,
}

impl Flock {
    pub fn try_on(file: &File) -> io::Result<Self> {
        retry(|| match sys::try_lock(file) {
            Ok(()) => Ok(Self::Taken),
            Err(TryLockError::WouldBlock) => Ok(Self::Busy),
            Err(TryLockError::Error(error)) if sys::is_unsupported(&error) => Ok(Self::NotOffered),
            Err(TryLockError::Error(error)) => Err(error),
        })
    }

    /// The warning to give if `manifest` could not be locked at all.
    pub fn warning(self, manifest: &Path) -> Option<Warning> {
        (self == Self::NotOffered).then(|| Warning::no_locks(shown(manifest)))
    }
}

/// On a share, a lock is simplest for a file that is open for writing. Nothing is written through this.
pub(super) fn open_to_lock(path: &Path) -> io::Result<File> {
    OpenOptions::new().read(true).write(true).open(path).or_else(|_| File::open(path))
}

/// Locks an empty file that only its owner can read, and makes it if need be. If another process has it, `wait`
/// says whether to wait or to fail.
pub(crate) fn lock_file(path: &Path, wait: bool) -> Result<File> {
    let created = Dir::open_parent(path).and_then(|(directory, name)| directory.create_file(&name, 0o600));
    let file = match created {
        Err(_) if is_there(path, FileType::File)? => open_to_lock(path),
        created => created,
    };
    let file = file.context(path, "cannot write")?;
    while Flock::try_on(&file).context(path, "cannot lock")? == Flock::Busy {
        if !wait {
            return Err(
                Error::like_io(io::ErrorKind::WouldBlock, "another run is writing here").about_file(path)
            );
        }
        std::thread::sleep(PAUSE);
    }
    Ok(file)
}

/// Lets one process at a time look at a manifest and rename a new one over it.
///
/// The lock on the manifest itself cannot do that, since the manifest must be closed for the rename.
/// This one is on an empty file beside it, which exists only for that moment.
pub(super) struct RenameLock {
    path: PathBuf,
    pub flock: Flock,
    is_removed: bool,
    _file: File,
}

impl RenameLock {
    /// Waits for the lock of `manifest`. The caller holds interrupts back, so the wait has a limit.
    pub fn take(manifest: &Path) -> Result<Self> {
        let (path, start) = (path_for(manifest), Instant::now());
        loop {
            let is_overdue = start.elapsed() > PATIENCE;
            match Self::try_take(&path, is_overdue) {
                Ok(Some(lock)) => return Ok(lock),
                Ok(None) if is_overdue => {
                    let message = format!("another process holds {}, so nothing was written", shown(&path));
                    return Err(Error::like_io(io::ErrorKind::TimedOut, message).about_file(manifest));
                }
                Err(error) if is_overdue || !may_be_from_removal(&error) => {
                    return Err(error).context(manifest, &format!("cannot lock {}", shown(&path)));
                }
                _ => std::thread::sleep(PAUSE),
            }
        }
    }

    /// Whether a process holds the lock of `manifest`, or was killed while it did.
    pub fn exists(manifest: &Path) -> bool {
        retry(|| path_for(manifest).symlink_metadata()).is_ok()
    }

    /// Waits for a rename that is under way, and removes a lock file that a killed process left.
    ///
    /// Returns `false` if that file cannot be removed, as another user's in `/tmp`.
    pub fn wait_out(manifest: &Path) -> Result<bool> {
        if !Self::exists(manifest) {
            return Ok(true);
        }
        let _held = sys::hold_interrupts();
        Ok(Self::take(manifest)?.remove_file())
    }

    fn try_take(path: &Path, is_overdue: bool) -> io::Result<Option<Self>> {
        let (directory, name) = Dir::open_parent(path)?;
        let (file, is_new) = match directory.create_file(&name, 0o666) {
            Err(error) if error.kind() == io::ErrorKind::AlreadyExists => {
                if !retry(|| path.symlink_metadata())?.is_file() {
                    return Err(error);
                }
                (open_to_lock(path)?, false)
            }
            created => (created?, true),
        };
        let flock = Flock::try_on(&file).inspect_err(|_| {
            if is_new {
                let _ = sys::remove_file(path);
            }
        })?;
        let is_ours = match flock {
            // Whoever held the lock before has removed the file, unless it was killed.
            Flock::Taken => sys::stat_file(&file)?.id == sys::stat_path(path)?.id,
            Flock::Busy => false,
            // Creating the file is the lock, and only time tells that its creator is dead.
            Flock::NotOffered => is_new || is_overdue,
        };
        Ok(is_ours.then(|| Self { path: path.to_owned(), flock, is_removed: false, _file: file }))
    }

    fn remove_file(&mut self) -> bool {
        // Only once: afterwards the name may be another process's lock.
        self.is_removed = self.is_removed || sys::remove_file(&self.path).is_ok();
        self.is_removed
    }
}

impl Drop for RenameLock {
    fn drop(&mut self) {
        self.remove_file();
    }
}

/// Whether `error` may just mean that the last holder is removing the lock file.
fn may_be_from_removal(error: &io::Error) -> bool {
    use io::ErrorKind::{NotFound, StaleNetworkFileHandle};
    matches!(error.kind(), NotFound | StaleNetworkFileHandle) || sys::is_in_use(error)
}

/// All spellings that a file system may take for one name have one lock file.
fn path_for(manifest: &Path) -> PathBuf {
    let name = manifest.file_name().unwrap_or_default().to_string_lossy();
    let folded: String = name.to_lowercase().nfd().collect();
    let hash = blake3::hash(folded.as_bytes());
    manifest.with_file_name(lock_name(u64::from_be_bytes(hash.as_bytes().as_chunks().0[0])))
}
