//! `brwsum merge --results`: one verdict from the JSON of the shards of a check.
//!
//! Findings are passed on as they are read. Only the summaries are kept.

use std::collections::{BTreeMap, BTreeSet};
use std::io::{self, BufRead, BufReader, Read, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, UNIX_EPOCH};

use brwsum::{Shard, Verdict, escape};
use encoding_rs_io::DecodeReaderBytesBuilder;
use indicatif::{HumanBytes, HumanCount};
use serde_json::{Value, json};

use crate::cli::failure::{Failure, Result};
use crate::cli::input::stdin;
use crate::cli::output::{Report, changes, summary::verdict_name};
use crate::cli::text::{counted, only_if, shown};

const MAX_LINE: u64 = 8 << 20;
const MAX_FILE: u64 = 4 << 30;
const MAX_BLANK_LINES: u32 = 10_000;
/// The most missing shards that are named.
const MAX_NAMED: usize = 10;
const FOREIGN: &str = "this is not what `verify --shard K/N --json` prints";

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

pub fn run(files: &[PathBuf], mut report: Report) -> Result<u8> {
    let (mut total, mut failures) = (Total::default(), Vec::new());
    // One bad file must not hide what the other shards have found.
    for file in files {
        failures.extend(read(file, &mut total, &mut report)?.err().map(|failure| failure.about_file(file)));
    }
    report.results.finish()?;
    failures.extend(total.require_every_shard().err());
    failures.sort_by_key(Failure::status);
    if let Some(worst) = failures.pop() {
        failures.iter().for_each(|failure| report.console.note(failure));
        return Err(worst);
    }
    total.finish(&mut report)
}

/// Reads the results of one or more shards. The outer error ends the run, and the inner one only this file.
fn read(file: &Path, total: &mut Total, report: &mut Report) -> Result<Result<()>> {
    stdin::claim_if_named(file, "a file of results")?;
    let mut source = match stdin::open(file) {
        Ok(source) => BufReader::new(DecodeReaderBytesBuilder::new().build(source)).take(MAX_FILE + 1),
        Err(error) => return Ok(Err(Failure::io("cannot open the results", error))),
    };
    let (mut found, mut has_ended, mut blank_lines) = (Counts::new(), false, 0..MAX_BLANK_LINES);
    for number in 1u64.. {
        let outcome = match next_object(&mut source) {
            Ok(None) if source.fill_buf().is_ok_and(<[u8]>::is_empty) => break,
            Ok(None) => blank_lines
                .next()
                .map(drop)
                .ok_or_else(|| Failure::usage("past the limit of 10,000 blank lines")),
            Ok(Some(object)) if object["summary"].is_object() => {
                has_ended = true;
                total.add(file, &object["summary"], &std::mem::take(&mut found))
            }
            Ok(Some(object)) => match verdicts().find(|&verdict| object["status"] == verdict_name(verdict)) {
                Some(verdict) if object["path"].is_string() => {
                    has_ended = false;
                    *found.entry(verdict_name(verdict)).or_default() += 1;
                    print_finding(&object, verdict, report).map_err(Failure::cannot_write)?;
                    Ok(())
                }
                _ if object["error"].is_object() => {
                    return Ok(Err(Failure::from_json(&object["error"]).about("the shard failed")));
                }
                _ => Err(Failure::usage(FOREIGN)),
            },
            Err(failure) => Err(failure),
        };
        if let Err(failure) = outcome {
            return Ok(Err(failure.about(format_args!("line {number}"))));
        }
    }
    Ok(if has_ended { Ok(()) } else { Err(Failure::usage("no summary ends it: its shard has not finished")) })
}

/// The next line, with all its text made safe to print, unless it is blank. `source` ends just past the limit for a file.
fn next_object(source: &mut io::Take<impl BufRead>) -> Result<Option<Value>> {
    let mut line = Vec::new();
    let read = source.by_ref().take(MAX_LINE + 1).read_until(b'\n', &mut line);
    // Files that were joined each bring their own byte-order mark.
    let line = line.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&line).trim_ascii();
    match read.map_err(|error| Failure::io("cannot read", error))? as u64 {
        length if length > MAX_LINE => Err(Failure::usage("longer than the limit of 8 MiB for a line")),
        _ if source.limit() == 0 => Err(Failure::usage("past the limit of 4 GiB for a file of results")),
        _ if line.is_empty() => Ok(None),
        _ => match serde_json::from_slice(line) {
            Ok(object) => Ok(Some(escaped(object))),
            Err(error) if error.is_eof() && line.starts_with(b"{") => Err(Failure::usage("it is cut short")),
            Err(_) => Err(Failure::usage(FOREIGN)),
        },
    }
}

