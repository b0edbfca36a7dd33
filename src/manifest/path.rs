//! Paths as a manifest records them: bytes, with `/` between names, and no `.` but the whole path.

use std::cmp::Ordering;

pub(crate) const CURRENT: &[u8] = b".";
pub(crate) const ROOT: &[u8] = b"/";

/// Drops `.` names and doubled and trailing slashes. `..` stays, since it may cross a link.
pub(crate) fn normalize(typed: &[u8]) -> Vec<u8> {
    let mut path = Vec::with_capacity(typed.len());
    path.extend_from_slice(if typed.starts_with(ROOT) { ROOT } else { CURRENT });
    for name in typed.split(|&byte| byte == b'/').filter(|name| !matches!(*name, b"" | b".")) {
        push(&mut path, name);
    }
    path
}

pub(super) fn is_normal(path: &[u8]) -> bool {
    let names = path.strip_prefix(ROOT).unwrap_or(path);
    let good_names = || names.split(|&byte| byte == b'/').all(|name| !matches!(name, b"" | b"."));
    path == CURRENT || path == ROOT || good_names() && memchr::memchr(0, path).is_none()
}

fn push(path: &mut Vec<u8>, name: &[u8]) {
    match &path[..] {
        CURRENT => path.clear(),
        ROOT => {}
        _ => path.push(b'/'),
    }
    path.extend_from_slice(name);
}

pub(crate) fn join(directory: &[u8], name: &[u8]) -> Vec<u8> {
    let mut path = Vec::with_capacity(directory.len() + 1 + name.len());
    path.extend_from_slice(directory);
    push(&mut path, name);
    path
}

/// The directory and the last name, or `None` for `.` and `/`.
pub(crate) fn split(path: &[u8]) -> Option<(&[u8], &[u8])> {
    match memchr::memrchr(b'/', path) {
        _ if path == CURRENT || path == ROOT => None,
        None => Some((CURRENT, path)),
        Some(at) => Some((&path[..at.max(1)], &path[at + 1..])),
    }
}

/// The directory whose listing shows `path`, if one does.
pub(crate) fn parent(path: &[u8]) -> Option<&[u8]> {
    split(path).filter(|(_, name)| *name != b"..").map(|(directory, _)| directory)
}

/// The directories whose listings lead to `path`, the nearest first.
pub(crate) fn ancestors(path: &[u8]) -> impl Iterator<Item = &[u8]> {
    std::iter::successors(parent(path), |path| parent(path))
}

/// Whether the names of `path` start with those of `top`. All such paths are neighbours in order.
pub(crate) fn is_within(path: &[u8], top: &[u8]) -> bool {
    top == CURRENT
        || path.strip_prefix(top).is_some_and(|rest| top == ROOT || matches!(rest, [] | [b'/', ..]))
}

/// Whether `path`, which [`is_within`] `top`, climbs out of it with `..`.
pub(crate) fn climbs_out(path: &[u8], top: &[u8]) -> bool {
    let below = if top == CURRENT { path } else { &path[top.len()..] };
    let mut names = below.split(|&byte| byte == b'/').filter(|name| !name.is_empty());
    names
        .try_fold(0usize, |depth, name| if name == b".." { depth.checked_sub(1) } else { Some(depth + 1) })
        .is_none()
}

/// The order of a manifest: by lists of names, which is by bytes with `/` as the lowest.
pub(crate) fn compare(a: &[u8], b: &[u8]) -> Ordering {
    let [a, b] = [a, b].map(|path| if path == CURRENT { b"" } else { path });
    let words = a.as_chunks::<8>().0.iter().zip(b.as_chunks::<8>().0).take_while(|(a, b)| a == b).count();
    let rank = |&byte: &u8| if byte == b'/' { 0 } else { byte };
    a[8 * words..].iter().map(rank).cmp(b[8 * words..].iter().map(rank))
}

/// Paths in order, each once.
#[derive(Default)]
pub(crate) struct Set(Vec<Vec<u8>>);

impl Set {
    pub fn new(mut paths: Vec<Vec<u8>>) -> Self {
        paths.sort_by(|a, b| compare(a, b));
        paths.dedup();
        Self(paths)
    }

    pub fn contains(&self, path: &[u8]) -> bool {
        self.first_from(path) == Some(path)
    }

    /// Whether `path` is one of these, or leads to one.
    pub fn passes_through(&self, path: &[u8]) -> bool {
        self.first_from(path).is_some_and(|first| is_within(first, path))
    }

    fn first_from(&self, path: &[u8]) -> Option<&[u8]> {
        self.0.get(self.0.partition_point(|other| compare(other, path).is_lt())).map(Vec::as_slice)
    }
}

impl std::ops::Deref for Set {
    type Target = [Vec<u8>];

    fn deref(&self) -> &Self::Target {
        &self.0
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn paths_are_recorded_without_dots_or_spare_slashes() {
        for (typed, recorded) in
            [("./", "."), ("./a//b/./", "a/b"), ("//", "/"), ("/./a", "/a"), ("a/../b", "a/../b")]
        {
            assert_eq!(normalize(typed.as_bytes()), recorded.as_bytes());
            assert!(is_normal(recorded.as_bytes()));
            assert_eq!(is_normal(typed.as_bytes()), typed == recorded);
        }
    }

    #[test]
    fn paths_are_sorted_by_their_names() {
        let sorted = [
            ".",
            "/",
            "/a",
            "/a/b",
            "\x01",
            "-",
            "..",
            ".a",
            "a",
            "a/b",
            "a\x01",
            "a.txt",
            "long name/z",
            "long name z",
        ];
        for (i, a) in sorted.iter().enumerate() {
            for (j, b) in sorted.iter().enumerate() {
                assert_eq!(compare(a.as_bytes(), b.as_bytes()), i.cmp(&j), "{a} and {b}");
            }
        }
    }

    #[test]
    fn no_listing_shows_dot_dot() {
        assert_eq!(ancestors(b"/a/b").collect::<Vec<_>>(), [&b"/a"[..], b"/"]);
        assert_eq!(ancestors(b"a/../b").collect::<Vec<_>>(), [b"a/.."]);
    }
}
