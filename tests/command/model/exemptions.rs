//! Known faults of the command. Each excuses one narrow case in one place.
//!
//! The test fails if an exemption is never used, so it goes when its fault does.

use std::collections::BTreeSet;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Exemption {
    /// A file that rots and moves is MISSING and ADDED, and `added` records the rot.
    MovedRotIsAdded,
    /// Rot under an mtime that was cut to seconds is CHANGED, and `changed` takes it.
    RotUnderACoarserMtimeIsChanged,
    /// So is a file that was cut short under its exact mtime.
    TruncationUnderTheOldMtimeIsChanged,
    /// So is a rotten file that was moved away, with a link left in its place that is then followed.
    RotBehindANewLinkIsChanged,
    /// A corrupt file is taken even among intact PATHs, as when a shell expands `*`.
    RotAmongIntactPathsIsTaken,
    /// `changed` turns a followed link whose target is absent into a plain link.
    VanishedTargetIsChanged,
    /// With `--follow-links`, `verify` passes over a target that appears behind a dangling link.
    AppearedTargetIsNotReported,
    /// Once a folder is recorded as a plain link, `verify` reads its old entries through that link.
    OldEntriesAreReadThroughALink,
    /// The new mode of a moved folder is taken without `changed`.
    MovedFolderTakesItsNewMode,
    /// `verify` says nothing of the new metadata of a moved file.
    MovedFileHidesItsNewMetadata,
    /// A PATH in a new folder is recorded without that folder.
    NewParentOfAPathIsLeftOut,
    /// A recorded file that becomes an excluded folder is entered.
    ExcludedFolderIsEntered,
}

impl Exemption {
    pub const ALL: [Self; 12] = [
        Self::MovedRotIsAdded,
        Self::RotUnderACoarserMtimeIsChanged,
        Self::TruncationUnderTheOldMtimeIsChanged,
        Self::RotBehindANewLinkIsChanged,
        Self::RotAmongIntactPathsIsTaken,
        Self::VanishedTargetIsChanged,
        Self::AppearedTargetIsNotReported,
        Self::OldEntriesAreReadThroughALink,
        Self::MovedFolderTakesItsNewMode,
        Self::MovedFileHidesItsNewMetadata,
        Self::NewParentOfAPathIsLeftOut,
        Self::ExcludedFolderIsEntered,
    ];
}

/// Those that were used.
#[derive(Default)]
pub struct Exemptions(BTreeSet<Exemption>);

impl Exemptions {
    /// Excuses the case at hand if it `applies`.
    pub fn when(&mut self, applies: bool, exemption: Exemption) -> bool {
        self.0.extend(applies.then_some(exemption));
        applies
    }

    pub fn always(&mut self, exemption: Exemption) -> bool {
        self.when(true, exemption)
    }

    pub fn unused(&self) -> Vec<Exemption> {
        Exemption::ALL.into_iter().filter(|exemption| !self.0.contains(exemption)).collect()
    }
}
