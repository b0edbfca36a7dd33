//! What the lists say of the tagged files, and whether it holds.

use std::collections::HashMap;

use crate::manifest::{Kind, RecordedPath, RecordedPathBuf};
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

    /// Has the read of `target` settle what is listed for a `link` to it. All other claims must be in by now.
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
        let (sums, links) = (self.of(&item.path), self.links.get(&item.path).map_or(&[][..], Vec::as_slice));
        let (own, of_links) = sums.split_at(sums.len() - links.len());
        let judge_link = |(&link, sum): (_, &ListedSum)| {
            (link, if sum.is_among(&observed.sums) { Judgement::Vouched } else { Judgement::Changed })
        };
        let itself = (item.index, self.judge_itself(&item.path, own, observed, cursor));
        std::iter::once(itself).chain(links.iter().zip(of_links).map(judge_link))
    }

    fn judge_itself(
        &self,
        path: &RecordedPath,
        expected: &[ListedSum],
        observed: &Observed,
        cursor: &mut Cursor,
    ) -> Judgement {
        match observed.record.kind {
            Kind::File | Kind::Stream if expected.is_empty() => Judgement::Unlisted,
            _ if expected.is_empty() => Judgement::Irrelevant,
            Kind::Link => match cursor.look(path, Follow::Yes).map(|seen| seen.stat.file_type) {
                Ok(FileType::Link) => Judgement::Gone,
                Ok(FileType::Directory) => Judgement::Changed,
                _ => Judgement::Link,
            },
            _ if self.sizes.get(path).is_some_and(|&size| size != observed.record.size) => Judgement::Changed,
            _ if expected.iter().all(|sum| sum.is_among(&observed.sums)) => Judgement::Vouched,
            _ => Judgement::Changed,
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
