//! The strict reader.

use std::borrow::Cow;
use std::cmp::Ordering;
use std::fmt;
use std::io::Read;

use rayon::prelude::*;

use super::entry::parse_entry;
use super::foreign::describe_foreign;
use super::lines::{Line, Lines, at_line};
use super::{Entry, Field, Header, List, number};
use crate::error::{Error, Result};
use crate::key::Tag;
use crate::manifest::RecordedPathBuf;
use crate::run::Pool;
use crate::text::unhex;

/// With fewer lines in a block, other threads would cost more than they save.
const LINES_TO_SHARE: usize = 2048;
/// How many lines a thread parses at a time.
const LINES_AT_A_TIME: usize = 512;

/// A manifest that is well formed, and **not authenticated**: anyone could have written it.
///
/// [`inspect`](crate::inspect) returns one.
pub struct Manifest {
    pub(in crate::manifest) header: Header,
    pub(crate) list: List,
    pub(in crate::manifest) seal: Tag,
    pub(in crate::manifest) signature: Option<Vec<u8>>,
}

impl Manifest {
    /// The algorithm, the label and the other options that it was made with.
    pub fn header(&self) -> &Header {
        &self.header
    }

    /// The entries, in order.
    pub fn entries(&self) -> impl ExactSizeIterator<Item = Entry<'_>> {
        self.list.entries()
    }

    /// The seal that the manifest claims to have.
    pub fn seal(&self) -> [u8; 32] {
        self.seal.0
    }

    /// Reads a manifest in any encoding and with any line ends that the format allows. Input
    /// that is no manifest is refused at its first bad line.
    pub(crate) fn read(source: impl Read, pool: &Pool) -> Result<Self> {
        Self::read_showing(source, pool, &mut |_, _| {})
    }

    /// Like [`Self::read`]. No text is kept, so the header and the entries go to `show` once they are parsed.
    pub(in crate::manifest) fn read_showing(
        source: impl Read,
        pool: &Pool,
        show: &mut dyn FnMut(&Header, &[u8]),
    ) -> Result<Self> {
        let (mut source, mut parser) = (Lines::new(source, false), Parser::new());
        while let Some((text, lines)) = source.next_block()? {
            let was_in_header = parser.list.is_none();
            let entries = parser.block(text, &lines, pool)?;
            if parser.list.is_some() {
                if was_in_header {
                    // Every line has one spelling, so this is the text that was read.
                    show(&parser.header, parser.header.to_string().as_bytes());
                }
                show(&parser.header, entries);
            }
        }
        match parser {
            Parser { header, list: Some(list), seal: Some(seal), signature, .. } => {
                Ok(Self { header, list, seal, signature })
            }
            parser => Err(parser.cut_short()),
        }
    }
}

impl fmt::Debug for Manifest {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Manifest").field("header", &self.header).finish_non_exhaustive()
    }
}

pub(in crate::manifest) struct Parser {
    pub header: Header,
    /// The format that the first line names.
    version: Option<u32>,
    /// The last line of the header so far.
    field: Option<Field>,
    /// Present once the header has ended.
    pub list: Option<List>,
    /// The value of the `signature` line.
    pub signature: Option<Vec<u8>>,
    pub seal: Option<Tag>,
    last_line: u64,
    last_path: Option<RecordedPathBuf>,
}

impl Parser {
    pub fn new() -> Self {
        Self {
            header: Header::blank(),
            version: None,
            field: None,
            list: None,
            signature: None,
            seal: None,
            last_line: 0,
            last_path: None,
        }
    }

    /// The error for input that ends here, before a seal.
    pub fn cut_short(&self) -> Error {
        match self.last_line {
            0 => Error::damaged("not a brwsum manifest: the file is empty"),
            line => at_line(line, "the manifest ends here without a seal: it is cut short"),
        }
    }

