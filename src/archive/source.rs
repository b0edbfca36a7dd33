//! Where an archive comes from, and how it is read twice if its manifest lies in it.

use std::fmt;
use std::fs::File;
use std::io::{self, Cursor, Read, Seek, Write};
use std::ops::ControlFlow;
use std::path::Path;

use super::compression::{Format, read_tar};
use super::member::{Body, Visit, require, top_of};
use super::{tar, zip};
use crate::error::{Context, Error, Result};
use crate::manifest::{MAX_SIZE, RecordedPath, RecordedPathBuf, TOO_LARGE};
use crate::store::{Input, Origin, Place, ScratchFile};
use crate::sys;

/// The largest manifest that is held in memory until its seal is checked.
const MAX_HELD: u64 = 64 << 20;

/// A zip, or a tar that may be compressed by gzip or zstd. Its first bytes tell which.
pub struct Archive<'a> {
    source: Source<'a>,
    pub(crate) origin: Origin,
    /// The directory in it whose manifest was taken.
    pub(crate) top: Option<RecordedPathBuf>,
}

enum Source<'a> {
    File(File),
    Stream(Box<dyn Read + 'a>),
}

impl<'a> Archive<'a> {
    /// The archive in a file, or on a pipe or device.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        let file = File::open(path).context(path, "cannot open the archive")?;
        let is_regular = file.metadata().is_ok_and(|found| found.is_file());
        let source = if is_regular { Source::File(file) } else { Source::Stream(Box::new(file)) };
        Ok(Self { source, origin: Origin::file(path), top: None })
    }

    /// The archive on standard input.
    pub fn stdin() -> Result<Self> {
        let file = sys::stdin().map_err(|error| Error::io("cannot read standard input", error))?;
        sys::widen_pipe(&file);
        Ok(Self { origin: Origin::stream("standard input", Place::of_open(&file)), ..Self::reader(file) })
    }

    /// An archive from anywhere else. A zip is copied to a scratch file first, since its directory comes last.
    pub fn reader(source: impl Read + 'a) -> Self {
        Self { source: Source::Stream(Box::new(source)), origin: Origin::stream("archive", None), top: None }
    }

    /// The manifest of the directory that this is an archive of, from its `.brwsum`.
    ///
    /// Nothing is used up: what has to be read of a stream is kept in a scratch file, in the temporary directory.
    pub fn manifest(&mut self) -> Result<Input<'static>> {
        let (mut common, mut found) = (None::<RecordedPathBuf>, None);
        self.pass(true, &mut |member| {
            // The manifest of a directory further down does not stand for the archive.
            let (path, before) = (&member.path, common.as_deref().unwrap_or(&member.path));
            let holds_both = |above: &&RecordedPath| before.is_within(above);
            let above =
                path.self_and_ancestors().find(holds_both).unwrap_or(RecordedPath::CURRENT).to_owned();
            let top = top_of(path).filter(|top| above.is_within(top));
            common = Some(above);
            let (Some(top), Body::File(size, text)) = (top, member.body) else {
                return Ok(ControlFlow::Continue(()));
            };
            found = Some((top.to_owned(), keep(size, text)?));
            Ok(ControlFlow::Break(()))
        })?;
        let absent = "it is not an archive of a directory with its .brwsum, so name a manifest";
        let (top, text) = found.ok_or_else(|| self.origin.name_in(Error::usage(absent)))?;
        self.top = Some(top);
        Ok(Input::new(text, Origin::stream(&format!("the manifest in {}", self.origin), None)))
    }

    /// Gives each member to `visit`. Only `Ok` at the end says that they are what the archive holds.
    pub(crate) fn read(&mut self, mut visit: impl FnMut(super::Member) -> Result<()>) -> Result<()> {
        self.pass(false, &mut |member| visit(member).map(ControlFlow::Continue))
    }

    fn pass(&mut self, is_repeated: bool, visit: Visit) -> Result<()> {
        self.source.pass(is_repeated, visit).map_err(|error| self.origin.name_in(error))
    }
}

impl Source<'_> {
    fn pass(&mut self, is_repeated: bool, visit: Visit) -> Result<()> {
        let mut start = Vec::new();
        let rest: &mut dyn Read = match self {
            Self::File(file) => file.rewind().map(|()| file)?,
            Self::Stream(stream) => stream,
        };
        rest.take(tar::BLOCK as u64).read_to_end(&mut start)?;
        match (Format::of(&start)?, &mut *self) {
            (Format::Zip, Self::File(file)) => zip::read(file, visit),
            (format, Self::File(file)) => read_tar(format, start.chain(file), visit),
            (Format::Zip, Self::Stream(stream)) => {
                *self = Self::File(spool(start.chain(stream))?);
                self.pass(is_repeated, visit)
            }
            (format, Self::Stream(stream)) if is_repeated => {
                let mut copy = spool(&start[..])?;
                copy.seek(io::SeekFrom::End(0))?;
                let outcome = read_tar(format, start.chain(Tee(&mut *stream, &copy)), visit);
                copy.rewind()?;
                *stream = Box::new(copy.chain(std::mem::replace(stream, Box::new(io::empty()))));
                outcome
            }
            (format, Self::Stream(stream)) => read_tar(format, start.chain(stream), visit),
        }
    }
}

/// Writes what is read to a scratch file as well.
struct Tee<'a, R>(R, &'a File);

impl<R: Read> Read for Tee<'_, R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.0.read(buffer)?;
        let failed = |error| io::Error::other(Error::io("cannot write a scratch file", error));
        self.1.write_all(&buffer[..count]).map(|()| count).map_err(failed)
    }
}

/// Copies `source` to a file without a name, and rewinds that.
fn spool(source: impl Read) -> Result<File> {
    let mut file = ScratchFile::beside(&std::env::temp_dir().join("archive"))?.file().try_clone()?;
    io::copy(&mut Tee(source, &file), &mut io::sink())?;
    Ok(file.rewind().map(|()| file)?)
}

fn keep(size: u64, text: &mut dyn Read) -> Result<Box<dyn Read>> {
    require(size <= MAX_SIZE, TOO_LARGE)?;
    if size > MAX_HELD {
        return Ok(Box::new(spool(text)?));
    }
    let mut bytes = Vec::new();
    text.read_to_end(&mut bytes)?;
    Ok(Box::new(Cursor::new(bytes)))
}

impl fmt::Debug for Archive<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Archive").field("name", &self.origin.to_string()).finish_non_exhaustive()
    }
}
