//! Where a retag writes: over the old manifest, or to another file.

use std::path::{Path, PathBuf};

use super::RetagOptions;
use crate::error::{Error, Result};
use crate::ops::Summary;
use crate::store::{Input, Locked, Origin, Output, Place, journal_of, through_links, written_by};

pub(super) enum Target {
    InPlace(Box<Locked>),
    Elsewhere(Box<Output<'static>>),
}

impl Target {
    /// Also opens the old `manifest`, which is in `file`.
    pub fn open(manifest: &Path, file: &Path, options: &RetagOptions) -> Result<(Self, Input<'static>)> {
        let Some(path) = other_path(file, options) else {
            let locked = Locked::open(manifest, !options.no_wait)?;
            return locked.input().map(|input| (Self::InPlace(locked.into()), input));
        };
        let input = Input::open(manifest)?;
        let output = match (options.resume, options.replace) {
            (true, replace) => Output::resumable(path, replace)?,
            (false, true) => Output::replace(path)?,
            (false, false) => Output::create(path)?,
        };
        Ok((Self::Elsewhere(output.into()), input))
    }

    /// Whether the run that this one resumes has put its new manifest in the place of the old one.
    pub fn is_replaced_already(manifest: &Path, options: &RetagOptions) -> bool {
        options.resume
            && other_path(manifest, options).is_none()
            && written_by(&journal_of(&through_links(manifest)), manifest).is_some()
    }

    /// The new manifest, unless it takes the place of the old one.
    pub fn other_file(&self) -> Option<&Origin> {
        match self {
            Self::InPlace(_) => None,
            Self::Elsewhere(output) => Some(&output.origin),
        }
    }

    pub fn journal(&self) -> Option<PathBuf> {
        match self {
            Self::InPlace(locked) => Some(journal_of(&locked.path)),
            Self::Elsewhere(output) => output.journal.clone(),
        }
    }

    /// Whoever has a leaked secret can forge the earlier manifests, and a weaker KDF there would make a
    /// passphrase as easy to guess as before.
    pub fn end_history(&mut self) {
        if let Self::InPlace(locked) = self {
            locked.end_history();
        }
    }

    pub fn write(self, text: &[u8], summary: &mut Summary) -> Result<()> {
        summary.written = match self {
            Self::Elsewhere(output) => output.write(text, true, &mut summary.warnings)?,
            Self::InPlace(locked) => {
                let path = locked.path.clone();
                locked.replace(&mut summary.warnings, |file| {
                    file.write_all(text).map_err(Error::cannot_write)
                })?;
                Some(path)
            }
        };
        Ok(())
    }
}

/// The output, unless it is just another path to the `manifest`.
fn other_path<'a>(manifest: &Path, options: &'a RetagOptions) -> Option<&'a Path> {
    let is_same = |output| Some(Place::of(output)?.is_same_name(&Place::of(manifest)?));
    options.output.as_deref().filter(|output| is_same(output) != Some(true))
}
