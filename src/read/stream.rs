//! A caller's stream, to be read by whichever thread comes to its entry.

use std::io::{self, Read};
use std::sync::Mutex;

use crate::run::lock;

pub(crate) trait SharedRead: Sync {
    fn read_shared(&self, buffer: &mut [u8]) -> io::Result<usize>;
}

impl<R: Read + Send> SharedRead for Mutex<R> {
    fn read_shared(&self, buffer: &mut [u8]) -> io::Result<usize> {
        lock(self).read(buffer)
    }
}

#[derive(Clone, Copy)]
pub(crate) struct SharedStream<'a>(pub &'a dyn SharedRead);

impl Read for SharedStream<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.0.read_shared(buffer)
    }
}
