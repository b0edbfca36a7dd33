//! What `tag` and `init` print at the end.

use std::path::Path;

use brwsum::{SumKind, Summary, TagOptions, UsedList, Vouching};
use indicatif::HumanCount;
use serde_json::{Value, json};

use crate::cli::failure::Result;
use crate::cli::output::{Report, summary};
use crate::cli::text::{counted, only_if, shown};

/// Returns the exit status.
pub fn conclude(outcome: &Summary, options: &TagOptions, mut report: Report) -> Result<u8> {
    let own = json!({ "files_resumed": outcome.resumed().files, "written": outcome.written().is_some() });
    let vouching = outcome.vouching().map(vouching_to_json).unwrap_or_default();
    report.finish(outcome, &[summary::to_json(outcome, true), own, vouching])?;
    report.note_if_incomplete(outcome);
    for list in outcome.vouching().iter().flat_map(|vouching| &vouching.lists) {
        report.summarize(describe_list(list));
    }
    report.summarize(describe(outcome, options));
    Ok(outcome.status())
}

fn vouching_to_json(vouching: &Vouching) -> Value {
    let list = |list: &UsedList| json!({ "path": shown(&list.path), "base": shown(&list.base), "hashes": hashes(list) });
    json!({
        "vouched": vouching.vouched,
        "unvouched": vouching.unvouched,
        "passed_over": vouching.passed_over,
        "lists": vouching.lists.iter().map(list).collect::<Value>(),
    })
}

fn hashes(list: &UsedList) -> Vec<String> {
    list.hashes.iter().map(SumKind::to_string).collect()
}

fn describe_list(list: &UsedList) -> String {
    let base = match &list.base {
        base if base == Path::new(".") => "the working directory".into(),
        base => shown(base),
    };
    format!("against {}: {}, with paths from {base}", shown(&list.path), hashes(list).join(", "))
}

/// Such as "; 3 files vouched for, 1 unvouched".
fn describe_vouching(vouching: &Vouching) -> String {
    let (vouched, unvouched) = (counted(vouching.vouched, "file", "files"), HumanCount(vouching.unvouched));
    let paths = counted(vouching.passed_over, "listed path", "listed paths");
    let passed_over = only_if(vouching.passed_over > 0, format_args!(", {paths} passed over"));
    format!("; {vouched} vouched for, {unvouched} unvouched{passed_over}")
}

fn describe(outcome: &Summary, options: &TagOptions) -> String {
    let work = summary::work(outcome, options.directory.as_deref());
    let part = options.shard.map(|shard| format!("part {shard} of ")).unwrap_or_default();
    let vouching = outcome.vouching().map(describe_vouching).unwrap_or_default();
    let differences = summary::differences(outcome).map(|list| format!("; {list}")).unwrap_or_default();
    let (verb, file) = match outcome.seal() {
        Some(_) => ("tagged", summary::wrote(outcome)),
        None => ("checked", "; no manifest was written".into()),
    };
    let files = counted(outcome.resumed().files, "file", "files");
    let resumed = only_if(outcome.resumed().files > 0, format_args!(", {files} from the journal"));
    format!("{verb} {part}{work}{resumed}{vouching}{differences}{file}")
}
