//! The earlier manifests of a directory, each in `.brwsum/history` under its serial.

use std::fs::File;
use std::io::{self, Seek};
use std::num::NonZeroU64;
use std::path::{Path, PathBuf};

use crate::error::{Context, Error, Result};
use crate::manifest::serial_of;
use crate::store::directories::create_like_parent;
use crate::store::write::copy_file;
use crate::store::{DotBrwsum, directory_of, is_temporary_name};
use crate::sys::{self, retry};

/// Where a directory's manifest goes when it is replaced.
pub(super) struct History {
    dot_brwsum: DotBrwsum,
    serial: NonZeroU64,
    /// How many manifests stay.
    pub length: usize,
}

impl History {
    /// `None` unless the `manifest`, which is open from `path`, is a directory's current one.
    pub fn of(path: &Path, manifest: &File) -> Result<Option<Self>> {
        let Some((dot_brwsum, real)) = real_place(path) else { return Ok(None) };
        if directory_of(&real) == dot_brwsum.history() {
            return Err(Error::usage("a manifest in the history is never changed").about_file(path));
        }
        let serial = read_serial(manifest).context(path, "cannot read")?;
        let Some(serial) = serial.filter(|_| real == dot_brwsum.manifest()) else { return Ok(None) };
        dot_brwsum.has_history()?;
        Ok(Some(Self { dot_brwsum, serial, length: 3 }))
    }

    /// Copies the `manifest` into the history. Returns the files to remove once it has been replaced.
    pub fn keep(&self, manifest: &File) -> Result<Vec<PathBuf>> {
        let directory = self.dot_brwsum.history();
        if !self.dot_brwsum.has_history()? {
            create_like_parent(&directory).context(&directory, "cannot write")?;
        }
        copy_file(manifest, &directory.join(self.serial.to_string()))?;

        let (mut earlier, mut outdated) = (Vec::new(), Vec::new());
        for entry in retry(|| directory.read_dir()).context(&directory, "cannot read")?.map_while(Result::ok)
        {
            let name = entry.file_name();
            let serial = name.to_str().and_then(|name| name.parse::<NonZeroU64>().ok());
            match serial.filter(|serial| name == *serial.to_string()) {
                _ if !entry.file_type().is_ok_and(|found| found.is_file()) => {}
                Some(serial) if serial <= self.serial => earlier.push(serial),
                None if !is_temporary_name(name.as_encoded_bytes()) => {}
                _ => outdated.push(entry.path()),
            }
        }
        earlier.sort_unstable();
        outdated
            .extend(earlier.iter().rev().skip(self.length).map(|serial| directory.join(serial.to_string())));
        Ok(outdated)
    }
}

/// The directory whose current or earlier manifest is the file at `path`, if there is one.
pub(super) fn directory_with(path: &Path) -> Option<PathBuf> {
    let (dot_brwsum, _) = real_place(path)?;
    read_serial(&File::open(path).ok()?).ok()?.map(|_| dot_brwsum.top)
}

/// The `.brwsum` that `path` leads into, and the path without links.
fn real_place(path: &Path) -> Option<(DotBrwsum, PathBuf)> {
    let real = sys::canonicalize(path).ok()?;
    Some((DotBrwsum::holding(&real)?, real))
}

pub(super) fn read_serial(mut manifest: &File) -> io::Result<Option<NonZeroU64>> {
    manifest.rewind()?;
    let start = sys::read_start(manifest, 4096)?;
    manifest.rewind().map(|()| serial_of(&start))
}

pub(super) fn remove(file: &Path) -> Result<()> {
    match sys::remove_file(file) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(()),
        outcome => outcome.context(file, "cannot remove"),
    }
}
