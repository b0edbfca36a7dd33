//! Finds the right bytes for the damaged blocks of a file: in its copies, or else from parity.

use std::collections::{BTreeSet, HashMap};
use std::io::{Seek, Write};
use std::ops::Range;

use rayon::prelude::*;

use super::code::{Encoded, Encoder};
use super::coverage::Files;
use super::group::{Group, ShortTag};
use super::{Parity, stream};
use crate::error::{Error, Result};
use crate::manifest::{Entry, EntryIndex, RecordedPathBuf};
use crate::read::{Buffer, RandomAccess};
use crate::run::Amount;
use crate::store::ScratchFile;
use crate::sys;
use crate::tree::{Cursor, Tree};

/// The most that work at once, for the sake of memory.
const DECODERS: usize = 3;
/// The most bytes that are asked of a copy at a time.
const COPY_READ: usize = 4 << 20;

/// Opens an entry's file in the copy with this number.
type OpenInCopy<'a> = Box<dyn Fn(usize, Entry) -> Option<RandomAccess<'a>> + Send + Sync + 'a>;

/// What a repair knows of the files.
pub(crate) struct Versions<'a> {
    /// The entries to recover, each with where its file is now.
    pub wanted: HashMap<EntryIndex, RecordedPathBuf>,
    /// Where some other files have moved to.
    pub moved: HashMap<EntryIndex, RecordedPathBuf>,
    pub copies: usize,
    pub open_in_copy: OpenInCopy<'a>,
}

/// Bytes of a file that belong in the place of its own.
#[derive(Clone)]
pub(crate) struct Patch {
    pub range: Range<u64>,
    /// Where they are in the scratch file.
    pub at: u64,
    /// The copy that had them, unless they come from parity.
    pub copy: Option<usize>,
}

/// What one read of a group has given, by the positions of its members.
#[derive(Default)]
struct Recovered {
    patches: HashMap<usize, Vec<Patch>>,
    lost: BTreeSet<usize>,
    /// The bytes of damage, and how many more of parity it would have taken.
    damage: u64,
    shortfall: u64,
}

pub(crate) struct Recovery<'a> {
    parity: &'a Parity<'a>,
    tree: &'a Tree<'a>,
    files: Files<'a>,
    versions: Versions<'a>,
    /// For each wanted entry, the group and the position of each member that it is.
    places: HashMap<EntryIndex, Vec<(usize, usize)>>,
    /// For each group that was read. One that fails does not stop the others.
    recovered: HashMap<usize, Result<Recovered, String>>,
    scratch: Option<ScratchFile>,
}

impl<'a> Recovery<'a> {
    pub fn new(parity: &'a Parity<'a>, tree: &'a Tree<'a>, versions: Versions<'a>) -> Self {
        let (files, mut places) = (Files::of(parity.manifest.list()), HashMap::<_, Vec<_>>::new());
        for (number, group) in parity.groups.iter().enumerate() {
            for (position, member) in group.members.iter().enumerate() {
                if let Some(entry) =
                    files.entry_of(member).filter(|entry| versions.wanted.contains_key(&entry.index))
                {
                    places.entry(entry.index).or_default().push((number, position));
                }
            }
        }
        for places in places.values_mut() {
            places.sort_by_key(|&(group, position)| parity.groups[group].members[position].range.start);
        }
        Self { parity, tree, files, versions, places, recovered: HashMap::new(), scratch: None }
    }

    /// What must be laid over the file of `entry`, in order, or why parity cannot tell. Each group is read once,
    /// on all threads, for all that is wanted of it.
    pub fn patches(&mut self, entry: Entry) -> Result<Result<Vec<Patch>, String>> {
        let (mut all, mut done, mut reason) = (Vec::new(), 0, "it has no parity".to_owned());
        for (number, position) in self.places.get(&entry.index).cloned().unwrap_or_default() {
            let group = &self.parity.groups[number];
            if !group.members[position].range.contains(&done) {
                continue;
            }
            if !self.recovered.contains_key(&number) {
                let recovered = self.recover(group).map_err(|error| error.to_string());
                self.tree.pool.fail_if_cancelled()?;
                self.recovered.insert(number, recovered);
            }
            let recovered = match &self.recovered[&number] {
                Ok(recovered) if !recovered.lost.contains(&position) => recovered,
                failed => {
                    reason = failed.as_ref().map_or_else(String::clone, Recovered::explain);
                    continue;
                }
            };
            for patch in
                recovered.patches.get(&position).into_iter().flatten().filter(|it| it.range.end > done)
            {
                let start = patch.range.start.max(done);
                all.push(Patch {
                    range: start..patch.range.end,
                    at: patch.at + start - patch.range.start,
                    ..*patch
                });
            }
            done = group.members[position].range.end;
        }
        all.sort_by_key(|patch| patch.range.start);
        Ok(if done == entry.size() { Ok(all) } else { Err(reason) })
    }

