//! The report of a run: its findings, and then its summary, as text or as JSON.

use std::fmt::Display;
use std::io::{self, Write};

use brwsum::{Finding, Hint, Summary, Verdict, escape};
use clap::builder::styling::{AnsiColor, Style};
use serde_json::{Value, json};

use super::{Console, Needs, Results, changes, json, summary};
use crate::cli::advice;
use crate::cli::failure::{Failure, Result};
use crate::cli::text::{shown, without_keys};

pub struct Report<'a> {
    pub console: &'a Console,
    pub results: Results<'a>,
    pub json: bool,
    pub quiet: bool,
    /// Whether a line says which size or metadata differs.
    pub explains: bool,
    /// False if standard output is not the report's. Findings are then messages.
    pub has_stdout: bool,
    /// The hint that was printed before the findings.
    pub early_hint: Option<Hint>,
    pub needs: Needs,
}

impl Report<'_> {
    /// Prints the hint that comes before a finding, if it has one.
    pub fn begin_finding(&mut self, finding: &Finding) {
        if let Some(words) = finding.hint.and_then(advice::for_hint) {
            self.console.note(words);
            self.early_hint = finding.hint.cloned();
        }
    }

    pub fn finding(&mut self, finding: &Finding) -> io::Result<()> {
        self.begin_finding(finding);
        if !self.has_stdout {
            let cause = finding.error.map(|cause| format!(": {cause}")).unwrap_or_default();
            self.console.note(format_args!("{finding}{cause}"));
            return Ok(());
        }
        if self.json {
            self.results.line(json::finding(finding))?;
        } else {
            let style = self.style(finding.verdict);
            let text = finding.highlighted(style.render(), style.render_reset()) + &self.explanation(finding);
            self.line(finding, &text, finding.accepted == Some(true))?;
        }
        self.end_finding(finding)
    }

    /// Prints the `text` of a finding. It `is_settled` if the run accepts or repairs it.
    pub fn line(&mut self, finding: &Finding, text: &str, is_settled: bool) -> io::Result<()> {
        if !is_settled {
            self.needs.add(finding);
        }
        self.results.finding(finding, text, is_settled)
    }

    /// The colour of a verdict, if colours are on.
    pub fn style(&self, verdict: Verdict) -> Style {
        if self.results.color { style(verdict) } else { Style::new() }
    }

    /// What goes at the end of a finding's line.
    pub fn explanation(&self, finding: &Finding) -> String {
        changes::describe(if self.explains { finding.changes } else { &[] })
    }

    /// Flushes what was printed for a finding, and says why its path is unreadable.
    pub fn end_finding(&mut self, finding: &Finding) -> io::Result<()> {
        // These come all at once. The others may be hours apart.
        if !matches!(finding.verdict, Verdict::Missing | Verdict::Moved | Verdict::Added | Verdict::Excluded)
        {
            self.results.flush()?;
        }
        if let Some(cause) = finding.error {
            self.console.note(format_args!("{}: {cause}", escape(finding.path)));
        }
        Ok(())
    }

    /// Ends the results, for JSON with a summary that has the fields of all `objects`. Then prints the
    /// library's warnings, errors and hints, and which of several keys fitted.
    pub fn finish(&mut self, outcome: &Summary, objects: &[Value]) -> Result<()> {
        let file_of = |&position: &usize| self.console.key_files.get()?.get(position);
        let key_files: Vec<_> = outcome.key_positions().iter().filter_map(file_of).collect();
        if self.json {
            let mut summary: Value =
                objects.iter().filter_map(Value::as_object).flat_map(Clone::clone).collect();
            for (field, file) in ["key_file", "new_key_file"].into_iter().zip(&key_files) {
                summary[field] = without_keys(file).into();
            }
            summary["warnings"] = self.console.warnings_to_json(outcome.warnings());
            self.results.line(json!({ "summary": summary })).map_err(Failure::cannot_write)?;
        }
        if self.has_stdout {
            self.results.finish()?;
        }
        outcome.warnings().iter().for_each(|warning| self.console.note(format_args!("warning: {warning}")));
        outcome.errors().iter().for_each(|error| self.console.note(error));
        let hints = outcome.hints().iter().filter(|&hint| Some(hint) != self.early_hint.as_ref());
        hints.filter_map(advice::for_hint).for_each(|advice| self.console.note(advice));
        self.summarize_what_was_used(outcome, &key_files);
        Ok(())
    }

    fn summarize_what_was_used(&self, outcome: &Summary, key_files: &[&String]) {
        if let Some(backups) = outcome.backups() {
            self.summarize(format_args!(
                "{} holds backups from repair, which are not checked",
                shown(backups)
            ));
        }
        outcome.protection().into_iter().for_each(|it| self.summarize(summary::protection(it)));
        outcome.signer().into_iter().for_each(|signer| self.summarize(format_args!("signed by {signer}")));
        if let Some(signer) = outcome.new_signer().filter(|&new| Some(new) != outcome.signer()) {
            self.summarize(format_args!("the new manifest is signed by {signer}"));
        }
        match key_files {
            [old, new] if old != new => self
                .summarize(format_args!("the key file {old} fitted the old manifest, and {new} the new one")),
            [file, ..] => self.summarize(format_args!("the key file {file} fitted")),
            [] => {}
        }
    }

    /// For a run that writes a new manifest: says if that has unreadable entries.
    pub fn note_if_incomplete(&self, outcome: &Summary) {
        if let Some(file) = outcome.written().filter(|_| outcome.count(Verdict::Unreadable) > 0).map(shown) {
            self.console
                .note(format_args!("{file} has unreadable entries, and will never verify as a whole"));
        }
    }

    /// Prints a line of the summary in words, unless `--quiet` was given.
    pub fn summarize(&self, line: impl Display) {
        if !self.quiet {
            self.console.note(line);
        }
    }
}

fn style(verdict: Verdict) -> Style {
    match verdict {
        Verdict::Ok => AnsiColor::Green.on_default(),
        Verdict::Moved | Verdict::Excluded => AnsiColor::Cyan.on_default(),
        Verdict::Added | Verdict::Metadata => AnsiColor::Yellow.on_default(),
        Verdict::Corrupt | Verdict::Unreadable => AnsiColor::Red.on_default().bold(),
        _ => AnsiColor::Red.on_default(),
    }
}
