//! What the lists say of the tagged files, and whether it holds.

use std::collections::HashMap;

use crate::manifest::{Kind, RecordedPath, RecordedPathBuf};
use crate::sums::{Listed, Sum, SumKind};
use crate::sys::Follow;
use crate::tree::{Cursor, Expectations, Observed};

#[derive(Default)]
pub(in crate::ops::tag) struct Claims {
    /// At most one sum of each kind for a path.
    sums: HashMap<RecordedPathBuf, Vec<Sum>>,
    sizes: HashMap<RecordedPathBuf, u64>,
    kinds: Vec<SumKind>,
}

/// How one item compares with the lists.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::ops::tag) enum Judgement {
    /// It is not listed, and is not a file.
    Irrelevant,
    Unlisted,
    Vouched,
    /// It is recorded as a link. The list speaks of the file behind that, which was not read.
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
        if !self.kinds.contains(&sum.kind) {
            self.kinds.push(sum.kind);
        }
        let sums = self.sums.entry(path).or_default();
        if let Some(earlier) = sums.iter().find(|earlier| earlier.kind == sum.kind) {
            return earlier == sum;
        }
        sums.reserve_exact(1);
        sums.push(sum.clone());
        true
    }

    pub fn judge(&self, path: &RecordedPath, observed: &Observed, cursor: &mut Cursor) -> Judgement {
        let (expected, kind) = (self.of(path), observed.record.kind);
        match kind {
            Kind::File | Kind::Stream if expected.is_empty() => Judgement::Unlisted,
            _ if expected.is_empty() => Judgement::Irrelevant,
            Kind::Link if cursor.look(path, Follow::Yes).is_ok_and(|seen| !seen.followed) => Judgement::Gone,
            Kind::Link => Judgement::Link,
            _ if self.sizes.get(path).is_some_and(|&size| size != observed.record.size) => Judgement::Changed,
            _ if expected.iter().all(|sum| observed.sums.contains(sum)) => Judgement::Vouched,
            _ => Judgement::Changed,
        }
    }
}

impl Expectations for Claims {
    fn of(&self, path: &RecordedPath) -> &[Sum] {
        self.sums.get(path).map_or(&[], Vec::as_slice)
    }

    fn kinds(&self) -> &[SumKind] {
        &self.kinds
    }
}
