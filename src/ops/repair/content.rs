//! Puts a file's bytes together from its versions, and finds where the old file was damaged.

use std::fs::File;
use std::io::{self, Seek, Write};

use super::outcome::{Attempt, Damage, Donor, OrFail, refuse};
use crate::error::cause;
use crate::key::{Content, Tagger};
use crate::mend::{self, BLOCK, Recipe};
use crate::read::RandomAccess;
use crate::sys::{self, Stat};

/// How much is read and written at once.
pub(super) const CHUNK: usize = 1024 * BLOCK;

/// The file or link that is now at an entry's path.
pub(super) struct OldFile<'a> {
    pub stat: Stat,
    /// Only a regular file that opens has this.
    pub content: Option<RandomAccess<'a>>,
}

/// One file that may hold good bytes.
pub(super) struct Version<'a> {
    pub donor: Donor,
    pub source: &'a RandomAccess<'a>,
    /// Whatever lies beyond the recorded size is never read.
    pub len: u64,
    /// How much further on the `source` has each byte, modulo 2^64.
    pub shift: u64,
}

impl mend::Version for Version<'_> {
    fn len(&self) -> u64 {
        self.len
    }

    fn read_exact_at(&self, buffer: &mut [u8], offset: u64) -> io::Result<()> {
        self.source.read_exact_at(buffer, offset.wrapping_add(self.shift))
    }
}

/// Follows `recipe`, and writes the bytes to `output` if there is one. Returns their content, which is yet
/// to be checked, and where `old` differs from them.
pub(super) fn assemble(
    recipe: &Recipe,
    versions: &[Version],
    old: Option<&RandomAccess>,
    output: Option<&File>,
    tagger: &Tagger,
) -> Attempt<(Content, Damage)> {
    let size = recipe.stretches.last().map_or(0, |(range, _)| range.end);
    let room = size.min(CHUNK as u64) as usize;
    let (mut buffer, mut old_buffer) = (vec![0; room], vec![0; if old.is_some() { room } else { 0 }]);
    let (mut hasher, mut damage) = (tagger.hasher(), Damage::default());
    let keeps_holes = versions.iter().any(|version| version.source.stat.sparse);
    for (range, position) in &recipe.stretches {
        let version @ Version { donor, source, .. } = &versions[*position];
        for offset in range.clone().step_by(CHUNK) {
            let bytes = &mut buffer[..(range.end - offset).min(CHUNK as u64) as usize];
            if let Err(error) = mend::Version::read_exact_at(version, bytes, offset) {
                return refuse(format_args!("cannot read again from {donor}: {}", cause(&error)));
            }
            let chunk = offset..offset + bytes.len() as u64;
            let flipped = recipe.flipped_bit.filter(|bit| chunk.contains(&(bit / 8)));
            if let Some(bit) = flipped {
                bytes[(bit / 8 - offset) as usize] ^= 1 << (bit % 8);
            }
            match old {
                Some(old) if std::ptr::eq(old, *source) => {
                    flipped.into_iter().for_each(|bit| damage.add(bit / 8..bit / 8 + 1));
                    damage.has_other_bytes |= flipped.is_some();
                }
                Some(old) => {
                    compare(old, &mut old_buffer, bytes, offset, &mut damage).or_fail("cannot read it")?
                }
                None => {}
            }
            hasher.update(bytes);
            if let Some(file) = output {
                append(file, bytes, keeps_holes.then_some(size - offset)).or_fail("cannot write")?;
                // This starts writing it out, while the next chunk is read.
                if bytes.len() == CHUNK {
                    sys::forget(file, chunk.end);
                }
            }
        }
    }
    old.filter(|old| old.stat.size > size).into_iter().for_each(|old| damage.add(size..old.stat.size));
    Ok((hasher.finish(&[], size), damage))
}

/// Writes `bytes` at the position of `file`. For a sparse file, `sparse_rest` is the length from there to its end.
/// Its blocks of zeros become holes, but for the last, which gives the file its size.
pub(super) fn append(mut file: &File, bytes: &[u8], sparse_rest: Option<u64>) -> io::Result<()> {
    let Some(rest) = sparse_rest else { return file.write_all(bytes) };
    let is_hole = |start: usize| ((start + BLOCK) as u64) < rest && bytes[start..].starts_with(&[0; BLOCK]);
    let blocks: Vec<_> = (0..bytes.len()).step_by(BLOCK).map(|start| (start, is_hole(start))).collect();
    for run in blocks.chunk_by(|one, next| one.1 == next.1) {
        let ((start, is_hole), len) = (run[0], run.len() * BLOCK);
        match is_hole {
            true => file.seek_relative(len as i64)?,
            false => file.write_all(&bytes[start..bytes.len().min(start + len)])?,
        }
    }
    Ok(())
}

/// Adds the blocks in which `old` is not `good`, the bytes that belong at `offset`.
fn compare(
    old: &RandomAccess,
    buffer: &mut [u8],
    good: &[u8],
    offset: u64,
    damage: &mut Damage,
) -> io::Result<()> {
    let found = &mut buffer[..old.stat.size.saturating_sub(offset).min(good.len() as u64) as usize];
    let unreadable = old.read_skipping_errors(found, offset)?;
    for start in (0..good.len()).step_by(BLOCK) {
        let block = start..good.len().min(start + BLOCK);
        let is_readable = !unreadable.iter().any(|bad| bad.start == start);
        if !is_readable || found.get(block.clone()) != good.get(block.clone()) {
            damage.has_other_bytes |= is_readable;
            damage.add(offset + block.start as u64..offset + block.end as u64);
        }
    }
    Ok(())
}
