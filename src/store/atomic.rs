//! Writes a file so that a crash at any moment leaves the old one or the new one, whole.

use std::fs::{File, Metadata};
use std::io;
use std::path::Path;

use super::place::directory_of;
use crate::error::{Error, Result};
use crate::sys;

/// What to do about a file that is already there.
#[derive(Clone, Copy)]
pub(crate) enum Existing<'a> {
    /// Fail. A new file gets this mode, less the umask.
    Refuse { mode: u32 },
    /// Replace this one, and keep its permissions.
    Replace(&'a Metadata),
}

/// Has `write` fill a new file, syncs it, and only then gives it the name `path`.
pub(crate) fn write_file<T>(
    path: &Path,
    existing: Existing,
    write: impl FnOnce(&mut File) -> Result<T>,
) -> Result<T> {
    let failed = Error::cannot_write;
    let directory = directory_of(path);
    let mode = match existing {
        Existing::Refuse { mode } => mode,
        Existing::Replace(_) => 0o600,
    };
    let fill = |file: &mut File| -> Result<T> {
        if let Existing::Replace(old) = existing {
            sys::copy_permissions(file, old).map_err(failed)?;
        }
        let result = write(file)?;
        file.sync_all().map_err(failed)?;
        Ok(result)
    };
    // Where the system allows it, the file has no name while it is written, so that nothing is left
    // behind whatever ends the process. While it has a temporary name, interrupts wait.
    let written = (|| {
        let (_held, result, temporary);
        if let Some(mut file) = sys::create_unnamed(directory, mode) {
            result = fill(&mut file)?;
            _held = sys::hold_interrupts();
            temporary =
                temporary_in(directory, |name| sys::give_name(&file, name)).map_err(failed)?.into_temp_path();
        } else {
            _held = sys::hold_interrupts();
            let mut file = temporary_in(directory, |name| sys::create_new(name, mode)).map_err(failed)?;
            result = fill(file.as_file_mut())?;
            temporary = file.into_temp_path();
        }
        let renamed = match existing {
            Existing::Refuse { .. } => temporary.persist_noclobber(path),
            Existing::Replace(_) => temporary.persist(path),
        };
        renamed.map_err(|failure| failed(failure.error))?;
        sys::sync_directory(directory).map_err(failed)?;
        Ok(result)
    })();
    written.map_err(|error: Error| error.about_file(path))
}

/// Tries whether [`write_file`] could create a file beside `path`.
pub(super) fn try_writing(path: &Path) -> io::Result<()> {
    let directory = directory_of(path);
    if sys::create_unnamed(directory, 0o600).is_none() {
        let _held = sys::hold_interrupts();
        temporary_in(directory, |name| sys::create_new(name, 0o600))?;
    }
    Ok(())
}

fn temporary_in<T>(
    directory: &Path,
    make: impl FnMut(&Path) -> io::Result<T>,
) -> io::Result<tempfile::NamedTempFile<T>> {
    tempfile::Builder::new().prefix(".brwsum-").suffix(".tmp").make_in(directory, make)
}
