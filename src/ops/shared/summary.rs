//! What a run did, and how it ended.

use std::fmt::Display;
use std::io;
use std::num::NonZeroU64;
use std::path::{Path, PathBuf};
use std::time::Duration;

use crate::compare::{Comparison, Finding, Verdict};
use crate::error::{Error, Hint, Result};
use crate::ops::{Coverage, Vouching};

use crate::key::Signer;
use crate::manifest::{Authentic, RecordedPath};
use crate::parity::Protection;
use crate::run::Amount;
use crate::tree::{Fault, Listing};
use crate::warning::Warning;

/// The most paths that [`Summary::trees`] has.
const MAX_TREES: usize = 4;

/// The outcome of a run that reached its end. Only [`Self::is_success`] says that all is well.
#[derive(Clone, Debug, Default)]
#[must_use = "a run that ended may still have found differences"]
pub struct Summary {
    counts: [u64; Verdict::ALL.len()],
    unaccepted: u64,
    /// Those of `counts` that a repair has undone.
    repaired: [u64; Verdict::ALL.len()],
    trees: Vec<String>,
    pub(crate) entries: u64,
    pub(crate) read: Amount,
    pub(crate) resumed: Amount,
    pub(crate) uncompared: u64,
    pub(crate) passed_over: u64,
    pub(crate) coverage: Option<Coverage>,
    pub(crate) has_parity: bool,
    pub(crate) protection: Option<Protection>,
    pub(crate) vouching: Option<Vouching>,
    pub(crate) seal: Option<[u8; 32]>,
    pub(crate) serial: Option<NonZeroU64>,
    pub(crate) signer: Option<Signer>,
    pub(crate) new_signer: Option<Signer>,
    pub(crate) key_positions: Vec<usize>,
    pub(crate) warnings: Vec<Warning>,
    pub(crate) errors: Vec<String>,
    pub(crate) hints: Vec<Hint>,
    /// The hint that goes out with the first finding, until it has.
    pub(crate) lead: Option<Hint>,
    pub(crate) salvaged: bool,
    /// The run had only other tools' lists.
    pub(crate) is_of_lists: bool,
    pub(crate) refreshed: u64,
    pub(crate) links_out: Option<u64>,
    pub(crate) other_forms: u64,
    pub(crate) excused: Vec<String>,
    pub(crate) label: Option<Vec<u8>>,
    pub(crate) directory: Option<PathBuf>,
    pub(super) dot_brwsum: bool,
    pub(crate) selection: Option<[u8; 32]>,
    pub(crate) backups: Option<PathBuf>,
    pub(crate) written: Option<PathBuf>,
}

impl Summary {
    /// The summary that a run on an existing manifest starts from.
    pub(crate) fn of(manifest: &Authentic) -> Self {
        Self {
            seal: manifest.seal(),
            serial: manifest.header().serial,
            signer: manifest.signer().cloned(),
            label: manifest.header().label.clone(),
            dot_brwsum: manifest.header().dot_brwsum,
            key_positions: vec![manifest.tagger().key_position],
            ..Self::default()
        }
    }

    /// Whether everything asked for was done, and nothing differs.
    pub fn is_success(&self) -> bool {
        self.status() == 0
    }

    /// The exit status of the command: 0 for success; 1 if files differ; 2 if something could not
    /// be read, or nothing was checked; 3 if the manifest was only salvaged.
    pub fn status(&self) -> u8 {
        if self.salvaged {
            3
        } else if self.count_left(Verdict::Unreadable) > 0 || !self.errors.is_empty() {
            2
        } else {
            u8::from(self.unaccepted > 0)
        }
    }

    /// How many paths got this verdict.
    pub fn count(&self, verdict: Verdict) -> u64 {
        self.counts[verdict as usize]
    }

    /// How many paths got this verdict, and were not repaired.
    pub fn count_left(&self, verdict: Verdict) -> u64 {
        self.count(verdict) - self.repaired[verdict as usize]
    }

    /// How many paths were repaired. Each also counts under the verdict that it had.
    pub fn repaired(&self) -> u64 {
        self.repaired.iter().sum()
    }

