//! The flags that name the secret.

use std::path::PathBuf;

use crate::cli::failure::Result;
use crate::cli::input::SecretOrigin;
use crate::cli::output::NextStep;

#[derive(clap::Args)]
pub struct SecretFlags {
    /// Read the key from this file
    ///
    /// To open a manifest, it can be repeated: the manifest's key check picks the key.
    #[arg(short, long, value_name = "FILE")]
    key_file: Vec<PathBuf>,
    /// Read the passphrase from this file's first line
    #[arg(long, value_name = "FILE", conflicts_with = "key_file")]
    passphrase_file: Option<PathBuf>,
}

impl SecretFlags {
    pub fn repeat_in(&self, next: &mut NextStep) {
        next.files("-k", &self.key_file);
        next.files("--passphrase-file", &self.passphrase_file);
    }

    pub fn choose(&self) -> Result<SecretOrigin> {
        SecretOrigin::choose(&self.key_file, self.passphrase_file.as_deref())
    }
}
