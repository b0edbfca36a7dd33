//! Pairs missing files with added ones that have their content.
//!
//! A tag covers its path, so equal files do not look equal and no table can match them. An added
//! file must be tried under each old path that it might have had. Trying all pairs would be
//! quadratic, so each gets a bounded number of tries, on the likeliest paths first.

use std::cmp::{Ordering, Reverse};
use std::collections::BTreeSet;

use crate::compare::mtime::{MtimeRule, Nanos};
use crate::manifest::{RecordedPath, RecordedPathBuf};

/// How many neighbours on each side a file is tried against, in one sort order.
const NEIGHBOURS: usize = 8;
/// The budget of each of the last two rounds: a number of tries for each unpaired file, plus a fixed number.
const TRIES_PER_FILE: usize = 16;
const FIXED_TRIES: usize = 1 << 20;
/// What each pair that is found by its mtime adds to that budget. Files that were written in one tick
/// of the clock share an mtime, and there can be hundreds.
const TRIES_EARNED: usize = 2048;

/// No partner.
const UNPAIRED: u32 = u32::MAX;

/// Files in the order of their paths. They stay packed where they are, and are known by their positions.
pub(crate) trait Files {
    fn len(&self) -> u32;
    fn size(&self, file: u32) -> u64;
    fn mtime(&self, file: u32) -> Option<Nanos>;
    fn path(&self, file: u32) -> RecordedPathBuf;
}

/// Pairs of positions for which `fits` holds, in the order of `old`, no position twice.
pub(in crate::compare) fn pair(
    old: &dyn Files,
    new: &dyn Files,
    mtimes: MtimeRule,
    fits: &dyn Fn(u32, u32) -> bool,
) -> impl Iterator<Item = (u32, u32)> + use<> {
    (0..).zip(search(old, new, mtimes, fits, false)).filter(|&(_, to)| to != UNPAIRED)
}

/// Tries `candidates` for each of the `wanted` files, until `fits` holds for the positions of a candidate and of
/// that file. One candidate may fit many.
pub(crate) fn find_each(
    wanted: &dyn Files,
    candidates: &dyn Files,
    mtimes: MtimeRule,
    fits: &dyn Fn(u32, u32) -> bool,
) {
    search(candidates, wanted, mtimes, fits, true);
}

fn search(
    old: &dyn Files,
    new: &dyn Files,
    mtimes: MtimeRule,
    fits: &dyn Fn(u32, u32) -> bool,
    reuses_old: bool,
) -> Vec<u32> {
    let partners = vec![UNPAIRED; old.len() as usize];
    let mut pairing = Pairing { old, new, fits, reuses_old, partners, waiting: (0..new.len()).collect() };
    let by_end =
        |a: &RecordedPath, b: &RecordedPath| a.as_bytes().iter().rev().cmp(b.as_bytes().iter().rev());
    // Names that stayed the same go first, so that a mere copy does not take a moved file's place.
    pairing.among_neighbours(by_end, |a, b| a.name() == b.name());
    pairing.among_neighbours(by_end, |a, b| a.name() != b.name());
    pairing.among_neighbours(|a, b| a.as_bytes().cmp(b.as_bytes()), |_, _| true);
    pairing.by_mtime(mtimes);
    pairing.in_sequence();
    pairing.partners
}

struct Pairing<'a> {
    old: &'a dyn Files,
    new: &'a dyn Files,
    fits: &'a dyn Fn(u32, u32) -> bool,
    /// An old file stays free for further new ones.
    reuses_old: bool,
    /// The new file that each old file is paired with.
    partners: Vec<u32>,
    /// The new files that have no partner.
    waiting: Vec<u32>,
}

