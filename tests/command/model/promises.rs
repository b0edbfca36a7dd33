//! What must hold whatever the detailed rules are. It is judged from the true content behind the
//! lines, and uses no prediction.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::disk::{Disk, Entries, Entry};
use super::exemptions::{Exemption, Exemptions};
use super::finding::{Finding, Report, Verdict};
use super::options::{Paths, Update};

/// Other content, under an mtime which shows that nobody wrote it.
fn is_rot(old: &Entry, new: &Entry) -> bool {
    let (Some((good, bad)), Some((then, now))) =
        (old.file().zip(new.file()), old.metadata.mtime.zip(new.metadata.mtime))
    else {
        return false;
    };
    let flipped = bad.len() == good.len() && (now == then || now == Duration::from_secs(then.as_secs()));
    // Builds that fix their times to a whole second do shorten files under the same mtime.
    let cut_short = bad.len() < good.len() && now == then && then.subsec_nanos() != 0;
    good != bad && (flipped || cut_short)
}

/// One update, by the manifest before and after it.
pub struct Edit<'a> {
    pub disk: &'a Disk,
    pub run: &'a Update,
    pub before: &'a Entries,
    pub after: &'a Entries,
}

impl Edit<'_> {
    pub fn loses_and_blesses_nothing(&self, touched: &BTreeSet<PathBuf>, exempt: &mut Exemptions) {
        for path in touched {
            assert!(self.run.paths.select(path), "{path:?} is outside the PATHs");
            match (self.before.get(path), self.after.get(path)) {
                (Some(old), Some(new)) => self.may_replace(path, old, new, exempt),
                (Some(old), None) => self.may_drop(path, old),
                (None, _) => self.may_add(path, &self.after[path], exempt),
            }
        }
    }

    fn may_replace(&self, path: &Path, old: &Entry, new: &Entry, exempt: &mut Exemptions) {
        let word = if old.is_unreadable() { "added" } else { "changed" };
        assert!(self.run.accepts(word), "{path:?} was replaced without `{word}`");
        assert!(!new.is_unreadable(), "{path:?} was replaced with a `u` entry");
        if is_rot(old, new) {
            let is_intact = |named: &PathBuf| {
                let recorded = self.before.get(named).filter(|entry| entry.file().is_some());
                recorded.is_some_and(|entry| self.disk.look(named, entry.followed).as_ref() == Some(entry))
            };
            let is_named = self.run.paths.name(path);
            let is_shorter = new.file().map(str::len) < old.file().map(str::len);
            assert!(
                is_named && !self.run.paths.0.iter().any(is_intact)
                    || exempt.when(is_shorter, Exemption::TruncationUnderTheOldMtimeIsChanged)
                    || exempt.when(
                        new.metadata.mtime != old.metadata.mtime,
                        Exemption::RotUnderACoarserMtimeIsChanged
                    )
                    || exempt.when(new.followed && !old.followed, Exemption::RotBehindANewLinkIsChanged)
                    || exempt.when(is_named, Exemption::RotAmongIntactPathsIsTaken),
                "rot was sealed in at {path:?}"
            );
        }
        if old.followed && new.link().is_some() {
            assert!(
                self.run.accepts("missing") || exempt.always(Exemption::VanishedTargetIsChanged),
                "the target of {path:?} was dropped without `missing`"
            );
        }
    }

    fn may_drop(&self, path: &Path, old: &Entry) {
        // What is behind a new link has left its place.
        let is_behind_a_link = path.ancestors().skip(1).any(|above| self.is_link(above));
        assert!(
            self.disk.look(path, false).is_none() || is_behind_a_link,
            "{path:?} is there, and was dropped"
        );
        let has_moved = if old.is_folder() {
            !self.after.keys().any(|other| other.starts_with(path))
        } else {
            old.file().is_some()
                && only_in(self.after, self.before).any(|(_, new)| new.content == old.content)
        };
        assert!(self.run.accepts("missing") || self.run.accepts("moved") && has_moved, "{path:?} was lost");
    }

    fn may_add(&self, path: &Path, new: &Entry, exempt: &mut Exemptions) {
        let has_moved = if new.is_folder() {
            only_in(self.after, self.before)
                .any(|(other, entry)| other.starts_with(path) && entry.file().is_some())
        } else {
            new.file().is_some()
                && only_in(self.before, self.after).any(|(_, old)| old.content == new.content)
        };
        assert!(
            self.run.accepts("added") || self.run.accepts("moved") && has_moved,
            "{path:?} was not accepted"
        );
        assert!(!new.is_unreadable(), "{path:?} was added as a `u` entry");

        let mut gone = self.before.iter().filter(|(from, _)| self.disk.look(from, false).is_none());
        if gone.any(|(from, old)| from.file_name() == path.file_name() && is_rot(old, new)) {
            assert!(exempt.always(Exemption::MovedRotIsAdded), "rot was sealed in at its new path {path:?}");
        }
        if new.is_folder() && !self.run.accepts("changed") {
            let old = self.moved_folder(path);
            assert!(
                old.is_none_or(|old| old.metadata == new.metadata)
                    || exempt.always(Exemption::MovedFolderTakesItsNewMode),
                "the new metadata of {path:?} was taken without `changed`"
            );
        }
        self.has_its_place(path, exempt);
    }

    /// A new line is one that `tag` would write, under the folders that `tag` would write.
    fn has_its_place(&self, path: &Path, exempt: &mut Exemptions) {
        let Some(parent) = path.parent() else { return };
        let is_named = self.run.paths.name(path);
        assert!(is_named || !self.disk.is_excluded(path), "{path:?} is excluded");
        let was_a_folder = self.before.get(parent).map(Entry::is_folder);
        if !is_named && was_a_folder == Some(false) && !self.run.paths.name(parent) {
            assert!(
                !self.disk.is_excluded(parent) || exempt.always(Exemption::ExcludedFolderIsEntered),
                "{path:?} is in an excluded folder"
            );
        }
        let is_in_a_tree =
            parent.parent().and_then(|above| self.after.get(above)).is_some_and(Entry::is_folder);
        if is_in_a_tree && !self.disk.is_excluded(parent) && !self.is_link(parent) {
            assert!(
                self.after.contains_key(parent)
                    || exempt.when(is_named, Exemption::NewParentOfAPathIsLeftOut),
                "{path:?} was recorded without its folder"
            );
        }
    }

    /// The dropped folder whose files, by name and content, are just those of the new folder `to`.
    fn moved_folder(&self, to: &Path) -> Option<&Entry> {
        let files = |entries: &Entries, folder: &Path| -> Vec<_> {
            let inside = entries.iter().filter(|(path, _)| path.parent() == Some(folder));
            inside
                .filter_map(|(path, entry)| Some((path.file_name()?.to_owned(), entry.file()?.to_owned())))
                .collect()
        };
        let arrived = Some(files(self.after, to)).filter(|files| !files.is_empty())?;
        only_in(self.before, self.after)
            .find(|(from, _)| files(self.before, from) == arrived)
            .map(|(_, old)| old)
    }

    fn is_link(&self, path: &Path) -> bool {
        self.disk.look(path, false).is_some_and(|entry| entry.link().is_some())
    }
}

