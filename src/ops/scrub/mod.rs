//! Checks the files that are most due, within a budget, and remembers which those were.

mod copies;
mod history;
mod options;
mod parity;
mod state;
mod state_directory;

use std::io;
use std::path::Path;
use std::time::Instant;

use copies::Copies;
pub use history::Coverage;
use history::History;
pub use options::ScrubOptions;
use state::State;
pub(super) use state_directory::StateDirectory;

use super::shared::options::Reading;
use super::shared::{GivenPatterns, Report, Run, Scope, Session, Summary, check_spare, result_path};
use crate::compare::{Budget, Change, Comparer, Comparison, Finding, Goal, Selected, Verdict};
use crate::error::Result;
use crate::key::Secret;
use crate::manifest::{Authentic, Baseline, Entry, EntryIndex, PerEntry, RecordedPathBuf};
use crate::store::{Input, Journal, Origin, RunFiles, through_links};
use crate::sys;
use crate::text::shown;
use crate::tree::{Extras, Root};
use crate::warning::Warning;

/// Like [`verify`](crate::verify), but reads only the files that are most due, from their devices.
///
/// Every run compares all names, sizes and metadata. It then reads first what was damaged last time,
/// then what was never checked, then what has waited longest, and always at least one file. The file
/// `state` keeps that history, and is saved every second. Damage that it knows of is reported by every run,
/// until a read finds the file intact or its entry is replaced.
///
/// ```
/// use brwsum::{Input, Output, ScrubOptions, Secret, TagOptions};
///
/// # let scratch = tempfile::tempdir()?;
/// # let [photos, manifest, state] = ["photos", "manifest", "state"].map(|name| scratch.path().join(name));
/// # std::fs::create_dir(&photos)?;
/// # std::fs::write(photos.join("a.jpg"), "a picture")?;
/// # std::fs::write(photos.join("b.jpg"), "another picture")?;
/// # let (secret, mut options) = (Secret::key(&[7; 32]), TagOptions::default());
/// # (options.directory, options.paths) = (Some(photos.clone()), vec![".".into()]);
/// # assert!(brwsum::tag(Output::create(&manifest)?, &secret, &options, |_| Ok(()))?.is_success());
/// let mut options = ScrubOptions::default();
/// options.directory = Some(photos);
/// options.max_bytes = Some(10);
/// for never_checked in [1, 0] {
///     let summary = brwsum::scrub(Input::open(&manifest)?, &secret, &state, &options, |_| Ok(()))?;
///     assert!(summary.is_success());
///     assert_eq!(summary.coverage().unwrap().never_checked.files, never_checked);
/// }
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn scrub(
    manifest: Input,
    secret: &Secret,
    state: impl AsRef<Path>,
    options: &ScrubOptions,
    mut report: impl FnMut(&Finding) -> io::Result<()> + Send,
) -> Result<Summary> {
    run(manifest, secret, state.as_ref(), options, &mut report)
}

fn run(
    manifest: Input,
    secret: &Secret,
    state: &Path,
    options: &ScrubOptions,
    report: Report,
) -> Result<Summary> {
    let deadline = options.max_time.and_then(|time| Instant::now().checked_add(time));
    let (budget, mut path) = (Budget::new(deadline, options.max_bytes), through_links(state));
    let run = Run::new(Reading { no_cache: true, ..options.reading() });
    let (manifest, origin) = run.authenticate(manifest, options.expected().trust(secret))?;
    let (location, paths) =
        options.location().resolve(&options.paths, Baseline::Authentic(&manifest), &origin)?;
    let named = (!options.state_per_copy).then(|| ("the state", Origin::file(&path)));
    let files = RunFiles::new(origin, options.inputs().files(), named)?;
    let scope = Scope::new(location, paths, &files);
    let excused = GivenPatterns { typed: &options.excludes, files: &options.exclude_files };
    let (scope, goal) =
        (Scope { excused, only: &options.only, ..scope }, options.tolerance().goal(options.mtime_window));
    let session = Session::open(&run, Baseline::Authentic(&manifest), goal, scope)?;

    let mut summary = Summary::of(&manifest);
    let copies = Copies::identify(manifest.list(), &session.tree, manifest.journal_key());
    let states = options.state_per_copy.then_some(StateDirectory(state));
    if let Some(states) = &states {
        path = states.state_of(&manifest, &copies);
        if !options.coverage_only {
            states.prepare(&path, &manifest, &session.tree)?;
        }
    } else if is_new_in_tree(&path, &session) {
        summary.warnings.push(Warning::state_in_tree(shown(&path)));
    }
    let (mut state, checks) = State::read(&path, &manifest, !options.coverage_only)?;
    let (history, doubts) = History::new(manifest.list(), copies, checks, &shown(&path));
    let Selected { entries, additions } = session.select_to_check(&mut summary)?;
    if options.coverage_only {
        for &index in &entries {
            report_unread(manifest.list().get(index), &[], &history, goal, &mut summary, report)?;
        }
        summary.errors.extend(session.idle_patterns());
    } else {
        let plan = session.plan(Extras::default())?;
        let scrub = Scrub {
            session: &session,
            comparer: session.comparer(&plan),
            budget,
            history: &history,
            manifest: &manifest,
            parity_directory: options.parity_directory.as_deref(),
            states,
            journal: state.begin()?,
        };
        scrub.journal.saving_during(|| scrub.check(&entries, additions, &mut summary, report))?;
        let records = history.records();
        let saved = scrub.journal.replace_with(records.iter().map(|record| &record[..]).chain([state::END]));
        let saved = saved.map(|lost| summary.warnings.extend(lost));
        summary.errors.extend(saved.err().map(|error| format!("{error}; some checks may not be saved")));
    }
    summary.warnings.extend(state.warnings);
    summary.warnings.extend(doubts);
    summary.coverage = Some(history.coverage(&entries));
    Ok(summary)
}

