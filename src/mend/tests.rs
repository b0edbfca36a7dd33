use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::*;
use crate::hash::{Algorithm, Kernel};
use crate::key::{Kdf, Keys, Secret, Tag};

#[derive(Default)]
struct Memory {
    bytes: Vec<u8>,
    bad_blocks: Vec<usize>,
    bytes_read: AtomicU64,
}

impl Version for Memory {
    fn len(&self) -> u64 {
        self.bytes.len() as u64
    }

    fn read_exact_at(&self, buffer: &mut [u8], offset: u64) -> io::Result<()> {
        let range = offset as usize..offset as usize + buffer.len();
        assert_eq!(range.start % BLOCK, 0);
        if self.bad_blocks.iter().any(|block| range.contains(&(block * BLOCK))) {
            return Err(io::Error::other("bad sector"));
        }
        self.bytes_read.fetch_add(buffer.len() as u64, Relaxed);
        buffer.copy_from_slice(&self.bytes[range]);
        Ok(())
    }
}

/// A good file and its tag.
struct Case {
    good: Vec<u8>,
    keys: Keys,
    tag: Tag,
    pool: Pool,
}

impl Case {
    fn new(algorithm: Algorithm, len: usize) -> Self {
        let mut good = vec![0; len];
        blake3::Hasher::new().finalize_xof().fill(&mut good);
        let pool = Pool::new(&Default::default());
        let keys =
            Keys::derive(&Secret::key(&[7; 32]), algorithm, Kdf::Key, &[0; 16], Kernel::Auto, &pool).unwrap();
        let tag = keys.tagger.tag(b'f', &keys.tagger.content(&good), b"path");
        Self { good, keys, tag, pool }
    }

    /// With an algorithm that has no search for bits to hide a failure of the splice.
    fn of_blocks(count: usize) -> Self {
        Self::new("polyhash1305".parse().unwrap(), count * BLOCK)
    }

    /// The file with the first byte of each of these blocks changed by `mask`.
    fn damaged(&self, blocks: impl IntoIterator<Item = usize>, mask: u8) -> Memory {
        let mut bytes = self.good.clone();
        blocks.into_iter().for_each(|block| bytes[block * BLOCK] ^= mask);
        Memory { bytes, ..Memory::default() }
    }

    fn flipped(&self, bits: &[usize]) -> Memory {
        let mut version = self.damaged([], 0);
        bits.iter().for_each(|bit| version.bytes[bit / 8] ^= 1 << (bit % 8));
        version
    }

    fn wanted(&self) -> Wanted<'_> {
        Wanted {
            tagger: &self.keys.tagger,
            letter: b'f',
            path: b"path",
            size: self.good.len() as u64,
            tag: self.tag,
        }
    }

    /// Checks that a recipe gives the good bytes, from blocks that can be read.
    fn search_within(&self, versions: &[&Memory], limits: Limits) -> Result<Recipe, String> {
        let erased: Vec<&dyn Version> = versions.iter().map(|&version| version as _).collect();
        let recipe = match search_within(&self.wanted(), &erased, &self.pool, limits).unwrap() {
            Outcome::Found(recipe) => recipe,
            Outcome::NotFound(reason) => return Err(reason),
        };
        let mut bytes = Vec::new();
        for (range, index) in &recipe.stretches {
            let (start, end, version) = (range.start as usize, range.end as usize, versions[*index]);
            assert!(start == bytes.len() && start < end);
            assert!((start / BLOCK..end.div_ceil(BLOCK)).all(|block| !version.bad_blocks.contains(&block)));
            bytes.extend_from_slice(&version.bytes[start..end]);
        }
        if let Some(bit) = recipe.flipped_bit {
            bytes[bit as usize / 8] ^= 1 << (bit % 8);
        }
        assert!(bytes == self.good, "{recipe:?}");
        Ok(recipe)
    }

    fn search(&self, versions: &[&Memory]) -> Result<Recipe, String> {
        self.search_within(versions, LIMITS)
    }
}

fn searchable() -> impl Iterator<Item = Algorithm> {
    Algorithm::all()
        .filter(|algorithm| algorithm.require_fit_for_tags().is_ok() && !algorithm.has_weak_bound())
}

fn in_blocks(stretches: &[(u64, u64, usize)]) -> Vec<Stretch> {
    stretches
        .iter()
        .map(|&(start, end, version)| (start * BLOCK as u64..end * BLOCK as u64, version))
        .collect()
}

mod bits;
mod splices;
