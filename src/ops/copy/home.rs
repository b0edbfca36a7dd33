//! The manifest that covers a source or a destination, and the one that a destination gets if there is none.

use std::path::{Path, PathBuf};

use super::{Job, under};
use crate::error::{Hint, Result};
use crate::manifest::{Authentic, Entry, RecordedPath, RecordedPathBuf};
use crate::ops::TagOptions;
use crate::ops::shared::options::Expected;
use crate::store::{DotBrwsum, Input};
use crate::tree::recorded_path;

/// The directory with its own manifest that another directory is, or lies in.
pub(super) struct Home {
    pub top: PathBuf,
    /// The way from the top to that other directory.
    pub prefix: RecordedPathBuf,
    pub manifest: Authentic,
}

impl Home {
    /// That of `real`, a path without links whose last name need not exist.
    pub fn find(job: &Job, real: &Path) -> Result<Option<Self>> {
        let start = real.parent().filter(|_| !real.exists()).unwrap_or(real);
        match DotBrwsum::find(start) {
            Ok(DotBrwsum { top }) => Self::open(job, top, real).map(Some),
            Err(error) if matches!(error.hint(), Some(Hint::Init(_))) => Ok(None),
            Err(error) => Err(error),
        }
    }

    pub fn open(job: &Job, top: PathBuf, real: &Path) -> Result<Self> {
        let prefix = recorded_path(&Path::new(".").join(real.strip_prefix(&top).unwrap_or(real)))?;
        let (manifest, _) =
            job.run.authenticate(Input::open(&top)?, Expected::default().trust(job.secret))?;
        Ok(Self { top, prefix, manifest })
    }

    pub fn is_own(&self) -> bool {
        *self.prefix == *RecordedPath::CURRENT
    }

    /// A path in the other directory, as the manifest spells it.
    pub fn recorded(&self, path: &RecordedPath) -> RecordedPathBuf {
        under(self.prefix.as_bytes(), path)
    }

    /// The reverse of [`Self::recorded`].
    pub fn relative(&self, recorded: &[u8]) -> RecordedPathBuf {
        let prefix = if self.is_own() { b"" } else { self.prefix.as_bytes() };
        RecordedPathBuf::normalize(&[b"./", recorded.strip_prefix(prefix).unwrap_or(recorded)].concat())
    }

    pub fn entry(&self, path: &RecordedPath) -> Option<Entry<'_>> {
        self.manifest.list().find(&self.recorded(path))
    }
}

/// Its keys are fixed beforehand, so that the tags that `init` writes can be compared with what was read back.
pub(super) struct NewManifest {
    pub options: TagOptions,
    pub keys: Authentic,
}

impl NewManifest {
    pub fn prepare(job: &Job) -> Result<Self> {
        let mut options = TagOptions::default();
        (options.resources, options.allow_empty) = (job.options.resources.clone(), true);
        options.dot_brwsum = true;
        let header = options.header(job.secret)?;
        options.salt = Some(header.salt);
        Ok(Self { options, keys: Authentic::empty(header, job.secret, job.run.kernel(), &job.run.pool)? })
    }
}
