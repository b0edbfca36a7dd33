//! One forward read of a group, which gives its parity and the tags of its blocks.

use std::ops::Range;

use rayon::prelude::*;

use super::code::{Encoded, Encoder};
use super::group::{Group, ShortTag};
use super::stream::{self, Open};
use crate::error::Result;
use crate::key::Tagger;
use crate::read::Buffer;
use crate::tree::Tree;

/// Takes the next bytes of the member at a position, with their offsets in its file. Those that could not be
/// read are zeros, and then the flag is false.
pub(super) type Inspect<'a> = &'a mut (dyn FnMut(usize, Range<u64>, &[u8], bool) + Send);

/// Hands all bytes of `group` to `inspect`, and to `encode` as the blocks of each band. Meanwhile it reads the next band.
pub(super) fn read_group(
    group: &Group,
    tree: &Tree,
    open: Open,
    inspect: Inspect,
    encode: &mut (dyn FnMut(Range<usize>, &[u8]) + Send),
) -> Result<()> {
    let layout = &group.layout;
    let read = |blocks: &Range<usize>, band: &mut Buffer| {
        let (range, band) = (layout.bytes_of(blocks.clone()), band.first(blocks.len() * layout.block_len));
        band[(range.end - range.start) as usize..].fill(0);
        stream::read(group, range, band, tree, open)
    };
    let mut inspect_members = |blocks: Range<usize>, band: &[u8], gaps: &[Range<usize>]| {
        let mut start = 0;
        for (member, offsets) in group.members_in(layout.bytes_of(blocks)) {
            let end = start + (offsets.end - offsets.start) as usize;
            let next_gap = gaps.get(gaps.partition_point(|gap| gap.end <= start));
            inspect(member, offsets, &band[start..end], next_gap.is_none_or(|gap| gap.start >= end));
            start = end;
        }
    };
    let (mut band, mut next_band, mut bands) =
        (Buffer::default(), Buffer::default(), layout.bands().peekable());
    let mut gaps = read(bands.peek().expect("a group has at least one byte"), &mut band)?;
    while let Some(blocks) = bands.next() {
        let bytes = &band[..blocks.len() * layout.block_len];
        let work = || {
            rayon::join(|| inspect_members(blocks.clone(), bytes, &gaps), || encode(blocks.clone(), bytes));
        };
        let next_gaps = tree.pool.meanwhile(work, || bands.peek().map(|next| read(next, &mut next_band)));
        gaps = next_gaps.transpose()?.unwrap_or_default();
        std::mem::swap(&mut band, &mut next_band);
    }
    Ok(())
}

/// Reads `group`, and returns its parity and the tags of all its blocks.
pub(super) fn encode_group<'a>(
    group: &'a Group,
    tagger: &Tagger,
    tree: &'a Tree,
    open: Open,
    inspect: Inspect,
) -> Result<(Encoded<'a>, Vec<ShortTag>)> {
    let layout = &group.layout;
    let (mut encoder, mut tags) =
        (Encoder::new(layout, tree.pool), vec![ShortTag::default(); layout.parity_blocks().end]);
    read_group(group, tree, open, inspect, &mut |blocks, band| {
        let tag = |block, bytes: &[u8]| (block, group.tag_of_block(tagger, block, bytes));
        for (block, tag) in encoder.add_and_map(blocks, band, tag) {
            tags[block] = tag;
        }
    })?;
    let parity = encoder.finish();
    let places = tags[layout.parity_blocks()].par_iter_mut().zip(layout.parity_blocks());
    let tag =
        |(tag, block): (&mut ShortTag, usize)| *tag = group.tag_of_block(tagger, block, parity.block(block));
    tree.pool.install(|| places.for_each(tag));
    Ok((parity, tags))
}