fn only_in<'a>(these: &'a Entries, others: &Entries) -> impl Iterator<Item = (&'a PathBuf, &'a Entry)> {
    these.iter().filter(|(path, _)| !others.contains_key(*path))
}

/// All that `verify` passes in silence is as it was recorded. `ever_named` has the PATHs of `tag`
/// and of each update so far.
pub fn silence_is_true(
    disk: &Disk,
    recorded: &Entries,
    paths: &Paths,
    report: &Report,
    ever_named: &Paths,
    exempt: &mut Exemptions,
) {
    assert!(report.status != 0 || report.findings.is_empty(), "verify found differences, and passed");
    let reported: BTreeSet<_> = report.findings.iter().flat_map(Finding::paths).collect();
    for (path, old) in recorded.iter().filter(|(path, _)| paths.select(path) && !reported.contains(path)) {
        let now = disk.look(path, old.followed).unwrap_or_else(|| panic!("{path:?} is gone"));
        assert_eq!((&now.content, now.metadata), (&old.content, old.metadata), "{path:?} passed");
        if old.is_folder() {
            for child in disk.children(path) {
                assert!(recorded.contains_key(&child) || reported.contains(&child), "{child:?} is new");
            }
        }
        if old.link().is_some() && disk.settings.follow_links {
            let dangles = disk.look(path, true).is_some_and(|target| target.link().is_some());
            assert!(
                dangles || exempt.always(Exemption::AppearedTargetIsNotReported),
                "the target of {path:?} is not checked"
            );
        }
        let is_plain_link = |above: &&Path| recorded.get(*above).is_some_and(|entry| entry.link().is_some());
        if let Some(link) = path.ancestors().skip(1).find(is_plain_link) {
            let leads_through =
                |named: &PathBuf| path.starts_with(named) && named.starts_with(link) && named != link;
            assert!(
                ever_named.0.iter().any(leads_through)
                    || exempt.always(Exemption::OldEntriesAreReadThroughALink),
                "{path:?} was read through the link {link:?}"
            );
        }
    }
}

/// A MOVED line from `verify` vouches for the content alone.
pub fn moves_hide_nothing(disk: &Disk, recorded: &Entries, report: &Report, exempt: &mut Exemptions) {
    for (from, to) in report.findings.iter().filter_map(|finding| Some((&finding.path, finding.to.as_ref()?)))
    {
        let is_same = disk.look(to, true).is_some_and(|now| now.metadata == recorded[from].metadata);
        assert!(
            is_same
                || report.findings.contains(&Finding::new(to, Verdict::Metadata))
                || exempt.always(Exemption::MovedFileHidesItsNewMetadata),
            "the new metadata of {to:?} was not reported"
        );
    }
}
