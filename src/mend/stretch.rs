//! Lists of stretches, each in order and without overlaps.

use std::ops::Range;

use super::BLOCK;

/// Bytes of the file, and the version that they come from.
pub(super) type Stretch = (Range<u64>, usize);

/// Appends a stretch, or lengthens the last one.
pub(super) fn push(stretches: &mut Vec<Stretch>, (range, version): Stretch) {
    match stretches.last_mut() {
        Some((last, same)) if last.end == range.start && *same == version => last.end = range.end,
        _ => stretches.push((range, version)),
    }
}

/// What lies within `bounds`.
pub(super) fn clip(stretches: &[Stretch], bounds: Range<u64>) -> impl Iterator<Item = Stretch> {
    let Range { start, end } = bounds;
    let first = stretches.partition_point(|(range, _)| range.end <= start);
    let clipped = stretches[first..]
        .iter()
        .map(move |(range, version)| (range.start.max(start)..range.end.min(end), *version));
    clipped.take_while(|(range, _)| !range.is_empty())
}

/// `over`, and `under` in its gaps.
pub(crate) fn overlay(under: &[Stretch], over: &[Stretch]) -> Vec<Stretch> {
    let (mut all, mut done) = (Vec::new(), 0);
    for (range, version) in over {
        clip(under, done..range.start).for_each(|stretch| push(&mut all, stretch));
        push(&mut all, (range.clone(), *version));
        done = range.end;
    }
    clip(under, done..u64::MAX).for_each(|stretch| push(&mut all, stretch));
    all
}

/// `range`, cut where blocks start.
pub(super) fn blocks(range: Range<u64>) -> impl Iterator<Item = Range<u64>> {
    let block = BLOCK as u64;
    let indices = range.start / block..range.end.div_ceil(block);
    indices.map(move |index| range.start.max(index * block)..range.end.min((index + 1) * block))
}

/// `range`, cut every `len` bytes.
pub(super) fn chunks(range: Range<u64>, len: usize) -> impl Iterator<Item = Range<u64>> {
    range.clone().step_by(len).map(move |start| start..range.end.min(start.saturating_add(len as u64)))
}
