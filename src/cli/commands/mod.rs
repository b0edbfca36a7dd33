//! One file for each subcommand, with its arguments. Each `run` returns the exit status.

pub(super) mod algorithms;
pub(super) mod bench;
pub(super) mod diff;
pub(super) mod digest;
pub(super) mod generate;
pub(super) mod keygen;
pub(super) mod merge;
pub(super) mod repair;
pub(super) mod retag;
pub(super) mod scrub;
pub(super) mod show;
pub(super) mod tag;
pub(super) mod update;
pub(super) mod verify;
