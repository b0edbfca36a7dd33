//! The flags for where the files are.

use std::path::PathBuf;

use brwsum::Mapping;
use clap::builder::{OsStringValueParser, TypedValueParser};
use clap::{Args, ValueHint};

use crate::cli::text::shown;

#[derive(Args)]
pub struct TreeFlags {
    /// Look for the files in DIR
    ///
    /// That holds for absolute paths and the absolute targets of links too, but not for the manifest,
    /// the key or a list of paths. It is not a chroot: `..` can still lead out of DIR.
    ///
    /// A command that reads a manifest needs this if the manifest lies beside or inside another copy of its files.
    #[arg(short = 'C', long, value_name = "DIR", value_hint = ValueHint::DirPath)]
    pub directory: Option<PathBuf>,
    #[command(flatten)]
    pub cache: CacheFlags,
}

#[derive(Args)]
#[group(skip)]
pub struct CacheFlags {
    /// Read from the disk itself, not from the cache
    ///
    /// Otherwise a file that was just copied or read is checked in memory, and damage on the disk does not
    /// show. The page cache is left as it is. There is a warning or an error where it cannot be bypassed.
    #[arg(long)]
    pub no_cache: bool,
}

#[derive(Args)]
#[group(skip)]
pub struct ParityFlags {
    /// The parity is in DIR, such as on another disk
    ///
    /// The default is .brwsum/parity or MANIFEST.parity. protect makes DIR and notes it there, so later commands
    /// need this only if that note is lost or DIR has moved.
    #[arg(long, value_name = "DIR", value_hint = ValueHint::DirPath)]
    pub parity_dir: Option<PathBuf>,
}

#[derive(Args)]
#[group(skip)]
pub struct MapFlags {
    /// Look at NEW for what is recorded under OLD
    ///
    /// OLD is a file or a directory. Repeatable. NEW is absolute, or taken from the directory of -C. The
    /// longest OLD that fits a path is used. PATHs and results keep the recorded names. Write \= for a = in a
    /// name.
    #[arg(long, value_name = "OLD=NEW")]
    #[arg(value_parser = OsStringValueParser::new().try_map(Mapping::parse))]
    pub map: Vec<Mapping>,
}

impl MapFlags {
    /// Such as " (photos at /mnt/copy)", for the end of a summary.
    pub fn describe(&self) -> String {
        let describe = |mapping: &Mapping| format!("{} at {}", shown(&mapping.old), shown(&mapping.new));
        match &self.map[..] {
            [] => String::new(),
            [only] => format!(" ({})", describe(only)),
            [first, others @ ..] => format!(" ({}, and {} more mapped)", describe(first), others.len()),
        }
    }
}
