//! What `tag` and `init` print at the end.

use brwsum::{Summary, TagOptions};
use serde_json::json;

use crate::cli::failure::Result;
use crate::cli::output::{Report, json, summary, vouching};
use crate::cli::text::{counted, only_if};

/// Returns the exit status.
pub fn conclude(outcome: &Summary, options: &TagOptions, mut report: Report) -> Result<u8> {
    let own = json!({ "files_resumed": outcome.resumed().files, "written": outcome.written().is_some() });
    report.finish(outcome, &[json::summary(outcome, true), own, vouching::to_json(outcome)])?;
    report.note_if_incomplete(outcome);
    vouching::summarize(outcome, &report);
    report.summarize(describe(outcome, options));
    Ok(outcome.status())
}

fn describe(outcome: &Summary, options: &TagOptions) -> String {
    let work = summary::work(outcome, options.directory.as_deref());
    let part = options.shard.map(|shard| format!("part {shard} of ")).unwrap_or_default();
    let vouching = vouching::describe(outcome);
    let differences = summary::differences(outcome).map(|list| format!("; {list}")).unwrap_or_default();
    let (verb, file) = match outcome.seal() {
        Some(_) => ("tagged", summary::wrote(outcome)),
        None => ("checked", "; no manifest was written".into()),
    };
    let files = counted(outcome.resumed().files, "file", "files");
    let resumed = only_if(outcome.resumed().files > 0, format_args!(", {files} from the journal"));
    format!("{verb} {part}{work}{resumed}{vouching}{differences}{file}")
}
