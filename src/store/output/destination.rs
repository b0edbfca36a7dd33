//! The file, pipe or device that the user named for a manifest or a list of sums.

use std::fs::{File, OpenOptions};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use super::{history, manifest, spare};
use crate::error::{Context, Error, Hint, Result};
use crate::manifest::looks_like_manifest;
use crate::store::journal::{hash_of, written_by};
use crate::store::lock::RenameLock;
use crate::store::write::{Access, Properties, check_writable, write_file};
use crate::store::{Origin, Place, through_links, with_suffix};
use crate::sums::is_written_list;
use crate::sys::{self, FileType, retry};
use crate::warning::Warning;

/// Where one output goes. Opening it checks that it can be written, before any hashing.
pub(crate) struct Destination {
    pub origin: Origin,
    target: Target,
}

enum Target {
    /// It is written whole or not at all.
    File { path: PathBuf, kind: FileKind, replace: Replace },
    /// Standard output, a pipe or a device.
    Open(File),
}

/// Only an empty file, or one of the same kind, is ever replaced.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum FileKind {
    Manifest,
    Sums,
}

/// Which existing file may be replaced, if it is of the right kind.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Replace {
    Never,
    /// The one with this hash, which the run that is resumed has written.
    Only(blake3::Hash),
    Any,
}

impl Replace {
    /// For the file at `path`, in a run that may have a `journal`.
    pub fn new(is_forced: bool, path: &Path, journal: Option<&Path>) -> Self {
        match is_forced {
            true => Self::Any,
            false => journal.and_then(|journal| written_by(journal, path)).map_or(Self::Never, Self::Only),
        }
    }
}

impl Destination {
    /// For a list of sums. Without a `path`, it is standard output.
    pub fn for_sums(path: Option<&Path>, is_forced: bool, journal: Option<&Path>) -> Result<Self> {
        path.map_or_else(Self::stdout, |path| {
            // A file that appears later may be another list of this run, under another letter case.
            let is_forced = is_forced && sys::stat_path(path).is_ok();
            Self::open(path, FileKind::Sums, Replace::new(is_forced, path, journal))
        })
    }

    pub(super) fn stdout() -> Result<Self> {
        let file = sys::stdout().map_err(|error| Error::io("cannot write to standard output", error))?;
        let origin = Origin::stream("standard output", Place::of_open(&file));
        Ok(Self { origin, target: Target::Open(file) })
    }

    pub(super) fn open(path: &Path, kind: FileKind, replace: Replace) -> Result<Self> {
        // A name such as `/dev/fd/3` stands for what the shell opened, even if that is a regular file.
        let descriptor = sys::descriptor_named(path);
        if descriptor == Some(1) {
            return Self::stdout();
        }
        if descriptor.is_some() || sys::stat_path(path).is_ok_and(|stat| stat.file_type != FileType::File) {
            let file = OpenOptions::new().append(true).open(path).context(path, "cannot write")?;
            let origin = Origin::opened(path, Place::of_open(&file));
            return Ok(Self { origin, target: Target::Open(file) });
        }
        let path = through_links(path);
        let typed = path.as_os_str().as_encoded_bytes();
        if !path.file_name().is_some_and(|name| typed.ends_with(name.as_encoded_bytes())) {
            return Err(Error::usage("this is not a name for a file").about_file(&path));
        }
        if kind == FileKind::Manifest {
            RenameLock::wait_out(&path)?;
        }
        replaceable(&path, kind, replace)?;
        check_writable(&path).context(&path, "cannot write")?;
        Ok(Self { origin: Origin::file(&path), target: Target::File { path, kind, replace } })
    }

    /// The path of a regular file, and whether one that exists there may be replaced.
    pub(super) fn file(&self) -> Option<(&Path, bool)> {
        let Target::File { path, replace, .. } = &self.target else { return None };
        Some((path, *replace != Replace::Never))
    }

