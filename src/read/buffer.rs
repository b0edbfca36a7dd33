//! Room for what is read from a file.

use crate::hash::MAX_PIECE;
use crate::sys::DIRECT_ALIGNMENT as PAGE;

/// It is allocated on first use, and starts at a page, as direct reads need.
/// Copies and vector loads are fastest there too.
#[derive(Default)]
pub(super) struct Buffer(Vec<u8>);

impl Buffer {
    pub fn first(&mut self, len: usize) -> &mut [u8] {
        if self.0.len() < len + PAGE {
            self.0 = vec![0; len.max(MAX_PIECE) + PAGE];
        }
        let start = self.0.as_ptr().addr().wrapping_neg() % PAGE;
        &mut self.0[start..][..len]
    }
}
