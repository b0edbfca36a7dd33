//! What is at the path that the user named for a new file.

use std::fs::{File, Metadata, OpenOptions};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use super::place::through_links;
use crate::error::{Context, Error, ErrorKind, Hint, Result};
use crate::sys::{self, FileType, retry};

/// Opens a pipe, a device, or what a name such as `/dev/fd/3` stands for. These are written to, not replaced.
pub(super) fn open_unless_regular(path: &Path) -> Result<Option<File>> {
    let is_special = sys::stat_path(path).is_ok_and(|stat| stat.file_type != FileType::File);
    let open = || OpenOptions::new().append(true).open(path).context(path, "cannot write");
    (is_special || sys::descriptor_named(path).is_some()).then(open).transpose()
}

/// The name that a file for `path` gets.
pub(super) fn name_to_write(path: &Path) -> Result<PathBuf> {
    let path = through_links(path);
    match path.file_name() {
        Some(name) if path.as_os_str().as_encoded_bytes().ends_with(name.as_encoded_bytes()) => Ok(path),
        _ => Err(Error::usage("this is not a name for a file").about_file(&path)),
    }
}

/// The file at `path`, if there is one. That is an error unless it is to be replaced, and is empty or
/// `is_of_kind` by its first bytes.
pub(super) fn existing(
    path: &Path,
    replace: bool,
    kind: &str,
    is_of_kind: fn(&[u8]) -> bool,
) -> Result<Option<Metadata>> {
    let metadata = match retry(|| path.symlink_metadata()) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(None),
        metadata => metadata.context(path, "cannot write")?,
    };
    let exists =
        |message: &str| Error::new(ErrorKind::Io(io::ErrorKind::AlreadyExists), message).about_file(path);
    if !replace {
        return Err(exists("the file exists").with_hint(Hint::Replace));
    }
    let mut start = zeroize::Zeroizing::new(Vec::with_capacity(4096));
    if metadata.is_file() {
        File::open(path)
            .and_then(|file| file.take(4096).read_to_end(&mut start))
            .context(path, "cannot read")?;
    }
    if metadata.is_file() && start.is_empty() || is_of_kind(&start) {
        Ok(Some(metadata))
    } else {
        Err(exists(&format!("the file exists and is not {kind}, so it is not replaced")))
    }
}
