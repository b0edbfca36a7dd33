//! A group, and its index: which bytes of which files it has, and the tags of its blocks.

use std::ops::Range;

use constant_time_eq::constant_time_eq;
use rayon::prelude::*;

use super::layout::{Layout, Share};
use super::sectors::{self, SECTOR};
use crate::key::{Content, MacKey, Tag, Tagger};
use crate::read::RandomAccess;
use crate::run::Pool;

/// The first bytes of a tag. A collision can cost a repair, and cannot cause a wrong one.
pub(super) type ShortTag = [u8; 8];

pub(super) const MAX_MEMBERS: usize = 5 << 18;
/// An index starts with two numbers. A member has six fields of that size, and the MAC four.
const FIELD: usize = 8;

pub(super) fn shorten(tag: &Tag) -> ShortTag {
    tag.0.as_chunks().0[0]
}

/// Names an entry whose file is not known to have the bytes of a member, as after an edit. It may have most of them.
pub(super) fn inverted(tag: ShortTag) -> ShortTag {
    tag.map(|byte| !byte)
}

/// A file, or a stretch of one.
#[derive(Clone)]
pub(super) struct Member {
    /// The file's tag in the manifest. It changes when the file moves, and is [`inverted`] once it is edited.
    pub tag: ShortTag,
    /// Its tag before the last change, so that the index also fits the manifest that an update is about to replace.
    pub former_tag: ShortTag,
    pub file_size: u64,
    pub range: Range<u64>,
    /// The [tag of the stretch](Self::tag_of_stretch), which lets it be checked without the rest of its file.
    /// A whole file has zeros.
    pub stretch_tag: ShortTag,
}

impl Member {
    pub fn len(&self) -> u64 {
        self.range.end - self.range.start
    }

    pub fn is_whole(&self) -> bool {
        self.len() == self.file_size
    }

    pub fn tag_of_stretch(tagger: &Tagger, content: &Content) -> ShortTag {
        shorten(&tagger.tag_in_place(b'S', content, b""))
    }
}

pub(super) struct Group {
    /// Part of the names of its files. The upper half counts the groups as they are made, and the rest is random.
    pub id: u64,
    pub share: Share,
    pub members: Vec<Member>,
    /// Where each member ends among the group's bytes.
    ends: Vec<u64>,
    pub layout: Layout,
    /// Some of its two files is known to be lost or damaged.
    pub is_damaged: bool,
}

impl Group {
    /// `None` if the members are none, too many or too large.
    pub fn new(id: u64, share: Share, members: Vec<Member>) -> Option<Self> {
        let (mut ends, mut bytes) = (Vec::with_capacity(members.len()), 0u64);
        for Member { range, file_size, .. } in &members {
            let len = range.end.checked_sub(range.start).filter(|&len| len > 0 && range.end <= *file_size)?;
            bytes = bytes.checked_add(len).filter(|&bytes| bytes <= share.largest_group())?;
            ends.push(bytes);
        }
        let layout = (1..=MAX_MEMBERS)
            .contains(&members.len())
            .then(|| Layout::new(id, share, bytes, members.len()))?;
        Some(Self { id, share, members, ends, layout, is_damaged: false })
    }

    /// Cuts a `range` of the group's bytes into those of each member: its position, and their offsets in its file.
    pub fn members_in(&self, range: Range<u64>) -> impl Iterator<Item = (usize, Range<u64>)> {
        let first = self.ends.partition_point(|&end| end <= range.start);
        (first..self.members.len()).map_while(move |position| {
            let (member, end) = (&self.members[position], self.ends[position]);
            let (start, in_file) = (end - member.len(), |at: u64| member.range.end - (end - at));
            (start < range.end)
                .then(|| (position, in_file(start.max(range.start))..in_file(end.min(range.end))))
        })
    }

    pub fn tag_of_block(&self, tagger: &Tagger, block: usize, bytes: &[u8]) -> ShortTag {
        let place = [self.id, block as u64].map(u64::to_be_bytes);
        shorten(&tagger.tag_in_place(b'B', &tagger.content(bytes), place.as_flattened()))
    }

