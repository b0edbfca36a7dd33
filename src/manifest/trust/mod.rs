//! Finds the keys of a manifest, and decides how far it may be believed.

mod authentic;
mod baseline;
mod remains;
mod salvage;

pub(crate) use authentic::{Authentic, Trust};
pub(crate) use baseline::Baseline;
pub(crate) use remains::Likeness;
pub(crate) use salvage::Salvaged;

use super::Header;
use crate::error::{Error, ErrorKind, Result};
use crate::hash::Kernel;
use crate::key::{KeyCheck, Keys, Secret};
use crate::run::Pool;

impl Header {
    /// Among several keys, the one that comes closest to the key check. Any other secret is just copied.
    ///
    /// This proves nothing: [`Trust::authenticate`] does, and makes the same choice.
    pub(crate) fn pick_secret(&self, secret: &Secret, kernel: Kernel, pool: &Pool) -> Result<Secret> {
        if secret.count() == 1 {
            return Ok(secret.first());
        }
        // Every key takes the same steps. Which one fits is no secret.
        let mut closest = (u32::MAX, secret.first());
        for key in secret.alternatives() {
            let distance = self.derive_keys(&key, kernel, pool)?.differing_check_bytes(&self.key_check);
            if distance < closest.0 {
                closest = (distance, key);
            }
        }
        Ok(closest.1)
    }

    fn checked_keys(&self, secret: &Secret, kernel: Kernel, pool: &Pool) -> Result<Keys> {
        let keys = self.derive_keys(secret, kernel, pool)?;
        match keys.compare_check(&self.key_check) {
            KeyCheck::Right => Ok(keys),
            _ if self.is_signed() => Err(Error::damaged("the manifest is damaged: its header was altered")),
            KeyCheck::Damaged => {
                Err(Error::damaged("the manifest is damaged: its `key-check` line was altered"))
            }
            KeyCheck::Wrong => Err(wrong_secret(secret)),
        }
    }

    fn derive_keys(&self, secret: &Secret, kernel: Kernel, pool: &Pool) -> Result<Keys> {
        let secret = self.pick_secret(secret, kernel, pool)?;
        Keys::derive(&secret, self.algorithm, self.kdf, &self.salt, kernel, pool)
    }
}

fn wrong_secret(secret: &Secret) -> Error {
    let (noun, blanks) =
        if secret.is_key() { ("key", "") } else { ("passphrase", " (a blank at its end counts)") };
    let none_fits = match secret.count() {
        1 => String::new(),
        count => format!("none of the {count} keys fits; "),
    };
    Error::new(
        ErrorKind::WrongSecret,
        format_args!(
            "wrong {noun}: {none_fits}the manifest was made with another{blanks}, or its salt or kdf line was altered"
        ),
    )
}
