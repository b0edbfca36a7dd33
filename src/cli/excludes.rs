//! What the commands that take `--exclude` share.

use std::path::PathBuf;

use super::failure::{Failure, Result};
use super::stdin::{self, Stdin};

#[derive(clap::Args)]
pub(super) struct ExcludeFromFlags {
    /// Read more patterns for --exclude from FILE; - is standard input; repeatable
    ///
    /// Each line is one pattern, unless it is blank or starts with #. Blanks at the end of a line are
    /// dropped, unless a backslash comes before them.
    #[arg(long, value_name = "FILE", hide_short_help = true)]
    exclude_from: Vec<PathBuf>,
}

impl ExcludeFromFlags {
    pub fn is_given(&self) -> bool {
        !self.exclude_from.is_empty()
    }

    /// The `typed` patterns, and then those of each file.
    pub fn gather(&self, typed: &[String], stdin: &mut Stdin) -> Result<Vec<String>> {
        let mut patterns = typed.to_vec();
        for list in &self.exclude_from {
            stdin.claim_if_named(list, "a list of patterns")?;
            let file =
                stdin::open(list).map_err(|error| Failure::io("cannot open the list of patterns", error));
            let listed = file.and_then(|file| Ok(brwsum::read_pattern_list(file)?));
            patterns.extend(listed.map_err(|failure| failure.about_file(list))?);
        }
        Ok(patterns)
    }
}
