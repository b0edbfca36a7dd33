//! What a comparison is for, which decides what it reads and what it keeps.

use std::time::Duration;

use super::MtimeRule;
use crate::manifest::Shard;

#[derive(Clone, Copy, Default)]
pub(crate) struct Goal {
    /// Read the content of recorded files.
    pub reads_content: bool,
    pub seeks_moves: bool,
    pub mtimes: MtimeRule,

    // These are for a check, which only reports differences.
    pub reports_intact: bool,
    pub ignores_missing: bool,
    pub ignores_added: bool,
    pub ignores_metadata: bool,
    pub shard: Option<Shard>,

    /// An update makes new entries for the differences, as far as the fields below say that it might accept them.
    pub is_update: bool,
    pub records_added: bool,
    pub records_changes: bool,
    /// Read the files that have another time, so that it can be refreshed.
    pub records_metadata: bool,
    /// Skip files whose recorded size and mtime still hold.
    pub trusts_mtime: bool,
}

impl Goal {
    /// A check of all content, which finds moves. Mtimes within `window` count as equal.
    pub fn check(window: Duration) -> Self {
        Self { reads_content: true, seeks_moves: true, mtimes: MtimeRule { window }, ..Self::default() }
    }
}
