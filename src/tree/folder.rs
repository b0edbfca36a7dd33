//! Lists one directory, less what a manifest keeps out.

use super::{Cursor, Fault};
use crate::manifest::{Excludes, Header, Match, path};
use crate::store::Place;
use crate::sys::{FileId, FileType, Follow, Stat};

/// What a walk leaves out.
#[derive(Clone, Copy)]
pub(crate) struct Rules<'a> {
    pub header: &'a Header,
    pub excludes: &'a Excludes,
    /// The manifest's own name.
    pub own: Option<&'a Place>,
}

/// Names in order, packed in one buffer.
#[derive(Default)]
pub(crate) struct Names {
    bytes: Vec<u8>,
    items: Vec<Name>,
}

struct Name {
    start: usize,
    len: u32,
    file_type: Option<FileType>,
}

impl Names {
    pub(super) fn push(&mut self, name: &[u8], file_type: Option<FileType>) {
        self.items.push(Name { start: self.bytes.len(), len: name.len() as u32, file_type });
        self.bytes.extend_from_slice(name);
    }

    pub fn len(&self) -> usize {
        self.items.len()
    }

    /// A name, and its type if the listing told.
    pub fn get(&self, index: usize) -> (&[u8], Option<FileType>) {
        (self.items[index].of(&self.bytes), self.items[index].file_type)
    }

    pub(super) fn retain(&mut self, mut keep: impl FnMut(&[u8], Option<FileType>) -> bool) {
        self.items.retain(|item| keep(item.of(&self.bytes), item.file_type));
    }
}

impl Name {
    fn of<'b>(&self, bytes: &'b [u8]) -> &'b [u8] {
        &bytes[self.start..][..self.len as usize]
    }
}

impl Rules<'_> {
    /// The directory at `path` as it was opened, and what is in it.
    pub fn list(&self, cursor: &mut Cursor, path: &[u8], follow: Follow) -> Result<(Stat, Names), Fault> {
        let mut names = Names::default();
        let (parent, name) = cursor.locate(path)?;
        let stat =
            parent.list(name, follow, |name, file_type| names.push(name, file_type)).map_err(|error| {
                if error.kind() == std::io::ErrorKind::NotADirectory {
                    Fault::Swapped
                } else {
                    Fault::in_lookup(error)
                }
            })?;
        names.retain(|name, file_type| self.admits(cursor, (path, stat.id), name, file_type));
        let Names { bytes, items } = &mut names;
        items.sort_unstable_by(|a, b| a.of(bytes).cmp(b.of(bytes)));
        // A directory that changes while it is listed can show a name twice.
        items.dedup_by(|a, b| a.of(bytes) == b.of(bytes));
        items.shrink_to_fit();
        bytes.shrink_to_fit();
        Ok((stat, names))
    }

    /// Whether a walk of `directory` takes in `name`.
    pub fn admits(
        &self,
        cursor: &mut Cursor,
        (directory, id): (&[u8], FileId),
        name: &[u8],
        file_type: Option<FileType>,
    ) -> bool {
        if self.own.is_some_and(|own| own.directory == id && own.name == name) {
            return false;
        }
        match (self.excludes.at(directory, name), file_type) {
            (Match::Nothing, _) | (Match::DirectoriesOnly, Some(FileType::File | FileType::Special)) => true,
            (Match::Anything, _) | (Match::DirectoriesOnly, Some(FileType::Directory)) => false,
            (Match::DirectoriesOnly, Some(FileType::Link) | None) => {
                let seen = cursor.look(&path::join(directory, name), self.header.follow_links.into());
                !seen.is_ok_and(|seen| seen.stat.file_type == FileType::Directory)
            }
        }
    }
}
