//! The hash functions of other tools. They have no key, so their sums are public.

use std::fmt;
use std::str::FromStr;

use sha2::digest::DynDigest;
use xxhash_rust::{xxh3::Xxh3Default, xxh64::Xxh64};

use crate::error::{Error, Result};
use crate::text::escape;

/// A hash function that checksum lists use. It parses from names such as `sha256` and `SHA2-256`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum SumKind {
    /// MD5.
    Md5,
    /// SHA-1.
    Sha1,
    /// SHA-224.
    Sha224,
    /// SHA-256.
    Sha256,
    /// SHA-384.
    Sha384,
    /// SHA-512.
    Sha512,
    /// SHA-512/224.
    Sha512_224,
    /// SHA-512/256.
    Sha512_256,
    /// BLAKE2b with a digest of so many bytes, from 1 to 64.
    Blake2b(u8),
    /// BLAKE3.
    Blake3,
    /// The CRC-32 of SFV and zip.
    Crc32,
    /// SHA3-224.
    Sha3_224,
    /// SHA3-256.
    Sha3_256,
    /// SHA3-384.
    Sha3_384,
    /// SHA3-512.
    Sha3_512,
    /// XXH64.
    Xxh64,
    /// XXH3, of 64 bits.
    Xxh3,
    /// XXH3 of 128 bits.
    Xxh128,
}

/// Among those of one length, the usual one comes first.
const NAMES: [(SumKind, &str); 18] = [
    (SumKind::Md5, "md5"),
    (SumKind::Sha1, "sha1"),
    (SumKind::Sha224, "sha224"),
    (SumKind::Sha256, "sha256"),
    (SumKind::Sha384, "sha384"),
    (SumKind::Sha512, "sha512"),
    (SumKind::Sha512_224, "sha512-224"),
    (SumKind::Sha512_256, "sha512-256"),
    (SumKind::Blake2b(64), "blake2b"),
    (SumKind::Blake3, "blake3"),
    (SumKind::Crc32, "crc32"),
    (SumKind::Sha3_224, "sha3-224"),
    (SumKind::Sha3_256, "sha3-256"),
    (SumKind::Sha3_384, "sha3-384"),
    (SumKind::Sha3_512, "sha3-512"),
    (SumKind::Xxh64, "xxh64"),
    (SumKind::Xxh3, "xxh3"),
    (SumKind::Xxh128, "xxh128"),
];

impl SumKind {
    /// The hashes that a bare digest of `len` bytes may be from, the usual one first. A CRC is never bare.
    pub(crate) fn of_len(len: usize) -> impl Iterator<Item = Self> {
        let named = NAMES
            .into_iter()
            .map(|(kind, _)| kind)
            .filter(move |&kind| kind.len() == len && kind != Self::Crc32);
        named.chain(matches!(len, 16 | 20 | 28 | 32 | 48).then_some(Self::Blake2b(len as u8)))
    }

    /// The bytes in a digest.
    pub(crate) fn len(self) -> usize {
        match self {
            Self::Crc32 => 4,
            Self::Xxh64 | Self::Xxh3 => 8,
            Self::Md5 | Self::Xxh128 => 16,
            Self::Sha1 => 20,
            Self::Sha224 | Self::Sha512_224 | Self::Sha3_224 => 28,
            Self::Sha256 | Self::Sha512_256 | Self::Blake3 | Self::Sha3_256 => 32,
            Self::Sha384 | Self::Sha3_384 => 48,
            Self::Sha512 | Self::Sha3_512 => 64,
            Self::Blake2b(bytes) => bytes.clamp(1, 64).into(),
        }
    }
}

impl fmt::Display for SumKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match NAMES.iter().find(|(kind, _)| kind == self) {
            Some((_, name)) => f.write_str(name),
            None => write!(f, "blake2b-{}", 8 * self.len()),
        }
    }
}

impl FromStr for SumKind {
    type Err = Error;

