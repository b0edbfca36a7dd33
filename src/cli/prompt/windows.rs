//! The prompt on Windows.

use std::io;

use super::Typed;

/// rpassword reads the console itself here, and does not tell of the keys that it drops.
pub(super) fn ask(prompt: &str) -> io::Result<Typed> {
    Ok(Typed { text: rpassword::prompt_password(prompt)?.into(), has_dropped_keys: false })
}
