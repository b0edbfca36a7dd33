//! What an update is asked to do.

use std::ffi::OsString;
use std::num::NonZeroU64;
use std::path::PathBuf;

use crate::compare::{Goal, MtimeRule};
use crate::error::{Error, Result};
use crate::manifest::Authentic;
use crate::ops::shared::GivenPatterns;
use crate::ops::shared::options::options;
use crate::store::PatternFile;

/// The differences that an update accepts. By default `added` and `moved`, which lose nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Accept {
    /// New paths, and those that were unreadable and can be read now.
    pub added: bool,
    /// Files that are proven to have moved, and the directories, links and empty files that went along.
    pub moved: bool,
    /// Other content or metadata, but never a corrupt file.
    pub changed: bool,
    /// Other metadata, where the content was read and is intact. Files with another time are read too, and
    /// get that time.
    pub metadata: bool,
    /// Paths that are gone.
    pub missing: bool,
    /// Corrupt files. This gives up the only proof of what they held.
    pub corrupt: bool,
}

impl Default for Accept {
    fn default() -> Self {
        Self { added: true, moved: true, changed: false, metadata: false, missing: false, corrupt: false }
    }
}

options! {
    /// What to update, and how. With lists to check `against`, it accepts only content that they vouch for.
    pub struct UpdateOptions: location, expected, reading, mtimes, parity, lists {
        /// Limit the run to these parts, or add them as new trees. Without any, update everything.
        pub paths: Vec<PathBuf>,
        /// Take only what these glob patterns select, within the `paths`. One that selects nothing is an error.
        pub only: Vec<String>,
        /// Take each of the `paths` alone, as from a package's list of files: nothing in a directory is
        /// selected, and no tree is new. A path that is neither an entry nor an addition is
        /// [passed over](crate::Summary::passed_over).
        pub no_recursion: bool,
        /// Add these patterns to the header, and drop the entries that they cover, each as
        /// [`Excluded`](crate::Verdict::Excluded). That concerns the whole manifest, so there must be no `paths`.
        pub excludes: Vec<String>,
        /// Files with more such patterns, which `excludes` override.
        pub exclude_files: Vec<PatternFile>,
        /// Give the manifest this label. An empty one removes it.
        pub set_label: Option<OsString>,
        /// Give the manifest this serial, which must be above its own. By default a change raises that by one.
        pub serial: Option<NonZeroU64>,
        /// Which differences to accept. All recorded files are read to accept `changed` or `corrupt`, and
        /// otherwise those with other metadata.
        pub accept: Accept,
        /// Glob patterns for files whose growth is accepted, if they still start with their recorded bytes.
        pub allow_growth: Vec<String>,
        /// Do not read files whose recorded size and mtime still hold.
        pub trust_mtime: bool,
        /// Pass over what the lists have, and is gone.
        pub ignore_missing: bool,
        /// Report what would be done, and write nothing.
        pub dry_run: bool,
        /// Write the manifest even if that leaves it without any file.
        pub allow_empty: bool,
        /// If another update holds the manifest, fail with [`std::io::ErrorKind::WouldBlock`] instead of waiting.
        pub no_wait: bool,
    }
}

impl UpdateOptions {
    pub(super) fn refuse_conflicts(&self) -> Result<()> {
        let has_patterns = !self.patterns().is_empty();
        Err(Error::usage(if !self.against.is_empty() && !self.allow_growth.is_empty() {
            "growth cannot be allowed in an update against lists, since none vouches for it"
        } else if self.no_recursion && self.paths.is_empty() {
            "an update without recursion needs at least one path"
        } else if has_patterns && !self.paths.is_empty() {
            "a pattern holds for the whole manifest, so it cannot go with paths; quote it, if the shell expanded it"
        } else if has_patterns && !self.only.is_empty() {
            "a pattern to exclude holds for the whole manifest, so it cannot go with one that selects"
        } else {
            return Ok(());
        }))
    }

    pub(super) fn patterns(&self) -> GivenPatterns<'_> {
        GivenPatterns { typed: &self.excludes, files: &self.exclude_files }
    }

    /// Gives the next version its serial and its label. Returns whether that alone is a reason to write it.
    pub(super) fn revise_header(&self, manifest: &mut Authentic) -> Result<bool> {
        manifest.raise_serial(self.serial)?;
        let Some(label) = &self.set_label else { return Ok(self.serial.is_some()) };
        let label = Some(label.as_encoded_bytes().to_vec()).filter(|label| !label.is_empty());
        let is_new = label != manifest.header().label;
        manifest.set_label(label);
        Ok(is_new || self.serial.is_some())
    }

    pub(super) fn goal(&self) -> Goal {
        Goal {
            is_update: true,
            reads_content: self.accept.changed || self.accept.corrupt,
            seeks_moves: true,
            mtimes: MtimeRule { window: self.mtime_window },
            records_added: self.accept.added,
            records_changes: self.accept.changed,
            records_metadata: self.accept.metadata,
            trusts_mtime: self.trust_mtime,
            ..Goal::default()
        }
    }
}
