//! The flags for how a passphrase is stretched.

use brwsum::Kdf;
use clap::ValueEnum;

use crate::cli::failure::{Failure, Result};

#[derive(clap::Args)]
#[group(skip)]
pub struct KdfFlags {
    /// Stretch a passphrase: argon2id or blake3
    ///
    /// The default is argon2id. blake3 is only for a passphrase that is already random.
    #[arg(long, value_name = "NAME", hide_possible_values = true)]
    kdf: Option<KdfName>,
    /// Memory for Argon2id [default: 65536]
    ///
    /// The most is 2097152.
    #[arg(long, value_name = "KIB")]
    pub kdf_memory: Option<u32>,
    /// Passes of Argon2id, 1 to 16 [default: 3]
    #[arg(long, value_name = "N")]
    pub kdf_passes: Option<u32>,
    /// Lanes of Argon2id, 1 to 16 [default: 4]
    #[arg(long, value_name = "N")]
    pub kdf_lanes: Option<u32>,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum KdfName {
    Argon2id,
    Blake3,
}

impl KdfFlags {
    /// Whether a passphrase is to be stretched, if --kdf was given.
    pub fn stretch(&self) -> Option<bool> {
        self.kdf.map(|name| name == KdfName::Argon2id)
    }

    pub fn resolve(&self) -> Result<Option<Kdf>> {
        let has_costs = self.kdf_memory.or(self.kdf_passes).or(self.kdf_lanes).is_some();
        match self.kdf {
            None if !has_costs => Ok(None),
            Some(KdfName::Blake3) if has_costs => Err(Failure::usage("--kdf blake3 has no costs to set")),
            Some(KdfName::Blake3) => Ok(Some(Kdf::Blake3)),
            None | Some(KdfName::Argon2id) => {
                Ok(Some(Kdf::argon2id(self.kdf_memory, self.kdf_passes, self.kdf_lanes)))
            }
        }
    }
}
