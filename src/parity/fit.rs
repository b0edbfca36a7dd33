//! Finds out whether the bytes that go into groups fit the manifest.
//!
//! Only a whole file has a tag there. So a stretch fits if it was cut from a file that fits, and from then on
//! it has a tag of its own.

use std::collections::BTreeSet;
use std::io;
use std::ops::Range;

use constant_time_eq::constant_time_eq;

use super::group::{Member, ShortTag};
use super::packing::Stretch;
use crate::key::{Content, ContentHasher, Tagger};
use crate::manifest::{Entry, EntryIndex, Kind, List};
use crate::read::Sink;

pub(super) struct Checker<'a> {
    tagger: &'a Tagger,
    list: &'a List,
    /// Has the bytes so far of the member that is being read.
    member: ContentHasher<'a>,
    /// The cut file whose stretches are being read, with its bytes so far.
    cut_file: Option<(EntryIndex, ContentHasher<'a>)>,
    /// The files that could not be read, or did not fit.
    pub unfit: BTreeSet<EntryIndex>,
}

impl<'a> Checker<'a> {
    pub fn new(tagger: &'a Tagger, list: &'a List, unfit: BTreeSet<EntryIndex>) -> Self {
        Self { tagger, list, member: tagger.hasher(), cut_file: None, unfit }
    }

    /// Whether only a part of this file has been read, so that it may yet fit or not.
    pub fn is_undecided(&self, entry: EntryIndex) -> bool {
        self.cut_file.as_ref().is_some_and(|(cut, _)| *cut == entry) && !self.unfit.contains(&entry)
    }

    /// Takes the next `bytes` of a `stretch`, and gives it its tag after the last. The stretches without a tag
    /// must come in order, and make up whole files.
    pub fn take(&mut self, stretch: &mut Stretch, offsets: Range<u64>, bytes: &[u8]) {
        let (tagger, entry) = (self.tagger, self.list.get(stretch.entry));
        let is_whole = stretch.range == (0..entry.size());
        let mut fits = true;
        if !is_whole && stretch.tag.is_none() {
            let cut_file = self.cut_file.take().filter(|_| offsets.start > 0);
            let (_, mut hasher) = cut_file.unwrap_or_else(|| (entry.index, tagger.hasher()));
            if offsets.end == entry.size() {
                fits = fits_tag(tagger, entry, &hasher.finish(bytes, entry.size()));
            } else {
                hasher.update(bytes);
                self.cut_file = Some((entry.index, hasher));
            }
        }
        if offsets.end < stretch.range.end {
            return self.member.update(bytes);
        }
        let content = std::mem::replace(&mut self.member, tagger.hasher()).finish(bytes, stretch.len());
        if is_whole {
            fits = fits_tag(tagger, entry, &content);
        } else {
            let found = Member::tag_of_stretch(tagger, &content);
            fits &= constant_time_eq(stretch.tag.get_or_insert(found), &found);
        }
        self.unfit.extend((!fits).then_some(entry.index));
    }
}

pub(super) fn fits_tag(tagger: &Tagger, entry: Entry, content: &Content) -> bool {
    content.size == entry.size()
        && tagger.tag(Kind::File as u8, content, entry.path().as_bytes()) == entry.record().tag
}

/// Hashes a file, and tags some ranges of it, which are in order and do not overlap.
pub(super) struct CutFile<'a> {
    tagger: &'a Tagger,
    whole: ContentHasher<'a>,
    ranges: &'a [Range<u64>],
    done: u64,
    /// For the first range that has no tag yet.
    part: Option<ContentHasher<'a>>,
    tags: Vec<ShortTag>,
}

impl<'a> CutFile<'a> {
    pub fn new(tagger: &'a Tagger, ranges: &'a [Range<u64>]) -> Self {
        Self { tagger, whole: tagger.hasher(), ranges, done: 0, part: None, tags: Vec::new() }
    }
}

impl Sink for CutFile<'_> {
    type Output = (Content, Vec<ShortTag>);

    fn append(&mut self, bytes: &[u8]) -> io::Result<()> {
        let (start, end) = (self.done, self.done + bytes.len() as u64);
        while let Some(range) = self.ranges.get(self.tags.len()).filter(|range| range.start < end) {
            let mut part = self.part.take().unwrap_or_else(|| self.tagger.hasher());
            part.update(
                &bytes[(range.start.max(start) - start) as usize..(range.end.min(end) - start) as usize],
            );
            if range.end > end {
                self.part = Some(part);
                break;
            }
            self.tags.push(Member::tag_of_stretch(self.tagger, &part.finish(&[], range.end - range.start)));
        }
        self.whole.update(bytes);
        self.done = end;
        Ok(())
    }

    fn finish(mut self, last: &[u8], size: u64) -> io::Result<Self::Output> {
        self.append(last).map(|()| (self.whole.finish(&[], size), self.tags))
    }
}
