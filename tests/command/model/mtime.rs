//! What an mtime says about a file. A `window` is that of `--mtime-window`.

use std::time::Duration;

use super::disk::{Entry, Metadata};

const HOUR: Duration = Duration::from_secs(3600);

fn agree(a: Duration, b: Duration, window: Duration) -> bool {
    let is_rounded = |coarse: Duration, fine: Duration| {
        let mut grains = (2..=9).map(|power| 10u128.pow(power)).chain([2_000_000_000]);
        grains
            .any(|grain| coarse.as_nanos().is_multiple_of(grain) && coarse.abs_diff(fine).as_nanos() < grain)
    };
    let is_same = |a| a == b || is_rounded(a, b) || is_rounded(b, a);
    a.abs_diff(b) <= window || [a, a + HOUR, a - HOUR].into_iter().any(is_same)
}

/// Builds that fix their times use whole seconds.
pub fn is_precise(entry: &Entry) -> bool {
    entry.metadata.mtime.is_some_and(|mtime| mtime.subsec_nanos() != 0)
}

/// Other content, under an mtime which shows that nobody wrote it.
pub fn is_rot(old: &Entry, new: &Entry, window: Duration) -> bool {
    let (Some((good, bad)), Some((then, now))) =
        (old.file().zip(new.file()), old.metadata.mtime.zip(new.metadata.mtime))
    else {
        return false;
    };
    let flipped = bad.len() == good.len() && agree(then, now, window);
    let cut_short = bad.len() < good.len() && now == then && is_precise(old);
    good != bad && (flipped || cut_short)
}

pub fn holds(old: Metadata, new: Metadata, window: Duration) -> bool {
    old.mtime.zip(new.mtime).is_some_and(|(old, new)| old.abs_diff(new) <= window)
}

pub fn metadata_differs(old: Metadata, new: Metadata, window: Duration) -> bool {
    old != Metadata { mtime: if holds(old, new, window) { old.mtime } else { new.mtime }, ..new }
}
