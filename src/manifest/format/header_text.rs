//! The lines of a header, to and from text.

use std::fmt;
use std::num::NonZeroU64;

use super::{Column, Columns, Header, Lines, Part, number};
use crate::hash::Algorithm;
use crate::key::Kdf;
use crate::manifest::pattern_list;
use crate::text::{escape, hex, unescape, unhex};

const WALK_NAMES: [&str; 3] = ["follow-links", "one-file-system", "dot-brwsum"];

/// The lines of a header, in their order. Those up to the key check are required.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(in crate::manifest) enum Field {
    Version,
    Algorithm,
    Kdf,
    Salt,
    KeyCheck,
    Part,
    Serial,
    Label,
    Walk,
    Metadata,
    Exclude,
}

impl Field {
    const ALL: [(Self, &str); 11] = [
        (Self::Version, "brwsum"),
        (Self::Algorithm, "algorithm"),
        (Self::Kdf, "kdf"),
        (Self::Salt, "salt"),
        (Self::KeyCheck, "key-check"),
        (Self::Part, "part"),
        (Self::Serial, "serial"),
        (Self::Label, "label"),
        (Self::Walk, "walk"),
        (Self::Metadata, "metadata"),
        (Self::Exclude, "exclude"),
    ];

    /// The field that `line` gives, and its value.
    pub fn of(line: &[u8]) -> Option<(Self, &[u8])> {
        Self::ALL
            .iter()
            .find_map(|&(field, name)| Some((field, line.strip_prefix(name.as_bytes())?.strip_prefix(b" ")?)))
    }

    pub fn name(self) -> &'static str {
        Self::ALL[self as usize].1
    }

    /// The line that must come after `last`, if one must.
    pub fn required_after(last: Option<Self>) -> Option<Self> {
        let next = Self::ALL.get(last.map_or(0, |last| last as usize + 1))?.0;
        (next <= Self::KeyCheck).then_some(next)
    }
}

impl Header {
    /// Parses the value of one line into its field.
    pub(in crate::manifest) fn set(&mut self, field: Field, value: &[u8]) -> Result<(), String> {
        let bad = || format!("bad `{}` line", field.name());
        let text = str::from_utf8(value).map_err(|_| bad())?;
        match field {
            Field::Version => {
                let version = number::<u64>(value).filter(|&version| version > 0).ok_or_else(bad)?;
                let latest = Columns::from_fn(|_| true).format();
                if version > latest.into() {
                    return Err(format!(
                        "format version {version} is later than this brwsum reads, which is {latest}: upgrade brwsum"
                    ));
                }
                self.is_before_format_3 = version < 3;
            }
            Field::Algorithm => {
                let known = text.parse::<Algorithm>().ok().filter(|algorithm| algorithm.to_string() == text);
                self.algorithm = known.ok_or_else(|| {
                    format!("unknown algorithm `{}`", escape(&value[..value.len().min(60)]))
                })?;
                self.algorithm.require_fit_for_tags().map_err(|error| error.to_string())?;
            }
            Field::Kdf => {
                let kdf =
                    parse_kdf(text).ok_or_else(|| bad() + ", or an Argon2id cost far beyond its limit")?;
                kdf.check_limits()?;
                self.kdf = kdf;
            }
            Field::Salt => self.salt = unhex(value).ok_or_else(bad)?,
            Field::KeyCheck => self.key_check = unhex(value).ok_or_else(bad)?,
            Field::Part => self.part = Some(Part::parse(value).ok_or_else(bad)?),
            Field::Serial => self.serial = Some(number(value).ok_or_else(bad)?),
            Field::Label => self.label = Some(unescape(value).ok_or_else(bad)?.into_owned()),
            Field::Walk => {
                [self.follow_links, self.one_file_system, self.dot_brwsum] =
                    parse_flags(text, WALK_NAMES).ok_or_else(bad)?
            }
            Field::Metadata => {
                let flags = parse_flags(text, Column::ALL.map(Column::name)).ok_or_else(bad)?;
                self.columns = Columns::from_fn(|column| flags[column as usize]);
            }
            Field::Exclude => {
                pattern_list::check_count(self.excludes.len() + 1)?;
                let pattern =
                    unescape(value).and_then(|pattern| String::from_utf8(pattern.into_owned()).ok());
                self.excludes.push(pattern.ok_or_else(bad)?);
            }
        }
        Ok(())
    }

