//! `--only`.

use serde_json::{Value, json};

use crate::cli::text::{only_if, shown_text};

#[derive(clap::Args)]
pub struct OnlyFlags {
    /// Take only what matches this glob; repeatable
    ///
    /// A directory that matches is taken with all that is in it. It holds for entries and additions alike,
    /// within the PATHs. The patterns are those of --exclude, and one that starts with ! deselects. A
    /// pattern that selects nothing is status 2.
    #[arg(long, value_name = "PATTERN")]
    pub only: Vec<String>,
}

impl OnlyFlags {
    pub fn to_json(&self) -> Value {
        if self.only.is_empty() { json!({}) } else { json!({ "only": self.shown() }) }
    }

    /// Such as " (only what matches `*.xmp`)", for the end of a summary.
    pub fn describe(&self) -> String {
        only_if(!self.only.is_empty(), format_args!(" (only what matches `{}`)", self.shown().join("`, `")))
    }

    fn shown(&self) -> Vec<String> {
        self.only.iter().map(shown_text).collect()
    }
}
