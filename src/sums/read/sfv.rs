//! Simple File Verification: `PATH CRC32`, with `;` before comments.

use super::{Malformed, SumList, hex_digest, is_comment, sum_of};
use crate::sums::{Sum, SumKind};

pub(super) fn read_line(number: u64, line: &[u8], list: &mut SumList) -> Result<(), Malformed> {
    match parse(line) {
        // A path may start with `#`, as in `#1 hit.mp3`.
        _ if matches!(line.trim_ascii_start(), [b';', ..] | [b'#', b' ', ..]) => {}
        Some((path, sum)) => list.push(number, path.to_vec(), sum.into(), None),
        None if is_comment(line) => {}
        None => return Err("it is not a path and 8 hex digits, as SFV has them".into()),
    }
    Ok(())
}

pub(super) fn parse(line: &[u8]) -> Option<(&[u8], Sum)> {
    let line = line.trim_ascii_end();
    let blank = memchr::memrchr2(b' ', b'\t', line)?;
    let sum = sum_of(SumKind::Crc32, hex_digest(&line[blank + 1..])?).ok()?;
    let path = &line[..blank];
    (!path.trim_ascii().is_empty()).then_some((path, sum))
}
