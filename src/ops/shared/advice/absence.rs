//! Tells an unmounted disk, or the wrong directory, from a tree that was emptied or moved.

use std::collections::{HashMap, HashSet};
use std::fmt;

use super::trees::{system_path, unrooted};
use crate::compare::{Comparison, Difference};
use crate::error::{Error, Hint};
use crate::manifest::{Authentic, Entry, EntryIndex, Kind, RecordedPath, RecordedPathBuf};
use crate::ops::shared::Session;
use crate::sys::FileType;
use crate::text::shown;
use crate::tree::{Cursor, Fault, Tree};

/// A recorded tree that is not where the run looked for it.
pub(in crate::ops) struct Absence {
    /// The top of the tree. `None` for files that were tagged one by one: then the whole manifest counts.
    top: Option<RecordedPathBuf>,
    /// The subdirectory that the tree `.` was found in.
    found_in: Option<RecordedPathBuf>,
}

impl Absence {
    /// The first absent tree. One that the user has named as gone, as `is_meant` tells, does not count.
    pub fn find(
        manifest: &Authentic,
        tree: &Tree,
        comparison: &Comparison,
        is_meant: impl Fn(&RecordedPath) -> bool,
    ) -> Option<Self> {
        let (mut cursor, mut checked) = (tree.cursor(), HashSet::new());
        if !is_meant(RecordedPath::CURRENT)
            && let Some(directory) = new_home_of_current(tree, &mut cursor, comparison)
        {
            return Some(Self { top: Some(RecordedPath::CURRENT.to_owned()), found_in: Some(directory) });
        }
        let is_missing = |difference: &Difference| difference.is_gone() && difference.destination().is_none();
        let missing = comparison.differences.iter().filter(|(_, difference)| is_missing(difference));
        let files =
            missing.map(|(index, _)| comparison.list.get(*index)).filter(|entry| entry.kind().is_file());
        let (mut last_directory, mut top, mut tops) = (None, None, HashMap::new());
        for file in files.map(Entry::path) {
            if file.parent() != last_directory.as_deref() {
                last_directory = file.parent().map(ToOwned::to_owned);
                top = top_of_tree(manifest, &file, &mut tops);
            }
            let top_path = top.map(|top| top.path());
            if !is_meant(top_path.as_deref().unwrap_or(&file))
                && checked.insert(top.map(|top| top.index))
                && !has_any_file(&mut cursor, comparison, top_path.as_deref())
            {
                return Some(Self { top: top_path, found_in: None });
            }
        }
        None
    }

    /// The error of an update.
    pub fn refusal(&self, session: &Session) -> Error {
        let recorded = || self.top.as_ref().map_or("each".into(), ToString::to_string);
        let own = session.own_directory().filter(|&top| session.directory.as_ref() == Some(top));
        let name = own.map_or_else(recorded, shown);
        let (question, state) = match self.found_in {
            Some(_) => ("is this the right directory?", "have truly moved"),
            None => ("is the disk mounted, and is this the right directory?", "are truly gone"),
        };
        let error = Error::usage(format_args!(
            "{self}, so nothing was written: {question} If they {state}, name {name} as a path to update"
        ));
        session.hint.clone().or_else(|| self.hint(session)).into_iter().fold(error, Error::with_hint)
    }

    /// The directory that the comparison has found the tree in, if the session did not know where it is.
    pub fn hint(&self, session: &Session) -> Option<Hint> {
        let is_news = session.hint.is_none()
            && session.own_directory().is_none()
            && session.tree.map.at(RecordedPath::CURRENT).is_none();
        let below = system_path(self.found_in.as_ref().filter(|_| is_news)?)?;
        Some(Hint::Directory(session.directory.clone().unwrap_or_default().join(unrooted(&below))))
    }
}

impl fmt::Display for Absence {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (&self.top, &self.found_in) {
            (_, Some(directory)) => write!(f, "the files recorded under . were found under {directory}"),
            (Some(top), None) => write!(f, "none of the files recorded under {top} was found"),
            (None, None) => write!(f, "none of the files recorded in the manifest was found"),
        }
    }
}

