//! The earlier manifests of a directory, each in `.brwsum/history` under its serial.

use std::fs::{self, File};
use std::io::{self, Read, Seek};
use std::num::NonZeroU64;
use std::path::{Path, PathBuf};

use crate::error::{Context, Error, Result};
use crate::manifest::serial_of;
use crate::store::write::{Access, Properties, write_file};
use crate::store::{DotBrwsum, directory_of, is_temporary_name};
use crate::sys::{self, Dir, retry};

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
    pub fn keep(&self, mut manifest: &File, properties: &Properties) -> Result<Vec<PathBuf>> {
        let directory = self.dot_brwsum.history();
        if !self.dot_brwsum.has_history()? {
            create_like_parent(&directory).context(&directory, "cannot write")?;
        }
        let path = directory.join(self.serial.to_string());
        write_file(
            &path,
            Access::Like(properties),
            |out| manifest.rewind().and_then(|()| io::copy(&mut manifest, out)).map_err(Error::cannot_write),
            |new, name| new.rename_over(name).context(&path, "cannot write"),
        )?;

        let (mut earlier, mut outdated) = (Vec::new(), Vec::new());
        for entry in retry(|| directory.read_dir()).context(&directory, "cannot read")?.map_while(Result::ok)
        {
            let name = entry.file_name();
            match name
                .to_str()
                .and_then(|name| name.parse::<NonZeroU64>().ok().filter(|n| n.to_string() == name))
            {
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
    let mut start = Vec::new();
    manifest.rewind()?;
    manifest.take(4096).read_to_end(&mut start)?;
    manifest.rewind().map(|()| serial_of(&start))
}

/// With the owner and mode of its parent where that is possible, so that one update by root shuts out nobody.
fn create_like_parent(directory: &Path) -> io::Result<()> {
    let (parent, name) = Dir::open_parent(directory)?;
    parent.create_directory(&name, 0o777)?;
    let like = File::open(directory_of(directory)).and_then(|parent| Properties::of(&parent));
    if let (Ok(like), Ok(new)) = (like, parent.open_for_metadata(&name)) {
        like.apply(&new);
    }
    parent.sync()
}

pub(super) fn remove(file: &Path) -> Result<()> {
    match retry(|| fs::remove_file(file)) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(()),
        outcome => outcome.context(file, "cannot remove"),
    }
}