impl Pairing<'_> {
    fn try_pair(&mut self, from: u32, to: u32) -> bool {
        let paired = self.partners[from as usize] == UNPAIRED
            && self.old.size(from) == self.new.size(to)
            && (self.fits)(from, to);
        if paired && !self.reuses_old {
            self.partners[from as usize] = to;
        }
        paired
    }

    fn unpaired(&self) -> Vec<u32> {
        (0..self.old.len())
            .filter(|&from| self.partners[from as usize] == UNPAIRED && !self.waiting.is_empty())
            .collect()
    }

    /// Tries each new file against the old ones nearest to it in `order`, the most alike first.
    fn among_neighbours(
        &mut self,
        order: fn(&RecordedPath, &RecordedPath) -> Ordering,
        admits: fn(&RecordedPath, &RecordedPath) -> bool,
    ) {
        let (old, new) = (self.old, self.new);
        let mut free = self.unpaired();
        free.sort_unstable_by(|&a, &b| {
            old.size(a).cmp(&old.size(b)).then_with(|| order(&old.path(a), &old.path(b)))
        });
        let mut waiting = std::mem::take(&mut self.waiting);
        let mut last = None;
        waiting.retain(|&to| {
            let (size, path) = (new.size(to), new.path(to));
            // In a renamed directory each pair follows the one before, and needs no search.
            if let Some((from, before)) = last
                && from + 1 < old.len()
                && is_next_in_directory([&old.path(from), &old.path(from + 1)], [&new.path(before), &path])
                && self.try_pair(from + 1, to)
            {
                last = Some((from + 1, to));
                return false;
            }
            let compare = |from| old.size(from).cmp(&size).then_with(|| order(&old.path(from), &path));
            let at = free.partition_point(|&from| compare(from).is_lt());
            let mut near = free[at.saturating_sub(NEIGHBOURS)..free.len().min(at + NEIGHBOURS)].to_vec();
            near.retain(|&from| admits(&old.path(from), &path));
            near.sort_by_cached_key(|&from| Reverse(likeness(&old.path(from), &path)));
            last = near.into_iter().find(|&from| self.try_pair(from, to)).map(|from| (from, to));
            last.is_none()
        });
        self.waiting = waiting;
    }

    /// Renaming keeps the mtime. So try the old files of the size whose mtime agrees, while the budget lasts.
    fn by_mtime(&mut self, rule: MtimeRule) {
        let (old, new) = (self.old, self.new);
        let key = |from: u32| Some((old.size(from), old.mtime(from)?, from));
        let mut free: BTreeSet<_> = self.unpaired().into_iter().filter_map(key).collect();
        let mut waiting = std::mem::take(&mut self.waiting);
        let mut spare = FIXED_TRIES + TRIES_PER_FILE * waiting.len();
        waiting.retain(|&to| {
            let (size, Some(mtime)) = (new.size(to), new.mtime(to).filter(|_| !free.is_empty())) else {
                return true;
            };
            let ranges = rule.agreeing(mtime).into_iter();
            let candidates = ranges
                .flat_map(|range| free.range((size, *range.start(), 0)..=(size, *range.end(), u32::MAX)));
            let mut tries = 0usize;
            let found = candidates
                .take(NEIGHBOURS + spare)
                .inspect(|_| tries += 1)
                .find(|&&(.., from)| self.try_pair(from, to))
                .copied();
            spare -= tries.saturating_sub(NEIGHBOURS);
            if let Some(found) = found {
                free.remove(&found);
                spare += TRIES_EARNED;
            }
            found.is_none()
        });
        self.waiting = waiting;
    }

    /// Renaming tends to keep the order of files. So go on from where the last pair was found,
    /// through all old files of the size, while the shared budget lasts.
    fn in_sequence(&mut self) {
        let (old, new) = (self.old, self.new);
        let mut free = self.unpaired();
        free.sort_by_key(|&from| old.size(from));
        let mut waiting = std::mem::take(&mut self.waiting);
        waiting.sort_by_key(|&to| new.size(to));
        let mut spare = FIXED_TRIES + TRIES_PER_FILE * waiting.len();
        for same_size in waiting.chunk_by(|&a, &b| new.size(a) == new.size(b)) {
            let size = new.size(same_size[0]);
            let free = &free[free.partition_point(|&from| old.size(from) < size)
                ..free.partition_point(|&from| old.size(from) <= size)];
            let mut next = 0;
            for &to in same_size {
                let allowed = free.len().min(NEIGHBOURS + spare);
                let found = (0..allowed).position(|step| self.try_pair(free[(next + step) % free.len()], to));
                spare -= found.unwrap_or(allowed).saturating_sub(NEIGHBOURS);
                next += found.map_or(0, |step| step + 1);
            }
        }
    }
}

/// Whether the second files have the same name, and each is in the directory of the file before it.
fn is_next_in_directory(old: [&RecordedPath; 2], new: [&RecordedPath; 2]) -> bool {
    let beside = |[first, second]: [&RecordedPath; 2]| first.parent() == second.parent();
    old[1].name() == new[1].name() && beside(old) && beside(new)
}

/// How many bytes two paths share at their two ends.
fn likeness(a: &RecordedPath, b: &RecordedPath) -> usize {
    let (a, b) = (a.as_bytes(), b.as_bytes());
    let same = |(a, b): &(&u8, &u8)| a == b;
    a.iter().zip(b).take_while(same).count() + a.iter().rev().zip(b.iter().rev()).take_while(same).count()
}

#[cfg(test)]
mod tests {
    use std::cell::Cell;

    use super::*;

