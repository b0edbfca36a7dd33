//! Hands on the bytes of one file, once all of them have verified.

use std::fs::File;
use std::io::{self, Read, Write};
use std::path::Path;
use std::sync::Mutex;

use super::shared::options::options;
use super::shared::{Report, Run, Scope, Session, Summary};
use crate::compare::{Comparer, Finding, Goal};
use crate::error::{Error, Result};
use crate::key::Secret;
use crate::manifest::{Baseline, Entry, Kind};
use crate::read::SharedStream;
use crate::store::{Draft, Input, RunFiles};
use crate::sys::{self, Blocking, FileType};
use crate::tree::{Extras, Fault};

options! {
    /// Which manifest is expected, and where its files are.
    pub struct CatOptions: location, expected, reading {}
}

/// Writes the recorded file at `path` to `out` if all of it verifies, and otherwise writes nothing.
///
/// The bytes come from `source`, or without one from the file itself. They are read once, and no further than
/// one byte past the recorded size, so what is written is what was checked. Beyond 8 MiB, they wait in an unnamed
/// file in the system's temporary directory. Metadata is not compared. **`Ok` only means that the run reached its
/// end**: ask the summary.
///
/// ```
/// use brwsum::{CatOptions, Input, Output, Secret, TagOptions};
///
/// let (secret, mut manifest) = (Secret::key(&[7; 32]), Vec::new());
/// let (output, options) = (Output::writer(&mut manifest), TagOptions::default());
/// let _ = brwsum::tag_stream(output, &secret, &options, "run.sh", &b"make"[..], |_| Ok(()))?;
///
/// for (mut download, passed_on) in [(&b"make"[..], &b"make"[..]), (b"fake", b"")] {
///     let (input, options, mut out) = (Input::reader(&manifest[..]), CatOptions::default(), Vec::new());
///     let summary = brwsum::cat(input, &secret, &options, "run.sh", Some(&mut download), &mut out, |_| Ok(()))?;
///     assert_eq!((summary.is_success(), &out[..]), (!passed_on.is_empty(), passed_on));
/// }
/// # Ok::<(), brwsum::Error>(())
/// ```
pub fn cat(
    manifest: Input,
    secret: &Secret,
    options: &CatOptions,
    path: impl AsRef<Path>,
    source: Option<&mut (dyn Read + Send)>,
    out: &mut dyn Write,
    mut report: impl FnMut(&Finding) -> io::Result<()> + Send,
) -> Result<Summary> {
    let run = Run::new(options.reading());
    let (manifest, mut origin) = run.authenticate(manifest, options.expected().trust(secret))?;
    // A directory only leads to the manifest here, and selects nothing.
    origin.named_directory = None;
    let (baseline, typed) = (Baseline::Authentic(&manifest), path.as_ref());
    let (location, paths) = options.location().resolve(&[typed.into()], baseline, &origin)?;
    let files = RunFiles::of(origin);
    let goal = Goal { seeks_moves: false, ignores_metadata: true, ..Goal::check(Default::default()) };
    let scope = Scope { is_stream_only: source.is_some(), ..Scope::new(location, paths, &files) };
    let named = scope.paths.iter().next().and_then(|path| manifest.list().find(path));
    let entry = named.filter(|entry| entry.kind().is_file() || entry.kind() == Kind::Unreadable);
    let entry =
        entry.ok_or_else(|| Error::usage("the manifest has no file at this path").about_file(typed))?;
    let session = Session::open(&run, baseline, goal, scope)?;

    let (mut summary, mut kept) = (Summary::of(&manifest), Draft::in_temporary_directory());
    let mut compare = |source: Option<&mut (dyn Read + Send)>| {
        let tee = source.map(|source| Mutex::new(Tee { source, copy: &mut kept }));
        compare(&session, entry, tee.as_ref().map(|tee| SharedStream(tee)), &mut summary, &mut report)
    };
    if source.is_some() {
        compare(source)?;
    } else {
        match open(&session, entry) {
            Ok(file) => compare(Some(&mut Blocking(&file)))?,
            Err(fault) => {
                compare(None)?;
                summary.errors.extend(summary.is_success().then(|| format!("{}: {fault}", entry.path())));
            }
        }
    }
    if summary.is_success() {
        kept.copy_to(out).and_then(|()| out.flush()).map_err(Error::cannot_write)?;
    }
    Ok(summary)
}

fn open(session: &Session, entry: Entry) -> Result<File, Fault> {
    let file = session.tree.cursor().open_following(&entry.path(), entry.is_followed().into())?;
    if sys::stat_file(&file)?.file_type == FileType::File { Ok(file) } else { Err(Fault::Swapped) }
}

/// Without a `stream`, this only gives the verdict on a file that does not open.
fn compare(
    session: &Session,

    entry: Entry,
    stream: Option<SharedStream>,
    summary: &mut Summary,
    report: Report,
) -> Result<()> {
    let (path, goal) = (entry.path(), Goal { reads_content: stream.is_some(), ..session.goal });
    let plan = session.plan(Extras { stream: stream.map(|stream| (&*path, stream)), ..Extras::default() })?;
    let comparer = Comparer { goal, ..session.comparer(&plan) };
    let comparison =
        comparer.compare(&[entry.index], Vec::new(), |finding| summary.report(report, finding))?;
    summary.entries = 1;
    session.conclude_check(&comparison, summary, report)
}

/// Keeps a `copy` of all that is read.
struct Tee<'a> {
    source: &'a mut (dyn Read + Send),
    copy: &'a mut Draft,
}

impl Read for Tee<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.source.read(buffer)?;
        let not_kept = |error| io::Error::other(Error::io("cannot keep it in a scratch file", error));
        self.copy.write_all(&buffer[..count]).map(|()| count).map_err(not_kept)
    }
}
