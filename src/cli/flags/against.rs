//! The flags that name lists to check files against.

use std::path::PathBuf;

use brwsum::{ListEncoding, Signers, SumKind};

use crate::cli::failure::Result;
use crate::cli::input::signing::read_signers;
use crate::cli::input::stdin;

#[derive(clap::Args)]
#[group(skip)]
pub struct AgainstFlags {
    /// Check files against a list such as SHA256SUMS
    ///
    /// LIST is from md5sum, sha256sum, b3sum or the like, openssl, gpg, certutil, Get-FileHash, an SFV tool or hashdeep; or it is the
    /// directory of a BagIt bag, or a manifest; or - for standard input. Its paths start at its own directory or at the working
    /// directory (for init, also at DIR), whichever has more of them. Each file is read once. If a listed one is CHANGED or MISSING,
    /// the status is 1 and no manifest is written. Repeatable.
    #[arg(long, value_name = "LIST")]
    pub against: Vec<PathBuf>,
    /// The hash of the lists, such as blake3
    ///
    /// The default is what a line or the list's name says, or else what fits the files.
    #[arg(long, value_name = "NAME", requires = "against")]
    pub against_hash: Option<SumKind>,
    /// The code page of the lists, such as cp850
    ///
    /// Others are windows-1252 and shift_jis. By default, names are taken as they are.
    #[arg(long, value_name = "LABEL", requires = "against")]
    pub against_encoding: Option<ListEncoding>,
    /// LIST must be a manifest signed by this key
    ///
    /// FILE holds public keys, as for --signer. Repeatable.
    #[arg(long, value_name = "FILE", requires = "against")]
    against_signer: Vec<PathBuf>,
}

impl AgainstFlags {
    pub fn signers(&self) -> Result<Option<Signers>> {
        stdin::claim_if_among(&self.against_signer, "the signers of the list")?;
        (!self.against_signer.is_empty()).then(|| read_signers(&self.against_signer)).transpose()
    }

    pub fn lists(&self) -> Result<Vec<PathBuf>> {
        stdin::claim_if_among(&self.against, "a list of checksums")?;
        Ok(self.against.iter().map(|list| stdin::as_file(list)).collect())
    }
}

/// Copies [`AgainstFlags`] to the options of an operation.
macro_rules! set_list_options {
    ($options:ident, $flags:expr) => {
        $options.against = $flags.lists()?;
        $options.against_hash = $flags.against_hash;
        $options.against_signers = $flags.signers()?;
        $options.against_encoding = $flags.against_encoding;
    };
}
pub(crate) use set_list_options;
