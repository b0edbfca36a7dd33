//! What every operation starts with: its threads, and the manifest that it may act on.

use std::io::Read;

use super::options::Reading;
use crate::error::{Error, ErrorKind, Result};
use crate::hash::Kernel;
use crate::manifest::{Authentic, Trust};
use crate::read::ReadContext;
use crate::run::Pool;
use crate::store::{Input, Origin};

pub(in crate::ops) struct Run {
    pub pool: Pool,
    pub reading: Reading,
}

impl Run {
    pub fn new(reading: Reading) -> Self {
        Self { pool: Pool::new(&reading.resources), reading }
    }

    pub fn kernel(&self) -> Kernel {
        self.reading.resources.kernel
    }

    /// Reads all of `input`, closes it, and checks its seal. An error names the manifest.
    pub fn authenticate(&self, input: Input, trust: Trust) -> Result<(Authentic, Origin)> {
        let Input { source, origin, .. } = input;
        match self.authenticate_text(source, &origin, trust) {
            Ok(manifest) => Ok((manifest, origin)),
            Err(error) => Err(self.advise(origin.name_in(error), &origin, trust)),
        }
    }

    /// Authenticates any `text` for the place of `origin`.
    pub fn authenticate_text(&self, text: impl Read, origin: &Origin, trust: Trust) -> Result<Authentic> {
        let manifest = trust.authenticate(text, self.kernel(), &self.pool)?;
        // Any other manifest under the same secret could be put there, and would pass for a check of the directory.
        if origin.named_directory.is_some() && !manifest.is_of_a_directory() {
            let message = "this manifest was not made by `init`, so it does not stand for the directory";
            return Err(Error::new(ErrorKind::Unexpected, message));
        }
        Ok(manifest)
    }

    pub fn read_context(&self) -> ReadContext<'_> {
        ReadContext::new(&self.pool, &self.reading.resources, self.reading.no_cache)
    }
}