    /// The seal of the manifest that was written or verified, which pins that very text. Against a holder of the
    /// secret, it pins the files only under an algorithm that resists collisions, such as `blake3`.
    pub fn seal(&self) -> Option<[u8; 32]> {
        self.seal
    }

    /// The serial of the manifest that was written or verified, if it has one.
    pub fn serial(&self) -> Option<NonZeroU64> {
        self.seal.and(self.serial)
    }

    /// Who signed the manifest that was verified, or that a tag or a merge wrote.
    pub fn signer(&self) -> Option<&Signer> {
        self.seal.and(self.signer.as_ref())
    }

    /// Who signed the new manifest of an update, a retag or a diff.
    pub fn new_signer(&self) -> Option<&Signer> {
        self.new_signer.as_ref()
    }

    /// Which of [several keys](crate::Secret::any_of) fitted the manifest, counted from 0 in the order in which
    /// they were given. A diff has two: for the old manifest, and for the new one.
    pub fn key_positions(&self) -> &[usize] {
        &self.key_positions
    }

    /// What kept the run from doing all that was asked, beside unreadable paths.
    pub fn errors(&self) -> &[String] {
        &self.errors
    }

    /// What the user should know, though it changes no status.
    pub fn warnings(&self) -> &[Warning] {
        &self.warnings
    }

    /// What might help with the differences or the warnings, if the library knows.
    pub fn hints(&self) -> &[Hint] {
        &self.hints
    }

    /// How many differences were found, and neither accepted nor repaired.
    pub fn unaccepted(&self) -> u64 {
        self.unaccepted
    }

    /// How many entries were checked; or for a run that writes a manifest, how many that has.
    pub fn entries(&self) -> u64 {
        self.entries
    }

    /// The files whose content was read, and their bytes.
    pub fn read(&self) -> Amount {
        self.read
    }

    /// The files that were not read, since the journal of an earlier run had them.
    pub fn resumed(&self) -> Amount {
        self.resumed
    }

    /// From a diff: how many entries have equal sizes, and contents that could not be compared.
    pub fn uncompared(&self) -> u64 {
        self.uncompared
    }

    /// From an update [without recursion](crate::UpdateOptions::no_recursion): how many of its paths are
    /// neither entries nor additions.
    pub fn passed_over(&self) -> u64 {
        self.passed_over
    }

    /// From an update: how many files were read, found intact under another time, and given that time.
    pub fn refreshed(&self) -> u64 {
        self.refreshed
    }

    /// From a run that tags or checks a tree: how many entries are links to something outside the trees.
    pub fn links_out(&self) -> Option<u64> {
        self.links_out
    }

    /// How many recorded names were found on disk in another Unicode form, and taken as the same.
    pub fn other_forms(&self) -> u64 {
        self.other_forms
    }

    /// The patterns by which a check excused additions, with those from files.
    pub fn excused(&self) -> &[String] {
        &self.excused
    }

    /// The label of the manifest that was checked or written.
    pub fn label(&self) -> Option<&[u8]> {
        self.label.as_deref()
    }

    /// The directory that the recorded paths started from: absolute, and without links.
    pub fn directory(&self) -> Option<&Path> {
        self.directory.as_deref()
    }

    /// Whether the manifest is a [directory's own](crate::init).
    pub fn has_dot_brwsum(&self) -> bool {
        self.dot_brwsum
    }

    /// From a check of a shard: a hash of the recorded paths that were selected, unless it was all. Shards make one
    /// check only if they agree in it.
    pub fn selection(&self) -> Option<[u8; 32]> {
        self.selection
    }

    /// The `.brwsum/replaced` of the directory, if it holds anything. What is in it is not checked.
    pub fn backups(&self) -> Option<&Path> {
        self.backups.as_deref()
    }

    /// From a scrub: how far all scrubs so far have covered the selected files.
    pub fn coverage(&self) -> Option<Coverage> {
        self.coverage
    }

