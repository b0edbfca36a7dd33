//! A scratch file for text that is too long for memory, and may not go to its place yet.

use std::fs::File;
use std::io::{self, BufReader, Seek, Write};
use std::path::{Path, PathBuf};

use super::place::directory_of;
use super::temporary::Temporary;
use crate::error::{Context, Error, Result};
use crate::sys;

const COPY_BUFFER: usize = 256 << 10;

/// Only its owner can read it. It has no name where the system allows, so nothing is left after a kill.
pub(crate) struct Spool {
    pub file: File,
    /// A second descriptor, if `file` is only open for writing.
    reader: Option<File>,
    directory: PathBuf,
    /// Last, so that the file is closed before a second try to remove it.
    _name: Option<Temporary>,
}

impl Spool {
    pub(super) fn beside(neighbour: &Path) -> Result<Self> {
        let directory = directory_of(neighbour);
        if let Some(file) = sys::create_unnamed(directory, 0o600) {
            return Ok(Self { file, reader: None, directory: directory.into(), _name: None });
        }
        let _held = sys::hold_interrupts();
        let (name, file) = Temporary::beside(neighbour, |name| sys::create_new(name, 0o600))
            .context(directory, "cannot make a scratch file")?;
        let reader = File::open(name.path()).context(directory, "cannot read a scratch file")?;
        // Some shares refuse this while the file is open.
        let _ = std::fs::remove_file(name.path());
        Ok(Self { file, reader: Some(reader), directory: directory.into(), _name: Some(name) })
    }

    /// Says where the spool is, in an `error` from writing to it.
    pub fn name_in(&self, error: Error) -> Error {
        error.about("a scratch file").about_file(&self.directory)
    }

    pub(super) fn copy_to(&self, out: &mut dyn Write) -> io::Result<()> {
        let mut file = self.reader.as_ref().unwrap_or(&self.file);
        let len = (&self.file).stream_position()?;
        file.rewind()?;
        match io::copy(&mut BufReader::with_capacity(COPY_BUFFER, file), out)? {
            copied if copied == len => Ok(()),
            _ => Err(io::Error::other("the scratch file has lost some of its bytes")),
        }
    }
}
