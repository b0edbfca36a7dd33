//! Checks files against a manifest.

use std::ffi::OsString;
use std::io::{self, Read};
use std::path::PathBuf;

use crate::compare::{Comparison, Depth, Outcome, Selection, Shard, first_trees, name_hints};
use crate::error::{Error, ErrorKind, Result};
use crate::escape::escape;
use crate::key::Secret;
use crate::manifest::{Authentic, Demands, Kind, List, Manifest, Salvaged, path};
use crate::options::{Resources, recorded_path, recorded_paths};
use crate::pool::Pool;
use crate::read::Reading;
use crate::report::{Finding, Report, Summary, Verdict};
use crate::store::{Input, Place};
use crate::sys::Follow;
use crate::tree::{Root, Tree};

/// What to verify, and how. The default checks everything.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct VerifyOptions {
    /// Check only what is at or under these paths. Without any, check everything.
    pub paths: Vec<PathBuf>,
    /// Take entries and `paths` under this directory, absolute ones too.
    pub directory: Option<PathBuf>,
    /// Demand this label.
    pub label: Option<OsString>,
    /// Demand this seal, and so this very manifest.
    pub seal: Option<[u8; 32]>,
    /// Neither report nor fail on missing paths.
    pub ignore_missing: bool,
    /// Neither report nor fail on added paths.
    pub ignore_added: bool,
    /// Neither report nor fail on another mode, owner or mtime.
    pub ignore_metadata: bool,
    /// Check names, kinds, sizes and metadata, and read no file.
    pub no_content: bool,
    /// Check only this part.
    pub shard: Option<Shard>,
    /// If the manifest is damaged, check the files whose lines still parse. That is never a success.
    pub salvage: bool,
    /// Report intact paths too.
    pub report_ok: bool,
    /// Threads, mapping and kernel.
    pub resources: Resources,
    /// Check standard input: as the entry of this name, or without one as the only entry.
    pub(crate) stdin: Option<Option<PathBuf>>,
}

/// Authenticates a manifest, and then compares files with it.
///
/// Each difference goes to `report`, in manifest order, but for missing, moved and added paths,
/// which come last. An error from `report` ends the run. **`Ok` only means that the run reached its
/// end**: ask the summary.
///
/// ```
/// use brwsum::{Input, Output, Secret, TagOptions, Verdict, VerifyOptions};
///
/// # let scratch = tempfile::tempdir()?;
/// # let release = scratch.path().to_owned();
/// # std::fs::write(release.join("app"), "version 1")?;
/// # let (secret, mut manifest) = (Secret::key(&[7; 32]), Vec::new());
/// # let mut options = TagOptions::default();
/// # (options.directory, options.paths) = (Some(release.clone()), vec![".".into()]);
/// # assert!(brwsum::tag(Output::writer(&mut manifest), &secret, &options, |_| Ok(()))?.is_success());
/// std::fs::write(release.join("app"), "version 2")?;
///
/// let mut options = VerifyOptions::default();
/// options.directory = Some(release);
/// let mut lines = Vec::new();
/// let summary = brwsum::verify(Input::reader(&manifest[..]), &secret, &options, |finding| {
///     lines.push(finding.to_string());
///     Ok(())
/// })?;
/// assert!(!summary.is_success());
/// assert_eq!(summary.count(Verdict::Changed), 1);
/// assert_eq!(lines, ["app: CHANGED"]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn verify(
    manifest: Input,
    secret: &Secret,
    options: &VerifyOptions,
    report: impl FnMut(&Finding) -> io::Result<()> + Send,
) -> Result<Summary> {
    let Input { source, name, place } = manifest;
    let (pool, kernel) = (Pool::new(options.resources.threads), options.resources.kernel);
    let mut run = Run { options, pool: &pool, own: place.as_ref(), report, summary: Summary::default() };
    let demands = Demands { label: options.label.as_deref(), seal: options.seal };

    let mut source = Recorded { source, copy: options.salvage.then(Vec::new) };
    let fault = match Manifest::read(&mut source, &pool) {
        Ok(manifest) => match manifest.authenticate(secret, demands, kernel, &pool) {
            Ok(authentic) => {
                drop(source);
                run.summary.seal = Some(manifest.seal.0);
                return run.check(&authentic);
            }
            Err(fault) => fault,
        },
        Err(fault) => fault,
    };
    let Some(copy) = source.copy.filter(|_| fault.kind() == ErrorKind::Damaged) else {
        return Err(fault.about(name));
    };
    let salvaged = Salvaged::read(io::Cursor::new(copy).chain(source.source))
        .map_err(|error| error.about(&fault).about(&name))?;
    run.summary.salvaged = true;
    run.summary.errors.push(fault.about(&name).to_string());
    run.summary.errors.push(format!(
        "the list itself proves nothing, since entries may have been lost: only files whose lines still parse were checked (lines that do not: {})",
        salvaged.lost_lines
    ));
    let checked = salvaged
        .unlock(secret, kernel, &pool)
        .map_err(|error| error.about(&name))
        .and_then(|lines| run.check(&lines));
    // Whatever else goes wrong, the manifest is not authentic.
    checked.map_err(|error| {
        if error.status() == 3 {
            error
        } else {
            Error::damaged(error).about(format_args!("{name} is damaged"))
        }
    })
}

