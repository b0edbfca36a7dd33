//! Makes a manifest.

#[cfg(feature = "archive")]
mod archive;
mod like;
mod options;
mod own_files;
mod part;
mod patterns;
mod record;
mod verify_against;

mod roots;

use std::io::{self, Read};
use std::path::Path;
use std::sync::Mutex;

#[cfg(feature = "archive")]
pub use archive::tag_archive;
pub use options::TagOptions;
use record::Recorder;
pub use verify_against::{VerifyAgainstOptions, verify_against};

use super::shared::advice::unused_patterns;
use super::shared::against::{self, Required};
use super::shared::options::Location;
use super::shared::{Report, Resume, Run, Scope, Session, SumLists, Summary};
use super::{ProtectOptions, protect};
use crate::compare::{Finding, Goal, Verdict};
use crate::error::{Error, ErrorKind, Hint, Result};
use crate::key::{Secret, Signers};
use crate::manifest::{Authentic, Baseline, Writer};
use crate::read::SharedStream;
use crate::store::Output;
use crate::text::shown;
use crate::tree::{Extras, Item, recorded_path, recorded_paths};
use crate::warning::Warning;

/// Tags files and trees, and writes their sealed manifest.
///
/// What cannot be read goes to `report`, and is recorded as an entry that never verifies. So does
/// each difference from the lists of [`TagOptions::against`], but then there is no manifest. An error from
/// `report` ends the run.
///
/// ```
/// use brwsum::{Output, Secret, TagOptions};
///
/// # let scratch = tempfile::tempdir()?;
/// # let (photos, manifest) = (scratch.path().join("photos"), scratch.path().join("photos.brwsum"));
/// # std::fs::create_dir(&photos)?;
/// # std::fs::write(photos.join("a.jpg"), "a picture")?;
/// let secret = Secret::passphrase("correct horse battery staple")?;
/// let mut options = TagOptions::default();
/// options.directory = Some(photos);
/// options.paths.push(".".into());
/// options.metadata.mtime = true;
///
/// let summary = brwsum::tag(Output::create(&manifest)?, &secret, &options, |unreadable| {
///     eprintln!("{unreadable}");
///     Ok(())
/// })?;
/// assert!(summary.is_success());
/// assert!(std::fs::read_to_string(&manifest)?.contains(" a.jpg\n"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn tag(
    output: Output,
    secret: &Secret,
    options: &TagOptions,
    mut report: impl FnMut(&Finding) -> io::Result<()> + Send,
) -> Result<Summary> {
    run(output, secret, options, Extras::default(), &mut report)
}

/// Like [`tag`], and also records the bytes of `stream` as a file called `name`.
///
/// Here `options.paths` may be empty.
pub fn tag_stream(
    output: Output,
    secret: &Secret,
    options: &TagOptions,
    name: impl AsRef<Path>,
    stream: impl Read + Send,
    mut report: impl FnMut(&Finding) -> io::Result<()> + Send,
) -> Result<Summary> {
    let (name, stream) = (recorded_path(name.as_ref())?, Mutex::new(stream));
    let given = Extras { stream: Some((&name, SharedStream(&stream))), ..Extras::default() };
    run(output, secret, options, given, &mut report)
}

