//! Paths as a manifest records them.

mod set;

use std::borrow::Borrow;
use std::cmp::Ordering;
use std::fmt;
use std::ops::Deref;

use ref_cast::{RefCastCustom, ref_cast_custom};
pub(crate) use set::PathSet;
use smallvec::SmallVec;

use crate::text::escape;

/// A normalised path: bytes with `/` between names, and no `.` unless that is the whole path.
///
/// Paths are ordered as in a manifest, and displayed with its escapes.
#[derive(PartialEq, Eq, Hash, RefCastCustom)]
#[repr(transparent)]
pub(crate) struct RecordedPath([u8]);

/// An owned [`RecordedPath`]. One of the usual length allocates nothing.
#[derive(PartialEq, Eq, Hash)]
pub(crate) struct RecordedPathBuf(SmallVec<[u8; 96]>);

impl RecordedPath {
    pub const CURRENT: &Self = Self::from_normal(b".");
    pub const ROOT: &Self = Self::from_normal(b"/");

    /// Wraps bytes that are known to be normalised.
    #[ref_cast_custom]
    pub(super) const fn from_normal(bytes: &[u8]) -> &Self;

    pub(super) fn is_normal(bytes: &[u8]) -> bool {
        let names = bytes.strip_prefix(b"/").unwrap_or(bytes);
        let good_names = || names.split(|&byte| byte == b'/').all(|name| !matches!(name, b"" | b"."));
        // Nearly every path has no name that starts with a dot or is empty, and this loop takes many bytes at once.
        let has_suspect = (names.iter().zip(names.get(1..).unwrap_or_default()))
            .fold(false, |any, (&byte, &next)| any | (byte == b'/') & ((next == b'/') | (next == b'.')));
        let is_usual = !has_suspect && !matches!(names, [] | [b'.' | b'/', ..] | [.., b'/']);
        matches!(bytes, b"." | b"/") || (is_usual || good_names()) && memchr::memchr(0, bytes).is_none()
    }

    pub fn as_bytes(&self) -> &[u8] {
        &self.0
    }

    pub fn is_absolute(&self) -> bool {
        self.0.starts_with(b"/")
    }

    /// Whether this is the `.brwsum` at the top, or lies in it.
    pub fn is_in_dot_brwsum(&self) -> bool {
        self.is_within(Self::from_normal(b".brwsum"))
    }

    /// The path of `name` in this directory.
    pub fn join(&self, name: &[u8]) -> RecordedPathBuf {
        let mut path = RecordedPathBuf(SmallVec::with_capacity(self.0.len() + 1 + name.len()));
        path.0.extend_from_slice(&self.0);
        path.push(name);
        path
    }

    /// This path with `new` in the place of `old`, which is the path itself or one of its ancestors.
    pub fn with_prefix(&self, old: &Self, new: &Self) -> RecordedPathBuf {
        let rest = if old == Self::CURRENT { &self.0 } else { &self.0[old.0.len()..] };
        if self == old { new.to_owned() } else { new.join(rest.strip_prefix(b"/").unwrap_or(rest)) }
    }

    /// The directory and the last name, or `None` for `.` and `/`.
    pub fn split(&self) -> Option<(&Self, &[u8])> {
        match memchr::memrchr(b'/', &self.0) {
            _ if self == Self::CURRENT || self == Self::ROOT => None,
            None => Some((Self::CURRENT, &self.0)),
            Some(at) => Some((Self::from_normal(&self.0[..at.max(1)]), &self.0[at + 1..])),
        }
    }

    /// What follows the last slash.
    pub fn name(&self) -> &[u8] {
        &self.0[memchr::memrchr(b'/', &self.0).map_or(0, |slash| slash + 1)..]
    }

    /// The directory whose listing shows this path. No listing shows `..`.
    pub fn parent(&self) -> Option<&Self> {
        self.split().filter(|(_, name)| *name != b"..").map(|(directory, _)| directory)
    }

    /// The [parent](Self::parent), its parent, and so on.
    pub fn ancestors(&self) -> impl Iterator<Item = &Self> {
        std::iter::successors(self.parent(), |path| path.parent())
    }

