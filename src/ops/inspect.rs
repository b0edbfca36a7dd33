//! Reads a manifest without a secret.

use std::path::Path;

use crate::error::Result;
use crate::manifest::Manifest;
use crate::parity::{self, Protection};
use crate::read::ReadContext;
use crate::run::{Pool, Resources};
use crate::store::{Input, Origin};

/// Parses a manifest, to look at its header and entries. **Nothing is authenticated.**
///
/// ```
/// use brwsum::{Input, Kind, Output, Secret, TagOptions};
///
/// let (secret, mut text) = (Secret::key(&[7; 32]), Vec::new());
/// let options = TagOptions::default();
/// let _ = brwsum::tag_stream(Output::writer(&mut text), &secret, &options, "a.txt", &b"text"[..], |_| Ok(()))?;
///
/// let manifest = brwsum::inspect(Input::reader(&text[..]))?;
/// assert_eq!(manifest.header().algorithm.to_string(), "4-decbrwhash1305");
/// let entry = manifest.entries().next().unwrap();
/// assert_eq!((entry.kind(), &*entry.path_bytes(), entry.size()), (Kind::File, &b"a.txt"[..], 4));
/// # Ok::<(), brwsum::Error>(())
/// ```
pub fn inspect(manifest: Input) -> Result<Manifest> {
    let Input { source, origin, .. } = manifest;
    Manifest::read(source, &Pool::new(&Resources::default())).map_err(|error| origin.name_in(error))
}

/// How far the `manifest` that was read from `path` is [protected](crate::protect), if it is. **Nothing is
/// authenticated,** and the parity itself is not read.
pub fn inspect_parity(manifest: &Manifest, path: impl AsRef<Path>) -> Result<Option<Protection>> {
    let (resources, (_, origin)) = (Resources::default(), Origin::of_manifest(path.as_ref())?);
    let pool = Pool::new(&resources);
    parity::inspect(manifest.header(), &manifest.list, &origin, &ReadContext::new(&pool, &resources, false))
}
