//! The names in one directory, packed in one buffer.

use crate::sys::{FileType, Follow};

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

impl Name {
    fn of<'b>(&self, bytes: &'b [u8]) -> &'b [u8] {
        &bytes[self.start..][..self.len as usize]
    }
}

impl Names {
    pub fn len(&self) -> usize {
        self.items.len()
    }

    /// A name, and its type if the listing gave one.
    pub fn get(&self, position: usize) -> (&[u8], Option<FileType>) {
        (self.items[position].of(&self.bytes), self.items[position].file_type)
    }

    pub fn iter(&self) -> impl Iterator<Item = (&[u8], Option<FileType>)> {
        (0..self.len()).map(|position| self.get(position))
    }

    /// The names must be sorted.
    pub fn contains(&self, name: &[u8]) -> bool {
        self.items.binary_search_by(|item| item.of(&self.bytes).cmp(name)).is_ok()
    }

    pub(in crate::tree) fn push(&mut self, name: &[u8], file_type: Option<FileType>) {
        self.items.push(Name { start: self.bytes.len(), len: name.len() as u32, file_type });
        self.bytes.extend_from_slice(name);
    }

    pub(super) fn retain(&mut self, mut keep: impl FnMut(&[u8], Option<FileType>) -> bool) {
        self.items.retain(|item| keep(item.of(&self.bytes), item.file_type));
    }

    /// Sorts the names, and frees spare memory.
    pub(super) fn sort(&mut self) {
        let Self { bytes, items } = self;
        items.sort_unstable_by(|a, b| a.of(bytes).cmp(b.of(bytes)));
        // A directory that changes while it is listed can show a name twice.
        items.dedup_by(|a, b| a.of(bytes) == b.of(bytes));
        items.shrink_to_fit();
        bytes.shrink_to_fit();
    }
}

/// Whether a name that is listed with this type may be a directory, or lead to one.
pub(super) fn may_be_directory(file_type: Option<FileType>, follow: Follow) -> bool {
    matches!((file_type, follow), (Some(FileType::Directory) | None, _) | (Some(FileType::Link), Follow::Yes))
}
