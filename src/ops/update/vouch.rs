//! Limits an update to what lists vouch for.

use std::borrow::Cow;
use std::collections::{HashMap, HashSet};
use std::sync::Mutex;

use crate::compare::{Addition, Comparison, Difference, Finding, Verdict};
use crate::error::Result;
use crate::key::Tag;
use crate::manifest::{
    Authentic, Column, Entry, Kind, Metadata, Record, RecordedPath, RecordedPathBuf, SetId,
};
use crate::ops::shared::against::{self, Claims, Judgement, ListSet, Required, Tally};
use crate::ops::shared::{Report, Session, Summary, first_and_count};
use crate::run::lock;
use crate::tree::{ItemIndex, Listing, Observed, Policy, Root};
use crate::warning::Warning;

pub(super) struct Voucher<'a> {
    manifest: &'a Authentic,
    listing: Listing,
    pub claims: Claims,
    /// For each listed path that was read: the tag that this read made, if the same bytes fit the lists.
    tags: Mutex<HashMap<RecordedPathBuf, Option<(Kind, Tag)>>>,
    /// The listed paths that are gone.
    missing: HashSet<RecordedPathBuf>,
    /// The paths that were refused for their metadata alone.
    for_metadata: Mutex<HashSet<RecordedPathBuf>>,
}

impl<'a> Voucher<'a> {
    /// Matches the `lists` with the session's paths, or else with all trees.
    pub fn new(
        lists: Vec<ListSet>,
        session: &Session,
        manifest: &'a Authentic,
        required: Required,
    ) -> Result<(Self, Tally)> {
        let (links, mut cursor) = (&session.tree.links, session.tree.cursor());
        let paths: Vec<_> = match session.paths() {
            all if all.is_empty() => manifest.list().tops().map(Entry::path).collect(),
            named => named.iter().map(ToOwned::to_owned).collect(),
        };
        let root = |path: RecordedPathBuf| {
            let policy = match manifest.list().find(&path) {
                Some(entry) => links.for_entry(entry),
                None if links.is_root(&path) => Policy::NAMED,
                None => links.for_new_path(),
            };
            cursor.look(&path, policy.follow).ok()?;
            Some(Root {
                path: Cow::Owned(path),
                policy: Policy { shallow: false, ..policy },
                file_type: None,
            })
        };
        let listing = session.tree.walk_with_recorded(paths.into_iter().filter_map(root).collect())?;
        let (claims, tally) = against::match_paths(lists, session, &listing, None, required)?;
        let (tags, for_metadata) = Default::default();
        let missing = tally.missing.keys().cloned().collect();
        Ok((Self { manifest, listing, claims, tags, missing, for_metadata }, tally))
    }

    /// Takes note of one read. Only its tag can be accepted, so the sealed bytes are those that were compared.
    pub fn note_read(&self, path: &RecordedPath, observed: &Observed) {
        if let Some(fits) = self.claims.fits(path, observed) {
            lock(&self.tags)
                .insert(path.to_owned(), fits.then_some((observed.record.kind, observed.record.tag)));
        }
    }

    pub fn admits_entry(&self, comparison: &Comparison, entry: Entry, difference: &Difference) -> bool {
        match difference.new_record() {
            Some(new) => self.admits(&entry.path(), Some(entry.record()), new),
            None => {
                !self.missing.contains(&entry.path())
                    && difference.destination().is_none_or(|to| self.admits_addition(comparison, to))
            }
        }
    }

    pub fn admits_addition(&self, comparison: &Comparison, index: ItemIndex) -> bool {
        let (additions, path) = (&comparison.additions, comparison.listing.get(index).path);
        let Some(mut new) = additions.record(index) else { return false };
        if let Some(content) = additions.content(index).filter(|_| new.kind.has_tag()) {
            new.tag = self.manifest.tagger().tag(new.kind as u8, &content, path.as_bytes());
        }
        let old = if let Addition::Arrived { from, .. } = additions[index] {
            // The old tag says nothing of the new path, even where tags cover no path.
            Some(Record { tag: Tag::default(), ..comparison.moved(from, index) })
        } else {
            None
        };
        self.admits(&path, old, &new)
    }

