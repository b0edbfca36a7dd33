//! Compares two manifests, without their files.

use std::collections::HashMap;
use std::io;

use super::shared::options::{Expected, Reading, options};
use super::shared::{GivenPatterns, Report, Run, Summary};
use crate::compare::{Finding, Goal, ListComparer, Verdict};
use crate::error::{Error, Hint, Result};
use crate::key::Secret;
use crate::manifest::{Authentic, Entry, Excludes, Header, pattern_list};
use crate::run::Resources;
use crate::store::Input;
use crate::sys;
use crate::text::{escape, shown};
use crate::tree::composed;
use crate::warning::Warning;

options! {
    /// How to compare two manifests. The default compares everything.
    pub struct DiffOptions: mtimes, tolerance {
        /// Threads, kernel and cancellation.
        pub resources: Resources,
    }
}

/// Authenticates two manifests, and reports what a [`verify`](crate::verify) of `old` would find in the
/// tree that `new` describes. A file that has moved is missing and added.
///
/// Contents can be compared only if `new` was [made like](crate::TagOptions::make_like) `old`, or is an
/// update of it. Whatever cannot be compared is among the summary's errors, so it is never a success.
///
/// ```
/// use brwsum::{DiffOptions, Input, Output, Secret, TagOptions};
///
/// let (secret, mut options) = (Secret::key(&[7; 32]), TagOptions::default());
/// let (mut old, mut new) = (Vec::new(), Vec::new());
/// let _ = brwsum::tag_stream(Output::writer(&mut old), &secret, &options, "app", &b"1.0"[..], |_| Ok(()))?;
/// options.make_like(Input::reader(&old[..]), &secret)?;
/// let _ = brwsum::tag_stream(Output::writer(&mut new), &secret, &options, "app", &b"1.1"[..], |_| Ok(()))?;
///
/// let (old, new, mut lines) = (Input::reader(&old[..]), Input::reader(&new[..]), Vec::new());
/// let summary = brwsum::diff(old, new, &secret, &DiffOptions::default(), |finding| {
///     lines.push(finding.to_string());
///     Ok(())
/// })?;
/// assert_eq!(summary.status(), 1);
/// assert_eq!(lines, ["app: CHANGED"]);
/// # Ok::<(), brwsum::Error>(())
/// ```
pub fn diff(
    old: Input,
    new: Input,
    secret: &Secret,
    options: &DiffOptions,
    mut report: impl FnMut(&Finding) -> io::Result<()> + Send,
) -> Result<Summary> {
    run(old, new, secret, options, &mut report)
}

