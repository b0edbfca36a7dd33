//! Drives any [`Family`]: cuts input into parts, and joins the parts of several threads in order.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, PoisonError};

use zeroize::Zeroizing;

use super::Digest;
use super::choice::Choice;
use super::family::Family;
use super::parts::{Flips, PartHash, PartHasher};
use crate::kernel::{Cpu, Kernel};

/// A [`Family`] with its types erased.
pub(super) trait Engine: Send + Sync {
    fn digest(&self, cpu: Cpu, message: &[u8]) -> Digest;
    fn stream(self: Arc<Self>, choice: Choice) -> Box<dyn Stream>;
    fn kernel(&self, cpu: Cpu) -> Kernel;

    /// `None` if bytes must come in order.
    fn part_hasher(&self) -> Option<&dyn PartHasher> {
        None
    }

    fn flips<'a>(&'a self, _cpu: Cpu, _message: &'a [u8]) -> Option<Box<dyn Flips + 'a>> {
        None
    }
}

/// A message on its way through an [`Engine`]. Pieces come first, in any order, then updates.
pub(super) trait Stream: Send + Sync {
    fn pieces(&self, offset: u64, bytes: &[u8]);
    fn update(&mut self, bytes: &[u8]);
    fn finalize(&self) -> Digest;
}

impl<A: Family> Engine for A {
    fn digest(&self, cpu: Cpu, message: &[u8]) -> Digest {
        self.finish(cpu, &A::State::default(), message, message.len() as u64)
    }

    fn stream(self: Arc<Self>, choice: Choice) -> Box<dyn Stream> {
        let joined = Joined { state: A::State::default(), length: 0, early: BTreeMap::new() };
        Box::new(Message { family: self, choice, joined: Mutex::new(joined), tail: Vec::new() })
    }

    fn kernel(&self, cpu: Cpu) -> Kernel {
        Family::kernel(self, cpu)
    }

    fn part_hasher(&self) -> Option<&dyn PartHasher> {
        Some(self)
    }

    fn flips<'a>(&'a self, cpu: Cpu, message: &'a [u8]) -> Option<Box<dyn Flips + 'a>> {
        Family::flips(self, cpu, message)
    }
}

struct Message<A: Family> {
    family: Arc<A>,
    choice: Choice,
    joined: Mutex<Joined<A>>,
    /// The bytes after the last part: fewer than a unit.
    tail: Vec<u8>,
}

struct Joined<A: Family> {
    state: A::State,
    length: u64,
    /// The parts of each call that waits for an earlier one, by offset.
    early: BTreeMap<u64, PartHash>,
}

impl<A: Family> Joined<A> {
    fn push(&mut self, family: &A, cpu: Cpu, part: &A::Part, len: usize) {
        family.join(cpu, &mut self.state, part);
        self.length += len as u64;
    }

    fn absorb(&mut self, family: &A, cpu: Cpu, bytes: &[u8]) {
        self.push(family, cpu, &Zeroizing::new(family.part(cpu, self.length, bytes)), bytes.len());
    }
}

impl<A: Family> Stream for Message<A> {
    fn pieces(&self, offset: u64, bytes: &[u8]) {
        let (family, len) = (&*self.family, self.family.longest_part());
        assert!(!bytes.is_empty() && bytes.len().is_multiple_of(len) && self.tail.is_empty());
        let cpu = self.choice.cpu_for(bytes.len());
        let pieces = (offset..).step_by(len).zip(bytes.chunks(len));
        let mut parts = Vec::with_capacity(bytes.len() / len);
        pieces.for_each(|(offset, piece)| parts.push(family.part(cpu, offset, piece)));
        let parts = PartHash::new(parts.into_boxed_slice());
        // One lock for them all: a thread that finds it taken may sleep for longer than a piece takes.
        let joined = &mut *self.joined.lock().unwrap_or_else(PoisonError::into_inner);
        joined.early.insert(offset, parts);
        while let Some(parts) = joined.early.remove(&joined.length) {
            parts.get::<Box<[A::Part]>>().iter().for_each(|part| joined.push(family, cpu, part, len));
        }
    }

    fn update(&mut self, mut bytes: &[u8]) {
        let (family, unit, cpu) = (&*self.family, self.family.unit(), self.choice.cpu_for(bytes.len()));
        let joined = self.joined.get_mut().unwrap_or_else(PoisonError::into_inner);
        if !self.tail.is_empty() {
            let fill;
            (fill, bytes) = bytes.split_at(bytes.len().min(unit - self.tail.len()));
            self.tail.extend_from_slice(fill);
            if self.tail.len() < unit {
                return;
            }
            joined.absorb(family, cpu, &self.tail);
            self.tail.clear();
        }
        while bytes.len() >= unit {
            // The longest part that fits, and is aligned here.
            let aligned = (joined.length / unit as u64).trailing_zeros();
            let len = (unit << (bytes.len() / unit).ilog2().min(aligned)).min(family.longest_part());
            joined.absorb(family, cpu, &bytes[..len]);
            bytes = &bytes[len..];
        }
        self.tail.extend_from_slice(bytes);
    }

    fn finalize(&self) -> Digest {
        let joined = self.joined.lock().unwrap_or_else(PoisonError::into_inner);
        assert!(joined.early.is_empty(), "a piece is missing");
        self.family.finish(
            self.choice.cpu(),
            &joined.state,
            &self.tail,
            joined.length + self.tail.len() as u64,
        )
    }
}
