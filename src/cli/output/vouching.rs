//! What a run with `--against` adds to its summary.

use std::path::Path;

use brwsum::{SumKind, Summary, UsedList, escape};
use indicatif::HumanCount;
use serde_json::{Value, json};

use super::Report;
use crate::cli::text::{counted, first_few, only_if, shown};

/// How many unvouched paths are named in words.
const PATHS_SHOWN: usize = 10;

pub fn to_json(outcome: &Summary) -> Value {
    let Some(vouching) = outcome.vouching() else { return Value::Null };
    let list = |list: &UsedList| json!({ "path": shown(&list.path), "base": shown(&list.base), "hashes": hashes(list) });
    json!({
        "vouched": vouching.vouched,
        "unvouched": vouching.unvouched,
        "unvouched_paths": vouching.unvouched_paths.iter().map(|path| escape(path)).collect::<Value>(),
        "passed_over": vouching.passed_over,
        "lists": vouching.lists.iter().map(list).collect::<Value>(),
    })
}

fn hashes(list: &UsedList) -> Vec<String> {
    let manifest = list.is_manifest.then(|| "manifest".into());
    list.hashes.iter().map(SumKind::to_string).chain(manifest).collect()
}

/// Says how each list was read.
pub fn summarize_lists(outcome: &Summary, report: &Report) {
    for list in outcome.vouching().iter().flat_map(|vouching| &vouching.lists) {
        let base = match &list.base {
            base if base == Path::new(".") => "the working directory".into(),
            base => shown(base),
        };
        report.summarize(format_args!(
            "against {}: {}, with paths from {base}",
            shown(&list.path),
            hashes(list).join(", ")
        ));
    }
}

/// Also names the files that no list vouches for.
pub fn summarize(outcome: &Summary, report: &Report) {
    summarize_lists(outcome, report);
    let Some(all) = outcome.vouching().map(|it| &it.unvouched_paths).filter(|all| !all.is_empty()) else {
        return;
    };
    let paths = first_few(all.iter().map(|path| escape(path)), all.len() as u64, PATHS_SHOWN);
    report.summarize(format_args!("no list vouches for {paths}"));
}

/// Such as "; 3 files vouched for, 1 unvouched".
pub fn describe(outcome: &Summary) -> String {
    let Some(vouching) = outcome.vouching() else { return String::new() };
    let (vouched, unvouched) = (counted(vouching.vouched, "file", "files"), HumanCount(vouching.unvouched));
    let paths = counted(vouching.passed_over, "listed path", "listed paths");
    let passed_over = only_if(vouching.passed_over > 0, format_args!(", {paths} passed over"));
    format!("; {vouched} vouched for, {unvouched} unvouched{passed_over}")
}
