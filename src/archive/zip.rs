//! Reads a zip. The crate finds the members from the end, as most unpackers do. Others start at the front, so
//! the file is also walked from there: each byte must belong to one record, and both ways must agree.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::ops::ControlFlow;

use ::zip::ZipArchive;
use flate2::CrcReader;
use flate2::bufread::DeflateDecoder;

use super::member::{
    BUFFER, Body, Exactly, MAX_NAME, Member, Visit, about, drain, metadata, read_bytes, refusal, require,
    require_end,
};
use crate::error::Result;
use crate::sys;

const LOCAL: &[u8] = b"PK\x03\x04";
const CENTRAL: &[u8] = b"PK\x01\x02";
const DESCRIPTOR: &[u8] = b"PK\x07\x08";
const END: &[u8] = b"PK\x05\x06";
const END_64: &[u8] = b"PK\x06\x06";
const LOCATOR: &[u8] = b"PK\x06\x07";
/// In a field of 32 bits: the value is in a zip64 field.
const ELSEWHERE: u64 = u32::MAX as u64;
/// Unpackers pass over a member that needs a later version than they know.
const ZIP_64_VERSION: u8 = 45;
/// So does Info-ZIP, if that version is for this system.
const VMS: u8 = 2;
/// The systems DOS, OS/2 and Windows NT.
const WITH_CODE_PAGE: [u8; 3] = [0, 6, 11];

const ENCRYPTED: u64 = 1 | 1 << 6 | 1 << 13;
const HAS_DESCRIPTOR: u64 = 1 << 3;
const IS_UTF_8: u64 = 1 << 11;

const ZIP_64: u64 = 1;
const TIMES: u64 = 0x5455;
const UNICODE_NAME: u64 = 0x7075;
const OWNER: u64 = 0x7875;
/// Two fields that give a member another mode or type, in some unpackers.
const OTHER_MODES: [u64; 2] = [0x6c78, 0x756e];

const DIFFER: &str = "its local and central records differ";
const OTHER_ENCODING: &str = "this zip leaves the encoding of the name open, so unpackers spell it differently; \
    unpack it and check the directory, or pack it with tar or `bsdtar -a`";
const STRAY: &str = "there is data before or between the members, or they are out of order";

/// Reads a file from this offset on, whatever other readers do.
struct At<'a>(&'a File, u64);

impl Read for At<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        sys::read_at(self.0, buffer, self.1).inspect(|&count| self.1 += count as u64)
    }
}

type Reader<'a> = BufReader<At<'a>>;

fn position(reader: &Reader) -> u64 {
    reader.get_ref().1 - reader.buffer().len() as u64
}

fn little_endian(bytes: &[u8]) -> u64 {
    bytes.iter().rev().fold(0, |value, &byte| value << 8 | u64::from(byte))
}

/// A local or a central record.
struct Record {
    fixed: Vec<u8>,
    /// Where the fields that both have start: the flags, the method, the time, the CRC and the two sizes.
    shared: usize,
    name: Vec<u8>,
    extras: Vec<(u64, Vec<u8>)>,
}

impl Record {
    fn read(reader: &mut Reader, signature: &[u8]) -> Result<Self> {
        let (len, shared) = if signature == LOCAL { (30, 6) } else { (46, 8) };
        let fixed = read_bytes(&mut *reader, len)?;
        require(fixed.starts_with(signature), STRAY)?;
        let mut record = Self { fixed, shared, name: Vec::new(), extras: Vec::new() };
        record.name = read_bytes(&mut *reader, record.field(20, 2))?;
        let extras = read_bytes(&mut *reader, record.field(22, 2))?;
        let mut rest = &extras[..];
        // Zeros may pad them.
        while rest.iter().any(|&byte| byte != 0) {
            let field = rest.split_at_checked(4).and_then(|(head, tail)| {
                Some((little_endian(&head[..2]), tail.split_at_checked(little_endian(&head[2..]) as usize)?))
            });
            let (id, (data, tail)) = field
                .filter(|&(id, _)| record.extra(id).is_none())
                .ok_or_else(|| about(&record.name)(refusal("an extra field is malformed, or comes twice")))?;
            record.extras.push((id, data.into()));
            rest = tail;
        }
        if signature == CENTRAL {
            read_bytes(reader, record.field(24, 2))?;
        }
        Ok(record)
    }

    fn field(&self, at: usize, len: usize) -> u64 {
        little_endian(&self.fixed[self.shared + at..][..len])
    }

    fn extra(&self, id: u64) -> Option<&[u8]> {
        self.extras.iter().find(|(other, _)| *other == id).map(|(_, data)| &data[..])
    }

