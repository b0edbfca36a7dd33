//! What a scrub is asked to do.

use std::ffi::OsString;
use std::path::PathBuf;
use std::time::Duration;

use crate::ops::VerifyOptions;
use crate::run::Resources;
use crate::sys;
use crate::tree::Mapping;

/// What to scrub, and for how long. The default checks everything.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct ScrubOptions {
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
    /// Start no further file once the run has taken this long.
    pub max_time: Option<Duration>,
    /// Stop before the file that would bring the bytes read above this.
    pub max_bytes: Option<u64>,
    /// Only tell the [coverage](crate::Summary::coverage): check nothing, and write nothing.
    pub coverage_only: bool,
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
    /// Report intact paths too.
    pub report_ok: bool,
    /// Threads, mapping, kernel and progress.
    pub resources: Resources,
}

impl ScrubOptions {
    /// The check that a scrub takes a part of.
    pub(super) fn as_verify(&self) -> VerifyOptions {
        VerifyOptions {
            directory: self.directory.clone(),
            map: self.map.clone(),
            ignore_missing: self.ignore_missing,
            ignore_added: self.ignore_added,
            excludes: self.excludes.clone(),
            ignore_metadata: self.ignore_metadata,
            mtime_window: self.mtime_window,
            report_ok: self.report_ok,
            no_cache: sys::CAN_BYPASS_CACHE,
            resources: self.resources.clone(),
            ..VerifyOptions::default()
        }
    }
}
