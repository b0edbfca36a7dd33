//! The hash functions: bytes to digest.
//!
//! **A bare digest authenticates nothing.** These are universal hash functions, not MACs: whoever
//! sees one digest of a known message can solve for the key. Keep digests secret, or hide them
//! behind a pseudorandom function as a manifest does. The family `block-cipher` has no key at all, so
//! anyone can make its digests; its [`HashKey`] is made from no bytes.
//!
//! ```
//! use brwsum::hash::{Algorithm, HashKey};
//!
//! let algorithm: Algorithm = "4-decbrwhash1305".parse()?;
//! let key = HashKey::new(algorithm, &[7; 16])?; // key powers are made once, here
//! let digest = key.digest(b"one message");
//!
//! let mut hasher = key.with_kernel("portable".parse()?)?.hasher();
//! hasher.update(b"one ");
//! hasher.update(b"message");
//! assert_eq!(hasher.finalize(), digest);
//! # Ok::<(), brwsum::hash::Error>(())
//! ```

mod algorithm;
mod auth256;
mod blake3;
mod block_cipher;
mod choice;
mod clhash;
mod digest;
mod error;
mod family;
mod field;
mod key;
#[cfg(all(test, target_arch = "x86_64"))]
mod modelled;
mod parts;
mod prime;
mod race;
mod stream;

pub use algorithm::{Algorithm, AlgorithmFamily};
pub use digest::Digest;
pub use error::Error;
pub(crate) use family::MAX_PIECE;
pub(crate) use key::LazyHasher;
pub use key::{HashKey, Hasher};
pub(crate) use parts::{Flips, PartHash, PartHasher};

pub use crate::kernel::Kernel;

impl Kernel {
    /// Fails if this processor lacks the level.
    pub fn require(self) -> Result<(), Error> {
        crate::kernel::Cpu::up_to(self).map(drop).ok_or(Error::MissingKernel(self))
    }
}

impl std::str::FromStr for Kernel {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        let level = Self::all().find(|level| level.name().eq_ignore_ascii_case(name));
        level.ok_or_else(|| Error::UnknownKernel(name.to_owned()))
    }
}
