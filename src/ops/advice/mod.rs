//! Recognises common mistakes in what a run has found, and words the warnings and hints for them.

pub(super) mod absence;
pub(super) mod manifest_copies;
pub(super) mod unused_patterns;