/// Escapes what could control a terminal. Text that is escaped already stays as it is.
fn escaped(value: Value) -> Value {
    let escape_text = |text: &str| {
        let mut safe = String::with_capacity(text.len());
        for c in text.chars() {
            match c {
                ' '..='~' => safe.push(c),
                _ => safe += &escape(c.encode_utf8(&mut [0; 4]).as_bytes()),
            }
        }
        safe
    };
    match value {
        Value::String(text) => escape_text(&text).into(),
        Value::Array(items) => items.into_iter().map(escaped).collect(),
        Value::Object(fields) => {
            fields.into_iter().map(|(name, value)| (escape_text(&name), escaped(value))).collect()
        }
        other => other,
    }
}

/// Prints the line that `verify` would. A shard seeks no moves, so no finding has a second path.
fn print_finding(finding: &Value, verdict: Verdict, report: &mut Report) -> io::Result<()> {
    let (path, style) = (text(&finding["path"]), report.style(verdict));
    if report.json {
        report.results.line(finding)?;
    } else {
        let unchecked = only_if(finding["content_checked"] == false, " (content not checked)");
        let fields = finding["changes"].as_object().into_iter().flatten().filter(|_| report.explains);
        let changes = fields.map(|(field, change)| (&**field, text(&change["old"]), text(&change["new"])));
        let explanation = changes::describe_fields(changes);
        report.results.line(format_args!("{path}: {style}{verdict}{style:#}{unchecked}{explanation}"))?;
    }
    if let Some(cause) = finding["error"].as_str() {
        report.results.flush()?;
        report.console.note(format_args!("{path}: {cause}"));
    }
    Ok(())
}

/// By the names of their fields in a summary.
type Counts = BTreeMap<String, u64>;

/// The summaries so far.
#[derive(Default)]
struct Total {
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
    fn add(&mut self, file: &Path, summary: &Value, found: &Counts) -> Result<()> {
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
        for name in verdicts().filter(|&verdict| verdict != Verdict::Ok).map(verdict_name) {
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

    fn require_every_shard(&self) -> Result<()> {
        let (_, shard) = self.first.as_ref().ok_or_else(|| Failure::usage("no shard has a result"))?;
        let count = shard.count();
        let missing = (1..=count).filter(|number| !self.files.contains_key(number)).take(MAX_NAMED);
        let names: Vec<_> = missing.map(|number| format!("{number}/{count}")).collect();
        let unnamed = count - self.files.len() as u64 - names.len() as u64;
        let more = only_if(unnamed > 0, format_args!(" and {unnamed} more"));
        match names.is_empty() {
            true => Ok(()),
            false => Err(Failure::usage(format_args!("no result for shard {}{more}", names.join(", ")))),
        }
    }

    /// Prints the summary of a whole set of shards, and returns its status.
    fn finish(self, report: &mut Report) -> Result<u8> {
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
        let differences = verdicts().filter(|&verdict| verdict != Verdict::Ok).map(verdict_name);
        let differences = differences.filter(|name| self.counts[name] > 0);
        let list: String =
            differences.map(|name| format!(", {} {name}", HumanCount(self.counts[&name]))).collect();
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

/// Those that `verify` counts.
fn verdicts() -> impl Iterator<Item = Verdict> {
    Verdict::all().filter(|&verdict| verdict != Verdict::Excluded)
}

fn count_names() -> impl Iterator<Item = String> {
    verdicts().map(verdict_name).chain(AMOUNTS.map(String::from))
}

fn items(list: &Value) -> impl Iterator<Item = &Value> {
    list.as_array().into_iter().flatten()
}

/// A string without its quotes, and anything else as JSON.
fn text(value: &Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), String::from)
}
