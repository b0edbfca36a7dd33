//! Reads a tar. The crate knows the layout of a header. Its reader is lenient and holds a long name of any
//! size, so the walk from header to header is here.

use std::io::{BufRead, Read};
use std::ops::ControlFlow;

use ::tar::{GnuExtSparseHeader, GnuHeader, GnuSparseHeader, Header};

use super::member::{
    Body, Exactly, Member, Visit, about, drain, is_of_directory, metadata, path_of, read_bytes, refusal,
    require, require_end,
};
use super::sparse::{BAD_MAP, MAX_PIECES, Map, Sparse};
use crate::error::{Error, Result};
use crate::manifest::Metadata;
use crate::sys::{Special, Time};
use crate::text::escape;

pub(super) const BLOCK: usize = 512;
/// The most bytes in a long name or a pax header.
const MAX_EXTENSION: u64 = 1 << 20;
/// From this size on, a header may leave it to a pax record.
const LARGE: u64 = 1 << 33;
const PREFIX_AT: usize = 345;
const BAD_NUMBER: &str = "its header has a malformed number";
const TWICE: &str = "its extended headers say one thing twice";

const USED_KEYS: &str =
    "path linkpath size mtime uid gid GNU.sparse.major GNU.sparse.minor GNU.sparse.name GNU.sparse.realsize";
/// These change no name and no content. One that ends in a dot is the start of a key.
const IGNORED_KEYS: &str = "atime ctime uname gname comment hdrcharset SCHILY.dev SCHILY.ino SCHILY.nlink \
    SCHILY.fflags SCHILY.acl. SCHILY.xattr. LIBARCHIVE.creationtime LIBARCHIVE.xattr. RHT.security.";

