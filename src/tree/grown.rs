//! Reads a file that may have grown since it was recorded, and may be growing now.

use super::Observer;
use crate::key::Content;
use crate::manifest::{Kind, Record, RecordedPath};
use crate::read::WithPrefix;
use crate::run::Amount;
use crate::sys::{self, FileType};

impl Observer<'_> {
    /// If the file at `path` starts with the bytes of `old`: its record now, and what was read.
    ///
    /// Unless the run `tags_all` that the file had when it was opened, only those first bytes are read, and
    /// the record keeps their tag.
    pub fn read_grown(
        &mut self,
        path: &RecordedPath,
        old: &Record,
        tags_all: bool,
    ) -> Option<(Record, Amount)> {
        let (directory, name) = self.cursor.locate(path).ok()?;
        let file = directory.open_file(name, old.followed.into()).ok()?;
        let mut stat = sys::stat_file(&file).ok().filter(|stat| stat.file_type == FileType::File)?;
        let (tagger, reader) = (self.tagger, &mut self.reader);
        let (start, all) = if tags_all {
            reader
                .read_start(&file, &stat, stat.size, || WithPrefix::new(|| tagger.hasher(), old.size))
                .ok()?
        } else {
            let start = reader.read_start(&file, &stat, old.size, || tagger.hasher()).ok()?;
            // A write sets the mtime before the size, so the later look is the better one.
            stat = sys::stat_file(&file).ok()?;
            (start.clone(), start)
        };
        let tag = |content: &Content| tagger.tag(Kind::File as u8, content, path.as_bytes());
        if stat.size < all.size || tag(&start) != old.tag || tags_all && all.size != stat.size {
            return None;
        }
        self.cursor.tree.pool.progress.advance(Amount::file(0));
        let record = Record::untagged(Kind::File, old.followed, (&stat).into());
        Some((Record { tag: tag(&all), size: stat.size, ..record }, Amount::file(all.size)))
    }
}