/// The subdirectory that holds the tree `.`, if the run has started above it. The files then seem to have moved
/// there with their whole paths. That is believed if none is left in place, or if most went to the manifest's directory.
fn new_home_of_current(tree: &Tree, cursor: &mut Cursor, comparison: &Comparison) -> Option<RecordedPathBuf> {
    let list = comparison.list;
    list.find(RecordedPath::CURRENT)?;
    let (mut directories, mut moved, mut gone) = (HashMap::<_, usize>::new(), 0, 0);
    for (index, difference) in
        comparison.differences.iter().filter(|(index, _)| list.get(*index).kind().is_file())
    {
        gone += usize::from(difference.is_gone());
        let Some(item) = difference.destination() else { continue };
        moved += 1;
        let (old, new) = (list.get(*index).path(), comparison.listing.get(item).path);
        if let Some(prefix) = new.as_bytes().strip_suffix(old.as_bytes()).and_then(|it| it.strip_suffix(b"/"))
        {
            *directories.entry(RecordedPathBuf::normalize(prefix)).or_default() += 1;
        }
    }
    let (directory, count) = directories.into_iter().find(|&(_, count)| 2 * count > moved)?;
    let files = list.entries().filter(|entry| entry.kind().is_file()).count();
    let holds_manifest = tree
        .filter
        .manifest_place
        .is_some_and(|place| cursor.identify(&directory).is_ok_and(|id| id == place.directory));
    let has_most = 2 * (count + gone - moved) > files;
    (gone == files && count == moved || holds_manifest && has_most).then_some(directory)
}

/// Whether any recorded file is still in the tree under `top`, or without one, anywhere.
fn has_any_file(cursor: &mut Cursor, comparison: &Comparison, top: Option<&RecordedPath>) -> bool {
    let is_inside = |path: &RecordedPath| top.is_none_or(|top| path.ancestors().any(|above| above == top));
    let is_found = |entry: Entry| match comparison.difference(entry.index).filter(|found| found.is_gone()) {
        // A copy in another tree does not show that this one is there.
        Some(gone) => gone.destination().is_some_and(|item| is_inside(&comparison.listing.get(item).path)),
        // An update of a part has not looked at the rest of its tree, so look now.
        None => match cursor.look(&entry.path(), entry.is_followed().into()) {
            Ok(seen) => !(entry.is_followed() && seen.stat.file_type == FileType::Link),
            Err(fault) => !matches!(fault, Fault::Gone(_)),
        },
    };
    let entries = comparison.list.within(top.unwrap_or(RecordedPath::CURRENT));
    entries.filter(|entry| entry.kind().is_file() && is_inside(&entry.path())).any(is_found)
}

/// The `d` entry at the top of the tree that `file` is in, if it is in one. `tops` caches the answer for each
/// directory on the way up.
fn top_of_tree<'a>(
    manifest: &'a Authentic,
    file: &RecordedPath,
    tops: &mut HashMap<EntryIndex, Option<Entry<'a>>>,
) -> Option<Entry<'a>> {
    let (mut way_up, mut top) = (Vec::new(), None);
    for entry in file.ancestors().map_while(|above| manifest.list().find(above)) {
        if let Some(&known) = tops.get(&entry.index) {
            top = known;
            break;
        }
        match entry.kind() {
            // A directory may have become one of the others, while the entries under it are still to be dropped.
            Kind::Directory | Kind::File | Kind::Other => way_up.push(entry),
            _ => break,
        }
    }
    for entry in way_up.into_iter().rev() {
        // Such a link can only have been followed because it was named.
        let is_named = entry.is_followed() && !manifest.header().follow_links;
        if entry.kind() == Kind::Directory && (top.is_none() || is_named) {
            top = Some(entry);
        }
        tops.insert(entry.index, top);
    }
    top
}
