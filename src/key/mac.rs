//! The MAC of a list of short byte strings: the frames of a journal, or extended attributes.

use zeroize::Zeroizing;

use super::{Key, Tag};

#[derive(Clone)]
pub(crate) struct MacKey(pub(super) Key);

impl MacKey {
    /// The MAC of `parts`. Each goes in with its length, so no two lists are the same message.
    pub fn mac(&self, parts: &[&[u8]]) -> Tag {
        let mut hasher = Zeroizing::new(blake3::Hasher::new_keyed(&self.0));
        for part in parts {
            hasher.update(&(part.len() as u64).to_le_bytes()).update(part);
        }
        Tag(*hasher.finalize().as_bytes())
    }
}
