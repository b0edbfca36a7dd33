//! The spare: a second copy of a directory's manifest, or of a protected one.
//!
//! It is written before its manifest, so it is never the older of the two.

use std::fs::File;
use std::path::{Path, PathBuf};

use super::history::read_serial;
use crate::error::Result;
use crate::store::write::{PendingFile, copy_file};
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
    // A manifest that `tag` writes into a `.brwsum` is not the directory's own: it would report a spare as added.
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
pub(super) fn copy(manifest: &File, spare: &Path) -> Result<()> {
    is_there(spare, FileType::File)?;
    copy_file(manifest, spare)
}
