//! Ways to hand a message to a key. Each returns digests that must all be the right one.

use brwsum::hash::{Digest, HashKey};

use crate::cases::Random;

pub fn at_once(key: &HashKey, message: &[u8]) -> Vec<Digest> {
    vec![key.digest(message)]
}

pub fn at_once_and_streamed(key: &HashKey, message: &[u8]) -> Vec<Digest> {
    let mut hasher = key.hasher();
    hasher.update(message);
    vec![key.digest(message), hasher.finalize()]
}

pub fn in_random_splits(key: &HashKey, message: &[u8]) -> Vec<Digest> {
    let mut random = Random::new(&message.len().to_string());
    let split = |scale: usize| {
        let (mut hasher, mut rest) = (key.hasher(), message);
        while !rest.is_empty() {
            let end = 2 << random.below(scale);
            let part;
            (part, rest) = rest.split_at(random.below(end).min(rest.len()));
            hasher.update(part);
            // Asking on the way must change nothing.
            if random.below(200) == 0 {
                hasher.finalize();
            }
        }
        hasher.finalize()
    };
    let finest = if message.len() < 1000 { 6 } else { 12 };
    [finest, 15, 19].map(split).into()
}

pub fn unaligned(key: &HashKey, message: &[u8]) -> Vec<Digest> {
    let mut buffer = vec![0xa5; message.len() + 128];
    let line = buffer.as_ptr().addr().wrapping_neg() % 64;
    let at = |offset: usize| {
        let place = &mut buffer[line + offset..][..message.len()];
        place.copy_from_slice(message);
        key.digest(place)
    };
    [0, 1, 8, 17, 32, 63].map(at).into()
}

/// Once starting just after a page that cannot be read, and once ending just before one.
#[cfg(unix)]
#[allow(unsafe_code)]
pub fn between_unreadable_pages(key: &HashKey, message: &[u8]) -> Vec<Digest> {
    const GUARD: usize = 64 << 10;
    let room = message.len().next_multiple_of(GUARD);
    let mut mapping = memmap2::MmapMut::map_anon(room + 2 * GUARD).unwrap();
    let (before, rest) = mapping.split_at_mut(GUARD);
    let (middle, after) = rest.split_at_mut(room);
    for guard in [before, after] {
        // SAFETY: these are whole pages of our own mapping, and nothing touches them again.
        assert_eq!(unsafe { libc::mprotect(guard.as_mut_ptr().cast(), GUARD, libc::PROT_NONE) }, 0);
    }
    let at = |start: usize| {
        let place = &mut middle[start..][..message.len()];
        place.copy_from_slice(message);
        at_once_and_streamed(key, place)
    };
    [0, room - message.len()].map(at).concat()
}
