//! What a run must print, return and write, by the rules in docs/verdicts.md.

mod guard;
mod update;
mod verify;

pub use update::update;
pub use verify::verify;
