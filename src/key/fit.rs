//! Answers one question for a search: do these bytes fit the tag?

use std::ops::Range;

use super::tag::Template;
use super::{ContentHasher, Tag, Tagger};
use crate::hash::{Algorithm, Digest, Flips, Part, Tree};

/// The entry whose bytes are looked for.
pub(crate) struct Goal<'a> {
    tagger: &'a Tagger,
    letter: u8,
    size: u64,
    path: &'a [u8],
    tag: Tag,
}

impl<'a> Goal<'a> {
    pub fn new(tagger: &'a Tagger, letter: u8, size: u64, path: &'a [u8], tag: Tag) -> Self {
        Self { tagger, letter, size, path, tag }
    }

    pub fn algorithm(&self) -> Algorithm {
        self.tagger.hash_key.algorithm()
    }

    pub fn size(&self) -> u64 {
        self.size
    }

    pub fn hasher(&self) -> ContentHasher<'a> {
        self.tagger.hasher()
    }

    /// Whether the bytes that `hasher` has taken fit.
    pub fn fits(&self, hasher: ContentHasher) -> bool {
        self.tagger.tag(self.letter, &hasher.finish(&[], self.size), self.path) == self.tag
    }

    /// `None` if the algorithm takes bytes only through [`Self::hasher`].
    pub fn parts(&self) -> Option<Parts<'a>> {
        self.tagger.hash_key.tree().map(Parts)
    }

    /// Whether `parts`, each shorter than the one before, and then less than a unit fit.
    pub fn fits_parts(&self, parts: &[(Range<u64>, &HiddenPart)], tail: &[u8]) -> bool {
        let parts: Vec<_> = parts.iter().map(|(range, part)| (range.clone(), &part.0)).collect();
        let digest = self.tagger.hash_key.tree().expect("it has made parts").digest(&parts, tail);
        self.template(&digest).tag(&digest) == self.tag
    }

    /// Whether [`Self::flips`] works for this algorithm.
    pub fn has_flips(&self) -> bool {
        self.tagger.hash_key.has_flips()
    }

    /// Hashes `message`, to try its bits.
    pub fn flips<'m>(&'m self, message: &'m [u8]) -> Option<HiddenFlips<'m>> {
        Some(HiddenFlips { goal: self, flips: self.tagger.hash_key.flips(message)? })
    }

    fn template(&self, sample: &Digest) -> Template<'a> {
        self.tagger.template(self.letter, self.size, sample, self.path)
    }
}

/// The hash of an aligned range of a file. It can be merged and tried, and nothing else.
pub(crate) struct HiddenPart(Part);

/// A [`Tree`] whose parts are hidden.
#[derive(Clone, Copy)]
pub(crate) struct Parts<'a>(Tree<'a>);

impl Parts<'_> {
    pub fn unit(&self) -> usize {
        self.0.unit()
    }

    pub fn piece_len(&self) -> usize {
        self.0.piece_len()
    }

    pub fn hash(&self, offset: u64, bytes: &[u8]) -> HiddenPart {
        HiddenPart(self.0.hash(offset, bytes))
    }

    pub fn merge(&self, range: Range<u64>, left: &HiddenPart, right: &HiddenPart) -> HiddenPart {
        HiddenPart(self.0.merge(range, &left.0, &right.0))
    }
}

/// [`Flips`] whose digests are hidden.
pub(crate) struct HiddenFlips<'a> {
    goal: &'a Goal<'a>,
    flips: Box<dyn Flips + 'a>,
}

impl HiddenFlips<'_> {
    /// Tries every bit of these bytes. Returns whether flipping one makes the message fit, and then which.
    pub fn find(&self, bytes: Range<usize>) -> (bool, u64) {
        let mut template = self.goal.template(&self.flips.digest());
        let (mut found, mut found_bit) = (false, 0);
        self.flips.each(bytes, &mut |bit, digest| {
            let fits = template.tag(digest) == self.goal.tag;
            found |= fits;
            found_bit |= bit & std::hint::black_box(u64::from(fits).wrapping_neg());
        });
        (found, found_bit)
    }
}
