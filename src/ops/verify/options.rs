//! What a check is asked to do.

use std::ffi::OsString;
use std::path::PathBuf;
use std::time::Duration;

use crate::compare::{Check, MtimeRule};
use crate::manifest::Shard;
use crate::ops::SumsFile;
use crate::run::Resources;
use crate::tree::Mapping;

/// What to verify, and how. The default checks everything.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct VerifyOptions {
    /// Check only what is at or under these paths. Without any, check everything.
    pub paths: Vec<PathBuf>,
    /// Look for the files in this directory, those with absolute paths too.
    pub directory: Option<PathBuf>,
    /// Look for these parts somewhere else than where they were recorded.
    pub map: Vec<Mapping>,
    /// Fail unless the manifest has this label.
    pub label: Option<OsString>,
    /// Fail unless the manifest has this seal.
    pub seal: Option<[u8; 32]>,
    /// Neither report nor fail on missing paths.
    pub ignore_missing: bool,
    /// Neither report nor fail on added paths.
    pub ignore_added: bool,
    /// Neither report nor fail on other metadata.
    pub ignore_metadata: bool,
    /// Neither report nor fail on additions that match these patterns. Recorded entries are checked anyway.
    pub excludes: Vec<String>,
    /// Take mtimes that are at most this far apart for equal.
    pub mtime_window: Duration,
    /// Check names, kinds, sizes and metadata, and read no file.
    pub no_content: bool,
    /// Glob patterns for files that pass if they still start with their recorded bytes, such as logs.
    pub allow_growth: Vec<String>,
    /// Check only this part.
    pub shard: Option<Shard>,
    /// If the manifest is damaged, check the files whose lines still parse. That is never a success.
    pub salvage: bool,
    /// Report intact paths too.
    pub report_ok: bool,
    /// Read files from their devices, and leave the page cache as it is. Linux only.
    pub no_cache: bool,
    /// Threads, mapping, kernel and progress.
    pub resources: Resources,
    /// Lists for other tools, of the files that are checked.
    pub sums: Vec<SumsFile>,
}

impl VerifyOptions {
    pub(in crate::ops) fn as_check(&self) -> Check {
        Check {
            reads_content: !self.no_content,
            // A move takes content to prove, and both of its ends in one run.
            seeks_moves: !self.no_content && self.shard.is_none(),
            reports_intact: self.report_ok,
            ignores_missing: self.ignore_missing,
            ignores_added: self.ignore_added,
            ignores_metadata: self.ignore_metadata,
            mtimes: MtimeRule { window: self.mtime_window },
        }
    }
}
