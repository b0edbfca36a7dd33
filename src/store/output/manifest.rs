//! Gives a new manifest its name. A failed rename never leaves the user without a manifest.

use std::fs::File;
use std::io::{self, Read, Write};
use std::path::Path;

use crate::error::{Context, Error, Result};
use crate::store::Origin;
use crate::store::lock::{Flock, RenameLock};
use crate::store::write::{Access, PendingFile, Properties, write_file};
use crate::sys::{self, FileVersion};
use crate::text::shown;

/// Renames `new` over the old manifest, if `last_check` agrees. No other run replaces the old one between the
/// two. `last_check` must leave it closed.
pub(super) fn replace(
    new: &mut PendingFile,
    name: &[u8],
    path: &Path,
    last_check: impl FnOnce() -> Result<()>,
) -> Result<Flock> {
    let lock = RenameLock::take(path)?;
    // Only now, since another run takes a closed file for a leftover.
    new.close().context(path, "cannot write")?;
    last_check()?;
    let old = sys::stat_path(path).ok().map(|stat| stat.version());
    match new.rename_over(name) {
        Ok(()) => Ok(lock.flock),
        Err(error) if old.is_some() && readable_version(path) == old => {
            Err(Error::io("the old manifest stays, since it cannot be replaced", error).about_file(path))
        }
        Err(error) => Err(keep_after(error, new, path)),
    }
}

/// Puts `text` at `path`, in the place of the manifest of `origin`, which is damaged or gone. It gets the rights
/// of the damaged file, or else those of the file `like`. `keep_old` is called just before the rename.
pub(crate) fn restore_manifest(
    path: &Path,
    origin: &Origin,
    text: &[u8],
    like: Option<&Path>,
    keep_old: impl FnOnce() -> Result<()>,
) -> Result<()> {
    let old = [path].into_iter().chain(like).find_map(|file| Properties::of(&File::open(file).ok()?).ok());
    let last_check = || match origin.is_unchanged() || !path.exists() {
        true => keep_old(),
        false => Err(Error::usage("something else has replaced it meanwhile").about_file(path)),
    };
    let fill = |out: &mut dyn Write| out.write_all(text).map_err(Error::cannot_write);
    let access = old.as_ref().map_or(Access::Mode(0o600), Access::Like);
    write_file(path, access, fill, |new, name| replace(new, name, path, last_check).map(drop)).map(drop)
}

/// Keeps the new manifest after a failed rename, since it may be the only one.
pub(super) fn keep_after(error: io::Error, new: &mut PendingFile, path: &Path) -> Error {
    let kept = path.with_file_name(&*String::from_utf8_lossy(new.name()));
    new.keep();
    let operation = match sys::stat_path(&kept) {
        Ok(_) => format!("the new manifest is in {}, which cannot be renamed", shown(&kept)),
        Err(_) => format!("the new manifest is here or in {}, after a failed rename", shown(&kept)),
    };
    Error::io(operation, error).about_file(path)
}

/// `None` if the file is empty or gone. A cached `stat` could still show one that a server is removing.
fn readable_version(path: &Path) -> Option<FileVersion> {
    let mut file = File::open(path).ok()?;
    file.read_exact(&mut [0]).ok()?;
    Some(sys::stat_file(&file).ok()?.version())
}