/// The caller may have `given` a stream, and files that it knows.
pub(super) fn run(
    output: Output,
    secret: &Secret,
    options: &TagOptions,
    given: Extras,
    report: Report,
) -> Result<Summary> {
    // Open.
    let stream = given.stream;
    options.refuse_conflicts(stream.is_some(), &output)?;
    let (header, paths) = (options.header(secret)?, recorded_paths(&options.paths)?);
    let (run, stream_name) = (Run::new(options.reading()), stream.map(|(name, _)| name));
    for path in paths.iter().chain(stream_name) {
        let refusal = |problem| Error::usage(problem).about_entry(path).with_hint(Hint::RelativePaths);
        header.layout().check_path(path).map_err(refusal)?;
    }
    let mut sums = SumLists::open(&options.sums, output.journal.as_deref())?;
    let only_stream = stream_name.filter(|_| options.paths.is_empty()).map(|name| name.as_bytes());
    let old_lists = options.lists().read(only_stream, &run, Some(secret))?;
    let files = options.files(&output, &sums, &old_lists)?;
    let location = Location { directory: options.directory.clone(), map: Vec::new() };
    let goal = Goal { is_update: true, ..Goal::default() };
    let mut watched = Vec::new();
    let add_patterns = |manifest: &mut Authentic| {
        if !options.asks_for_patterns() {
            return Ok(());
        }
        let scope = Scope::new(location.clone(), paths.clone(), &files);
        let patterns = options.patterns(&Session::open(&run, Baseline::Authentic(manifest), goal, scope)?)?;
        let Some(patterns) = patterns else { return Ok(()) };
        watched = patterns.watched;
        manifest.set_patterns(patterns.all)
    };
    let (journal, settings) = (output.journal.as_deref(), options.resume_settings());
    let (manifest, resume) = Resume::start_manifest(&run, header, secret, journal, settings, add_patterns)?;
    let (manifest, scope) = (&manifest, Scope { watched: &watched, ..Scope::new(location, paths, &files) });
    let session = &Session::open(&run, Baseline::Authentic(manifest), goal, scope)?;

    // List.
    let (tree, mut summary) = (&session.tree, Summary::of(manifest));
    (summary.directory, summary.backups) = (session.real_directory(), session.backups());
    summary.warnings.extend(manifest.excludes().warnings());
    let roots = roots::find(session, stream_name, &mut summary)?;
    let other_trees =
        output.existing_file().and_then(|old| roots::other_trees_warning(old, &roots, &run.pool));
    let mut listing = tree.walk(roots)?;
    own_files::refuse_if_listed(session, &listing)?;
    if !options.allow_empty {
        roots::refuse_if_empty(tree, &listing, &summary)?;
    }
    let part = options.shard.map(|shard| part::narrow(&mut listing, shard, manifest, session)).transpose()?;
    sums.check_names(listing.items().filter(Item::may_be_read_as_file).map(|item| item.path))?;
    let required = Required::beside_paths_unless(options.ignore_missing);
    let match_paths = || against::match_paths(old_lists, session, &listing, stream_name, required);
    let (claims, mut tally) = (!options.against.is_empty()).then(match_paths).transpose()?.unzip();
    summary.warnings.extend(output.unused_journal().map(|path| Warning::journal_not_resumed(shown(path))));

    Resume::with_saved_tags(resume, manifest, &mut summary, |saved, summary| {
        // Read.
        let (listing, claims) = (&listing, claims.as_ref());
        let second = claims.and_then(|claims| claims.manifest.as_ref());
        let expected = claims.map(|claims| claims as _);
        let plan = &session.plan(Extras { sums: sums.kinds(), expected, second, saved, ..given })?;
        let name_output = |error: Error| match error.kind() {
            ErrorKind::Io(_) => output.origin.name_in(error),
            _ => error,
        };
        let (mut draft, recorder) = (output.draft(), Recorder { session, plan, manifest, listing, claims });
        let mut writer = Writer::for_part(manifest, part, &mut draft)?;
        let append = &mut |entries| writer.append(entries).map_err(name_output);
        let links = recorder.read_all(append, &mut sums, tally.as_mut(), summary, report)?;
        (summary.seal, summary.entries) =
            (Some(writer.finish().map_err(name_output)?.0), listing.len() as u64);
        summary.links_out = Some(tree.count_links_out(links.len(), &|at| listing.get(links[at]).path)?);

        // Conclude.
        let found_in_reading = summary.unaccepted();
        if !tally.map_or(Ok(true), |tally| tally.conclude(listing, summary, report))? {
            summary.seal = None;
        }
        let lists = sums.files().filter_map(|(_, list)| list.place).collect::<Vec<_>>();
        let journal = saved.map(|saved| &saved.journal);
        sums.write(summary, journal)?;
        // A part's own files lie outside the trees.
        if part.is_none() && summary.is_success() {
            summary.warnings.extend(other_trees);
            own_files::record(&lists, listing, &mut draft, manifest, session, summary)?;
        } else if part.is_none()
            && summary.seal.is_some()
            && let Some(partial) = output.partial_file()
        {
            own_files::leave_out(&partial, &mut draft, manifest, tree, summary)?;
        }
        let differing = found_in_reading + summary.count(Verdict::Added);
        summary.count_intact(summary.entries.saturating_sub(differing));
        summary.warn_not_entered(listing);
        summary.warnings.extend(unused_patterns::warnings(tree, listing));
        let secret_file = options.secret_file.as_deref();
        summary.warnings.extend(secret_file.and_then(|file| roots::secret_warning(file, session, listing)));

        // Write.
        if summary.seal.is_some() {
            if let Some(journal) = journal {
                journal.note_output(draft.hash().map_err(Error::cannot_write).map_err(name_output)?);
            }
            summary.written =
                output.write_with(&|out| draft.copy_to(out), summary.is_success(), &mut summary.warnings)?;
        }
        if options.parity.is_none() && summary.written.is_some() && summary.is_success() {
            summary.warnings.extend(session.parity_of_another(manifest));
        }
        summary.warnings.extend(session.warnings());
        Ok(())
    })?;
    if options.parity.is_some() && summary.is_success() {
        protect_new(secret, options, &mut summary, report);
    }
    Ok(summary)
}

/// The manifest is written by now, so a failure is an error in its summary.
fn protect_new(secret: &Secret, options: &TagOptions, summary: &mut Summary, report: Report) {
    let Some(file) = summary.written.clone() else { return };
    let (TagOptions { directory, no_cache, resources, parity: share, .. }, seal) =
        (options.clone(), summary.seal);
    let options = ProtectOptions { share, seal, directory, no_cache, resources, ..Default::default() };
    // The signers may be those of another manifest, and the seal is enough.
    let nobody = Secret::signed_by(Signers::default());
    match protect(file, if secret.is_for_signatures() { &nobody } else { secret }, &options, |finding| {
        summary.report(report, *finding).map_err(io::Error::other)
    }) {
        Ok(protected) => {
            summary.protection = protected.protection;
            summary.errors.extend(protected.errors);
            summary.warnings.extend(protected.warnings);
        }
        Err(error) => summary.errors.push(format!("no parity was written: {error}")),
    }
}
