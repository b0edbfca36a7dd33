//! Reads a destination back from its device, and compares it with what the source gave.

use std::collections::BTreeMap;

use super::destination::{CONFLICT, Destination, State};
use super::{Job, Log, Original};
use crate::compare::Verdict;
use crate::error::Result;
use crate::key::{Content, Tagger};
use crate::manifest::Kind;
use crate::read::{Hashers, Reader};
use crate::sys::{self, FileState, FileType};
use crate::tree::{Cursor, Fault};

/// A file or link that equals the source.
pub(super) struct ReadBack {
    /// Under the keys of the destination.
    pub content: Content,
    /// That of a file when it was read.
    pub state: Option<FileState>,
}

/// All that equals the source, by the positions of the items.
pub(super) type Equal = BTreeMap<usize, ReadBack>;

/// Reports what differs. `own` has the keys of the destination.
pub(super) fn all(
    job: &Job,
    &Original { source, tagger, contents }: &Original,
    own: &Tagger,
    copy: &mut Destination,
    log: &mut Log,
) -> Result<Equal> {
    let mut due = Vec::new();
    for (at, item) in source.items.iter().enumerate() {
        match (copy.states[at], &contents[at]) {
            (State::Written | State::Present, Some(content)) => due.push((at, content)),
            (State::Present, None) if !item.is_directory() => copy.states[at] = State::Failed,
            _ => {}
        }
    }
    let (tree, second) = (source.tree_of(job, &copy.real)?, (!own.is_same_as(tagger)).then_some(own));
    let read = |(cursor, reader): &mut (Cursor, Reader), position: usize| -> Result<_, Fault> {
        let (at, expected) = due[position];
        let item = &source.items[at];
        if item.kind() == Kind::Link {
            let target = cursor.read_link(&item.path)?;
            return Ok((tagger.content(&target) == *expected)
                .then(|| ReadBack { content: own.content(&target), state: None }));
        }
        let file = cursor.open(&item.path)?;
        let stat = sys::stat_file(&file)?;
        if stat.file_type != FileType::File {
            return Err(Fault::Swapped);
        }
        // Whoever wrote it may not have synced it. Windows syncs only what is open for writing.
        if cfg!(unix) && copy.states[at] == State::Present && !copy.is_synced_at_once(&stat) {
            sys::sync(&file)?;
        }
        let hashers =
            || Hashers { content: tagger.hasher(), second: second.map(Tagger::hasher), sums: Vec::new() };
        let hashed = reader.read_up_to(&file, &stat, expected.size, hashers)?;
        Ok((hashed.content == *expected).then(|| ReadBack {
            content: hashed.second.unwrap_or(hashed.content),
            state: Some(stat.state()),
        }))
    };
    let found = tree.pool.map(due.len(), || (tree.cursor(), Reader::new(&job.device)), read)?;

    let mut equal = BTreeMap::new();
    for (&(at, _), found) in due.iter().zip(found) {
        let (verdict, why) = match found {
            Ok(Some(read)) => {
                equal.insert(at, read);
                continue;
            }
            Ok(None) if copy.states[at] == State::Present => (Verdict::Changed, CONFLICT.into()),
            Ok(None) => (Verdict::Corrupt, "other bytes were read back than were written; remove it".into()),
            Err(fault) => (Verdict::Unreadable, fault.to_string()),
        };
        log.differs(copy.typed, &source.items[at].path, verdict, Some(&why))?;
        copy.states[at] = State::Differs;
    }
    Ok(equal)
}
