//! Writes new groups, from bytes that fit their tags.
//!
//! A file that is cut into several groups is known to fit only at its end. Until then those groups name it by
//! its [`inverted`] tag, and so do not protect it. A run that finds such a group, after a kill or an edit, hashes
//! its bytes, and keeps it if they are still the same.

use std::collections::{BTreeMap, VecDeque};
use std::io::{BufWriter, Write};
use std::ops::Range;

use super::directory::Directory;
use super::encode::{encode_group, read_group};
use super::fit::{Checker, CutFile, fits_tag};
use super::group::{Group, Member, ShortTag, inverted, shorten};
use super::packing::Stretch;
use super::{Share, stream};
use crate::error::{Error, Result};
use crate::key::fill_randomly;
use crate::manifest::{Authentic, EntryIndex, List};
use crate::read::Reader;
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
    pub checker: Checker<'a>,
    pub read: Amount,
}

impl GroupWriter<'_> {
    /// Adds a group to `groups` for each of the `packed` lists, less what does not fit.
    pub fn write_all(&mut self, mut packed: Vec<Vec<Stretch>>, groups: &mut Vec<Group>) -> Result<()> {
        packed.iter().try_for_each(|stretches| self.refuse_to_expose(stretches))?;
        packed.iter().for_each(|stretches| self.expect(stretches));
        self.tag_parts_of_files(&mut packed)?;
        let (mut queue, mut waiting) = (VecDeque::from(packed), Vec::new());
        while let Some(mut stretches) = queue.pop_front() {
            stretches.retain(|stretch| self.may_fit(stretch));
            if let Some(last) = stretches.last() {
                waiting.push((last.entry, self.write(&mut stretches, groups)?, stretches));
            }
            let decided =
                Vec::from_iter(waiting.extract_if(.., |(last, ..)| !self.checker.is_undecided(*last)));
            for (_, position, stretches) in decided {
                match position.filter(|_| stretches.iter().all(|stretch| self.may_fit(stretch))) {
                    Some(position) => self.confirm(&mut groups[position], &stretches)?,
                    // Bytes that do not fit cannot be taken out of the sums, so the others are encoded again.
                    None => {
                        self.expect(&stretches);
                        queue.push_back(stretches);
                    }
                }
            }
        }
        Ok(())
    }

    fn may_fit(&self, stretch: &Stretch) -> bool {
        !self.checker.unfit.contains(&stretch.entry)
    }

    fn expect(&self, stretches: &[Stretch]) {
        let lens = stretches.iter().filter(|stretch| self.may_fit(stretch)).map(Stretch::len);
        self.tree.pool.progress.expect(|| lens.map(Amount::bytes).sum());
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

    /// Where the stretches without a tag are only a part of their file, this reads all of it to tag them.
    fn tag_parts_of_files(&mut self, packed: &mut [Vec<Stretch>]) -> Result<()> {
        let (tree, tagger, reading) = (self.tree, self.manifest.tagger(), self.directory.reading);
        let mut files = BTreeMap::<EntryIndex, Vec<&mut Stretch>>::new();
        let is_part = |it: &&mut Stretch| it.tag.is_none() && it.len() < self.list.get(it.entry).size();
        for stretch in packed.iter_mut().flatten().filter(is_part) {
            files.entry(stretch.entry).or_default().push(stretch);
        }
        for (entry, stretches) in files {
            let entry = self.list.get(entry);
            if stretches.iter().map(|stretch| stretch.len()).sum::<u64>() == entry.size() {
                continue;
            }
            let ranges = Vec::from_iter(stretches.iter().map(|stretch| stretch.range.clone()));
            let read = |reader: &mut Reader, _| {
                let (file, sink) =
                    (tree.cursor().open(&entry.path()).ok()?, || CutFile::new(tagger, &ranges));
                reader.read_start(&file, &sys::stat_file(&file).ok()?, entry.size(), sink).ok()
            };
            tree.pool.progress.expect(|| Amount::bytes(entry.size()));
            self.read += Amount::bytes(entry.size());
            match tree.pool.map(1, || Reader::new(reading), read)?.remove(0) {
                Some((content, tags)) if fits_tag(tagger, entry, &content) => {
                    stretches.into_iter().zip(tags).for_each(|(stretch, tag)| stretch.tag = Some(tag));
                }
                _ => drop(self.checker.unfit.insert(entry.index)),
            }
        }
        Ok(())
    }

    /// Reads and checks the `stretches`. Returns the position of the group that has these very bytes, if there is
    /// one now. None is written with bytes that are known not to fit.
    fn write(&mut self, stretches: &mut [Stretch], groups: &mut Vec<Group>) -> Result<Option<usize>> {
        let Self { directory, manifest, list, tree, .. } = *self;
        let old = groups.iter().position(|group| self.may_be_kept(group, stretches));
        let members = stretches.iter().map(|stretch| self.member(stretch)).collect();
        let mut group =
            Group::new(new_id(groups)?, self.share, members).expect("packing keeps to the limits");
        let files = group.members.iter().filter(|member| member.range.end == member.file_size).count();
        self.read += Amount { files: files as u64, bytes: group.layout.bytes };

        let entries = Vec::from_iter(stretches.iter().map(|stretch| stretch.entry));
        let open = |cursor: &mut Cursor, member: usize| {
            stream::open_in_tree(cursor, &list.get(entries[member]).path(), directory.reading)
        };
        let mut check = |member: usize, offsets: Range<u64>, bytes: &[u8], is_read: bool| {
            self.checker.unfit.extend((!is_read).then_some(entries[member]));
            self.checker.take(&mut stretches[member], offsets, bytes);
        };
        if let Some(old) = old {
            read_group(&group, tree, &open, &mut check, &mut |_, _| ())?;
            return Ok(self.may_be_kept(&groups[old], stretches).then_some(old));
        }
        let (parity, tags) = encode_group(&group, manifest.tagger(), tree, &open, &mut check)?;
        if !stretches.iter().all(|stretch| self.may_fit(stretch)) {
            return Ok(None);
        }

        // The index comes last, since a group without one does not exist.
        directory.write(ParityFile::Blocks(group.id), &|out| {
            let mut out = BufWriter::with_capacity(1 << 20, out);
            group.layout.parity_blocks().try_for_each(|block| out.write_all(parity.block(block)))?;
            out.flush()
        })?;
        drop(parity);
        group.members.iter_mut().zip(stretches).for_each(|(member, stretch)| *member = self.member(stretch));
        directory.write_index(&group, &tags, manifest.parity_key())?;
        groups.push(group);
        Ok(Some(groups.len() - 1))
    }

    /// Whether `group` waits to be confirmed, and has the same bytes as `stretches` as far as those have tags.
    fn may_be_kept(&self, group: &Group, stretches: &[Stretch]) -> bool {
        let pairs = || group.members.iter().zip(stretches);
        let is_same = |(member, stretch): (&Member, &Stretch)| {
            let tag = self.tag_of(stretch);
            (member.tag == tag || member.tag == inverted(tag) && !member.is_whole())
                && (&member.range, member.file_size) == (&stretch.range, self.list.get(stretch.entry).size())
                && stretch.tag.is_none_or(|tag| tag == member.stretch_tag)
        };
        (group.share, group.is_damaged, group.members.len()) == (self.share, false, stretches.len())
            && pairs().all(is_same)
            && pairs().any(|(member, stretch)| member.tag != self.tag_of(stretch))
    }

    /// Makes `group` protect all its members, which are these `stretches` and are known to fit.
    fn confirm(&self, group: &mut Group, stretches: &[Stretch]) -> Result<()> {
        let mut has_changed = false;
        for (member, tag) in
            group.members.iter_mut().zip(stretches.iter().map(|stretch| self.tag_of(stretch)))
        {
            has_changed |= std::mem::replace(&mut member.tag, tag) != tag;
        }
        if has_changed { self.directory.rewrite_index(group, self.manifest.parity_key()) } else { Ok(()) }
    }

    fn tag_of(&self, stretch: &Stretch) -> ShortTag {
        shorten(&self.list.get(stretch.entry).unique_tag())
    }

    fn member(&self, stretch: &Stretch) -> Member {
        let (tag, file_size) = (self.tag_of(stretch), self.list.get(stretch.entry).size());
        let tag = if self.checker.is_undecided(stretch.entry) { inverted(tag) } else { tag };
        let (range, stretch_tag) = (stretch.range.clone(), stretch.tag.unwrap_or_default());
        Member { tag, former_tag: tag, file_size, range, stretch_tag }
    }
}

fn new_id(groups: &[Group]) -> Result<u64> {
    let (count, mut random) = (groups.iter().map(|group| (group.id >> 32) + 1).max().unwrap_or(0), [0; 4]);
    fill_randomly(&mut random).map(|()| count << 32 | u64::from(u32::from_be_bytes(random)))
}
