//! Gives a directory its own manifest.

use std::io;
use std::path::Path;

use super::scrub::StateDirectory;
use super::{Summary, TagOptions, tag};
use crate::compare::Finding;
use crate::error::{Error, Result};
use crate::key::Secret;
use crate::store::{DotBrwsum, Output};

/// [Tags](tag) a directory with paths relative to it, and keeps the manifest in its `.brwsum`.
///
/// Every operation then takes the directory in the place of a manifest, wherever it is moved or copied to.
/// A run that was interrupted is carried on, and a manifest is never replaced. `options` must have no paths,
/// directory or shard.
///
/// ```
/// use brwsum::{Input, Secret, TagOptions, VerifyOptions};
///
/// # let scratch = tempfile::tempdir()?;
/// # let [photos, pictures] = ["photos", "pictures"].map(|name| scratch.path().join(name));
/// # std::fs::create_dir(&photos)?;
/// # std::fs::write(photos.join("a.jpg"), "a picture")?;
/// # let secret = Secret::key(&[7; 32]);
/// assert!(brwsum::init(&photos, &secret, &TagOptions::default(), |_| Ok(()))?.is_success());
///
/// std::fs::rename(photos, &pictures)?;
/// let summary = brwsum::verify(Input::open(pictures)?, &secret, &VerifyOptions::default(), |_| Ok(()))?;
/// assert!(summary.is_success());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn init(
    directory: impl AsRef<Path>,
    secret: &Secret,
    options: &TagOptions,
    report: impl FnMut(&Finding) -> io::Result<()> + Send,
) -> Result<Summary> {
    if !options.paths.is_empty() || options.directory.is_some() || options.shard.is_some() {
        return Err(Error::usage("a directory's own manifest covers all of it, and nothing else"));
    }
    let dot_brwsum = DotBrwsum::create(directory.as_ref())?;
    let mut options = options.clone();
    if let Some(states) = &options.state_directory {
        options.excludes.extend(StateDirectory(states).leave_out_of(&dot_brwsum.top)?);
    }
    (options.directory, options.paths) = (Some(dot_brwsum.top.clone()), vec![".".into()]);
    options.dot_brwsum = true;
    let outcome = Output::resumable(dot_brwsum.manifest(), false)
        .and_then(|output| tag(output, secret, &options, report));
    dot_brwsum.remove_if_empty();
    outcome
}
