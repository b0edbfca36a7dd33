//! A new file or link in an open directory, which is removed unless it gets its final name.

use std::fs::{File, TryLockError};
use std::io;
use std::sync::Arc;

use super::Properties;
use super::names::{is_from_repair, temporary_name};
use super::rename::{self, FileUse};
use crate::error::cause;
use crate::sys::{self, Dir, FileType, Follow, Stat};
use crate::text::escape;

/// Who may use a new file.
#[derive(Clone, Copy)]
pub(crate) enum Access<'a> {
    /// This mode, less the umask.
    Mode(u16),
    /// Only its owner, until it is written and [gets these](Properties::apply) from the file that it replaces.
    Like(&'a Properties),
}

/// The steps are: create, write to [`Self::file`], [`Self::sync`], [`Self::close`], rename, and sync the
/// directory. Until it is closed, the file has no name where the system allows, so a kill leaves nothing.
pub(crate) struct PendingFile {
    directory: Arc<Dir>,
    purpose: FileUse,
    /// `None` for a link, and once the file is closed.
    file: Option<File>,
    /// The name to remove on drop.
    temporary: Option<Vec<u8>>,
}

impl PendingFile {
    pub fn create(directory: &Arc<Dir>, purpose: FileUse, access: Access) -> io::Result<Self> {
        Self::create_with(directory, purpose, access, true)
    }

    /// Without `try_unnamed`, the file has a temporary name from the start.
    pub fn create_with(
        dir: &Arc<Dir>,
        purpose: FileUse,
        access: Access,
        try_unnamed: bool,
    ) -> io::Result<Self> {
        let mode = if let Access::Mode(mode) = access { mode } else { 0o600 };
        let (file, temporary) = match try_unnamed.then(|| sys::create_unnamed(dir, mode)).flatten() {
            Some(file) => (file, None),
            None => {
                let name = temporary_name(purpose)?;
                (dir.create_file(&name, mode)?, Some(name))
            }
        };
        // The lock tells other runs that the file is not a leftover. On Windows, one on its content would keep
        // out our own direct reads, which have other handles.
        let _ = if cfg!(windows) { sys::try_lock(&file) } else { file.try_lock() };
        // Some flags work only on an empty file. A failure comes up again with the other properties.
        if let Access::Like(old) = access {
            let _ = sys::set_flags(&file, old.flags);
        }
        Ok(Self { directory: dir.clone(), purpose, file: Some(file), temporary })
    }

    /// Makes a symbolic link. The inner result says whether it got the `owner`.
    pub fn link(
        directory: &Arc<Dir>,
        purpose: FileUse,
        target: &[u8],
        owner: Option<(u32, u32)>,
    ) -> io::Result<(Self, io::Result<()>)> {
        let new = Self::named(directory, purpose, |name| directory.create_link(name, target))?;
        let owned = owner.map_or(Ok(()), |owner| directory.set_link_owner(new.name(), owner));
        Ok((new, owned))
    }

    /// Makes another name for what is `name` in `from`.
    pub fn hard_link(directory: &Arc<Dir>, purpose: FileUse, from: &Dir, name: &[u8]) -> io::Result<Self> {
        Self::named(directory, purpose, |temporary| from.hard_link(name, directory, temporary))
    }

    /// Has `make` put something at a temporary name.
    fn named(
        dir: &Arc<Dir>,
        purpose: FileUse,
        make: impl FnOnce(&[u8]) -> io::Result<()>,
    ) -> io::Result<Self> {
        let name = temporary_name(purpose)?;
        make(&name).map(|()| Self { directory: dir.clone(), purpose, file: None, temporary: Some(name) })
    }

    pub fn set_link_time(&self, time: sys::Time) -> io::Result<()> {
        self.directory.set_link_time(self.name(), time)
    }

    /// The state of what has the temporary name.
    pub fn stat(&self) -> io::Result<Stat> {
        self.directory.stat(self.name(), Follow::No)
    }

    /// The file, open for writing and reading.
    pub fn file(&self) -> &File {
        self.file.as_ref().expect("the file is not closed yet")
    }

    pub fn sync(&self) -> io::Result<()> {
        sys::sync(self.file())
    }

    /// Gives the file a temporary name if it has none, and closes it. A share may report a full disk only now.
    pub fn close(&mut self) -> io::Result<()> {
        self.ensure_named()?;
        self.file.take().map_or(Ok(()), sys::close)
    }

