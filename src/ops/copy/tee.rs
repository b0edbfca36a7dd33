//! The sink of a copy: it hashes bytes, and writes the same to several files.

use std::fs::File;
use std::io::{self, Seek, SeekFrom, Write};
use std::sync::Mutex;

use crate::key::{Content, ContentHasher};
use crate::read::Sink;
use crate::run::lock;
use crate::store::PendingFile;
use crate::sys;

/// The device is given a large file in stretches of this size, while the next is read.
const STRETCH: u64 = 8 << 20;
/// The size of the smallest hole.
const BLOCK: usize = 4096;

/// An output that fails is dropped, and the others go on.
pub(super) struct Tee<'a> {
    hasher: ContentHasher<'a>,
    outputs: &'a Mutex<Vec<io::Result<PendingFile>>>,
    done: u64,
    has_holes: bool,
}

impl<'a> Tee<'a> {
    pub fn new(
        hasher: ContentHasher<'a>,
        outputs: &'a Mutex<Vec<io::Result<PendingFile>>>,
        has_holes: bool,
    ) -> Self {
        Self { hasher, outputs, done: 0, has_holes }
    }

    fn write(&mut self, bytes: &[u8]) {
        for output in lock(self.outputs).iter_mut() {
            if let Ok(new) = output
                && let Err(error) = self.write_to(new.file(), bytes)
            {
                *output = Err(error);
            }
        }
        self.done += bytes.len() as u64;
    }

    fn write_to(&self, mut file: &File, bytes: &[u8]) -> io::Result<()> {
        let step = if self.has_holes { BLOCK } else { bytes.len().max(1) };
        for (piece, offset) in bytes.chunks(step).zip((self.done..).step_by(step)) {
            if !self.has_holes || *piece != [0; BLOCK][..piece.len()] {
                file.seek(SeekFrom::Start(offset))?;
                file.write_all(piece)?;
            }
        }
        if (self.done + bytes.len() as u64) / STRETCH > self.done / STRETCH {
            sys::start_writing_out(file);
        }
        Ok(())
    }
}

impl Sink for Tee<'_> {
    type Output = Content;

    fn append(&mut self, bytes: &[u8]) -> io::Result<()> {
        self.write(bytes);
        self.hasher.append(bytes)
    }

    fn finish(mut self, last: &[u8], size: u64) -> io::Result<Content> {
        self.write(last);
        Sink::finish(self.hasher, last, size)
    }
}
