//! Tells one copy of a tree from another.
//!
//! A copy is known by the real path of its top directory, and by when that was created. Both outlast a
//! reboot, which device numbers, and the inode numbers of exFAT and shares, do not.

use std::ops::RangeInclusive;
use std::time::UNIX_EPOCH;

use crate::key::MacKey;
use crate::manifest::{EntryIndex, Kind, List, RecordedPath};
use crate::store::DotBrwsum;
use crate::sys;
use crate::tree::Tree;

pub(super) type CopyId = u64;

/// The copy that each entry is found in. `None` where its tree is not there.
pub(super) struct Copies {
    /// Each holds from its entry on.
    trees: Vec<(EntryIndex, Option<CopyId>)>,
    /// The parts of those trees that are somewhere else, the innermost first.
    mapped: Vec<(RangeInclusive<EntryIndex>, Option<CopyId>)>,
}

impl Copies {
    pub fn identify(list: &List, tree: &Tree, key: &MacKey) -> Self {
        let (mut copies, mut last_directory) = (Vec::new(), None);
        for top in list.tops() {
            let path = top.path();
            let above = path.split().filter(|_| top.kind() != Kind::Directory);
            let directory = above.map_or(&*path, |(directory, _)| directory);
            if last_directory.as_deref() != Some(directory) {
                copies.push((top.index, identify(directory, tree, key)));
                last_directory = Some(directory.to_owned());
            }
        }
        let mapped_part = |old: &RecordedPath| {
            // A mapping above the trees has shown in their real paths.
            old.self_and_ancestors().find_map(|path| list.find(path))?;
            let entries = list.within(old).next()?.index..=list.within(old).next_back()?.index;
            Some((entries, identify(old, tree, key)))
        };
        let mapped = tree.map.iter().rev().filter_map(|redirect| mapped_part(&redirect.old));
        Self { trees: copies, mapped: mapped.collect() }
    }

    /// For each tree that is there: what tells it, with all mapped parts, from other copies.
    pub fn identities(&self) -> impl Iterator<Item = Vec<u8>> {
        let mapped = self.mapped.iter().filter_map(|&(_, copy)| copy);
        let trees = self.trees.iter().filter_map(|&(_, copy)| copy);
        trees.map(move |tree| mapped.clone().chain([tree]).flat_map(u64::to_le_bytes).collect())
    }

    pub fn of(&self, entry: EntryIndex) -> Option<CopyId> {
        match self.mapped.iter().find(|(entries, _)| entries.contains(&entry)) {
            Some(&(_, copy)) => copy,
            None => self.trees[self.trees.partition_point(|&(first, _)| first <= entry) - 1].1,
        }
    }
}

fn identify(directory: &RecordedPath, tree: &Tree, key: &MacKey) -> Option<CopyId> {
    let path = tree.real_path(directory)?;
    let created = sys::retry(|| path.metadata()).ok()?.created().ok().filter(|&time| time > UNIX_EPOCH);
    // The root of an exFAT disk has no such time, but the directories in it have.
    let created = created.or_else(|| DotBrwsum { top: path.clone() }.path().metadata().ok()?.created().ok());
    let created = created.and_then(|time| time.duration_since(UNIX_EPOCH).ok()).unwrap_or_default();
    let mac = key.mac(&[b"copy", path.as_os_str().as_encoded_bytes(), &created.as_nanos().to_le_bytes()]);
    Some(u64::from_le_bytes(mac.0.as_chunks().0[0]))
}
