//! The levels of machine code that a user can name.

use std::fmt;

/// A ceiling on the instructions that hashing may use. It changes speed, never a digest.
///
/// An algorithm takes the best kernel that it has at or below the ceiling. `blake3` is the
/// exception: its crate always chooses for itself.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Kernel {
    /// The best that this processor has.
    #[default]
    Auto,
    /// Plain Rust, for any processor.
    Portable,
    /// x86-64 with BMI2 and ADX.
    Scalar,
    /// x86-64 with AVX2.
    Avx2,
    /// x86-64 with AVX-512 and its IFMA and VBMI2 extensions.
    Avx512,
    /// 64-bit Arm with NEON.
    Neon,
}

impl Kernel {
    /// `Auto`, and then every level: those of x86-64 from the lowest, and that of Arm.
    pub fn all() -> impl Iterator<Item = Self> {
        [Self::Auto, Self::Portable, Self::Scalar, Self::Avx2, Self::Avx512, Self::Neon].into_iter()
    }

    /// The name that `Display` prints and `FromStr` takes.
    pub fn name(self) -> &'static str {
        match self {
            Self::Auto => "auto",
            Self::Portable => "portable",
            Self::Scalar => "scalar",
            Self::Avx2 => "avx2",
            Self::Avx512 => "avx512",
            Self::Neon => "neon",
        }
    }

    /// What a processor needs for this level, in words.
    pub(crate) fn needs(self) -> &'static str {
        match self {
            Self::Auto | Self::Portable => "nothing",
            Self::Scalar => "x86-64 with BMI2 and ADX",
            Self::Avx2 => "x86-64 with AVX2",
            Self::Avx512 => "x86-64 with AVX-512 IFMA and VBMI2",
            Self::Neon => "64-bit Arm with NEON",
        }
    }
}

impl fmt::Display for Kernel {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}
