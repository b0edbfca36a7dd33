//! What a retag changes. All else stays as it was.

use std::num::NonZeroU64;
use std::path::PathBuf;

use crate::error::{Error, Result};
use crate::hash::Algorithm;
use crate::key::{Kdf, Secret, fill_randomly};
use crate::manifest::{Columns, Header};
use crate::ops::shared::options::options;

options! {
    /// What to change, and where the result goes. The default changes the salt and adds today's default
    /// columns, in place.
    pub struct RetagOptions: location, expected, reading, inputs, mtimes {
        /// Write the new manifest to this file, and leave the old one as it is.
        pub output: Option<PathBuf>,
        /// Replace `output` if it is empty or a manifest.
        pub replace: bool,
        /// Keep a journal beside the new manifest, as [`Output::resumable`](crate::Output::resumable) does.
        pub resume: bool,
        /// The new serial, which must be above the old one unless the secret is new. By default one more.
        pub serial: Option<NonZeroU64>,
        /// Another hash function. A signed manifest gets `blake3`, and one that was signed gets the default.
        pub algorithm: Option<Algorithm>,
        /// Other metadata to record than the old columns and the default ones. Columns that stay keep their recorded values.
        pub metadata: Option<Columns>,
        /// Whether a passphrase is stretched with Argon2id.
        pub stretch: Option<bool>,
        /// Another amount of memory for Argon2id, in KiB.
        pub kdf_memory: Option<u32>,
        /// Another number of passes for Argon2id.
        pub kdf_passes: Option<u32>,
        /// Another number of lanes for Argon2id.
        pub kdf_lanes: Option<u32>,
        /// If another run holds the manifest, fail with [`std::io::ErrorKind::WouldBlock`] instead of waiting.
        pub no_wait: bool,
    }
}

impl RetagOptions {
    /// True if another algorithm, metadata, KDF or serial is named.
    pub(super) fn asks_for_change(&self) -> bool {
        let cost = self.kdf_memory.or(self.kdf_passes).or(self.kdf_lanes);
        self.algorithm.is_some()
            || self.metadata.is_some()
            || self.stretch.is_some()
            || cost.is_some()
            || self.serial.is_some()
    }

    /// Under a new secret no older manifest can pass for a newer one, so the serial may start anywhere.
    pub(super) fn serial(&self, old: &Header, has_new_secret: bool) -> Result<Option<NonZeroU64>> {
        if has_new_secret && self.serial.is_some() { Ok(self.serial) } else { old.next_serial(self.serial) }
    }

    /// The header that follows `old`, with a random salt and without its key check.
    pub(super) fn header(&self, old: &Header, new_secret: &Secret) -> Result<Header> {
        let mut header = old.clone();
        header.algorithm = self.algorithm.unwrap_or(match new_secret.is_for_signatures() {
            true => Algorithm::blake3(),
            false if old.is_signed() => Algorithm::default(),
            false => old.algorithm,
        });
        header.algorithm.require_fit_for_tags()?;
        header.kdf = self.kdf(old.kdf, new_secret)?;
        header.kdf.check_limits().map_err(Error::usage)?;
        header.columns = self.metadata.unwrap_or(old.columns.union(Columns::default())).without_repeats();
        (header.excludes, header.is_before_format_3) = (old.patterns().into_owned(), false);
        fill_randomly(&mut header.salt)?;
        Ok(header)
    }

    fn kdf(&self, old: Kdf, new_secret: &Secret) -> Result<Kdf> {
        let &Self { stretch, kdf_memory, kdf_passes, kdf_lanes, .. } = self;
        let has_costs = kdf_memory.or(kdf_passes).or(kdf_lanes).is_some();
        match (stretch, old) {
            (None, _) if new_secret.is_for_signatures() && !has_costs => Ok(Kdf::None),
            _ if new_secret.is_for_signatures() => {
                Err(Error::usage("a signed manifest has no secret, and so no KDF"))
            }
            (None, _) if new_secret.is_key() && !has_costs => Ok(Kdf::Key),
            _ if new_secret.is_key() => {
                Err(Error::usage("a KDF and its costs are for a passphrase, and the new secret is a key"))
            }
            (Some(false), _) if has_costs => {
                Err(Error::usage("a passphrase that is not stretched has no costs"))
            }
            (Some(false), _) | (None, Kdf::Blake3) if !has_costs => Ok(Kdf::Blake3),
            (_, Kdf::Argon2id { memory, passes, lanes }) => Ok(Kdf::Argon2id {
                memory: kdf_memory.unwrap_or(memory),
                passes: kdf_passes.unwrap_or(passes),
                lanes: kdf_lanes.unwrap_or(lanes),
            }),
            _ => Ok(Kdf::argon2id(kdf_memory, kdf_passes, kdf_lanes)),
        }
    }
}