/// Keeps a copy of what is read, for a second try at a manifest that cannot be read twice.
struct Recorded<R> {
    source: R,
    copy: Option<Vec<u8>>,
}

impl<R: Read> Read for Recorded<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.source.read(buffer)?;
        if let Some(copy) = &mut self.copy {
            copy.try_reserve(count)?;
            copy.extend_from_slice(&buffer[..count]);
        }
        Ok(count)
    }
}

struct Run<'a, R> {
    options: &'a VerifyOptions,
    pool: &'a Pool,
    own: Option<&'a Place>,
    report: R,
    summary: Summary,
}

impl<R: Report> Run<'_, R> {
    fn check(mut self, manifest: &Authentic) -> Result<Summary> {
        let (options, list) = (self.options, manifest.list);
        let stdin = options.stdin.as_ref().map(|name| stdin_entry(list, name.as_ref())).transpose()?;
        let mut paths = recorded_paths(&options.paths)?;
        if let Some(entry) = stdin {
            paths = path::Set::new(paths.iter().cloned().chain([list.path(entry).into_owned()]).collect());
        }
        let may_follow = |path: &[u8]| list.may_follow(path);
        let tree = Tree::new(options.directory.as_deref(), self.pool, &may_follow)?;
        let comparison = Comparison {
            manifest,
            tree: &tree,
            reading: &Reading::new(&manifest.keys.hash, self.pool, &options.resources),
            own: self.own,
            depth: if options.no_content { Depth::Names } else { Depth::Content },
            follow_added: false,
            stdin,
        };
        let (selected, mut added) = self.select(&comparison, &paths);
        self.summary.trees = first_trees(list, &paths);
        self.summary.entries = selected.len() as u64;

        let mut missing = Vec::new();
        let extras = comparison.run(&selected, options.report_ok, |entry, outcome| {
            if matches!(outcome, Outcome::Missing) {
                missing.push(entry);
                return Ok(());
            }
            self.report_outcome(list, entry, &outcome)
        })?;
        self.summary.read = extras.read;
        added.extend(extras.added);

        if options.ignore_missing {
            let files = |entries: &mut dyn Iterator<Item = usize>| {
                entries.filter(|&entry| list.kind(entry).is_file()).count()
            };
            let (files, excused) = (
                files(&mut selected.iter().map(|&entry| entry as usize)),
                files(&mut missing.iter().copied()),
            );
            if excused == files && files > 0 || missing.len() == selected.len() && !missing.is_empty() {
                self.summary.errors.push("nothing was checked: every selected file is missing".into());
            }
            // A path that a new link leads through is not gone. A whole run reports the link.
            let through_links = Tree::new(options.directory.as_deref(), self.pool, &|_| true)?;
            let mut cursor = through_links.cursor();
            missing.retain(|&entry| !paths.is_empty() && cursor.look(&list.path(entry), Follow::No).is_ok());
        }
        if options.ignore_added {
            added.clear();
        }
        self.report_last(&comparison, added, &missing)?;
        self.summary.warnings.extend(tree.warnings());
        Ok(self.summary)
    }

    /// The entries to check, and those of `paths` that are additions.
    fn select<'p>(&mut self, comparison: &Comparison, paths: &'p path::Set) -> (Vec<u32>, Vec<Root<'p>>) {
        let (options, list) = (self.options, comparison.manifest.list);
        let in_shard = |entry: usize| options.shard.is_none_or(|shard| shard.has(&list.path(entry)));
        let mut selection = Selection::new(list, paths, options.directory.is_some());
        let (mut added, mut cursor) = (Vec::new(), comparison.tree.cursor());
        for (path, has_entries) in selection.unrecorded {
            let nothing =
                |why: &dyn std::fmt::Display| format!("{}: nothing was checked: {why}", escape(path));
            match comparison.as_added(&mut cursor, path) {
                Ok(Some((top, root))) if !options.ignore_added && !self.summary.salvaged => {
                    added.extend(in_shard(top).then_some(root))
                }
                Err(fault) => self.summary.errors.push(nothing(&fault)),
                _ if has_entries => {}
                _ => self.summary.errors.push(nothing(&"the manifest has nothing at or under this path")),
            }
        }
        // Of a damaged manifest only tags count, and a stream that an unsealed line names could block.
        let provable =
            |entry: usize| !self.summary.salvaged || matches!(list.kind(entry), Kind::File | Kind::Link);
        selection.entries.retain(|&entry| provable(entry as usize) && in_shard(entry as usize));
        (selection.entries, added)
    }

    fn report_outcome(&mut self, list: &List, entry: usize, outcome: &Outcome) -> Result<()> {
        let (verdict, error) = match outcome {
            Outcome::Metadata(_) if self.options.ignore_metadata || self.summary.salvaged => {
                (Verdict::Ok, None)
            }
            outcome => outcome.verdict(),
        };
        if verdict == Verdict::Ok && !self.options.report_ok {
            self.summary.count_ok(1);
            return Ok(());
        }
        self.summary.report(&mut self.report, Finding { error, ..Finding::new(&list.path(entry), verdict) })
    }

    /// Reports what is missing, moved and added.
    fn report_last(&mut self, comparison: &Comparison, added: Vec<Root>, missing: &[usize]) -> Result<()> {
        let list = comparison.manifest.list;
        // A move takes content to prove, and both of its ends in one run.
        let sought = if self.options.no_content || self.options.shard.is_some() { &[] } else { missing };
        let additions = comparison.additions(added, sought, |_| false)?;
        self.summary.read += additions.read;
        for &entry in missing {
            let to = additions.moved_to(entry);
            let verdict = if to.is_some() { Verdict::Moved } else { Verdict::Missing };
            self.summary.report(
                &mut self.report,
                Finding { moved_to: to.as_deref(), ..Finding::new(&list.path(entry), verdict) },
            )?;
        }
        for (index, _) in additions.are_moved().into_iter().enumerate().filter(|&(_, moved)| !moved) {
            let item = additions.listing.get(index);
            self.summary.report(&mut self.report, Finding::new(&item.path, Verdict::Added))?;
            if let Some(Err(fault)) = item.directory {
                self.summary
                    .errors
                    .push(format!("{}: cannot list what was added: {fault}", escape(&item.path)));
            }
        }
        self.summary.warnings.extend(name_hints(list, missing, &additions.listing));
        Ok(())
    }
}

/// The entry that standard input stands for.
fn stdin_entry(list: &List, name: Option<&PathBuf>) -> Result<usize> {
    let entry = match name {
        Some(name) => list
            .find(&recorded_path(name)?)
            .map_err(|_| Error::usage("the manifest has no entry of this name").about_file(name))?,
        None if list.len() == 1 => 0,
        None => {
            return Err(Error::usage(
                "the manifest has several entries: say with --stdin-name which one standard input is",
            ));
        }
    };
    if !list.kind(entry).is_file() && list.kind(entry) != Kind::Unreadable {
        return Err(Error::usage("standard input can only stand for a file").about(escape(&list.path(entry))));
    }
    Ok(entry)
}
