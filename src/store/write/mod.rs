//! The one safe writer: a crash at any moment leaves the old file or the new one, whole.
//!
//! [`PendingFile`] has the steps. [`write_file`] takes them in order, for a file that the user named by its path.

mod acl;
mod leftovers;
mod names;
mod pending;
mod properties;
mod rename;
mod scratch;

use std::fs::File;
use std::io::{self, Seek, Write};
use std::path::Path;
use std::sync::Arc;

pub(crate) use leftovers::Leftovers;
use leftovers::output_for;
pub(super) use names::{after_temporary_name, lock_name};
pub(crate) use names::{is_from_repair, is_temporary_name};
pub(crate) use pending::{Access, PendingFile};
pub(crate) use properties::{NotSet, Properties, SETGID, SETUID, SHARED, set_mtime};
pub(crate) use rename::FileUse;
pub(crate) use scratch::ScratchFile;

use crate::error::{Context, Error, Result};
use crate::sys::{self, Dir};
use crate::text::shown;
use crate::warning::Warning;

/// Writes a file whose name must be free.
pub(crate) fn create_file(path: &Path, access: Access, bytes: &[u8]) -> Result<()> {
    let fill = |out: &mut dyn Write| out.write_all(bytes).map_err(Error::cannot_write);
    write_file(path, access, fill, |new, name| new.rename_new(name).context(path, "cannot write")).map(drop)
}

/// Writes or replaces the file at `path` with the content and the properties of the `original`.
pub(super) fn copy_file(mut original: &File, path: &Path) -> Result<()> {
    let properties = Properties::of(original).context(path, "cannot write")?;
    let fill = |out: &mut dyn Write| original.rewind().and_then(|()| io::copy(&mut original, out)).map(drop);
    replace_file(path, Access::Like(&properties), fill)
}

/// Writes a file, or replaces whatever has its name.
pub(crate) fn replace_file(
    path: &Path,
    access: Access,
    fill: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> Result<()> {
    let fill = |out: &mut dyn Write| fill(out).map_err(Error::cannot_write);
    write_file(path, access, fill, |new, name| new.rename_over(name).context(path, "cannot write")).map(drop)
}

/// Writes a new file for `path`: `fill` writes it, it is synced, `rename` closes it and gives it the last name of
/// `path`, and the directory is synced. Then the [`Leftovers`] of killed runs are removed. Interrupts wait while the
/// file has a temporary name.
///
/// Returns the result of `fill`, and what the new file could not take over from the old one.
pub(super) fn write_file<T>(
    path: &Path,
    access: Access,
    fill: impl FnOnce(&mut dyn Write) -> Result<T>,
    rename: impl FnOnce(&mut PendingFile, &[u8]) -> Result<()>,
) -> Result<(T, Vec<Warning>)> {
    let (directory, name) = open_parent(path).context(path, "cannot write")?;
    let (purpose, leftovers) = (output_for(path), Leftovers::of(path));
    // Declared before the file, so that it is dropped after it.
    let mut held = Some(sys::hold_interrupts());
    let mut new = PendingFile::create(&directory, purpose, access).context(path, "cannot write")?;
    held.take_if(|_| new.name().is_empty());
    let result = fill(&mut new.file()).map_err(|error| error.about_file(path))?;
    let mut lost = finish(&new, access).context(path, "cannot write")?;
    held.get_or_insert_with(sys::hold_interrupts);
    if new.ensure_named().is_err() {
        new = named_copy(new.file(), &directory, purpose, access).context(path, "cannot write")?;
        lost = finish(&new, access).context(path, "cannot write")?;
    }
    rename(&mut new, &name)?;
    directory.sync().context(path, "the new file is in place, but its directory cannot be synced")?;
    leftovers.remove();
    // Only root can give a file away, so whoever else replaces one becomes its owner.
    lost.retain(|lost| lost.part != "owner");
    Ok((result, lost.iter().map(|lost| Warning::metadata_not_set(shown(path), lost)).collect()))
}

fn finish(new: &PendingFile, access: Access) -> io::Result<Vec<NotSet>> {
    let lost = if let Access::Like(old) = access { old.apply(new.file()) } else { Vec::new() };
    new.sync().map(|()| lost)
}

/// For a system that makes files without names, and then refuses to link them.
fn named_copy(
    mut unnamed: &File,
    directory: &Arc<Dir>,
    purpose: FileUse,
    access: Access,
) -> io::Result<PendingFile> {
    let copy = PendingFile::create_with(directory, purpose, access, false)?;
    unnamed.rewind()?;
    io::copy(&mut unnamed, &mut copy.file()).map(|_| copy)
}

/// Checks that a file can be created beside `path`. This is for a run that may have nothing to write.
pub(super) fn check_creatable(path: &Path) -> io::Result<()> {
    let _held = sys::hold_interrupts();
    PendingFile::create(&open_parent(path)?.0, output_for(path), Access::Mode(0o600)).map(drop)
}

/// Checks that every step of writing `path` works, without touching that name.
pub(super) fn check_writable(path: &Path) -> io::Result<()> {
    /// With a suffix of this length, a temporary name is still short enough for any file system.
    const MAX_SUFFIX: usize = 100;
    let (_held, (directory, name)) = (sys::hold_interrupts(), open_parent(path)?);
    let mut trial = PendingFile::create(&directory, output_for(path), Access::Mode(0o600))?;
    // A file system that has files without names has all the other calls too.
    if trial.name().is_empty() {
        return sys::ensure_room(trial.file());
    }
    trial.file().write_all(b"\n").and_then(|()| trial.sync())?;
    // The second name ends in the real one, which may have characters that FAT or SMB refuse.
    let mut second = names::temporary_name(output_for(path))?;
    second.extend(name.iter().filter(|_| name.len() <= MAX_SUFFIX));
    trial.rename_new(&second).map(|()| drop(directory.remove(&second)))
}

/// Whether a file whose name ends in `made` is also found if it ends in `sought`. `None` if it cannot have that name.
pub(crate) fn try_name(directory: &Arc<Dir>, made: &[u8], sought: &[u8]) -> Option<bool> {
    let (_held, start) = (sys::hold_interrupts(), names::temporary_name(FileUse::Repair).ok()?);
    let [made, sought] = [made, sought].map(|end| [&start, end].concat());
    drop(directory.create_file(&made, 0o600).ok()?);
    let is_found = directory.stat(&sought, sys::Follow::No).is_ok();
    let _ = directory.remove(&made);
    Some(is_found)
}

fn open_parent(path: &Path) -> io::Result<(Arc<Dir>, Vec<u8>)> {
    Dir::open_parent(path).map(|(directory, name)| (directory.into(), name))
}
