//! The parts that the closing summaries of several commands share.

use std::path::Path;

use base16ct::lower::encode_string as hex;
use brwsum::{Summary, Verdict};
use indicatif::{HumanBytes, HumanCount};
use serde_json::{Value, json};

use super::console::Console;
use super::failure::{Failure, Result, advice, shown};
use super::results::{Results, json_name};

/// How many of a run's trees are named.
const TREES_SHOWN: usize = 3;

/// Prints the JSON summary if there is one, then the warnings, errors and hints.
pub(super) fn finish(
    summary: &Summary,
    mut results: Results,
    json: Option<Value>,
    console: &Console,
) -> Result<()> {
    if let Some(json) = json {
        results.line(json!({ "summary": json })).map_err(Failure::cannot_write)?;
    }
    results.finish()?;
    print_remarks(summary, console);
    Ok(())
}

pub(super) fn print_remarks(summary: &Summary, console: &Console) {
    summary.warnings().iter().for_each(|warning| console.warn(warning));
    summary.errors().iter().for_each(|error| console.error(error));
    summary.hints().iter().filter_map(advice).for_each(|advice| console.note(advice));
}

/// `content` is whether recorded files were read.
pub(super) fn to_json(summary: &Summary, content: bool) -> Value {
    // Only an update excludes anything, and adds that count itself.
    let verdicts = Verdict::all().filter(|&verdict| verdict != Verdict::Excluded);
    let mut object: Value = verdicts.map(|verdict| (json_name(verdict), summary.count(verdict))).collect();
    object["files_read"] = summary.read().files.into();
    object["bytes_read"] = summary.read().bytes.into();
    object["content"] = content.into();
    object["authentic"] = summary.is_authentic().into();
    object["seal"] = summary.seal().map(|seal| hex(&seal)).into();
    object["exit_status"] = summary.status().into();
    object
}

/// Such as "a, b, c and more under backup".
pub(super) fn trees(summary: &Summary, directory: Option<&Path>) -> String {
    let (named, others) = summary.trees().split_at(summary.trees().len().min(TREES_SHOWN));
    let more = if others.is_empty() { "" } else { " and more" };
    let under = directory.map(|directory| format!(" under {}", shown(directory))).unwrap_or_default();
    format!("{}{more}{under}", named.join(", "))
}

pub(super) fn entries(summary: &Summary) -> String {
    counted(summary.entries(), "entry", "entries")
}

pub(super) fn read(summary: &Summary) -> String {
    format!("{} read in {}", HumanBytes(summary.read().bytes), counted(summary.read().files, "file", "files"))
}

pub(super) fn counted(count: u64, one: &str, many: &str) -> String {
    format!("{} {}", HumanCount(count), if count == 1 { one } else { many })
}

/// Such as "1 changed, 2 added", or `None` if nothing differs.
pub(super) fn differences(summary: &Summary) -> Option<String> {
    let found = Verdict::all().filter(|&verdict| verdict != Verdict::Ok && summary.count(verdict) > 0);
    let describe = |verdict| format!("{} {}", HumanCount(summary.count(verdict)), json_name(verdict));
    let list: Vec<_> = found.map(describe).collect();
    (!list.is_empty()).then(|| list.join(", "))
}

/// How a check ended, such as "OK" or "FAILED, 1 changed".
pub(super) fn verdict(summary: &Summary) -> String {
    match differences(summary) {
        _ if summary.is_success() => "OK".to_owned(),
        list if summary.is_authentic() => format!("FAILED, {}", list.unwrap_or("not all was checked".into())),
        list => {
            let others = list.map(|list| format!(", {list}")).unwrap_or_default();
            format!("FAILED, the manifest is not authentic; {} OK{others}", summary.count(Verdict::Ok))
        }
    }
}
