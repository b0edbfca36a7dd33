//! The lenient reader, for a manifest that has itself rotted.
//!
//! A tag covers its entry's kind, size and path, so a line that still parses proves its own file.
//! The list as a whole, the header's options and all metadata prove nothing without the seal.

use std::collections::{HashSet, VecDeque};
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
    pub(super) tagger: Tagger,
    /// The taggers of the other keys, if several were given and the key check is lost.
    other_taggers: VecDeque<Tagger>,
    /// Lines that are neither an entry nor part of the header or the seal.
    pub lost_lines: usize,
}

impl Salvaged {
    pub fn read(source: impl Read, secret: &Secret, kernel: Kernel, pool: &Pool) -> Result<Self> {
        let (mut header, mut seen) = (Header::blank(), Vec::new());
        let (mut source, mut format) = (Lines::new(source, true), u32::MAX);
        let (mut found, mut layout) = (Found::default(), None);
        let layout_of = |header: &Header, seen: &[Field], sample: &[Box<[u8]>], format| {
            let said = header.layout();
            let is_lost = !seen.contains(&Field::Metadata);
            Layout {
                columns: if is_lost { guess_columns(sample, said, format) } else { said.columns },
                ..said
            }
        };
        while let Some((text, lines)) = source.next_block()? {
            found.lines += lines.len();
            for line in lines.into_iter().map(|line| &text[line.span]) {
                if let Some(said @ 1..) = line.strip_prefix(b"brwsum ").and_then(number) {
                    format = format.min(said);
                }
                match Field::of(line) {
                    Some((field, _)) if seen.contains(&field) => {}
                    Some((field, value)) if header.set(field, value).is_ok() => seen.push(field),
                    _ if line.starts_with(b"seal ") => {}
                    _ => found.unsorted.push(line.into()),
                }
            }
            // The header comes first, so this also stops endless input that has none.
            if let Some(lost) =
                [Field::Algorithm, Field::Kdf, Field::Salt].iter().find(|field| !seen.contains(field))
            {
                return Err(Error::damaged(format_args!(
                    "nothing can be salvaged without the `{}` line",
                    lost.name()
                )));
            }
            if header.is_signed() {
                return Err(Error::damaged(
                    "nothing can be salvaged: a line proves nothing without the signature",
                ));
            }
            if layout.is_some() || found.has_sample() {
                found.sort_out(
                    *layout.get_or_insert_with(|| layout_of(&header, &seen, &found.unsorted, format)),
                );
            }
            if found.lines > 2 * found.entries.len() + MAX_USELESS_LINES {
                return Err(Error::damaged(
                    "past the limit for salvage: its lines that are no new entry outnumber the others by a million",
                ));
            }
        }
        if let Some(part) = header.part {
            return Err(part.refusal(ErrorKind::Damaged));
        }
        let layout = layout.unwrap_or_else(|| layout_of(&header, &seen, &found.unsorted, format));
        found.sort_out(layout);
        let (lost_lines, list) = (found.lost_lines, found.into_list(layout)?);

        let mut other_taggers = VecDeque::new();
        let keys = if seen.contains(&Field::KeyCheck) {
            let keys = header.derive_keys(secret, kernel, pool)?;
            if keys.compare_check(&header.key_check) == KeyCheck::Wrong {
                return Err(wrong_secret(secret));
            }
            keys
        } else {
            for other in secret.alternatives().skip(1) {
                other_taggers.push_back(header.derive_keys(&other, kernel, pool)?.tagger);
            }
            header.derive_keys(&secret.first(), kernel, pool)?
        };
        Ok(Self { list, tagger: keys.tagger, other_taggers, lost_lines })
    }

    /// How many keys may still be the right one.
    pub fn possible_keys(&self) -> usize {
        1 + self.other_taggers.len()
    }

    /// Checks tags with the next possible key from now on. After the last comes the first again.
    pub fn use_next_key(&mut self) {
        if let Some(next) = self.other_taggers.pop_front() {
            self.other_taggers.push_back(std::mem::replace(&mut self.tagger, next));
        }
    }
}

/// The lines so far. Only entries are kept, and each once.
#[derive(Default)]
struct Found {
    lines: usize,
    /// They wait until the layout is known.
    unsorted: Vec<Box<[u8]>>,
    entries: HashSet<Box<[u8]>>,
    lost_lines: usize,
}

impl Found {
    fn has_sample(&self) -> bool {
        self.unsorted.len() >= SAMPLE_LINES
            || self.unsorted.iter().map(|line| line.len()).sum::<usize>() >= SAMPLE_BYTES
    }

    fn sort_out(&mut self, layout: Layout) {
        for line in self.unsorted.drain(..) {
            match parse_entry(&line, layout) {
                Ok(_) => drop(self.entries.insert(line)),
                Err(_) => self.lost_lines += 1,
            }
        }
    }

    /// Rot can turn one path into another. Both lines stay, since either may be the true one.
    fn into_list(self, layout: Layout) -> Result<List> {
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