    /// The size, the compressed size, and the `offset` of the local record.
    fn sizes(&self, offset: u64) -> [u64; 3] {
        let mut wide = self.extra(ZIP_64).unwrap_or_default().chunks_exact(8).map(little_endian);
        [self.field(16, 4), self.field(12, 4), offset]
            .map(|value| if value == ELSEWHERE { wide.next().unwrap_or(value) } else { value })
    }

    /// The time in the fixed fields is of an unknown zone, and so of no use.
    fn mtime(&self) -> Option<u64> {
        self.extra(TIMES)?.get(..5).filter(|data| data[0] & 1 != 0).map(|data| little_endian(&data[1..]))
    }

    fn owner(&self) -> Option<(u32, u32)> {
        let [1, 4, a, b, c, d, 4, group @ ..] = self.extra(OWNER)? else { return None };
        Some((u32::from_le_bytes([*a, *b, *c, *d]), u32::from_le_bytes(group.try_into().ok()?)))
    }

    fn check_name(&self) -> Result<()> {
        let is_renamed = self.extra(UNICODE_NAME).is_some_and(|data| data.get(5..) != Some(&self.name));
        let is_utf_8 = self.field(0, 2) & IS_UTF_8 != 0 && str::from_utf8(&self.name).is_ok();
        require(!is_renamed, "an extra field gives it another name")?;
        require(is_utf_8 || self.name.is_ascii(), OTHER_ENCODING)?;
        let has_version = self.name.iter().rfind(|byte| !byte.is_ascii_digit()) == Some(&b';');
        require(!has_version, "the name ends as with a version number, which some unpackers drop")?;
        require(!self.name.iter().any(u8::is_ascii_control), "the name has a control character")
    }
}

pub(super) fn read(file: &File, visit: Visit) -> Result<()> {
    let mut index = ZipArchive::new(BufReader::with_capacity(1024, file))
        .map_err(|error| refusal(format_args!("the archive is cut off or damaged: {error}")))?;
    let start = index.central_directory_start();
    let [mut front, mut directory] = [0, start].map(|at| BufReader::with_capacity(BUFFER, At(file, at)));
    for number in 0..index.len() {
        let (at, central) = (position(&directory), Record::read(&mut directory, CENTRAL)?);
        let mut read_it = || {
            let listed = index.by_index_raw(number).map_err(refusal)?;
            // The crate keeps only the last member of a name.
            require(listed.central_header_start() == at, "the name comes twice")?;
            let sizes = central.sizes(central.field(34, 4));
            require(sizes[2] == position(&front) && sizes[2] == listed.header_start(), STRAY)?;
            require(sizes[..2] == [listed.size(), listed.compressed_size()], "its sizes are unclear")?;
            read_member(&central, &mut front, visit)
        };
        if read_it().map_err(about(&central.name))?.is_break() {
            return Ok(());
        }
    }
    require(position(&front) == start, STRAY)?;
    read_end(directory, index.len() as u64, start)
}

