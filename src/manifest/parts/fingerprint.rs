//! Shows that all parts were made from the same listing.

use crate::key::Sealer;
use crate::manifest::format::Layout;
use crate::manifest::{Authentic, Kind, Part, Record, RecordedPath, Shard};
use crate::text::escape;

/// The listing is hashed in blocks of about this size, since BLAKE3 is slow on single lines.
const BLOCK: usize = 256 << 10;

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
            mac: manifest.keys().listing_mac(),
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
