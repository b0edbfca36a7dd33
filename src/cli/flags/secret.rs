//! The flags that name the secret, the signers and the key that signs.

use std::path::PathBuf;

use crate::cli::failure::Result;
use crate::cli::input::SecretOrigin;
use crate::cli::output::NextStep;

#[derive(clap::Args)]
#[group(skip)]
pub struct SecretFlags {
    /// Use this key, not the default key
    ///
    /// For an existing manifest it can be repeated, and the key that fits is used.
    #[arg(short, long, value_name = "FILE")]
    key_file: Vec<PathBuf>,
    /// Use the passphrase on FILE's first line
    #[arg(long, value_name = "FILE", conflicts_with = "key_file")]
    passphrase_file: Option<PathBuf>,
    /// Require a signature by a public key in FILE
    ///
    /// FILE is an SSH key's .pub, several of them, or an allowed_signers file. Repeatable. No secret is then
    /// used, and a manifest that is only sealed is not authentic.
    #[arg(long, value_name = "FILE")]
    signer: Vec<PathBuf>,
}

#[derive(clap::Args)]
#[group(skip)]
pub struct SignFlags {
    /// Sign with this SSH key, in place of a secret
    ///
    /// FILE is a private key, or the .pub of a key in an agent or a token. Others check the manifest with --signer. It
    /// holds each file's plain BLAKE3, and only relative paths.
    #[arg(long, value_name = "FILE", conflicts_with_all = ["key_file", "passphrase_file"])]
    pub sign: Option<PathBuf>,
}

impl SecretFlags {
    pub fn repeat_in(&self, next: &mut NextStep) {
        next.files("-k", &self.key_file);
        next.files("--signer", &self.signer);
        next.files("--passphrase-file", &self.passphrase_file);
    }

    pub fn names_secret(&self) -> bool {
        !self.key_file.is_empty() || self.passphrase_file.is_some()
    }

    /// For an existing manifest. Flags win over variables, and among either, signers win over secrets.
    pub fn for_reading(&self) -> Result<SecretOrigin> {
        match !self.signer.is_empty() || !self.names_secret() && SecretOrigin::has_signers_in_variable() {
            true => SecretOrigin::ssh(&self.signer, None),
            false => self.key_or_passphrase(),
        }
    }

    /// For an existing manifest, whose next version may be signed.
    pub fn for_rewriting(&self, flags: &SignFlags) -> Result<SecretOrigin> {
        flags
            .sign
            .as_deref()
            .map_or_else(|| self.for_reading(), |key| SecretOrigin::ssh(&self.signer, Some(key)))
    }

    /// For a new manifest, which signers alone cannot make.
    pub fn for_new(&self, flags: &SignFlags) -> Result<SecretOrigin> {
        if flags.sign.is_some() { self.for_rewriting(flags) } else { self.key_or_passphrase() }
    }

    fn key_or_passphrase(&self) -> Result<SecretOrigin> {
        SecretOrigin::choose(&self.key_file, self.passphrase_file.as_deref())
    }
}
