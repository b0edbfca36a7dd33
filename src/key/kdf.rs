//! How a secret becomes the input of key derivation.

use std::fmt;

use argon2::{Argon2, Block, Params};
use memmap2::MmapMut;
use zeroize::Zeroizing;

use super::Secret;
use crate::error::{Error, ErrorKind, Result};
use crate::run::Pool;

/// The kind of secret behind a manifest, and how a passphrase is stretched.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Kdf {
    /// A key, which needs no stretching.
    Key,
    /// A passphrase, stretched with Argon2id.
    Argon2id {
        /// KiB of memory: from 8 for each lane, to 2,097,152.
        memory: u32,
        /// Passes over that memory: 1 to 16.
        passes: u32,
        /// Lanes that can be worked on at once: 1 to 16.
        lanes: u32,
    },
    /// A passphrase that is already random, and is not stretched.
    Blake3,
    /// No secret: the manifest is signed.
    None,
}

impl Kdf {
    /// Argon2id with these costs; where one is not given, the default of 64 MiB, 3 passes, 4 lanes.
    pub fn argon2id(memory: Option<u32>, passes: Option<u32>, lanes: Option<u32>) -> Self {
        Self::Argon2id {
            memory: memory.unwrap_or(65536),
            passes: passes.unwrap_or(3),
            lanes: lanes.unwrap_or(4),
        }
    }

    /// Fails with a message that names the limit, if a cost is out of range.
    pub(crate) fn check_limits(self) -> Result<(), String> {
        let Self::Argon2id { memory, passes, lanes } = self else { return Ok(()) };
        let within = |what: &str, value: u32, least: u32, most: u32| {
            let beyond = || format!("Argon2id with {what}={value} is outside the limit of {least} to {most}");
            (least..=most).contains(&value).then_some(()).ok_or_else(beyond)
        };
        within("passes t", passes, 1, 16)?;
        within("lanes p", lanes, 1, 16)?;
        within("KiB of memory m", memory, 8 * lanes, 2_097_152)
    }

    pub(super) fn stretch(self, secret: &Secret, salt: &[u8; 16], pool: &Pool) -> Result<Zeroizing<Vec<u8>>> {
        if secret.is_for_signatures() != (self == Self::None) {
            let message = match self {
                Self::None => {
                    "the manifest is signed, and a secret was given: only a signer can vouch for it"
                }
                _ => "the manifest is not signed: it is sealed with a secret, and an SSH key was given",
            };
            return Err(Error::new(ErrorKind::WrongSecret, message));
        }
        if secret.is_key() != (self == Self::Key) {
            let (made, given) = if secret.is_key() { ("passphrase", "key") } else { ("key", "passphrase") };
            let message =
                format!("wrong kind of key: the manifest was made with a {made}, and a {given} was given");
            return Err(Error::new(ErrorKind::WrongSecret, message));
        }
        let Self::Argon2id { memory, passes, lanes } = self else { return Ok(secret.bytes.clone()) };
        let refused = |error| Error::usage(format_args!("Argon2id: {error}"));
        let params = Params::new(memory, passes, lanes, Some(32)).map_err(refused)?;
        let too_much = || {
            let mib = memory.div_ceil(1024);
            Error::out_of_memory(format_args!(
                "cannot allocate the {mib} MiB of memory ({memory} KiB) that Argon2id needs"
            ))
        };
        // Probe with mmap first: a program's allocator may exit on failure, without naming Argon2id.
        MmapMut::map_anon(params.block_count() * Block::SIZE).map_err(|_| too_much())?;
        let mut blocks = Vec::new();
        blocks.try_reserve_exact(params.block_count()).map_err(|_| too_much())?;
        blocks.resize(params.block_count(), Block::new());
        let mut blocks = Zeroizing::new(blocks);
        let mut stretched = Zeroizing::new(vec![0; 32]);
        let argon2 = Argon2::new(argon2::Algorithm::Argon2id, argon2::Version::V0x13, params);
        pool.install(|| {
            argon2.hash_password_into_with_memory(&secret.bytes, salt, &mut stretched, &mut blocks[..])
        })
        .map_err(refused)?;
        Ok(stretched)
    }
}

/// As the header spells it, after `kdf`.
impl fmt::Display for Kdf {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Key => f.write_str("key"),
            Self::Argon2id { memory, passes, lanes } => write!(f, "argon2id m={memory} t={passes} p={lanes}"),
            Self::Blake3 => f.write_str("blake3"),
            Self::None => f.write_str("none"),
        }
    }
}
