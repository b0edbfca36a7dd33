//! The table of algorithms: names, parameters, sizes and bounds.

use std::fmt;
use std::str::FromStr;

use super::block_cipher::Scheme;
use super::{Error, auth256, clhash};

/// The construction behind an algorithm.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Construction {
    DecBrw,
    Hash,
    TwoLevel,
    Brw,
    Poly,
    Clhash,
    Auth256,
    Blake3,
    BlockCipher,
}

/// Algorithms that differ only in their prime and their parameter, or that share a driver.
#[derive(Debug, PartialEq, Eq, Hash)]
pub struct AlgorithmFamily {
    pub(super) construction: Construction,
    name: &'static str,
    primes: &'static [u32],
    pub(super) parameters: &'static [u32],
    /// `None` if the usual member has no parameter.
    usual_parameter: Option<u32>,
    advice: &'static str,
}

const FAMILIES: &[AlgorithmFamily] = &[
    AlgorithmFamily {
        construction: Construction::DecBrw,
        name: "decbrwhash",
        primes: &[1305, 1271],
        parameters: &[1, 2, 4, 8, 16],
        usual_parameter: Some(4),
        advice: "the default: the fastest with a strong bound wherever there is AVX2 or AVX-512",
    },
    AlgorithmFamily {
        construction: Construction::Hash,
        name: "hash",
        primes: &[1271, 1305],
        parameters: &[2, 3, 4, 5],
        usual_parameter: Some(4),
        advice: "for processors without vector kernels, where the prime 1271 is the faster",
    },
    AlgorithmFamily {
        construction: Construction::TwoLevel,
        name: "2lhash",
        primes: &[1271, 1305],
        parameters: &[2, 3, 4, 5],
        usual_parameter: Some(4),
        advice: "to match other software: `hash` without its special case for short input",
    },
    AlgorithmFamily {
        construction: Construction::Brw,
        name: "brwhash",
        primes: &[1271, 1305],
        parameters: &[2, 3, 4, 5],
        usual_parameter: None,
        advice: "to match other software: one plain BRW polynomial",
    },
    AlgorithmFamily {
        construction: Construction::Poly,
        name: "polyhash",
        primes: &[1305, 1271],
        parameters: &[],
        usual_parameter: None,
        advice: "for the oldest and best studied construction: Poly1305 without clamping",
    },
    AlgorithmFamily {
        construction: Construction::Clhash,
        name: "clhash",
        primes: &[],
        parameters: &[],
        usual_parameter: None,
        advice: "against accidents only: very fast on x86-64, but its bound is thin",
    },
    AlgorithmFamily {
        construction: Construction::Auth256,
        name: "auth256",
        primes: &[],
        parameters: &[1, 8, 256],
        usual_parameter: Some(256),
        advice: "for the smallest bound, on large files: 256-auth256 pads each file to 16 KiB",
    },
    AlgorithmFamily {
        construction: Construction::Blake3,
        name: "blake3",
        primes: &[],
        parameters: &[],
        usual_parameter: None,
        advice: "when even a holder of the key must be unable to make two files with one tag",
    },
    AlgorithmFamily {
        construction: Construction::BlockCipher,
        name: "block-cipher",
        primes: &[],
        parameters: &[],
        usual_parameter: None,
        advice: "to study hashes built on AES: they have no key, and blake3 does the same job better",
    },
];

impl AlgorithmFamily {
    /// Every family, that of the default algorithm first.
    pub fn all() -> impl Iterator<Item = &'static Self> {
        FAMILIES.iter()
    }

    /// The name without prime and parameter, such as `decbrwhash`.
    pub fn name(&self) -> &'static str {
        self.name
    }

    /// When to choose this family.
    pub fn advice(&self) -> &'static str {
        self.advice
    }

    /// The primes, the usual one first: 1305 for 2^130 − 5, and 1271 for 2^127 − 1.
    pub fn primes(&self) -> &'static [u32] {
        self.primes
    }

    /// The member with this prime and parameter; where one is not given, the usual one.
    pub fn member(&'static self, prime: Option<u32>, parameter: Option<u32>) -> Result<Algorithm, Error> {
        if let Some(prime) = prime.filter(|prime| !self.primes.contains(prime)) {
            return Err(Error::UnknownPrime(self, prime));
        }
        if let Some(parameter) = parameter.filter(|parameter| !self.parameters.contains(parameter)) {
            return Err(Error::UnknownParameter(self, parameter));
        }
        let usual = self.usual();
        Ok(Algorithm { prime: prime.or(usual.prime), parameter: parameter.or(usual.parameter), ..usual })
    }

    /// The member that the family's name alone stands for.
    pub fn usual(&'static self) -> Algorithm {
        let (prime, scheme) = (self.primes.first().copied(), self.schemes().next());
        Algorithm { family: self, prime, parameter: self.usual_parameter, scheme }
    }

    fn schemes(&self) -> impl Iterator<Item = Scheme> {
        Scheme::all().filter(|_| self.construction == Construction::BlockCipher)
    }

    /// Every member.
    pub fn members(&'static self) -> impl Iterator<Item = Algorithm> {
        let each = |values: &'static [u32], or_none: bool| {
            or_none.then_some(None).into_iter().chain(values.iter().copied().map(Some))
        };
        let with_prime = move |prime| {
            let parameters = each(self.parameters, self.usual_parameter.is_none());
            parameters.map(move |parameter| Algorithm { prime, parameter, ..self.usual() })
        };
        let other_schemes =
            self.schemes().skip(1).map(|scheme| Algorithm { scheme: Some(scheme), ..self.usual() });
        each(self.primes, self.primes.is_empty()).flat_map(with_prime).chain(other_schemes)
    }

    /// The names of the members in short, such as `{2,3,4,5}-hash{1271,1305}`.
    pub fn name_pattern(&self) -> String {
        if self.construction == Construction::BlockCipher {
            return self.schemes().map(Scheme::name).collect::<Vec<_>>().join(", ");
        }
        let set = |values: &[u32]| {
            format!("{{{}}}", values.iter().map(u32::to_string).collect::<Vec<_>>().join(","))
        };
        let prefix = match (self.parameters, self.usual_parameter) {
            ([], _) => String::new(),
            (parameters, Some(_)) => format!("{}-", set(parameters)),
            (parameters, None) => format!("[{}-]", set(parameters)),
        };
        prefix + self.name + &if self.primes.is_empty() { String::new() } else { set(self.primes) }
    }
}

