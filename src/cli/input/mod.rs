//! What the command reads for the library: manifests, secrets, lists and standard input.

mod ask;
pub mod files;
pub mod home;
pub mod manifest;
mod prompt;
mod secret;
pub mod signing;
pub mod stdin;
#[cfg(windows)]
mod wildcards;

pub use manifest::ManifestFile;
pub use secret::SecretOrigin;
#[cfg(windows)]
pub use wildcards::expand_wildcards;

/// Outside Windows, the shell has expanded them.
#[cfg(not(windows))]
pub fn expand_wildcards<T: Clone>(
    typed: &[T],
    _: Option<&std::path::Path>,
) -> super::failure::Result<Vec<T>> {
    Ok(typed.to_vec())
}
