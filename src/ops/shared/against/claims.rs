//! What the lists say of the tagged files, and whether it holds.

use std::collections::HashMap;

use crate::manifest::{Authentic, Entry, EntryIndex, Kind, RecordedPath, RecordedPathBuf};
use crate::sums::{Listed, ListedHash, ListedSum};
use crate::sys::{FileType, Follow};
use crate::tree::{Cursor, Expectations, Item, ItemIndex, Observed};

#[derive(Default)]
pub(in crate::ops) struct Claims {
    /// At most one sum of each kind for a path itself, and then one for each of its `links`.
    sums: HashMap<RecordedPathBuf, Vec<ListedSum>>,
    /// The listed links that lead to a path.
    links: HashMap<RecordedPathBuf, Vec<ItemIndex>>,
    sizes: HashMap<RecordedPathBuf, u64>,
    hashes: Vec<ListedHash>,
    /// The list that is a manifest. Each read must make its tags too.
    pub manifest: Option<Authentic>,
    /// Its entries for a path.
    entries: HashMap<RecordedPathBuf, Vec<EntryIndex>>,
}

/// How one item compares with the lists.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::ops) enum Judgement {
    /// It is not listed, and is not a file.
    Irrelevant,
    Unlisted,
    Vouched,
    /// It is recorded as a link. The list speaks of the file behind that, which is read only if it is tagged.
    Link,
    /// It is a link that leads nowhere.
    Gone,
    Changed,
}

impl Claims {
    /// Returns false if `path` already has another size, or another sum of this kind.
    pub(super) fn add(&mut self, path: RecordedPathBuf, Listed { sum, size, .. }: &Listed) -> bool {
        if size.is_some_and(|size| *self.sizes.entry(path.clone()).or_insert(size) != size) {
            return false;
        }
        if !self.hashes.contains(&sum.hash) {
            self.hashes.push(sum.hash.clone());
        }
        let sums = self.sums.entry(path).or_default();
        if let Some(earlier) = sums.iter().find(|earlier| earlier.hash == sum.hash) {
            return earlier == sum;
        }
        sums.reserve_exact(1);
        sums.push(sum.clone());
        true
    }

    pub(super) fn add_entry(&mut self, path: RecordedPathBuf, entry: Entry) {
        self.entries.entry(path).or_default().push(entry.index);
    }

    /// Whether any list speaks of `path`.
    pub fn has(&self, path: &RecordedPath) -> bool {
        self.sums.contains_key(path) || self.entries.contains_key(path)
    }

    /// Checks the `sum` that is listed for a `link` when its `target` is read. Call this after all other claims are added.
    pub(super) fn add_for_link(&mut self, link: ItemIndex, target: RecordedPathBuf, sum: &ListedSum) {
        self.sums.entry(target.clone()).or_default().push(sum.clone());
        self.links.entry(target).or_default().push(link);
    }

    /// The judgements of an item, and of the listed links that lead to it.
    pub fn judge(
        &self,
        item: &Item,
        observed: &Observed,
        cursor: &mut Cursor,
    ) -> impl Iterator<Item = (ItemIndex, Judgement)> {
        let (links, (_, of_links)) = (self.links_to(&item.path), self.split(&item.path));
        let judge_link = |(&link, sum): (_, &ListedSum)| {
            (link, if sum.is_among(&observed.sums) { Judgement::Vouched } else { Judgement::Changed })
        };
        let itself = (item.index, self.judge_itself(&item.path, observed, cursor));
        std::iter::once(itself).chain(links.iter().zip(of_links).map(judge_link))
    }

    fn links_to(&self, path: &RecordedPath) -> &[ItemIndex] {
        self.links.get(path).map_or(&[], Vec::as_slice)
    }

    /// The sums of `path` itself, and those of the links to it.
    fn split(&self, path: &RecordedPath) -> (&[ListedSum], &[ListedSum]) {
        self.of(path).split_at(self.of(path).len() - self.links_to(path).len())
    }

    /// Whether what was read at `path` fits all that is listed for it. `None` if nothing speaks of it: only a
    /// manifest speaks of a link itself.
    pub fn fits(&self, path: &RecordedPath, observed: &Observed) -> Option<bool> {
        let is_link = observed.record.kind == Kind::Link;
        let sums = if is_link { &[] } else { self.split(path).0 };
        let entries = self.entries.get(path).map_or(&[][..], Vec::as_slice);
        let has_tag = |&index: &EntryIndex| {
            self.manifest.as_ref().zip(observed.second.as_ref()).is_some_and(|(manifest, content)| {
                let entry = manifest.list().get(index);
                let tag = manifest.tagger().tag(entry.kind() as u8, content, entry.path().as_bytes());
                (entry.kind() == Kind::Link) == is_link && tag == entry.record().tag
            })
        };
        (!sums.is_empty() || !entries.is_empty()).then(|| {
            (is_link || self.sizes.get(path).is_none_or(|&size| size == observed.record.size))
                && sums.iter().all(|sum| sum.is_among(&observed.sums))
                && entries.iter().all(has_tag)
        })
    }

    fn judge_itself(&self, path: &RecordedPath, observed: &Observed, cursor: &mut Cursor) -> Judgement {
        match (self.fits(path, observed), observed.record.kind) {
            (Some(false), _) => Judgement::Changed,
            (_, Kind::Link) if self.sums.contains_key(path) => {
                match cursor.look(path, Follow::Yes).map(|seen| seen.stat.file_type) {
                    Ok(FileType::Link) => Judgement::Gone,
                    Ok(FileType::Directory) => Judgement::Changed,
                    _ => Judgement::Link,
                }
            }
            (Some(true), _) => Judgement::Vouched,
            (None, Kind::File | Kind::Stream) => Judgement::Unlisted,
            (None, _) => Judgement::Irrelevant,
        }
    }
}

impl Expectations for Claims {
    fn of(&self, path: &RecordedPath) -> &[ListedSum] {
        self.sums.get(path).map_or(&[], Vec::as_slice)
    }

    fn hashes(&self) -> &[ListedHash] {
        &self.hashes
    }
}
