//! `brwsum keygen`.

use std::io::Write;
use std::path::Path;

use super::console::Console;
use crate::error::{Error, Result};
use crate::escape::shown;
use crate::key::Secret;
use crate::store::{Existing, write_file};

pub(super) fn run(path: &Path, console: &Console) -> Result<u8> {
    if path.as_os_str() == "-" {
        return Err(Error::usage("a key is never printed: name a file for it"));
    }
    if path.symlink_metadata().is_ok() {
        return Err(Error::usage("the file exists, and a key never overwrites anything").about_file(path));
    }
    let text = Secret::new_key_file()?;
    write_file(path, Existing::Refuse { mode: 0o600 }, |file| {
        file.write_all(&text).map_err(Error::cannot_write)
    })?;
    console.note(format_args!(
        "wrote a new key to {}; keep it away from the files that it protects",
        shown(path)
    ));
    Ok(0)
}
