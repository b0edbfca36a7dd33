//! Writes a new group, from bytes that fit their tags.

use std::collections::{BTreeSet, HashMap};
use std::io::{self, BufWriter, Write};
use std::ops::Range;

use constant_time_eq::constant_time_eq;
use rayon::prelude::*;

use super::code::Encoder;
use super::directory::Directory;
use super::group::{Group, Member, ShortTag, shorten};
use super::packing::Stretch;
use super::{Share, stream};
use crate::error::{Error, Result};
use crate::key::{Content, ContentHasher, Tagger, fill_randomly};
use crate::manifest::{Authentic, Entry, EntryIndex, Kind, List};
use crate::read::{Reader, Sink};
use crate::run::Amount;
use crate::store::ParityFile;
use crate::sys::{self, Follow};
use crate::tree::{Cursor, Tree};

pub(super) struct GroupWriter<'a> {
    pub directory: &'a Directory<'a>,
    pub manifest: &'a Authentic,
    pub list: &'a List,
    pub tree: &'a Tree<'a>,
    pub share: Share,
    /// The device of the parity, if its file system lets others read what is there.
    pub exposed_on: Option<u64>,
    /// The files that could not be read, or did not fit.
    pub unfit: BTreeSet<EntryIndex>,
    pub read: Amount,
}

