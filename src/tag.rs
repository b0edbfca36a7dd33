//! Makes a manifest.

use std::ffi::OsString;
use std::io;
use std::path::PathBuf;

use crate::error::{Error, Result};
use crate::escape::escape;
use crate::hash::Algorithm;
use crate::key::{Kdf, Secret, fill_randomly};
use crate::manifest::{Columns, Excludes, Header, Kind, Metadata, Record, Writer, path};
use crate::options::{Resources, recorded_path, recorded_paths};
use crate::pool::Pool;
use crate::progress::Amount;
use crate::read::{Purpose, Reading};
use crate::report::{Finding, Report, Summary, left_out};
use crate::store::{Output, Place};
use crate::sys::{FileType, Follow};
use crate::tree::{Cursor, Fault, Listing, Observed, Observer, Reach, Root, Rules, Tree};

/// What to tag, and how. All but `paths`, `directory` and `resources` is recorded in the manifest.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct TagOptions {
    /// The files and trees, at least one. They are recorded as they are spelled here.
    pub paths: Vec<PathBuf>,
    /// Take `paths` under this directory, absolute ones too.
    pub directory: Option<PathBuf>,
    /// The hash function.
    pub algorithm: Algorithm,
    /// How a passphrase is stretched. By default Argon2id with 64 MiB, 3 passes and 4 lanes.
    pub kdf: Option<Kdf>,
    /// A fixed salt, for a reproducible manifest. By default a new random one.
    pub salt: Option<[u8; 16]>,
    /// What the manifest is for. Verification can demand it.
    pub label: Option<OsString>,
    /// Glob patterns for what to leave out of directories.
    pub excludes: Vec<String>,
    /// Follow symbolic links in directories. Those in `paths` are always followed.
    pub follow_links: bool,
    /// Do not enter directories on other file systems.
    pub one_file_system: bool,
    /// The metadata to record.
    pub metadata: Columns,
    /// Threads, mapping and kernel.
    pub resources: Resources,
    /// Tag standard input too, under this name.
    pub(crate) stdin_name: Option<PathBuf>,
    /// The file that the secret came from, to warn if it is among those tagged.
    pub(crate) secret_file: Option<Place>,
}

/// Tags files and trees, and writes their sealed manifest.
///
/// What cannot be read goes to `report`, and is recorded as an entry that never verifies. An error
/// from `report` ends the run.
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
    make(&output, secret, options, report)?.write(output)
}

/// A sealed manifest that is not written yet.
pub(crate) struct Made {
    text: Vec<u8>,
    summary: Summary,
}

impl Made {
    pub fn write(mut self, output: Output) -> Result<Summary> {
        self.summary.written = output.write(&self.text, self.summary.is_success())?;
        Ok(self.summary)
    }
}

