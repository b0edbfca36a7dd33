//! The command that would help after a run has failed.

use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};

use brwsum::{Finding, Summary, Verdict};

use super::Report;
use super::folding::is_below;
use crate::cli::command_line::{as_value, quoted};

/// What the findings of a run call for.
#[derive(Default)]
pub struct Needs {
    repair: bool,
    restore: bool,
    update: bool,
    /// A recorded file is gone or differs. An addition could be that file, with rot in it.
    has_loss: bool,
}

impl Needs {
    /// Takes note of a finding that the run has neither accepted nor repaired.
    pub fn add(&mut self, finding: &Finding) {
        match finding.verdict {
            Verdict::Ok | Verdict::Metadata => {}
            Verdict::Added | Verdict::Moved => self.update |= !is_below(finding.path, b".brwsum"),
            Verdict::Missing if finding.seems_moved => {}
            verdict => {
                self.has_loss = true;
                self.restore |= verdict == Verdict::Missing;
                self.repair |= verdict == Verdict::Corrupt && finding.moved_to.is_none();
            }
        }
    }
}

/// The arguments with which another command finds the manifest, files and secret of this run.
pub struct NextStep {
    manifest: PathBuf,
    pub words: Vec<OsString>,
    /// False once one of them was a pipe.
    can_be_repeated: bool,
    pub may_repair: bool,
    pub may_update: bool,
}

impl NextStep {
    pub fn new(manifest: &Path) -> Self {
        Self {
            manifest: manifest.into(),
            words: vec![as_value(manifest)],
            can_be_repeated: can_be_read_again(manifest),
            may_repair: true,
            may_update: true,
        }
    }

    pub fn paths(&mut self, paths: &[PathBuf]) {
        self.can_be_repeated &= paths.iter().all(|path| path != Path::new("-"));
        self.words.extend(paths.iter().map(|path| as_value(path)));
    }

    pub fn flag(&mut self, name: &str, values: impl IntoIterator<Item = impl AsRef<OsStr>>) {
        for value in values {
            if value.as_ref().as_encoded_bytes().starts_with(b"-") {
                self.words.push([name.as_ref(), value.as_ref()].join("=".as_ref()));
            } else {
                self.words.extend([name.into(), value.as_ref().into()]);
            }
        }
    }

    /// For a flag that names files to read.
    pub fn files<'a>(&mut self, name: &str, files: impl IntoIterator<Item = &'a PathBuf>) {
        for file in files {
            self.can_be_repeated &= can_be_read_again(file);
            self.flag(name, [file]);
        }
    }

    /// Prints the command, if one would help. It follows the summary, and is left out with it.
    pub fn advise(mut self, outcome: &Summary, report: &Report) {
        if !self.can_be_repeated || report.json || report.early_hint.is_some() || !outcome.is_authentic() {
            return;
        }
        let (needs, has_hints) = (&report.needs, !outcome.hints().is_empty());
        let is_only_new = needs.update && !needs.has_loss && outcome.status() == 1 && !has_hints;
        let (purpose, command) = if self.may_repair && needs.repair {
            ("to undo the rot, run this, with --from DIR if you have a copy", "repair")
        } else if self.may_repair && needs.restore && outcome.has_parity() && !has_hints {
            self.flag("--restore", ["missing"]);
            ("to restore what is missing from parity", "repair")
        } else if !self.may_update || !is_only_new || is_in_history(&self.manifest) {
            return;
        } else if outcome.signer().is_some() {
            ("if the manifest is yours, this records what was added or moved, with --sign KEY", "update")
        } else {
            ("to record what was added or moved", "update")
        };
        let words = std::env::args_os().take(1).chain([command.into()]).chain(self.words);
        report.summarize(format_args!("{purpose}:\n    {}", quoted(&Vec::from_iter(words))));
    }
}

/// No update changes such a manifest.
fn is_in_history(manifest: &Path) -> bool {
    manifest
        .canonicalize()
        .is_ok_and(|real| real.parent().is_some_and(|parent| parent.ends_with(".brwsum/history")))
}

/// False for a pipe, and for a name of one of this process's descriptors.
fn can_be_read_again(path: &Path) -> bool {
    let is_descriptor =
        ["-", "/dev/stdin", "/dev/fd", "/proc/self"].iter().any(|name| path.starts_with(name));
    !is_descriptor && (path.is_file() || path.is_dir())
}
