//! What a repair is asked to do.

use std::path::PathBuf;

use crate::compare::Verdict;
use crate::ops::shared::options::options;

options! {
    /// What to repair, and from where. The default needs no copy, and undoes no edit.
    pub struct RepairOptions: location, expected, reading, mtimes, parity {
        /// Repair only what is at or under these paths. Without any, everything.
        pub paths: Vec<PathBuf>,
        /// Take only what these glob patterns select, within the `paths`. One that selects nothing is an error.
        pub only: Vec<String>,
        /// Copies of the tree, each laid out as `directory` would be. They are only read, and never trusted.
        /// A mapped path is looked for in them under both of its names.
        pub from: Vec<PathBuf>,
        /// The kinds of difference to undo.
        pub restore: Restore,
        /// Where to keep what is replaced.
        pub backup: Backup,
        /// Take only parity and copies that fit as a whole: try no other paths, no splices and no flipped bits.
        pub no_search: bool,
        /// Where scrubs keep [a state for each copy](crate::ScrubOptions::state_per_copy). What is restored no
        /// longer counts as damaged there.
        pub state_directory: Option<PathBuf>,
        /// Find out what could be repaired and from where, and write nothing.
        pub dry_run: bool,
    }
}

/// The kinds of difference that a repair undoes. The default is `corrupt` and `unreadable`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Restore {
    /// Files with other content and no sign of a write.
    pub corrupt: bool,
    /// Files that cannot be read, unless they show signs of a write.
    pub unreadable: bool,
    /// Files, links and directories that are gone.
    pub missing: bool,
    /// Whatever has other content or is of another kind. This undoes edits.
    pub changed: bool,
    /// The recorded mode, owner and strict mtime of what is otherwise intact, and a setuid or setgid bit
    /// that it has gained.
    pub metadata: bool,
}

impl Default for Restore {
    fn default() -> Self {
        Self { corrupt: true, unreadable: true, missing: false, changed: false, metadata: false }
    }
}

impl Restore {
    pub(super) fn includes(self, verdict: Verdict) -> bool {
        match verdict {
            Verdict::Corrupt => self.corrupt,
            Verdict::Unreadable => self.unreadable,
            Verdict::Missing => self.missing,
            Verdict::Changed => self.changed,
            Verdict::Metadata => self.metadata,
            _ => false,
        }
    }
}

/// Where a repair keeps what it replaces, each file at its recorded path.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Backup {
    /// Under the manifest's path with `.replaced` added, or in `.brwsum/replaced`. It is an error if the manifest has no path.
    #[default]
    BesideManifest,
    /// Under this directory, which is made if it is needed.
    In(PathBuf),
    /// Nowhere.
    None,
}