    /// Lists speak only of content. So metadata must stay as it was but for the time, and a new file must have no
    /// privilege.
    fn admits(&self, path: &RecordedPath, old: Option<Record>, new: &Record) -> bool {
        let is_replacement = old.is_some_and(|old| {
            old.kind != Kind::Unreadable && (old.kind, old.followed) != (new.kind, new.followed)
        });
        let old = old.filter(|old| old.kind == new.kind);
        let has_known_content = match new.kind {
            Kind::Directory => !is_replacement && !self.claims.has(path),
            kind if !kind.has_tag() => old.is_some(),
            _ => {
                lock(&self.tags).get(path).map_or(old.map(|old| (old.kind, old.tag)), |&read| read)
                    == Some((new.kind, new.tag))
            }
        };
        let unprivileged = || Metadata {
            mode: new.metadata.mode.map(|mode| mode & !SetId::BITS).filter(|_| new.kind != Kind::Directory),
            setid: Some(SetId(0)),
            attributes: self.manifest.tag_attributes(&[], path),
            ..Metadata::default()
        };
        let before = old.map_or_else(unprivileged, |old| old.metadata);
        let counts = |column| match column {
            Column::Mtime => false,
            Column::Acl | Column::Xattr => old.is_some(),
            _ => true,
        };
        let differs = |column| counts(column) && before.differs_in(&new.metadata, column);
        if has_known_content && Column::ALL.into_iter().any(differs) {
            lock(&self.for_metadata).insert(path.to_owned());
            return false;
        }
        has_known_content
    }

    /// Says why some of the `findings` were left, and reports what differs from the lists though not from the manifest.
    pub fn conclude(
        &self,
        mut tally: Tally,
        comparison: &Comparison,
        findings: impl FnOnce(&mut dyn FnMut(Finding) -> Result<()>) -> Result<()>,
        summary: &mut Summary,
        report: Report,
    ) -> Result<()> {
        let (tags, list) = (lock(&self.tags), comparison.list);
        let (mut left, mut added) = (HashSet::new(), Vec::new());
        findings(&mut |finding| {
            let path = RecordedPathBuf::normalize(finding.moved_to.unwrap_or(finding.path));
            match finding.accepted {
                Some(true) if finding.verdict == Verdict::Added => added.push(path),
                Some(false) => _ = left.insert(path),
                _ => {}
            }
            Ok(())
        })?;
        let (mut unfit, mut privileged, for_metadata) = (Vec::new(), Vec::new(), lock(&self.for_metadata));
        for item in self.listing.items() {
            let is_left = left.contains(&item.path);
            let judgement = match tags.get(&item.path) {
                Some(Some(_)) => Judgement::Vouched,
                Some(None) => Judgement::Changed,
                None if is_left && item.directory.is_none() && !for_metadata.contains(&item.path) => {
                    Judgement::Unlisted
                }
                None => Judgement::Irrelevant,
            };
            tally.note_judgement(item.index, judgement);
            if judgement == Judgement::Changed && !is_left {
                summary.report(
                    report,
                    Finding { accepted: Some(false), ..Finding::new(&item.path, Verdict::Changed) },
                )?;
            }
            if judgement == Judgement::Changed {
                unfit.push(item.path);
            } else if is_left && for_metadata.contains(&item.path) {
                privileged.push(item.path);
            }
        }
        let columns = self.manifest.header().columns;
        let has_more =
            columns.iter().any(|column| ![Column::Mtime, Column::Written, Column::Setid].contains(&column));
        summary.warnings.extend(first_and_count(unfit).map(Warning::differs_from_list));
        summary.warnings.extend(first_and_count(privileged).map(Warning::metadata_not_accepted));
        summary
            .warnings
            .extend(first_and_count(added).filter(|_| has_more).map(Warning::metadata_not_vouched));
        // The comparison has reported these.
        tally.added.retain(|path| !left.contains(path));
        tally.missing.retain(|path, _| list.find(path).is_none());
        tally.conclude(&self.listing, summary, report).map(drop)
    }
}
