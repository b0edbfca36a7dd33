//! What became of one path.

use std::fmt::{self, Display};
use std::io;
use std::ops::Range;
use std::path::{Path, PathBuf};

use crate::compare::Finding;
use crate::error::cause;
use crate::key::Content;
use crate::sys::FileId;
use crate::text::{escape, shown};

/// The most damaged ranges that are kept for one file.
const MAX_RANGES: usize = 16;

/// A difference, and what a repair did about it. `Display` gives the command's line.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Repair<'a> {
    /// What a check found before the repair.
    pub finding: Finding<'a>,
    /// Whether the path was restored. In a dry run, none is.
    pub repaired: bool,
    /// Where the content came from, or in a dry run would. `None` if the path stays as it is, and empty
    /// if the manifest alone describes it.
    pub from: Option<&'a [Donor]>,
    /// The first 16 stretches in which the old file was wrong or unreadable, in blocks of up to 4 KiB.
    pub damaged: &'a [Range<u64>],
    /// How many more such stretches there are.
    pub more_damaged: u64,
    /// If a search found a flipped bit: 8 times the offset of its byte, plus its place from the lowest.
    pub flipped_bit: Option<u64>,
    /// Why the path could not be restored. `None` also if its kind of difference was not chosen.
    pub reason: Option<&'a str>,
}

/// Where good bytes came from.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Donor {
    /// The damaged file.
    Itself,
    /// The copy in this directory.
    Copy(PathBuf),
    /// The manifest's [parity](crate::protect).
    Parity,
    /// The manifest's spare copy, which only gives the manifest.
    Spare,
    /// A file at another path with the same content. One in a copy starts with the directory of that.
    File(PathBuf),
}

/// `itself`, `parity`, `spare`, or the path, escaped.
impl Display for Donor {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Itself => f.write_str("itself"),
            Self::Parity => f.write_str("parity"),
            Self::Spare => f.write_str("spare"),
            Self::Copy(name) | Self::File(name)
                if ["itself", "parity", "spare"].map(Path::new).contains(&&**name) =>
            {
                write!(f, "./{}", shown(name))
            }
            Self::Copy(path) | Self::File(path) => f.write_str(&shown(path)),
        }
    }
}

impl<'a> Repair<'a> {
    /// Without an `outcome`, no repair was tried.
    pub(super) fn new(finding: Finding<'a>, outcome: Option<&'a Attempt<Restored>>, dry_run: bool) -> Self {
        let restored = outcome.and_then(|outcome| outcome.as_ref().ok());
        Self {
            finding,
            repaired: restored.is_some() && !dry_run,
            from: restored.map(|restored| &restored.from[..]),
            damaged: restored.map_or(&[], |restored| &restored.damage.ranges),
            more_damaged: restored.map_or(0, |restored| restored.damage.more),
            flipped_bit: restored.and_then(|restored| restored.flipped_bit),
            reason: outcome.and_then(|outcome| outcome.as_ref().err()).map(Setback::reason),
        }
    }

    /// The line that `Display` gives, with marks such as colour codes around the verdict.
    pub fn highlighted(&self, before: impl Display, after: impl Display) -> String {
        let Some(from) = self.from else {
            let reason = self.reason.map(|reason| format!(" (not repaired: {reason})")).unwrap_or_default();
            return self.finding.highlighted(before, after) + &reason;
        };
        let from = match &from.iter().map(Donor::to_string).collect::<Vec<_>>()[..] {
            [] => "the manifest".to_owned(),
            [only] => only.clone(),
            [others @ .., last] => format!("{} and {last}", others.join(", ")),
        };
        if self.repaired {
            let damage = self.damage().map(|damage| format!(" ({damage})")).unwrap_or_default();
            return format!("{}: {before}REPAIRED{after} from {from}{damage}", escape(self.finding.path));
        }
        let damage = self.damage().map(|damage| format!("; {damage}")).unwrap_or_default();
        format!("{} (would be repaired from {from}{damage})", self.finding.highlighted(before, after))
    }

    fn damage(&self) -> Option<String> {
        let is_just_the_bit =
            |range: &&Range<u64>| self.flipped_bit.is_some_and(|bit| **range == (bit / 8..bit / 8 + 1));
        let ranges: Vec<_> = self
            .damaged
            .iter()
            .filter(|range| !is_just_the_bit(range))
            .map(|range| format!("{}-{}", range.start, range.end - 1))
            .collect();
        let more =
            if self.more_damaged > 0 { format!(" and {} more", self.more_damaged) } else { String::new() };
        let ranges = (!ranges.is_empty()).then(|| format!("damaged bytes {}{more}", ranges.join(", ")));
        let bit = self.flipped_bit.map(|bit| format!("bit {} of byte {} was flipped", bit % 8, bit / 8));
        ranges.into_iter().chain(bit).reduce(|ranges, bit| format!("{ranges}; {bit}"))
    }
}

impl Display for Repair<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.highlighted("", ""))
    }
}

/// A path that was restored, or in a dry run could be.
#[derive(Clone, Default)]
pub(super) struct Restored {
    pub from: Vec<Donor>,
    pub damage: Damage,
    pub flipped_bit: Option<u64>,
    /// The metadata that could not be set.
    pub warnings: Vec<String>,
    /// The bytes of a regular file. Boxed, so that a move leaves no copy of the digest behind.
    pub content: Option<Box<Content>>,
    /// The regular file that was written.
    pub id: Option<FileId>,
}

/// Where an old file is not the good one.
#[derive(Clone, Default)]
pub(super) struct Damage {
    ranges: Vec<Range<u64>>,
    more: u64,
    /// The end of the last range, kept or not.
    end: Option<u64>,
    /// Some of it could be read, and has other bytes.
    pub has_other_bytes: bool,
}

impl Damage {
    /// Ranges must come in order.
    pub fn add(&mut self, range: Range<u64>) {
        let goes_on = self.end.replace(range.end) == Some(range.start);
        let is_full = self.ranges.len() == MAX_RANGES;
        match self.ranges.last_mut() {
            Some(last) if last.end == range.start => last.end = range.end,
            _ if is_full => self.more += u64::from(!goes_on),
            _ => self.ranges.push(range),
        }
    }
}

/// Why a path stays as it is. The run goes on with the others.
pub(super) enum Setback {
    /// It is not possible, or not safe.
    Refused(String),
    /// The system failed, which is an error of the run.
    Failed(String),
}

pub(super) type Attempt<T> = Result<T, Setback>;

impl Setback {
    pub fn reason(&self) -> &str {
        let (Self::Refused(reason) | Self::Failed(reason)) = self;
        reason
    }
}

pub(super) fn refuse<T>(reason: impl Display) -> Attempt<T> {
    Err(Setback::Refused(reason.to_string()))
}

/// Adds the operation that failed to an I/O error.
pub(super) trait OrFail<T> {
    fn or_fail(self, operation: impl Display) -> Attempt<T>;
}

impl<T> OrFail<T> for io::Result<T> {
    fn or_fail(self, operation: impl Display) -> Attempt<T> {
        self.map_err(|error| Setback::Failed(format!("{operation}: {}", cause(&error))))
    }
}