    /// The file that has the bytes of all patches so far.
    pub fn scratch_file(&self) -> Option<&std::fs::File> {
        self.scratch.as_ref().map(ScratchFile::file)
    }

    fn recover(&mut self, group: &Group) -> Result<Recovered> {
        let (directory, layout, mut recovered) =
            (&self.parity.directory, &group.layout, Recovered::default());
        let (tags, _) =
            directory.tags(group)?.ok_or_else(|| Error::damaged("the index of its parity is lost"))?;
        self.tree.pool.progress.expect(|| Amount::bytes(layout.bytes));
        let (mut encoder, mut band) =
            (Encoder::new(layout, self.tree.pool), Buffer::zeros(layout.band_len()));
        let mut lost = vec![Vec::new(); layout.stripes];
        for blocks in layout.bands() {
            let band = &mut band[..blocks.len() * layout.block_len];
            for block in self.read_band(group, &tags, blocks.clone(), band, &mut recovered)? {
                band[(block - blocks.start) * layout.block_len..][..layout.block_len].fill(0);
                lost[layout.row_and_stripe(block).1].push(block);
                recovered.damage += layout.block_len as u64;
            }
            encoder.add(blocks, band);
        }
        if recovered.damage > 0 {
            let good = directory.read_blocks(group, self.parity.manifest.tagger(), &tags, &mut band)?;
            let mut stored = vec![Vec::new(); layout.stripes];
            for ((block, bytes), _) in layout
                .parity_blocks()
                .zip(band.chunks(layout.block_len))
                .zip(good)
                .filter(|(_, is_good)| *is_good)
            {
                stored[layout.row_and_stripe(block).1].push((block, bytes));
            }
            self.decode(group, &encoder.finish(), lost.into_iter().zip(stored), &mut recovered)?;
        }
        Ok(recovered)
    }

    /// Fills `band` with the best that the tree and the copies have, and returns the blocks that are still wrong.
    fn read_band(
        &mut self,
        group: &Group,
        tags: &[ShortTag],
        blocks: Range<usize>,
        band: &mut [u8],
        recovered: &mut Recovered,
    ) -> Result<Vec<usize>> {
        let (parity, tree, layout) = (self.parity, self.tree, &group.layout);
        let check =
            |first, bytes: &[u8]| group.check_blocks(parity.manifest.tagger(), tags, first, bytes, tree.pool);
        let in_band = |block: usize| (block - blocks.start) * layout.block_len;
        let open = |cursor: &mut Cursor, member: usize| {
            let (entry, Versions { wanted, moved, .. }) =
                (self.files.place_of(&group.members[member])?, &self.versions);
            let path =
                wanted.get(&entry.index).or(moved.get(&entry.index)).cloned().unwrap_or_else(|| entry.path());
            stream::open_in_tree(cursor, &path, parity.directory.reading)
        };
        band.fill(0);
        let unread = stream::read(group, layout.bytes_of(blocks.clone()), band, tree, &open)?;
        let good = check(blocks.start, band);
        // Zeros may be right where nothing could be read. The file lacks them all the same.
        let unread =
            unread.iter().flat_map(|gap| gap.start / layout.block_len..gap.end.div_ceil(layout.block_len));
        for block in
            BTreeSet::from_iter(unread).into_iter().filter(|&at| good[at]).map(|at| blocks.start + at)
        {
            self.patch(group, block, &band[in_band(block)..][..layout.block_len], None, recovered)?;
        }
        let mut wrong: Vec<_> = blocks.clone().filter(|block| !good[block - blocks.start]).collect();
        for copy in 0..self.versions.copies {
            let runs = std::mem::take(&mut wrong);
            for run in
                runs.chunk_by(|a, b| a + 1 == *b).flat_map(|run| run.chunks(COPY_READ / layout.block_len))
            {
                let (first, end) = (run[0], run[0] + run.len());
                let mut bytes = band[in_band(first)..in_band(end)].to_vec();
                let open = |_: &mut Cursor, member: usize| {
                    (self.versions.open_in_copy)(copy, self.files.place_of(&group.members[member])?)
                };
                tree.pool.progress.expect(|| Amount::bytes(bytes.len() as u64));
                stream::read(group, layout.bytes_of(first..end), &mut bytes, tree, &open)?;
                for ((&block, bytes), is_good) in
                    run.iter().zip(bytes.chunks(layout.block_len)).zip(check(first, &bytes))
                {
                    if is_good {
                        band[in_band(block)..][..bytes.len()].copy_from_slice(bytes);
                        self.patch(group, block, bytes, Some(copy), recovered)?;
                    } else {
                        wrong.push(block);
                    }
                }
            }
        }
        Ok(wrong)
    }