/// What the headers before a member say of it, under the keys of pax.
#[derive(Default)]
struct Extensions {
    values: Vec<(&'static str, Vec<u8>)>,
    types: Vec<u8>,
}

pub(super) fn read(source: &mut dyn BufRead, visit: Visit) -> Result<ControlFlow<()>> {
    let mut extensions = Extensions::default();
    loop {
        let block = read_block(source)?;
        if block == [0; BLOCK] {
            require(extensions.types.is_empty(), "an extended header has no member")?;
            let second = read_block(source)?;
            require_end(second.chain(source), "members or other data follow the end marker")?;
            return Ok(ControlFlow::Continue(()));
        }
        require(is_header(&block), "a tar header does not fit its checksum")?;
        let header = Header::from_byte_slice(&block);
        let short_name = header.path_bytes();
        if matches!(header.as_old().linkflag, [b'x' | b'g' | b'L' | b'K']) {
            extensions.read(header, source).map_err(about(&short_name))?;
            continue;
        }
        let own = std::mem::take(&mut extensions);
        let name = own.get("GNU.sparse.name").or(own.get("path")).unwrap_or(&short_name);
        if read_member(name, header, &own, source, visit).map_err(about(name))?.is_break() {
            return Ok(ControlFlow::Break(()));
        }
    }
}

pub(super) fn is_header(block: &[u8]) -> bool {
    let sum = |bytes: &[u8]| bytes.iter().map(|&byte| u32::from(byte)).sum::<u32>();
    block.len() == BLOCK
        && number(&block[148..156]).ok() == Some(sum(block) - sum(&block[148..156]) + sum(&[b' '; 8]))
}

fn read_member(
    name: &[u8],
    header: &Header,
    extensions: &Extensions,
    source: &mut dyn BufRead,
    visit: Visit,
) -> Result<ControlFlow<()>> {
    let (fields, [flag]) = (header.as_old(), header.as_old().linkflag);
    let has_prefix = header.as_ustar().is_none() && flag != b'S' && header.as_bytes()[PREFIX_AT] != 0;
    require(!has_prefix, "only some unpackers take a part of its header for the start of its name")?;
    require(flag != 0 || !header.path_bytes().ends_with(b"/"), "it has a directory's name, and is none")?;
    let short_size: u64 = number(&fields.size)?;
    let size = extensions.decimal("size")?.unwrap_or(short_size);
    require(size == short_size || short_size == 0 && size >= LARGE, "its pax header has another size")?;
    let has_pax_map = extensions.values.iter().any(|(key, _)| key.starts_with("GNU.sparse."));
    let is_file = matches!(flag, 0 | b'0' | b'S');
    let old_map =
        header.as_gnu().filter(|_| flag == b'S').map(|gnu| read_old_map(gnu, source)).transpose()?;

    let short_target = header.link_name_bytes().unwrap_or_default();
    let target = extensions.get("linkpath").unwrap_or(&short_target);
    if let b'1' | b'2' = flag {
        require(!short_target.is_empty(), "its header has no target, so some unpackers make a file of it")?;
        require(flag == b'2' || !is_of_directory(target), "it is a hard link to a directory's name")?;
    } else {
        require(extensions.get("linkpath").is_none(), "it has a target, and is no link")?;
    }
    let (mut stored, mut sparse) = (Exactly((&mut *source).take(size)), None);
    let body = match (flag, old_map) {
        (b'S', Some((map, whole))) if !has_pax_map => {
            Body::File(whole, sparse.insert(Sparse::new(&mut stored, size, &map, whole)?))
        }
        (b'0', _) if has_pax_map => {
            let (map, whole) = read_pax_map(extensions, &mut stored)?;
            let left = stored.0.limit();
            Body::File(whole, sparse.insert(Sparse::new(&mut stored, left, &map, whole)?))
        }
        _ if has_pax_map => return Err(refusal(BAD_MAP)),
        (0 | b'0', _) => Body::File(size, &mut stored),
        (b'1', _) => Body::HardLink(path_of(target).map_err(|error| error.about("its target"))?),
        (b'2', _) => Body::Link(target.into()),
        (b'3' | b'4' | b'6', _) => Body::Other,
        (b'5', _) => Body::Directory,
        _ => return Err(refusal(format_args!("unpackers disagree on its type, `{}`", escape(&[flag])))),
    };
    require(is_file || size == 0, "it has a size, and is no file")?;
    let flow = visit(Member::new(name, body, metadata_of(header, extensions)?)?)?;
    drop(sparse);
    if flow.is_continue() {
        drain(&mut stored)?;
        read_bytes(stored.0.get_mut(), padding(size))?;
    }
    Ok(flow)
}

fn metadata_of(header: &Header, extensions: &Extensions) -> Result<Metadata> {
    let fields = header.as_old();
    let id = |key, field: &[u8]| extensions.decimal(key)?.map_or_else(|| number(field), Ok);
    let mtime = match extensions.get("mtime") {
        Some(text) => time(text).ok_or_else(|| refusal(BAD_NUMBER))?,
        None => (number(&fields.mtime)?, 0),
    };
    let numbers = || header.device_major().ok()?.zip(header.device_minor().ok()?);
    let device = match fields.linkflag {
        [b'3'] => numbers().map(|(major, minor)| Special::Character(major, minor)),
        [b'4'] => numbers().map(|(major, minor)| Special::Block(major, minor)),
        [b'6'] => Some(Special::Pipe),
        _ => None,
    };
    let (mode, owner) =
        (number::<u32>(&fields.mode)? & 0o7777, (id("uid", &fields.uid)?, id("gid", &fields.gid)?));
    Ok(Metadata { device, ..metadata(Some(mode as u16), Some(owner), Some(mtime)) })
}

impl Extensions {
    fn read(&mut self, header: &Header, source: &mut dyn BufRead) -> Result<()> {
        let (size, [flag]) = (number(&header.as_old().size)?, header.as_old().linkflag);
        require(size <= MAX_EXTENSION, "a long name or pax header is over the limit of 1 MiB")?;
        // Its own numbers mean nothing, yet bsdtar takes no archive that starts with a malformed one.
        metadata_of(header, &Self::default())?;
        require(!self.types.contains(&flag) && (flag != b'g' || self.types.is_empty()), TWICE)?;
        self.types.extend((flag != b'g').then_some(flag));
        let bytes = read_bytes(source, size + padding(size))?;
        let mut text = &bytes[..size as usize];
        if let b'L' | b'K' = flag {
            // Some unpackers read on into the padding.
            require(text.ends_with(b"\0"), "a long name has no end")?;
            return self.set(if flag == b'L' { "path" } else { "linkpath" }, &text[..text.len() - 1]);
        }
        require(bytes[text.len()..].iter().all(|&byte| byte == 0), "data follows its pax header")?;
        while !text.is_empty() {
            let (key, value) =
                next_record(&mut text).ok_or_else(|| refusal("its pax header is malformed"))?;
            let is_ignored = |known: &str| match known.ends_with('.') {
                true => key.starts_with(known.as_bytes()),
                false => key == known.as_bytes(),
            };
            match USED_KEYS.split(' ').find(|used| used.as_bytes() == key) {
                Some(used) if flag == b'x' => self.set(used, value)?,
                _ if IGNORED_KEYS.split(' ').any(is_ignored) => {}
                _ => {
                    return Err(refusal(format_args!(
                        "unpackers disagree on the pax record `{}`",
                        escape(key)
                    )));
                }
            }
        }
        Ok(())
    }

    fn set(&mut self, key: &'static str, value: &[u8]) -> Result<()> {
        require(self.get(key).is_none(), TWICE)?;
        let is_renamed = key == "path" && self.get("GNU.sparse.name").is_some();
        require(!is_renamed, "a sparse member has a second name, which some unpackers take")?;
        self.values.push((key, value.into()));
        Ok(())
    }

    fn get(&self, key: &str) -> Option<&[u8]> {
        self.values.iter().find(|(other, _)| *other == key).map(|(_, value)| &value[..])
    }