fn read_member(central: &Record, front: &mut Reader, visit: Visit) -> Result<ControlFlow<()>> {
    let local = Record::read(front, LOCAL)?;
    let (flags, method, crc) = (central.field(0, 2), central.field(2, 2), central.field(8, 4));
    let ([size, stored_size, _], [local_size, local_stored_size, _]) = (central.sizes(0), local.sizes(0));
    let has_descriptor = flags & HAS_DESCRIPTOR != 0;
    require(flags & ENCRYPTED == 0, "it is encrypted")?;
    let is_usual = [central.fixed[6], local.fixed[4]].iter().all(|&version| version <= ZIP_64_VERSION);
    require(is_usual && central.field(26, 2) == 0, "it needs a later version of zip, or another disk")?;
    require(central.fixed[7] != VMS, "it is stored in a format of VMS")?;
    let fits = [(local.field(8, 4), crc), (local_size, size), (local_stored_size, stored_size)]
        .iter()
        .all(|&(local, central)| local == central || has_descriptor && [0, ELSEWHERE].contains(&local));
    let has_one_time = local.mtime().zip(central.mtime()).is_none_or(|(local, central)| local == central);
    require(
        fits && has_one_time && local.name == central.name && local.field(0, 8) == central.field(0, 8),
        DIFFER,
    )?;
    // Info-ZIP heeds the mark for UTF-8 only in a record with an extra field.
    let is_recoded = WITH_CODE_PAGE.contains(&central.fixed[5]) && central.extras.is_empty();
    require(!is_recoded || central.name.is_ascii(), OTHER_ENCODING)?;
    for record in [central, &local] {
        record.check_name()?;
        require(OTHER_MODES.iter().all(|&id| record.extra(id).is_none()), "an extra field gives it a mode")?;
    }
    if has_descriptor && method == 0 {
        refuse_early_descriptor(At(front.get_ref().0, position(front)).take(stored_size))?;
    }

    let mut stored = front.by_ref().take(stored_size);
    let plain: Box<dyn Read> = match method {
        0 => Box::new(&mut stored),
        8 => Box::new(DeflateDecoder::new(&mut stored)),
        _ => {
            return Err(refusal(format_args!(
                "it is compressed by method {method}, and only deflate is read"
            )));
        }
    };
    let mut plain = CrcReader::new(plain);
    let mut content = Exactly((&mut plain).take(size));
    let (attributes, is_from_unix) = (central.field(30, 4), central.fixed[5] == 3);
    let mode = (attributes >> 16) as u16;
    require(is_from_unix || mode & 0o6000 == 0, "unpackers disagree on its mode")?;
    let body = match (mode >> 12, central.name.ends_with(b"/")) {
        (0 | 0o4, true) if size == 0 => Body::Directory,
        // These attributes of DOS mean a directory and a volume's label.
        (0 | 0o10, false) if attributes & 0x18 == 0 => Body::File(size, &mut content),
        (0o12, false) if is_from_unix => Body::Link(read_bytes(&mut content, size.min(MAX_NAME as u64 + 1))?),
        _ => return Err(refusal("unpackers disagree on its type")),
    };
    let mtime = local.mtime().or(central.mtime()).map(|seconds| (seconds as i64, 0));
    let metadata = metadata((is_from_unix && mode != 0).then_some(mode & 0o7777), local.owner(), mtime);
    if visit(Member::new(&central.name, body, metadata)?)?.is_break() {
        return Ok(ControlFlow::Break(()));
    }
    drain(content)?;
    let (has_more, found_crc) = (plain.read(&mut [0])? > 0, plain.crc().sum());
    drop(plain);
    require(!has_more && stored.limit() == 0, "its data does not end where its records say")?;
    require(u64::from(found_crc) == crc, "its data does not fit its CRC")?;

    if has_descriptor {
        let width = if local.extra(ZIP_64).is_some() || size.max(stored_size) >= ELSEWHERE { 8 } else { 4 };
        let mut next = |len| read_bytes(&mut *front, len).map(|bytes| little_endian(&bytes));
        let first = next(4)?;
        let found_crc = if first == little_endian(DESCRIPTOR) { next(4)? } else { first };
        require([found_crc, next(width)?, next(width)?] == [crc, stored_size, size], DIFFER)?;
    }
    Ok(ControlFlow::Continue(()))
}

/// From the front, only its descriptor shows where an uncompressed member ends.
fn refuse_early_descriptor(data: impl Read) -> Result<()> {
    let mut last = [0; 4];
    BufReader::new(data).bytes().try_for_each(|byte| {
        last = [last[1], last[2], last[3], byte?];
        require(last != DESCRIPTOR, "its data has the mark at which some unpackers end it")
    })
}

/// The records after the directory, which has `count` members from `start` on, must say just that.
fn read_end(mut reader: Reader, count: u64, start: u64) -> Result<()> {
    const BAD_END: &str = "the end record does not fit the members";
    const TRAILING: &str = "data follows the end record";
    let end = position(&reader);
    let wanted = [0, 0, count, count, end - start, start];
    let fit = |mut fields: &[u8], widths: [usize; 6], may_be_full: bool| {
        wanted.iter().zip(widths).all(|(&wanted, width)| {
            let field = fields.split_off(..width).unwrap_or_default();
            little_endian(field) == wanted || may_be_full && field.iter().all(|&byte| byte == 0xff)
        })
    };
    let mut signature = read_bytes(&mut reader, 4)?;
    let is_zip_64 = signature == END_64;
    if is_zip_64 {
        let (record, locator) = (read_bytes(&mut reader, 52)?, read_bytes(&mut reader, 20)?);
        let is_located = locator.starts_with(LOCATOR) && little_endian(&locator[8..16]) == end;
        require(is_located && fit(&record[12..], [4, 4, 8, 8, 8, 8], false), BAD_END)?;
        signature = read_bytes(&mut reader, 4)?;
    }
    let record = read_bytes(&mut reader, 18)?;
    require(signature == END && fit(&record, [2, 2, 2, 2, 4, 4], is_zip_64), BAD_END)?;
    let comment = read_bytes(&mut reader, little_endian(&record[16..]))?;
    require(memchr::memmem::find(&comment, END).is_none(), "the comment holds a second end record")?;
    // Most unpackers look for the end record no further back than the longest comment.
    require_end(reader.by_ref().take(u64::from(u16::MAX) - comment.len() as u64), TRAILING)?;
    require(reader.fill_buf()?.is_empty(), TRAILING)
}
