//! Where a manifest comes from.

use std::fmt;
use std::fs::File;
use std::io::Read;
use std::path::Path;

use super::Place;
use crate::error::{Context, Error, Result};
use crate::escape::shown;
use crate::manifest::{MAX_SIZE, TOO_LARGE};
use crate::sys;

/// A manifest that has not been read yet.
pub struct Input<'a> {
    pub(crate) source: Box<dyn Read + 'a>,
    /// For messages.
    pub(crate) name: String,
    pub(crate) place: Option<Place>,
}

impl<'a> Input<'a> {
    /// The manifest in a file. It may lie in the tree that it describes.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        Self::from_file(
            File::open(path).context(path, "cannot open the manifest")?,
            shown(path),
            Place::of(path),
        )
    }

    /// A manifest from anywhere else.
    pub fn reader(source: impl Read + 'a) -> Self {
        Self { source: Box::new(source), name: "manifest".into(), place: None }
    }

    pub(crate) fn stdin() -> Result<Self> {
        let file = sys::stdin().map_err(|error| Error::io("cannot read standard input", &error))?;
        let place = Place::of_open(&file);
        Self::from_file(file, "standard input".into(), place)
    }

    pub(super) fn from_file(file: File, name: String, place: Option<Place>) -> Result<Self> {
        if file.metadata().is_ok_and(|metadata| metadata.len() > MAX_SIZE) {
            return Err(Error::damaged(TOO_LARGE).about(name));
        }
        Ok(Self { source: Box::new(file), name, place })
    }
}

impl fmt::Debug for Input<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Input").field("name", &self.name).finish_non_exhaustive()
    }
}