/// A hash function, parsed from its name in any letter case. The default is `4-decbrwhash1305`.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Algorithm {
    pub(super) family: &'static AlgorithmFamily,
    pub(super) prime: Option<u32>,
    pub(super) parameter: Option<u32>,
    pub(super) scheme: Option<Scheme>,
}

impl Algorithm {
    /// Every algorithm.
    pub fn all() -> impl Iterator<Item = Self> {
        FAMILIES.iter().flat_map(AlgorithmFamily::members)
    }

    /// The algorithm of signed manifests.
    pub(crate) fn blake3() -> Self {
        "blake3".parse().expect("it is among the families")
    }

    /// The family that it belongs to.
    pub fn family(self) -> &'static AlgorithmFamily {
        self.family
    }

    /// Its [prime](AlgorithmFamily::primes), if it has one.
    pub fn prime(self) -> Option<u32> {
        self.prime
    }

    /// The number before its name, if it has one.
    pub fn parameter(self) -> Option<u32> {
        self.parameter
    }

    /// Bytes in a hash key. The block-cipher hashes have none.
    pub fn key_len(self) -> usize {
        match self.family.construction {
            Construction::Clhash => clhash::KEY_LEN,
            Construction::Auth256 => auth256::KEY_LEN,
            Construction::Blake3 => 32,
            Construction::BlockCipher => 0,
            _ => 16,
        }
    }

    /// Bytes in a manifest's tag.
    pub fn tag_len(self) -> usize {
        match self.family.construction {
            Construction::Auth256 | Construction::Blake3 | Construction::BlockCipher => 32,
            _ => 16,
        }
    }

    /// Fails, with the reason, if a manifest must not rest on this algorithm.
    pub fn require_fit_for_tags(self) -> Result<(), Error> {
        self.scheme.and_then(Scheme::flaw).map_or(Ok(()), |flaw| Err(Error::UnfitForTags(self, flaw)))
    }

    /// True if the collision bound is too weak for repair's searches.
    pub(crate) fn has_weak_bound(self) -> bool {
        self.family.construction == Construction::Clhash
    }

    /// The base-2 logarithm of the proven share of keys under which two messages of at most
    /// `bytes` bytes collide. BLAKE3 and the hashes without a key have no such proof, and Auth256
    /// also needs it to have no collision.
    pub fn log2_bound(self, bytes: u64) -> Option<f64> {
        let (block, log2_e) = if self.prime == Some(1271) { (15, -124.0) } else { (16, -125.0) };
        let n = bytes.div_ceil(block) as f64;
        let multiple = match self.family.construction {
            Construction::Poly => n,
            Construction::DecBrw => 2.0 * n + 2.0 * f64::from(self.parameter?) + 1.0,
            Construction::Hash | Construction::TwoLevel | Construction::Brw => 2.0 * n + 1.0,
            Construction::Clhash => return Some(2.004f64.log2() - 64.0),
            Construction::Auth256 => return Some(-255.0),
            Construction::Blake3 | Construction::BlockCipher => return None,
        };
        Some(multiple.log2() + log2_e)
    }
}

impl Default for Algorithm {
    fn default() -> Self {
        FAMILIES[0].usual()
    }
}

impl fmt::Display for Algorithm {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let parameter = self.parameter.map(|parameter| format!("{parameter}-")).unwrap_or_default();
        let prime = self.prime.map(|prime| prime.to_string()).unwrap_or_default();
        f.pad(&(parameter + self.scheme.map_or(self.family.name, Scheme::name) + &prime))
    }
}

impl fmt::Debug for Algorithm {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl FromStr for Algorithm {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        Self::all()
            .find(|algorithm| algorithm.to_string().eq_ignore_ascii_case(name))
            .ok_or_else(|| Error::UnknownAlgorithm(name.to_owned()))
    }
}
