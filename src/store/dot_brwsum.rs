//! The `.brwsum` in which a directory keeps its own manifest: how it is found, and which names in it are ours.

use std::num::NonZeroU64;
use std::path::{Path, PathBuf};

use super::write::{after_temporary_name, check_creatable};
use super::{JournalKind, OldJournal, ParityFile, SPARE, create_directory, is_there};
use crate::error::{Context, Error, Hint, Result};
use crate::sys::{self, FileType, retry};

const NAME: &str = ".brwsum";

#[derive(Clone)]
pub(crate) struct DotBrwsum {
    /// The directory that has it.
    pub top: PathBuf,
}

impl DotBrwsum {
    /// `.brwsum` and those of its directories that a check lists, so that no foreign file can hide there.
    pub const LISTED: [&str; 3] = [NAME, ".brwsum/history", ".brwsum/parity"];

    /// What brwsum keeps under this `name` in this recorded `directory`, if anything.
    pub fn type_of(directory: &[u8], name: &[u8]) -> Option<FileType> {
        match (directory, name) {
            (b".", b".brwsum") | (b".brwsum", b"history" | b"parity" | b"replaced") => {
                Some(FileType::Directory)
            }
            (b".brwsum", b"manifest" | b"spare" | b"manifest.journal" | b"init.journal") => {
                Some(FileType::File)
            }
            (b".brwsum/history", _) if name.iter().all(u8::is_ascii_digit) => Some(FileType::File),
            (b".brwsum/parity", _) if ParityFile::is_name(name) => Some(FileType::File),
            // The trial of a write puts the real name after the temporary one.
            (b".brwsum" | b".brwsum/history" | b".brwsum/parity", _) => match after_temporary_name(name)? {
                b"" => Some(FileType::File),
                real => Self::type_of(directory, real).filter(|&kept| kept == FileType::File),
            },
            _ => None,
        }
    }

    /// The nearest one in `directory` or above it, on the same file system. It has a manifest, or else a spare.
    pub fn find(directory: &Path) -> Result<Self> {
        let found = Self::nearest(directory)?;
        if found.manifest().is_file() || found.has_spare() {
            return Ok(found);
        }
        let error = Error::usage("there is no manifest in it").about_file(&found.path());
        Err(error.with_hint(Hint::Init(found.top)))
    }

    /// Like [`Self::find`], even if it has neither.
    ///
    /// The path as it is typed comes before the real one, so a link in a tree does not lead the search out of it.
    pub fn nearest(directory: &Path) -> Result<Self> {
        let real = sys::canonicalize(directory).context(directory, "cannot enter the directory")?;
        let typed = std::path::absolute(directory).unwrap_or_default().components().collect::<PathBuf>();
        for top in std::iter::once(directory).chain(above(&typed)).chain(above(&real)) {
            let found = Self { top: top.into() };
            if is_there(&found.path(), FileType::Directory)? {
                return is_there(&found.manifest(), FileType::File).map(|_| found);
            }
        }
        let error = Error::usage("no manifest was found in this directory or above it");
        Err(error.about_file(directory).with_hint(Hint::Init(directory.into())))
    }

    /// The one that keeps the file `manifest`. This goes by names alone: a link must not lead a check to
    /// another copy.
    pub fn holding(manifest: &Path) -> Option<Self> {
        let manifest = std::path::absolute(manifest).ok()?;
        let directory = manifest.parent()?;
        let levels = Self::LISTED[..2].iter().position(|listed| directory.ends_with(listed))?;
        Self::type_of(Self::LISTED[levels].as_bytes(), manifest.file_name()?.as_encoded_bytes())?;
        Some(Self { top: directory.ancestors().nth(levels + 1)?.into() })
    }

    /// Fails if `top` has a manifest, or cannot be given one. Clears away what a killed `init` has left beside one.
    pub fn vacant(top: &Path) -> Result<Self> {
        let new = Self { top: top.into() };
        sys::Dir::open(top).context(top, "cannot enter the directory")?;
        let (manifest, exists) = (new.manifest(), is_there(&new.path(), FileType::Directory)?);
        // Its lock keeps a running `init` and this one apart.
        let journal = OldJournal::open(&new.journal(), JournalKind::Resume)?;
        if is_there(&manifest, FileType::File)? {
            // On exFAT, an empty file reserves the name.
            if journal.is_none() || sys::stat_path(&manifest).map_or(true, |found| found.size > 0) {
                journal.into_iter().for_each(|journal| _ = journal.remove());
                let error =
                    Error::usage("it has a manifest already, which is never replaced").about_file(top);
                return Err(error.with_hint(Hint::UpdateDirectory(new.top)));
            }
            sys::remove_file(&manifest).context(&manifest, "cannot remove")?;
        }
        // A killed `init` may have come as far as the spare.
        if new.has_spare() && journal.is_none() {
            return Err(Error::usage("its manifest is gone").about_file(top).with_hint(Hint::Repair));
        }
        if new.has_history()? && retry(|| new.history().read_dir()).is_ok_and(|mut all| all.next().is_some())
        {
            let problem = "the manifest is gone, but earlier ones are here; \
                           copy the latest to .brwsum/manifest, or remove them to start again";
            return Err(Error::usage(problem).about_file(&new.history()));
        }
        check_creatable(&if exists { manifest } else { new.path() }).context(&new.path(), "cannot write")?;
        Ok(new)
    }

    /// Makes the directory, unless it is there.
    pub fn create(&self) -> Result<()> {
        create_directory(&self.path())
    }

    pub fn remove_if_empty(&self) {
        let _ = std::fs::remove_dir(self.path());
    }

    pub fn manifest(&self) -> PathBuf {
        self.path().join("manifest")
    }

    fn has_spare(&self) -> bool {
        self.path().join(SPARE).is_file()
    }

    /// The highest serial in the history. The current manifest has a higher one.
    pub fn last_in_history(&self) -> Option<NonZeroU64> {
        self.history().read_dir().ok()?.filter_map(|file| file.ok()?.file_name().to_str()?.parse().ok()).max()
    }

    /// The journal of `init`. That of a retag lies beside the manifest.
    pub fn journal(&self) -> PathBuf {
        self.path().join("init.journal")
    }

    /// Where the earlier manifests are kept.
    pub fn history(&self) -> PathBuf {
        self.path().join("history")
    }

    /// It is an error if something else than a directory has that name.
    pub fn has_history(&self) -> Result<bool> {
        is_there(&self.history(), FileType::Directory)
    }

    /// Where a repair keeps what it replaces.
    pub fn backups(&self) -> PathBuf {
        self.path().join("replaced")
    }

    pub fn parity(&self) -> PathBuf {
        self.path().join("parity")
    }

    pub fn path(&self) -> PathBuf {
        self.top.join(NAME)
    }
}

/// The directories that the absolute `path` lies in, from the nearest up to a `..` or a mount point.
fn above(path: &Path) -> impl Iterator<Item = &Path> {
    let device = |path: &Path| sys::identity(path).map(|id| id.device);
    path.ancestors().map_while(move |step| {
        let parent = step.file_name().and(step.parent())?;
        (step.is_symlink() || device(step) == device(parent)).then_some(parent)
    })
}
