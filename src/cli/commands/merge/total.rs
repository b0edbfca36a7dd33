//! The sum of the summaries of a check's shards, which must agree and be complete.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::time::{Duration, UNIX_EPOCH};

use brwsum::{Shard, Verdict};
use indicatif::HumanBytes;
use serde_json::{Value, json};

use crate::cli::failure::{Failure, Result};
use crate::cli::output::json::{counted_verdicts, verdict_name};
use crate::cli::output::{Report, summary};
use crate::cli::text::{counted, first_few, only_if, shown};

/// The most missing shards that are named.
const MAX_NAMED: usize = 10;
pub const FOREIGN: &str = "this is not what `verify --shard K/N --json` prints";

/// The fields in which all summaries must agree, and what a difference means.
const SHARED: [(&str, &str); 10] = [
    ("seal", "another manifest"),
    ("serial", "another manifest"),
    ("label", "another manifest"),
    ("signer", "with other signers"),
    ("directory", "another directory"),
    ("selection", "other PATHs"),
    ("flags", "with other flags"),
    ("content", "with other flags"),
    ("only", "with other patterns"),
    ("excludes", "with other patterns"),
];
/// The counts that add up, beside those of the verdicts.
const AMOUNTS: [&str; 5] = ["entries", "files_read", "bytes_read", "links_out", "other_forms"];

/// By the names of their fields in a summary.
pub type Counts = BTreeMap<String, u64>;

/// The summaries so far.
#[derive(Default)]
pub struct Total {
    /// The first summary, which the others must agree with, and its shard.
    first: Option<(Value, Shard)>,
    /// The file that each shard came from, by its number.
    files: BTreeMap<u64, String>,
    counts: Counts,
    /// As JSON text, since all shards tend to give the same ones.
    warnings: BTreeSet<String>,
    errors: BTreeSet<String>,
    /// When the earliest shard ended, in seconds since 1970.
    oldest: u64,
    status: u8,
}

impl Total {
    /// Adds the summary of a shard, which came after the findings that are counted in `found`.
    pub fn add(&mut self, file: &Path, summary: &Value, found: &Counts) -> Result<()> {
        let foreign = || Failure::usage(FOREIGN);
        let number = |field: &str| summary[field].as_u64().ok_or_else(foreign);
        let shard: Shard = text(&summary["shard"]).parse().map_err(|_| foreign())?;
        let (status, ended) = (number("exit_status")?.min(3) as u8, number("ended")?);
        let (first, first_shard) = self.first.get_or_insert_with(|| (summary.clone(), shard));
        if shard.count() != first_shard.count() {
            return Err(Failure::usage(format_args!(
                "shard {shard} does not belong with shard {first_shard}"
            )));
        }
        if let Some(other) = self.files.insert(shard.number(), shown(file)) {
            return Err(Failure::usage(format_args!("shard {shard} is given twice, also in {other}")));
        }
        if let Some((field, what)) = SHARED.iter().find(|(field, _)| summary[field] != first[field]) {
            let (own, others) = (&summary[field], &first[field]);
            let values = only_if(*field != "excludes", format_args!(": {own} against {others}"));
            let problem = format_args!("shard {shard} checked {what} than shard {first_shard}{values}");
            return Err(Failure::usage(problem));
        }
        for name in counted_verdicts().filter(|&verdict| verdict != Verdict::Ok).map(verdict_name) {
            let (said, seen) = (number(&name)?, found.get(&name).copied().unwrap_or(0));
            if said != seen {
                let problem = format_args!("shard {shard} counts {said} {name}, and its lines have {seen}");
                return Err(Failure::usage(problem));
            }
            self.status = self.status.max(u8::from(said > 0));
        }
        for name in count_names() {
            let more = number(&name)?;
            let count = self.counts.entry(name).or_default();
            *count = count.saturating_add(more);
        }
        self.warnings.extend(items(&summary["warnings"]).map(Value::to_string));
        self.errors.extend(items(&summary["errors"]).map(text));
        self.oldest = if self.files.len() == 1 { ended } else { self.oldest.min(ended) };
        self.status = self.status.max(status);
        Ok(())
    }

