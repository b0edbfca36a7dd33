//! Room for what is read from a file.

use std::ops::{Deref, DerefMut, Range};

use crate::hash::MAX_PIECE;
use crate::sys::{self, DIRECT_ALIGNMENT as PAGE};

/// It starts at a page, as direct reads need. Copies and vector loads are fastest there too.
#[derive(Default)]
pub(crate) struct Buffer {
    memory: Vec<u8>,
    aligned: Range<usize>,
}

impl Buffer {
    pub fn zeros(len: usize) -> Self {
        let mut memory = vec![0; len + PAGE];
        sys::prefer_huge_pages(&mut memory);
        let start = memory.as_ptr().addr().wrapping_neg() % PAGE;
        Self { memory, aligned: start..start + len }
    }

    /// The first `len` bytes. A buffer that is too short is replaced.
    pub fn first(&mut self, len: usize) -> &mut [u8] {
        if self.len() < len {
            *self = Self::zeros(len.max(MAX_PIECE));
        }
        &mut self[..len]
    }
}

impl Deref for Buffer {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        &self.memory[self.aligned.clone()]
    }
}

impl DerefMut for Buffer {
    fn deref_mut(&mut self) -> &mut [u8] {
        &mut self.memory[self.aligned.clone()]
    }
}
