//! How a run reads, and what it makes of each file in that one read.

use super::{Observed, SavedTags};
use crate::error::{Error, Result};
use crate::key::{Content, Tagger};
use crate::manifest::{Authentic, Columns, RecordedPath};
use crate::read::{HardLinks, Hashers, ReadContext, SharedStream};
use crate::sums::{ListedHash, ListedSum, Sum, SumHasher, SumKind};
use crate::sys::{self, Stat};

/// What other tools' lists say of files.
pub(crate) trait Expectations: Sync {
    /// The sums that the file at `path` should have.
    fn of(&self, path: &RecordedPath) -> &[ListedSum];

    /// Every hash that any file is listed under.
    fn hashes(&self) -> &[ListedHash];
}

/// Which of the listed hashes one read of a file feeds.
#[derive(Clone, Copy)]
pub(super) enum Pass {
    /// Of a hash that is not yet decided, only the likeliest: the file can be read again.
    First,
    /// All that the file's lists may mean.
    Last,
    /// All that any list may mean, for a file with several names.
    ForAllNames,
}

/// A stream of the caller's, and the path that it stands for.
type NamedStream<'a> = (&'a RecordedPath, SharedStream<'a>);

/// What a run wants beside the tags of its manifest. The default is nothing.
#[derive(Default)]
pub(crate) struct Extras<'a> {
    /// The sums to make of every file.
    pub sums: Vec<SumKind>,
    /// These sums are made too. A file that does not have them is neither saved nor recalled.
    pub expected: Option<&'a dyn Expectations>,
    /// Another manifest, under whose keys everything is tagged as well.
    pub second: Option<&'a Authentic>,
    /// Where tags are saved and recalled, in a run that can be resumed.
    pub saved: Option<&'a SavedTags>,
    /// Files that the caller has just read, and that need not be read again.
    pub known: Option<KnownFiles<'a>>,
    /// It is read in place of what is at its path.
    pub stream: Option<NamedStream<'a>>,
    /// It is shown the result of each read that makes a tag.
    pub on_read: Option<OnRead<'a>>,
}

/// Gives the content, under this tagger, of the file at a path if it is still in the state in which it was read.
pub(crate) type KnownFiles<'a> = &'a (dyn Fn(&Tagger, &RecordedPath, &Stat) -> Option<Content> + Sync);

type OnRead<'a> = &'a (dyn Fn(&RecordedPath, &Observed) + Sync);

/// All that the readers of one run need.
pub(crate) struct ReadPlan<'a> {
    /// Cache or device, and the rate.
    pub context: &'a ReadContext<'a>,
    pub tagger: &'a Tagger,
    /// The manifest, unless its metadata is ignored.
    pub(super) described: Option<&'a Authentic>,
    /// The columns whose attributes are read.
    pub columns: Columns,
    pub extras: Extras<'a>,
    pub(super) hard_links: HardLinks,
}

impl<'a> ReadPlan<'a> {
    pub fn new(
        context: &'a ReadContext<'a>,
        tagger: &'a Tagger,
        described: Option<&'a Authentic>,
        extras: Extras<'a>,
    ) -> Result<Self> {
        let manifests = described.into_iter().chain(extras.second);
        let columns = manifests.fold(Columns::NONE, |all, manifest| all.union(manifest.header().columns));
        if columns.has_attributes() && !sys::CAN_READ_ATTRIBUTES {
            return Err(Error::usage("the metadata caps, acl and xattr can only be read on Linux"));
        }
        Ok(Self { context, tagger, described, columns, extras, hard_links: HardLinks::default() })
    }

    /// True if a read feeds more than the hash for the manifest's tag.
    pub fn has_extra_hashes(&self) -> bool {
        !self.extras.sums.is_empty() || self.extras.expected.is_some() || self.extras.second.is_some()
    }

    pub fn stream_path(&self) -> Option<&'a RecordedPath> {
        self.extras.stream.map(|(path, _)| path)
    }

    pub fn stream_at(&self, path: &RecordedPath) -> Option<SharedStream<'a>> {
        self.extras.stream.filter(|&(name, _)| name == path).map(|(_, stream)| stream)
    }

    /// Runs `work`, and keeps the journal up to date meanwhile if there is one.
    pub fn saving_during<T>(&self, work: impl FnOnce() -> T) -> T {
        match self.extras.saved {
            Some(saved) => saved.journal.saving_during(work),
            None => work(),
        }
    }

    pub(super) fn second_tagger(&self) -> Option<&'a Tagger> {
        self.extras.second.map(Authentic::tagger)
    }

    /// Makes the hashers for the file at `path`: always the same, even if another file decides a hash meanwhile.
    pub(super) fn hashers(&self, path: &RecordedPath, pass: Pass) -> impl Fn() -> Hashers<'a> + Sync {
        let mut kinds = self.extras.sums.clone();
        let own = self.expected_of(path).iter().map(|sum| &sum.hash);
        match (pass, self.extras.expected) {
            (Pass::ForAllNames, Some(all)) => {
                kinds.extend(all.hashes().iter().flat_map(ListedHash::candidates))
            }
            (Pass::First, _) => kinds.extend(own.map(ListedHash::likeliest)),
            _ => kinds.extend(own.flat_map(ListedHash::candidates)),
        }
        kinds.sort_unstable();
        kinds.dedup();
        move || Hashers {
            content: self.tagger.hasher(),
            second: self.second_tagger().map(Tagger::hasher),
            sums: kinds.iter().copied().map(SumHasher::new).collect(),
        }
    }

    /// True if `sums` has every kind that the run wants, and every sum that is expected at `path`.
    pub(super) fn is_met_by(&self, path: &RecordedPath, sums: &[Sum]) -> bool {
        // A journal has nothing by which to judge a file against a list that is a manifest.
        (self.extras.expected.is_none() || self.extras.second.is_none())
            && self.extras.sums.iter().all(|&kind| sums.iter().any(|sum| sum.kind == kind))
            && self.expected_of(path).iter().all(|expected| expected.is_among(sums))
    }

    /// True if the file at `path` does not fit its lists by these `sums`, but may by other hashes.
    pub(super) fn needs_more_than(&self, path: &RecordedPath, sums: &[Sum]) -> bool {
        self.expected_of(path).iter().any(|expected| expected.needs_more_than(sums))
    }

    fn expected_of(&self, path: &RecordedPath) -> &[ListedSum] {
        self.extras.expected.map_or(&[], |expected| expected.of(path))
    }
}
