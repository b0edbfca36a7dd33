//! Joins parts into one manifest, in one pass and little memory.

mod parts;
mod replaced;

use std::io;

use parts::Parts;
use replaced::Replaced;

use super::shared::options::options;
use super::shared::{Report, Summary};
use crate::compare::{Finding, Verdict};
use crate::error::{Error, ErrorKind, Result};
use crate::key::Secret;
use crate::manifest::{Entry, Kind, Writer};
use crate::run::{Pool, Resources};
use crate::store::{Input, Output, RunFiles};
use crate::warning::Warning;

/// The most unreadable entries that are reported by name. They stay in memory until all seals are checked.
const MAX_NAMED: usize = 1000;

options! {
    /// How to merge.
    pub struct MergeOptions: inputs {
        /// Threads, and a way to cancel.
        pub resources: Resources,
    }
}

/// Joins the parts from [`TagOptions::shard`](crate::TagOptions::shard), in any order, into the very manifest
/// that one run would have written.
///
/// Nothing is written unless each part is authentic, is there once, and saw the same trees as the others.
/// Until then the text is in a scratch file: beside the output's file, or else in [`std::env::temp_dir`].
///
/// Unreadable entries count as in [`tag`](crate::tag). The first thousand go to `report`.
///
/// ```
/// use brwsum::{Input, MergeOptions, Output, Secret, TagOptions};
///
/// # let scratch = tempfile::tempdir()?;
/// # std::fs::write(scratch.path().join("a.jpg"), "a picture")?;
/// let secret = Secret::key(&[7; 32]);
/// let mut options = TagOptions::default();
/// options.paths.push(".".into());
/// # options.directory = Some(scratch.path().into());
/// options.salt = Some([1; 16]);
/// let mut tag = |shard: Option<&str>| {
///     let mut text = Vec::new();
///     options.shard = shard.map(str::parse).transpose()?;
///     let summary = brwsum::tag(Output::writer(&mut text), &secret, &options, |_| Ok(()))?;
///     assert!(summary.is_success());
///     Ok::<_, brwsum::Error>(text)
/// };
/// let (first, second, whole) = (tag(Some("1/2"))?, tag(Some("2/2"))?, tag(None)?);
///
/// let (parts, mut merged) = (vec![Input::reader(&first[..]), Input::reader(&second[..])], Vec::new());
/// let summary = brwsum::merge(parts, Output::writer(&mut merged), &secret, &MergeOptions::default(), |_| Ok(()))?;
/// assert!(summary.is_success());
/// assert_eq!(merged, whole);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn merge(
    parts: Vec<Input>,
    output: Output,
    secret: &Secret,
    options: &MergeOptions,
    mut report: impl FnMut(&Finding) -> io::Result<()> + Send,
) -> Result<Summary> {
    run(parts, output, secret, options, &mut report)
}

fn run(
    parts: Vec<Input>,
    output: Output,
    secret: &Secret,
    options: &MergeOptions,
    report: Report,
) -> Result<Summary> {
    if output.journal.is_some() {
        return Err(Error::usage("a merge cannot be resumed"));
    }
    let inputs = parts.iter().map(|part| ("a part", part.origin.clone()));
    RunFiles::new(output.origin.clone(), inputs.chain(options.inputs().files()), [])?;
    let pool = Pool::new(&options.resources);
    let (mut parts, whole) = Parts::open(parts, secret, &pool)?;
    let mut replaced =
        output.existing_file().map(|file| Replaced::new(file, &whole, &pool, &options.resources));
    let (scratch, mut summary) = (output.scratch_file()?, Summary::default());
    let (mut unreadable, mut named) = (0, Vec::new());
    let mut writer = Writer::new(&whole, scratch.file())?;
    let copy = |entry: Entry| {
        replaced.iter_mut().try_for_each(|replaced| replaced.refuse_if_recorded_by(entry))?;
        summary.entries += 1;
        if entry.kind() == Kind::Unreadable {
            unreadable += 1;
            named.extend((named.len() < MAX_NAMED).then(|| entry.path()));
        }
        writer.copy(entry).map_err(|error| scratch.name_in(error))
    };
    match parts.check_set().and_then(|()| parts.interleave(copy)) {
        // What looks like a mistake may be damage, which only the seals can tell.
        Err(error) if error.kind() == ErrorKind::Usage => return parts.authenticate_rest().and(Err(error)),
        outcome => outcome?,
    }
    let (found, total) = (summary.entries, parts.total());
    if found != total {
        let problem = format_args!("the parts have {found} entries, and say that they have {total}");
        return Err(Error::damaged(problem));
    }
    let seal = writer.finish().map_err(|error| scratch.name_in(error))?;
    summary.count_intact(found - unreadable);
    for path in &named {
        let error = Some("it could not be read when its part was tagged");
        summary.report(report, Finding { error, ..Finding::new(path, Verdict::Unreadable) })?;
    }
    if let unnamed @ 1.. = unreadable - named.len() as u64 {
        summary.count_unreadable(unnamed);
        summary.warnings.push(Warning::more_unreadable(unreadable, MAX_NAMED));
    }
    (summary.seal, summary.label) = (Some(seal.0), whole.header().label.clone());
    (summary.serial, summary.signer) = (whole.header().serial, whole.signer().cloned());
    summary.key_positions.push(whole.tagger().key_position);
    summary.written =
        output.write_with(&|out| scratch.copy_to(out), summary.is_success(), &mut summary.warnings)?;
    Ok(summary)
}
