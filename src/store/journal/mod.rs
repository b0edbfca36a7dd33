//! An authenticated journal, in which a run saves its progress for a later run.

mod frames;
mod old;
mod written;

use std::fs::File;
use std::io::{self, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use frames::{Chain, Pending};
pub(crate) use frames::{Flaw, JournalKind};
pub(crate) use old::{OldJournal, Opening};
pub(super) use written::hash_of;
pub(crate) use written::{noted_output, written_by};

use super::lock::{Flock, RenameLock};
use super::write::{Access, Properties, write_file};
use crate::error::{Context, Error, Result};
use crate::key::MacKey;
use crate::run::{lock, spawn};
use crate::sys::{self, Dir, retry};
use crate::warning::Warning;

const SAVE_EVERY: Duration = Duration::from_secs(1);

/// A journal that is open for writing, and locked. Any thread may add to it.
pub(crate) struct Journal {
    path: PathBuf,
    key: MacKey,
    /// The first line and the preamble, and the chain after them.
    head: (Vec<u8>, Chain),
    pending: Mutex<Pending>,
    /// The file, and the chain after the last frame that was saved in it.
    saved: Mutex<(File, Chain)>,
    /// The first failure to save.
    failure: Mutex<Option<io::Error>>,
    /// No thread could be started to save from time to time.
    saves_each_record: AtomicBool,
}

impl Journal {
    /// Starts a journal under a name that is free.
    pub fn create(path: &Path, kind: JournalKind, key: &MacKey, preamble: &[u8]) -> Result<Self> {
        let (directory, name) = Dir::open_parent(path).context(path, "cannot write")?;
        let file = match directory.create_file(&name, 0o600) {
            Err(error) if error.kind() == io::ErrorKind::AlreadyExists => return Err(in_use(path)),
            created => created.context(path, "cannot write")?,
        };
        lock_or_fail(&file, path)?;
        if !is_at(&file, path)? {
            return Err(in_use(path));
        }
        let journal = Self::new(file, path.to_owned(), kind, key, preamble).begin()?;
        directory.sync().context(path, "cannot write")?;
        Ok(journal)
    }

    fn new(file: File, path: PathBuf, kind: JournalKind, key: &MacKey, preamble: &[u8]) -> Self {
        let (mut bytes, mut chain) = (kind.first_line().to_vec(), Chain::start(kind, key));
        chain.write(key, preamble, &mut bytes);
        let (pending, failure, saves_each_record) = Default::default();
        let (head, saved) = ((bytes, chain), Mutex::new((file, chain)));
        Self { path, key: key.clone(), head, pending, saved, failure, saves_each_record }
    }

    /// Empties the file, and writes the head.
    fn begin(self) -> Result<Self> {
        let restart = |file: &File| retry(|| file.set_len(0)).and_then(|()| write_at(file, 0, &self.head.0));
        restart(&lock(&self.saved).0).context(&self.path, "cannot write")?;
        Ok(self)
    }

    pub fn key(&self) -> &MacKey {
        &self.key
    }

    /// Adds a record of less than 64 KiB.
    pub fn add(&self, record: &[u8]) {
        lock(&self.pending).push(record);
        if self.saves_each_record.load(Relaxed) {
            self.save();
        }
    }

    /// Runs `work`, and saves what was added every second and at the end.
    pub fn saving_during<T>(&self, work: impl FnOnce() -> T) -> T {
        let (working, work_ended) = mpsc::channel::<()>();
        let result = std::thread::scope(|scope| {
            let keep_saving = move || {
                while work_ended.recv_timeout(SAVE_EVERY) == Err(RecvTimeoutError::Timeout) {
                    self.save();
                }
            };
            self.saves_each_record.store(!spawn(scope, keep_saving), Relaxed);
            let _working = working;
            work()
        });
        self.save();
        result
    }

    /// After a failure the records are lost, and the journal stays whole.
    fn save(&self) {
        let (file, chain) = &mut *lock(&self.saved);
        let Pending(bodies) = std::mem::take(&mut *lock(&self.pending));
        if bodies.is_empty() {
            return;
        }
        let (mut bytes, mut extended) = (Vec::new(), *chain);
        bodies.iter().for_each(|body| extended.write(&self.key, body, &mut bytes));
        match write_at(file, chain.len, &bytes) {
            Ok(()) => *chain = extended,
            Err(error) => {
                let _ = retry(|| file.set_len(chain.len));
                lock(&self.failure).get_or_insert(error);
            }
        }
    }

    /// The error that kept some records from being saved, if there was one.
    pub fn take_failure(&self) -> Option<Error> {
        lock(&self.failure).take().map(|error| Error::cannot_write(error).about_file(&self.path))
    }

    /// Replaces the journal, whole or not at all, by one with just these `records`.
    pub fn replace_with(self, records: impl Iterator<Item = impl AsRef<[u8]>>) -> Result<Vec<Warning>> {
        let (mut pending, (mut bytes, mut chain)) = (Pending::default(), self.head);
        records.for_each(|record| pending.push(record.as_ref()));
        pending.0.into_iter().for_each(|body| chain.write(&self.key, &body, &mut bytes));
        let old = Properties::of(&lock(&self.saved).0).context(&self.path, "cannot read")?;
        let fill = |out: &mut dyn Write| out.write_all(&bytes).map_err(Error::cannot_write);
        write_file(&self.path, Access::Like(&old), fill, |new, name| {
            // Windows and SMB refuse to rename over an open file, so another lock takes over from its own.
            let _lock = RenameLock::take(&self.path)?;
            drop(self.saved);
            new.rename_over(name).context(&self.path, "cannot write")
        })
        .map(|((), lost)| lost)
    }

    pub fn remove(self) -> Result<()> {
        remove_locked(&self.path, self.saved)
    }
}

/// Windows and SMB refuse to remove an open file, so another lock takes over from that of the `open` one.
fn remove_locked(path: &Path, open: impl Sized) -> Result<()> {
    let _held = sys::hold_interrupts();
    let _lock = RenameLock::take(path)?;
    drop(open);
    sys::remove_file(path).context(path, "cannot remove")
}

fn write_at(mut file: &File, offset: u64, bytes: &[u8]) -> io::Result<()> {
    retry(|| file.seek(SeekFrom::Start(offset)))?;
    file.write_all(bytes)?;
    sys::sync(file)
}

fn lock_or_fail(file: &File, path: &Path) -> Result<()> {
    if Flock::try_on(file).context(path, "cannot lock")? == Flock::Busy {
        return Err(in_use(path));
    }
    Ok(())
}

/// Whether `file` is still the one at `path`.
fn is_at(file: &File, path: &Path) -> Result<bool> {
    let locked = sys::stat_file(file).context(path, "cannot lock")?;
    Ok(sys::identity(path) == Some(locked.id))
}

fn in_use(path: &Path) -> Error {
    Error::like_io(io::ErrorKind::WouldBlock, "another run is using this file").about_file(path)
}
