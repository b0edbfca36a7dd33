//! Makes a manifest.

mod against;
mod like;
mod own_lists;
mod record;
mod replace;

use std::borrow::Cow;
use std::ffi::OsString;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use against::{Judgement, Source};
pub use against::{UsedList, Vouching};
use record::{Batch, NamedStream, record_all};

use super::resume::{self, Resumption, Terms};
use super::session::{Scope, Session};
use super::summary::{Report, Summary};
use super::sums::{SumLists, SumsFile};
use crate::compare::{Finding, Goal, Update, Verdict};
use crate::error::{Error, Result};
use crate::hash::Algorithm;
use crate::key::{Kdf, Secret, fill_randomly};
use crate::manifest::{Authentic, Baseline, Columns, Header, RecordedPath, Writer};
use crate::read::SharedStream;
use crate::run::{Pool, Resources};
use crate::store::{Output, Place};
use crate::sums::SumKind;
use crate::sys::{FileType, Follow};
use crate::text::shown;
use crate::tree::{Item, Policy, Root, recorded_path, recorded_paths};

/// What to tag, and how. The options that change a manifest are recorded in it.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct TagOptions {
    /// The files and trees, at least one. They are recorded as they are spelled here.
    pub paths: Vec<PathBuf>,
    /// Look for `paths` in this directory, absolute ones too.
    pub directory: Option<PathBuf>,
    /// The hash function.
    pub algorithm: Algorithm,
    /// How a passphrase is stretched. By default Argon2id with 64 MiB, 3 passes and 4 lanes.
    pub kdf: Option<Kdf>,
    /// A fixed salt, for a reproducible manifest. By default a new random one.
    pub salt: Option<[u8; 16]>,
    /// What the manifest is for. Verification can require it.
    pub label: Option<OsString>,
    /// Glob patterns for what to leave out of directories.
    pub excludes: Vec<String>,
    /// Follow symbolic links in directories. Those in `paths` are always followed.
    pub follow_links: bool,
    /// Do not enter directories on other file systems.
    pub one_file_system: bool,
    /// The metadata to record.
    pub metadata: Columns,
    /// Read files from their devices, and leave the page cache as it is. Linux only.
    pub no_cache: bool,
    /// Threads, mapping, kernel and progress.
    pub resources: Resources,
    /// The file that the secret came from, to get a warning if it is among those tagged.
    pub secret_file: Option<PathBuf>,
    /// Lists for other tools. One that lies in a tagged tree gets an entry.
    pub sums: Vec<SumsFile>,
    /// Other tools' lists of checksums, or folders that are BagIt bags, to check the files against in the
    /// read that tags them. If a listed file differs, is gone or cannot be read, nothing is written.
    pub against: Vec<PathBuf>,
    /// The hash of those lists, whatever their names and lines say. SFV, hashdeep and bags keep their own.
    pub against_hash: Option<SumKind>,
}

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
    report: impl FnMut(&Finding) -> io::Result<()> + Send,
) -> Result<Summary> {
    run(output, secret, options, None, report)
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
    report: impl FnMut(&Finding) -> io::Result<()> + Send,
) -> Result<Summary> {
    let (name, stream) = (recorded_path(name.as_ref())?, Mutex::new(stream));
    run(output, secret, options, Some((&name, SharedStream(&stream))), report)
}