fn run(old: Input, new: Input, secret: &Secret, options: &DiffOptions, report: Report) -> Result<Summary> {
    let run = Run::new(Reading { resources: options.resources.clone(), no_cache: false });
    let open = |input: Input| match input.origin.top_above_named().zip(input.origin.named_directory.as_ref())
    {
        // Two parts of one tree have the same manifest, and would pass for equal.
        Some((top, named)) => {
            let message = format!("only whole manifests are compared, and this is a part of {}", shown(top));
            Err(Error::usage(message).about_file(named))
        }
        None => run.authenticate(input, Expected::default().trust(secret)),
    };
    let ((old, _), (new, _)) = (open(old)?, open(new)?);
    // The trees are looked for only to tell whether a file of patterns lies in one.
    let identify = |top: Entry| {
        let id = sys::identity(&sys::path_from(top.path().as_bytes())?)?;
        Some((top.path(), id))
    };
    let given = GivenPatterns { typed: &options.excludes, files: &options.exclude_files };
    let patterns = given.gather(|| new.list().tops().filter_map(identify).collect())?.all;
    let excused = Excludes::of_recorded(&patterns);
    let tag_obstacle = why_tags_are_unrelated(&old, &new);
    let comparer = ListComparer {
        old: old.list(),
        new: new.list(),
        follows_links: new.header().follow_links,
        compares_attributes: tag_obstacle.is_none()
            && old.header().binds_attributes() == new.header().binds_attributes(),
        goal: Goal {
            reads_content: tag_obstacle.is_none(),
            ..options.tolerance().goal(options.mtime_window)
        },
        excused: &excused,
        pool: &run.pool,
        in_place_of: None,
    };

    let mut summary = Summary::of(&old);
    summary.new_signer = new.signer().cloned();
    summary.key_positions.push(new.tagger().key_position);
    // Missing paths are reported before added ones.
    let (mut missing, mut respelled) = (HashMap::new(), None);
    let comparison = comparer.compare(|finding| {
        match (finding.verdict, composed(finding.path)) {
            (Verdict::Missing, Some(path)) => {
                drop(missing.insert(path.into_owned(), escape(finding.path).to_string()))
            }
            (Verdict::Added, Some(path)) if respelled.is_none() => {
                respelled =
                    missing.get(&*path).map(|old| Warning::forms_not_compared(old, escape(finding.path)));
            }
            _ => {}
        }
        summary.report(report, finding)
    })?;
    summary.warnings.extend(respelled);
    (summary.entries, summary.uncompared) = (old.list().len() as u64, comparison.uncompared);
    summary.set_trees(old.list().tops().map(|top| top.path()));
    summary.count_intact(comparison.intact);
    summary.hint_at_coarse_mtimes(&comparison);
    summary.warnings.extend(excused.warnings());

    summary
        .errors
        .extend(tag_obstacle.map(|why| format!("contents could not be compared: the manifests have {why}")));
    summary.errors.extend(options.blind_spots(old.header(), new.header(), &patterns));
    summary.excused = patterns;
    if !summary.errors.is_empty() {
        summary.hints.push(Hint::TagLike);
    }
    if tag_obstacle.is_none() && comparison.uncompared > 0 {
        let why = "a file has taken the place of a pipe or device, and their tags differ in any case";
        summary.errors.push(format!("some contents could not be compared: {why}"));
    }
    if comparison.excused_everything {
        summary.errors.push("nothing was compared: every file is missing".into());
    }
    Ok(summary)
}

/// What keeps equal files from having equal tags, if anything does.
fn why_tags_are_unrelated(old: &Authentic, new: &Authentic) -> Option<&'static str> {
    let (a, b) = (old.header(), new.header());
    if old.tagger().is_same_as(new.tagger()) {
        None
    } else if a.algorithm != b.algorithm {
        Some("different algorithms")
    } else if a.salt != b.salt {
        Some("different salts")
    } else if a.kdf != b.kdf {
        Some("different KDFs")
    } else {
        Some("different keys")
    }
}

impl DiffOptions {
    /// The differences that could hide in what one manifest records and the other does not.
    fn blind_spots(&self, old: &Header, new: &Header, excused: &[String]) -> Vec<String> {
        let sides = [
            ("old", old, new, "removed", self.ignore_missing, &[][..]),
            ("new", new, old, "added", self.ignore_added, excused),
        ];
        let mut errors = Vec::new();
        if old.columns.has_attributes()
            && new.columns.has_attributes()
            && old.binds_attributes() != new.binds_attributes()
            && !self.ignore_metadata
        {
            errors.push("attributes could not be compared: formats 2 and 3 tag them differently".into());
        }
        for (side, this, other, hidden, is_ignored, excused) in sides {
            let (mut columns, shared) = (this.column_names(), other.column_names());
            columns.retain(|column| !shared.contains(column) && *column != "written");
            if !columns.is_empty() && !self.ignore_metadata {
                let columns = columns.join(", ");
                errors.push(format!(
                    "some metadata could not be compared: only the {side} manifest records {columns}"
                ));
            }
            let patterns = this.patterns();
            if let Some(pattern) =
                pattern_list::excluding_more(&patterns, &[&other.patterns(), excused]).filter(|_| !is_ignored)
            {
                let pattern = escape(pattern.as_bytes());
                errors.push(format!(
                    "some paths may have been {hidden} unseen: only the {side} manifest excludes `{pattern}`"
                ));
            }
        }
        errors
    }
}
