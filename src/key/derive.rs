//! The keys of one manifest, and all that is made with them.

use constant_time_eq::constant_time_eq_32;
use zeroize::{Zeroize, Zeroizing};

use super::{Kdf, Secret};
use crate::error::Result;
use crate::hash::{Algorithm, Digest, HashKey, Kernel};
use crate::pool::Pool;

type Key = Zeroizing<[u8; 32]>;

pub(crate) struct Keys {
    pub check: [u8; 8],
    pub hash: HashKey,
    /// Boxed, so that moving the keys leaves no copy.
    tag_key: Box<Key>,
    seal_key: Box<Key>,
}

impl Keys {
    pub fn derive(
        secret: &Secret,
        algorithm: Algorithm,
        kdf: Kdf,
        salt: &[u8; 16],
        kernel: Kernel,
        pool: &Pool,
    ) -> Result<Self> {
        let stretched = kdf.stretch(secret, salt, pool)?;
        let mut root = Zeroizing::new(blake3::Hasher::new_derive_key("brwsum 1 root key"));
        root.update(salt).update(format!("kdf {kdf}\n").as_bytes()).update(&stretched);
        let root = Zeroizing::new(root.finalize());
        let sub = |purpose: &str, key: &mut [u8]| {
            let mut hasher = Zeroizing::new(blake3::Hasher::new_keyed(root.as_bytes()));
            Zeroizing::new(hasher.update(purpose.as_bytes()).finalize_xof()).fill(key);
        };
        let mut hash_key = Zeroizing::new(vec![0; algorithm.key_len()]);
        sub(&format!("hash key {algorithm}"), &mut hash_key);
        let hash = HashKey::new(algorithm, &hash_key)?.with_kernel(kernel)?;
        let mut keys = Self { check: [0; 8], hash, tag_key: Box::default(), seal_key: Box::default() };
        sub("key check", &mut keys.check);
        sub(&format!("tag key {algorithm}"), &mut keys.tag_key[..]);
        sub("seal key", &mut keys.seal_key[..]);
        Ok(keys)
    }

    /// How many bytes of a manifest's key check are not those of these keys, in constant time.
    pub fn check_distance(&self, recorded: &[u8; 8]) -> u32 {
        self.check.iter().zip(recorded).map(|(a, b)| (u32::from(a ^ b) + 255) >> 8).sum()
    }

    /// The tag of `content` as an entry of the kind `letter` at `path`.
    pub fn tag(&self, letter: u8, content: &Content, path: &[u8]) -> Tag {
        let digest = content.digest.as_ref();
        let mut input = [&[letter][..], &content.size.to_le_bytes(), digest, path].concat();
        let mut tag = *blake3::keyed_hash(&self.tag_key, &input).as_bytes();
        input[9..][..digest.len()].zeroize();
        tag[self.hash.algorithm().tag_len()..].fill(0);
        Tag(tag)
    }

    pub fn sealer(&self) -> Sealer {
        Sealer(Box::new(Zeroizing::new(blake3::Hasher::new_keyed(&self.seal_key))))
    }
}

/// A tag or a seal, filled up with zeros. It is compared in constant time.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Tag(pub [u8; 32]);

impl PartialEq for Tag {
    fn eq(&self, other: &Self) -> bool {
        constant_time_eq_32(&self.0, &other.0)
    }
}

/// Makes the seal of the text that it is given.
pub(crate) struct Sealer(Box<Zeroizing<blake3::Hasher>>);

impl Sealer {
    pub fn update(&mut self, text: &[u8]) {
        self.0.update(text);
    }

    /// The same, with the help of other threads if there is much to do.
    pub fn update_on(&mut self, pool: &Pool, text: &[u8]) {
        match (text.len() > 1 << 20).then(|| pool.parallel()).flatten() {
            Some(threads) => threads.install(|| _ = self.0.update_rayon(text)),
            None => self.update(text),
        }
    }

    pub fn finish(&self) -> Tag {
        Tag(*self.0.finalize().as_bytes())
    }
}

/// The size and digest of some bytes. Nothing above this layer can see the digest.
#[derive(PartialEq)]
pub(crate) struct Content {
    pub size: u64,
    digest: Digest,
}

impl Content {
    pub fn new(size: u64, digest: Digest) -> Self {
        Self { size, digest }
    }
}
