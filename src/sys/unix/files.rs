//! Reading files fast, and writing them safely.

use std::fs::{File, Metadata, OpenOptions};
use std::io;
use std::os::unix::fs::{MetadataExt, OpenOptionsExt};
use std::path::Path;

/// Leaves the file's position undefined.
pub(crate) fn read_at(file: &File, buffer: &mut [u8], offset: u64) -> io::Result<usize> {
    Ok(rustix::io::pread(file, buffer, offset)?)
}

/// Creates a file that must not exist yet. The umask applies to `mode`.
pub(crate) fn create_new(path: &Path, mode: u32) -> io::Result<File> {
    OpenOptions::new().write(true).create_new(true).mode(mode).open(path)
}

/// Gives `file` the permissions of `old`, and as much of its owner and group as this user may.
pub(crate) fn copy_permissions(file: &File, old: &Metadata) -> io::Result<()> {
    let chown = |user| std::os::unix::fs::fchown(file, user, Some(old.gid()));
    let _ = chown(Some(old.uid())).or_else(|_| chown(None));
    // Some file systems refuse any chmod, and give every file the same permissions.
    if file.metadata()?.permissions() == old.permissions() {
        Ok(())
    } else {
        file.set_permissions(old.permissions())
    }
}

/// Makes a change of names in `directory` durable, where the file system and permissions allow.
pub(crate) fn sync_directory(directory: &Path) -> io::Result<()> {
    use io::ErrorKind::{InvalidInput, PermissionDenied, Unsupported};
    match File::open(directory).and_then(|directory| directory.sync_all()) {
        Err(error) if matches!(error.kind(), InvalidInput | PermissionDenied | Unsupported) => Ok(()),
        result => result,
    }
}
