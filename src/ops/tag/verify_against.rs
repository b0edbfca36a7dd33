//! Checks files against other tools' lists: the walk and the read of `tag`, with no manifest.

use std::io;
use std::path::PathBuf;

use super::TagOptions;
use super::record::Recorder;
use crate::compare::{Finding, Verdict};
use crate::error::{Error, Result};
use crate::key::Secret;
use crate::manifest::{Authentic, Baseline, Excludes};
use crate::ops::shared::against::{self, Judgement, ListSet, Required};
use crate::ops::shared::options::{Location, options};
use crate::ops::shared::{GivenPatterns, Report, Run, Scope, Session, SumLists, Summary};
use crate::store::{Origin, RunFiles};
use crate::tree::{Extras, Policy, recorded_paths};

options! {
    /// What to check against lists, and how.
    pub struct VerifyAgainstOptions: lists, reading, tolerance {
        /// Check what is at or under these paths, where a file that no list has is added. Without any, check
        /// every listed path.
        pub paths: Vec<PathBuf>,
        /// Look for the files in this directory, those with absolute paths too.
        pub directory: Option<PathBuf>,
    }
}

/// Checks files against other tools' lists of checksums, with no manifest and no secret.
///
/// Nothing authenticates the lists, so even a success is not [authentic](Summary::is_authentic).
pub fn verify_against(
    options: &VerifyAgainstOptions,
    mut report: impl FnMut(&Finding) -> io::Result<()> + Send,
) -> Result<Summary> {
    run(options, &mut report)
}

fn run(options: &VerifyAgainstOptions, report: Report) -> Result<Summary> {
    if options.against.is_empty() {
        return Err(Error::usage("no list was given"));
    }
    let (run, takes_all) = (Run::new(options.reading()), options.paths.is_empty());
    let lists = options.lists().read(None, &run, None)?;
    let paths = match takes_all {
        true => against::existing_paths(&lists, options.directory.as_deref(), &run.pool)?,
        false => recorded_paths(&options.paths)?,
    };
    // A reader needs a manifest to make tags for. These are thrown away.
    let no_secret = Secret::key(&[0; 32]);
    let manifest =
        &Authentic::empty(TagOptions::default().header(&no_secret)?, &no_secret, run.kernel(), &run.pool)?;
    let files = RunFiles::of(Origin::stream("no manifest", None));
    let location = Location { directory: options.directory.clone(), map: Vec::new() };
    let goal = options.tolerance().goal(Default::default());
    let session =
        &Session::open(&run, Baseline::Authentic(manifest), goal, Scope::new(location, paths, &files))?;

    let (tree, mut summary) = (&session.tree, Summary::default());
    let patterns = GivenPatterns { typed: &options.excludes, files: &options.exclude_files };
    summary.excused = patterns.gather(|| tree.top_directories())?.all;
    (summary.directory, summary.is_of_lists) = (session.real_directory(), true);
    let mut roots = session.new_roots(&session.select().unrecorded, &mut summary)?;
    if takes_all {
        // A list must not make us wait for a pipe, read a device, or walk a disk.
        let shallow = !lists.iter().any(ListSet::is_bag);
        roots.iter_mut().for_each(|root| root.policy = Policy { named: false, shallow, ..root.policy });
    } else {
        summary.set_trees(roots.iter().map(|root| &root.path));
    }
    let listing = &tree.walk(roots)?;
    let required = match () {
        () if options.ignore_missing => Required::Nothing,
        () if takes_all => Required::All,
        () => Required::UnderPaths,
    };
    let (claims, mut tally) = against::match_paths(lists, session, listing, None, required)?;

    let plan = &session.plan(Extras { expected: Some(&claims), ..Extras::default() })?;
    let recorder = Recorder { session, plan, manifest, listing, claims: Some(&claims) };
    let no_sums = &mut SumLists::open(&[], None)?;
    recorder.read_all(&mut |_| Ok(()), no_sums, Some(&mut tally), &mut summary, report)?;

    for item in listing.items() {
        let mut not_checked =
            |problem| summary.errors.push(format!("{}: nothing was checked: {problem}", item.path));
        match tally.judgement(item.index) {
            Judgement::Link => not_checked("it is a link that leads out of the paths; name it as one"),
            Judgement::Unlisted if !takes_all && item.policy.named => not_checked("no list has this file"),
            Judgement::Unlisted if !takes_all && !tally.is_a_list(item.index) => {
                _ = tally.added.insert(item.path)
            }
            Judgement::Unlisted => _ = tally.note_judgement(item.index, Judgement::Irrelevant),
            Judgement::Vouched if options.report_ok => {
                summary.report(report, Finding::new(&item.path, Verdict::Ok))?
            }
            Judgement::Vouched => summary.count_intact(1),
            _ => {}
        }
    }
    for link in &tally.not_entered {
        summary.errors.push(format!("{link}: the listed paths behind this link were not checked"));
    }
    let excused = Excludes::of_recorded(&summary.excused);
    tally.added.retain(|path| !options.ignore_added && !excused.covers_file(path));
    tally.conclude(listing, &mut summary, report)?;
    summary.entries = summary.count(Verdict::Ok) + summary.differences() - summary.count(Verdict::Added);
    if summary.entries == 0 {
        summary.errors.push("nothing was checked: every listed file is missing".into());
    }
    summary.warnings.extend(session.warnings());
    Ok(summary)
}
