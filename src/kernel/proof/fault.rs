//! Why a kernel is refused.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fault {
    /// An instruction, or a form of one, that the checker does not know.
    Unknown,
    /// An instruction that the kernel's token does not prove.
    MissingFeature,
    /// A vector sum may not fit its lane, or a multiplier may ignore the top of a computed number.
    Overflow,
    /// Two words that are combined bit by bit may both have the same bit set.
    Overlap,
    /// A branch or a conditional move on a flag that the counts do not decide.
    SecretBranch,
    /// An address, a shift count or a shuffle pattern that the counts do not decide.
    SecretAddress,
    /// An access outside the promised memory, or a read of what was never written.
    OutOfBounds,
    Misaligned,
    /// The run does not end, or the ranges of a loop keep growing.
    Endless,
    OutputTooLarge,
    WrongResult,
    NotWiped,
    NotRestored,
}

/// A fault, and where it was found.
#[derive(Debug)]
pub struct Failure {
    pub fault: Fault,
    pub place: String,
}

impl Fault {
    pub fn at(self, place: impl Into<String>) -> Failure {
        Failure { fault: self, place: place.into() }
    }
}

pub fn require(holds: bool, otherwise: Fault) -> Result<(), Fault> {
    if holds { Ok(()) } else { Err(otherwise) }
}
