//! Finds the secret: in a file, in the environment, or at the terminal.

use std::env;
use std::fs::File;
use std::path::{Path, PathBuf};

use brwsum::{Kdf, Secret, Signers};
use zeroize::Zeroizing;

use super::home;
use super::prompt::{self, Typed};
use super::signing::{read_signers, read_signing_key};
use super::stdin::{self, is_dash};
use crate::cli::failure::{Failure, Result};
use crate::cli::output::{CommandWarning, Console};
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
    /// It exists. For a manifest under a passphrase, the prompt takes its place.
    DefaultKey(PathBuf),
    Prompt,
    /// Nothing was given, and there is no terminal. That may still do for a signed manifest.
    Nothing,
    /// The files of the signers, and the SSH key that signs.
    Ssh {
        signers: Vec<PathBuf>,
        key: Option<PathBuf>,
        believes_own_key: bool,
    },
}

impl SecretOrigin {
    /// For signed manifests. Without `signers`, those of the variable are believed, and the `key` itself.
    pub fn ssh(signers: &[PathBuf], key: Option<&Path>) -> Result<Self> {
        let (believes_own_key, mut signers) = (signers.is_empty(), signers.to_vec());
        if let Some(file) = env::var_os(SIGNERS).filter(|_| believes_own_key) {
            if file.is_empty() {
                return Err(Failure::usage("the variable is empty").about(SIGNERS));
            }
            signers.push(file.into());
        }
        signers.iter().try_for_each(|file| stdin::claim_if_named(file, "the signers"))?;
        Self::Ssh { signers, key: key.map(Into::into), believes_own_key }.claim_stdin("the SSH key")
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
            key_files.iter().try_for_each(|file| stdin::claim_if_named(file, "a key"))?;
            Self::KeyFiles(key_files.to_vec())
        } else if let Some(file) = passphrase_file {
            Self::PassphraseFile(file.into())
        } else if variable(KEY).is_some() {
            Self::KeyVariable
        } else if let Some(file) = env::var_os(KEY_FILE) {
            if file.is_empty() {
                return Err(Failure::usage("the variable is empty").about(KEY_FILE));
            }
            Self::KeyFile(file.into())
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
        // The user has given no secret. So a signed manifest needs an expected seal, and the library says so.
        if kdf == Some(Kdf::None) {
            return Ok(Secret::signed_by(Signers::default()));
        }
        self.for_kdf(kdf)?.read_or_ask(console, || {
            let typed = ask(match kdf {
                Some(Kdf::Key) => "Key: ",
                Some(_) => "Passphrase: ",
                None => "Passphrase or key: ",
            })?;
            if let Some(loss) = loss_in_passphrase(&typed) {
                console.warn(CommandWarning::LossyPrompt(loss));
            }
            to_secret(&typed)
        })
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
        self.read_or_ask(console, || {
            let secret = ask_for_new(question)?;
            if secret != ask_for_new("The same again: ")? {
                return Err(Failure::usage("the two passphrases differ"));
            }
            Ok(secret)
        })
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
        let (secret, origin) = match self {
            Self::KeyFile(path) => return read_key_file(path, console),
            Self::DefaultKey(path) => {
                return read_key_file(console.default_key.get_or_init(|| path.clone()), console);
            }
            Self::KeyFiles(paths) => return Ok(Secret::any_of(&read_key_files(paths, console)?)?),
            Self::PassphraseFile(path) => {
                (Secret::read_passphrase(open(path, "passphrase", console)?), shown(path))
            }
            Self::KeyVariable => (Secret::read_key(&variable(KEY).unwrap_or_default()[..]), KEY.into()),
            Self::PassphraseVariable => {
                let bytes = variable(PASSPHRASE).unwrap_or_default();
                let not_text = |_| Failure::usage("the passphrase is not UTF-8").about(PASSPHRASE);
                (Secret::passphrase(str::from_utf8(&bytes).map_err(not_text)?), PASSPHRASE.into())
            }
            Self::Prompt => return prompt(),
            Self::Nothing => {
                return Err(Failure::usage(format_args!(
                    "no secret was given, and there is no terminal to ask for one: \
                     use -k/--key-file FILE, --passphrase-file FILE, {KEY}, {KEY_FILE} or {PASSPHRASE}; \
                     for a new manifest, `brwsum keygen` makes a default key"
                )));
            }
            Self::Ssh { signers, key, believes_own_key } => {
                let mut signers = read_signers(signers)?;
                let Some(key) = key else { return Ok(Secret::signed_by(signers)) };
                let key = read_signing_key(key, console)?;
                if *believes_own_key {
                    signers.add(key.signer());
                }
                return Ok(Secret::signing(key, signers));
            }
        };
        secret.map_err(|error| Failure::from(error).about(origin))
    }
}

fn read_key_files(paths: &[PathBuf], console: &Console) -> Result<Vec<Secret>> {
    console.key_files.get_or_init(|| paths.iter().map(shown).collect());
    paths.iter().map(|path| read_key_file(path, console)).collect()
}

fn read_key_file(path: &Path, console: &Console) -> Result<Secret> {
    Secret::read_key(open(path, "key", console)?).map_err(|error| Failure::from(error).about_file(path))
}

fn variable(name: &str) -> Option<Zeroizing<Vec<u8>>> {
    env::var_os(name).map(|value| value.into_encoded_bytes().into())
}

fn open(path: &Path, what: &str, console: &Console) -> Result<File> {
    let name = path.as_os_str().as_encoded_bytes().trim_ascii_start();
    if name.starts_with(Secret::KEY_PREFIX.as_bytes()) && !path.exists() {
        return Err(Failure::usage(format_args!(
            "a key was given in place of a file's name; put it in a file, or in {KEY}"
        )));
    }
    let cannot_open =
        |error| Failure::io(format_args!("cannot open the {what} file"), error).about_file(path);
    let file = stdin::open(path).map_err(cannot_open)?;
    if !is_dash(path) && process::others_can_read(&file) {
        console.warn(CommandWarning::ReadableSecret(what, path));
    }
    Ok(file)
}

fn ask(question: &str) -> Result<Typed> {
    prompt::ask(question).map_err(|error| Failure::io("cannot read the passphrase", error))
}

/// Refuses a passphrase that did not arrive as it was typed.
fn ask_for_new(question: &str) -> Result<Secret> {
    let typed = ask(question)?;
    match loss_in_passphrase(&typed) {
        Some(loss) => Err(Failure::usage(format_args!("the passphrase has {loss}"))
            .with_advice("type another, or save it as UTF-8 and use --passphrase-file")),
        None => to_secret(&typed),
    }
}

/// A key has a fixed form, so a loss that matters makes it invalid.
fn loss_in_passphrase(typed: &Typed) -> Option<&'static str> {
    typed.loss().filter(|_| !is_key(typed))
}

fn is_key(typed: &Typed) -> bool {
    typed.text.trim_start().starts_with(Secret::KEY_PREFIX)
}

fn to_secret(typed: &Typed) -> Result<Secret> {
    let text = &typed.text;
    Ok(if is_key(typed) { Secret::read_key(text.as_bytes()) } else { Secret::passphrase(text) }?)
}
