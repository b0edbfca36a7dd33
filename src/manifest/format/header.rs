//! What a manifest says before its entries, and which format that needs.

use std::borrow::Cow;
use std::num::NonZeroU64;

use super::{Columns, Layout, Part};
use crate::error::Error;
use crate::hash::Algorithm;
use crate::key::Kdf;
use crate::manifest::pattern_list;

/// The most bytes of patterns in a signed manifest. Each may cost a step for each character of each name in the tree.
const MAX_SIGNED_PATTERNS: usize = 256 << 10;

/// The lines of a manifest before its entries. `Display` gives them as they stand in the file.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Header {
    /// The hash function.
    pub algorithm: Algorithm,
    /// The kind of secret, and how it is stretched.
    pub kdf: Kdf,
    /// Makes the keys of this manifest differ from those of any other.
    pub salt: [u8; 16],
    /// Tells a wrong secret from a damaged manifest.
    pub key_check: [u8; 8],
    /// Present if this is only a part, for [`merge`](crate::merge). Other operations refuse it.
    pub part: Option<Part>,
    /// Rises with each change, so that an older version can be told from a newer one.
    pub serial: Option<NonZeroU64>,
    /// What the manifest is for.
    pub label: Option<Vec<u8>>,
    /// Whether symbolic links in directories were followed.
    pub follow_links: bool,
    /// Whether directories on other file systems were left out.
    pub one_file_system: bool,
    /// Whether this is a [directory's own manifest](crate::init), which leaves out what brwsum keeps in `.brwsum`.
    pub dot_brwsum: bool,
    /// The metadata that is recorded.
    pub columns: Columns,
    /// Glob patterns for what was left out of directories, as they are recorded. Before format 3, a `!` at the
    /// start of one is a character like any other.
    pub excludes: Vec<String>,
    /// The manifest is of format 1 or 2, or is made like one that is. There, the tags of attributes do not cover
    /// their paths, and a `!` at the start of a pattern is an ordinary character.
    pub(crate) is_before_format_3: bool,
}

impl Header {
    /// A header for [`Self::set`] to fill.
    pub(in crate::manifest) fn blank() -> Self {
        Self {
            algorithm: Algorithm::default(),
            kdf: Kdf::Key,
            salt: [0; 16],
            key_check: [0; 8],
            part: None,
            serial: None,
            label: None,
            follow_links: false,
            one_file_system: false,
            dot_brwsum: false,
            columns: Columns::NONE,
            excludes: Vec::new(),
            is_before_format_3: false,
        }
    }

    /// Whether the manifest is signed, and so has no secret.
    pub fn is_signed(&self) -> bool {
        self.kdf == Kdf::None
    }

    /// Fails, with the reason, for what a signed manifest must not say.
    pub(crate) fn check_if_signed(&self) -> Result<(), String> {
        match self {
            _ if !self.is_signed() => Ok(()),
            Self { algorithm, .. } if *algorithm != Algorithm::blake3() => {
                Err(format!("a signed manifest has no secret, so it must use blake3, and not {algorithm}"))
            }
            Self { serial: None, .. } => Err("a signed manifest must have a serial".into()),
            Self { follow_links: true, .. } => Err("a signed manifest follows no links".into()),
            Self { excludes, .. }
                if excludes.iter().map(String::len).sum::<usize>() > MAX_SIGNED_PATTERNS =>
            {
                Err("a signed manifest cannot have more than 256 KiB of patterns".into())
            }
            _ => Ok(()),
        }
    }

    /// The version of the format: the lowest that can hold this manifest.
    pub fn version(&self) -> u32 {
        let needs_3 = self.columns.has_attributes() && !self.is_before_format_3
            || pattern_list::beyond_format_2(&self.patterns()).is_some()
            || self.dot_brwsum
            || self.serial.is_some();
        if needs_3 { 3 } else { self.columns.format().max(1 + u32::from(self.part.is_some())) }
    }

    /// The serial of the next version: the `wanted` one, or else one more, if this version has any.
    pub(crate) fn next_serial(&self, wanted: Option<NonZeroU64>) -> Result<Option<NonZeroU64>, Error> {
        let Some(serial) = self.serial else { return Ok(wanted) };
        match wanted.or(serial.checked_add(1)) {
            Some(next) if next > serial => Ok(Some(next)),
            _ => Err(Error::usage(format_args!(
                "the serial is {serial} and must rise{}; only a retag under a new secret can set it back",
                if wanted.is_none() { ", but there is no higher one" } else { "" }
            ))),
        }
    }

    /// A serial needs format 3, so this fails if something would have another meaning there.
    pub(crate) fn set_serial(&mut self, serial: Option<NonZeroU64>) -> Result<(), Error> {
        if serial.is_some() {
            if self.columns.has_attributes() && !self.binds_attributes() || *self.patterns() != self.excludes
            {
                return Err(self.too_old_for("a serial"));
            }
            self.is_before_format_3 = false;
        }
        self.serial = serial;
        Ok(())
    }

    /// The error for a `feature` of format 3 that cannot be added to this manifest.
    pub(in crate::manifest) fn too_old_for(&self, feature: &str) -> Error {
        Error::usage(format_args!(
            "{feature} would need format 3, and the manifest is of format {}: run `brwsum retag` on it first",
            self.version()
        ))
    }

    /// The patterns, spelled so that they mean in format 3 what they mean here.
    pub(crate) fn patterns(&self) -> Cow<'_, [String]> {
        let literally = |pattern: &String| match pattern_list::is_exception(pattern) {
            true => format!("\\{pattern}"),
            false => pattern.clone(),
        };
        match self.keeps_earlier_meanings() {
            true => self.excludes.iter().map(literally).collect(),
            false => Cow::Borrowed(&self.excludes),
        }
    }

    /// True if the tags of attributes cover their paths.
    pub(crate) fn binds_attributes(&self) -> bool {
        !self.keeps_earlier_meanings()
    }

    fn keeps_earlier_meanings(&self) -> bool {
        self.is_before_format_3 && self.columns.format() < 3
    }

    pub(crate) fn layout(&self) -> Layout {
        Layout { tag_len: self.algorithm.tag_len(), columns: self.columns, is_signed: self.is_signed() }
    }
}
