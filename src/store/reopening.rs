//! Reads a regular file without keeping it open.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::path::PathBuf;

/// Opens its file for each read, so that any number can be read side by side.
///
/// If the file is replaced meanwhile, the bytes are a mixture, which no seal holds for.
pub(super) struct Reopening {
    pub path: PathBuf,
    pub offset: u64,
}

impl Read for Reopening {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let mut file = File::open(&self.path)?;
        file.seek(SeekFrom::Start(self.offset))?;
        file.read(buffer).inspect(|&count| self.offset += count as u64)
    }
}
