//! One file for each subcommand, with its arguments. Each `run` returns the exit status.

pub mod algorithms;
pub mod bench;
pub mod cat;
pub mod copy;
pub mod diff;
pub mod digest;
pub mod generate;
pub mod init;
pub mod keygen;
pub mod merge;
pub mod protect;
pub mod repair;
pub mod retag;
pub mod scrub;
pub mod show;
pub mod tag;
pub mod update;
pub mod verify;
