//! What every operation starts with: its threads, and the manifest that it may act on.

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
        let Input { source, origin } = input;
        let manifest =
            trust.authenticate(source, self.kernel(), &self.pool).map_err(|error| origin.name_in(error))?;
        // Any other manifest under the same secret could be put there, and would pass for a check of the directory.
        if origin.named_directory.is_some() && !manifest.is_of_a_directory() {
            let message = "this manifest was not made by `init`, so it does not stand for the directory";
            return Err(origin.name_in(Error::new(ErrorKind::Unexpected, message)));
        }
        Ok((manifest, origin))
    }

    pub fn read_context(&self) -> ReadContext<'_> {
        ReadContext::new(&self.pool, &self.reading.resources, self.reading.no_cache)
    }
}
