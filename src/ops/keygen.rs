//! Makes a key file.

use std::path::Path;

use crate::error::{Error, Result};
use crate::key::Secret;
use crate::store::{Access, create_file, create_private_directory, directory_of};
use crate::sys;

/// Writes a new random key to a file that only its owner can read, and returns the key.
///
/// Nothing is ever overwritten, and the file is written whole or not at all.
pub fn keygen(path: impl AsRef<Path>) -> Result<Secret> {
    let path = path.as_ref();
    if sys::retry(|| path.symlink_metadata()).is_ok() {
        return Err(Error::usage("the file exists, and a key never overwrites anything").about_file(path));
    }
    let text = Secret::new_key_file()?;
    create_file(path, Access::Mode(0o600), &text)?;
    Secret::read_key(&text[..])
}

/// Like [`keygen`], but first makes the directories that are missing on the way, for their owner alone.
pub fn keygen_with_parents(path: impl AsRef<Path>) -> Result<Secret> {
    create_private_directory(directory_of(path.as_ref()))?;
    keygen(path)
}
