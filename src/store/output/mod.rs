//! Where a new manifest or a list of sums goes.

mod destination;
mod draft;
mod history;
mod locked;
mod manifest;
mod spare;

use std::fmt;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

pub(crate) use destination::Destination;
use destination::{FileKind, Replace, partial_of};
pub(crate) use draft::Draft;
pub(crate) use locked::Locked;
pub(crate) use manifest::restore_manifest;
pub(crate) use spare::{SPARE, spare_of};

use super::{JournalKind, OldJournal, Opening, Origin, ScratchFile, through_links, with_suffix};
use crate::error::{Error, Result};
use crate::sys::{self, retry};
use crate::warning::Warning;

/// Where a new manifest goes. Making one checks that it can be written, before any hashing.
pub struct Output<'a> {
    target: Receiver<'a>,
    pub(crate) origin: Origin,
    /// Where the run keeps its journal, if it can be resumed.
    pub(crate) journal: Option<PathBuf>,
}

enum Receiver<'a> {
    Destination(Box<Destination>),
    Writer(Box<dyn Write + 'a>),
}

impl<'a> Output<'a> {
    /// A file that must not exist yet. It is written whole or not at all, and may lie in a tree
    /// that is tagged. A pipe or device is written to.
    pub fn create(path: impl AsRef<Path>) -> Result<Self> {
        Self::file(path.as_ref(), Replace::Never)
    }

    /// Like [`Self::create`], but replaces a file that is empty or a manifest. A manifest with
    /// unreadable entries replaces nothing: it goes to the same path with `.partial` appended.
    pub fn replace(path: impl AsRef<Path>) -> Result<Self> {
        Self::file(path.as_ref(), Replace::Any)
    }

    /// Like [`Self::create`], or with `replace` like [`Self::replace`], for a run that can be resumed.
    ///
    /// The run keeps a journal at the same path with `.journal` appended. If one is there, files that it
    /// has are not read again, unless their size, times or inode have changed. A manifest or a list of sums that
    /// its run wrote is replaced in any case, unless it has changed since.
    pub fn resumable(path: impl AsRef<Path>, replace: bool) -> Result<Self> {
        let path = path.as_ref();
        let journal = journal_of(&through_links(path));
        let is_file = retry(|| path.metadata()).map_or(true, |found| found.is_file());
        if !is_file || sys::descriptor_named(path).is_some() {
            return Err(Error::usage("only a run that writes a regular file can be resumed").about_file(path));
        }
        let output = Self::file(path, Replace::new(replace, path, Some(&journal)))?;
        Ok(Self { journal: Some(journal), ..output })
    }

    /// Any other destination. Nothing is written to it until the manifest is complete.
    pub fn writer(out: impl Write + 'a) -> Self {
        let origin = Origin::stream("manifest", None);
        Self { target: Receiver::Writer(Box::new(out)), origin, journal: None }
    }

    /// Standard output. If that is a file, it may lie in a tree that is tagged.
    pub fn stdout() -> Result<Self> {
        Destination::stdout().map(Self::new)
    }

    fn file(path: &Path, replace: Replace) -> Result<Self> {
        Destination::open(path, FileKind::Manifest, replace).map(Self::new)
    }

    fn new(destination: Destination) -> Self {
        Self {
            origin: destination.origin.clone(),
            target: Receiver::Destination(destination.into()),
            journal: None,
        }
    }

    fn regular_file(&self) -> Option<(&Path, bool)> {
        if let Receiver::Destination(destination) = &self.target { destination.file() } else { None }
    }

    /// The file that would be replaced, if there is one now.
    pub(crate) fn existing_file(&self) -> Option<&Path> {
        let (path, replace) = self.regular_file()?;
        (replace && retry(|| path.metadata()).ok()?.is_file()).then_some(path)
    }

    /// The journal of an earlier run that this one does not resume, if there is one.
    pub(crate) fn unused_journal(&self) -> Option<PathBuf> {
        let journal = journal_of(self.origin.path().filter(|_| self.journal.is_none())?);
        let found = OldJournal::look_at(&journal, JournalKind::Resume).ok()??;
        matches!(found.start(), Opening::Preamble(_)).then_some(journal)
    }

    /// Where a manifest with unreadable entries would go instead.
    pub(crate) fn partial_file(&self) -> Option<PathBuf> {
        self.existing_file().map(partial_of)
    }

    /// Writes the manifest, and returns the file that it went to, if it was one.
    pub(crate) fn write(
        self,
        text: &[u8],
        complete: bool,
        warnings: &mut Vec<Warning>,
    ) -> Result<Option<PathBuf>> {
        self.write_with(&|out| out.write_all(text), complete, warnings)
    }

    pub(crate) fn draft(&self) -> Draft {
        Draft::new(self.regular_file().map(|(path, _)| path.into()))
    }

    /// A scratch file for the manifest: beside its file, or else in the system's temporary directory.
    pub(crate) fn scratch_file(&self) -> Result<ScratchFile> {
        let elsewhere = std::env::temp_dir().join("manifest");
        ScratchFile::beside(self.regular_file().map_or(&elsewhere, |(path, _)| path))
    }

    /// Like [`Self::write`], with the text that `fill` writes.
    pub(crate) fn write_with(
        self,
        fill: &dyn Fn(&mut dyn Write) -> io::Result<()>,
        complete: bool,
        warnings: &mut Vec<Warning>,
    ) -> Result<Option<PathBuf>> {
        match self.target {
            Receiver::Destination(destination) => destination.write_with(fill, complete, warnings),
            Receiver::Writer(mut out) => {
                let written = fill(&mut out).and_then(|()| retry(|| out.flush()));
                written.map(|()| None).map_err(|error| self.origin.name_in(Error::cannot_write(error)))
            }
        }
    }
}

pub(crate) fn journal_of(manifest: &Path) -> PathBuf {
    with_suffix(manifest, ".journal")
}

impl fmt::Debug for Output<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Output").finish_non_exhaustive()
    }
}
