//! Finds the secret: in a file, in the environment, or at the terminal.

use std::env;
use std::fs::File;
use std::path::{Path, PathBuf};

use brwsum::{Kdf, Secret, Signers};
use zeroize::Zeroizing;

use super::signing::{read_signers, read_signing_key};
use super::{ask, files, home, stdin};
use crate::cli::failure::{Failure, Result};
use crate::cli::output::Console;
use crate::cli::process;
use crate::cli::text::shown;

const KEY: &str = "BRWSUM_KEY";
const KEY_FILE: &str = "BRWSUM_KEY_FILE";
const PASSPHRASE: &str = "BRWSUM_PASSPHRASE";
const SIGNERS: &str = "BRWSUM_SIGNERS";

/// Where the secret will come from.
pub enum SecretOrigin {
    KeyFile(PathBuf),
    /// At least two.
    KeyFiles(Vec<PathBuf>),
    PassphraseFile(PathBuf),
    KeyVariable,
    PassphraseVariable,
    /// No secret was given, and this file exists. A manifest under a passphrase gets the prompt instead.
    DefaultKey(PathBuf),
    Prompt,
    /// Nothing was given, and there is no terminal. That may still do for a signed manifest.
    Nothing,
    /// The files of the signers, and the SSH key that signs.
    Ssh {
        signers: Vec<PathBuf>,
        key: Option<PathBuf>,
        trusts_own_key: bool,
    },
}

impl SecretOrigin {
    /// For signed manifests. Without `signers`, those of BRWSUM_SIGNERS are trusted, and so is `key`.
    pub fn ssh(signers: &[PathBuf], key: Option<&Path>) -> Result<Self> {
        let trusts_own_key = signers.is_empty();
        let signers =
            if signers.is_empty() { Vec::from_iter(path_in_variable(SIGNERS)?) } else { signers.to_vec() };
        stdin::claim_if_among(&signers, "the signers")?;
        Self::Ssh { signers, key: key.map(Into::into), trusts_own_key }.claim_stdin("the SSH key")
    }

    pub fn has_signers_in_variable() -> bool {
        env::var_os(SIGNERS).is_some()
    }

    /// Picks the first that was given: a flag's file, a variable, the default key, or the terminal. The others
    /// are not looked at.
    pub fn choose(key_files: &[PathBuf], passphrase_file: Option<&Path>) -> Result<Self> {
        let origin = if let [file] = key_files {
            Self::KeyFile(file.clone())
        } else if !key_files.is_empty() {
            stdin::claim_if_among(key_files, "a key")?;
            Self::KeyFiles(key_files.to_vec())
        } else if let Some(file) = passphrase_file {
            Self::PassphraseFile(file.into())
        } else if variable(KEY).is_some() {
            Self::KeyVariable
        } else if let Some(file) = path_in_variable(KEY_FILE)? {
            Self::KeyFile(file)
        } else if variable(PASSPHRASE).is_some() {
            Self::PassphraseVariable
        } else if let Some(file) = home::default_key().filter(|file| file.symlink_metadata().is_ok()) {
            Self::DefaultKey(file)
        } else if process::has_terminal() {
            Self::Prompt
        } else {
            Self::Nothing
        };
        origin.claim_stdin("the secret")
    }

    /// Claims standard input as `role`, if the secret comes from there.
    pub fn claim_stdin(self, role: &'static str) -> Result<Self> {
        self.file().map_or(Ok(()), |file| stdin::claim_if_named(file, role)).map(|()| self)
    }

    pub fn file(&self) -> Option<&Path> {
        match self {
            Self::KeyFile(file) | Self::PassphraseFile(file) | Self::DefaultKey(file) => Some(file),
            Self::Ssh { key, .. } => key.as_deref().filter(|key| key.extension() != Some("pub".as_ref())),
            _ => None,
        }
    }

    /// Reads the secret of an existing manifest. A prompt asks for the kind that its `kdf` line names.
    pub fn read(&self, console: &Console, kdf: impl FnOnce() -> Result<Option<Kdf>>) -> Result<Secret> {
        let kdf =
            if matches!(self, Self::DefaultKey(_) | Self::Prompt | Self::Nothing) { kdf()? } else { None };
        // The manifest is signed, and no signer was given. The library accepts it only with --expect-seal.
        if kdf == Some(Kdf::None) {
            return Ok(Secret::signed_by(Signers::default()));
        }
        self.for_kdf(kdf)?.read_or_ask(console, || ask::for_existing(kdf, console))
    }

