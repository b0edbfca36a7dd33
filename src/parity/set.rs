//! All parity of one manifest: where it is, and what of it is there.

use std::collections::HashMap;
use std::fs::File;
use std::path::{Path, PathBuf};

use super::coverage::{Coverage, Files};
use super::directory::Directory;
use super::group::Group;
use super::settings::Settings;
use super::{Protection, Share};
use crate::error::{Error, Result};
use crate::key::MacKey;
use crate::manifest::{Authentic, Entry, EntryIndex, Header, List};
use crate::read::{Buffer, ReadContext};
use crate::store::{Origin, ParityFile, is_there};
use crate::sys::{self, FileType};
use crate::text::shown;

pub(crate) struct Parity<'a> {
    pub(super) manifest: &'a Authentic,
    pub(super) origin: &'a Origin,
    /// Where the groups are.
    pub(super) directory: Directory<'a>,
    /// Those in the `directory`, unless they are lost.
    pub(super) settings: Option<Settings>,
    pub(super) share: Share,
    pub(super) groups: Vec<Group>,
    /// The groups whose index is there, and is of no use.
    pub(super) lost: Vec<u64>,
    pub(super) lock: Option<File>,
}

impl<'a> Parity<'a> {
    /// The parity in the `named` directory, or else where the manifest has it. `None` if it has none.
    pub fn open(
        manifest: &'a Authentic,
        origin: &'a Origin,
        named: Option<&Path>,
        reading: &'a ReadContext<'a>,
    ) -> Result<Option<Self>> {
        let found = find(manifest.header(), origin, named, Some(manifest.parity_key()), reading)?;
        found.map(|directory| Self::load(manifest, origin, directory)).transpose()
    }

    pub(super) fn load(
        manifest: &'a Authentic,
        origin: &'a Origin,
        directory: Directory<'a>,
    ) -> Result<Self> {
        let mut parity = Self {
            manifest,
            origin,
            directory,
            settings: None,
            share: Share::default(),
            groups: Vec::new(),
            lost: Vec::new(),
            lock: None,
        };
        parity.reload().map(|()| parity)
    }

    pub(super) fn reload(&mut self) -> Result<()> {
        let key = Some(self.manifest.parity_key());
        self.settings = self.directory.settings(key)?;
        (self.groups, self.lost) = read_groups(&self.directory, key)?;
        self.share = share_of(self.settings.as_ref(), &self.groups);
        Ok(())
    }

    pub fn path(&self) -> &Path {
        &self.directory.path
    }

    /// Whether nothing has been written yet.
    pub fn is_new(&self) -> bool {
        self.settings.is_none() && self.groups.is_empty() && self.lost.is_empty()
    }

    /// Reads all parity of each group whose first member `is_due`. Returns each file that is damaged or gone.
    pub fn check(&mut self, is_due: impl Fn(Entry) -> bool) -> Result<Vec<PathBuf>> {
        let (files, mut buffer) = (Files::of(self.manifest.list()), Buffer::default());
        let mut damaged = Vec::from_iter(self.lost.iter().map(|&id| ParityFile::Index(id)));
        damaged.extend(self.settings.is_none().then_some(ParityFile::Settings));
        for group in &mut self.groups {
            let (mut has_index, mut has_blocks) = (true, !group.is_damaged);
            if files.first_of(group).is_some_and(&is_due) {
                let tags = self.directory.tags(group)?;
                has_index = tags.as_ref().is_some_and(|&(_, is_whole)| is_whole);
                if let Some((tags, _)) = tags {
                    let good =
                        self.directory.read_blocks(group, self.manifest.tagger(), &tags, &mut buffer)?;
                    has_blocks &= !good.contains(&false);
                }
            }
            self.directory.reading.pool.fail_if_cancelled()?;
            group.is_damaged = !(has_index && has_blocks);
            damaged.extend((!has_index).then_some(ParityFile::Index(group.id)));
            damaged.extend((!has_blocks).then_some(ParityFile::Blocks(group.id)));
        }
        Ok(damaged.into_iter().map(|file| self.directory.path_of(file)).collect())
    }

    /// Anybody can forge the parity of a signed manifest, so that it passes a check and restores nothing. This
    /// has it all encoded anew.
    pub fn renew_if_forgeable(&mut self) {
        let is_forgeable = self.manifest.header().is_signed();
        self.groups.iter_mut().for_each(|group| group.is_damaged |= is_forgeable);
    }

    /// Whether `path` names a file of one of the groups, be it there or not.
    pub fn has_group_with(&self, path: &Path) -> bool {
        let file = path.file_name().and_then(|name| ParityFile::parse(name.as_encoded_bytes()));
        let Some((_, ParityFile::Index(id) | ParityFile::Blocks(id))) = file else { return false };
        self.lost.contains(&id) || self.groups.iter().any(|group| group.id == id)
    }