    /// This path, and then its [ancestors](Self::ancestors).
    pub fn self_and_ancestors(&self) -> impl Iterator<Item = &Self> {
        std::iter::once(self).chain(self.ancestors())
    }

    /// The names in this path, whether or not it is absolute. `.` and `/` have none.
    pub fn names(&self) -> impl DoubleEndedIterator<Item = &[u8]> {
        names_in(&self.0)
    }

    /// Extends the prefix of `len` bytes by one name. `len` is zero, or the length of a prefix.
    pub fn next_prefix(&self, len: usize) -> &Self {
        if len == 0 && self.is_absolute() {
            return Self::ROOT;
        }
        let end = memchr::memchr(b'/', &self.0[len + 1..]).map_or(self.0.len(), |at| len + 1 + at);
        Self::from_normal(&self.0[..end])
    }

    /// The length in bytes of the longest common prefix of whole names.
    pub fn common_prefix_len(&self, other: &Self) -> usize {
        let (a, b) = (&self.0, &other.0);
        let same = common_len(a, b);
        let ends_name = |bytes: &[u8]| matches!(bytes.get(same), None | Some(b'/'));
        match ends_name(a) && ends_name(b) {
            true => same,
            false => memchr::memrchr(b'/', &a[..same]).map_or(0, |slash| slash.max(1)),
        }
    }

    /// Whether this is `top` or lies below it, going by names alone. Such paths are adjacent in order.
    pub fn is_within(&self, top: &Self) -> bool {
        let at_a_name = |rest: &[u8]| top == Self::ROOT || matches!(rest, [] | [b'/', ..]);
        top == Self::CURRENT || self.0.strip_prefix(&top.0).is_some_and(at_a_name)
    }

    /// Whether this path, which [is within](Self::is_within) `top`, climbs out of it with `..`.
    pub fn climbs_out_of(&self, top: &Self) -> bool {
        let below = if top == Self::CURRENT { &self.0 } else { &self.0[top.0.len()..] };
        let step = |depth: usize, name| if name == b".." { depth.checked_sub(1) } else { Some(depth + 1) };
        below.split(|&byte| byte == b'/').filter(|name| !name.is_empty()).try_fold(0, step).is_none()
    }
}

/// How many bytes are the same at the start of both.
pub(super) fn common_len(a: &[u8], b: &[u8]) -> usize {
    let words = a.as_chunks::<8>().0.iter().zip(b.as_chunks::<8>().0).take_while(|(a, b)| a == b).count();
    8 * words + a[8 * words..].iter().zip(&b[8 * words..]).take_while(|(a, b)| a == b).count()
}

fn names_in(path: &[u8]) -> impl DoubleEndedIterator<Item = &[u8]> {
    path.split(|&byte| byte == b'/').filter(|name| !matches!(*name, b"" | b"."))
}

/// Compares name by name: that is, byte by byte, with `/` as the lowest.
impl Ord for RecordedPath {
    fn cmp(&self, other: &Self) -> Ordering {
        let [a, b] = [self, other].map(|path| if path == Self::CURRENT { b"" } else { &path.0 });
        let same = common_len(a, b);
        let rank = |path: &[u8]| path.get(same).map(|&byte| if byte == b'/' { 0 } else { byte });
        rank(a).cmp(&rank(b))
    }
}

impl PartialOrd for RecordedPath {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl fmt::Display for RecordedPath {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&escape(&self.0))
    }
}

impl fmt::Debug for RecordedPath {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "`{self}`")
    }
}

impl RecordedPathBuf {
    /// Drops `.` names and doubled and trailing slashes. `..` stays, since it may cross a link.
    pub fn normalize(typed: &[u8]) -> Self {
        let mut path = Self(SmallVec::with_capacity(typed.len()));
        path.0.push(if typed.starts_with(b"/") { b'/' } else { b'.' });
        for name in names_in(typed) {
            path.push(name);
        }
        path
    }