fn run(
    output: Output,
    secret: &Secret,
    options: &TagOptions,
    stream: Option<NamedStream>,
    mut report: impl Report,
) -> Result<Summary> {
    let (mut header, paths) = (options.header(secret)?, recorded_paths(&options.paths)?);
    let (pool, origin, journal) =
        (Pool::new(&options.resources), output.origin.clone(), output.journal.clone());
    let journal_place = journal.as_deref().and_then(Place::of);
    let mut lists = SumLists::open(&options.sums, origin.place.iter().chain(&journal_place))?;
    let list_places = lists.places();
    let own_files: Vec<_> = journal_place.into_iter().chain(lists.places()).collect();
    let stream_name = stream.map(|(name, _)| name);
    let sources = options.read_lists(stream_name)?;
    let terms =
        Terms { no_cache: options.no_cache, may_change_patterns: !sources.is_empty(), ..Terms::default() };
    let mut resumption = journal.as_deref().map(Resumption::open).transpose()?;
    if let Some(salt) = resumption.as_ref().and_then(Resumption::salt).filter(|_| options.salt.is_none()) {
        header.salt = salt;
    }
    let manifest = Authentic::empty(header, secret, options.resources.kernel, &pool)?;
    resumption.as_mut().map(|resumption| resumption.check(&manifest, terms)).transpose()?;
    let (finished, claims, mut tally);
    let goal = Goal::Update(Update { records_added: true, ..Update::default() });
    let scope = Scope {
        directory: options.directory.as_deref(),
        map: &[],
        paths,
        manifest: &origin,
        no_cache: options.no_cache,
    };
    let mut session = Session::open(Baseline::Authentic(&manifest), goal, scope, &pool, &options.resources)?;
    session.tree.filter.own_files = &own_files;
    session.tree.extras.kinds = lists.kinds();

    let mut summary = Summary::default();
    summary.warnings.extend(manifest.excludes().warnings());
    let mut roots = session.new_roots(&session.select().unrecorded, &mut summary)?;
    let secret_file = options.secret_file.as_deref().and_then(Place::of);
    let secret_is_named = secret_file.as_ref().is_some_and(|place| {
        let mut cursor = session.tree.cursor();
        roots.iter().any(|root| cursor.is_at(&root.path, place))
    });
    if let Some((name, _)) = stream {
        roots.push(root_for_stream(&session, name, &mut summary)?);
    }
    if roots.is_empty() {
        return Err(Error::usage("there is nothing to tag"));
    }
    summary.set_trees(roots.iter().map(|root| &root.path));
    let other_trees = output.existing_file().and_then(|old| replace::other_trees_warning(old, &roots, &pool));
    let listing = session.tree.walk(roots)?;
    let items = listing.indices().map(|index| listing.get(index));
    lists.check_names(items.filter(Item::may_be_read_as_file).map(|item| item.path))?;
    let match_up =
        || against::match_up(sources, (&session.tree, &listing), options.directory.as_deref(), stream_name);
    (claims, tally) = (!options.against.is_empty()).then(match_up).transpose()?.unzip();
    session.tree.extras.expected = claims.as_ref().map(|claims| claims as _);
    finished = resumption.map(|earlier| earlier.take_up(&manifest, terms, &mut summary)).transpose()?;
    session.tree.finished = finished.as_ref();
    if let Some(unused) = output.unused_journal() {
        summary
            .warnings
            .push(format!("{} is the journal of an earlier run, which was not resumed", shown(unused)));
    }

    // The text stays in memory, so that nothing reaches the output unless the run ends.
    let mut text = Vec::new();
    let mut writer = Writer::new(&manifest, &mut text)?;
    let deliver = |batch: Batch| {
        summary.read += batch.read;
        for &(index, judgement) in &batch.judgements {
            tally.iter_mut().for_each(|tally| tally.note_judgement(index, judgement));
            if judgement == Judgement::Changed {
                summary.report(&mut report, Finding::new(&listing.get(index).path, Verdict::Changed))?;
            }
        }
        for (item, cause) in &batch.unreadable {
            let finding = Finding { error: Some(cause), ..Finding::new(&item.path, Verdict::Unreadable) };
            summary.report(&mut report, finding)?;
        }
        batch.sums.iter().for_each(|(item, sums)| lists.add(&item.path, sums));
        writer.append(batch.entries)
    };
    let record = || record_all(&session, manifest.header(), &listing, stream, claims.as_ref(), deliver);
    match &finished {
        Some(finished) => finished.journal.saving_during(record)?,
        None => record()?,
    }
    let found_so_far = summary.unaccepted();
    let may_write = tally.map_or(Ok(true), |tally| tally.conclude(&listing, &mut summary, &mut report))?;
    summary.seal = Some(writer.finish()?.0).filter(|_| may_write);
    summary.entries = listing.len() as u64;
    lists.write(&mut summary)?;
    let rewritten = match output.partial_file().filter(|_| may_write) {
        _ if summary.is_success() => {
            summary.warnings.extend(other_trees);
            own_lists::record(&list_places, &listing, &mut text, &manifest, &session)?
        }
        Some(partial) => replace::leave_out(&partial, &mut text, &manifest, &session.tree)?,
        None => None,
    };
    if let Some((seal, entries)) = rewritten {
        (summary.seal, summary.entries) = (Some(seal.0), entries);
    }
    summary.count_intact(summary.entries.saturating_sub(found_so_far + summary.count(Verdict::Added)));
    summary.warn_not_entered(&listing);
    summary.warnings.extend(session.warnings());
    if secret_is_named || secret_file.is_some_and(|place| listing.has_entered(place.directory)) {
        let danger = "whoever gets the tree can forge its manifest";
        summary.warnings.push(format!("the key or passphrase file lies in the tagged tree: {danger}"));
    }
    if may_write {
        summary.written = output.write(&text, summary.is_success(), &mut summary.warnings)?;
    }
    drop(session);
    if let Some((finished, path)) = finished.zip(journal) {
        resume::conclude(finished, &path, &mut summary);
    }
    Ok(summary)
}

