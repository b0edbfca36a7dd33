//! The JSON of a finding and of a summary.

use base16ct::lower::encode_string as hex;
use brwsum::{Change, Finding, Protection, Summary, Verdict, escape};
use serde_json::{Value, json};

use crate::cli::text::shown;

/// Those that every summary counts. Only an update excludes anything, and it adds that count itself.
pub fn counted_verdicts() -> impl Iterator<Item = Verdict> {
    Verdict::all().filter(|&verdict| verdict != Verdict::Excluded)
}

pub fn verdict_name(verdict: Verdict) -> String {
    verdict.to_string().to_lowercase()
}

/// The fields that every JSON summary has. `content` is whether recorded files were read.
pub fn summary(summary: &Summary, content: bool) -> Value {
    let mut object: Value =
        counted_verdicts().map(|verdict| (verdict_name(verdict), summary.count(verdict))).collect();
    object["files_read"] = summary.read().files.into();
    object["bytes_read"] = summary.read().bytes.into();
    object["links_out"] = summary.links_out().into();
    object["other_forms"] = summary.other_forms().into();
    object["content"] = content.into();
    object["authentic"] = summary.is_authentic().into();
    object["seal"] = summary.seal().map(|seal| hex(&seal)).into();
    object["serial"] = summary.serial().map(u64::from).into();
    object["label"] = summary.label().map(escape).into();
    object["directory"] = summary.directory().map(shown).into();
    for (field, signer) in [("signer", summary.signer()), ("new_signer", summary.new_signer())] {
        if let Some(signer) = signer {
            object[field] = json!({ "fingerprint": signer.fingerprint(), "name": signer.name() });
        }
    }
    if let Some(backups) = summary.backups() {
        object["backups"] = shown(backups).into();
    }
    if let Some(parity) = summary.protection() {
        object["parity"] = protection(parity);
    }
    object["exit_status"] = summary.status().into();
    object
}

pub fn protection(Protection { directory, share, protected, unprotected, .. }: &Protection) -> Value {
    json!({
        "directory": shown(directory),
        "share": share.to_string(),
        "files": protected.files,
        "bytes": protected.bytes,
        "unprotected_files": unprotected.files,
        "unprotected_bytes": unprotected.bytes,
    })
}

pub fn finding(finding: &Finding) -> Value {
    let mut object = json!({ "path": escape(finding.path), "status": verdict_name(finding.verdict) });
    if let Some(to) = finding.moved_to {
        object["to"] = escape(to).into();
    }
    if !finding.changes.is_empty() {
        object["changes"] = finding.changes.iter().map(change).collect();
    }
    if !finding.found.is_empty() {
        object["found"] = finding.found.iter().map(|(field, text)| (*field, value(field, text))).collect();
    }
    if finding.content_unchecked {
        object["content_checked"] = false.into();
    }
    if finding.is_from_earlier_run {
        object["earlier_run"] = true.into();
    }
    if let Some(error) = finding.error {
        object["error"] = error.into();
    }
    if let Some(accepted) = finding.accepted {
        object["accepted"] = accepted.into();
    }
    object
}

fn change(Change { field, old, new, .. }: &Change) -> (&str, Value) {
    (field, json!({ "old": value(field, old), "new": value(field, new) }))
}

/// A size and a count of links are numbers, and all other fields are text.
fn value(field: &str, text: &str) -> Value {
    text.parse::<u64>().ok().filter(|_| matches!(field, "size" | "links")).map_or(json!(text), Value::from)
}
