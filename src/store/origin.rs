//! What a manifest or a list is called in messages, and where it lies.

use std::fmt;
use std::path::{Path, PathBuf};

use super::{DotBrwsum, Place, through_links, with_suffix};
use crate::error::{Error, Result};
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
        let is_directory = retry(|| path.metadata()).is_ok_and(|found| found.is_dir());
        let found = is_directory.then(|| DotBrwsum::find(path)).transpose()?;
        let file = found.as_ref().map_or(path.into(), DotBrwsum::manifest);
        let (dot_brwsum, named_directory) =
            (found.or_else(|| DotBrwsum::holding(path)), is_directory.then(|| path.into()));
        Ok((file.clone(), Self { dot_brwsum, named_directory, ..Self::file(&file) }))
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
            None => {
                let is_file = self.place.as_ref().is_some_and(|place| place.file.is_some());
                let path = self.path().filter(|path| is_file && sys::descriptor_named(path).is_none())?;
                Some(with_suffix(&through_links(path), ".parity"))
            }
        }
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