    /// Writes a list of sums.
    pub fn write(self, text: &[u8], warnings: &mut Vec<Warning>) -> Result<()> {
        self.write_with(&|out| out.write_all(text), true, warnings).map(drop)
    }

    /// Returns the regular file that was written, if any. What is not `complete` replaces nothing.
    pub(super) fn write_with(
        self,
        fill: &dyn Fn(&mut dyn Write) -> io::Result<()>,
        complete: bool,
        warnings: &mut Vec<Warning>,
    ) -> Result<Option<PathBuf>> {
        let (mut path, kind, mut replace) = match self.target {
            Target::File { path, kind, replace } => (path, kind, replace),
            Target::Open(mut file) => {
                let failed = |error| self.origin.name_in(Error::cannot_write(error));
                return fill(&mut file).and_then(|()| sys::close(file)).map(|()| None).map_err(failed);
            }
        };
        // Hashing may have taken hours, so check again.
        let mut old = replaceable(&path, kind, replace)?;
        if old.is_some() && !complete {
            (path, replace) = (partial_of(&path), Replace::Any);
            old = replaceable(&path, kind, replace)?;
        }
        let access = old.as_ref().map_or(Access::Mode(0o666), Access::Like);
        let fill = |out: &mut dyn Write| fill(out).map_err(Error::cannot_write);
        let ((), lost) = write_file(&path, access, fill, |new, name| match (kind, &old) {
            (FileKind::Sums, None) => new.rename_new(name).context(&path, "cannot write"),
            (FileKind::Sums, Some(_)) => new.rename_over(name).context(&path, "cannot write"),
            (FileKind::Manifest, None) => spare::before(new, &path, |new| {
                new.close().context(&path, "cannot write")?;
                new.rename_new(name).map_err(|error| manifest::keep_after(error, new, &path))
            }),
            (FileKind::Manifest, Some(_)) => spare::before(new, &path, |new| {
                let last_check = || replaceable(&path, kind, replace).map(drop);
                manifest::replace(new, name, &path, last_check)
                    .map(|lock| warnings.extend(lock.warning(&path)))
            }),
        })?;
        warnings.extend(lost);
        Ok(Some(path))
    }
}

pub(super) fn partial_of(path: &Path) -> PathBuf {
    with_suffix(path, ".partial")
}

/// The file at `path`, if there is one. It is an error if that may not be replaced.
fn replaceable(path: &Path, kind: FileKind, replace: Replace) -> Result<Option<Properties>> {
    let (description, is_of_kind, hint): (_, fn(&[u8]) -> bool, _) = match kind {
        FileKind::Manifest => ("a manifest", looks_like_manifest, Hint::Replace),
        FileKind::Sums => ("a list of sums", is_written_list, Hint::ReplaceList),
    };
    let metadata = match retry(|| path.symlink_metadata()) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(None),
        metadata => metadata.context(path, "cannot write")?,
    };
    let exists = |message: &str| Error::like_io(io::ErrorKind::AlreadyExists, message).about_file(path);
    if !matches!(replace, Replace::Only(_))
        && metadata.is_file()
        && let Some(top) = history::directory_with(path)
    {
        return Err(exists("this is a directory's own manifest, so it is not replaced")
            .with_hint(Hint::UpdateDirectory(top)));
    }
    if replace == Replace::Never || matches!(replace, Replace::Only(own) if hash_of(path) != Some(own)) {
        return Err(exists("the file exists").with_hint(hint));
    }
    let mut start = zeroize::Zeroizing::new(Vec::with_capacity(4096));
    if metadata.is_file() {
        let read = File::open(path).and_then(|file| file.take(4096).read_to_end(&mut start));
        read.context(path, "cannot read")?;
    }
    if metadata.is_file() && start.is_empty() || is_of_kind(&start) {
        File::open(path).and_then(|file| Properties::of(&file)).map(Some).context(path, "cannot read")
    } else {
        Err(exists(&format!("the file exists and is not {description}, so it is not replaced")))
    }
}
