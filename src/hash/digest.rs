//! The result of hashing.

use std::fmt;

/// A digest, as secret as the key that made it. It is compared in constant time, wiped when
/// dropped, and hidden from `Debug`.
#[derive(Clone)]
pub struct Digest {
    bytes: [u8; 32],
    len: u8,
}

impl Digest {
    #[inline]
    pub(crate) fn new(bytes: &[u8]) -> Self {
        let mut digest = Self { bytes: [0; 32], len: bytes.len() as u8 };
        digest.bytes[..bytes.len()].copy_from_slice(bytes);
        digest
    }
}

impl AsRef<[u8]> for Digest {
    fn as_ref(&self) -> &[u8] {
        &self.bytes[..self.len.into()]
    }
}

impl PartialEq for Digest {
    fn eq(&self, other: &Self) -> bool {
        constant_time_eq::constant_time_eq(self.as_ref(), other.as_ref())
    }
}

impl Eq for Digest {}

impl fmt::Debug for Digest {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Digest").finish_non_exhaustive()
    }
}

impl Drop for Digest {
    fn drop(&mut self) {
        // One store, where `zeroize` would make one for each byte.
        self.bytes = [0; 32];
        zeroize::optimization_barrier(&self.bytes);
    }
}
