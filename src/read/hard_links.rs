//! Remembers the content of files that have several names, so that each is read once in a run.

use std::collections::HashMap;
use std::io;
use std::sync::{Condvar, Mutex, PoisonError};

use super::Hashed;
use crate::run::{Gate, lock};
use crate::sys::{FileState, Stat};

#[derive(Default)]
pub(crate) struct HardLinks {
    /// `None` while a thread reads the file.
    files: Mutex<HashMap<FileState, Option<Box<Known>>>>,
    has_read: Condvar,
}

/// Boxed, so that a growing table leaves no copy of a digest behind.
struct Known {
    hashed: Hashed,
    names_left: u64,
}

impl HardLinks {
    /// Whether the file may come up again under another name.
    pub fn applies_to(stat: &Stat) -> bool {
        stat.links > 1 && stat.size > 0 && stat.id.inode != 0
    }

    /// The content of the file in the state `stat`: as it is known, or else from `read`.
    pub fn get_or_read(
        &self,
        stat: &Stat,
        gate: &Gate,
        read: impl FnOnce() -> io::Result<Hashed>,
    ) -> io::Result<Hashed> {
        let key = stat.state();
        let is_being_read = |files: &mut HashMap<_, Option<_>>| files.get(&key).is_some_and(Option::is_none);
        let mut files = lock(&self.files);
        if is_being_read(&mut files) {
            let _lent = gate.lend_permit();
            files = self.has_read.wait_while(files, is_being_read).unwrap_or_else(PoisonError::into_inner);
        }
        if let Some(Some(known)) = files.get_mut(&key) {
            let hashed = known.hashed.clone();
            known.names_left -= 1;
            if known.names_left == 0 {
                files.remove(&key);
            }
            return Ok(hashed);
        }
        files.insert(key, None);
        drop(files);

        let mut claim = Claim { links: self, key, known: None };
        let hashed = read()?;
        // A file whose size lies may have been read only in part.
        if hashed.content.size == stat.size {
            claim.known = Some(Box::new(Known { hashed: hashed.clone(), names_left: stat.links - 1 }));
        }
        Ok(hashed)
    }
}

/// Ends the wait of other threads, however the read ends. After a failure, each tries for itself.
struct Claim<'a> {
    links: &'a HardLinks,
    key: FileState,
    known: Option<Box<Known>>,
}

impl Drop for Claim<'_> {
    fn drop(&mut self) {
        match self.known.take() {
            Some(known) => lock(&self.links.files).insert(self.key, Some(known)),
            None => lock(&self.links.files).remove(&self.key),
        };
        self.links.has_read.notify_all();
    }
}
