//! Where a manifest, or a list of paths or patterns, comes from.

mod list_text;
mod path_list;
mod pattern_list;

use std::fmt;
use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

pub use path_list::{Separator, read_path_list};
pub use pattern_list::{PatternFile, read_pattern_list};

use super::{DotBrwsum, JournalKind, Origin, Place};
use crate::error::{Context, Error, Result};
use crate::key::Kdf;
use crate::manifest::{MAX_SIZE, TOO_LARGE, describe_list, kdf_of};
use crate::sys;

/// Enough for the first three lines, in any encoding.
const START: u64 = 1024;

/// A manifest that has not been read yet.
pub struct Input<'a> {
    pub(crate) source: Box<dyn Read + 'a>,
    pub(crate) origin: Origin,
    /// The copies of the tree in which a lost header is looked for.
    copies: Vec<PathBuf>,
}

impl<'a> Input<'a> {
    /// The manifest in a file, which may lie in the tree that it describes; or that of a directory.
    ///
    /// A directory's manifest is looked for in its [`.brwsum`](crate::init), and then in those above it on the same
    /// file system. One below the top selects that part. The paths in a run's options are then ordinary paths,
    /// absolute or from the working directory.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        let (path, origin) = Origin::of_manifest(path.as_ref())?;
        let file = File::open(&path).context(&path, "cannot open the manifest");
        Self::from_file(file.map_err(|error| origin.explain_absence(error))?, origin)
    }

    /// Like [`Self::open`], for a [repair](crate::repair) with these `copies` of the tree. The manifest may be gone
    /// or unreadable, if it has a spare or they have a manifest.
    pub fn open_to_repair(path: impl AsRef<Path>, copies: &[PathBuf]) -> Result<Self> {
        let mut input =
            Self::open(&path).or_else(|error| match Origin::found_by(DotBrwsum::nearest, path.as_ref()) {
                Ok((path, origin)) if !origin.other_copies(copies).is_empty() => {
                    Ok(Self::new(Reopening { path, offset: 0 }, origin))
                }
                _ => Err(error),
            })?;
        input.copies = copies.into();
        Ok(input)
    }

    /// A part for [`merge`](crate::merge). A regular file is open only during each read, so the limit on
    /// open files does not limit the number of parts.
    pub fn open_part(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        let file = File::open(path).context(path, "cannot open the part")?;
        let is_regular = sys::retry(|| file.metadata()).is_ok_and(|metadata| metadata.is_file());
        let mut input = Self::from_file(file, Origin::file(path))?;
        if is_regular && sys::descriptor_named(path).is_none() {
            input.source = Box::new(Reopening { path: path.into(), offset: 0 });
        }
        Ok(input)
    }

    /// The manifest on standard input. If that is a file, it may lie in the tree that it describes.
    pub fn stdin() -> Result<Self> {
        let file = sys::stdin().map_err(|error| Error::io("cannot read standard input", error))?;
        let origin = Origin::stream("standard input", Place::of_open(&file));
        Self::from_file(file, origin)
    }

    /// A manifest from anywhere else.
    pub fn reader(source: impl Read + 'a) -> Self {
        Self::new(source, Origin::stream("manifest", None))
    }

    pub(crate) fn new(source: impl Read + 'a, origin: Origin) -> Self {
        Self { source: Box::new(source), origin, copies: Vec::new() }
    }

    /// Looks at the header, to tell which kind of secret to ask for. If that part is damaged, the spare tells, or
    /// else this is `None`. Another tool's list is an error, since no secret would help.
    ///
    /// This is **not authenticated**. Nothing is used up: the input can still be verified.
    pub fn peek_kdf(&mut self) -> Result<Option<Kdf>> {
        let own = self.peek().and_then(|start| match (kdf_of(&start), describe_list(&start)) {
            (None, Some(error)) => Err(self.origin.name_in(error)),
            (kdf, _) => Ok(kdf),
        });
        match own {
            Ok(Some(kdf)) => Ok(Some(kdf)),
            own => {
                let other = self.origin.other_copies(&self.copies).iter().find_map(|(file, _)| kdf_in(file));
                other.map_or(own, |kdf| Ok(Some(kdf)))
            }
        }
    }

    /// Whether this is the journal of a [resumable](crate::Output::resumable) run. Nothing is used up.
    pub fn is_journal(&mut self) -> Result<bool> {
        self.peek().map(|start| start.starts_with(JournalKind::Resume.first_line()))
    }

    fn peek(&mut self) -> Result<Vec<u8>> {
        let mut start = Vec::new();
        let outcome = self.source.by_ref().take(START).read_to_end(&mut start);
        let rest = std::mem::replace(&mut self.source, Box::new(io::empty()));
        self.source = Box::new(io::Cursor::new(start.clone()).chain(rest));
        outcome.map(|_| start).map_err(|error| self.origin.name_in(Error::cannot_read(error)))
    }

    pub(super) fn from_file(file: File, origin: Origin) -> Result<Self> {
        if sys::retry(|| file.metadata()).is_ok_and(|metadata| metadata.len() > MAX_SIZE) {
            return Err(origin.name_in(Error::damaged(TOO_LARGE)));
        }
        Ok(Self::new(file, origin))
    }
}

/// The `kdf` line of the manifest in a regular `file`.
pub(crate) fn kdf_in(file: &Path) -> Option<Kdf> {
    kdf_of(&sys::read_start(File::open(file).ok()?, START).ok()?)
}

impl fmt::Debug for Input<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Input").field("name", &self.origin.to_string()).finish_non_exhaustive()
    }
}

/// Opens its file anew for each read, so that any number of files can be read side by side.
///
/// If the file is replaced meanwhile, the bytes are a mixture, and their seal fails.
struct Reopening {
    path: PathBuf,
    offset: u64,
}

impl Read for Reopening {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let file = File::open(&self.path)?;
        sys::read_at(&file, buffer, self.offset).inspect(|&count| self.offset += count as u64)
    }
}
