//! `brwsum merge --results`: one verdict from the JSON of the shards of a check.
//!
//! Findings are passed on as they are read. Only the summaries are kept.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::path::{Path, PathBuf};

use brwsum::Verdict;
use encoding_rs_io::DecodeReaderBytesBuilder;
use serde_json::Value;

use super::total::{Counts, FOREIGN, Total, text};
use crate::cli::failure::{Failure, Result};
use crate::cli::input::{files, stdin};
use crate::cli::output::json::{counted_verdicts, verdict_name};
use crate::cli::output::{Report, changes};
use crate::cli::text::{only_if, printable};

const MAX_LINE: u64 = 8 << 20;
const MAX_FILE: u64 = 4 << 30;
const MAX_BLANK_LINES: u32 = 10_000;

pub fn run(paths: &[PathBuf], mut report: Report) -> Result<u8> {
    let (mut total, mut failures) = (Total::default(), Vec::new());
    // One bad file must not hide what the other shards have found.
    for path in paths {
        stdin::claim_if_named(path, "a file of results")?;
        match files::open(path, "results") {
            Ok(file) => failures
                .extend(read(file, path, &mut total, &mut report)?.err().map(|it| it.about_file(path))),
            Err(failure) => failures.push(failure),
        }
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
fn read(file: File, path: &Path, total: &mut Total, report: &mut Report) -> Result<Result<()>> {
    let mut source = BufReader::new(DecodeReaderBytesBuilder::new().build(file)).take(MAX_FILE + 1);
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
                total.add(path, &object["summary"], &std::mem::take(&mut found))
            }
            Ok(Some(object)) => {
                match counted_verdicts().find(|&verdict| object["status"] == verdict_name(verdict)) {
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
                }
            }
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

/// `value`, with all its text made safe for a terminal.
fn escaped(value: Value) -> Value {
    match value {
        Value::String(text) => printable(&text).into(),
        Value::Array(items) => items.into_iter().map(escaped).collect(),
        Value::Object(fields) => {
            fields.into_iter().map(|(name, value)| (printable(&name), escaped(value))).collect()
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
