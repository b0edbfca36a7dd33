//! `blake3`: BLAKE3 from its own crate, cut into subtrees so that threads can share it.

use std::ops::Range;

use blake3::hazmat::{self, ChainingValue, HasherExt, Mode};
use zeroize::Zeroizing;

use super::Digest;
use super::family::Family;
use crate::kernel::{Cpu, Kernel};

/// In keyed mode, if it has a key.
pub(super) struct Blake3(Option<Zeroizing<[u8; 32]>>);

/// Subtrees in order, each with its length. The last two are never merged, since they may turn
/// out to be the children of the root.
type Subtrees = Zeroizing<Vec<(u64, ChainingValue)>>;

impl Blake3 {
    pub const PLAIN: Self = Self(None);

    pub fn new(key: &[u8; 32]) -> Self {
        Self(Some(Zeroizing::new(*key)))
    }

    fn mode(&self) -> Mode<'_> {
        self.0.as_deref().map_or(Mode::Hash, Mode::KeyedHash)
    }

    fn subtree(&self, offset: u64, bytes: &[u8]) -> (u64, ChainingValue) {
        let mut hasher =
            Zeroizing::new(self.0.as_deref().map_or_else(blake3::Hasher::new, blake3::Hasher::new_keyed));
        (bytes.len() as u64, hasher.set_input_offset(offset).update(bytes).finalize_non_root())
    }

    fn push(&self, subtrees: &mut Subtrees, next: (u64, ChainingValue)) {
        // Growing later would leave copies behind that nothing wipes.
        let room = u64::BITS as usize - subtrees.len();
        subtrees.reserve_exact(room);
        while let [.., (left_len, left), (right_len, right)] = subtrees[..]
            && left_len == right_len
        {
            subtrees.pop();
            subtrees.pop();
            subtrees.push((2 * left_len, hazmat::merge_subtrees_non_root(&left, &right, self.mode())));
        }
        subtrees.push(next);
    }
}

impl Family for Blake3 {
    /// The two halves: a part that is the whole message must still be merged as the root.
    type Part = [(u64, ChainingValue); 2];
    type State = Subtrees;

    /// Each half fills the sixteen lanes of the widest BLAKE3 code.
    fn unit(&self) -> usize {
        32 * blake3::CHUNK_LEN
    }

    fn kernel(&self, _cpu: Cpu) -> Kernel {
        Kernel::Auto
    }

    fn part(&self, _cpu: Cpu, offset: u64, bytes: &[u8]) -> Self::Part {
        let (left, right) = bytes.split_at(bytes.len() / 2);
        [self.subtree(offset, left), self.subtree(offset + left.len() as u64, right)]
    }

    fn join(&self, _cpu: Cpu, subtrees: &mut Subtrees, halves: &Self::Part) {
        halves.iter().for_each(|&half| self.push(subtrees, half));
    }

    fn finish(&self, _cpu: Cpu, subtrees: &Subtrees, tail: &[u8], length: u64) -> Digest {
        if subtrees.is_empty() {
            let hash =
                self.0.as_deref().map_or_else(|| blake3::hash(tail), |key| blake3::keyed_hash(key, tail));
            return Digest::new(hash.as_bytes());
        }
        let mut all = Subtrees::new(Vec::with_capacity(u64::BITS as usize));
        all.extend_from_slice(subtrees);
        if !tail.is_empty() {
            self.push(&mut all, self.subtree(length - tail.len() as u64, tail));
        }
        let [(_, first), middle @ .., (_, last)] = &all[..] else { unreachable!("a part has two halves") };
        let mode = self.mode();
        let right = middle
            .iter()
            .rfold(*last, |right, (_, left)| hazmat::merge_subtrees_non_root(left, &right, mode));
        Digest::new(hazmat::merge_subtrees_root(first, &right, mode).as_bytes())
    }

    fn merge(&self, _cpu: Cpu, _range: Range<u64>, left: &Self::Part, right: &Self::Part) -> Self::Part {
        [left, right].map(|[(len, first), (_, second)]| {
            (2 * len, hazmat::merge_subtrees_non_root(first, second, self.mode()))
        })
    }
}
