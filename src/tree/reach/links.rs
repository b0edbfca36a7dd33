//! The one rule for which symbolic links are followed.
//!
//! A link is followed if the user named it or a path behind it, if the manifest records that it
//! was followed, or if new entries are being recorded under `follow-links`. Where the manifest
//! records a real directory or file, a link in its place is a change: it is followed only by an update
//! that accepts this change. Under a signed manifest, which may be a stranger's, no link is followed on the way to
//! an entry.

use crate::manifest::{Entry, Kind, List, PathSet, RecordedPath};
use crate::sys::Follow;

/// How a path is treated when it is recorded.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Policy {
    /// Whether a link at the path itself is followed.
    pub follow: Follow,
    /// A pipe or device that the user named is read, and another file system is entered.
    pub named: bool,
    /// A directory is recorded without what is in it.
    pub shallow: bool,
}

impl Policy {
    pub const NAMED: Self = Self { follow: Follow::Yes, named: true, shallow: false };
}

pub(crate) struct LinkRule<'a> {
    pub recorded: &'a List,
    /// The paths that the user named.
    pub named: PathSet,
    /// Whether links that are found in directories are followed.
    pub follows_new_links: bool,
    /// Whether the run records anew what has changed.
    pub records_changes: bool,
    /// The `named` paths only select. Each is treated as a walk would treat it, and none is entered.
    pub shallow: bool,
    /// The manifest has one tree, `.`, and no path that is named in it starts another.
    pub only_selects: bool,
}

impl LinkRule<'_> {
    /// Whether `path` is recorded as `tag` records its own paths, whatever a walk would do with it.
    pub fn is_root(&self, path: &RecordedPath) -> bool {
        !self.shallow && self.named.contains(path) && (!self.only_selects || *path == *RecordedPath::CURRENT)
    }

    /// The policy for a path that is found in a directory, and is neither recorded nor named.
    pub fn for_new_path(&self) -> Policy {
        Policy { follow: self.follows_new_links.into(), named: false, shallow: self.shallow }
    }

    /// The policy for an entry that is recorded anew: as near as can be told, the one it was tagged with.
    pub fn for_entry(&self, entry: Entry) -> Policy {
        let was_named =
            entry.kind() == Kind::Unreadable && entry.parent().is_none() && !self.recorded.is_signed();
        if was_named || self.is_root(&entry.path()) {
            return Policy { shallow: self.shallow, ..Policy::NAMED };
        }
        Policy {
            follow: (entry.is_followed() || self.follows_new_links).into(),
            named: entry.kind() == Kind::Stream,
            shallow: self.shallow,
        }
    }

    /// Whether a link at `path` is followed on the way to something below it.
    pub(in crate::tree) fn may_pass_through(&self, path: &RecordedPath) -> bool {
        match self.recorded.find(path) {
            _ if self.recorded.is_signed() => false,
            // Entries below a bare link come from a path that was named through it. An update never
            // leaves any below what has become a link.
            Some(entry) if entry.is_followed() || matches!(entry.kind(), Kind::Link | Kind::Unreadable) => {
                true
            }
            Some(_) if self.shallow => {
                self.records_changes && self.follows_new_links && self.named.contains(path)
            }
            Some(_) => {
                let is_selected = self.named.is_empty() || self.named.covers(path);
                self.records_changes && (self.is_root(path) || self.follows_new_links && is_selected)
            }
            // Entries below an unrecorded link can only come from a path that was named through it.
            None => {
                self.follows_new_links
                    || !self.shallow && !self.only_selects && self.named.has_any_within(path)
                    || self.recorded.within(path).len() > 0
            }
        }
    }
}