    /// Like [`Self::read`], but keeps several keys apart, each with the file that it came from.
    pub fn read_each(
        &self,
        console: &Console,
        kdf: impl FnOnce() -> Result<Option<Kdf>>,
    ) -> Result<Vec<(Secret, Option<&Path>)>> {
        match self {
            Self::KeyFiles(paths) => Ok(read_key_files(paths, console)?
                .into_iter()
                .zip(paths.iter().map(|path| Some(&**path)))
                .collect()),
            _ => {
                let secret = self.read(console, kdf)?;
                let was_typed = matches!(self, Self::DefaultKey(_)) && console.default_key.get().is_none();
                Ok(vec![(secret, self.file().filter(|_| !was_typed))])
            }
        }
    }

    /// Reads the secret for a new manifest. A prompt asks twice.
    pub fn read_new(&self, question: &str, console: &Console) -> Result<Secret> {
        if matches!(self, Self::KeyFiles(_)) {
            return Err(Failure::usage(
                "a new manifest is made with one key, and -k was given several times",
            ));
        }
        self.read_or_ask(console, || ask::for_new(question))
    }

    /// The origin for a manifest with this `kdf`: the default key is never tried for a passphrase.
    pub fn for_kdf(&self, kdf: Option<Kdf>) -> Result<&Self> {
        if !matches!(self, Self::DefaultKey(_)) || matches!(kdf, None | Some(Kdf::Key)) {
            Ok(self)
        } else if process::has_terminal() {
            Ok(&Self::Prompt)
        } else {
            Err(Failure::usage(format_args!(
                "the manifest needs a passphrase, and there is no terminal to ask for one: \
                 use --passphrase-file FILE or {PASSPHRASE}"
            )))
        }
    }

    fn read_or_ask(&self, console: &Console, prompt: impl FnOnce() -> Result<Secret>) -> Result<Secret> {
        match self {
            Self::KeyFile(path) => read_key_file(path, console),
            Self::DefaultKey(path) => {
                read_key_file(console.default_key.get_or_init(|| path.clone()), console)
            }
            Self::KeyFiles(paths) => Ok(Secret::any_of(&read_key_files(paths, console)?)?),
            Self::PassphraseFile(path) => read_file(path, "passphrase", Secret::read_passphrase, console),
            Self::KeyVariable => read_variable(KEY, |bytes| Ok(Secret::read_key(bytes)?)),
            Self::PassphraseVariable => read_variable(PASSPHRASE, |bytes| {
                let text =
                    str::from_utf8(bytes).map_err(|_| Failure::usage("the passphrase is not UTF-8"))?;
                Ok(Secret::passphrase(text)?)
            }),
            Self::Prompt => prompt(),
            Self::Nothing => Err(Failure::usage(format_args!(
                "no secret was given, and there is no terminal to ask for one: \
                 use -k/--key-file FILE, --passphrase-file FILE, {KEY}, {KEY_FILE} or {PASSPHRASE}; \
                 for a new manifest, `brwsum keygen` makes a default key"
            ))),
            Self::Ssh { signers, key, trusts_own_key } => {
                let mut signers = read_signers(signers)?;
                let Some(key) = key else { return Ok(Secret::signed_by(signers)) };
                let key = read_signing_key(key, console)?;
                if *trusts_own_key {
                    signers.add(key.signer());
                }
                Ok(Secret::signing(key, signers))
            }
        }
    }
}

fn read_key_files(paths: &[PathBuf], console: &Console) -> Result<Vec<Secret>> {
    console.key_files.get_or_init(|| paths.iter().map(shown).collect());
    paths.iter().map(|path| read_key_file(path, console)).collect()
}

fn read_key_file(path: &Path, console: &Console) -> Result<Secret> {
    read_file(path, "key", Secret::read_key, console)
}

fn read_file(
    path: &Path,
    kind: &str,
    read: fn(File) -> Result<Secret, brwsum::Error>,
    console: &Console,
) -> Result<Secret> {
    let name = path.as_os_str().as_encoded_bytes().trim_ascii_start();
    if name.starts_with(Secret::KEY_PREFIX.as_bytes()) && !path.exists() {
        return Err(Failure::usage(format_args!(
            "a key was given in place of a file's name; put it in a file, or in {KEY}"
        )));
    }
    files::read(path, &format!("{kind} file"), |file| {
        files::warn_if_readable(&file, path, kind, console);
        read(file)
    })
}

fn read_variable(name: &str, read: fn(&[u8]) -> Result<Secret>) -> Result<Secret> {
    read(&variable(name).unwrap_or_default()).map_err(|failure| failure.about(name))
}

fn variable(name: &str) -> Option<Zeroizing<Vec<u8>>> {
    env::var_os(name).map(|value| value.into_encoded_bytes().into())
}

fn path_in_variable(name: &str) -> Result<Option<PathBuf>> {
    match env::var_os(name) {
        Some(path) if path.is_empty() => Err(Failure::usage("the variable is empty").about(name)),
        path => Ok(path.map(Into::into)),
    }
}