/// True if the `state` is about to be made in one of the recorded trees.
fn is_new_in_tree(state: &Path, session: &Session) -> bool {
    let above = state.parent().and_then(|above| sys::canonicalize(&above.join(".")).ok());
    let holds_state = |top: Entry| {
        let top =
            Some(top).filter(|top| !top.kind().has_tag()).and_then(|top| session.tree.real_path(&top.path()));
        top.zip(above.as_ref()).is_some_and(|(top, above)| above.starts_with(top))
    };
    !state.exists() && session.baseline.list().tops().any(holds_state)
}

struct Scrub<'a> {
    session: &'a Session<'a>,
    comparer: Comparer<'a>,
    budget: Budget,
    history: &'a History<'a>,
    manifest: &'a Authentic,
    parity_directory: Option<&'a Path>,
    states: Option<StateDirectory<'a>>,
    journal: Journal,
}

impl Scrub<'_> {
    fn check(
        &self,
        entries: &[EntryIndex],
        additions: Vec<Root>,
        summary: &mut Summary,
        report: Report,
    ) -> Result<()> {
        let (session, list) = (self.session, self.manifest.list());
        let goal = Goal { reads_content: false, ..session.goal };
        let survey = Comparer { goal, budget: Some(&self.budget), ..self.comparer };
        let mut comparison = survey.compare(entries, additions, |finding| {
            if let Some(entry) = list.find(&RecordedPathBuf::normalize(finding.path)) {
                self.note(entry, finding.verdict);
            }
            summary.report(report, finding)
        })?;
        for (index, difference) in
            comparison.differences.iter().filter(|(_, difference)| difference.is_gone())
        {
            self.note(list.get(*index), difference.verdict());
        }

        let read = self.read_what_is_due(&mut comparison, summary, report)?;
        session.conclude_check(&comparison, summary, report)?;
        self.check_parity(&comparison, &read, summary, report)?;
        let origin = &session.files.manifest;
        if let Some((spare, verdict)) = check_spare(self.manifest, origin, &session.reading)? {
            summary.report(report, Finding::new(&result_path(&spare, origin), verdict))?;
        }
        Ok(())
    }

    /// Returns the entries that were read.
    fn read_what_is_due(
        &self,
        comparison: &mut Comparison,
        summary: &mut Summary,
        report: Report,
    ) -> Result<PerEntry<bool>> {
        let list = comparison.list;
        let deferred = std::mem::take(&mut comparison.deferred);
        let (queue, damaged) = self.history.queue(&deferred);
        let affordable =
            affordable(queue.iter().map(|&index| list.get(index).size()), damaged, self.budget.bytes_left());
        let checked = |entry: Entry, verdict| self.note(entry, verdict);
        let pass_on = |finding: Finding| match finding.verdict {
            Verdict::Missing if self.session.goal.ignores_missing => Ok(()),
            _ => summary.report(report, finding),
        };
        let done =
            self.comparer.check_in_turn(&queue[..affordable], &self.budget, comparison, checked, pass_on)?;
        summary.entries -= (queue.len() - done) as u64;

        let mut read = list.per_entry(false);
        queue[..done].iter().for_each(|&index| read[index] = true);
        for file in deferred.iter().filter(|file| !read[file.index]) {
            report_unread(
                list.get(file.index),
                &file.changes,
                self.history,
                self.session.goal,
                summary,
                report,
            )?;
        }
        Ok(read)
    }

    fn note(&self, entry: Entry, verdict: Verdict) {
        let is_about_content = entry.kind().is_file() && verdict != Verdict::Moved;
        if let Some(record) = is_about_content.then(|| self.history.note(entry, verdict)).flatten() {
            self.journal.add(&record);
        }
    }
}

/// Reports what is known against an entry that this run has not read: earlier damage, or `changes` to its metadata.
fn report_unread(
    entry: Entry,
    changes: &[Change],
    history: &History,
    goal: Goal,
    summary: &mut Summary,
    report: Report,
) -> Result<()> {
    let is_ignored = |verdict: &Verdict| *verdict == Verdict::Missing && goal.ignores_missing;
    let (damage, path) = (history.damage(entry).filter(|verdict| !is_ignored(verdict)), entry.path());
    let finding = match damage {
        Some(verdict) => Finding { is_from_earlier_run: true, ..Finding::new(&path, verdict) },
        None if changes.is_empty() => return Ok(()),
        None => Finding { content_unchecked: true, ..Finding::new(&path, Verdict::Metadata) },
    };
    summary.report(report, Finding { changes, ..finding })
}

/// How many of the queued files, which have these `sizes`, a budget of `bytes` pays for. The first is always read.
/// So is the first after the `damaged` ones, if any bytes are left: otherwise a large file could wait for ever.
fn affordable(sizes: impl Iterator<Item = u64>, damaged: usize, mut bytes: u64) -> usize {
    let is_read = |&(turn, size): &(usize, u64)| {
        let is_read = turn == 0 || size <= bytes && (size > 0 || bytes > 0) || turn == damaged && bytes > 0;
        bytes = bytes.saturating_sub(size);
        is_read
    };
    sizes.enumerate().take_while(is_read).count()
}
