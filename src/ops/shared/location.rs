//! Where the files of a manifest are, and which of them the user named.

use std::path::{Component, Path, PathBuf};

use super::options::Location;
use crate::error::{Context, Error, Result};
use crate::manifest::{Baseline, PathSet, RecordedPath, RecordedPathBuf};
use crate::store::Origin;
use crate::sys;
use crate::text::shown;
use crate::tree::{recorded_path, recorded_paths};

impl Location {
    /// The location for this manifest, and the `typed` paths as it records them.
    ///
    /// A directory's own manifest is about that directory, unless another was chosen, and its paths are typed
    /// as for any other program. Those of other manifests are typed as they are recorded.
    pub fn resolve(self, typed: &[PathBuf], baseline: Baseline, origin: &Origin) -> Result<(Self, PathSet)> {
        let is_own = baseline.authentic().is_none_or(|manifest| manifest.header().dot_brwsum);
        let Some(top) = origin.dot_brwsum.as_ref().filter(|_| is_own).map(|found| &found.top) else {
            return Ok((self, recorded_paths(typed)?));
        };
        let real = sys::canonicalize(top).context(top, "cannot enter the directory")?;
        let mut paths = match self.directory {
            Some(_) => recorded_paths(typed)?,
            None => typed.iter().map(|path| recorded_under(&real, path)).collect::<Result<_>>()?,
        };
        if let Some(named) = &origin.named_directory {
            let named = sys::canonicalize(named).context(named, "cannot enter the directory")?;
            let part = recorded_under(&real, &named)?;
            // Paths in the directory narrow it down. Beside it, as from `photos/20*`, they add to it.
            let is_narrowed = !paths.is_empty() && paths.iter().all(|path| path.is_within(&part));
            if !is_narrowed && *part != *RecordedPath::CURRENT && !part.is_in_dot_brwsum() {
                paths.insert(&part);
            }
        }
        Ok((Self { directory: self.directory.or(Some(top.clone())), ..self }, paths))
    }
}

/// The way from `top`, which has no links, to the `typed` path. Links below `top` are left to the rule for links.
fn recorded_under(top: &Path, typed: &Path) -> Result<RecordedPathBuf> {
    let absolute = std::path::absolute(typed).context(typed, "cannot use this path")?;
    let goes_down = |rest: &&Path| rest.components().all(|name| name != Component::ParentDir);
    let through = |start: &Path| {
        let rest = absolute.strip_prefix(start).ok().filter(goes_down)?;
        Some(sys::canonicalize(start).ok()?.strip_prefix(top).ok()?.join(rest))
    };
    let starts: Vec<_> = absolute.ancestors().collect();
    let directly = absolute.strip_prefix(top).ok().filter(goes_down).map(Path::to_owned);
    match directly.or_else(|| starts.into_iter().rev().find_map(through)) {
        Some(below) => recorded_path(&Path::new(".").join(below)),
        None => Err(Error::usage(format_args!(
            "this path does not lead into {}, the directory of the manifest",
            shown(top)
        ))
        .about_file(typed)),
    }
}
