//! Gives standard input to one user at most.

use std::fs::File;
use std::io;
use std::path::Path;

use super::failure::{Failure, Result};
use super::process;

/// What standard input is when it is one of the PATHs.
pub(super) const CONTENT: &str = "a file's content";

#[derive(Default)]
pub(super) struct Stdin {
    user: Option<&'static str>,
}

impl Stdin {
    pub fn claim(&mut self, user: &'static str) -> Result<()> {
        match self.user.replace(user) {
            Some(first) => {
                Err(Failure::usage(format_args!("standard input cannot be both {first} and {user}")))
            }
            None => Ok(()),
        }
    }

    /// Claims it if `path` is `-`, or a name such as `/dev/stdin`.
    pub fn claim_if_named(&mut self, path: &Path, user: &'static str) -> Result<()> {
        if is_dash(path) || process::is_name_of_stdin(path) { self.claim(user) } else { Ok(()) }
    }

    pub fn is_claimed(&self) -> bool {
        self.user.is_some()
    }
}

pub(super) fn is_dash(path: &Path) -> bool {
    path.as_os_str() == "-"
}

/// Opens a file, or standard input for `-`.
pub(super) fn open(path: &Path) -> io::Result<File> {
    if is_dash(path) { process::stdin() } else { File::open(path) }
}

pub(super) fn content() -> Result<File> {
    process::stdin_for_content().map_err(|error| Failure::io("cannot read standard input", error))
}
