//! `--exclude` and `--exclude-from`.

use std::path::PathBuf;

use brwsum::PatternFile;

use crate::cli::failure::Result;
use crate::cli::input::{files, stdin};

#[derive(clap::Args)]
#[group(skip)]
pub struct ExcludeFlags {
    /// Ignore added paths that match; repeatable
    ///
    /// PATTERN is a glob, and holds for this run only. Recorded entries are checked even if they match.
    #[arg(long, value_name = "PATTERN")]
    pub exclude: Vec<String>,
    /// Read more patterns for --exclude from FILE
    ///
    /// A FILE of - is standard input. Repeatable. Each line is one pattern, unless it is blank or starts with
    /// #. A FILE that lies in one of the trees means what a .gitignore would mean there: its patterns start
    /// at its directory, and hold only below it.
    #[arg(long, value_name = "FILE")]
    pub exclude_from: Vec<PathBuf>,
}

impl ExcludeFlags {
    /// The patterns that were typed, and the files of patterns.
    pub fn read(&self) -> Result<(Vec<String>, Vec<PatternFile>)> {
        let read = |path: &PathBuf| {
            stdin::claim_if_named(path, "a list of patterns")?;
            if stdin::is_dash(path) {
                return files::read(path, "list of patterns", PatternFile::read);
            }
            files::note_use(path);
            Ok(PatternFile::open(path)?)
        };
        Ok((self.exclude.clone(), self.exclude_from.iter().map(read).collect::<Result<_>>()?))
    }
}
