//! A new file or link in an open directory, which vanishes unless it is given its name.

use std::fs::{File, TryLockError};
use std::io;

use crate::sys::{self, Dir, FileType, Follow};

/// A temporary name has 16 hex digits between these.
const PREFIX: &str = ".brwsum-repair-";
const SUFFIX: &str = ".tmp";

/// A file has no name while it is written, where the system allows. Otherwise it has a temporary one.
pub(crate) struct Newcomer<'a> {
    directory: &'a Dir,
    temporary: Option<Vec<u8>>,
}

impl<'a> Newcomer<'a> {
    /// The umask applies to `mode`. The file must be [closed](Self::close) before it gets its name.
    pub fn file(directory: &'a Dir, mode: u16) -> io::Result<(Self, File)> {
        let (file, temporary) = match sys::create_unnamed_in(directory, mode) {
            Some(file) => (file, None),
            None => {
                let name = temporary_name()?;
                (directory.create_file(&name, mode)?, Some(name))
            }
        };
        // This tells another run that the file is no leftover.
        let _ = file.try_lock();
        Ok((Self { directory, temporary }, file))
    }

    /// Also says whether the link got the `owner`.
    pub fn link(
        directory: &'a Dir,
        target: &[u8],
        owner: Option<(u32, u32)>,
    ) -> io::Result<(Self, io::Result<()>)> {
        let name = temporary_name()?;
        directory.create_link(&name, target)?;
        let owned = owner.map_or(Ok(()), |owner| directory.set_link_owner(&name, owner));
        Ok((Self { directory, temporary: Some(name) }, owned))
    }

    /// Closes the synced `file` under a temporary name.
    pub fn close(&mut self, file: File) -> io::Result<()> {
        if self.temporary.is_none() {
            let name = temporary_name()?;
            sys::give_name_in(&file, self.directory, &name)?;
            self.temporary = Some(name);
        }
        sys::close(file)
    }

    /// Takes the place of what is at `name`.
    pub fn replace(mut self, name: &[u8]) -> io::Result<()> {
        let renamed = self.directory.rename_over(self.temporary()?, name);
        // Linux's SMB client may remove the old file and still fail. Then this one must stay.
        if renamed.is_ok() || self.directory.stat(name, Follow::No).is_err() {
            self.temporary = None;
        }
        renamed
    }

    /// Takes a name that must be free. After `AlreadyExists`, another can be tried.
    pub fn take_free_name(&mut self, name: &[u8]) -> io::Result<()> {
        let (directory, temporary) = (self.directory, self.temporary()?);
        match directory.rename_new(temporary, name) {
            Err(error) if sys::is_unsupported(&error) => {
                // File systems without hard links refuse them with all kinds of errors.
                if directory.hard_link(temporary, directory, name).is_ok() {
                    directory.remove(temporary)?;
                } else {
                    // Only a last look is left, as on exFAT. To reserve the name with an empty file
                    // would leave a wrong one after a crash.
                    match directory.stat(name, Follow::No) {
                        Ok(_) => return Err(io::ErrorKind::AlreadyExists.into()),
                        Err(error) if error.kind() != io::ErrorKind::NotFound => return Err(error),
                        Err(_) => directory.rename_over(temporary, name)?,
                    }
                }
            }
            renamed => renamed?,
        }
        self.temporary = None;
        Ok(())
    }

    /// Whether this is one of the temporary names.
    pub fn is_temporary(name: &[u8]) -> bool {
        let digits =
            name.strip_prefix(PREFIX.as_bytes()).and_then(|rest| rest.strip_suffix(SUFFIX.as_bytes()));
        digits.is_some_and(|digits| digits.len() == 16 && digits.iter().all(u8::is_ascii_hexdigit))
    }

    /// Removes `name` if a killed run has left it, and says whether it did.
    pub fn remove_leftover(directory: &Dir, name: &[u8]) -> bool {
        let is_in_use = |file: File| matches!(file.try_lock_shared(), Err(TryLockError::WouldBlock));
        let is_leftover = match directory.stat(name, Follow::No).map(|stat| stat.file_type) {
            _ if !Self::is_temporary(name) => false,
            Ok(FileType::File) => !directory.open_file(name, Follow::No).is_ok_and(is_in_use),
            other => matches!(other, Ok(FileType::Link)),
        };
        is_leftover && directory.remove(name).is_ok()
    }

    fn temporary(&self) -> io::Result<&[u8]> {
        self.temporary.as_deref().ok_or_else(|| io::Error::other("the new file has no name"))
    }
}

impl Drop for Newcomer<'_> {
    fn drop(&mut self) {
        if let Some(name) = &self.temporary {
            let _ = self.directory.remove(name);
        }
    }
}

fn temporary_name() -> io::Result<Vec<u8>> {
    let random = getrandom::u64().map_err(|error| io::Error::other(error.to_string()))?;
    Ok(format!("{PREFIX}{random:016x}{SUFFIX}").into_bytes())
}
