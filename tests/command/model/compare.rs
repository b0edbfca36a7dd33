//! How recorded entries differ from the disk. `verify` and `update` have this much in common.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use super::disk::{Disk, Entries, Entry, Links, Roots};
use super::finding::{Finding, Verdict};
use super::options::Paths;

/// Which recorded files a run reads.
#[derive(Clone, Copy)]
pub enum Reads {
    None,
    ThoseWithAnotherMtime,
    All,
}

/// A link that took the place of a recorded folder is not followed, unless that is `allowed`.
pub fn view(disk: &Disk, recorded: &Entries, allowed: impl Fn(&Path) -> bool) -> Disk {
    let mut view = disk.clone();
    let real = recorded.iter().filter(|(path, entry)| entry.is_folder() && !entry.followed && !allowed(path));
    view.real_folders = real.map(|(path, _)| path.clone()).collect();
    view
}

fn verdict(old: &Entry, now: Option<&Entry>, reads: Reads) -> Option<Verdict> {
    if old.is_unreadable() || now.is_some_and(Entry::is_unreadable) {
        return Some(Verdict::Unreadable);
    }
    let Some(now) = now else { return Some(Verdict::Missing) };
    let same_size = old.file().zip(now.file()).is_some_and(|(old, now)| old.len() == now.len());
    let looks_untouched =
        same_size && old.metadata.mtime.is_some() && old.metadata.mtime == now.metadata.mtime;
    let is_trusted = match reads {
        Reads::None => same_size,
        Reads::ThoseWithAnotherMtime => looks_untouched,
        Reads::All => false,
    };
    if old.content == now.content || is_trusted {
        (old.metadata != now.metadata).then_some(Verdict::Metadata)
    } else if looks_untouched {
        Some(Verdict::Corrupt)
    } else {
        Some(Verdict::Changed)
    }
}

#[derive(Default)]
pub struct Differences {
    /// For the entries that are not missing.
    pub verdicts: BTreeMap<PathBuf, Verdict>,
    pub missing: Entries,
    /// What is in a recorded folder, and is neither recorded nor excluded.
    pub unrecorded: Roots,
}

impl Differences {
    pub fn new(disk: &Disk, recorded: &Entries, paths: &Paths, reads: Reads, links: Links) -> Self {
        let mut differences = Self::default();
        for (path, old) in recorded.iter().filter(|(path, _)| paths.select(path)) {
            let now = disk.look(path, old.followed);
            match verdict(old, now.as_ref(), reads) {
                Some(Verdict::Missing) => differences.missing.extend([(path.clone(), old.clone())]),
                verdict => differences.verdicts.extend(verdict.map(|verdict| (path.clone(), verdict))),
            }
            if old.is_folder() && now.is_some_and(|now| now.is_folder()) {
                let new = disk.children(path).into_iter().filter(|child| !recorded.contains_key(child));
                differences.unrecorded.extend(new.map(|child| (child, links)));
            }
        }
        differences
    }
}

/// From the old path to the new one.
#[derive(Default)]
pub struct Moves(pub BTreeMap<PathBuf, PathBuf>);

impl Moves {
    /// Among equal files any pairing is right, so the oracle takes the one that was printed. Each
    /// pair must be true, and no true pair may be left over.
    pub fn as_printed(findings: &[Finding], missing: &Entries, added: &Entries) -> Self {
        let (mut open, mut moves) = (candidates(missing, added), Self::default());
        for finding in findings.iter().filter(|finding| finding.verdict == Verdict::Moved) {
            let pair = (finding.path.clone(), finding.to.clone().expect("a move has two ends"));
            assert!(open.contains(&pair), "{pair:?} is no move");
            open.retain(|(from, to)| *from != pair.0 && *to != pair.1);
            moves.0.insert(pair.0, pair.1);
        }
        assert!(open.is_empty(), "moves were not found: {open:?}");
        moves
    }

    /// The pairs that every pairing has.
    pub fn certain(missing: &Entries, added: &Entries) -> Self {
        let all = candidates(missing, added);
        let is_alone =
            |pair: &&(_, _)| all.iter().filter(|(from, to)| *from == pair.0 || *to == pair.1).count() == 1;
        Self(all.iter().filter(is_alone).cloned().collect())
    }

    pub fn end_at(&self, path: &Path) -> bool {
        self.0.values().any(|to| to == path)
    }

    /// The finding for an entry that is not at its path.
    pub fn finding(&self, path: &Path) -> Finding {
        let to = self.0.get(path).cloned();
        let verdict = if to.is_some() { Verdict::Moved } else { Verdict::Missing };
        Finding { to, ..Finding::new(path, verdict) }
    }
}

/// Only files move, and not empty ones.
fn candidates(missing: &Entries, added: &Entries) -> BTreeSet<(PathBuf, PathBuf)> {
    let mut pairs = BTreeSet::new();
    for (from, old) in missing.iter().filter(|(_, old)| old.file().is_some_and(|bytes| !bytes.is_empty())) {
        let equal = added.iter().filter(|(_, new)| new.content == old.content);
        pairs.extend(equal.map(|(to, _)| (from.clone(), to.clone())));
    }
    pairs
}
