//! The lines before the entries.

use std::borrow::Cow;
use std::fmt;
use std::num::NonZeroU64;

use super::{Column, Columns, Layout, Part, number};
use crate::error::Error;
use crate::hash::Algorithm;
use crate::key::Kdf;
use crate::manifest::pattern_list;
use crate::text::{escape, hex, unescape, unhex};

const WALK_NAMES: [&str; 3] = ["follow-links", "one-file-system", "dot-brwsum"];
/// The most bytes of patterns in a signed manifest. Each may cost a step for each character of each name in the tree.
const MAX_SIGNED_PATTERNS: usize = 256 << 10;

/// The lines of a manifest before its entries. `Display` gives them as they stand in the file.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Header {
    /// The hash function.
    pub algorithm: Algorithm,
    /// The kind of secret, and how it is stretched.
    pub kdf: Kdf,
    /// Makes the keys of this manifest differ from those of any other.
    pub salt: [u8; 16],
    /// Tells a wrong secret from a damaged manifest.
    pub key_check: [u8; 8],
    /// Present if this is only a part, for [`merge`](crate::merge). Other operations refuse it.
    pub part: Option<Part>,
    /// Rises with each change, so that an older version can be told from a newer one.
    pub serial: Option<NonZeroU64>,
    /// What the manifest is for.
    pub label: Option<Vec<u8>>,
    /// Whether symbolic links in directories were followed.
    pub follow_links: bool,
    /// Whether directories on other file systems were left out.
    pub one_file_system: bool,
    /// Whether this is a [directory's own manifest](crate::init), which leaves out what brwsum keeps in `.brwsum`.
    pub dot_brwsum: bool,
    /// The metadata that is recorded.
    pub columns: Columns,
    /// Glob patterns for what was left out of directories, as they are recorded. Before format 3, a `!` at the
    /// start of one is a character like any other.
    pub excludes: Vec<String>,
    /// The manifest is of format 1 or 2, or is made like one that is. There, the tags of attributes do not cover
    /// their paths, and a `!` at the start of a pattern is an ordinary character.
    pub(crate) is_before_format_3: bool,
}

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
    /// A header for [`Self::set`] to fill.
    pub(in crate::manifest) fn blank() -> Self {
        Self {
            algorithm: Algorithm::default(),
            kdf: Kdf::Key,
            salt: [0; 16],
            key_check: [0; 8],
            part: None,
            serial: None,
            label: None,
            follow_links: false,
            one_file_system: false,
            dot_brwsum: false,
            columns: Columns::NONE,
            excludes: Vec::new(),
            is_before_format_3: false,
        }
    }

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

    /// Whether the manifest is signed, and so has no secret.
    pub fn is_signed(&self) -> bool {
        self.kdf == Kdf::None
    }

    /// Fails, with the reason, for what a signed manifest must not say.
    pub(crate) fn check_if_signed(&self) -> Result<(), String> {
        match self {
            _ if !self.is_signed() => Ok(()),
            Self { algorithm, .. } if *algorithm != Algorithm::blake3() => {
                Err(format!("a signed manifest has no secret, so it must use blake3, and not {algorithm}"))
            }
            Self { serial: None, .. } => Err("a signed manifest must have a serial".into()),
            Self { follow_links: true, .. } => Err("a signed manifest follows no links".into()),
            Self { excludes, .. }
                if excludes.iter().map(String::len).sum::<usize>() > MAX_SIGNED_PATTERNS =>
            {
                Err("a signed manifest cannot have more than 256 KiB of patterns".into())
            }
            _ => Ok(()),
        }
    }

    /// The version of the format: the lowest that can hold this manifest.
    pub fn version(&self) -> u32 {
        let needs_3 = self.columns.has_attributes() && !self.is_before_format_3
            || pattern_list::beyond_format_2(&self.patterns()).is_some()
            || self.dot_brwsum
            || self.serial.is_some();
        if needs_3 { 3 } else { self.columns.format().max(1 + u32::from(self.part.is_some())) }
    }

    /// The serial of the next version: the `wanted` one, or else one more, if this version has any.
    pub(crate) fn next_serial(&self, wanted: Option<NonZeroU64>) -> Result<Option<NonZeroU64>, Error> {
        let Some(serial) = self.serial else { return Ok(wanted) };
        match wanted.or(serial.checked_add(1)) {
            Some(next) if next > serial => Ok(Some(next)),
            _ => Err(Error::usage(format_args!(
                "the serial is {serial} and must rise{}; only a retag under a new secret can set it back",
                if wanted.is_none() { ", but there is no higher one" } else { "" }
            ))),
        }
    }

    /// A serial needs format 3, so this fails if something would have another meaning there.
    pub(crate) fn set_serial(&mut self, serial: Option<NonZeroU64>) -> Result<(), Error> {
        if serial.is_some() {
            if self.columns.has_attributes() && !self.binds_attributes() || *self.patterns() != self.excludes
            {
                return Err(self.too_old_for("a serial"));
            }
            self.is_before_format_3 = false;
        }
        self.serial = serial;
        Ok(())
    }

    /// The error for a `feature` of format 3 that cannot be added to this manifest.
    pub(in crate::manifest) fn too_old_for(&self, feature: &str) -> Error {
        Error::usage(format_args!(
            "{feature} would need format 3, and the manifest is of format {}: run `brwsum retag` on it first",
            self.version()
        ))
    }

    /// The patterns, spelled so that they mean in format 3 what they mean here.
    pub(crate) fn patterns(&self) -> Cow<'_, [String]> {
        let literally = |pattern: &String| match pattern_list::is_exception(pattern) {
            true => format!("\\{pattern}"),
            false => pattern.clone(),
        };
        match self.keeps_earlier_meanings() {
            true => self.excludes.iter().map(literally).collect(),
            false => Cow::Borrowed(&self.excludes),
        }
    }

    /// True if the tags of attributes cover their paths.
    pub(crate) fn binds_attributes(&self) -> bool {
        !self.keeps_earlier_meanings()
    }

    fn keeps_earlier_meanings(&self) -> bool {
        self.is_before_format_3 && self.columns.format() < 3
    }

    pub(crate) fn layout(&self) -> Layout {
        Layout { tag_len: self.algorithm.tag_len(), columns: self.columns, is_signed: self.is_signed() }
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
