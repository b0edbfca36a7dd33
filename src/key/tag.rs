//! From content to its tag. The hash key and the digest in between never leave this layer.

use aes::Aes256;
use aes::cipher::{BlockCipherDecrypt, BlockCipherEncrypt, KeyInit};
use constant_time_eq::constant_time_eq_32;
use smallvec::SmallVec;
use zeroize::{Zeroize, Zeroizing};

use super::{Key, MacKey};
use crate::hash::{Digest, HashKey, LazyHasher};

/// A tag or a seal, padded with zeros. It is compared in constant time.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Tag(pub [u8; 32]);

impl PartialEq for Tag {
    fn eq(&self, other: &Self) -> bool {
        constant_time_eq_32(&self.0, &other.0)
    }
}

/// The size and the hidden digest of some bytes. It can be compared and tagged, and nothing else.
#[derive(Clone, PartialEq)]
pub(crate) struct Content {
    pub size: u64,
    pub(super) digest: Digest,
}

/// The keys that make tags.
pub(crate) struct Tagger {
    pub(super) hash_key: HashKey,
    tag_key: Key,
    attribute_key: MacKey,
    /// The tag of an entry is its digest.
    is_plain: bool,
    /// Which of several keys these were derived from.
    pub key_position: usize,
}

impl Tagger {
    pub(super) fn new(hash_key: HashKey, tag_key: Key, attribute_key: MacKey, key_position: usize) -> Self {
        Self { hash_key, tag_key, attribute_key, is_plain: false, key_position }
    }

    /// The one tagger of all signed manifests. Its keys are zero.
    pub(super) fn plain() -> Self {
        Self {
            is_plain: true,
            ..Self::new(HashKey::plain_blake3(), Key::default(), MacKey(Key::default()), 0)
        }
    }

    /// Whether both give the same tags. Equal tag keys imply the same algorithm and the same hash key.
    pub fn is_same_as(&self, other: &Self) -> bool {
        constant_time_eq_32(&self.tag_key, &other.tag_key)
    }

    pub fn hasher(&self) -> ContentHasher<'_> {
        ContentHasher(LazyHasher::new(&self.hash_key))
    }

    /// Hashes bytes that are all in memory.
    pub fn content(&self, bytes: &[u8]) -> Content {
        self.hasher().finish(bytes, bytes.len() as u64)
    }

    /// The tag of `content` as an entry of the kind `letter` at `path`. In a signed manifest it covers the
    /// content alone, so equal files have equal tags.
    pub fn tag(&self, letter: u8, content: &Content, path: &[u8]) -> Tag {
        self.template(letter, content.size, &content.digest, path).tag(&content.digest)
    }

    /// A tag that covers `letter` and `place` under any kind of manifest.
    pub fn tag_in_place(&self, letter: u8, content: &Content, place: &[u8]) -> Tag {
        self.template(letter, content.size, &content.digest, place).keyed_tag(&content.digest)
    }

    /// The tag of extended attributes, given as the name and then the value of each.
    pub fn tag_attributes<'p>(&self, parts: impl Iterator<Item = &'p [u8]>) -> [u8; 16] {
        self.attribute_key.mac(&parts.collect::<Vec<_>>()).0.as_chunks().0[0]
    }

    /// Encrypts a tag of attributes under a key for `path`, so that equal attributes look unrelated at other
    /// paths. A MAC would do that too, but could not follow a file that moves.
    pub fn bind_to_path(&self, tag: [u8; 16], path: &[u8]) -> [u8; 16] {
        let mut block = tag.into();
        self.cipher_for(path).encrypt_block(&mut block);
        block.into()
    }

    pub fn unbind_from_path(&self, tag: [u8; 16], path: &[u8]) -> [u8; 16] {
        let mut block = tag.into();
        self.cipher_for(path).decrypt_block(&mut block);
        block.into()
    }

    /// The MAC of attributes has an even number of parts, and this has one. So no such tag is ever a key.
    fn cipher_for(&self, path: &[u8]) -> Aes256 {
        let key = Zeroizing::new(self.attribute_key.mac(&[path]).0);
        Aes256::new((&*key).into())
    }

    /// Prepares to tag digests that are as long as `sample`.
    pub(super) fn template(&self, letter: u8, size: u64, sample: &Digest, path: &[u8]) -> Template<'_> {
        let digest_len = sample.as_ref().len();
        let mut input = SmallVec::new();
        for field in [&[letter][..], &size.to_le_bytes(), &[0; 32][..digest_len], path] {
            input.extend_from_slice(field);
        }
        Template { tagger: self, input, digest_len }
    }
}

/// The input for one entry's tag, with room for a digest. The digest is wiped on drop.
pub(super) struct Template<'a> {
    tagger: &'a Tagger,
    input: SmallVec<[u8; 256]>,
    digest_len: usize,
}

impl Template<'_> {
    /// The digest follows the letter and the size.
    fn digest(&mut self) -> &mut [u8] {
        &mut self.input[9..][..self.digest_len]
    }

    pub fn tag(&mut self, digest: &Digest) -> Tag {
        match self.tagger.is_plain {
            true => Tag(digest.as_ref().try_into().expect("BLAKE3 gives 32 bytes")),
            false => self.keyed_tag(digest),
        }
    }

    fn keyed_tag(&mut self, digest: &Digest) -> Tag {
        self.digest().copy_from_slice(digest.as_ref());
        let mut tag = *blake3::keyed_hash(&self.tagger.tag_key, &self.input).as_bytes();
        tag[self.tagger.hash_key.algorithm().tag_len()..].fill(0);
        Tag(tag)
    }
}

impl Drop for Template<'_> {
    fn drop(&mut self) {
        self.digest().zeroize();
    }
}

/// A [`LazyHasher`] whose result is a [`Content`].
pub(crate) struct ContentHasher<'a>(LazyHasher<'a>);

impl ContentHasher<'_> {
    pub fn piece_len(&self) -> Option<usize> {
        self.0.piece_len()
    }

    pub fn pieces(&self, offset: u64, bytes: &[u8]) {
        self.0.pieces(offset, bytes);
    }

    pub fn update(&mut self, bytes: &[u8]) {
        self.0.update(bytes);
    }

    /// `size` counts all bytes, `last` included.
    pub fn finish(self, last: &[u8], size: u64) -> Content {
        Content { size, digest: self.0.finish(last) }
    }
}