    fn decimal<T: TryFrom<u64>>(&self, key: &str) -> Result<Option<T>> {
        let parse = |text| digits(text, 10).and_then(|value| value.try_into().ok());
        self.get(key).map(|text| parse(text).ok_or_else(|| refusal(BAD_NUMBER))).transpose()
    }
}

/// Takes `LENGTH KEY=VALUE\n` off the start of `text`.
fn next_record<'a>(text: &mut &'a [u8]) -> Option<(&'a [u8], &'a [u8])> {
    let (space, record) = (memchr::memchr(b' ', text)?, *text);
    let len = digits(&record[..space], 10)?.try_into().ok()?;
    let pair = record.get(space + 1..len)?.strip_suffix(b"\n")?;
    *text = &record[len..];
    memchr::memchr(b'=', pair).map(|at| (&pair[..at], &pair[at + 1..]))
}

/// The map in a header of GNU's and the blocks after it, and the size with the holes.
fn read_old_map(header: &GnuHeader, source: &mut dyn BufRead) -> Result<(Map, u64)> {
    let mut map = Map::new();
    let mut add = |slots: &[GnuSparseHeader], [is_extended]: [u8; 1]| {
        let (used, rest) = slots.split_at(slots.iter().take_while(|slot| !slot.is_empty()).count());
        for slot in used {
            map.push((number(&slot.offset)?, number(&slot.numbytes)?));
        }
        let is_blank = rest.iter().all(|slot| slot.offset == [0; 12] && slot.numbytes == [0; 12]);
        require(is_blank && (is_extended == 0 || rest.is_empty()) && map.len() <= MAX_PIECES, BAD_MAP)?;
        Ok::<_, Error>(is_extended != 0)
    };
    let (mut is_extended, mut more) = (add(&header.sparse, header.isextended)?, GnuExtSparseHeader::new());
    while is_extended {
        *more.as_mut_bytes() = read_block(source)?;
        is_extended = add(&more.sparse, more.isextended)?;
    }
    Ok((map, number(&header.realsize)?))
}

/// The same for version 1.0 of the pax form, whose map is lines at the start of the data.
fn read_pax_map(extensions: &Extensions, stored: &mut Exactly<&mut dyn BufRead>) -> Result<(Map, u64)> {
    let version = (extensions.decimal("GNU.sparse.major")?, extensions.decimal("GNU.sparse.minor")?);
    let size = extensions.decimal("GNU.sparse.realsize")?.filter(|_| version == (Some(1u8), Some(0u8)));
    let mut used = 0;
    let mut next = || {
        let mut line = Vec::new();
        used += (&mut stored.0).take(21).read_until(b'\n', &mut line)? as u64;
        line.strip_suffix(b"\n").and_then(|line| digits(line, 10)).ok_or_else(|| refusal(BAD_MAP))
    };
    let count = next()?;
    require(count <= MAX_PIECES as u64, BAD_MAP)?;
    let map = (0..count).map(|_| Ok((next()?, next()?))).collect::<Result<_>>()?;
    read_bytes(stored, padding(used))?;
    Ok((map, size.ok_or_else(|| refusal(BAD_MAP))?))
}

fn read_block(source: &mut dyn BufRead) -> Result<[u8; BLOCK]> {
    let mut block = [0; BLOCK];
    Exactly(source.take(BLOCK as u64)).read_exact(&mut block)?;
    Ok(block)
}

fn padding(size: u64) -> u64 {
    size.wrapping_neg() % BLOCK as u64
}

/// A field in octal, or in base 256 with a sign.
fn number<T: TryFrom<i128>>(field: &[u8]) -> Result<T> {
    let append = |value: i128, &byte: &u8| value << 8 | i128::from(byte);
    let value = match field {
        [0x80, rest @ ..] => Some(rest.iter().fold(0, append)),
        [0xff, rest @ ..] => Some(rest.iter().fold(-1, append)),
        _ => {
            let end = field.iter().rposition(|byte| !b" \0".contains(byte)).map_or(0, |last| last + 1);
            let start = field[..end].iter().take_while(|&&byte| byte == b' ').count();
            if end == 0 { Some(0) } else { digits(&field[start..end], 8).map(i128::from) }
        }
    };
    value.and_then(|value| value.try_into().ok()).ok_or_else(|| refusal(BAD_NUMBER))
}

fn digits(text: &[u8], radix: u32) -> Option<u64> {
    u64::from_str_radix(str::from_utf8(text).ok().filter(|text| !text.starts_with('+'))?, radix).ok()
}

/// Seconds with a sign and a fraction.
fn time(text: &[u8]) -> Option<Time> {
    const SECOND: i128 = 1_000_000_000;
    let (sign, text) = text.strip_prefix(b"-").map_or((1, text), |rest| (-1, rest));
    let mut parts = text.splitn(2, |&byte| byte == b'.');
    let seconds = digits(parts.next()?, 10)?;
    let fraction = digits(&[parts.next().unwrap_or_default(), b"000000000"].concat()[..9], 10)?;
    let nanos = sign * (i128::from(seconds) * SECOND + i128::from(fraction));
    Some((nanos.div_euclid(SECOND).try_into().ok()?, nanos.rem_euclid(SECOND) as u32))
}
