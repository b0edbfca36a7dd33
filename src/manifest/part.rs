//! The `part` line, which makes a manifest one of several that must be merged.

use std::fmt;

use super::entry::Layout;
use super::{Authentic, Kind, Record, RecordedPath, Shard, number, split_once};
use crate::error::{Error, ErrorKind, Hint};
use crate::key::Sealer;
use crate::text::{escape, hex, unhex};

/// The listing is hashed in blocks of about this size, since BLAKE3 is slow on single lines.
const BLOCK: usize = 256 << 10;

/// What a part says of itself. `Display` gives the value of its `part` line.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Part {
    /// Which entries it has.
    pub shard: Shard,
    /// How many entries all parts have together.
    pub total: u64,
    /// The keyed fingerprint of the listing that its run walked, which has the paths of all parts.
    pub listing: [u8; 32],
}

impl Part {
    pub(super) fn parse(value: &[u8]) -> Option<Self> {
        let (shard, rest) = split_once(value, b' ')?;
        let (total, listing) = split_once(rest, b' ')?;
        let part = Self {
            shard: str::from_utf8(shard).ok()?.parse().ok()?,
            total: number(total)?,
            listing: unhex(listing)?,
        };
        // A shard can be typed in several ways, and a line has one spelling.
        (part.shard.to_string().as_bytes() == shard).then_some(part)
    }

    /// The error for this part where a whole manifest is needed.
    pub(super) fn refusal(self, kind: ErrorKind) -> Error {
        Error::new(kind, format_args!("this is only part {} of a manifest", self.shard))
            .with_hint(Hint::Merge)
    }
}

impl fmt::Display for Part {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {} {}", self.shard, self.total, hex(&self.listing))
    }
}

/// Makes the fingerprint of a listing, from its paths in order. `docs/format.md` defines the lines.
pub(crate) struct Fingerprinter {
    mac: Sealer,
    layout: Layout,
    pending: Vec<u8>,
    paths: u64,
}

impl Fingerprinter {
    pub fn new(manifest: &Authentic) -> Self {
        Self {
            mac: manifest.listing_mac(),
            layout: manifest.header().layout(),
            pending: Vec::new(),
            paths: 0,
        }
    }

    /// Adds a directory, with its entry as the walk made it.
    pub fn add_directory(&mut self, path: &RecordedPath, is_named: bool, record: &Record) {
        self.start_line(is_named);
        record.write(path, self.layout, &mut self.pending);
    }

    /// Adds any other path, of which the walk knows only the kind.
    pub fn add_other(&mut self, path: &RecordedPath, is_named: bool, kind: Kind) {
        self.start_line(is_named);
        self.pending.extend_from_slice(&[kind as u8, b' ']);
        self.pending.extend_from_slice(escape(path.as_bytes()).as_bytes());
        self.pending.push(b'\n');
    }

    pub fn finish(mut self, shard: Shard) -> Part {
        self.mac.update(&self.pending);
        Part { shard, total: self.paths, listing: self.mac.finish().0 }
    }

    fn start_line(&mut self, is_named: bool) {
        if self.pending.len() >= BLOCK {
            self.mac.update(&self.pending);
            self.pending.clear();
        }
        self.pending.extend_from_slice(if is_named { b"named " } else { b"found " });
        self.paths += 1;
    }
}
