//! Restores the manifest and its spare from each other, before any other file.

use std::io;
use std::path::{Path, PathBuf};

use super::backup::Backups;
use super::content::OldFile;
use super::outcome::{Attempt, Donor, Repair, Restored, Setback};
use super::protected::{Protected, ancestors};
use super::run::Report;
use crate::compare::{Finding, Verdict};
use crate::error::{Context, Error, ErrorKind, Result};
use crate::manifest::{Authentic, RecordedPathBuf, Trust};
use crate::ops::shared::{Run, StandIn, Summary, check_spare, hint_at_salvage, open_regular, result_path};
use crate::read::ReadContext;
use crate::store::{Input, Locked, Origin, directory_of, restore_manifest, through_links};
use crate::sys::{self, Dir};

/// A manifest that is yet to be put in the place of the damaged one.
pub(super) struct GoodManifest {
    text: Vec<u8>,
    from: Vec<Donor>,
    verdict: Verdict,
    /// The file whose rights it gets if the old one is gone.
    like: Option<PathBuf>,
}

/// Authenticates the manifest, or if that is damaged, what can stand in for it.
pub(super) fn open(
    run: &Run,
    Input { source, origin, .. }: Input,
    trust: Trust,
    copies: &[PathBuf],
) -> Result<(Authentic, Origin, Option<GoodManifest>)> {
    let damage = match run.authenticate_text(source, &origin, trust) {
        Ok(manifest) => return Ok((manifest, origin, None)),
        Err(error) => origin.name_in(error),
    };
    let Some(StandIn { manifest, text, file, copy }) = run.find_stand_in(&origin, &damage, trust, copies)?
    else {
        return Err(hint_at_salvage(damage, &origin));
    };
    let from = match file {
        Some(_) => vec![copy.map_or(Donor::Spare, Donor::Copy)],
        None => vec![Donor::Itself, Donor::Spare],
    };
    let verdict = match damage.kind() {
        ErrorKind::Io(io::ErrorKind::NotFound) => Verdict::Missing,
        ErrorKind::Io(_) => Verdict::Unreadable,
        _ => Verdict::Corrupt,
    };
    Ok((manifest, origin, Some(GoodManifest { text, from, verdict, like: file })))
}

pub(super) struct ManifestRestorer<'a> {
    pub reading: &'a ReadContext<'a>,
    pub protected: &'a Protected<'a>,
    pub backups: Option<&'a Backups<'a>>,
    pub dry_run: bool,
    pub summary: &'a mut Summary,
    pub report: Report<'a>,
}

impl ManifestRestorer<'_> {
    /// Puts the `mended` manifest in place. Returns the origin that it then has.
    pub fn manifest(self, mended: GoodManifest, origin: Origin) -> Result<Origin> {
        let Some(path) = origin.current_file() else { return Ok(origin) };
        let (GoodManifest { text, from, verdict, like }, target) = (mended, through_links(path));
        let write = || restore_manifest(&target, &origin, &text, like.as_deref(), || self.keep(&target));
        let outcome = self.check(&target).and_then(|()| self.attempt(write));
        let is_repaired = self.conclude(Finding::new(&result_path(path, &origin), verdict), from, outcome)?;
        Ok(if is_repaired { origin.at(path) } else { origin })
    }

    /// Renews the spare of a good manifest, if it differs.
    pub fn spare(self, manifest: &Authentic, origin: &Origin) -> Result<()> {
        let damaged = check_spare(manifest, origin, self.reading)?;
        let Some((spare, verdict)) = damaged.filter(|(spare, _)| self.check(spare).is_ok()) else {
            return Ok(());
        };
        let outcome = self.attempt(|| Locked::renew_spare(origin, || self.keep(&spare)));
        self.conclude(Finding::new(&result_path(&spare, origin), verdict), Vec::new(), outcome).map(drop)
    }

    /// Refuses a `file` that lies in a copy.
    fn check(&self, file: &Path) -> Attempt<()> {
        self.protected.check(&ancestors(directory_of(file)))
    }

    fn attempt(&self, write: impl FnOnce() -> Result<()>) -> Attempt<()> {
        if self.dry_run { Ok(()) } else { write().map_err(|error| Setback::Failed(error.to_string())) }
    }

    /// Counts and reports the `outcome`, and tells whether the file was repaired.
    fn conclude(self, finding: Finding, from: Vec<Donor>, outcome: Attempt<()>) -> Result<bool> {
        if let Err(Setback::Failed(cause)) = &outcome {
            self.summary.errors.push(cause.clone());
        }
        let outcome = outcome.map(|()| Restored { from, ..Restored::default() });
        let repair = Repair::new(finding, Some(&outcome), self.dry_run);
        self.summary.count_repair(finding.verdict, repair.repaired);
        (self.report)(&repair).map(|()| repair.repaired).map_err(Error::cannot_report)
    }

    /// Keeps a backup of `file` under its last name, if it is there.
    fn keep(&self, file: &Path) -> Result<()> {
        let (Some(backups), Ok(stat)) = (self.backups, sys::stat_path(file)) else { return Ok(()) };
        let old = OldFile { stat, content: open_regular(file, self.reading) };
        Dir::open_parent(file)
            .and_then(|(parent, name)| backups.keep(&parent, &name, &RecordedPathBuf::normalize(&name), &old))
            .map(drop)
            .context(&backups.path, "cannot keep a backup")
    }
}
