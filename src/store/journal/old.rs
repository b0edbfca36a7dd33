//! Reads a journal that an earlier run left.

use std::fs::File;
use std::io::{self, BufReader, Read};
use std::path::{Path, PathBuf};

use zeroize::Zeroizing;

use super::frames::{Chain, Flaw, Frame, JournalKind, records};
use super::{Journal, is_at, lock_or_fail, remove_locked};
use crate::error::{Context, Error, Result};
use crate::key::MacKey;
use crate::run::lock;
use crate::store::lock::RenameLock;
use crate::sys;

/// What a file turned out to be. Nothing in it is authenticated yet.
pub(crate) enum Opening<'a> {
    /// It is empty, or ends before its preamble does.
    Nothing,
    Preamble(&'a [u8]),
    /// It has the right first line, and no preamble after that.
    Damaged,
    /// It is no journal of this kind, so it is never written to.
    Other,
}

/// An existing file where a journal should be.
pub(crate) struct OldJournal {
    path: PathBuf,
    kind: JournalKind,
    source: BufReader<File>,
    /// Enough to tell what the file is. It may be the start of a secret.
    first_bytes: Zeroizing<Vec<u8>>,
    preamble: Option<Result<Frame, Flaw>>,
    /// Set once the preamble has proved authentic.
    chain: Option<Chain>,
}

impl OldJournal {
    /// Opens and locks the file, if there is one.
    pub fn open(path: &Path, kind: JournalKind) -> Result<Option<Self>> {
        loop {
            let cleared = RenameLock::wait_out(path)?;
            let Some(file) = open_regular(path, true)? else { return Ok(None) };
            lock_or_fail(&file, path)?;
            // The run that held the lock may be about to replace or remove the file, or have done so.
            if !(cleared && RenameLock::exists(path)) && is_at(&file, path)? {
                return Self::read_start(file, path, kind).map(Some).context(path, "cannot read");
            }
        }
    }

    /// Opens the file only to read it, even while another run writes to it.
    pub fn look_at(path: &Path, kind: JournalKind) -> Result<Option<Self>> {
        let read = |file| Self::read_start(file, path, kind).context(path, "cannot read");
        open_regular(path, false)?.map(read).transpose()
    }

    fn read_start(mut file: File, path: &Path, kind: JournalKind) -> io::Result<Self> {
        let mut first_bytes = Zeroizing::new(Vec::with_capacity(256));
        file.by_ref().take(kind.first_line().len() as u64).read_to_end(&mut first_bytes)?;
        let mut source = BufReader::new(file);
        let preamble = if *first_bytes == kind.first_line() { Frame::read(&mut source)? } else { None };
        Ok(Self { path: path.to_owned(), kind, source, first_bytes, preamble, chain: None })
    }

    pub fn start(&self) -> Opening<'_> {
        match &self.preamble {
            Some(Ok(frame)) => Opening::Preamble(&frame.body),
            Some(Err(Flaw::Altered)) => Opening::Damaged,
            _ if self.kind.first_line().starts_with(&self.first_bytes) => Opening::Nothing,
            _ => Opening::Other,
        }
    }

    pub fn is_only_ours(&self) -> bool {
        sys::is_only_ours(self.source.get_ref())
    }

    pub fn is_empty(&self) -> bool {
        self.first_bytes.is_empty()
    }

    /// Whether the preamble was written under `key`.
    pub fn authenticate(&mut self, key: &MacKey) -> bool {
        let mut chain = Chain::start(self.kind, key);
        let is_authentic = matches!(&self.preamble, Some(Ok(frame)) if chain.accept(key, frame));
        self.chain = is_authentic.then_some(chain);
        is_authentic
    }

    /// Gives `each` the authentic records, in order, and returns the flaw that ends them, if any.
    pub fn replay(&mut self, key: &MacKey, mut each: impl FnMut(&[u8])) -> Result<Option<Flaw>> {
        let Some(chain) = &mut self.chain else { return Ok(Some(Flaw::Altered)) };
        loop {
            match Frame::read(&mut self.source).context(&self.path, "cannot read")? {
                None => return Ok(None),
                Some(Ok(frame)) if chain.accept(key, &frame) => records(&frame.body).for_each(&mut each),
                Some(Ok(_)) => return Ok(Some(Flaw::Altered)),
                Some(Err(flaw)) => return Ok(Some(flaw)),
            }
        }
    }

    /// Gives `each` all records that can be read, and authenticates none.
    pub(super) fn skim(mut self, mut each: impl FnMut(&[u8])) {
        while let (Some(Ok(_)), Ok(Some(Ok(frame)))) = (&self.preamble, Frame::read(&mut self.source)) {
            records(&frame.body).for_each(&mut each);
        }
    }

    /// Continues the journal after the records that were replayed.
    pub fn carry_on(self, key: &MacKey) -> Result<Journal> {
        let (Some(chain), Some(Ok(preamble))) = (self.chain, self.preamble) else {
            unreachable!("only an authentic journal is carried on")
        };
        let file = self.source.into_inner();
        sys::retry(|| file.set_len(chain.len)).context(&self.path, "cannot write")?;
        let journal = Journal::new(file, self.path, self.kind, key, &preamble.body);
        lock(&journal.saved).1 = chain;
        Ok(journal)
    }

    /// Removes the file, unless it is no journal.
    pub fn remove(self) -> Result<()> {
        if matches!(self.start(), Opening::Other) { Ok(()) } else { remove_locked(&self.path, self.source) }
    }

    /// Empties the file, and starts a new journal in it.
    pub fn start_again(self, key: &MacKey, preamble: &[u8]) -> Result<Journal> {
        Journal::new(self.source.into_inner(), self.path, self.kind, key, preamble).begin()
    }
}

fn open_regular(path: &Path, writes: bool) -> Result<Option<File>> {
    let opened = match sys::retry(|| path.symlink_metadata()) {
        Ok(found) if !found.is_file() => {
            return Err(Error::usage("this is not a regular file").about_file(path));
        }
        found => found.and_then(|_| File::options().read(true).write(writes).open(path)),
    };
    match opened {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
        opened => opened.map(Some).context(path, "cannot open"),
    }
}