    /// Joins the two pieces of a path that is known to be normalised.
    #[inline]
    pub(super) fn from_pieces(start: &[u8], rest: &[u8]) -> Self {
        let mut path = Self(SmallVec::from_elem(0, start.len() + rest.len()));
        let (first, second) = path.0.split_at_mut(start.len());
        first.copy_from_slice(start);
        second.copy_from_slice(rest);
        path
    }

    /// Like [`RecordedPath::join`], in place.
    pub fn push(&mut self, name: &[u8]) {
        match &self.0[..] {
            b"." => self.0.clear(),
            b"/" => {}
            _ => self.0.push(b'/'),
        }
        self.0.extend_from_slice(name);
    }
}

/// A derived one would copy byte by byte.
impl Clone for RecordedPathBuf {
    fn clone(&self) -> Self {
        (**self).to_owned()
    }
}

impl Ord for RecordedPathBuf {
    fn cmp(&self, other: &Self) -> Ordering {
        (**self).cmp(other)
    }
}

impl PartialOrd for RecordedPathBuf {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl Deref for RecordedPathBuf {
    type Target = RecordedPath;

    fn deref(&self) -> &RecordedPath {
        RecordedPath::from_normal(&self.0)
    }
}

impl Borrow<RecordedPath> for RecordedPathBuf {
    fn borrow(&self) -> &RecordedPath {
        self
    }
}

impl ToOwned for RecordedPath {
    type Owned = RecordedPathBuf;

    fn to_owned(&self) -> RecordedPathBuf {
        RecordedPathBuf(SmallVec::from_slice(&self.0))
    }
}

impl fmt::Display for RecordedPathBuf {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        (**self).fmt(f)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn path(text: &str) -> &RecordedPath {
        RecordedPath::from_normal(text.as_bytes())
    }

    #[test]
    fn paths_are_recorded_without_dots_or_spare_slashes() {
        for (typed, recorded) in [
            ("./", "."),
            ("a/", "a"),
            ("a//b", "a/b"),
            ("a/.", "a"),
            ("//a", "/a"),
            ("a/.b", "a/.b"),
            ("./a//b/./", "a/b"),
            ("//", "/"),
            ("/./a", "/a"),
            ("a/../b", "a/../b"),
        ] {
            assert_eq!(&*RecordedPathBuf::normalize(typed.as_bytes()), path(recorded));
            assert!(RecordedPath::is_normal(recorded.as_bytes()));
            assert_eq!(RecordedPath::is_normal(typed.as_bytes()), typed == recorded);
        }
    }

    #[test]
    fn paths_are_sorted_by_their_names() {
        let sorted = ".|/|/a|/a/b|\x01|-|..|.a|a|a/b|a\x01|a.txt|long name/z|long name z".split('|');
        for (i, a) in sorted.clone().enumerate() {
            for (j, b) in sorted.clone().enumerate() {
                assert_eq!(path(a).cmp(path(b)), i.cmp(&j), "{a} and {b}");
            }
        }
    }

    #[test]
    fn no_listing_shows_dot_dot() {
        assert_eq!(path("/a/b").ancestors().collect::<Vec<_>>(), [path("/a"), path("/")]);
        assert_eq!(path("a/../b").ancestors().collect::<Vec<_>>(), [path("a/..")]);
    }

    #[test]
    fn prefixes_end_at_whole_names() {
        assert_eq!([0, 1, 3].map(|len| path("/ab/c").next_prefix(len)), ["/", "/ab", "/ab/c"].map(path));
        assert_eq!([0, 1].map(|len| path("a/b").next_prefix(len)), ["a", "a/b"].map(path));
        for (a, b, common) in [
            ("a/b", "a/b/c", "a/b"),
            ("a/b", "a/bc", "a"),
            ("ab", "a", ""),
            ("/a", "/b", "/"),
            ("/", "/b", "/"),
            ("/", "/", "/"),
            ("/a", "a", ""),
        ] {
            assert_eq!(path(a).common_prefix_len(path(b)), common.len(), "{a} and {b}");
            assert_eq!(path(b).common_prefix_len(path(a)), common.len(), "{b} and {a}");
        }
    }
}
