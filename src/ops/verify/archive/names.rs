//! Which recorded path a member stands for.

use crate::error::{Error, Result};
use crate::manifest::{List, RecordedPath, RecordedPathBuf};
use crate::tree::{Mapping, recorded_path};

/// Recorded paths, each with its name in the archive.
pub(super) struct Names(Vec<(RecordedPathBuf, RecordedPathBuf)>);

impl Names {
    pub fn new(mappings: &[Mapping], list: &List) -> Result<Self> {
        let mut names = Self(Vec::new());
        for mapping in mappings {
            let (old, new) = (recorded_path(&mapping.old)?, recorded_path(&mapping.new)?);
            if list.within(&old).next().is_none() || names.0.iter().any(|it| it.0 == old && it.1 != new) {
                let why = "it is mapped twice, or the manifest has nothing at or under this path";
                return Err(Error::usage(why).about_file(&mapping.old));
            }
            names.0.push((old, new));
        }
        Ok(names)
    }

    /// Looks under `top` for all that is not mapped. Archivers drop the slash of an absolute path.
    pub fn with_top(mut self, top: &RecordedPath, list: &List) -> Self {
        let is_absolute = list.tops().all(|top| top.path().is_absolute());
        let root = if is_absolute { RecordedPath::ROOT } else { RecordedPath::CURRENT };
        if self.0.iter().all(|(old, _)| **old != *root) {
            self.0.push((root.to_owned(), top.to_owned()));
        }
        // Each now comes before those above it.
        self.0.sort_by(|a, b| b.cmp(a));
        self
    }

    /// The paths that are looked for under this `name`.
    pub fn recorded(&self, name: &RecordedPath) -> impl Iterator<Item = RecordedPathBuf> {
        self.0.iter().filter(|(_, new)| name.is_within(new)).filter_map(|(old, new)| {
            let path = name.with_prefix(new, old);
            let (nearest, _) = self.0.iter().find(|(other, _)| path.is_within(other))?;
            (nearest == old).then_some(path)
        })
    }

    /// Whether a directory of this `name` only leads to a place where paths are looked for.
    pub fn leads_to_any(&self, name: &RecordedPath) -> bool {
        self.0.iter().any(|(_, new)| new.is_within(name))
    }
}
