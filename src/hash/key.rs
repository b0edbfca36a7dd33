//! An algorithm with its key, and a message on its way through it.

use std::sync::{Arc, OnceLock};
use std::{fmt, io};

use super::algorithm::Construction;
use super::auth256::Auth256;
use super::blake3::Blake3;
use super::choice::Choice;
use super::clhash::Clhash;
use super::field::{Field, P1271, P1305};
use super::prime::{Brw, DecBrw, Poly, TwoLevel};
use super::stream::{Engine, Stream};
use super::{Algorithm, Digest, Error, Flips, Kernel, PartHasher, race};
use crate::kernel::Cpu;

/// An algorithm, a key and its powers. Clones share them, and the last one wipes them.
#[derive(Clone)]
pub struct HashKey {
    algorithm: Algorithm,
    engine: Arc<dyn Engine>,
    choice: Choice,
}

impl HashKey {
    /// Prepares `key`, which has [`Algorithm::key_len`] bytes, for [`Kernel::Auto`].
    pub fn new(algorithm: Algorithm, key: &[u8]) -> Result<Self, Error> {
        Ok(Self { algorithm, engine: engine(algorithm, key)?, choice: race::auto(algorithm, engine) })
    }

    /// BLAKE3 without a key, as b3sum computes it.
    pub fn plain_blake3() -> Self {
        let algorithm = Algorithm::blake3();
        Self { algorithm, engine: Arc::new(Blake3::PLAIN), choice: race::auto(algorithm, engine) }
    }

    /// The same key, limited to kernels at or below `ceiling`. A level that this processor lacks is
    /// an error.
    pub fn with_kernel(&self, ceiling: Kernel) -> Result<Self, Error> {
        let choice = match ceiling {
            Kernel::Auto => race::auto(self.algorithm, engine),
            _ => Choice::fixed(Cpu::up_to(ceiling).ok_or(Error::MissingKernel(ceiling))?),
        };
        Ok(Self { choice, ..self.clone() })
    }

    /// The algorithm of this key.
    pub fn algorithm(&self) -> Algorithm {
        self.algorithm
    }

    /// The kernel that hashes long messages, or [`Kernel::Auto`] where another crate chooses.
    ///
    /// Without a ceiling, the first call in a process may time the kernels, for less than a millisecond.
    pub fn kernel(&self) -> Kernel {
        self.engine.kernel(self.choice.final_cpu())
    }

    /// The digest of a whole message.
    pub fn digest(&self, message: &[u8]) -> Digest {
        self.engine.digest(self.choice.cpu_for(message.len()), message)
    }

    /// Starts a message that comes in pieces.
    pub fn hasher(&self) -> Hasher {
        Hasher(Arc::clone(&self.engine).stream(self.choice))
    }

    /// What hashes parts, and the kernels to give it. `None` if the algorithm needs its bytes in order.
    pub(crate) fn part_hasher(&self) -> Option<(&dyn PartHasher, Cpu)> {
        Some((self.engine.part_hasher()?, self.choice.cpu()))
    }

    /// Makes one pass over `message`, to give the digest of each message that differs from it in one bit.
    pub(crate) fn flips<'a>(&'a self, message: &'a [u8]) -> Option<Box<dyn Flips + 'a>> {
        self.engine.flips(self.choice.cpu(), message)
    }
}

pub(super) fn engine(algorithm: Algorithm, key: &[u8]) -> Result<Arc<dyn Engine>, Error> {
    let wrong_length = |_| Error::KeyLength(algorithm, key.len());
    Ok(match algorithm.family.construction {
        Construction::Blake3 => Arc::new(Blake3::new(key.try_into().map_err(wrong_length)?)),
        Construction::Clhash => Arc::new(Clhash::new(key.try_into().map_err(wrong_length)?)),
        Construction::Auth256 => {
            Arc::new(Auth256::new(key.try_into().map_err(wrong_length)?, algorithm.parameter.unwrap_or(0)))
        }
        Construction::BlockCipher => {
            <[u8; 0]>::try_from(key).map_err(wrong_length)?;
            Arc::new(algorithm.scheme.expect("each member of the family has one"))
        }
        _ if algorithm.prime == Some(1271) => over::<P1271>(algorithm, key.try_into().map_err(wrong_length)?),
        _ => over::<P1305>(algorithm, key.try_into().map_err(wrong_length)?),
    })
}

