//! From a secret to keys, from a digest to a tag, the seal and the signature.
//!
//! A universal hash is no MAC, so a digest under a derived key must never be shown. The layers
//! above get neither the hash key nor a digest: only a [`Content`], which can become a [`Tag`].
//! A search for the right bytes asks [`Wanted`] whether they fit.

#[cfg(all(test, target_arch = "x86_64"))]
mod constant_time;
mod contents;
mod derive;
mod fit;
mod kdf;
mod mac;
mod secret;
mod secret_file;
mod ssh;
mod tag;

pub(crate) use contents::Contents;
pub(crate) use derive::{KeyCheck, Keys};
pub(crate) use fit::{HiddenPart, Parts, Wanted};
pub use kdf::Kdf;
pub(crate) use mac::{MacKey, Sealer};
pub use secret::Secret;
pub(crate) use ssh::SealUse;
pub use ssh::{Signer, Signers, SigningKey};
pub(crate) use tag::{Content, ContentHasher, Tag, Tagger};

use crate::error::{Error, Result};
use crate::hash;

/// Boxed, so that moving it leaves no copy.
type Key = Box<zeroize::Zeroizing<[u8; 32]>>;

/// Fills `bytes` from the system's generator.
pub(crate) fn fill_randomly(bytes: &mut [u8]) -> Result<()> {
    getrandom::fill(bytes)
        .map_err(|error| Error::io("cannot get random bytes", std::io::Error::other(error.to_string())))
}

// This is the lowest layer that knows both types.
impl From<hash::Error> for Error {
    fn from(error: hash::Error) -> Self {
        Self::usage(error)
    }
}