/// A stream may stand for a file in a tree that is being written, as by `tee`, and for nothing else.
fn root_for_stream<'a>(session: &Session, name: &'a RecordedPath, summary: &mut Summary) -> Result<Root<'a>> {
    let in_a_tree = session.paths().has_ancestor_of(name);
    let hidden = in_a_tree.then(|| session.tree.cursor().look(name, Follow::No).ok()).flatten();
    let hides_other_kind = hidden.is_some_and(|hidden| hidden.stat.file_type != FileType::File);
    if session.paths().contains(name) || name.parent().is_none() || hides_other_kind {
        return Err(Error::usage(format_args!("the stream cannot have the name {name}")));
    }
    summary.warnings.extend(hidden.map(|_| format!("the stream is tagged in place of the file {name}")));
    Ok(Root { path: Cow::Borrowed(name), policy: Policy::NAMED, file_type: Some(FileType::File) })
}

impl TagOptions {
    /// Reads the lists to check against. A digest without a path is for the `stream`, if that is all there is.
    fn read_lists(&self, stream: Option<&RecordedPath>) -> Result<Vec<Source>> {
        let only_stream = stream.filter(|_| self.paths.is_empty()).map(RecordedPath::as_bytes);
        self.against.iter().map(|path| Source::read(path, self.against_hash, only_stream)).collect()
    }

    /// The header of the new manifest, without its key check.
    fn header(&self, secret: &Secret) -> Result<Header> {
        self.algorithm.require_fit_for_tags()?;
        let kdf = match (self.kdf, secret.is_key()) {
            (None | Some(Kdf::Key), true) => Kdf::Key,
            (Some(_), true) => {
                return Err(Error::usage("a KDF and its costs are for a passphrase, and a key was given"));
            }
            (Some(Kdf::Key), false) => return Err(Error::usage("a passphrase cannot be used as a key")),
            (kdf, false) => kdf.unwrap_or(Kdf::argon2id(None, None, None)),
        };
        kdf.check_limits().map_err(Error::usage)?;
        if self.label.as_ref().is_some_and(|label| label.is_empty()) {
            return Err(Error::usage("a label cannot be empty"));
        }
        let mut salt = self.salt.unwrap_or_default();
        if self.salt.is_none() {
            fill_randomly(&mut salt)?;
        }
        Ok(Header {
            algorithm: self.algorithm,
            kdf,
            salt,
            key_check: [0; 8],
            label: self.label.as_ref().map(|label| label.as_encoded_bytes().to_vec()),
            follow_links: self.follow_links,
            one_file_system: self.one_file_system,
            columns: self.metadata,
            excludes: self.excludes.clone(),
        })
    }
}
