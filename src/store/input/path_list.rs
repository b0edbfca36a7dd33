//! Lists of paths, as `find` prints them and editors save them.

use std::io::Read;
use std::path::PathBuf;

use super::list_text::read_text;
use crate::error::{Error, Hint, Result};
use crate::manifest::MAX_LINE;
use crate::sys;
use crate::text::{Charset, lines};

const MAX_BYTES: usize = 1 << 30;
/// Empty ones count too.
const MAX_PATHS: usize = 50_000_000;

/// What ends each path in a list.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Separator {
    /// LF, CRLF or CR. The list may have a byte-order mark, and with one may be UTF-16.
    LineEnd,
    /// A zero byte, as from `find -print0`.
    Zero,
}

/// Reads a list of paths, and skips empty lines. It may have 50 million lines and 1 GiB.
///
/// An empty list is an error, since to most operations no paths would mean all.
pub fn read_path_list(source: impl Read, separator: Separator) -> Result<Vec<PathBuf>> {
    let (mut counter, charset) =
        (PathCounter::default(), (separator == Separator::LineEnd).then_some(Charset::UTF_8));
    let text = read_text(source, charset, |piece, len| counter.add(piece, len, separator))?;
    let is_path = |name: &&[u8]| !name.is_empty();
    let paths: Option<Vec<_>> = match separator {
        Separator::Zero => text.split(|&byte| byte == 0).filter(is_path).map(sys::path_from).collect(),
        Separator::LineEnd => lines(&text).filter(is_path).map(sys::path_from).collect(),
    };
    match paths {
        None => Err(Error::usage("a path in the list is not UTF-8")),
        Some(paths) if paths.is_empty() => {
            Err(Error::usage("the list of paths is empty, so nothing was checked or written"))
        }
        Some(paths) => Ok(paths),
    }
}

/// How far a list has got towards its limits.
#[derive(Default)]
struct PathCounter {
    /// How often each of the two bytes that can end a path has come.
    ends: [usize; 2],
    /// The length of the path that has not ended yet.
    last_len: usize,
}

impl PathCounter {
    /// Counts the next `piece` of the list, which now has `len` bytes. Fails past a limit, or at a stray zero byte.
    fn add(&mut self, piece: &[u8], len: usize, separator: Separator) -> Result<()> {
        if separator == Separator::LineEnd && piece.contains(&0) {
            return Err(Error::usage("the list has zero bytes in it").with_hint(Hint::ZeroTerminatedList));
        }
        let ends = if separator == Separator::Zero { [0, 0] } else { [b'\n', b'\r'] };
        for (count, end) in self.ends.iter_mut().zip(ends) {
            *count += memchr::memchr_iter(end, piece).count();
        }
        let last_end = memchr::memrchr2(ends[0], ends[1], piece);
        self.last_len = last_end.map_or(self.last_len + piece.len(), |at| piece.len() - at - 1);
        let limits = [
            (self.last_len > MAX_LINE, "256 KiB for a path"),
            (self.ends.iter().any(|&count| count > MAX_PATHS), "50 million paths"),
            (len > MAX_BYTES, "1 GiB"),
        ];
        match limits.into_iter().find(|&(is_passed, _)| is_passed) {
            Some((_, limit)) => {
                Err(Error::usage(format_args!("this list of paths passes the limit of {limit}")))
            }
            None => Ok(()),
        }
    }
}
