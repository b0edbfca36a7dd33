//! Restores a file from what is left of it and the patches that parity gives, and then renews the parity.

use std::collections::HashMap;
use std::fs::File;
use std::io;
use std::ops::Range;

use super::content::Version;
use super::copies::spellings;
use super::outcome::Donor;
use super::restore::Restorer;
use super::task::Task;
use crate::compare::Verdict;
use crate::error::{Error, Result};
use crate::manifest::{Entry, EntryIndex};
use crate::mend::{Recipe, overlay};
use crate::ops::Summary;
use crate::parity::{Merge, Parity, Patch, Recovery, Versions};
use crate::read::RandomAccess;
use crate::sys;
use crate::tree::Tree;

/// What must be laid over one file.
#[derive(Default)]
pub(super) struct Patches<'a> {
    /// In order, each with its donor and where the scratch file has it.
    runs: Vec<(Range<u64>, Donor, u64)>,
    scratch: Option<RandomAccess<'a>>,
}

impl<'a> Restorer<'a> {
    /// The parity, if there is any, ready for the files that the `tasks` will ask for.
    pub fn recovery<'t>(&self, tasks: impl Iterator<Item = &'t Task>) -> Option<Recovery<'a>> {
        let Self { parity: Some(parity), copies, tree, reading, .. } = *self else { return None };
        let (mut wanted, mut moved) = (HashMap::new(), HashMap::new());
        for task in tasks.filter(|task| task.verdict != Verdict::Metadata) {
            let now = task.moved_to.as_ref().unwrap_or(&task.path).clone();
            match (task.entry, self.manifest.list().find(&task.path)) {
                (Some(entry), _) => drop(wanted.insert(entry, now)),
                (None, Some(entry)) if task.moved_to.is_some() => drop(moved.insert(entry.index, now)),
                (None, _) => {}
            }
        }
        let open_in_copy = Box::new(move |copy: usize, entry: Entry| {
            spellings(&entry.path(), &tree.map).iter().find_map(|path| copies[copy].file(path, reading).ok())
        });
        (!wanted.is_empty()).then(|| {
            Recovery::new(parity, tree, Versions { wanted, moved, copies: copies.len(), open_in_copy })
        })
    }

    /// The patches that make a file right, or why parity has none.
    pub(super) fn patches(
        &self,
        recovery: &mut Recovery,
        entry: EntryIndex,
    ) -> Result<Result<Patches<'a>, String>> {
        let patches = recovery.patches(self.manifest.list().get(entry))?;
        let open = |file: &File| {
            io::Result::Ok(RandomAccess::cached(self.reading, file.try_clone()?, sys::stat_file(file)?))
        };
        let scratch = recovery.scratch_file().map(open).transpose();
        let scratch = scratch.map_err(|error| Error::io("cannot read a scratch file", error))?;
        let goes_on = |a: &Patch, b: &Patch| {
            (a.range.end, a.copy, a.at + (a.range.end - a.range.start)) == (b.range.start, b.copy, b.at)
        };
        let join = |run: &[Patch]| {
            let donor = run[0].copy.map_or(Donor::Parity, |copy| Donor::Copy(self.copies[copy].path.clone()));
            (run[0].range.start..run[run.len() - 1].range.end, donor, run[0].at)
        };
        Ok(patches.map(|patches| Patches { runs: patches.chunk_by(goes_on).map(join).collect(), scratch }))
    }
}

impl Patches<'_> {
    /// One for each run.
    pub fn versions(&self) -> impl Iterator<Item = Version<'_>> {
        self.runs.iter().filter_map(|(range, donor, at)| {
            let (source, shift) = (self.scratch.as_ref()?, at.wrapping_sub(range.start));
            Some(Version { donor: donor.clone(), source, len: range.end, shift })
        })
    }

    /// Lays these over the file itself. `versions` has that first, if it is there, and these last.
    pub fn recipe(&self, versions: &[Version], size: u64) -> Option<Recipe> {
        let has_itself = versions.first().is_some_and(|first| first.donor == Donor::Itself);
        let patches =
            self.runs.iter().map(|(range, ..)| range.clone()).zip(versions.len() - self.runs.len()..);
        let stretches = overlay(&[(0..size, 0)], &Vec::from_iter(patches));
        let is_all_patched = self.runs.iter().map(|(range, ..)| range.end - range.start).sum::<u64>() == size;
        (has_itself || is_all_patched).then_some(Recipe { stretches, flipped_bit: None })
    }
}

/// Checks the parity of the `selected` entries, and makes anew what is damaged or lacking. If nothing is, it
/// writes nothing, so the parity may be on a read-only disk.
pub(super) fn renew(
    mut parity: Parity,
    tree: &Tree,

    selected: &[EntryIndex],
    summary: &mut Summary,
) -> Result<()> {
    let list = tree.links.recorded;
    let is_selected = |entry: Entry| selected.binary_search(&entry.index).is_ok();
    if parity.check(is_selected)?.is_empty() && parity.is_in_order(list) {
        summary.protection = Some(parity.protection(list));
        return Ok(());
    }
    parity.lock(true)?;
    let damaged = parity.check(is_selected)?;
    // In a group of its own, a file that was repaired would have far less protection than before.
    parity.extend(list, tree, Merge::All)?;
    summary.prune_parity(&mut parity, list, &damaged);
    Ok(())
}
