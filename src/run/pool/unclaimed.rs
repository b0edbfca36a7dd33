//! The items of a job that no thread has claimed.

use std::collections::BTreeMap;
use std::ops::Range;

/// The most items that a thread claims at once.
const MAX_BATCH: usize = 64;

pub(super) struct Unclaimed {
    /// From start to end.
    ranges: BTreeMap<usize, usize>,
    count: usize,
}

impl Unclaimed {
    pub fn new(count: usize) -> Self {
        let mut all = Self { ranges: BTreeMap::new(), count: 0 };
        all.give_back(0..count);
        all
    }

    pub fn is_empty(&self) -> bool {
        self.count == 0
    }

    /// Claims the first items, so that a single thread goes through all in order. Batches shrink towards the
    /// end, so that the `threads` finish together.
    ///
    /// A share may look up only one name at a time in each directory. So if batches are small, threads that are
    /// to `spread` go on from their `last_end`, or else from the middle of the longest range.
    pub fn claim(&mut self, last_end: usize, threads: usize, spread: bool) -> Range<usize> {
        let size = (self.count / (4 * threads)).clamp(1, MAX_BATCH);
        let start = if !spread || size == MAX_BATCH {
            self.ranges.keys().next().copied()
        } else if self.ranges.contains_key(&last_end) {
            Some(last_end)
        } else {
            self.ranges
                .iter()
                .max_by_key(|&(start, end)| end - start)
                .map(|(start, end)| start.midpoint(*end))
        };
        start.map_or(0..0, |start| self.take(start, size))
    }

    /// Claims up to `most` neighbours from `first` on. There are none if `first` is claimed already.
    pub fn take(&mut self, first: usize, most: usize) -> Range<usize> {
        let around = self.ranges.range(..=first).next_back().filter(|&(_, &end)| first < end);
        let Some((&start, &end)) = around else { return 0..0 };
        let taken = first..end.min(first + most);
        self.ranges.remove(&start);
        self.count -= end - start;
        self.give_back(start..taken.start);
        self.give_back(taken.end..end);
        taken
    }

    pub fn give_back(&mut self, range: Range<usize>) {
        if !range.is_empty() {
            self.count += range.len();
            self.ranges.insert(range.start, range.end);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The claims of 16 threads that take turns, until nothing is left.
    fn claims(count: usize, spread: bool) -> Vec<Range<usize>> {
        let (mut unclaimed, mut claims) = (Unclaimed::new(count), Vec::<Range<usize>>::new());
        while !unclaimed.is_empty() {
            let last_end = claims.iter().rev().nth(15).map_or(0, |claim| claim.end);
            claims.push(unclaimed.claim(last_end, 16, spread));
        }
        claims
    }

    #[test]
    fn claims_are_in_order_and_end_with_single_items() {
        let claims = claims(10_000, false);
        assert!(claims.iter().rev().take(16).all(|claim| claim.len() == 1));
        assert!(claims.into_iter().flatten().eq(0..10_000));
    }

    #[test]
    fn threads_that_spread_keep_apart_and_claim_each_item_once() {
        let mut claims = claims(1600, true);
        for round in claims.chunks(16).take(3) {
            let mut directories: Vec<_> = round.iter().map(|claim| claim.start / 100).collect();
            directories.sort_unstable();
            directories.dedup();
            assert!(directories.len() >= 12, "{round:?}");
        }
        claims.sort_by_key(|claim| claim.start);
        assert!(claims.into_iter().flatten().eq(0..1600));
    }

    #[test]
    fn a_long_job_is_not_spread_since_early_results_take_memory() {
        assert!(claims(100_000, true).into_iter().flatten().take(90_000).eq(0..90_000));
    }
}
