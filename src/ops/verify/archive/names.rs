//! Which recorded path a member stands for.

use std::collections::BTreeMap;

use crate::error::{Error, Result};
use crate::manifest::{List, RecordedPath, RecordedPathBuf};
use crate::tree::{Mapping, NameForms, composed, recorded_path};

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

/// Gives the `found` paths the Unicode form that `list` has, as a check of the unpacked tree would, and counts the
/// names that had another. A path that has several forms on either side keeps its own.
pub(super) fn use_recorded_forms<T: Copy>(found: &mut BTreeMap<RecordedPathBuf, T>, list: &List) -> u64 {
    if found.keys().all(|path| composed(path.as_bytes()).is_none() || list.find(path).is_some()) {
        return 0;
    }
    let (mut recorded, mut here, mut count) = (NameForms::default(), NameForms::default(), 0);
    list.entries().for_each(|entry| recorded.insert(entry.path().as_bytes()));
    found.keys().for_each(|path| here.insert(path.as_bytes()));
    let respelled = BTreeMap::from_iter(found.iter().map(|(path, &value)| {
        let respell = |above: &RecordedPath| {
            let form = here.only_form(above.as_bytes()).and(recorded.only_form(above.as_bytes()))?;
            Some(path.with_prefix(above, &RecordedPathBuf::normalize(form)))
        };
        let new = path.self_and_ancestors().find_map(respell).unwrap_or_else(|| path.clone());
        count += u64::from(new.name() != path.name());
        (new, value)
    }));
    // No member may hide another.
    if respelled.len() < found.len() {
        return 0;
    }
    *found = respelled;
    count
}
