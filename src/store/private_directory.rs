//! A directory of the user's own, which may not exist yet.

use std::path::{Path, PathBuf};

use super::directory_of;
use crate::error::{Context, Result};
use crate::sys::{self, Dir};

/// Makes `path` and the directories above it, with mode 0700. Those that exist stay as they are.
pub(crate) fn create_private_directory(path: &Path) -> Result<()> {
    if path.is_dir() {
        return Ok(());
    }
    if path.file_name().is_some() {
        create_private_directory(directory_of(path))?;
    }
    let created = Dir::open_parent(path)
        .and_then(|(above, name)| above.create_directory(&name, 0o700).and_then(|()| above.sync()));
    // Another run may have been faster.
    if path.is_dir() { Ok(()) } else { created.context(path, "cannot make the directory") }
}

/// The way down from the directory `top` to `path`, if that lies in it or would once it is made.
pub(crate) fn way_down(top: &Path, path: &Path) -> Option<PathBuf> {
    let through = |above| Some(sys::canonicalize(above).ok()?.join(path.strip_prefix(above).ok()?));
    let real = path.ancestors().find_map(through).or_else(|| std::path::absolute(path).ok())?;
    Some(real.strip_prefix(sys::canonicalize(top).ok()?).ok()?.into())
}
