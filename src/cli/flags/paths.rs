//! The PATHs of a command, typed or listed.

use std::path::PathBuf;

use brwsum::Separator;
use clap::{ArgGroup, Args};

use super::TreeFlags;
use crate::cli::advice::has_drive;
use crate::cli::failure::Result;
use crate::cli::input::stdin::{self, is_dash};
use crate::cli::input::{expand_wildcards, files};
use crate::cli::output::NextStep;

#[derive(Args)]
#[group(skip)]
#[command(group(ArgGroup::new("lists").multiple(true)))]
pub struct PathFlags {
    /// Read more PATHs from FILE, one on each line
    ///
    /// A FILE of - is standard input.
    #[arg(long, value_name = "FILE", group = "lists")]
    files_from: Option<PathBuf>,
    /// Listed paths end in a zero byte (find -print0)
    #[arg(short = '0', long, requires = "lists")]
    pub null: bool,
}

/// The PATHs of a command.
pub struct Paths {
    pub files: Vec<PathBuf>,
    pub has_stdin: bool,
}

impl PathFlags {
    pub fn repeat_in(&self, next: &mut NextStep) {
        next.files("--files-from", &self.files_from);
        next.words.extend((self.null && self.files_from.is_some()).then(|| "-0".into()));
    }

    /// Joins the `typed` PATHs and those of `--files-from`. In a list, `-` is a file.
    pub fn gather(&self, typed: &[PathBuf], tree: &TreeFlags, implies_stdin: bool) -> Result<Paths> {
        // A path with a drive is refused later, with advice that must keep its wildcard.
        let has_drives = typed.iter().any(|path| has_drive(path));
        let typed =
            if has_drives { typed.to_vec() } else { expand_wildcards(typed, tree.directory.as_deref())? };
        stdin::claim_if_among(&typed, stdin::CONTENT)?;
        let (dashes, mut files): (Vec<_>, Vec<_>) = typed.into_iter().partition(|path| is_dash(path));
        if implies_stdin && dashes.is_empty() {
            stdin::claim(stdin::CONTENT)?;
        }
        if let Some(list) = &self.files_from {
            stdin::claim_if_named(list, "the list of paths")?;
            let separator = if self.null { Separator::Zero } else { Separator::LineEnd };
            files.extend(files::read(list, "list of paths", |file| brwsum::read_path_list(file, separator))?);
        }
        Ok(Paths { files, has_stdin: implies_stdin || !dashes.is_empty() })
    }
}
