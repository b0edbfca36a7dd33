//! Writes a file so that a crash at any moment leaves the old one or the new one, whole.

use std::fs::{File, Metadata};
use std::io::{self, Read, Seek};
use std::path::Path;

use super::flock::Flock;
use super::place::directory_of;
use super::rename::{rename_new, rename_over};
use super::rename_lock::RenameLock;
use super::temporary::Temporary;
use crate::error::{Error, Result};
use crate::sys::{self, HeldInterrupts, Version};
use crate::text::shown;

/// Who may use a new file.
#[derive(Clone, Copy)]
pub(crate) enum Access<'a> {
    /// This mode, less the umask.
    Mode(u32),
    /// The permissions and owner of the file that it replaces.
    Like(&'a Metadata),
}

/// A file that is written, synced and closed, and lies under a temporary name beside its `path`.
pub(crate) struct Staged<'a> {
    path: &'a Path,
    temporary: Temporary,
    /// Last, so that interrupts wait until the temporary name is gone.
    _held: HeldInterrupts,
}

impl<'a> Staged<'a> {
    /// Has `write` fill a new file, which is meant for `path`.
    pub fn write<T>(
        path: &'a Path,
        access: Access,
        write: impl FnOnce(&mut File) -> Result<T>,
    ) -> Result<(Self, T)> {
        let staged = match sys::create_unnamed(directory_of(path), access.initial_mode()) {
            Some(file) => Self::write_unnamed(path, access, file, write),
            None => Self::write_named(path, access, write),
        };
        staged.map_err(|error| error.about_file(path))
    }

    /// The file has no name while it is written, so that nothing is left whatever ends the process.
    fn write_unnamed<T>(
        path: &'a Path,
        access: Access,
        mut file: File,
        write: impl FnOnce(&mut File) -> Result<T>,
    ) -> Result<(Self, T)> {
        let result = fill(&mut file, access, write)?;
        let held = sys::hold_interrupts();
        let Ok((temporary, ())) = Temporary::beside(path, |name| sys::give_name(&file, name)) else {
            #[cfg_attr(windows, allow(clippy::drop_non_drop))]
            drop(held);
            let copy = |named: &mut File| {
                file.rewind().and_then(|()| io::copy(&mut file, named)).map_err(Error::cannot_write)
            };
            return Ok((Self::write_named(path, access, copy)?.0, result));
        };
        let staged = Self { path, temporary, _held: held };
        sys::close(file).map_err(Error::cannot_write)?;
        Ok((staged, result))
    }

    fn write_named<T>(
        path: &'a Path,
        access: Access,
        write: impl FnOnce(&mut File) -> Result<T>,
    ) -> Result<(Self, T)> {
        let held = sys::hold_interrupts();
        let create = |name: &Path| sys::create_new(name, access.initial_mode());
        let (temporary, mut file) = Temporary::beside(path, create).map_err(Error::cannot_write)?;
        let staged = Self { path, temporary, _held: held };
        let filled = fill(&mut file, access, write);
        let closed = sys::close(file).map_err(Error::cannot_write);
        filled.and_then(|result| closed.map(|()| (staged, result)))
    }

    /// Gives a key or a list its name, which must be free. If that fails it is removed: nothing uses it yet.
    pub fn create(self) -> Result<()> {
        rename_new(self.temporary.path(), self.path)
            .map_err(|error| Error::cannot_write(error).about_file(self.path))?;
        self.finish()
    }

    /// Gives a manifest its name, which must be free.
    pub(super) fn create_manifest(self) -> Result<()> {
        match rename_new(self.temporary.path(), self.path) {
            Ok(()) => self.finish(),
            Err(error) => Err(self.keep_after(error)),
        }
    }

    /// Puts a manifest in the place of the old one, if `last_look` agrees. No other run replaces the
    /// old one between the two. `last_look` must leave it closed.
    pub(super) fn replace_manifest(self, last_look: impl FnOnce() -> Result<()>) -> Result<Flock> {
        let lock = RenameLock::take(self.path).map_err(|error| error.about_file(self.path))?;
        last_look()?;
        let old = sys::stat_path(self.path).ok().map(|stat| stat.version());
        let renamed = rename_over(self.temporary.path(), self.path);
        let is_old_left = renamed.is_err() && old.is_some() && readable_version(self.path) == old;
        let flock = lock.flock;
        drop(lock);
        match renamed {
            Ok(()) => self.finish().map(|()| flock),
            Err(error) if is_old_left => {
                Err(Error::io("the old manifest stays, since it cannot be replaced", error)
                    .about_file(self.path))
            }
            Err(error) => Err(self.keep_after(error)),
        }
    }

    /// Puts a journal or a list in the place of the old one.
    pub(super) fn replace(self) -> Result<()> {
        rename_over(self.temporary.path(), self.path)
            .map_err(|error| Error::cannot_write(error).about_file(self.path))?;
        self.finish()
    }

    /// Keeps the new manifest after a failed rename, since it may be the only one.
    fn keep_after(mut self, error: io::Error) -> Error {
        self.temporary.keep();
        let kept = self.temporary.path();
        let operation = match sys::stat_path(kept) {
            Ok(_) => format!("the new manifest is in {}, which cannot be renamed", shown(kept)),
            Err(_) => format!("the new manifest is here or in {}, after a failed rename", shown(kept)),
        };
        Error::io(operation, error).about_file(self.path)
    }

    fn finish(mut self) -> Result<()> {
        self.temporary.keep();
        sys::sync_directory(directory_of(self.path)).map_err(|error| {
            Error::io("the new file is in place, but its directory cannot be synced", error)
                .about_file(self.path)
        })
    }
}

impl Access<'_> {
    fn initial_mode(self) -> u32 {
        match self {
            Self::Mode(mode) => mode,
            Self::Like(_) => 0o600,
        }
    }
}

fn fill<T>(file: &mut File, access: Access, write: impl FnOnce(&mut File) -> Result<T>) -> Result<T> {
    if let Access::Like(old) = access {
        sys::copy_permissions(file, old).map_err(Error::cannot_write)?;
    }
    let result = write(file)?;
    sys::sync(file).map_err(Error::cannot_write)?;
    Ok(result)
}

/// `None` if the file is empty or gone. A cached `stat` could still show one that a server is removing.
fn readable_version(path: &Path) -> Option<Version> {
    let mut file = File::open(path).ok()?;
    file.read_exact(&mut [0]).ok()?;
    Some(sys::stat_file(&file).ok()?.version())
}