    /// The words of the `walk` line.
    pub fn walk_names(&self) -> Vec<&'static str> {
        chosen([self.follow_links, self.one_file_system, self.dot_brwsum], WALK_NAMES)
    }

    /// The words of the `metadata` line.
    pub fn column_names(&self) -> Vec<&'static str> {
        self.columns.iter().map(Column::name).collect()
    }
}

impl fmt::Display for Header {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut line = |field: Field, value: &str| match value {
            "" => Ok(()),
            _ => writeln!(f, "{} {value}", field.name()),
        };
        line(Field::Version, &self.version().to_string())?;
        line(Field::Algorithm, &self.algorithm.to_string())?;
        line(Field::Kdf, &self.kdf.to_string())?;
        line(Field::Salt, &hex(&self.salt))?;
        line(Field::KeyCheck, &hex(&self.key_check))?;
        line(Field::Part, &self.part.map(|part| part.to_string()).unwrap_or_default())?;
        line(Field::Serial, &self.serial.map(|serial| serial.to_string()).unwrap_or_default())?;
        line(Field::Label, &escape(self.label.as_deref().unwrap_or_default()))?;
        line(Field::Walk, &self.walk_names().join(","))?;
        line(Field::Metadata, &self.column_names().join(","))?;
        self.excludes.iter().try_for_each(|pattern| line(Field::Exclude, &escape(pattern.as_bytes())))
    }
}

fn chosen<const N: usize>(flags: [bool; N], names: [&'static str; N]) -> Vec<&'static str> {
    names.into_iter().zip(flags).filter_map(|(name, flag)| flag.then_some(name)).collect()
}

/// Parses a comma-separated list of some of `names`, in their order.
fn parse_flags<const N: usize>(list: &str, names: [&'static str; N]) -> Option<[bool; N]> {
    let flags = names.map(|name| list.split(',').any(|word| word == name));
    (flags.contains(&true) && chosen(flags, names).join(",") == list).then_some(flags)
}

fn parse_kdf(text: &str) -> Option<Kdf> {
    let cost = |word: &str, name| number(word.strip_prefix(name)?.as_bytes());
    match text.splitn(5, ' ').collect::<Vec<_>>()[..] {
        ["key"] => Some(Kdf::Key),
        ["none"] => Some(Kdf::None),
        ["blake3"] => Some(Kdf::Blake3),
        ["argon2id", m, t, p] => {
            Some(Kdf::Argon2id { memory: cost(m, "m=")?, passes: cost(t, "t=")?, lanes: cost(p, "p=")? })
        }
        _ => None,
    }
}

/// The `kdf` line of a manifest that starts with these bytes, if they have a good one.
pub(crate) fn kdf_of(start: &[u8]) -> Option<Kdf> {
    header_with(Field::Kdf, start).map(|header| header.kdf)
}

/// The same for the `salt` line.
pub(crate) fn salt_of(start: &[u8]) -> Option<[u8; 16]> {
    header_with(Field::Salt, start).map(|header| header.salt)
}

/// The same for the `serial` line.
pub(crate) fn serial_of(start: &[u8]) -> Option<NonZeroU64> {
    header_with(Field::Serial, start)?.serial
}

/// Whether a manifest that starts with these bytes is a part.
pub(crate) fn is_part(start: &[u8]) -> bool {
    header_with(Field::Part, start).is_some()
}

/// Parses only the `wanted` line of the header.
fn header_with(wanted: Field, start: &[u8]) -> Option<Header> {
    let mut source = Lines::new(start, true);
    let (text, lines) = source.next_block().ok()??;
    let mut fields = lines.into_iter().filter_map(|line| Field::of(&text[line.span]));
    let (field, value) = fields.find(|&(field, _)| field == wanted)?;
    let mut header = Header::blank();
    header.set(field, value).ok().map(|()| header)
}
