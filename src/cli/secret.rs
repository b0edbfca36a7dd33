//! Finds the secret: in a file, in the environment, or at the terminal.

use std::env;
use std::fs::File;
use std::path::{Path, PathBuf};

use zeroize::Zeroizing;

use super::args::SecretArgs;
use super::console::Console;
use super::inputs::Stdin;
use crate::error::{Context, Error, Result};
use crate::escape::shown;
use crate::key::{KEY_PREFIX, Secret};
use crate::store::Place;
use crate::sys::{self, FileType};

/// The first way that was given. The others are not looked at.
pub(super) enum Source {
    KeyFile(PathBuf),
    PassphraseFile(PathBuf),
    KeyVariable,
    PassphraseVariable,
    Prompt,
}

const KEY: &str = "BRWSUM_KEY";
const KEY_FILE: &str = "BRWSUM_KEY_FILE";
const PASSPHRASE: &str = "BRWSUM_PASSPHRASE";

impl Source {
    pub fn choose(args: SecretArgs, stdin: &mut Stdin) -> Result<Self> {
        let source = if let Some(file) = args.key_file {
            Self::KeyFile(file)
        } else if let Some(file) = args.passphrase_file {
            Self::PassphraseFile(file)
        } else if variable(KEY).is_some() {
            Self::KeyVariable
        } else if let Some(file) = env::var_os(KEY_FILE) {
            if file.is_empty() {
                return Err(Error::usage("the variable is empty").about(KEY_FILE));
            }
            Self::KeyFile(file.into())
        } else if variable(PASSPHRASE).is_some() {
            Self::PassphraseVariable
        } else if sys::has_terminal() {
            Self::Prompt
        } else {
            return Err(Error::usage(format_args!(
                "no secret was given, and there is no terminal to ask for one: \
                 use -k/--key-file FILE, --passphrase-file FILE, {KEY}, {KEY_FILE} or {PASSPHRASE}"
            )));
        };
        source.file().map_or(Ok(false), |file| stdin.claim_if_named(file, "the secret"))?;
        Ok(source)
    }

    fn file(&self) -> Option<&Path> {
        match self {
            Self::KeyFile(file) | Self::PassphraseFile(file) => Some(file),
            _ => None,
        }
    }

    pub fn place(&self) -> Option<Place> {
        self.file().and_then(Place::of)
    }

    /// With `confirm`, a prompt asks twice.
    pub fn read(&self, confirm: bool, console: &Console) -> Result<Secret> {
        match self {
            Self::KeyFile(path) => {
                Secret::read_key(open(path, "key", console)?).map_err(|error| error.about_file(path))
            }
            Self::PassphraseFile(path) => Secret::read_passphrase(open(path, "passphrase", console)?)
                .map_err(|error| error.about_file(path)),
            Self::KeyVariable => {
                Secret::read_key(&variable(KEY).unwrap_or_default()[..]).map_err(|error| error.about(KEY))
            }
            Self::PassphraseVariable => {
                let bytes = variable(PASSPHRASE).unwrap_or_default();
                let text = str::from_utf8(&bytes).map_err(|_| Error::usage("the passphrase is not UTF-8"));
                text.and_then(Secret::passphrase).map_err(|error| error.about(PASSPHRASE))
            }
            Self::Prompt => {
                let secret = ask("Passphrase or key: ")?;
                if confirm && !secret.is_same(&ask("The same again: ")?) {
                    return Err(Error::usage("the two passphrases differ"));
                }
                Ok(secret)
            }
        }
    }
}

fn variable(name: &str) -> Option<Zeroizing<Vec<u8>>> {
    env::var_os(name).map(|value| value.into_encoded_bytes().into())
}

fn open(path: &Path, what: &str, console: &Console) -> Result<File> {
    let is_stdin = path == Path::new("-");
    if path.as_os_str().as_encoded_bytes().trim_ascii_start().starts_with(KEY_PREFIX.as_bytes())
        && !path.exists()
    {
        return Err(Error::usage(format_args!(
            "a key was given in place of a file's name; put it in a file, or in {KEY}"
        )));
    }
    let file = if is_stdin { sys::stdin() } else { File::open(path) }
        .context(path, &format!("cannot open the {what} file"))?;
    let stat = sys::stat_file(&file).ok().filter(|stat| stat.file_type == FileType::File && !is_stdin);
    if stat.and_then(|stat| stat.mode).is_some_and(|mode| mode & 0o044 != 0) {
        console.warn(format_args!("others can read the {what} file {}; run chmod 600 on it", shown(path)));
    }
    Ok(file)
}

fn ask(prompt: &str) -> Result<Secret> {
    let typed = rpassword::prompt_password(prompt)
        .map_err(|error| Error::io("cannot read the passphrase", &error))?;
    let typed = Zeroizing::new(typed);
    if typed.trim_start().starts_with(KEY_PREFIX) {
        Secret::read_key(typed.as_bytes())
    } else {
        Secret::passphrase(&typed)
    }
}