    fn from_str(typed: &str) -> Result<Self> {
        let plain =
            |name: &str| name.to_ascii_lowercase().replace("sha2-", "sha").replace(['-', '_', '/'], "");
        let name = plain(typed);
        let blake2b = || {
            let bits: u16 = name.strip_prefix("blake2b")?.parse().ok()?;
            (bits.is_multiple_of(8) && (8..=512).contains(&bits)).then_some(Self::Blake2b((bits / 8) as u8))
        };
        let named = NAMES.iter().find(|(_, known)| plain(known) == name).map(|&(kind, _)| kind);
        named.or_else(blake2b).ok_or_else(|| {
            let known = NAMES.map(|(_, name)| name).join(", ");
            let typed = escape(typed.as_bytes());
            Error::usage(format_args!("unknown hash `{typed}`; these are known: {known}"))
        })
    }
}

/// The digest of one file under one hash function.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Sum {
    pub kind: SumKind,
    pub digest: Vec<u8>,
}

/// Makes a [`Sum`] of bytes that come in order.
pub(crate) struct SumHasher(SumKind, State);

enum State {
    Digest(Box<dyn DynDigest + Send + Sync>),
    Blake2b(Box<blake2b_simd::State>),
    Blake3(Box<blake3::Hasher>),
    Crc32(crc32fast::Hasher),
    Xxh64(Box<Xxh64>),
    Xxh3(Box<Xxh3Default>),
}

impl SumHasher {
    pub fn new(kind: SumKind) -> Self {
        let state = match kind {
            SumKind::Md5 => State::Digest(Box::<md5::Md5>::default()),
            SumKind::Sha1 => State::Digest(Box::<sha1::Sha1>::default()),
            SumKind::Sha224 => State::Digest(Box::<sha2::Sha224>::default()),
            SumKind::Sha256 => State::Digest(Box::<sha2::Sha256>::default()),
            SumKind::Sha384 => State::Digest(Box::<sha2::Sha384>::default()),
            SumKind::Sha512 => State::Digest(Box::<sha2::Sha512>::default()),
            SumKind::Sha512_224 => State::Digest(Box::<sha2::Sha512_224>::default()),
            SumKind::Sha512_256 => State::Digest(Box::<sha2::Sha512_256>::default()),
            SumKind::Blake2b(_) => {
                State::Blake2b(Box::new(blake2b_simd::Params::new().hash_length(kind.len()).to_state()))
            }
            SumKind::Blake3 => State::Blake3(Box::default()),
            SumKind::Crc32 => State::Crc32(crc32fast::Hasher::new()),
            SumKind::Sha3_224 => State::Digest(Box::<sha3::Sha3_224>::default()),
            SumKind::Sha3_256 => State::Digest(Box::<sha3::Sha3_256>::default()),
            SumKind::Sha3_384 => State::Digest(Box::<sha3::Sha3_384>::default()),
            SumKind::Sha3_512 => State::Digest(Box::<sha3::Sha3_512>::default()),
            SumKind::Xxh64 => State::Xxh64(Box::default()),
            SumKind::Xxh3 | SumKind::Xxh128 => State::Xxh3(Box::default()),
        };
        Self(kind, state)
    }

    pub fn update(&mut self, bytes: &[u8]) {
        match &mut self.1 {
            State::Digest(state) => state.update(bytes),
            State::Blake2b(state) => _ = state.update(bytes),
            State::Blake3(state) => _ = state.update(bytes),
            State::Crc32(state) => state.update(bytes),
            State::Xxh64(state) => state.update(bytes),
            State::Xxh3(state) => state.update(bytes),
        }
    }

    pub fn finish(self) -> Sum {
        let digest = match self.1 {
            State::Digest(state) => state.finalize().into(),
            State::Blake2b(state) => state.finalize().as_bytes().into(),
            State::Blake3(state) => state.finalize().as_bytes().into(),
            State::Crc32(state) => state.finalize().to_be_bytes().into(),
            State::Xxh64(state) => state.digest().to_be_bytes().into(),
            State::Xxh3(state) if self.0 == SumKind::Xxh3 => state.digest().to_be_bytes().into(),
            State::Xxh3(state) => state.digest128().to_be_bytes().into(),
        };
        Sum { kind: self.0, digest }
    }
}