    impl Files for Vec<(RecordedPathBuf, Option<Nanos>)> {
        fn len(&self) -> u32 {
            self[..].len() as u32
        }

        fn size(&self, _: u32) -> u64 {
            1
        }

        fn mtime(&self, file: u32) -> Option<Nanos> {
            self[file as usize].1
        }

        fn path(&self, file: u32) -> RecordedPathBuf {
            self[file as usize].0.clone()
        }
    }

    /// Renames `count` files of one size, and returns the number of right pairs and of tries.
    fn rename(
        count: usize,
        old: impl Fn(usize) -> String,
        new: impl Fn(usize) -> String,
        alike: bool,
    ) -> (usize, usize) {
        rename_with_mtimes(count, old, new, alike, |_| None)
    }

    fn rename_with_mtimes(
        count: usize,
        old: impl Fn(usize) -> String,
        new: impl Fn(usize) -> String,
        alike: bool,
        mtime: impl Fn(usize) -> Option<Nanos>,
    ) -> (usize, usize) {
        let sorted = |name: &dyn Fn(usize) -> String| {
            let mut files: Vec<_> = (0..count).map(|file| (name(file), file)).collect();
            files.sort();
            files
                .into_iter()
                .map(|(path, file)| ((RecordedPathBuf::normalize(path.as_bytes()), mtime(file)), file))
                .unzip()
        };
        let ((old, was), (new, is)): ((Vec<_>, Vec<_>), (Vec<_>, Vec<_>)) = (sorted(&old), sorted(&new));
        let (tries, is_right) = (Cell::new(0), |from: u32, to: u32| was[from as usize] == is[to as usize]);
        let pairs = pair(&old, &new, MtimeRule::default(), &|from, to| {
            tries.set(tries.get() + 1);
            alike || is_right(from, to)
        });
        (pairs.filter(|&(from, to)| is_right(from, to)).count(), tries.get())
    }

    fn scrambled(number: usize) -> String {
        blake3::hash(&number.to_le_bytes()).to_hex()[..12].to_owned()
    }

    #[test]
    fn a_renamed_directory_takes_one_try_a_file_even_if_all_are_equal() {
        for alike in [false, true] {
            assert_eq!(
                rename(100_000, |n| format!("old/{n}"), |n| format!("new/{n}"), alike),
                (100_000, 100_000)
            );
        }
    }

    #[test]
    fn new_endings_new_names_and_shuffled_directories_are_found() {
        let old = |n| format!("{:03}/{:03}.jpeg", n / 100, n % 100);
        assert_eq!(rename(20_000, old, |n| old(n).replace("jpeg", "jpg"), false).0, 20_000);
        assert_eq!(rename(20_000, old, |n| format!("x/{:06}-{}", n, scrambled(n)), false).0, 20_000);
        assert_eq!(
            rename(10_000, old, |n| format!("{}/{:03}.jpeg", scrambled(n / 100), n % 100), false).0,
            10_000
        );
        assert_eq!(rename(1_000, old, scrambled, false).0, 1_000);
    }

    #[test]
    fn unrelated_names_are_found_by_their_mtimes_even_if_hundreds_share_one() {
        let tick = |n: usize| Some(1 + (n / 300) as Nanos * 4_000_000);
        assert_eq!(rename_with_mtimes(50_000, |n| n.to_string(), scrambled, false, tick).0, 50_000);
    }

    #[test]
    fn one_candidate_serves_many_files_and_the_tries_stay_bounded() {
        let files = |name: fn(usize) -> String| {
            let mut files =
                Vec::from_iter((0..10_000).map(|n| (RecordedPathBuf::normalize(name(n).as_bytes()), None)));
            files.sort();
            files
        };
        let (wanted, candidates) = (files(|n| n.to_string()), files(scrambled));
        let (tries, found) = (Cell::new(0), Cell::new(0));
        find_each(&wanted, &candidates, MtimeRule::default(), &|from, to| {
            let fits = from == 5000 && to < 50;
            tries.set(tries.get() + 1);
            found.set(found.get() + usize::from(fits));
            fits
        });
        assert_eq!(found.get(), 50);
        assert!(tries.get() <= FIXED_TRIES + 10_000 * (5 * NEIGHBOURS + TRIES_PER_FILE + 1), "{tries:?}");
    }

    #[test]
    fn hopeless_searches_end_after_a_bounded_number_of_tries() {
        let (_, tries) = rename(50_000, |n| n.to_string(), scrambled, false);
        assert!(tries <= FIXED_TRIES + 50_000 * (5 * NEIGHBOURS + TRIES_PER_FILE + 1), "{tries}");
    }
}
