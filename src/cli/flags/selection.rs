//! The arguments of the commands that compare a manifest, or a part of it, with its files.

use std::path::{Path, PathBuf};

use base16ct::lower::encode_string as hex;
use brwsum::Mapping;
use serde_json::{Value, json};

use super::paths::Paths;
use super::{CheckFlags, PathFlags};
use crate::cli::failure::Result;
use crate::cli::input::expand_wildcards;
use crate::cli::output::NextStep;
use crate::cli::text::{only_if, shown_text};

#[derive(clap::Args)]
pub struct SelectionFlags {
    /// A directory that has a manifest, or a manifest [default: .]
    ///
    /// A directory stands for the manifest that init has put in it, or above it. - is standard input, except
    /// for update.
    pub manifest: Option<PathBuf>,
    /// Only these files and directories
    #[arg(value_name = "PATH")]
    pub paths: Vec<PathBuf>,
    /// Take only what matches this glob; repeatable
    ///
    /// This holds for entries and additions alike, within the PATHs. A directory that matches is taken with
    /// all that is in it. The patterns are those of --exclude, and one that starts with ! deselects. A
    /// pattern that selects nothing is status 2.
    #[arg(long, value_name = "PATTERN")]
    pub only: Vec<String>,
    #[command(flatten)]
    pub list: PathFlags,
    #[command(flatten)]
    pub check: CheckFlags,
}

impl SelectionFlags {
    pub fn manifest(&self) -> &Path {
        self.manifest.as_deref().unwrap_or(".".as_ref())
    }

    /// The typed PATHs and those of `--files-from`, for a command that takes no stream.
    pub fn all_paths(&self) -> Result<Vec<PathBuf>> {
        Ok(self.gather(false)?.files)
    }

    pub fn gather(&self, implies_stdin: bool) -> Result<Paths> {
        let tree = &self.check.tree;
        // A directory's own manifest also takes paths with a drive, whose wildcards would otherwise be left.
        let typed = match cfg!(windows) && self.manifest().is_dir() {
            true => &expand_wildcards(&self.paths, tree.directory.as_deref())?,
            false => &self.paths,
        };
        self.list.gather(typed, tree, implies_stdin)
    }

    /// What another command needs to expect the same manifest, and to find the same files.
    pub fn next_step(&self, with_paths: bool) -> NextStep {
        let (check, mut next) = (&self.check, NextStep::new(self.manifest()));
        if with_paths {
            next.paths(&self.paths);
            self.list.repeat_in(&mut next);
        }
        let window = check.mtimes.mtime_window.as_secs_f64();
        check.secret.repeat_in(&mut next);
        next.flag("-C", &check.tree.directory);
        next.flag("--map", check.map.map.iter().map(Mapping::to_text));
        next.flag("--mtime-window", (window > 0.0).then(|| window.to_string()));
        next.flag("--label", &check.label);
        next.flag("--min-serial", check.min_serial.map(|serial| serial.to_string()));
        next.flag("--expect-seal", check.expect_seal.map(|seal| hex(&seal)));
        next.flag("--only", &self.only);
        next
    }

    pub fn to_json(&self) -> Value {
        if self.only.is_empty() { json!({}) } else { json!({ "only": self.patterns() }) }
    }

    /// Such as " (photos at /mnt/copy) (only what matches `*.xmp`)", for the end of a summary.
    pub fn describe(&self) -> String {
        let only = format!(" (only what matches `{}`)", self.patterns().join("`, `"));
        self.check.map.describe() + &only_if(!self.only.is_empty(), only)
    }

    fn patterns(&self) -> Vec<String> {
        self.only.iter().map(shown_text).collect()
    }
}