fn over<F: Field>(algorithm: Algorithm, key: &[u8; 16]) -> Arc<dyn Engine> {
    match (algorithm.family.construction, algorithm.parameter.unwrap_or(0)) {
        (Construction::DecBrw, 1) => Arc::new(DecBrw::<F, 1>::new(key)),
        (Construction::DecBrw, 2) => Arc::new(DecBrw::<F, 2>::new(key)),
        (Construction::DecBrw, 4) => Arc::new(DecBrw::<F, 4>::new(key)),
        (Construction::DecBrw, 8) => Arc::new(DecBrw::<F, 8>::new(key)),
        (Construction::DecBrw, 16) => Arc::new(DecBrw::<F, 16>::new(key)),
        (Construction::Hash, d) => Arc::new(TwoLevel::<F>::new(key, d, true)),
        (Construction::TwoLevel, d) => Arc::new(TwoLevel::<F>::new(key, d, false)),
        (Construction::Brw, t) => Arc::new(Brw::<F>::new(key, t)),
        (Construction::Poly, _) => Arc::new(Poly::<F>::new(key)),
        _ => unreachable!("{algorithm} is not over a prime field"),
    }
}

impl fmt::Debug for HashKey {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("HashKey").field("algorithm", &self.algorithm).finish_non_exhaustive()
    }
}

/// A message of any length, hashed in bounded memory. How it is cut up never changes its digest.
pub struct Hasher(Box<dyn Stream>);

impl Hasher {
    /// Appends bytes to the message.
    pub fn update(&mut self, bytes: &[u8]) {
        self.0.update(bytes);
    }

    /// The digest of the message so far.
    pub fn finalize(&self) -> Digest {
        self.0.finalize()
    }
}

impl io::Write for Hasher {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.update(bytes);
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl fmt::Debug for Hasher {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Hasher").finish_non_exhaustive()
    }
}

/// A hasher for a message that is being read. It allocates nothing if the message comes in one read.
pub(crate) struct LazyHasher<'a> {
    key: &'a HashKey,
    started: OnceLock<Hasher>,
}

impl<'a> LazyHasher<'a> {
    pub fn new(key: &'a HashKey) -> Self {
        Self { key, started: OnceLock::new() }
    }

    /// The length of the pieces that [`Self::pieces`] takes: at most [`super::MAX_PIECE`]. `None` if it
    /// takes none, since the algorithm needs its bytes in order.
    pub fn piece_len(&self) -> Option<usize> {
        Some(self.key.engine.part_hasher()?.part_lens().1)
    }

    /// Takes one or more consecutive pieces of the message, from any thread and in any order. Before
    /// [`Self::update`] or [`Self::finish`], the pieces must cover the start of the message without a gap.
    pub fn pieces(&self, offset: u64, bytes: &[u8]) {
        self.started.get_or_init(|| self.key.hasher()).0.pieces(offset, bytes);
    }

    pub fn update(&mut self, bytes: &[u8]) {
        let mut hasher = self.started.take().unwrap_or_else(|| self.key.hasher());
        hasher.update(bytes);
        self.started = hasher.into();
    }

    /// Appends the `last` bytes, and returns the digest.
    pub fn finish(self, last: &[u8]) -> Digest {
        let Some(mut hasher) = self.started.into_inner() else { return self.key.digest(last) };
        hasher.update(last);
        hasher.finalize()
    }
}
