//! Holds a manifest from reading it to replacing it, so that two updates never lose each other's work.

use std::fs::{File, OpenOptions, TryLockError};
use std::path::{Path, PathBuf};

use super::atomic::{Existing, try_writing, write_file};
use super::place::through_links;
use super::{Input, Origin};
use crate::error::{Context, Error, ErrorKind, Result};
use crate::sys::{self, Stat};

/// The lock is on the manifest itself, so it needs no other file and ends with the process.
pub(crate) struct Locked {
    pub path: PathBuf,
    /// What the user should know about the lock.
    pub warnings: Vec<String>,
    file: File,
    stat: Stat,
}

impl Locked {
    /// Locks the manifest at `path`. If another process has it, `wait` says whether to wait or to fail.
    pub fn open(path: &Path, wait: bool) -> Result<Self> {
        if !path.metadata().context(path, "cannot open the manifest")?.is_file() {
            return Err(Error::usage("only a manifest in a regular file can be updated").about_file(path));
        }
        let path = through_links(path);
        try_writing(&path).context(&path, "cannot write")?;
        loop {
            // NFS locks only what is open for writing. Nothing is written through this.
            let file = OpenOptions::new().read(true).write(true).open(&path).or_else(|_| File::open(&path));
            let file = file.context(&path, "cannot open the manifest")?;
            let locked = match file.try_lock() {
                Err(TryLockError::WouldBlock) if wait => file.lock(),
                Err(TryLockError::WouldBlock) => {
                    let busy = ErrorKind::Io(std::io::ErrorKind::WouldBlock);
                    return Err(Error::new(busy, "another update is under way").about_file(&path));
                }
                locked => locked.map_err(Into::into),
            };
            let stat =
                locked.and_then(|()| sys::stat_file(&file)).context(&path, "cannot lock the manifest")?;
            let locked = Self { path: path.clone(), warnings: Vec::new(), file, stat };
            // Whoever held the lock may have put a new file in this one's place.
            if locked.is_current() {
                return Ok(locked);
            }
        }
    }

    pub fn input(&self) -> Result<Input<'static>> {
        Input::from_file(self.file.try_clone().context(&self.path, "cannot read")?, Origin::file(&self.path))
    }

    /// Replaces the manifest with what `write` writes.
    pub fn replace<T>(self, write: impl FnOnce(&mut File) -> Result<T>) -> Result<T> {
        let old = self.file.metadata().context(&self.path, "cannot read")?;
        write_file(&self.path, Existing::Replace(&old), |file| {
            let result = write(file)?;
            if !self.is_current() {
                return Err(Error::usage(
                    "something else replaced the manifest during the update, so nothing was written",
                ));
            }
            Ok(result)
        })
    }

    fn is_current(&self) -> bool {
        let state = |stat: &Stat| (stat.id, stat.size, stat.modified);
        sys::stat_path(&self.path).is_ok_and(|now| state(&now) == state(&self.stat))
    }
}
