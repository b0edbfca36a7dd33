//! From a manifest that is well formed to one that may be acted on.

use std::ffi::OsStr;

use super::{Excludes, Header, List, Manifest};
use crate::error::{Error, ErrorKind, Result};
use crate::escape::{escape, hex};
use crate::hash::Kernel;
use crate::key::{Keys, Secret, Tag};
use crate::pool::Pool;

/// A key check with at most this many wrong bytes is a damaged copy of the right one. Another key
/// comes so close once in 2^43 tries. This only chooses a message: no wrong byte is ever accepted.
pub(super) const DAMAGED_CHECK: u32 = 2;

/// What the user expects beyond the seal.
#[derive(Clone, Copy)]
pub(crate) struct Demands<'a> {
    pub label: Option<&'a OsStr>,
    pub seal: Option<[u8; 32]>,
}

/// A manifest whose seal holds, with its keys.
pub(crate) struct Authentic<'a> {
    pub header: &'a Header,
    pub list: &'a List,
    pub keys: Keys,
    pub excludes: Excludes,
}

impl Header {
    pub(crate) fn keys(&self, secret: &Secret, kernel: Kernel, pool: &Pool) -> Result<Keys> {
        Keys::derive(secret, self.algorithm, self.kdf, &self.salt, kernel, pool)
    }
}

pub(super) fn wrong_secret(secret: &Secret) -> Error {
    let noun = if secret.is_key() { "key" } else { "passphrase" };
    Error::new(
        ErrorKind::WrongSecret,
        format_args!("wrong {noun}: the manifest was made with another, or its salt or kdf line was altered"),
    )
}

impl Manifest {
    pub(crate) fn authenticate(
        &self,
        secret: &Secret,
        demands: Demands,
        kernel: Kernel,
        pool: &Pool,
    ) -> Result<Authentic<'_>> {
        let keys = self.header.keys(secret, kernel, pool)?;
        match keys.check_distance(&self.header.key_check) {
            0 => {}
            1..=DAMAGED_CHECK => {
                return Err(Error::damaged("the manifest is damaged: its `key-check` line was altered"));
            }
            _ => return Err(wrong_secret(secret)),
        }
        let mut sealer = keys.sealer();
        sealer.update_on(pool, &self.list.text);
        if sealer.finish() != self.seal {
            return Err(Error::damaged(
                "the seal is broken: the manifest was altered or damaged after it was made",
            ));
        }
        demands.check(self)?;
        let excludes = Excludes::new(&self.header.excludes).map_err(Error::damaged)?;
        Ok(Authentic { header: &self.header, list: &self.list, keys, excludes })
    }
}

impl Demands<'_> {
    fn check(self, manifest: &Manifest) -> Result<()> {
        let unexpected = |message| Err(Error::new(ErrorKind::Unexpected, message));
        let label = manifest.header.label.as_deref();
        if let Some(wanted) = self.label.map(OsStr::as_encoded_bytes).filter(|&wanted| Some(wanted) != label)
        {
            let has = label.map_or("no label".into(), |label| format!("the label `{}`", escape(label)));
            return unexpected(format!("the manifest has {has}, and `{}` was expected", escape(wanted)));
        }
        if self.seal.is_some_and(|wanted| Tag(wanted) != manifest.seal) {
            return unexpected(format!("not the expected manifest: its seal is {}", hex(&manifest.seal.0)));
        }
        Ok(())
    }
}