    /// From a check: whether the manifest seems to be [protected](crate::protect). No parity is read for this.
    pub fn has_parity(&self) -> bool {
        self.has_parity
    }

    /// From a run that has written or checked parity: how far the files have it now.
    pub fn protection(&self) -> Option<&Protection> {
        self.protection.as_ref()
    }

    /// From a run against lists of checksums: how far they cover the files.
    pub fn vouching(&self) -> Option<&Vouching> {
        self.vouching.as_ref()
    }

    /// The first four paths that the run started from, [escaped](crate::escape).
    pub fn trees(&self) -> &[String] {
        &self.trees
    }

    /// The file that a manifest was written to, if one was.
    pub fn written(&self) -> Option<&Path> {
        self.written.as_deref()
    }

    /// False if the manifest was damaged, and only salvaged; or if there were [only lists](crate::verify_against).
    pub fn is_authentic(&self) -> bool {
        !self.salvaged && !self.is_of_lists
    }

    pub(crate) fn set_trees(&mut self, paths: impl Iterator<Item = impl ToString>) {
        self.trees = paths.take(MAX_TREES).map(|path| path.to_string()).collect();
    }

    pub(crate) fn differences(&self) -> u64 {
        self.counts.iter().sum::<u64>() - self.count(Verdict::Ok)
    }

    pub(crate) fn count_intact(&mut self, more: u64) {
        self.counts[Verdict::Ok as usize] += more;
    }

    /// Counts unreadable entries that are too many to report.
    pub(crate) fn count_unreadable(&mut self, more: u64) {
        self.counts[Verdict::Unreadable as usize] += more;
        self.unaccepted += more;
    }

    /// Counts a difference that a repair has found, and may have undone.
    pub(crate) fn count_repair(&mut self, verdict: Verdict, is_repaired: bool) {
        self.counts[verdict as usize] += 1;
        self.repaired[verdict as usize] += u64::from(is_repaired);
        self.unaccepted += u64::from(!is_repaired);
    }

    /// Suggests a window for mtimes, if that would remove all findings, which are counted by now.
    pub(crate) fn hint_at_coarse_mtimes(&mut self, comparison: &Comparison) {
        let coarse = comparison.coarse_mtimes;
        if self.unaccepted() > 0 && coarse.count == self.differences() {
            self.hints.push(Hint::MtimeWindow(Duration::from_secs(coarse.window)));
        }
    }

    /// Names each directory that was recorded as a mount point. Those of btrfs do not look like one.
    pub(crate) fn warn_not_entered(&mut self, listing: &Listing) {
        self.warnings.extend(listing.mount_points().into_iter().map(Warning::not_entered));
    }

    pub(crate) fn cannot_list(&mut self, directory: &RecordedPath, fault: &Fault) {
        self.errors.push(format!("{directory}: cannot list what was added: {fault}"));
    }

    /// Adds a hint that may explain all findings, and so comes with the first.
    pub(crate) fn lead_with(&mut self, hint: Option<Hint>) {
        self.hints.extend(hint.clone());
        self.lead = hint;
    }

    /// Counts a finding, and passes it on.
    pub(crate) fn report(&mut self, to: Report, finding: Finding) -> Result<()> {
        self.counts[finding.verdict as usize] += 1;
        self.unaccepted += u64::from(finding.verdict != Verdict::Ok && finding.accepted != Some(true));
        to(&Finding { hint: self.lead.take().as_ref(), ..finding }).map_err(Error::cannot_report)
    }
}

/// Such as "a" or "a and 2 more", for a warning. `None` if there is nothing to name.
pub(crate) fn first_and_count(names: impl IntoIterator<Item = impl Display>) -> Option<String> {
    let mut names = names.into_iter();
    let first = names.next()?;
    Some(match names.count() {
        0 => first.to_string(),
        more => format!("{first} and {more} more"),
    })
}

/// Where findings go. An error ends the run.
///
/// Each public operation hands its closure on as this, so that its body is compiled once, and not for each caller.
pub(in crate::ops) type Report<'r> = &'r mut (dyn FnMut(&Finding) -> io::Result<()> + Send);