pub(crate) fn make(
    output: &Output,
    secret: &Secret,
    options: &TagOptions,
    mut report: impl Report,
) -> Result<Made> {
    let mut header = options.header(secret)?;
    let excludes = Excludes::new(&header.excludes).map_err(Error::usage)?;
    let named = recorded_paths(&options.paths)?;
    let stdin = options.stdin_name.as_deref().map(recorded_path).transpose()?;
    let pool = Pool::new(options.resources.threads);
    let may_follow = |path: &[u8]| options.follow_links || named.passes_through(path);
    let tree = Tree::new(options.directory.as_deref(), &pool, &may_follow)?;

    let mut summary = Summary::default();
    let mut roots = find_roots(&tree, &named, options.follow_links)?;
    let is_at = |root: &Root, place: &Option<Place>| {
        place.as_ref().is_some_and(|place| tree.cursor().is_at(&root.path, place))
    };
    let secret_is_named = roots.iter().any(|root| is_at(root, &options.secret_file));
    for own in roots.extract_if(.., |root| is_at(root, &output.place)) {
        summary.warnings.push(left_out(&own.path));
    }
    if let Some(name) = &stdin {
        // It may stand for a file in a tree that is being written, as by `tee`, and for nothing else.
        let in_a_tree = path::ancestors(name).any(|above| named.contains(above));
        let hidden =
            tree.cursor().look(name, Follow::No).ok().filter(|_| in_a_tree).map(|seen| seen.stat.file_type);
        if named.contains(name)
            || path::parent(name).is_none()
            || hidden.is_some_and(|hidden| hidden != FileType::File)
        {
            return Err(Error::usage(format_args!("standard input cannot have the name {}", escape(name))));
        }
        summary.warnings.extend(
            hidden.map(|_| format!("standard input is tagged in place of the file {}", escape(name))),
        );
        roots.push(Root { path: name.into(), reach: Reach::NAMED, file_type: Some(FileType::File) });
    }
    if roots.is_empty() {
        return Err(Error::usage("there is nothing to tag"));
    }
    summary.trees = roots.iter().take(Summary::TREES).map(|root| escape(&root.path).into_owned()).collect();

    let keys = header.keys(secret, options.resources.kernel, &pool)?;
    header.key_check = keys.check;
    let mut text = Vec::new();
    let mut writer = Writer::new(&header, &keys, &mut text)?;
    let rules = Rules { header: &header, excludes: &excludes, own: output.place.as_ref() };
    let listing = tree.walk(roots, rules, header.follow_links, |_| false)?;
    options.resources.progress.expect(|| listing.measure(&tree, |_, _| true));

    let reading = Reading::new(&keys.hash, &pool, &options.resources);
    let work = |observer: &mut Observer, index, batch: &mut Batch| {
        let (path, outcome) = observe(observer, &listing, index, stdin.as_deref());
        let record = match outcome {
            Ok(observed) => observed.tagged(&keys, &path),
            Err((followed, cause)) => {
                batch.unreadable.push((path.clone(), cause));
                Record::untagged(Kind::Unreadable, followed, Metadata::default())
            }
        };
        if record.kind.is_file() {
            batch.read += Amount::file(record.size);
        }
        record.write(&path, header.layout(), &mut batch.lines);
        record.kind == Kind::Unreadable
    };
    pool.in_order(
        listing.len(),
        || Observer::new(&tree, &reading),
        work,
        |batch: Batch| {
            summary.read += batch.read;
            for (path, cause) in &batch.unreadable {
                summary.report(&mut report, Finding::unreadable(path, cause))?;
            }
            writer.push(&batch.lines)
        },
    )?;
    summary.seal = Some(writer.finish()?.0);
    summary.entries = listing.len() as u64;
    summary.count_ok(summary.entries - summary.left);
    summary.warnings.extend(tree.warnings());
    if secret_is_named || options.secret_file.as_ref().is_some_and(|place| listing.entered(place.directory)) {
        summary.warnings.push("the key or passphrase file lies in the tagged tree: whoever gets the tree can forge its manifest".into());
    }
    Ok(Made { text, summary })
}

#[derive(Default)]
struct Batch {
    lines: Vec<u8>,
    read: Amount,
    unreadable: Vec<(Vec<u8>, String)>,
}

/// Whether an unreadable path is a link that was followed, and why it is unreadable.
type Unread = (bool, String);

fn observe(
    observer: &mut Observer,
    listing: &Listing,
    index: usize,
    stdin: Option<&[u8]>,
) -> (Vec<u8>, Result<Observed, Unread>) {
    let item = listing.get(index);
    let outcome = if stdin == Some(&item.path) {
        observer.read_stdin(Kind::File, Purpose::Record).map_err(|fault| (false, fault.to_string()))
    } else {
        observer.record(&item).map_err(|cause| {
            let followed =
                observer.cursor.look(&item.path, item.reach.follow).is_ok_and(|seen| seen.followed);
            (followed && !matches!(item.directory, Some(Err(Fault::Loop))), cause)
        })
    };
    (item.path, outcome)
}

impl TagOptions {
    /// All but the key check.
    fn header(&self, secret: &Secret) -> Result<Header> {
        let kdf = match (self.kdf, secret.is_key()) {
            (None | Some(Kdf::Key), true) => Kdf::Key,
            (Some(_), true) => {
                return Err(Error::usage("--kdf and its costs are for a passphrase, and a key was given"));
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

/// Makes sure that every named path exists.
fn find_roots<'a>(tree: &Tree, named: &'a path::Set, keep_dangling: bool) -> Result<Vec<Root<'a>>> {
    let find = |cursor: &mut Cursor, index: usize| Root::named(cursor, &named[index], keep_dangling);
    tree.pool.map(named.len(), || tree.cursor(), find)?.into_iter().collect()
}
