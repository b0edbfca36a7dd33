//! Holds a manifest from reading it to replacing it, so that two updates never lose each other's work.

use std::fs::File;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::history::{self, History};
use super::{manifest, spare};
use crate::error::{Context, Error, ErrorKind, Result};
use crate::store::lock::{Flock, RenameLock, open_to_lock};
use crate::store::write::{Access, Properties, check_creatable, write_file};
use crate::store::{Input, Origin, through_links};
use crate::sys::{self, FileVersion, retry};
use crate::warning::Warning;

const PAUSE: Duration = Duration::from_millis(50);

/// A manifest that this run alone may replace. The lock is on the manifest itself, so it needs no other file and ends with the process.
pub(crate) struct Locked {
    pub path: PathBuf,
    /// What the user should know about the lock.
    pub warnings: Vec<Warning>,
    origin: Origin,
    file: File,
    version: FileVersion,
    history: Option<History>,
}

impl Locked {
    /// Locks the manifest that `path` stands for. If another process has it, `wait` says whether to wait or to fail.
    pub fn open(path: &Path, wait: bool) -> Result<Self> {
        let (path, origin) = &Origin::of_manifest(path)?;
        let target = through_links(path);
        let look = || {
            RenameLock::wait_out(&target)?;
            retry(|| path.metadata()).context(path, "cannot open the manifest")
        };
        if !retry_if_gone(look).map_err(|error| origin.explain_absence(error))?.is_file() {
            return Err(Error::usage("only a manifest in a regular file can be updated").about_file(path));
        }
        check_creatable(&target).context(&target, "cannot write")?;
        // A blocking lock would keep the manifest open, and on Windows and SMB fail the other's rename.
        loop {
            if let Some(locked) = retry_if_gone(|| Self::try_open(&target, origin))? {
                return Ok(locked);
            }
            if !wait {
                let busy = Error::like_io(io::ErrorKind::WouldBlock, "another update is under way");
                return Err(busy.about_file(&target));
            }
            std::thread::sleep(PAUSE);
        }
    }

    /// `None` if another process has the lock.
    fn try_open(path: &Path, named: &Origin) -> Result<Option<Self>> {
        loop {
            let cleared = RenameLock::wait_out(path)?;
            let file = open_to_lock(path).context(path, "cannot open the manifest")?;
            let flock = Flock::try_on(&file).context(path, "cannot lock the manifest")?;
            if flock == Flock::Busy {
                return Ok(None);
            }
            let version = sys::stat_file(&file).context(path, "cannot lock the manifest")?.version();
            let warnings = flock.warning(path).into_iter().collect();
            let (origin, history) = (named.at(path), History::of(path, &file)?);
            let locked = Self { path: path.to_owned(), warnings, origin, file, version, history };
            // Whoever held the lock may be about to put a new file in this one's place, or have done so.
            if !(cleared && RenameLock::exists(path)) && locked.is_current() {
                return Ok(Some(locked));
            }
        }
    }

    /// The input must be dropped before [`Self::replace`], since it keeps the manifest open.
    pub fn input(&self) -> Result<Input<'static>> {
        Input::from_file(self.file.try_clone().context(&self.path, "cannot read")?, self.origin.clone())
    }

    /// Has [`Self::replace`] leave the history empty.
    pub fn end_history(&mut self) {
        if let Some(history) = &mut self.history {
            history.length = 0;
            self.warnings.push(Warning::history_ended());
        }
    }

    /// Replaces the manifest with what `write` writes, and adds to the `warnings`. That of a directory is first
    /// copied to its history, and nothing leaves the history until the new one is in place.
    pub fn replace<T>(
        mut self,
        warnings: &mut Vec<Warning>,
        write: impl FnOnce(&mut dyn Write) -> Result<T>,
    ) -> Result<T> {
        warnings.append(&mut self.warnings);
        let path = self.path.clone();
        let old = Properties::of(&self.file).context(&path, "cannot read")?;
        let mut outdated = Vec::new();
        let (result, lost) = write_file(&path, Access::Like(&old), write, |new, name| {
            spare::before(new, &path, |new| {
                if let Some(history) = &self.history {
                    outdated = history.keep(&self.file)?;
                }
                manifest::replace(new, name, &path, || self.close_if_current()).map(drop)
            })
        })?;
        warnings.extend(lost);
        warnings.extend(
            outdated.iter().filter_map(|file| history::remove(file).err()).map(Warning::history_not_removed),
        );
        Ok(result)
    }

    /// Calls `keep_old`, and copies the manifest of `origin` to its spare. If another run has replaced the manifest
    /// meanwhile, that run has written the spare too, and nothing is done.
    pub fn renew_spare(origin: &Origin, keep_old: impl FnOnce() -> Result<()>) -> Result<()> {
        let Some((path, spare)) = origin.path().zip(origin.spare()) else { return Ok(()) };
        let locked = Self::open(path, true)?;
        if origin.is_unchanged() {
            keep_old()?;
            spare::copy(&locked.file, &spare)?;
        }
        Ok(())
    }

    fn close_if_current(self) -> Result<()> {
        if self.is_current() {
            return Ok(());
        }
        let message = "something else replaced the manifest during the update, so nothing was written";
        Err(Error::usage(message).about_file(&self.path))
    }

    fn is_current(&self) -> bool {
        sys::stat_path(&self.path).is_ok_and(|now| now.version() == self.version)
    }
}

/// On a share, the manifest may be gone for a moment while another run replaces it. Each `attempt`
/// starts by waiting for such a run.
fn retry_if_gone<T>(attempt: impl Fn() -> Result<T>) -> Result<T> {
    use io::ErrorKind::{NotFound, StaleNetworkFileHandle};
    match attempt() {
        Err(error) if matches!(error.kind(), ErrorKind::Io(NotFound | StaleNetworkFileHandle)) => attempt(),
        result => result,
    }
}
