//! The closing words of a run.

use std::path::Path;

use indicatif::{HumanBytes, HumanCount};
use serde_json::{Value, json};

use super::console::{Console, json_name};
use crate::escape::{hex, shown};
use crate::report::{Summary, Verdict};
use crate::update::UpdateOptions;
use crate::verify::VerifyOptions;

/// Prints the warnings and errors.
pub(super) fn remarks(summary: &Summary, console: &Console) {
    summary.warnings().iter().for_each(|warning| console.warn(warning));
    summary.errors().iter().for_each(|error| console.error(error));
}

pub(super) fn of_tag(summary: &Summary, directory: Option<&Path>) -> String {
    let unreadable = differences(summary).map(|list| format!("; {list}")).unwrap_or_default();
    let file = summary.written.as_ref().map(|file| format!("; wrote {}", shown(file))).unwrap_or_default();
    format!("tagged {}: {}, {}{unreadable}{file}", trees(summary, directory), entries(summary), read(summary))
}

pub(super) fn of_verify(summary: &Summary, options: &VerifyOptions) -> String {
    let shard = options.shard.map(|shard| format!(", shard {shard}")).unwrap_or_default();
    let read = if options.no_content { "no content was read".into() } else { read(summary) };
    let ignored = [
        (options.ignore_missing, "missing"),
        (options.ignore_added, "added"),
        (options.ignore_metadata, "metadata"),
    ];
    let ignored: Vec<_> = ignored.into_iter().filter_map(|(is, name)| is.then_some(name)).collect();
    let ignoring =
        if ignored.is_empty() { String::new() } else { format!(" (ignoring {})", ignored.join(", ")) };
    let verdict = match (summary.status(), differences(summary)) {
        (0, _) => "OK".to_owned(),
        (3, list) => format!(
            "FAILED, the manifest is not authentic; {} OK{}",
            summary.count(Verdict::Ok),
            list.map(|list| format!(", {list}")).unwrap_or_default()
        ),
        (_, list) => format!("FAILED, {}", list.unwrap_or("not all was checked".into())),
    };
    format!(
        "checked {}{shard}: {}, {read}: {verdict}{ignoring}",
        trees(summary, options.directory.as_deref()),
        entries(summary)
    )
}

pub(super) fn of_update(summary: &Summary, options: &UpdateOptions) -> String {
    let found = differences(summary)
        .map_or("no differences".into(), |list| format!("{list}; {} not accepted", HumanCount(summary.left)));
    let written = match &summary.written {
        Some(file) => format!("wrote {} with {}", shown(file), entries(summary)),
        None if options.dry_run => "dry run, nothing was written".into(),
        None => "the manifest stays as it is".into(),
    };
    let unread = if options.accept.changed { "" } else { ", no recorded content was read" };
    format!(
        "compared {}: {}{unread}: {found}; {written}",
        trees(summary, options.directory.as_deref()),
        read(summary)
    )
}

/// `content` is whether recorded files were read.
pub(super) fn to_json(summary: &Summary, content: bool) -> Value {
    let mut object: Value =
        Verdict::ALL.into_iter().map(|verdict| (json_name(verdict), summary.count(verdict))).collect();
    object["files_read"] = summary.read.files.into();
    object["bytes_read"] = summary.read.bytes.into();
    object["content"] = content.into();
    object["authentic"] = (!summary.salvaged).into();
    object["seal"] = summary.seal().map(|seal| hex(&seal)).into();
    object["exit_status"] = summary.status().into();
    json!({ "summary": object })
}

fn trees(summary: &Summary, directory: Option<&Path>) -> String {
    let shown_trees = summary.trees.len().min(Summary::TREES - 1);
    let more = if summary.trees.len() > shown_trees { " and more" } else { "" };
    let under = directory.map(|directory| format!(" under {}", shown(directory))).unwrap_or_default();
    format!("{}{more}{under}", summary.trees[..shown_trees].join(", "))
}

fn entries(summary: &Summary) -> String {
    counted(summary.entries, "entry", "entries")
}

fn read(summary: &Summary) -> String {
    format!("{} read in {}", HumanBytes(summary.read.bytes), counted(summary.read.files, "file", "files"))
}

fn counted(count: u64, one: &str, many: &str) -> String {
    format!("{} {}", HumanCount(count), if count == 1 { one } else { many })
}

fn differences(summary: &Summary) -> Option<String> {
    let found =
        Verdict::ALL.into_iter().filter(|&verdict| verdict != Verdict::Ok && summary.count(verdict) > 0);
    let list: Vec<_> = found
        .map(|verdict| format!("{} {}", HumanCount(summary.count(verdict)), json_name(verdict)))
        .collect();
    (!list.is_empty()).then(|| list.join(", "))
}
