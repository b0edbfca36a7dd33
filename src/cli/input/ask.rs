//! Asks for a key or a passphrase at the terminal.

use brwsum::{Kdf, Secret};

use super::prompt::{self, Typed};
use crate::cli::failure::{Failure, Result};
use crate::cli::output::{CommandWarning, Console};

/// Asks for the kind of secret that a manifest with this `kdf` has.
pub fn for_existing(kdf: Option<Kdf>, console: &Console) -> Result<Secret> {
    let question = match kdf {
        Some(Kdf::Key) => "Key: ",
        Some(_) => "Passphrase: ",
        None => "Passphrase or key: ",
    };
    ask(question, |loss| {
        console.warn(CommandWarning::LossyPrompt(loss));
        Ok(())
    })
}

/// Asks twice, and refuses a passphrase that did not arrive as it was typed.
pub fn for_new(question: &str) -> Result<Secret> {
    let refuse = |loss| {
        Err(Failure::usage(format_args!("the passphrase has {loss}"))
            .with_advice("type another, or save it as UTF-8 and use --passphrase-file"))
    };
    let secret = ask(question, refuse)?;
    if secret != ask("The same again: ", refuse)? {
        return Err(Failure::usage("the two passphrases differ"));
    }
    Ok(secret)
}

/// `on_loss` hears what the prompt has [lost](Typed::loss) of a passphrase. A key that lost something is invalid anyway.
fn ask(question: &str, on_loss: impl FnOnce(&'static str) -> Result<()>) -> Result<Secret> {
    let typed: Typed =
        prompt::ask(question).map_err(|error| Failure::io("cannot read the passphrase", error))?;
    if typed.text.trim_start().starts_with(Secret::KEY_PREFIX) {
        return Ok(Secret::read_key(typed.text.as_bytes())?);
    }
    typed.loss().map_or(Ok(()), on_loss)?;
    Ok(Secret::passphrase(&typed.text)?)
}