    /// Takes a name that must be free. After `AlreadyExists`, another can be tried.
    pub fn rename_new(&mut self, name: &[u8]) -> io::Result<()> {
        self.close()?;
        rename::rename_new(&self.directory, self.name(), name, self.purpose).map(|()| self.keep())
    }

    /// Takes the place of what is at `name`. If this fails, that may be gone.
    pub fn rename_over(&mut self, name: &[u8]) -> io::Result<()> {
        self.close()?;
        rename::rename_over(&self.directory, self.name(), name, self.purpose).map(|()| self.keep())
    }

    /// Takes the place of what is at `name`, if `is_old` recognises that, and says whether it did.
    ///
    /// The two names are exchanged, so that a file that came at the last moment can be put back. Where the file
    /// system cannot do that, this is [`Self::rename_over`].
    pub fn replace_if(&mut self, name: &[u8], is_old: impl Fn(&Stat) -> bool) -> io::Result<bool> {
        self.close()?;
        let (new, temporary) = (self.stat()?, self.name().to_vec());
        match self.directory.exchange(&temporary, name) {
            Err(error) if sys::is_unsupported(&error) => return self.rename_over(name).map(|()| true),
            Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(false),
            exchanged => exchanged?,
        }
        self.check_taken(is_old, |taken| {
            taken.directory.exchange(&temporary, name)?;
            // Yet another file may have replaced the new one by then. The latest gets the name.
            if taken.stat()?.id == new.id { Ok(()) } else { taken.rename_over(name) }
        })
    }

    /// Removes what is at `name`, if `is_old` recognises that, and says whether it did.
    pub fn remove_if(directory: &Arc<Dir>, name: &[u8], is_old: impl Fn(&Stat) -> bool) -> io::Result<bool> {
        let take = |temporary: &[u8]| rename::rename_new(directory, name, temporary, FileUse::Repair);
        Self::named(directory, FileUse::Repair, take)?.check_taken(is_old, |taken| taken.rename_new(name))
    }

    /// Looks at the file that was just moved to the temporary name. If it is not the expected old one, it is
    /// `put_back`, and never removed.
    fn check_taken(
        &mut self,
        is_old: impl Fn(&Stat) -> bool,
        put_back: impl FnOnce(&mut Self) -> io::Result<()>,
    ) -> io::Result<bool> {
        match self.stat() {
            Ok(taken) if is_old(&taken) => Ok(true),
            // Some file systems take an exchange for a plain rename.
            Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(true),
            _ => put_back(self).map(|()| false).map_err(|error| self.set_aside(&error)),
        }
    }

    /// Gives the file a name that no run takes for a leftover, and returns an error that says so.
    fn set_aside(&mut self, error: &io::Error) -> io::Error {
        let temporary = self.temporary.take().unwrap_or_default();
        let lasting = [b"saved", &temporary[..]].concat();
        let name = if self.directory.rename_over(&temporary, &lasting).is_ok() { lasting } else { temporary };
        let (name, cause) = (escape(&name), cause(error));
        io::Error::other(format!("what was saved meanwhile is now {name}, and cannot be put back: {cause}"))
    }

    /// Leaves the file under the name that it has now.
    pub fn keep(&mut self) {
        self.temporary = None;
    }

    /// The temporary name. It is empty while the file has none.
    pub(in crate::store) fn name(&self) -> &[u8] {
        self.temporary.as_deref().unwrap_or_default()
    }

    pub(super) fn ensure_named(&mut self) -> io::Result<()> {
        if let (Some(file), None) = (&self.file, &self.temporary) {
            let name = temporary_name(self.purpose)?;
            sys::give_name(file, &self.directory, &name)?;
            self.temporary = Some(name);
        }
        Ok(())
    }

    /// Removes the temporary name. Some shares refuse that while the file is open; drop then tries again.
    pub(super) fn unlink(&mut self) {
        self.temporary.take_if(|name| self.directory.remove(name).is_ok());
    }

    /// Removes `name` if a killed repair has left it, and says whether it did.
    pub fn remove_leftover(directory: &Dir, name: &[u8]) -> bool {
        let is_in_use = |file: File| matches!(file.try_lock_shared(), Err(TryLockError::WouldBlock));
        let is_leftover = match directory.stat(name, Follow::No).map(|stat| stat.file_type) {
            _ if !is_from_repair(name) => false,
            Ok(FileType::File) => !directory.open_file(name, Follow::No).is_ok_and(is_in_use),
            other => matches!(other, Ok(FileType::Link)),
        };
        is_leftover && directory.remove(name).is_ok()
    }
}

impl Drop for PendingFile {
    fn drop(&mut self) {
        self.file = None;
        self.unlink();
    }
}
