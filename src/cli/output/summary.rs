//! The phrases that the closing summaries of several commands share.

use std::path::Path;

use brwsum::{Protection, Summary, Verdict};
use indicatif::{HumanBytes, HumanCount};

use super::json::verdict_name;
use crate::cli::text::{amount, counted, only_if, shown};

/// How many of a run's trees are named.
const TREES_SHOWN: usize = 3;

/// Such as "5% parity in m.parity protects 7 files (2 MiB), and not 1 file (9 B)".
pub fn protection(Protection { directory, share, protected, unprotected, .. }: &Protection) -> String {
    let others = only_if(unprotected.files > 0, format_args!(", and not {}", amount(*unprotected)));
    format!("{share} parity in {} protects {}{others}", shown(directory), amount(*protected))
}

/// Such as "a, b, c and more under backup".
pub fn trees(summary: &Summary, directory: Option<&Path>) -> String {
    let found = summary.directory().filter(|_| summary.has_dot_brwsum());
    if let Some(top) = found.filter(|_| summary.trees() == ["."]) {
        return shown(top);
    }
    let directory = found.or(directory);
    let (named, others) = summary.trees().split_at(summary.trees().len().min(TREES_SHOWN));
    let more = only_if(!others.is_empty(), " and more");
    let under = directory.map(|directory| format!(" under {}", shown(directory))).unwrap_or_default();
    format!("{}{more}{under}", named.join(", "))
}

/// Such as "9 entries (serial 3, 2 links lead out of the trees)".
pub fn entries(summary: &Summary) -> String {
    let note = |count, one, many, rest| (count > 0).then(|| format!("{} {rest}", counted(count, one, many)));
    let notes = [
        summary.serial().map(|serial| format!("serial {serial}")),
        note(summary.links_out().unwrap_or(0), "link leads", "links lead", "out of the trees"),
        note(summary.other_forms(), "name", "names", "in another Unicode form"),
    ];
    let (entries, notes) =
        (counted(summary.entries(), "entry", "entries"), Vec::from_iter(notes.into_iter().flatten()));
    if notes.is_empty() { entries } else { format!("{entries} ({})", notes.join(", ")) }
}

pub fn read(summary: &Summary) -> String {
    format!("{} read in {}", HumanBytes(summary.read().bytes), counted(summary.read().files, "file", "files"))
}

/// Such as "photos: 9 entries, 2 MiB read in 7 files".
pub fn work(summary: &Summary, directory: Option<&Path>) -> String {
    format!("{}: {}, {}", trees(summary, directory), entries(summary), read(summary))
}

/// Such as "photos: 9 entries, 2 MiB read in 7 files: OK".
pub fn work_and_verdict(summary: &Summary, directory: Option<&Path>) -> String {
    format!("{}: {}", work(summary, directory), verdict(summary))
}

/// Such as "; wrote m", if a manifest was written to a file.
pub fn wrote(summary: &Summary) -> String {
    summary.written().map(|file| format!("; wrote {}", shown(file))).unwrap_or_default()
}

/// Such as "1 changed, 2 added", or `None` if nothing differs.
pub fn differences(summary: &Summary) -> Option<String> {
    list_counts(|verdict| summary.count(verdict))
}

/// The same from the `count` of each verdict.
pub fn list_counts(count: impl Fn(Verdict) -> u64) -> Option<String> {
    let found = Verdict::all().filter(|&verdict| verdict != Verdict::Ok && count(verdict) > 0);
    let describe = |verdict| format!("{} {}", HumanCount(count(verdict)), verdict_name(verdict));
    let list: Vec<_> = found.map(describe).collect();
    (!list.is_empty()).then(|| list.join(", "))
}

/// How a check ended, such as "OK" or "FAILED, 1 changed".
pub fn verdict(summary: &Summary) -> String {
    match differences(summary) {
        _ if summary.is_success() => "OK".to_owned(),
        list if summary.status() != 3 => format!("FAILED, {}", list.unwrap_or("not all was checked".into())),
        list => {
            let others = list.map(|list| format!(", {list}")).unwrap_or_default();
            format!("FAILED, the manifest is not authentic; {} OK{others}", summary.count(Verdict::Ok))
        }
    }
}
