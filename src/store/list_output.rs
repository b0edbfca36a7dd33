//! Where a list of sums goes.

use std::fs::{File, Metadata};
use std::io::Write;
use std::path::{Path, PathBuf};

use super::atomic::{Access, Staged};
use super::destination::{existing, name_to_write, open_unless_regular};
use super::probe::try_writing;
use super::{Origin, Place};
use crate::error::{Context, Error, Hint, Result};
use crate::sums::is_written_list;
use crate::sys;

/// Making one checks that it can be written, before any hashing.
pub(crate) struct ListOutput {
    pub origin: Origin,
    target: Target,
}

enum Target {
    File { path: PathBuf, replace: bool },
    Open(File),
}

impl ListOutput {
    /// Without a `path`, it is standard output.
    pub fn open(path: Option<&Path>, replace: bool) -> Result<Self> {
        let Some(path) = path.filter(|path| sys::descriptor_named(path) != Some(1)) else {
            let file = sys::stdout().map_err(|error| Error::io("cannot write to standard output", error))?;
            let origin = Origin::stream("standard output", Place::of_open(&file));
            return Ok(Self { origin, target: Target::Open(file) });
        };
        if let Some(file) = open_unless_regular(path)? {
            return Ok(Self {
                origin: Origin::opened(path, Place::of_open(&file)),
                target: Target::Open(file),
            });
        }
        let path = name_to_write(path)?;
        replaceable(&path, replace)?;
        try_writing(&path).context(&path, "cannot write")?;
        Ok(Self { origin: Origin::file(&path), target: Target::File { path, replace } })
    }

    /// A file is written whole or not at all.
    pub fn write(self, text: &[u8]) -> Result<()> {
        match self.target {
            Target::Open(mut file) => {
                let written = file.write_all(text).and_then(|()| sys::close(file));
                written.map_err(|error| self.origin.name_in(Error::cannot_write(error)))
            }
            Target::File { path, replace } => {
                let old = replaceable(&path, replace)?;
                let access = old.as_ref().map_or(Access::Mode(0o666), Access::Like);
                let put = |file: &mut File| file.write_all(text).map_err(Error::cannot_write);
                let (staged, ()) = Staged::write(&path, access, put)?;
                if old.is_some() { staged.replace() } else { staged.create() }
            }
        }
    }
}

fn replaceable(path: &Path, replace: bool) -> Result<Option<Metadata>> {
    existing(path, replace, "a list of sums", is_written_list).map_err(|error| match error.hint() {
        Some(Hint::Replace) => error.with_hint(Hint::ReplaceList),
        _ => error,
    })
}
