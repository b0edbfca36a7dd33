//! What the operations that find parity do with it.

use std::path::{Path, PathBuf};

use super::{Session, Summary, first_and_count};
use crate::error::Result;
use crate::manifest::{Authentic, List};
use crate::parity::{Merge, Parity};
use crate::text::shown;
use crate::tree::Tree;
use crate::warning::Warning;

impl Session<'_> {
    /// The manifest's parity, if it has any.
    pub fn parity<'s>(&'s self, manifest: &'s Authentic, named: Option<&Path>) -> Result<Option<Parity<'s>>> {
        Parity::open(manifest, &self.files.manifest, named, &self.reading)
    }

    /// A warning if there is a directory for parity, and it is not for this manifest, as after a new `tag`.
    pub fn parity_of_another(&self, manifest: &Authentic) -> Option<Warning> {
        let (origin, header) = (&self.files.manifest, manifest.header());
        let beside =
            origin.parity_directory(header).filter(|path| path.is_dir() && !origin.has_parity(header));
        beside.map(|path| Warning::parity_of_another(shown(path)))
    }

    /// The manifest's parity, locked, if this run may keep it current. If not, `summary` gets a warning.
    pub fn parity_to_keep<'s>(
        &'s self,
        manifest: &'s Authentic,
        named: Option<&Path>,
        wait: bool,
        summary: &mut Summary,
    ) -> Result<Option<Parity<'s>>> {
        let Some(mut parity) = self.parity(manifest, named)? else {
            summary.warnings.extend(self.parity_of_another(manifest));
            return Ok(None);
        };
        if let Some(reason) = parity.why_read_only() {
            summary.warnings.push(Warning::parity_not_kept(shown(parity.path()), reason));
            return Ok(None);
        }
        parity.lock(wait).map(|()| Some(parity))
    }
}

impl Summary {
    /// Writes the parity that the files of `list` lack, and warns of those that do not fit their tags.
    pub(in crate::ops) fn extend_parity(
        &mut self,
        parity: &mut Parity,
        list: &List,
        tree: &Tree,
    ) -> Result<()> {
        let (unfit, _) = parity.extend(list, tree, Merge::Cheaply)?;
        let unfit = first_and_count(unfit.into_iter().map(|entry| list.get(entry).path()));
        self.warnings.extend(unfit.map(Warning::parity_lacking));
        Ok(())
    }

    /// Removes the parity that the files of `list` do not need, now that their manifest is in place.
    pub(in crate::ops) fn prune_parity(&mut self, parity: &mut Parity, list: &List, damaged: &[PathBuf]) {
        self.errors.extend(parity.prune(list).err().map(|error| error.to_string()));
        self.protection = Some(parity.protection(list));
        let (kept, rebuilt): (Vec<_>, Vec<_>) = damaged.iter().partition(|file| parity.has_group_with(file));
        self.warnings.extend(first_and_count(rebuilt.into_iter().map(shown)).map(Warning::parity_rebuilt));
        self.warnings.extend(first_and_count(kept.into_iter().map(shown)).map(Warning::parity_still_damaged));
    }
}
