//! Ambiguous spellings of paths in a list.
//!
//! Each is resolved once for the whole list, by the files that exist. Line by line, one file could
//! stand in for another that is missing.

use std::borrow::Cow;

/// A way in which some writers spell paths, while others mean the same bytes literally.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Quirk {
    /// `\` separates names, as on Windows.
    Backslashes,
    /// Blanks around a path are not part of it.
    Padding,
    /// The `U` before each path is the mark of `shasum -U`.
    TextMark,
    /// In a bag, `%0A` and `%0D` are LF and CR.
    EscapedLineEnds,
    /// In a bag, `%25` is `%`.
    EscapedPercent,
    /// Quotes around a path are not part of it. cksfv means them literally.
    Quotes,
    /// The `file ` before each path is a word of an older certutil.
    FileWord,
}

/// One way to read the paths of a list: the set of quirks that they are taken to have.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Spelling(u8);

impl Spelling {
    /// The quirks by which a path in a bag can gain a `..` or a leading slash.
    pub(super) const LOOSEST_IN_A_BAG: Self =
        Self(1 << Quirk::Backslashes as u8 | 1 << Quirk::Padding as u8 | 1 << Quirk::Quotes as u8);

    /// Each choice among these quirks, starting with none.
    pub(super) fn subsets(self) -> impl Iterator<Item = Self> {
        (0..=self.0).filter(move |bits| bits & !self.0 == 0).map(Self)
    }

    pub(super) fn remove(&mut self, quirk: Quirk) {
        self.0 &= !(1 << quirk as u8);
    }

    pub(super) fn insert(&mut self, quirk: Quirk) {
        self.0 |= 1 << quirk as u8;
    }

    pub fn has(self, quirk: Quirk) -> bool {
        self.0 & 1 << quirk as u8 != 0
    }

    /// The path that `listed` stands for.
    pub fn path(self, mut listed: &[u8]) -> Cow<'_, [u8]> {
        if self == Self::default() {
            return listed.into();
        }
        if self.has(Quirk::TextMark) {
            listed = listed.strip_prefix(b"U").unwrap_or(listed);
        }
        if self.has(Quirk::FileWord) {
            listed = listed.strip_prefix(b"file ").unwrap_or(listed);
        }
        if self.has(Quirk::Quotes)
            && let [b'"', quoted @ .., b'"'] = listed.trim_ascii()
        {
            listed = quoted;
        }
        if self.has(Quirk::Padding) {
            listed = listed.trim_ascii();
        }
        let mut path = Vec::with_capacity(listed.len());
        loop {
            let byte;
            (byte, listed) = match listed {
                [] => return path.into(),
                [b'\\', rest @ ..] if self.has(Quirk::Backslashes) => (b'/', rest),
                [b'%', b'0', b'A' | b'a', rest @ ..] if self.has(Quirk::EscapedLineEnds) => (b'\n', rest),
                [b'%', b'0', b'D' | b'd', rest @ ..] if self.has(Quirk::EscapedLineEnds) => (b'\r', rest),
                [b'%', b'2', b'5', rest @ ..] if self.has(Quirk::EscapedPercent) => (b'%', rest),
                [byte, rest @ ..] => (*byte, rest),
            };
            path.push(byte);
        }
    }
}
