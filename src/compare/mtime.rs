//! What an mtime says about a file, on clocks that are coarser than the one that recorded it.

use std::ops::RangeInclusive;
use std::time::Duration;

use crate::manifest::{List, Metadata, Record};
use crate::sys::Time;

/// Nanoseconds since 1970.
pub(crate) type Nanos = i128;

const SECOND: Nanos = 1_000_000_000;
const HOUR: Nanos = 3600 * SECOND;
/// The resolutions of file systems and archives, from NTFS to FAT. Each divides the next.
const GRAINS: [Nanos; 9] =
    [100, 1_000, 10_000, 100_000, 1_000_000, 10_000_000, 100_000_000, SECOND, 2 * SECOND];

pub(crate) fn nanos((seconds, nanos): Time) -> Nanos {
    Nanos::from(seconds) * SECOND + Nanos::from(nanos)
}

/// The recorded mtime, if it has a fraction of a second. Times that a build has fixed have none.
pub(super) fn precise_mtime(record: &Record) -> Option<Nanos> {
    record.metadata.time().filter(|&(_, fraction)| fraction != 0).map(nanos)
}

/// The rules for comparing mtimes in one run.
#[derive(Clone, Copy, Default)]
pub(crate) struct MtimeRule {
    /// Times that are at most this far apart count as equal.
    pub window: Duration,
}

impl MtimeRule {
    /// Whether the times count as equal.
    pub(super) fn are_equal(self, a: Time, b: Time) -> bool {
        nanos(a).abs_diff(nanos(b)) <= self.window.as_nanos()
    }

    /// The times that may be `time` on another clock, the nearest first. The ranges may overlap.
    pub(super) fn agreeing(self, time: Nanos) -> Vec<RangeInclusive<Nanos>> {
        let window = self.window.as_nanos() as Nanos;
        let mut ranges = vec![time..=time, time - window..=time + window];
        for time in [time, time - HOUR, time + HOUR] {
            let own_grains = GRAINS.partition_point(|grain| time % grain == 0);
            // This time may be the coarse one, or the other is this one rounded down or up.
            let slack = GRAINS[..own_grains].last().map_or(0, |grain| grain - 1);
            ranges.push(time - slack..=time + slack);
            for grain in &GRAINS[own_grains..] {
                let below = time - time.rem_euclid(*grain);
                ranges.extend([below..=below, below + grain..=below + grain]);
            }
        }
        ranges.dedup();
        ranges
    }

    fn agree(self, a: Time, b: Time) -> bool {
        self.agreeing(nanos(a)).iter().any(|range| range.contains(&nanos(b)))
    }

    /// True if a file with other content than `old`, an entry of `list`, shows no sign of a write.
    ///
    /// A build that gives all its files one time does shorten them under it. Damage never makes one longer.
    pub fn is_rot(self, list: &List, old: &Record, size: u64, mtime: Option<Time>) -> bool {
        let Some((old_time, mtime)) = old.metadata.time().zip(mtime) else { return false };
        size <= old.size
            && self.agree(old_time, mtime)
            && (size == old.size || list.fixed_time() != Some(old_time))
    }

    /// If nothing differs but mtimes that agree: a window in seconds that covers all such cases.
    pub(super) fn window_for(self, old: &Metadata, new: &Metadata) -> Option<u64> {
        let (a, b) = old.mtime.zip(new.mtime)?;
        let is_only_difference = !old.differs_from(&Metadata { mtime: None, ..*new });
        let is_shifted = (nanos(a) - nanos(b)).abs() > 2 * SECOND;
        (is_only_difference && self.agree(a, b)).then_some(if is_shifted { 3602 } else { 2 })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn agreement_is_as_the_manual_words_it() {
        let is_rounded = |coarse: Nanos, fine: Nanos| {
            GRAINS.iter().any(|grain| coarse % grain == 0 && (coarse - fine).abs() < *grain)
        };
        let fractions = [0, 1, 99, 100, 101, 123_456_700, 123_456_789, 123_457_000, 130_000_000, 999_999_999];
        let seconds = [-3601, -2, -1, 0, 1, 2, 3, 4, 3599, 3600, 3601, 3602, 7200];
        let times = seconds.map(|second| fractions.map(|fraction| (second, fraction))).concat();
        for (&a, &b) in times.iter().flat_map(|a| times.iter().map(move |b| (a, b))) {
            let shifted = [0, HOUR, -HOUR].map(|shift| (nanos(a) + shift, nanos(b)));
            let expected = shifted.iter().any(|&(a, b)| a == b || is_rounded(a, b) || is_rounded(b, a));
            assert_eq!(MtimeRule::default().agree(a, b), expected, "{a:?} and {b:?}");
        }
    }

    #[test]
    fn the_extremes_do_not_overflow() {
        let (first, last) = ((i64::MIN, 0), (i64::MAX, 999_999_999));
        assert!(!MtimeRule::default().agree(first, last));
        assert!(MtimeRule { window: Duration::MAX }.agree(last, first));
    }
}