    /// For the first member of each group, whether such a group is known to be damaged.
    pub fn damage(&self) -> HashMap<EntryIndex, bool> {
        let (files, mut damage) = (Files::of(self.manifest.list()), HashMap::new());
        for group in &self.groups {
            if let Some(first) = files.first_of(group) {
                *damage.entry(first.index).or_default() |= group.is_damaged;
            }
        }
        damage
    }

    /// The files of which some bytes are in no group at all, not even a stale one.
    pub fn left_out(&self) -> Vec<EntryIndex> {
        let files = Files::of(self.manifest.list());
        let mut coverage = Coverage::new(&files, &self.groups, self.share);
        coverage.count_stale_groups();
        files.all().filter(|&entry| coverage.lacks(entry)).map(|entry| entry.index).collect()
    }

    /// Whether all files of `list` have parity, and no group is stale.
    pub fn is_in_order(&self, list: &List) -> bool {
        let files = Files::of(list);
        let coverage = Coverage::new(&files, &self.groups, self.share);
        coverage.stale.is_empty() && !files.all().any(|entry| coverage.lacks(entry))
    }

    /// How far the files of `list` are protected. That is the manifest's, or that of its next version.
    pub fn protection(&self, list: &List) -> Protection {
        Coverage::new(&Files::of(list), &self.groups, self.share).protection(self.path().into(), self.share)
    }
}

/// What a manifest's parity says of itself, without a key.
pub(crate) fn inspect(
    header: &Header,
    list: &List,
    origin: &Origin,
    reading: &ReadContext,
) -> Result<Option<Protection>> {
    let Some(directory) = find(header, origin, None, None, reading)? else { return Ok(None) };
    let (groups, _) = read_groups(&directory, None)?;
    let share = share_of(directory.settings(None)?.as_ref(), &groups);
    Ok(Some(Coverage::new(&Files::of(list), &groups, share).protection(directory.path, share)))
}

/// The directory beside the manifest, if there is one. It has the groups, or says where they are.
pub(super) fn beside<'a>(
    header: &Header,
    origin: &Origin,
    reading: &'a ReadContext<'a>,
) -> Result<Option<Directory<'a>>> {
    let Some(path) = origin.parity_directory(header) else { return Ok(None) };
    Ok(is_there(&path, FileType::Directory)?.then(|| Directory::new(&path, header, reading)))
}

pub(super) fn find<'a>(
    header: &Header,
    origin: &Origin,
    named: Option<&Path>,
    key: Option<&MacKey>,
    reading: &'a ReadContext<'a>,
) -> Result<Option<Directory<'a>>> {
    let elsewhere = match named {
        Some(named) => named.to_owned(),
        None => {
            let Some(beside) = beside(header, origin, reading)? else { return Ok(None) };
            match beside.settings(key)?.and_then(|settings| settings.directory) {
                Some(elsewhere) => elsewhere,
                None => return Ok((!beside.list()?.0.is_empty()).then_some(beside)),
            }
        }
    };
    let directory = Directory::new(&elsewhere, header, reading);
    if sys::identity(&elsewhere).is_none() || directory.list()?.0.is_empty() {
        let message = format!("its parity is not in {}; is that disk mounted?", shown(&elsewhere));
        return Err(origin.name_in(Error::usage(message)));
    }
    if named.is_none() && header.is_signed() && !is_made_for(&directory, origin, key)? {
        let message = format!(
            "its parity is said to be in {}, which you did not make for this copy; it is used only if you name it",
            shown(&elsewhere)
        );
        return Err(origin.name_in(Error::usage(message)));
    }
    Ok(Some(directory))
}

/// Whether this user has written parity for this very manifest there. Anybody can forge a note that points
/// a signed manifest to a directory, and a run would then write in it.
fn is_made_for(directory: &Directory, origin: &Origin, key: Option<&MacKey>) -> Result<bool> {
    let real = origin.current_file().and_then(|path| sys::canonicalize(path).ok());
    Ok(directory.open(ParityFile::Settings)?.is_some_and(|settings| sys::is_only_ours(&settings.file))
        && directory.settings(key)?.is_some_and(|settings| Some(settings.manifest) == real))
}

fn read_groups(directory: &Directory, key: Option<&MacKey>) -> Result<(Vec<Group>, Vec<u64>)> {
    let (mut groups, mut lost) = (Vec::new(), Vec::new());
    for file in directory.list()?.0 {
        let ParityFile::Index(id) = file else { continue };
        match directory.group(id, key)? {
            Some(group) => groups.push(group),
            None => lost.push(id),
        }
    }
    // Otherwise a read that was stopped would pass for damage.
    directory.reading.pool.fail_if_cancelled().map(|()| (groups, lost))
}

fn share_of(settings: Option<&Settings>, groups: &[Group]) -> Share {
    settings.map(|settings| settings.share).or(groups.first().map(|group| group.share)).unwrap_or_default()
}
