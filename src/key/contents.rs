//! The hidden digests of many files, packed.

use zeroize::Zeroizing;

use super::{Content, Tagger};
use crate::hash::Digest;

/// A fixed number of places for digests. It never grows, so no copy of one is left behind.
#[derive(Default)]
pub(crate) struct Contents {
    /// Each place is a byte that says whether it is filled, and then the digest.
    places: Zeroizing<Vec<u8>>,
    width: usize,
}

impl Contents {
    pub fn new(count: usize, tagger: &Tagger) -> Self {
        let width = 1 + tagger.content(&[]).digest.as_ref().len();
        Self { places: vec![0; count * width].into(), width }
    }

    pub fn set(&mut self, position: usize, content: &Content) {
        let place = &mut self.places[position * self.width..][..self.width];
        place[0] = 1;
        place[1..].copy_from_slice(content.digest.as_ref());
    }

    /// The caller keeps the `size`.
    pub fn get(&self, position: usize, size: u64) -> Option<Content> {
        let place = &self.places[position * self.width..][..self.width];
        (place[0] == 1).then(|| Content { size, digest: Digest::new(&place[1..]) })
    }
}
