//! What a manifest or a list is called in messages, and where it lies.

use std::fmt;
use std::io;
use std::path::{Path, PathBuf};

use super::{DotBrwsum, ParityFile, Place, spare_of, through_links, with_suffix};
use crate::error::{Error, ErrorKind, Hint, Result};
use crate::manifest::Header;
use crate::sys::{self, retry};
use crate::text::shown;

#[derive(Clone)]
pub(crate) struct Origin {
    name: String,
    path: Option<PathBuf>,
    /// Where the manifest lies, if it is a regular file. That name is left out of its trees.
    pub place: Option<Place>,
    /// The `.brwsum` that a manifest lies in.
    pub dot_brwsum: Option<DotBrwsum>,
    /// The directory that the user named in the place of a manifest.
    pub named_directory: Option<PathBuf>,
}

impl Origin {
    /// For the manifest that `path` stands for: that file, or the manifest of that directory.
    pub fn of_manifest(path: &Path) -> Result<(PathBuf, Self)> {
        Self::found_by(DotBrwsum::find, path)
    }

    pub(super) fn found_by(find: fn(&Path) -> Result<DotBrwsum>, path: &Path) -> Result<(PathBuf, Self)> {
        if !retry(|| path.metadata()).is_ok_and(|found| found.is_dir()) {
            return Ok((path.into(), Self { dot_brwsum: DotBrwsum::holding(path), ..Self::file(path) }));
        }
        let found = find(path)?;
        let (file, named_directory) = (found.manifest(), Some(path.into()));
        Ok((file.clone(), Self { dot_brwsum: Some(found), named_directory, ..Self::file(&file) }))
    }

    /// The top of the tree, if the user named a directory below it.
    pub fn top_above_named(&self) -> Option<&Path> {
        let top = &*self.dot_brwsum.as_ref()?.top;
        (self.named_directory.as_deref()? != top).then_some(top)
    }

    /// The same manifest, as it is now at `path`.
    pub fn at(&self, path: &Path) -> Self {
        let Self { dot_brwsum, named_directory, .. } = self.clone();
        Self { dot_brwsum, named_directory, ..Self::file(path) }
    }

    pub fn file(path: &Path) -> Self {
        Self::opened(path, Place::of(path))
    }

    pub fn opened(path: &Path, place: Option<Place>) -> Self {
        Self { path: Some(path.to_owned()), ..Self::stream(&shown(path), place) }
    }

    pub fn stream(name: &str, place: Option<Place>) -> Self {
        Self { name: name.into(), path: None, place, dot_brwsum: None, named_directory: None }
    }

    /// The path that the manifest was opened by, if it has one.
    pub fn path(&self) -> Option<&Path> {
        self.path.as_deref()
    }

    /// Where the parity of a manifest with this `header` lies, unless another place was chosen.
    pub fn parity_directory(&self, header: &Header) -> Option<PathBuf> {
        match self.dot_brwsum.as_ref().filter(|_| header.dot_brwsum) {
            Some(dot_brwsum) => Some(dot_brwsum.parity()),
            None => Some(with_suffix(&through_links(self.regular_file()?), ".parity")),
        }
    }

    /// The path, if a regular file is there, or nothing is.
    fn regular_file(&self) -> Option<&Path> {
        let (path, place) = self.path().zip(self.place.as_ref())?;
        ((place.file.is_some() || !path.exists()) && sys::descriptor_named(path).is_none()).then_some(path)
    }

    /// Like [`Self::regular_file`], unless the manifest is an earlier version in a history.
    pub fn current_file(&self) -> Option<&Path> {
        self.regular_file().filter(|path| self.dot_brwsum.is_none() || path.ends_with("manifest"))
    }

    /// Where the spare belongs, if the manifest should have one.
    pub fn spare(&self) -> Option<PathBuf> {
        spare_of(self.current_file()?)
    }

    /// The files that may hold this manifest too: its spare, and those in or beside these `copies` of the tree,
    /// each with its copy.
    pub fn other_copies(&self, copies: &[PathBuf]) -> Vec<(PathBuf, Option<PathBuf>)> {
        let Some((path, name)) = self.current_file().and_then(|path| Some((path, path.file_name()?))) else {
            return Vec::new();
        };
        let mut all = Vec::from_iter(self.spare().map(|spare| (spare, None)));
        for copy in copies {
            let files = match self.dot_brwsum {
                Some(_) => vec![DotBrwsum { top: copy.clone() }.manifest()],
                None => vec![copy.join(path), copy.join(name), copy.join("..").join(name)],
            };
            let with_spares =
                files.into_iter().flat_map(|file| [Some(file.clone()), spare_of(&file)]).flatten();
            all.extend(with_spares.map(|file| (file, Some(copy.clone()))));
        }
        all.retain(|(file, _)| file.is_file());
        all
    }

    /// A manifest that does not open is damaged, and not just absent, if it has left a spare.
    pub(super) fn explain_absence(&self, error: Error) -> Error {
        match error.kind() == ErrorKind::Io(io::ErrorKind::NotFound) && !self.other_copies(&[]).is_empty() {
            true => self.name_in(Error::damaged("the manifest is gone")).with_hint(Hint::Repair),
            false => error,
        }
    }

    /// Whether the [parity directory](Self::parity_directory) has settings for this manifest.
    pub fn has_parity(&self, header: &Header) -> bool {
        let settings = ParityFile::Settings.name(u64::from_be_bytes(header.key_check));
        self.parity_directory(header).is_some_and(|path| path.join(settings).exists())
    }

    /// Whether the manifest lies in the history of a `.brwsum`.
    pub fn is_earlier_version(&self) -> bool {
        let current = self.dot_brwsum.as_ref().and_then(|dot_brwsum| Place::of(&dot_brwsum.manifest()));
        let is_other = |(current, own): (Place, &Place)| current.file.is_some() && !current.is_same_name(own);
        current.zip(self.place.as_ref()).is_some_and(is_other)
    }

    /// Whether the file is still the one that was there when the run began.
    pub fn is_unchanged(&self) -> bool {
        let then = self.place.as_ref().and_then(|place| place.file);
        let now = self.path().and_then(|path| sys::stat_path(path).ok());
        then.zip(now).is_some_and(|(then, now)| then.version() == now.version())
    }

    /// Makes `error` say that it is about this manifest.
    pub fn name_in(&self, error: Error) -> Error {
        match &self.path {
            Some(path) => error.about_file(path),
            None => error.about(self),
        }
    }
}

impl fmt::Display for Origin {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.name)
    }
}
