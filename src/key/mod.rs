//! From a secret to keys, from a digest to a tag, and the seal.
//!
//! A universal hash is no MAC, so a digest under a derived key must never be shown. The
//! operations hold it only as an opaque [`Content`], which can become a [`Tag`] and nothing else.

#[cfg(all(test, target_arch = "x86_64"))]
mod constant_time;
mod derive;
mod kdf;
mod secret;

pub(crate) use derive::{Content, Keys, Sealer, Tag};
pub use kdf::Kdf;
pub(crate) use secret::KEY_PREFIX;
pub use secret::Secret;

/// Fills `bytes` from the system's generator.
pub(crate) fn fill_randomly(bytes: &mut [u8]) -> crate::error::Result<()> {
    getrandom::fill(bytes).map_err(|error| {
        crate::Error::io("cannot get random bytes", &std::io::Error::other(error.to_string()))
    })
}
