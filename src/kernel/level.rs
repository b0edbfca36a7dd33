//! The levels of machine code that a user can name.

use std::fmt;

/// Each row is a level, its name, and what a processor needs for it.
macro_rules! levels {
    ($($level:ident, $name:literal, $needs:literal;)*) => {
        /// A ceiling on the instructions that hashing may use. It changes speed, never a digest.
        ///
        /// An algorithm takes the highest kernel that it has at or below the ceiling. `blake3` is the
        /// exception: its crate always chooses for itself.
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        pub enum Kernel {
            /// The highest at first. Once the process has hashed enough, the one that proves fastest.
            #[default]
            Auto,
            $(#[doc = concat!("Needs ", $needs, ".")] $level,)*
        }

        impl Kernel {
            /// `Auto`, and then every level: those of x86-64 from the lowest, and that of Arm.
            pub fn all() -> impl Iterator<Item = Self> {
                [Self::Auto, $(Self::$level),*].into_iter()
            }

            /// The name that `Display` prints and `FromStr` takes.
            pub fn name(self) -> &'static str {
                match self {
                    Self::Auto => "auto",
                    $(Self::$level => $name,)*
                }
            }

            /// What a processor needs for this level, in words.
            pub(crate) fn needs(self) -> &'static str {
                match self {
                    Self::Auto => "nothing",
                    $(Self::$level => $needs,)*
                }
            }
        }
    };
}

levels! {
    Portable, "portable", "nothing";
    Scalar, "scalar", "x86-64 with BMI2 and ADX";
    Avx2, "avx2", "x86-64 with AVX2";
    Hybrid, "hybrid", "x86-64 with AVX2, BMI2 and ADX";
    Avx512F, "avx512f", "x86-64 with AVX-512 F and BW";
    Avx512, "avx512", "x86-64 with AVX-512 VL, IFMA and VBMI2";
    Neon, "neon", "64-bit Arm with NEON";
}

impl fmt::Display for Kernel {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}