    /// Takes the lost blocks and the good parity blocks of each stripe.
    fn decode<'b>(
        &mut self,
        group: &Group,
        encoded: &Encoded,
        stripes: impl Iterator<Item = (Vec<usize>, Vec<(usize, &'b [u8])>)>,
        recovered: &mut Recovered,
    ) -> Result<()> {
        let members_of =
            |&block: &usize| group.members_in(group.layout.bytes_of(block..block + 1)).map(|(at, _)| at);
        let (mut solvable, hopeless): (Vec<_>, Vec<_>) =
            stripes.partition(|(lost, stored)| lost.len() <= stored.len());
        for (lost, stored) in hopeless {
            recovered.shortfall += ((lost.len() - stored.len()) * group.layout.block_len) as u64;
            recovered.lost.extend(lost.iter().flat_map(members_of));
        }
        solvable
            .retain(|(lost, _)| lost.iter().flat_map(members_of).any(|member| self.is_wanted(group, member)));
        let count = DECODERS.min(self.tree.pool.threads());
        let mut decoders = Vec::from_iter(solvable.iter().take(count).map(|_| encoded.decoder()));
        for stripes in solvable.chunks(count) {
            self.tree.pool.fail_if_cancelled()?;
            let jobs = decoders.par_iter_mut().zip(stripes);
            let restore = || jobs.map(|(decoder, (lost, stored))| decoder.restore(lost, stored)).collect();
            let restored: Vec<_> = self.tree.pool.install(restore);
            for (&block, bytes) in stripes.iter().flat_map(|(lost, _)| lost).zip(restored.iter().flatten()) {
                self.patch(group, block, bytes, None, recovered)?;
            }
        }
        Ok(())
    }

    fn is_wanted(&self, group: &Group, member: usize) -> bool {
        self.files
            .entry_of(&group.members[member])
            .is_some_and(|it| self.versions.wanted.contains_key(&it.index))
    }

    /// Keeps the parts of a block's right `bytes` that belong to wanted files.
    fn patch(
        &mut self,
        group: &Group,
        block: usize,
        mut bytes: &[u8],
        copy: Option<usize>,
        recovered: &mut Recovered,
    ) -> Result<()> {
        for (member, range) in group.members_in(group.layout.bytes_of(block..block + 1)) {
            let part =
                bytes.split_off(..(range.end - range.start) as usize).expect("a block has all its bytes");
            if self.is_wanted(group, member) {
                let at = self.keep(part)?;
                recovered.patches.entry(member).or_default().push(Patch { range, at, copy });
            }
        }
        Ok(())
    }

    /// Appends to the scratch file. That is beside the parity, which reveals as much, if it can be.
    fn keep(&mut self, bytes: &[u8]) -> Result<u64> {
        let scratch = match &mut self.scratch {
            Some(scratch) => scratch,
            none => {
                let beside = |directory: &std::path::Path| ScratchFile::beside(&directory.join("scratch"));
                // Some shares forget an open file once it has no name.
                let near = beside(self.parity.path()).ok().filter(|near| sys::stat_file(near.file()).is_ok());
                none.insert(near.map_or_else(|| beside(&std::env::temp_dir()), Ok)?)
            }
        };
        let written =
            scratch.file().stream_position().and_then(|at| scratch.file().write_all(bytes).map(|()| at));
        written.map_err(|error| scratch.name_in(Error::cannot_write(error)))
    }
}

impl Recovered {
    fn explain(&self) -> String {
        format!(
            "parity falls short by {} bytes, with {} damaged in its group, where files that were edited or \
             deleted since it was made count as damage",
            self.shortfall, self.damage
        )
    }
}
