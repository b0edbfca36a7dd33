//! The files that a run has tagged, kept in a journal so that a later run need not read them.

use std::collections::HashMap;
use std::sync::Mutex;

use crate::key::Tag;
use crate::manifest::RecordedPath;
use crate::run::{Amount, lock};
use crate::store::Journal;
use crate::sys::Stat;

/// Stands for one path in one state. It is keyed, so nobody can make two that are alike.
type Fingerprint = [u8; 16];

/// The tags in the journal of an earlier run.
#[derive(Default)]
pub(crate) struct Earlier(HashMap<Fingerprint, Tag>);

impl Earlier {
    /// A record is a fingerprint and a tag.
    pub fn add_record(&mut self, record: &[u8]) {
        if let Some((fingerprint, rest)) = record.split_first_chunk()
            && let Ok(tag) = rest.try_into()
        {
            self.0.insert(*fingerprint, Tag(tag));
        }
    }
}

pub(crate) struct Finished {
    pub journal: Journal,
    earlier: Earlier,
    recalled: Mutex<Amount>,
}

impl Finished {
    pub fn new(journal: Journal, earlier: Earlier) -> Self {
        Self { journal, earlier, recalled: Mutex::default() }
    }

    /// The files that did not have to be read.
    pub fn recalled(&self) -> Amount {
        *lock(&self.recalled)
    }

    /// The tag of the file at `path`, if an earlier run read it in the state `stat`.
    pub(super) fn recall(&self, path: &RecordedPath, stat: &Stat) -> Option<Tag> {
        let tag = *self.earlier.0.get(&self.fingerprint(path, stat))?;
        *lock(&self.recalled) += Amount::file(stat.size);
        Some(tag)
    }

    /// Any later write to the file must show in its `stat`.
    pub(super) fn remember(&self, path: &RecordedPath, stat: &Stat, tag: Tag) {
        self.journal.add(&[&self.fingerprint(path, stat)[..], &tag.0].concat());
    }

    /// The device is left out, since its number may change at a reboot.
    fn fingerprint(&self, path: &RecordedPath, stat: &Stat) -> Fingerprint {
        let Stat { id, size, modified, changed, .. } = *stat;
        let numbers =
            [id.inode, size, modified.0 as u64, modified.1.into(), changed.0 as u64, changed.1.into()];
        let mac =
            self.journal.key().mac(&[b"file", path.as_bytes(), numbers.map(u64::to_le_bytes).as_flattened()]);
        mac.0.as_chunks().0[0]
    }
}
