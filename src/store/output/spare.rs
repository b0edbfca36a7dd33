//! The spare: a second copy of a directory's manifest, or of a protected one.
//!
//! It is written before its manifest, so it is never the older of the two.

use std::fs::File;
use std::io::{self, Seek};
use std::path::{Path, PathBuf};

use super::history::read_serial;
use crate::error::{Context, Error, Result};
use crate::store::write::{Access, PendingFile, Properties, write_file};
use crate::store::{DotBrwsum, is_there, through_links, with_suffix};
use crate::sys::{self, FileType};

pub(crate) const SPARE: &str = "spare";

/// Where the manifest at `path` has its spare, if it should have one. Neither need exist.
pub(crate) fn spare_of(path: &Path) -> Option<PathBuf> {
    let path = through_links(path);
    if DotBrwsum::holding(&path).is_some() {
        return path.ends_with("manifest").then(|| path.with_file_name(SPARE));
    }
    let parity = with_suffix(&path, ".parity");
    is_there(&parity, FileType::Directory).ok()?.then(|| parity.join(SPARE))
}

/// Makes the `new` manifest the spare, and then has `rename` put it at `path`.
pub(super) fn before<T>(
    new: &mut PendingFile,
    path: &Path,
    rename: impl FnOnce(&mut PendingFile) -> Result<T>,
) -> Result<T> {
    // One that `tag` writes into a `.brwsum` is not the directory's own, and would find its spare added.
    let is_stray = || DotBrwsum::holding(path).is_some() && matches!(read_serial(new.file()), Ok(None));
    let Some(spare) = spare_of(path).filter(|_| !is_stray()) else { return rename(new) };
    copy(new.file(), &spare)?;
    // After a failure, the spare goes back to whichever manifest has stayed.
    rename(new).inspect_err(|_| {
        if sys::stat_path(path).is_ok_and(|stat| stat.file_type == FileType::File && stat.size > 0) {
            let _ = File::open(path).map(|stayed| copy(&stayed, &spare));
        }
    })
}

/// The spare gets the rights of the `manifest`.
pub(super) fn copy(mut manifest: &File, spare: &Path) -> Result<()> {
    is_there(spare, FileType::File)?;
    let properties = Properties::of(manifest).context(spare, "cannot write")?;
    write_file(
        spare,
        Access::Like(&properties),
        |out| manifest.rewind().and_then(|()| io::copy(&mut manifest, out)).map_err(Error::cannot_write),
        |new, name| new.rename_over(name).context(spare, "cannot write"),
    )
    .map(drop)
}