    /// Which of the blocks in `bytes`, from the number `first` on, fit their `tags`.
    pub fn check_blocks(
        &self,
        tagger: &Tagger,
        tags: &[ShortTag],
        first: usize,
        bytes: &[u8],
        pool: &Pool,
    ) -> Vec<bool> {
        let fits = |(position, bytes): (usize, &[u8])| {
            constant_time_eq(&self.tag_of_block(tagger, first + position, bytes), &tags[first + position])
        };
        pool.install(|| bytes.par_chunks(self.layout.block_len).enumerate().map(fits).collect())
    }

    /// The file of the index, with the `tags` of all blocks.
    pub fn write_index(&self, tags: &[ShortTag], key: &MacKey) -> Vec<u8> {
        let mut fields =
            vec![u64::from(self.share.0).to_be_bytes(), (self.members.len() as u64).to_be_bytes()];
        for member in &self.members {
            let [size, start, end] =
                [member.file_size, member.range.start, member.range.end].map(u64::to_be_bytes);
            fields.extend([member.tag, member.former_tag, size, start, end, member.stretch_tag]);
        }
        fields.extend(mac(key, self.id, fields.as_flattened()).0.as_chunks::<FIELD>().0);
        fields.extend(tags);
        // Then a tenth of all the group's sectors may be lost, even if they are all here.
        let used = sectors::count(fields.len() * FIELD);
        let (bytes, parity) = (self.layout.bytes, self.layout.parity_len() as u64);
        let a_tenth = ((parity as usize).div_ceil(SECTOR) + used) / 9;
        // What is left of the share and 1% more, after the blocks and their tags.
        let left = (self.share.of(bytes) + bytes / 100).saturating_sub(parity + (bytes + parity) / 400);
        let affordable = left as usize / SECTOR + used.div_ceil(5);
        sectors::write(fields.into_flattened(), a_tenth.min(affordable))
    }

    /// Reads as much of an index as names the members. Without a `key`, they are not authenticated.
    pub fn read_index(id: u64, file: &RandomAccess, key: Option<&MacKey>) -> Option<Self> {
        let number = u64::from_be_bytes;
        let &[share, count] = sectors::read_start(file, 2 * FIELD)?.as_chunks().0.first_chunk()?;
        let share = Share::from_hundredths(number(share).try_into().ok()?)?;
        let count = usize::try_from(number(count)).ok().filter(|&count| count <= MAX_MEMBERS)?;
        let start = sectors::read_start(file, head_len(count))?;
        let (signed, recorded) = start[..head_len(count)].split_last_chunk()?;
        if key.is_some_and(|key| mac(key, id, signed) != Tag(*recorded)) {
            return None;
        }
        let member = |&[tag, former_tag, size, start, end, stretch_tag]: &[ShortTag; 6]| Member {
            tag,
            former_tag,
            file_size: number(size),
            range: number(start)..number(end),
            stretch_tag,
        };
        Self::new(id, share, signed.as_chunks().0[2..].as_chunks().0.iter().map(member).collect())
    }

    /// The tags of all blocks in the group's index, and whether that file is whole. Being keyed, they need no MAC.
    pub fn read_tags(&self, file: &RandomAccess) -> Option<(Vec<ShortTag>, bool)> {
        let (bytes, is_whole) = sectors::read(file)?;
        let tags = bytes.get(head_len(self.members.len())..)?.as_chunks().0;
        (tags.len() == self.layout.parity_blocks().end).then(|| (tags.to_vec(), is_whole))
    }
}

/// The bytes of an index before its tags.
fn head_len(members: usize) -> usize {
    (2 + 6 * members + 4) * FIELD
}

fn mac(key: &MacKey, id: u64, head: &[u8]) -> Tag {
    key.mac(&[b"group", &id.to_be_bytes(), head])
}
