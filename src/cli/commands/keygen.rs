//! `brwsum keygen`.

use std::fs::File;
use std::path::PathBuf;

use crate::cli::failure::{Failure, Result};
use crate::cli::input::home;
use crate::cli::input::stdin::is_dash;
use crate::cli::output::{CommandWarning, Console};
use crate::cli::process;
use crate::cli::text::shown;

/// Write a new key
///
/// The file gets mode 0600, and an existing file is never overwritten. Back it up, away from the
/// files that it protects. The default key is used whenever no other secret is given.
#[derive(clap::Args)]
pub struct Args {
    /// The file to create [default: ~/.config/brwsum/key, the default key]
    file: Option<PathBuf>,
}

pub fn run(args: Args, console: &Console) -> Result<u8> {
    let no_home = || Failure::usage("there is no home directory for a default key: name a file for it");
    let file = args.file.clone().or_else(home::default_key).ok_or_else(no_home)?;
    if is_dash(&file) {
        return Err(Failure::usage("a key is never printed: name a file for it"));
    }
    let (keygen, what): (fn(_) -> _, _) = match args.file {
        Some(_) => (brwsum::keygen, "a new key"),
        None => (brwsum::keygen_with_parents, "your default key"),
    };
    keygen(&file)?;
    if File::open(&file).is_ok_and(|key| process::others_can_read(&key)) {
        console.warn(CommandWarning::ReadableNewKey(&file));
    }
    console.note(format_args!(
        "wrote {what} to {}; back it up, away from the files that it protects: nothing verifies without it",
        shown(&file)
    ));
    Ok(0)
}
