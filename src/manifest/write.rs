//! Writes a manifest and seals it. What the reader would refuse is never written.

use std::io::Write;

use super::format::Layout;
use super::{Authentic, Entry, Header, LINE_TOO_LONG, MAX_LINE, MAX_SIZE, Part, Record, TOO_LARGE};
use super::{RecordedPath, RecordedPathBuf};
use crate::error::{Error, Result};
use crate::key::{SealUse, Sealer, Tag};
use crate::text::{escape, hex};

/// Text is sealed and written in blocks of this size, which fills all the lanes of BLAKE3.
const BLOCK: usize = 256 << 10;
/// Room for the usual section.
const SECTION: usize = 8 << 10;
pub(super) const SEAL_LINE: u64 = "seal \n".len() as u64 + 64;

/// Consecutive entries as text. Any thread can format one, for [`Writer::append`].
#[derive(Default)]
pub(crate) struct Section {
    text: Vec<u8>,
    first: Option<RecordedPathBuf>,
    last: Option<RecordedPathBuf>,
    /// The first problem, which the writer reports.
    error: Option<Error>,
}

impl Section {
    pub fn push(&mut self, path: &RecordedPath, record: &Record, layout: Layout) {
        if self.first.is_none() {
            self.first = Some(path.to_owned());
            self.text.reserve(SECTION);
        }
        if let Err(error) = push_entry(&mut self.text, &mut self.last, path, record, layout) {
            self.error.get_or_insert(error);
        }
    }
}

/// Streams a manifest to `out`, holding at most one block of it.
pub(crate) struct Writer<W> {
    out: W,
    layout: Layout,
    sealer: Sealer,
    pending: Vec<u8>,
    /// The bytes that have left `pending`.
    written: u64,
    last: Option<RecordedPathBuf>,
    may_be_empty: bool,
}

impl<W: Write> Writer<W> {
    /// Starts a manifest with the header and the keys of `like`.
    pub fn new(like: &Authentic, out: W) -> Result<Self> {
        Self::for_part(like, None, out)
    }

    /// Like [`Self::new`], with a `part` line if one is given.
    pub fn for_part(like: &Authentic, part: Option<Part>, out: W) -> Result<Self> {
        let pending = Header { part, ..like.header().clone() }.to_string().into_bytes();
        like.check_writable()?;
        check_line_lengths(&pending)?;
        let (layout, sealer) = (like.header().layout(), like.keys().sealer(SealUse::Write));
        Ok(Self { out, layout, sealer, pending, written: 0, last: None, may_be_empty: part.is_some() })
    }

    /// Adds an entry. Its path must come after the one before.
    pub fn push(&mut self, path: &RecordedPath, record: &Record) -> Result<()> {
        push_entry(&mut self.pending, &mut self.last, path, record, self.layout)?;
        self.write_whole_blocks()
    }

    /// Adds an unchanged entry of the manifest that the writer was started from.
    pub fn copy(&mut self, entry: Entry) -> Result<()> {
        self.push(&entry.path(), &entry.record())
    }

    pub fn append(&mut self, section: Section) -> Result<()> {
        section.error.map_or(Ok(()), Err)?;
        if let Some(first) = &section.first {
            advance(&mut self.last, first)?;
            self.last = section.last;
        }
        self.pending.extend_from_slice(&section.text);
        self.write_whole_blocks()
    }

    /// Writes any signature and the seal, and returns the seal.
    pub fn finish(mut self) -> Result<Tag> {
        if self.last.is_none() && !self.may_be_empty {
            return Err(Error::usage("a manifest needs at least one entry"));
        }
        self.sealer.update(&self.pending);
        self.pending.extend_from_slice(self.sealer.signature_line()?.as_bytes());
        self.check_size()?;
        let seal = self.sealer.finish();
        self.pending.extend_from_slice(format!("seal {}\n", hex(&seal.0)).as_bytes());
        self.out.write_all(&self.pending).map_err(Error::cannot_write)?;
        Ok(seal)
    }

    fn check_size(&self) -> Result<()> {
        if self.written + self.pending.len() as u64 + SEAL_LINE > MAX_SIZE {
            return Err(Error::usage(format_args!("the result would be {TOO_LARGE}")));
        }
        Ok(())
    }