impl GroupWriter<'_> {
    /// Writes a group for each of the `packed` lists, less what does not fit, and adds it to those `written` before.
    pub fn write_all(&mut self, packed: Vec<Vec<Stretch>>, written: &mut Vec<Group>) -> Result<()> {
        let mut cuts: HashMap<EntryIndex, Vec<Range<u64>>> = HashMap::new();
        for stretch in packed.iter().flatten().filter(|stretch| self.lacks_tag(stretch)) {
            cuts.entry(stretch.entry).or_default().push(stretch.range.clone());
        }
        let cut_files = cuts.keys().map(|&entry| self.list.get(entry).size());
        let lens = packed.iter().flatten().map(|stretch| stretch.range.end - stretch.range.start);
        self.tree.pool.progress.expect(|| lens.chain(cut_files).map(Amount::bytes).sum());
        let mut tags = HashMap::new();
        for mut stretches in packed {
            self.refuse_to_expose(&stretches)?;
            for stretch in stretches.iter_mut() {
                if let Some(ranges) = cuts.remove(&stretch.entry) {
                    let found = self.tag_stretches(self.list.get(stretch.entry), &ranges)?;
                    tags.extend(ranges.iter().map(|range| (stretch.entry, range.start)).zip(found));
                }
                stretch.tag = stretch.tag.or(tags.remove(&(stretch.entry, stretch.range.start)));
            }
            stretches.retain(|stretch| !self.lacks_tag(stretch));
            // Bytes that do not fit cannot be taken out of the sums again.
            while !stretches.is_empty() {
                match self.write(new_id(written)?, &stretches)? {
                    Ok(group) => {
                        written.push(group);
                        break;
                    }
                    Err(fits) => {
                        let mut fits = fits.into_iter();
                        let unfit = stretches.extract_if(.., |_| fits.next() == Some(false));
                        self.unfit.extend(unfit.map(|stretch| stretch.entry));
                        let lens = stretches.iter().map(|stretch| stretch.range.end - stretch.range.start);
                        self.tree.pool.progress.expect(|| lens.map(Amount::bytes).sum());
                    }
                }
            }
        }
        Ok(())
    }

    fn lacks_tag(&self, stretch: &Stretch) -> bool {
        stretch.tag.is_none() && stretch.range != (0..self.list.get(stretch.entry).size())
    }

    /// Parity reveals content. Where all files have one mode, it may only be of files that lie there too.
    fn refuse_to_expose(&self, stretches: &[Stretch]) -> Result<()> {
        let (Some(device), mut cursor) = (self.exposed_on, self.tree.cursor()) else { return Ok(()) };
        let is_elsewhere = |stretch: &Stretch| {
            let seen = cursor.look(&self.list.get(stretch.entry).path(), Follow::No);
            seen.is_ok_and(|seen| seen.stat.id.device != device)
        };
        let message = "parity reveals content, and this file system would let other users read it; \
                       mount it with umask=077, or choose another";
        match stretches.iter().any(is_elsewhere) {
            true => Err(Error::usage(message).about_file(&self.directory.path)),
            false => Ok(()),
        }
    }

    /// Reads all of a file that is cut into these `ranges`. Returns their tags, or none unless the file fits.
    fn tag_stretches(&mut self, entry: Entry, ranges: &[Range<u64>]) -> Result<Vec<ShortTag>> {
        let (tree, tagger, reading) = (self.tree, self.manifest.tagger(), self.directory.reading);
        let read = |reader: &mut Reader, _| {
            let file = tree.cursor().open(&entry.path()).ok()?;
            let sink =
                || CutFile { tagger, whole: tagger.hasher(), ranges, done: 0, part: None, tags: Vec::new() };
            reader.read_start(&file, &sys::stat_file(&file).ok()?, entry.size(), sink).ok()
        };
        let outcome = tree.pool.map(1, || Reader::new(reading), read)?.remove(0);
        self.read += Amount::bytes(entry.size());
        Ok(outcome.filter(|(content, _)| fits(tagger, entry, content)).map(|(_, tags)| tags).unwrap_or_else(
            || {
                self.unfit.insert(entry.index);
                Vec::new()
            },
        ))
    }

    /// Writes nothing unless all `stretches` fit. Then the error tells for each whether it does.
    fn write(&mut self, id: u64, stretches: &[Stretch]) -> Result<Result<Group, Vec<bool>>> {
        let Self { directory, list, tree, .. } = *self;
        let (group, tagger) = (self.new_group(id, stretches), self.manifest.tagger());
        let (layout, entry) = (&group.layout, |member: usize| list.get(stretches[member].entry));
        let open = |cursor: &mut Cursor, member| {
            stream::open_in_tree(cursor, &entry(member).path(), directory.reading)
        };
        let (mut encoder, mut band) = (Encoder::new(layout, tree.pool), vec![0; layout.band_len()]);
        let mut tags = vec![ShortTag::default(); layout.parity_blocks().end];
        let (mut all_fit, mut hasher) = (Vec::new(), tagger.hasher());
        let mut unread = BTreeSet::new();
        for blocks in layout.bands() {
            let (range, band) =
                (layout.bytes_of(blocks.clone()), &mut band[..blocks.len() * layout.block_len]);
            band[(range.end - range.start) as usize..].fill(0);
            for gap in stream::read(&group, range.clone(), band, tree, &open)? {
                let gap = range.start + gap.start as u64..range.start + gap.end as u64;
                unread.extend(group.members_in(gap).map(|(member, _)| member));
            }
            let band = &*band;
            let check_members = || {
                let mut rest = band;
                for (position, part) in group.members_in(range) {
                    let (member, bytes) =
                        (&group.members[position], rest.split_off(..(part.end - part.start) as usize));
                    let bytes = bytes.expect("the band has all of its range");
                    if part.end < member.range.end {
                        hasher.update(bytes);
                        continue;
                    }
                    let content = std::mem::replace(&mut hasher, tagger.hasher()).finish(bytes, member.len());
                    all_fit.push(
                        !unread.contains(&position)
                            && match member.is_whole() {
                                true => fits(tagger, entry(position), &content),
                                false => constant_time_eq(
                                    &Member::tag_of_stretch(tagger, &content),
                                    &member.stretch_tag,
                                ),
                            },
                    );
                }
            };
            let encode = || {
                let places = tags[blocks.clone()].par_iter_mut().zip(blocks.clone());
                places.zip(band.par_chunks(layout.block_len)).for_each(|((tag, block), bytes)| {
                    *tag = group.tag_of_block(tagger, block, bytes);
                });
                encoder.add(blocks.clone(), band);
            };
            tree.pool.install(|| rayon::join(encode, check_members));
        }
        drop(band);
        let last_stretches = group.members.iter().filter(|member| member.range.end == member.file_size);
        self.read += Amount { files: last_stretches.count() as u64, bytes: layout.bytes };
        if all_fit.contains(&false) {
            return Ok(Err(all_fit));
        }
        let parity = encoder.finish();
        for block in layout.parity_blocks() {
            tags[block] = group.tag_of_block(tagger, block, parity.block(block));
        }
        // The index comes last, since a group without one does not exist.
        directory.write(ParityFile::Blocks(group.id), &|out| {
            let mut out = BufWriter::with_capacity(1 << 20, out);
            layout.parity_blocks().try_for_each(|block| out.write_all(parity.block(block)))?;
            out.flush()
        })?;
        drop(parity);
        let index = group.write_index(&tags, self.manifest.parity_key());
        directory.write(ParityFile::Index(group.id), &|out| out.write_all(&index))?;
        Ok(Ok(group))
    }

    fn new_group(&self, id: u64, stretches: &[Stretch]) -> Group {
        let member = |Stretch { entry, range, tag: stretch_tag }: &Stretch| {
            let entry = self.list.get(*entry);
            let (tag, stretch_tag) = (shorten(&entry.unique_tag()), stretch_tag.unwrap_or_default());
            Member { tag, former_tag: tag, file_size: entry.size(), range: range.clone(), stretch_tag }
        };
        let group = Group::new(id, self.share, stretches.iter().map(member).collect());
        group.expect("packing keeps to the limits of a group")
    }
}

fn new_id(groups: &[Group]) -> Result<u64> {
    let (count, mut random) = (groups.iter().map(|group| (group.id >> 32) + 1).max().unwrap_or(0), [0; 4]);
    fill_randomly(&mut random).map(|()| count << 32 | u64::from(u32::from_be_bytes(random)))
}

fn fits(tagger: &Tagger, entry: Entry, content: &Content) -> bool {
    content.size == entry.size()
        && tagger.tag(Kind::File as u8, content, entry.path().as_bytes()) == entry.record().tag
}

/// Hashes a file, and some ranges of it, which are in order and do not overlap.
struct CutFile<'a> {
    tagger: &'a Tagger,
    whole: ContentHasher<'a>,
    ranges: &'a [Range<u64>],
    done: u64,
    /// For the first range that has no tag yet.
    part: Option<ContentHasher<'a>>,
    tags: Vec<ShortTag>,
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
