//! The one comparison of a manifest with a tree, for `verify` and `update` alike.
//!
//! Each entry is checked on its own, and a `d` entry merges its directory's listing with its
//! recorded children. So there is no walk to wait for, any selection of entries can be checked
//! without the rest, and all of it runs on all threads.

mod additions;
mod entry;
mod hints;
mod moves;
mod select;

pub(crate) use additions::Additions;
pub(crate) use hints::name_hints;
pub use select::Shard;
pub(crate) use select::{Selection, first_trees};

use crate::error::Result;
use crate::manifest::{Authentic, Record};
use crate::progress::Amount;
use crate::read::Reading;
use crate::report::Verdict;
use crate::store::Place;
use crate::tree::{Observer, Root, Rules, Tree};

/// How closely recorded files are looked at.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Depth {
    /// Names, kinds, sizes and metadata.
    Names,
    /// Content too, far enough to know whether it is the same.
    Content,
    /// Content too, carefully enough to record it. With `trust_mtime`, not that of files whose
    /// recorded size and mtime hold.
    Record { trust_mtime: bool },
}

/// How one entry compares. A record in here is what the entry would be now.
pub(crate) enum Outcome {
    Same,
    /// Without a record if the difference showed before any content was read.
    Changed(Option<Box<Record>>),
    Corrupt(Box<Record>),
    Metadata(Box<Record>),
    Missing,
    Unreadable(String),
}

impl Outcome {
    /// With the cause, if it is unreadable.
    pub fn verdict(&self) -> (Verdict, Option<&str>) {
        match self {
            Self::Same => (Verdict::Ok, None),
            Self::Changed(_) => (Verdict::Changed, None),
            Self::Corrupt(_) => (Verdict::Corrupt, None),
            Self::Metadata(_) => (Verdict::Metadata, None),
            Self::Missing => (Verdict::Missing, None),
            Self::Unreadable(cause) => (Verdict::Unreadable, Some(cause)),
        }
    }
}

pub(crate) struct Comparison<'a> {
    pub manifest: &'a Authentic<'a>,
    pub tree: &'a Tree<'a>,
    pub reading: &'a Reading<'a>,
    /// The manifest's own name.
    pub own: Option<&'a Place>,
    pub depth: Depth,
    /// Whether to follow links among additions, as `tag` would.
    pub follow_added: bool,
    /// The entry that standard input stands for.
    pub stdin: Option<usize>,
}

/// What a comparison found beside the outcomes.
#[derive(Default)]
pub(crate) struct Extras {
    /// Names in recorded directories that are neither recorded nor excluded.
    pub added: Vec<Root<'static>>,
    pub read: Amount,
}

impl Comparison<'_> {
    /// Compares the `selected` entries, and hands their outcomes to `each` in order. A difference
    /// is handed over at once, and with `eager` every outcome is.
    pub fn run(
        &self,
        selected: &[u32],
        eager: bool,
        mut each: impl FnMut(usize, Outcome) -> Result<()> + Send,
    ) -> Result<Extras> {
        if self.depth != Depth::Names {
            let records = selected.iter().map(|&index| self.manifest.list.record(index as usize));
            self.reading.progress.expect(|| {
                records.filter(|record| record.kind.is_file()).map(|record| Amount::file(record.size)).sum()
            });
        }
        let work = |observer: &mut Observer, at: usize, (outcomes, extras): &mut (Vec<_>, Extras)| {
            let index = selected[at] as usize;
            let outcome = self.check(observer, index, extras);
            let urgent = eager || !matches!(outcome, Outcome::Same | Outcome::Missing);
            outcomes.push((index, outcome));
            urgent
        };
        let mut all = Extras::default();
        self.tree.pool.in_order(
            selected.len(),
            || self.observer(),
            work,
            |(outcomes, extras)| {
                all.added.extend(extras.added);
                all.read += extras.read;
                outcomes.into_iter().try_for_each(|(index, outcome)| each(index, outcome))
            },
        )?;
        Ok(all)
    }

    fn observer(&self) -> Observer<'_> {
        Observer::new(self.tree, self.reading)
    }

    fn rules(&self) -> Rules<'_> {
        Rules { header: self.manifest.header, excludes: &self.manifest.excludes, own: self.own }
    }
}