    fn write_whole_blocks(&mut self) -> Result<()> {
        self.check_size()?;
        let len = self.pending.len() - self.pending.len() % BLOCK;
        if len > 0 {
            self.sealer.update(&self.pending[..len]);
            self.out.write_all(&self.pending[..len]).map_err(Error::cannot_write)?;
            self.pending.drain(..len);
            self.written += len as u64;
        }
        Ok(())
    }
}

/// Sets `last` to `path`, and fails unless `path` comes later.
fn advance(last: &mut Option<RecordedPathBuf>, path: &RecordedPath) -> Result<()> {
    if let Some(last) = last.as_deref().filter(|&last| last >= path) {
        return Err(Error::usage(format_args!("the entry {path} cannot follow {last} in a manifest")));
    }
    *last = Some(path.to_owned());
    Ok(())
}

/// Appends the line of an entry to `text`, whose `last` path must come before it.
fn push_entry(
    text: &mut Vec<u8>,
    last: &mut Option<RecordedPathBuf>,
    path: &RecordedPath,
    record: &Record,
    layout: Layout,
) -> Result<()> {
    advance(last, path)?;
    layout.check_entry(path, record).map_err(|problem| Error::usage(problem).about(path))?;
    let start = text.len();
    record.write(path, layout, text);
    check_line_lengths(&text[start..])
}

fn check_line_lengths(text: &[u8]) -> Result<()> {
    if text.len() > MAX_LINE
        && let Some(long) = text.split(|&byte| byte == b'\n').find(|line| line.len() > MAX_LINE)
    {
        let start = escape(&long[..120]);
        return Err(Error::usage(format_args!("the line `{start}…` would be {LINE_TOO_LONG}")));
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::key::Secret;
    use crate::manifest::{Kind, Manifest, Metadata};
    use crate::run::{Pool, Resources};

    fn empty() -> Authentic {
        let pool = Pool::new(&Resources::default());
        Authentic::empty(Header::blank(), &Secret::key(&[1; 32]), Default::default(), &pool).unwrap()
    }

    fn directory() -> Record {
        Record::untagged(Kind::Directory, false, Metadata::default())
    }

    /// Writes each group of paths as one section.
    fn write_sections(groups: &[&[&str]]) -> Result<Tag> {
        let like = empty();
        let mut writer = Writer::new(&like, Vec::new())?;
        for group in groups {
            let mut section = Section::default();
            for path in *group {
                section.push(
                    &RecordedPathBuf::normalize(path.as_bytes()),
                    &directory(),
                    like.header().layout(),
                );
            }
            writer.append(section)?;
        }
        writer.finish()
    }

    #[test]
    fn paths_out_of_order_or_twice_are_refused() {
        assert!(write_sections(&[&["a", "a/b"], &[], &["a.txt"]]).is_ok());
        for groups in
            [&[&["a.txt", "a/b"][..]][..], &[&["a", "a"]], &[&["a", "c"], &[], &["b"]], &[&["a"], &["a"]]]
        {
            assert!(write_sections(groups).unwrap_err().to_string().contains("cannot follow"), "{groups:?}");
        }
        assert!(write_sections(&[&[]]).is_err());

        let mut writer = Writer::new(&empty(), Vec::new()).unwrap();
        writer.push(RecordedPath::ROOT, &directory()).unwrap();
        assert!(writer.push(RecordedPath::CURRENT, &directory()).is_err());
    }

    #[test]
    fn a_long_manifest_is_streamed_and_reads_back() {
        let mut writer = Writer::new(&empty(), tempfile::tempfile().unwrap()).unwrap();
        let mut file = writer.out.try_clone().unwrap();
        for number in 0..100_000 {
            writer
                .push(&RecordedPathBuf::normalize(format!("{number:06}").as_bytes()), &directory())
                .unwrap();
            assert!(writer.pending.len() < BLOCK);
        }
        let seal = writer.finish().unwrap();
        std::io::Seek::rewind(&mut file).unwrap();
        let manifest = Manifest::read(file, &Pool::new(&Resources::default())).unwrap();
        assert_eq!((manifest.entries().len(), manifest.seal()), (100_000, seal.0));
    }
}
