//! The lenient reader, for a manifest that has itself rotted.
//!
//! A tag covers its entry's kind, size and path, so a line that still parses proves its own file.
//! The list as a whole, the header's options and all metadata prove nothing without the seal.

use std::collections::HashSet;
use std::io::Read;

use super::wrong_secret;
use crate::error::{Error, ErrorKind, Result};
use crate::hash::Kernel;
use crate::key::{KeyCheck, Secret, Tagger};
use crate::manifest::format::{Field, Layout, Lines, number, parse_entry};
use crate::manifest::{Column, Columns, Header, List, Record};
use crate::run::Pool;

/// By how many the lines that are no new entry may outnumber the entries. This ends endless input.
const MAX_USELESS_LINES: usize = 1_000_000;
/// A lost `metadata` line is guessed from so many lines, or bytes.
const SAMPLE_LINES: usize = 1000;
const SAMPLE_BYTES: usize = 4 << 20;

/// The lines of a damaged manifest that still parse. It can check tags, and can never be sealed.
pub(crate) struct Salvaged {
    pub(super) list: List,
    /// The one in use comes first. There are others if several keys were given and the key check is lost.
    pub(super) taggers: Vec<Tagger>,
    /// Lines that are neither an entry nor part of the header or the seal.
    pub lost_lines: usize,
}

impl Salvaged {
    pub fn read(source: impl Read, secret: &Secret, kernel: Kernel, pool: &Pool) -> Result<Self> {
        let (mut source, mut found, mut layout) = (Lines::new(source, true), Sifter::new(), None);
        while let Some((text, lines)) = source.next_block()? {
            lines.into_iter().for_each(|line| found.add(&text[line.span]));
            // The header comes first, so this also stops endless input that has none.
            let needed = [Field::Algorithm, Field::Kdf, Field::Salt];
            if let Some(lost) = needed.iter().find(|field| !found.fields.contains(field)) {
                return Err(Error::damaged(format_args!(
                    "nothing can be salvaged without the `{}` line",
                    lost.name()
                )));
            }
            if found.header.is_signed() {
                return Err(Error::damaged(
                    "nothing can be salvaged: a line proves nothing without the signature",
                ));
            }
            if layout.is_some() || found.has_sample() {
                found.keep_entries(*layout.get_or_insert_with(|| found.layout()));
            }
            if found.lines > 2 * found.entries.len() + MAX_USELESS_LINES {
                return Err(Error::damaged(
                    "past the limit for salvage: its lines that are no new entry outnumber the others by a million",
                ));
            }
        }
        if let Some(part) = found.header.part {
            return Err(part.refusal(ErrorKind::Damaged));
        }
        let layout = layout.unwrap_or_else(|| found.layout());
        found.keep_entries(layout);
        let (list, Sifter { header, fields, lost_lines, .. }) = (found.to_list(layout)?, found);

        let taggers = if fields.contains(&Field::KeyCheck) {
            let keys = header.derive_keys(secret, kernel, pool)?;
            if keys.compare_check(&header.key_check) == KeyCheck::Wrong {
                return Err(wrong_secret(secret));
            }
            vec![keys.tagger]
        } else {
            let tagger = |key| Ok(header.derive_keys(&key, kernel, pool)?.tagger);
            secret.alternatives().map(tagger).collect::<Result<_>>()?
        };
        Ok(Self { list, taggers, lost_lines })
    }

    /// How many keys may still be the right one.
    pub fn possible_keys(&self) -> usize {
        self.taggers.len()
    }

    /// Checks tags with the next possible key from now on. After the last comes the first again.
    pub fn use_next_key(&mut self) {
        self.taggers.rotate_left(1);
    }
}

/// Sorts the lines so far into the header, entries and lost lines. Each entry is kept once.
struct Sifter {
    header: Header,
    /// Those that `header` has a good line for.
    fields: Vec<Field>,
    /// The lowest that a first line names.
    format: u32,
    lines: usize,
    /// They wait until the layout is known.
    waiting: Vec<Box<[u8]>>,
    entries: HashSet<Box<[u8]>>,
    lost_lines: usize,
}

impl Sifter {
    fn new() -> Self {
        let (fields, waiting, entries) = Default::default();
        Self { header: Header::blank(), fields, format: u32::MAX, lines: 0, waiting, entries, lost_lines: 0 }
    }

    fn add(&mut self, line: &[u8]) {
        self.lines += 1;
        if let Some(said @ 1..) = line.strip_prefix(b"brwsum ").and_then(number) {
            self.format = self.format.min(said);
        }
        match Field::of(line) {
            Some((field, _)) if self.fields.contains(&field) => {}
            Some((field, value)) if self.header.set(field, value).is_ok() => self.fields.push(field),
            _ if line.starts_with(b"seal ") => {}
            _ => self.waiting.push(line.into()),
        }
    }

    fn layout(&self) -> Layout {
        let said = self.header.layout();
        match self.fields.contains(&Field::Metadata) {
            true => said,
            false => Layout { columns: guess_columns(&self.waiting, said, self.format), ..said },
        }
    }

    fn has_sample(&self) -> bool {
        self.waiting.len() >= SAMPLE_LINES
            || self.waiting.iter().map(|line| line.len()).sum::<usize>() >= SAMPLE_BYTES
    }

    fn keep_entries(&mut self, layout: Layout) {
        for line in self.waiting.drain(..) {
            match parse_entry(&line, layout) {
                Ok(_) => drop(self.entries.insert(line)),
                Err(_) => self.lost_lines += 1,
            }
        }
    }

    /// Rot can turn one path into another. Both lines stay, since either may be the true one.
    fn to_list(&self, layout: Layout) -> Result<List> {
        let parse = |line| parse_entry(line, layout).expect("only lines that parse are kept");
        let mut entries = Vec::from_iter(self.entries.iter().map(|line| (parse(line).0, line)));
        entries.sort_unstable();
        let mut list = List::new(layout);
        entries.into_iter().try_for_each(|(path, line)| list.push(&path, &parse(line).1)).map(|()| list)
    }
}

/// Guesses a lost `metadata` line: the widest layout of this `format` that most of the first entries fit.
fn guess_columns(lines: &[Box<[u8]>], layout: Layout, format: u32) -> Columns {
    let sample = &lines[..lines.len().min(SAMPLE_LINES)];
    let parsed = |columns| {
        sample.iter().filter(|line| Record::parse(line, Layout { columns, ..layout }).is_ok()).count()
    };
    let most = parsed(Columns::NONE) * 3 / 4;
    // A layout can only fit if it also fits without its last column.
    let mut fitting = vec![Columns::NONE];
    for column in Column::ALL.into_iter().filter(|column| column.format() <= format) {
        let wider = fitting.iter().map(|columns| columns.union(Columns::from_fn(|other| other == column)));
        fitting.extend(wider.filter(|&columns| parsed(columns) > most).collect::<Vec<_>>());
    }
    fitting.into_iter().min_by_key(|columns| std::cmp::Reverse(columns.iter().count())).unwrap_or_default()
}
