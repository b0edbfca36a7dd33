//! Gives a directory its own manifest.

use std::io;
use std::path::Path;

use super::scrub::StateDirectory;
use super::shared::Report;
use super::{Summary, TagOptions, tag};
use crate::compare::Finding;
use crate::error::{Error, Hint, Result};
use crate::key::Secret;
use crate::store::{DotBrwsum, Output};
use crate::tree::{Extras, KnownFiles};

/// [Tags](crate::tag) a directory with paths relative to it, and keeps the manifest in its `.brwsum`.
///
/// Every operation then takes the directory in the place of a manifest, wherever it is moved or copied to.
/// A run that was interrupted is carried on, if it had the same secret and options. A manifest is never replaced.
/// `options` must have no paths, directory or shard.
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
    mut report: impl FnMut(&Finding) -> io::Result<()> + Send,
) -> Result<Summary> {
    run(directory.as_ref(), secret, options, None, &mut report)
}

pub(super) fn run(
    directory: &Path,
    secret: &Secret,
    options: &TagOptions,
    known: Option<KnownFiles>,
    report: Report,
) -> Result<Summary> {
    if !options.paths.is_empty() || options.directory.is_some() || options.shard.is_some() {
        return Err(Error::usage("a directory's own manifest covers all of it, and nothing else"));
    }
    let dot_brwsum = DotBrwsum::vacant(directory)?;
    dot_brwsum.create()?;
    let mut options = options.clone();
    if let Some(states) = &options.state_directory {
        options.excludes.extend(StateDirectory(states).leave_out_of(&dot_brwsum.top)?);
    }
    (options.directory, options.paths) = (Some(dot_brwsum.top.clone()), vec![".".into()]);
    (options.dot_brwsum, options.is_init) = (true, true);
    let outcome = Output::create(dot_brwsum.manifest()).and_then(|mut output| {
        output.journal = Some(dot_brwsum.journal());
        tag::run(output, secret, &options, Extras { known, ..Extras::default() }, report)
    });
    dot_brwsum.remove_if_empty();
    outcome.map_err(|error| match error.hint() {
        // Another run was faster.
        Some(Hint::Replace | Hint::UpdateDirectory(_)) => {
            DotBrwsum::vacant(&dot_brwsum.top).err().unwrap_or(error)
        }
        _ => error,
    })
}

/// Fails where [`init`] would at once: if `directory` has a manifest, or cannot be given one. It needs no secret,
/// so a program can call it before it asks for one.
pub fn prepare_init(directory: impl AsRef<Path>) -> Result<()> {
    DotBrwsum::vacant(directory.as_ref()).map(drop)
}