    pub fn require_every_shard(&self) -> Result<()> {
        let (_, shard) = self.first.as_ref().ok_or_else(|| Failure::usage("no shard has a result"))?;
        let count = shard.count();
        let names = (1..=count)
            .filter(|number| !self.files.contains_key(number))
            .map(|number| format!("{number}/{count}"));
        match count - self.files.len() as u64 {
            0 => Ok(()),
            missing => Err(Failure::usage(format_args!(
                "no result for shard {}",
                first_few(names, missing, MAX_NAMED)
            ))),
        }
    }

    /// Prints the summary of a whole set of shards, and returns its status.
    pub fn finish(self, report: &mut Report) -> Result<u8> {
        let (first, shard) = self.first.as_ref().expect("every shard is there");
        let warnings: Vec<Value> = self.warnings.iter().flat_map(|text| text.parse()).collect();
        if report.json {
            let shared =
                SHARED.iter().filter_map(|&(field, _)| Some((field.into(), first.get(field)?.clone())));
            let counts = count_names().map(|name| (name.clone(), self.counts[&name].into()));
            let mut summary: Value = counts.chain(shared).collect::<serde_json::Map<_, _>>().into();
            summary["authentic"] = (self.status < 3).into();
            summary["exit_status"] = self.status.into();
            summary["shards"] = shard.count().into();
            summary["ended"] = self.oldest.into();
            summary["errors"] = json!(self.errors);
            summary["warnings"] = json!(warnings);
            report.results.line(json!({ "summary": summary })).map_err(Failure::cannot_write)?;
            report.results.finish()?;
        }
        for warning in &warnings {
            report.console.note(format_args!("warning: {}", text(&warning["message"])));
        }
        self.errors.iter().for_each(|error| report.console.note(error));
        if let Some(fingerprint) = first["signer"]["fingerprint"].as_str() {
            let name = first["signer"]["name"].as_str().map(|name| format!(" ({name})"));
            report.summarize(format_args!("signed by {fingerprint}{}", name.unwrap_or_default()));
        }
        report.summarize(self.describe(first, *shard));
        Ok(self.status)
    }

    /// Such as "merged 4 shards, the oldest of 2026-01-02T03:04:05Z: 9 entries, 2 MiB read in 7 files: OK".
    fn describe(&self, first: &Value, shard: Shard) -> String {
        // Later dates cannot be written.
        const END_OF_9999: u64 = 253_402_300_799;
        let oldest =
            humantime::format_rfc3339(UNIX_EPOCH + Duration::from_secs(self.oldest.min(END_OF_9999)));
        let count = |verdict| self.counts.get(&verdict_name(verdict)).copied().unwrap_or(0);
        let list = summary::list_counts(count).map(|list| format!(", {list}")).unwrap_or_default();
        let verdict = match self.status {
            0 => "OK".into(),
            3 => format!("FAILED, the manifest is not authentic{list}"),
            _ if list.is_empty() => "FAILED, not all was checked".into(),
            _ => format!("FAILED{list}"),
        };
        let serial = only_if(first["serial"].is_u64(), format_args!(" (serial {})", first["serial"]));
        let paths = first["selection"].is_string().then(|| "PATHs".into());
        let given: Vec<_> = paths.into_iter().chain(items(&first["flags"]).map(text)).collect();
        format!(
            "merged {}, the oldest of {oldest}: {}{serial}, {} read in {}: {verdict}{}",
            counted(shard.count(), "shard", "shards"),
            counted(self.counts["entries"], "entry", "entries"),
            HumanBytes(self.counts["bytes_read"]),
            counted(self.counts["files_read"], "file", "files"),
            only_if(!given.is_empty(), format_args!(" (checked with {})", given.join(" "))),
        )
    }
}

fn count_names() -> impl Iterator<Item = String> {
    counted_verdicts().map(verdict_name).chain(AMOUNTS.map(String::from))
}

fn items(list: &Value) -> impl Iterator<Item = &Value> {
    list.as_array().into_iter().flatten()
}

/// A string without its quotes, and anything else as JSON.
pub fn text(value: &Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), String::from)
}
