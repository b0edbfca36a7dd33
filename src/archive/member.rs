//! One member of an archive, and the rules that hold in every format.

use std::fmt::Display;
use std::io::{self, BufRead, Read};
use std::ops::ControlFlow;

use crate::error::{Error, ErrorKind, Result};
use crate::manifest::{Metadata, RecordedPath, RecordedPathBuf, SetId, Written};
use crate::sys::Time;
use crate::text::escape;

/// The longest name or link target that Linux lets an unpacker use.
pub(super) const MAX_NAME: usize = 4095;
pub(super) const BUFFER: usize = 64 << 10;
pub(super) const CUT_OFF: &str = "the archive is cut off";

pub(crate) struct Member<'a> {
    pub path: RecordedPathBuf,
    pub body: Body<'a>,
    pub metadata: Metadata,
}

pub(crate) enum Body<'a> {
    /// With its size. What is left unread is passed over.
    File(u64, &'a mut dyn Read),
    Link(Vec<u8>),
    HardLink(RecordedPathBuf),
    Directory,
    /// A pipe or device.
    Other,
}

/// Takes each member, and says whether to go on.
pub(super) type Visit<'a> = &'a mut dyn FnMut(Member) -> Result<ControlFlow<()>>;

impl<'a> Member<'a> {
    pub(super) fn new(name: &[u8], body: Body<'a>, metadata: Metadata) -> Result<Self> {
        let path = path_of(name)?;
        match &body {
            Body::Directory => {}
            _ if is_of_directory(name) => return Err(refusal("it has a directory's name, and is none")),
            Body::Link(target) if target.is_empty() || target.len() > MAX_NAME || target.contains(&0) => {
                return Err(refusal("its target is empty or too long, or has a zero byte"));
            }
            _ => {}
        }
        Ok(Self { path, body, metadata })
    }
}

/// Whether only a directory can be reached by this `name`.
pub(super) fn is_of_directory(name: &[u8]) -> bool {
    matches!(name.rsplit(|&byte| byte == b'/').next(), Some(b"" | b"."))
}

pub(super) fn path_of(name: &[u8]) -> Result<RecordedPathBuf> {
    let path = RecordedPathBuf::normalize(name);
    require(!name.is_empty() && name.len() <= MAX_NAME, "a name must have from 1 to 4095 bytes")?;
    require(!name.contains(&0) && !name.contains(&b'\\'), "the name has a zero byte or a backslash")?;
    require(!path.is_absolute(), "the name is absolute")?;
    let has_drive = matches!(name, [letter, b':', ..] if letter.is_ascii_alphabetic());
    require(!has_drive, "the name starts as with a drive letter, which some unpackers drop")?;
    require(path.names().all(|name| name != b".."), "the name has `..` in it")?;
    Ok(path)
}

pub(super) fn metadata(mode: Option<u16>, owner: Option<(u32, u32)>, mtime: Option<Time>) -> Metadata {
    let setid = Some(SetId(mode.unwrap_or(0) & SetId::BITS));
    Metadata { mode, owner, mtime, written: mtime.map(Written), setid, ..Metadata::default() }
}

/// The directory whose own manifest lies at `path`.
pub(super) fn top_of(path: &RecordedPath) -> Option<&RecordedPath> {
    let (directory, name) = path.split()?;
    directory.split().filter(|&(_, dot)| dot == b".brwsum" && name == b"manifest").map(|(top, _)| top)
}

pub(crate) fn refusal(why: impl Display) -> Error {
    Error::new(ErrorKind::Io(io::ErrorKind::InvalidData), why)
}

pub(super) fn require(holds: bool, otherwise: &str) -> Result<()> {
    if holds { Ok(()) } else { Err(refusal(otherwise)) }
}

/// Puts the member's `name` in front of an error.
pub(super) fn about(name: &[u8]) -> impl Fn(Error) -> Error {
    |error| error.about(escape(&name[..name.len().min(MAX_NAME)]))
}

/// Gives so many bytes, and fails if its source ends before.
pub(super) struct Exactly<R>(pub io::Take<R>);

impl<R: Read> Read for Exactly<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        match self.0.read(buffer)? {
            0 if self.0.limit() > 0 && !buffer.is_empty() => {
                Err(io::Error::new(io::ErrorKind::UnexpectedEof, CUT_OFF))
            }
            count => Ok(count),
        }
    }
}

pub(super) fn read_bytes(source: impl Read, count: u64) -> Result<Vec<u8>> {
    let mut bytes = vec![0; count as usize];
    Exactly(source.take(count)).read_exact(&mut bytes)?;
    Ok(bytes)
}

pub(super) fn drain(mut source: impl Read) -> Result<()> {
    Ok(io::copy(&mut source, &mut io::sink()).map(drop)?)
}

/// Zeros may follow an archive, since tapes take whole records.
pub(super) fn require_end(source: impl BufRead, otherwise: &str) -> Result<()> {
    source.bytes().try_for_each(|byte| require(byte? == 0, otherwise))
}
