//! The flags for how a run reports.

use clap::Args;

use crate::cli::failure::Result;
use crate::cli::output::{Console, Needs, Report, Results};

#[derive(Args)]
#[group(skip)]
pub struct SummaryFlags {
    /// Print no summary
    #[arg(short, long)]
    quiet: bool,
    /// Print JSON Lines
    #[arg(long)]
    pub json: bool,
}

impl SummaryFlags {
    /// Without `has_stdout`, findings go to standard error.
    pub fn open<'a>(&self, console: &'a Console, has_stdout: bool) -> Result<Report<'a>> {
        let Self { quiet, json } = *self;
        Ok(Report {
            console,
            results: Results::open(console)?,
            json,
            quiet,
            explains: false,
            has_stdout,
            early_hint: None,
            needs: Needs::default(),
        })
    }
}

/// The flags of the commands that print differences.
#[derive(Args)]
pub struct ReportFlags {
    #[command(flatten)]
    pub summary: SummaryFlags,
    /// Say which size or metadata differs
    ///
    /// This is the default on a terminal.
    #[arg(long, overrides_with = "no_explain")]
    explain: bool,
    /// Do not say that, even on a terminal
    #[arg(long, overrides_with = "explain")]
    no_explain: bool,
}

impl ReportFlags {
    pub fn open<'a>(&self, console: &'a Console) -> Result<Report<'a>> {
        let report = self.summary.open(console, true)?;
        Ok(Report { explains: self.explain || report.results.on_terminal && !self.no_explain, ..report })
    }
}

#[derive(Args)]
#[group(skip)]
pub struct SilenceFlags {
    /// Print nothing, and only set the exit status
    #[arg(long)]
    pub status: bool,
}