    /// Parses the next `lines`, and returns the text of the entries among them.
    pub fn block<'t>(&mut self, text: &'t [u8], mut lines: &[Line], pool: &Pool) -> Result<&'t [u8]> {
        let of = |line: &Line| &text[line.span.clone()];
        self.last_line = lines.last().map_or(self.last_line, |line| line.number);
        while let ([line, rest @ ..], None) = (lines, &self.list) {
            if self.header_line(of(line)).map_err(|error| error.at_line(line.number))? {
                lines = rest;
            } else {
                self.check_version()?;
                self.header.check_if_signed().map_err(Error::damaged)?;
                self.list = Some(List::new(self.header.layout()));
            }
        }
        let Some(list) = &mut self.list else { return Ok(&[]) };
        let mut entries: &[Line] = &[];
        if self.seal.is_none() && self.signature.is_none() {
            let end = lines.iter().position(|line| ends_entries(of(line)));
            (entries, lines) = lines.split_at(end.unwrap_or(lines.len()));
            add_entries(list, &mut self.last_path, text, entries, pool)?;
        }
        for line in lines {
            self.closing_line(of(line)).map_err(|problem| at_line(line.number, problem))?;
        }
        let ends = entries.first().zip(entries.last());
        Ok(ends.map_or(&[], |(first, last)| &text[first.span.start..=last.span.end]))
    }

    /// Parses a line after the entries: the signature, if the manifest is signed, and then the seal.
    fn closing_line(&mut self, line: &[u8]) -> Result<(), &'static str> {
        if self.seal.is_some() {
            return Err("there is text after the seal");
        } else if self.header.is_signed() && self.signature.is_none() {
            self.signature =
                Some(line.strip_prefix(b"signature ").ok_or("the signature should be here")?.into());
            return Ok(());
        }
        let seal = line.strip_prefix(b"seal ").ok_or("the seal should be here")?;
        self.seal = Some(Tag(unhex(seal).ok_or("bad seal: it is damaged or cut short")?));
        let is_empty = self.list.as_ref().is_none_or(|list| list.len() == 0);
        if is_empty && self.header.part.is_none() { Err("there is no entry before the seal") } else { Ok(()) }
    }

    fn check_version(&self) -> Result<()> {
        match (self.version, self.header.version()) {
            (Some(said), used) if said != used => Err(Error::damaged(format_args!(
                "the first line says format {said}, and the rest of the header is of format {used}"
            ))),
            _ => Ok(()),
        }
    }

    /// Parses a line of the header, or returns false if the header has ended.
    fn header_line(&mut self, line: &[u8]) -> Result<bool> {
        match (Field::of(line), Field::required_after(self.field)) {
            (found, Some(required)) if found.is_none_or(|(field, _)| field != required) => {
                Err(match required {
                    Field::Version => describe_foreign(line),
                    _ => Error::damaged(format_args!("the `{}` line should be here", required.name())),
                })
            }
            (Some((field, _)), _) if Some(field) <= self.field && field != Field::Exclude => {
                Err(Error::damaged(format_args!("the `{}` line is doubled or out of order", field.name())))
            }
            (Some((field, value)), _) => {
                self.field = Some(field);
                self.version = self.version.or_else(|| number(value));
                self.header.set(field, value).map(|()| true).map_err(Error::damaged)
            }
            (None, _) if matches!(line, [_, b' ' | b'@', ..]) || ends_entries(line) => Ok(false),
            (None, _) => Err(Error::damaged("this is neither a line of the header nor an entry")),
        }
    }
}

fn ends_entries(line: &[u8]) -> bool {
    line.starts_with(b"seal ") || line.starts_with(b"signature ")
}

/// Parses lines in parallel, checks each against the one before it, and appends them.
fn add_entries(
    list: &mut List,
    last_path: &mut Option<RecordedPathBuf>,
    text: &[u8],
    lines: &[Line],
    pool: &Pool,
) -> Result<()> {
    let layout = list.layout;
    let parse = |line: &Line| parse_entry(&text[line.span.clone()], layout);
    let path_before = |index: usize| match lines[..index].last() {
        Some(line) => parse(line).ok().map(|(path, _)| path),
        None => last_path.as_deref().map(Cow::Borrowed),
    };
    let pack = |(number, lines): (usize, &[Line])| {
        let (mut packed, mut before) = (List::new(layout), path_before(number * LINES_AT_A_TIME));
        packed.reserve(lines.len(), 64 * lines.len())?;
        for line in lines {
            let (path, record) = parse(line).map_err(|problem| at_line(line.number, problem))?;
            match before.map_or(Ordering::Less, |before| before.cmp(&path)) {
                Ordering::Less => packed.push(&path, &record)?,
                Ordering::Equal => return Err(at_line(line.number, "this path is listed twice")),
                Ordering::Greater => return Err(at_line(line.number, "this entry is out of order")),
            }
            before = Some(path);
        }
        Ok(packed)
    };
    let packed: Vec<_> = match (lines.len() >= LINES_TO_SHARE).then(|| pool.parallel()).flatten() {
        Some(threads) => {
            threads.install(|| lines.par_chunks(LINES_AT_A_TIME).enumerate().map(pack).collect())
        }
        None => lines.chunks(LINES_AT_A_TIME).enumerate().map(pack).collect(),
    };
    *last_path = path_before(lines.len()).map(Cow::into_owned);
    packed.into_iter().try_for_each(|packed| list.append(&packed?))
}
