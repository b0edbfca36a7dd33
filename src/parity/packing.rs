//! Shares out what has no parity among new groups of about equal size.

use std::ops::Range;

use super::Share;
use super::coverage::{Coverage, Stretches};
use super::group::{Group, ShortTag};
use crate::manifest::EntryIndex;

/// A smaller file counts for this much, which bounds the members of a group.
const LEAST_WEIGHT: u64 = 2048;

/// A member of a group that is yet to be encoded.
#[derive(Clone)]
pub(super) struct Stretch {
    pub entry: EntryIndex,
    pub range: Range<u64>,
    /// For a part of a file, once it has been read.
    pub tag: Option<ShortTag>,
}

impl Stretch {
    pub fn len(&self) -> u64 {
        self.range.end - self.range.start
    }

    pub fn weight(&self) -> u64 {
        LEAST_WEIGHT.max(self.len())
    }
}

impl Group {
    pub fn weight(&self) -> u64 {
        self.members.iter().map(|member| LEAST_WEIGHT.max(member.len())).sum()
    }
}

impl Coverage<'_> {
    /// All that no current group has, in the manifest's order. A part of a large file keeps its bounds and its tag
    /// from a stale group, so that the rest of that file need not be read.
    pub fn uncovered(&self, share: Share) -> Vec<Stretch> {
        let (mut all, mut taken) = (Vec::new(), Stretches::default());
        for (entry, member) in self.stale.iter().flat_map(|group| self.live_members(group)) {
            let is_kept = !member.is_whole()
                && member.len() <= share.largest_group()
                && self.covered.gaps(entry, &member.range).first() == Some(&member.range);
            if is_kept && taken.add(entry, &member.range) {
                all.push(Stretch {
                    entry: entry.index,
                    range: member.range.clone(),
                    tag: Some(member.stretch_tag),
                });
            }
        }
        for entry in self.files.all() {
            let gaps = self.covered.gaps(entry, &(0..entry.size()));
            let gaps = gaps.iter().flat_map(|gap| taken.gaps(entry, gap));
            all.extend(gaps.map(|range| Stretch { entry: entry.index, range, tag: None }));
        }
        all.sort_by_key(|stretch| (stretch.entry, stretch.range.start));
        all
    }
}

/// As many groups as can be full, and at least one unless there is nothing. Only a large file is cut.
pub(super) fn pack(stretches: Vec<Stretch>, share: Share) -> Vec<Vec<Stretch>> {
    let slack = share.full_group() / 16;
    let mut left = stretches.iter().map(Stretch::weight).fold(0, u64::saturating_add);
    let (mut groups, mut stretches) = (Vec::new(), stretches.into_iter().peekable());
    while stretches.peek().is_some() {
        let goal = left / ((left.saturating_add(slack)) / share.full_group()).max(1);
        let (mut group, mut weight) = (Vec::new(), 0);
        while let Some(next) = stretches.peek_mut().filter(|_| weight < goal) {
            let stretch = match goal - weight {
                room if next.tag.is_none() && next.weight() > room + slack => {
                    next.range.start += room;
                    Stretch { range: next.range.start - room..next.range.start, ..*next }
                }
                _ if weight + next.weight() > share.largest_group() => break,
                _ => stretches.next().expect("it was peeked at"),
            };
            weight += stretch.weight();
            group.push(stretch);
        }
        left = left.saturating_sub(weight).max(1);
        groups.push(group);
    }
    groups
}
