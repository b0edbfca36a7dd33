//! The text of a new manifest, until it is known whether and where it is to be written.

use std::io::{self, Read, Seek, Write};
use std::path::PathBuf;

use crate::error::ErrorKind;
use crate::store::ScratchFile;

/// Up to this size, memory is faster than a scratch file.
const MAX_IN_MEMORY: usize = 8 << 20;

pub(crate) struct Draft {
    /// The output, if it is a regular file. The text for any other stays in memory.
    neighbour: Option<PathBuf>,
    /// Empty once there is a scratch file.
    text: Vec<u8>,
    scratch: Option<ScratchFile>,
}

impl Draft {
    pub(super) fn new(neighbour: Option<PathBuf>) -> Self {
        Self { neighbour, text: Vec::new(), scratch: None }
    }

    /// For other bytes that must be held back.
    pub fn in_temporary_directory() -> Self {
        Self::new(Some(std::env::temp_dir().join("draft")))
    }

    pub fn clear(&mut self) {
        *self = Self::new(self.neighbour.take());
    }

    /// All that was written. It must be read to its end before the draft is used again.
    pub fn reader(&self) -> io::Result<Box<dyn Read + '_>> {
        let Some(mut file) = self.scratch.as_ref().map(ScratchFile::file) else {
            return Ok(Box::new(&self.text[..]));
        };
        file.rewind().map(|()| Box::new(file) as _)
    }

    pub fn copy_to(&self, out: &mut dyn Write) -> io::Result<()> {
        match &self.scratch {
            Some(scratch) => scratch.copy_to(out),
            None => out.write_all(&self.text),
        }
    }

    pub fn hash(&self) -> io::Result<blake3::Hash> {
        let mut hasher = blake3::Hasher::new();
        self.copy_to(&mut hasher).map(|()| hasher.finalize())
    }
}

impl Write for Draft {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if let (Some(neighbour), None) = (&self.neighbour, &self.scratch)
            && self.text.len() + bytes.len() > MAX_IN_MEMORY
        {
            let scratch = ScratchFile::beside(neighbour).map_err(|error| match error.kind() {
                ErrorKind::Io(kind) => io::Error::new(kind, error),
                _ => io::Error::other(error),
            })?;
            scratch.file().write_all(&self.text)?;
            (self.scratch, self.text) = (Some(scratch), Vec::new());
        }
        match &self.scratch {
            Some(scratch) => scratch.file().write(bytes),
            None => self.text.write(bytes),
        }
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
