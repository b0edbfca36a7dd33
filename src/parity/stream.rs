//! Reads a group's bytes from the files that they are in.

use std::io;
use std::ops::Range;
use std::sync::Mutex;

use rayon::prelude::*;

use super::group::Group;
use crate::error::Result;
use crate::manifest::RecordedPath;
use crate::read::{RandomAccess, ReadContext};
use crate::run::{Amount, Pool, lock};
use crate::sys::{self, FileType};
use crate::tree::{Cursor, Tree};

/// The longest read.
const READ: usize = 4 << 20;
/// From this size on, a read gains little from others beside it.
const LONG: usize = 256 << 10;

/// Opens the file that the member at a position is read from.
pub(super) type Open<'s, 'a> = &'s (dyn Fn(&mut Cursor, usize) -> Option<RandomAccess<'a>> + Sync);

pub(super) fn open_in_tree<'a>(
    cursor: &mut Cursor,
    path: &RecordedPath,
    reading: &'a ReadContext<'a>,
) -> Option<RandomAccess<'a>> {
    let file = cursor.open(path).ok()?;
    let stat = sys::stat_file(&file).ok().filter(|stat| stat.file_type == FileType::File)?;
    Some(RandomAccess::new(reading, file, stat))
}

/// Fills `buffer` with the `range` of a group's bytes, and returns the stretches of it that could not be read.
/// Those become zeros, unless their member's file does not open: then they stay as they are.
pub(super) fn read(
    group: &Group,
    range: Range<u64>,
    buffer: &mut [u8],
    tree: &Tree,
    open: Open,
) -> Result<Vec<Range<usize>>> {
    let (mut reads, mut rest, mut at) = (Vec::new(), buffer, 0);
    for (member, range) in group.members_in(range) {
        let len = (range.end - range.start) as usize;
        let bytes = rest.split_off_mut(..len).expect("the buffer is long enough");
        reads.push((member, range.start, at, Mutex::new(bytes)));
        at += len;
    }
    let read = |cursor: &mut Cursor, position: usize| {
        let (member, offset, at, ref bytes) = reads[position];
        let bytes = &mut **lock(bytes);
        let unread = open(cursor, member).and_then(|file| read_from(&file, bytes, offset, tree.pool).ok());
        // The caller has expected all of the group, and each read has expected its own bytes again.
        tree.pool.progress.skip(Amount::bytes(bytes.len() as u64));
        let unread = unread.unwrap_or_else(|| std::iter::once(0..bytes.len()).collect());
        Vec::from_iter(unread.into_iter().map(|range| at + range.start..at + range.end))
    };
    // A few long reads from storage are over before the pool could learn that a disk wants one reader.
    let is_cold = |&(member, offset, ..): &(usize, u64, _, _)| {
        !open(&mut tree.cursor(), member).is_some_and(|file| file.is_cached(offset))
    };
    let is_one_job = reads.len() > 1 && at / reads.len() >= LONG && reads.last().is_some_and(is_cold);
    let jobs = if is_one_job { 1 } else { reads.len() };
    let job = |cursor: &mut Cursor, first: usize| {
        Vec::from_iter((first..reads.len()).step_by(jobs).flat_map(|position| read(cursor, position)))
    };
    Ok(tree.pool.map(jobs, || tree.cursor(), job)?.concat())
}

fn read_from(
    file: &RandomAccess,
    bytes: &mut [u8],
    offset: u64,
    pool: &Pool,
) -> io::Result<Vec<Range<usize>>> {
    let (len, present) =
        (bytes.len(), file.stat.size.saturating_sub(offset).min(bytes.len() as u64) as usize);
    let (bytes, beyond) = bytes.split_at_mut(present);
    let read = |(position, bytes): (usize, &mut [u8])| {
        let start = position * READ;
        let unread = file.read_skipping_errors(bytes, offset + start as u64)?;
        Ok(Vec::from_iter(unread.into_iter().map(|range| start + range.start..start + range.end)))
    };
    // All threads copy from the cache. A disk with one head must get its reads in order, from one.
    let unread: io::Result<Vec<_>> = match present > READ && file.is_cached(offset + present as u64 - 1) {
        true => pool.install(|| bytes.par_chunks_mut(READ).enumerate().map(read).collect()),
        false => bytes.chunks_mut(READ).enumerate().map(read).collect(),
    };
    beyond.fill(0);
    Ok(unread?.into_iter().flatten().chain((present < len).then_some(present..len)).collect())
}
