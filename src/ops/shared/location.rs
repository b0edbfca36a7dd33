//! Where the files of a manifest are, and which of them the user named.

use std::path::{Component, Path, PathBuf};

use super::Session;
use super::options::Location;
use crate::error::{Context, Error, Result};
use crate::manifest::{Baseline, PathSet, RecordedPath, RecordedPathBuf};
use crate::store::{DotBrwsum, Origin};
use crate::sys;
use crate::text::shown;
use crate::tree::{recorded_path, recorded_paths};

impl Location {
    /// The location for this manifest, and the `typed` paths as it records them.
    ///
    /// A directory's own manifest is about that directory, unless another was chosen, and its paths are typed
    /// as for any other program. Those of other manifests are typed as they are recorded.
    pub fn resolve(self, typed: &[PathBuf], baseline: Baseline, origin: &Origin) -> Result<(Self, PathSet)> {
        let Some(top) = own_directory(baseline, origin) else {
            return Ok((self, recorded_paths(typed)?));
        };
        let real = sys::canonicalize(top).context(top, "cannot enter the directory")?;
        let under = |path: &Path| {
            recorded_under(&real, path).ok_or_else(|| {
                let meant = origin.named_directory.iter().chain([top]).map(|directory| directory.join(path));
                let is_inside = |meant: &PathBuf| meant.exists() && recorded_under(&real, meant).is_some();
                let meant =
                    meant.into_iter().find(is_inside).map(|it| format!("; did you mean {}?", shown(&it)));
                let (top, meant) = (shown(&real), meant.unwrap_or_default());
                Error::usage(format_args!("this path does not lead into {top}{meant}")).about_file(path)
            })
        };
        let mut paths = match self.directory {
            Some(_) => recorded_paths(typed)?,
            None => typed.iter().map(|path| under(path)).collect::<Result<_>>()?,
        };
        if let Some(named) = &origin.named_directory {
            let part = under(named)?;
            // Paths in the directory narrow it down. Beside it, as from `photos/20*`, they add to it.
            let is_narrowed = !paths.is_empty() && paths.iter().all(|path| path.is_within(&part));
            if !is_narrowed && *part != *RecordedPath::CURRENT && !part.is_in_dot_brwsum() {
                paths.insert(&part);
            }
        }
        Ok((Self { directory: self.directory.or(Some(top.clone())), ..self }, paths))
    }
}

impl Session<'_> {
    /// The directory whose own manifest this is. Its files are not looked for anywhere else.
    pub fn own_directory(&self) -> Option<&PathBuf> {
        own_directory(self.baseline, &self.files.manifest)
    }

    /// Where the tree keeps what repairs have replaced, if anything is there.
    pub fn backups(&self) -> Option<PathBuf> {
        let top = self.real_directory().filter(|_| self.tree.filter.has_dot_brwsum())?;
        let backups = DotBrwsum { top }.backups();
        let may_hold_any = || backups.read_dir().map_or(true, |mut names| names.next().is_some());
        (backups.is_dir() && may_hold_any()).then_some(backups)
    }
}

fn own_directory<'a>(baseline: Baseline, origin: &'a Origin) -> Option<&'a PathBuf> {
    let is_own = baseline.authentic().is_none_or(|manifest| manifest.header().dot_brwsum);
    origin.dot_brwsum.as_ref().filter(|_| is_own).map(|found| &found.top)
}

/// The way from `top`, which has no links, to the `typed` path. Links below `top` are left to the rule for links.
fn recorded_under(top: &Path, typed: &Path) -> Option<RecordedPathBuf> {
    let absolute = std::path::absolute(typed).ok()?;
    let goes_down = |rest: &&Path| rest.components().all(|name| name != Component::ParentDir);
    let through = |start: &Path| {
        let rest = absolute.strip_prefix(start).ok().filter(goes_down)?;
        Some(sys::canonicalize(start).ok()?.strip_prefix(top).ok()?.join(rest))
    };
    let starts: Vec<_> = absolute.ancestors().collect();
    let directly = absolute.strip_prefix(top).ok().filter(goes_down).map(Path::to_owned);
    let below = directly.or_else(|| starts.into_iter().rev().find_map(through))?;
    recorded_path(&Path::new(".").join(below)).ok()
}
