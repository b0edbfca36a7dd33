//! Manifests, to and from text. Nothing here touches the file system.
//!
//! `format` parses text that anyone could have written, `trust` decides whether it may be acted on,
//! and `write` seals a new manifest.

mod format;
mod parts;
mod path;
mod pattern;
mod trust;
mod write;

pub(crate) use format::{
    Attributes, Column, EntryIndex, Layout, List, Metadata, PerEntry, Record, SetId, Written, describe_list,
    is_part, kdf_of, looks_like_manifest, salt_of, serial_of,
};
pub use format::{Columns, Entry, Header, Kind, Manifest, Part, Shard};
pub(crate) use parts::{Fingerprinter, PartReader};
pub(crate) use path::{PathSet, RecordedPath, RecordedPathBuf};
pub(crate) use pattern::{
    DirectoryExcludes, Excludes, Match, PatternUsage, list as pattern_list, pattern_for, pattern_from_git,
    without_final,
};
pub(crate) use trust::{Authentic, Baseline, Likeness, Salvaged, Trust};
pub(crate) use write::{Section, Writer};

/// The longest line, without its line end.
pub(crate) const MAX_LINE: usize = 256 << 10;
/// The longest manifest.
pub(crate) const MAX_SIZE: u64 = 4 << 30;

pub(crate) const LINE_TOO_LONG: &str = "longer than the limit of 256 KiB for a line";
pub(crate) const TOO_LARGE: &str = "larger than the limit of 4 GiB for a manifest";
