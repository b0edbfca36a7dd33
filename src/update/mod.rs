//! Brings a manifest up to date, on the user's terms.

mod differences;
mod guard;
mod outcome;
mod plan;

use std::ffi::OsString;
use std::io;
use std::path::{Path, PathBuf};

use plan::Plan;

use crate::compare::{Comparison, Depth, Selection, first_trees, name_hints};
use crate::error::{Error, Result};
use crate::key::Secret;
use crate::manifest::{Demands, Manifest, path};
use crate::options::{Resources, recorded_paths};
use crate::pool::Pool;
use crate::read::Reading;
use crate::report::{Finding, Report, Summary, left_out};
use crate::store::{Input, Locked};
use crate::tree::{Root, Tree};

/// The differences that an update takes in. By default `added` and `moved`, which lose nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Accept {
    /// New paths, and those that were unreadable and can be read now.
    pub added: bool,
    /// Files that are proven to have moved, with the directories that they left and entered.
    pub moved: bool,
    /// Other content or metadata. A corrupt file is taken only if it is itself one of the paths.
    pub changed: bool,
    /// Paths that are gone.
    pub missing: bool,
}

impl Default for Accept {
    fn default() -> Self {
        Self { added: true, moved: true, changed: false, missing: false }
    }
}

/// What to update, and how.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct UpdateOptions {
    /// Limit the run to these parts, or add them as new trees. Without any, update everything.
    pub paths: Vec<PathBuf>,
    /// Take entries and `paths` under this directory, absolute ones too.
    pub directory: Option<PathBuf>,
    /// Demand this label.
    pub label: Option<OsString>,
    /// Demand this seal, and so this very manifest.
    pub seal: Option<[u8; 32]>,
    /// What to take in. Recorded files are read only to accept `changed`.
    pub accept: Accept,
    /// Do not read files whose recorded size and mtime still hold.
    pub trust_mtime: bool,
    /// Report what would be done, and write nothing.
    pub dry_run: bool,
    /// Threads, mapping and kernel.
    pub resources: Resources,
}

/// Authenticates the manifest in a file, takes in the accepted differences, and replaces it.
///
/// The file is locked meanwhile, and is replaced whole or not at all. Once that is done, each
/// difference goes to `report`, with whether it was taken in.
///
/// ```
/// use brwsum::{Output, Secret, TagOptions, UpdateOptions, Verdict};
///
/// # let scratch = tempfile::tempdir()?;
/// # let (photos, manifest) = (scratch.path().to_owned(), scratch.path().join("photos.brwsum"));
/// # std::fs::write(photos.join("a.jpg"), "a picture")?;
/// # let secret = Secret::key(&[7; 32]);
/// # let mut options = TagOptions::default();
/// # (options.directory, options.paths) = (Some(photos.clone()), vec![".".into()]);
/// # assert!(brwsum::tag(Output::create(&manifest)?, &secret, &options, |_| Ok(()))?.is_success());
/// std::fs::rename(photos.join("a.jpg"), photos.join("beach.jpg"))?;
/// std::fs::write(photos.join("b.jpg"), "another picture")?;
///
/// let mut options = UpdateOptions::default();
/// options.directory = Some(photos);
/// let summary = brwsum::update(&manifest, &secret, &options, |_| Ok(()))?;
/// assert!(summary.is_success());
/// assert_eq!([Verdict::Moved, Verdict::Added].map(|verdict| summary.count(verdict)), [1, 1]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn update(
    manifest: impl AsRef<Path>,
    secret: &Secret,
    options: &UpdateOptions,
    report: impl FnMut(&Finding) -> io::Result<()> + Send,
) -> Result<Summary> {
    update_or_wait(manifest.as_ref(), secret, options, report, || {})
}

/// [`update`], which calls `waiting` before it waits for another one to end.
pub(crate) fn update_or_wait(
    file: &Path,
    secret: &Secret,
    options: &UpdateOptions,
    mut report: impl Report,
    waiting: impl Fn(),
) -> Result<Summary> {
    let paths = recorded_paths(&options.paths)?;
    let locked = (!options.dry_run).then(|| Locked::open(file, waiting)).transpose()?;
    let Input { source, name, place } = locked.as_ref().map_or_else(|| Input::open(file), Locked::input)?;
    let pool = Pool::new(options.resources.threads);
    let demands = Demands { label: options.label.as_deref(), seal: options.seal };
    let old = Manifest::read(source, &pool).map_err(|error| error.about(&name))?;
    let manifest = &old
        .authenticate(secret, demands, options.resources.kernel, &pool)
        .map_err(|error| error.about(&name))?;
    let (header, list) = (manifest.header, manifest.list);

    // A directory that has become a link, and will be recorded as followed, keeps its entries.
    let is_selected =
        |path: &[u8]| paths.is_empty() || path::ancestors(path).any(|above| paths.contains(above));
    let may_follow = |path: &[u8]| {
        list.may_follow(path)
            || options.accept.changed && (paths.contains(path) || header.follow_links && is_selected(path))
    };
    let tree = Tree::new(options.directory.as_deref(), &pool, &may_follow)?;
    let comparison = Comparison {
        manifest,
        tree: &tree,
        reading: &Reading::new(&manifest.keys.hash, &pool, &options.resources),
        own: place.as_ref(),
        depth: if options.accept.changed {
            Depth::Record { trust_mtime: options.trust_mtime }
        } else {
            Depth::Names
        },
        follow_added: header.follow_links,
        stdin: None,
    };
    let mut summary = Summary::default();
    let selection = Selection::new(list, &paths, options.directory.is_some());
    let mut new_trees = Vec::new();
    for &(path, has_entries) in &selection.unrecorded {
        let mut cursor = tree.cursor();
        match Root::named(&mut cursor, path, header.follow_links) {
            Ok(_) if place.as_ref().is_some_and(|own| cursor.is_at(path, own)) => {
                summary.warnings.push(left_out(path))
            }
            Ok(root) => new_trees.push(root),
            Err(_) if has_entries => {}
            Err(error) => return Err(error),
        }
    }
    if selection.entries.is_empty() && new_trees.is_empty() {
        return Err(Error::usage("there is nothing to update"));
    }

    let plan = Plan::new(&comparison, &selection.entries, new_trees, &paths, options.accept)?;
    guard::trees_are_there(&comparison, &plan, &paths)?;
    summary.trees = first_trees(list, &paths);
    summary.entries = plan.entries_after();
    summary.read = plan.read;
    summary.seal = Some(old.seal.0);
    if summary.entries == 0 {
        return Err(Error::usage("no entry would be left, so nothing was written").about(name));
    }
    if let Some(locked) = locked.filter(|_| plan.changes_anything()) {
        summary.seal = Some(locked.replace(|out| plan.write(out))?.0);
        summary.written = Some(locked.path);
    }
    summary.count_ok(plan.same);
    summary.warnings.extend(plan.own.iter().map(|&entry| left_out(&list.path(entry))));
    plan.findings(|finding| summary.report(&mut report, finding))?;
    summary.warnings.extend(name_hints(list, &plan.missing, &plan.additions.listing));
    summary.warnings.extend(tree.warnings());
    Ok(summary)
}
