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

/// A hash function with its name, the bytes in its digest, and how to start it.
type Row = (SumKind, &'static str, usize, fn() -> State);

/// Among those of one length, the usual one comes first. Other lengths of BLAKE2b have no row.
const HASHES: [Row; 18] = [
    (SumKind::Md5, "md5", 16, State::of::<md5::Md5>),
    (SumKind::Sha1, "sha1", 20, State::of::<sha1::Sha1>),
    (SumKind::Sha224, "sha224", 28, State::of::<sha2::Sha224>),
    (SumKind::Sha256, "sha256", 32, State::of::<sha2::Sha256>),
    (SumKind::Sha384, "sha384", 48, State::of::<sha2::Sha384>),
    (SumKind::Sha512, "sha512", 64, State::of::<sha2::Sha512>),
    (SumKind::Sha512_224, "sha512-224", 28, State::of::<sha2::Sha512_224>),
    (SumKind::Sha512_256, "sha512-256", 32, State::of::<sha2::Sha512_256>),
    (SumKind::Blake2b(64), "blake2b", 64, || State::blake2b(64)),
    (SumKind::Blake3, "blake3", 32, || State::Blake3(Box::default())),
    (SumKind::Crc32, "crc32", 4, || State::Crc32(crc32fast::Hasher::new())),
    (SumKind::Sha3_224, "sha3-224", 28, State::of::<sha3::Sha3_224>),
    (SumKind::Sha3_256, "sha3-256", 32, State::of::<sha3::Sha3_256>),
    (SumKind::Sha3_384, "sha3-384", 48, State::of::<sha3::Sha3_384>),
    (SumKind::Sha3_512, "sha3-512", 64, State::of::<sha3::Sha3_512>),
    (SumKind::Xxh64, "xxh64", 8, || State::Xxh64(Box::default())),
    (SumKind::Xxh3, "xxh3", 8, || State::Xxh3(Box::default())),
    (SumKind::Xxh128, "xxh128", 16, || State::Xxh3(Box::default())),
];

impl SumKind {
    /// The hashes that a bare digest of `len` bytes may be from, the usual one first. A CRC is never bare.
    pub(crate) fn of_len(len: usize) -> impl Iterator<Item = Self> {
        let named = HASHES.iter().map(|&(kind, ..)| kind).filter(move |kind| kind.len() == len);
        named
            .filter(|&kind| kind != Self::Crc32)
            .chain(matches!(len, 16 | 20 | 28 | 32 | 48).then_some(Self::Blake2b(len as u8)))
    }

    /// The bytes in a digest.
    pub(crate) fn len(self) -> usize {
        match self {
            Self::Blake2b(bytes) => bytes.clamp(1, 64).into(),
            _ => self.row().expect("it has a row").2,
        }
    }

    fn row(self) -> Option<&'static Row> {
        HASHES.iter().find(|row| row.0 == self)
    }
}

impl fmt::Display for SumKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.row() {
            Some((_, name, ..)) => f.write_str(name),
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
        let named = HASHES.iter().find(|(_, known, ..)| plain(known) == name).map(|&(kind, ..)| kind);
        named.or_else(blake2b).ok_or_else(|| {
            let known = HASHES.map(|(_, name, ..)| name).join(", ");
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

impl State {
    fn of<D: DynDigest + Default + Send + Sync + 'static>() -> Self {
        Self::Digest(Box::<D>::default())
    }

    fn blake2b(len: usize) -> Self {
        Self::Blake2b(Box::new(blake2b_simd::Params::new().hash_length(len).to_state()))
    }
}

impl SumHasher {
    pub fn new(kind: SumKind) -> Self {
        Self(kind, kind.row().map_or_else(|| State::blake2b(kind.len()), |(.., start)| start()))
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
