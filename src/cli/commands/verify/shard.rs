//! What `verify --shard` adds to its JSON summary.

use std::path::Path;
use std::time::UNIX_EPOCH;

use base16ct::lower::encode_string as hex;
use brwsum::{Summary, VerifyOptions};
use serde_json::{Value, json};

use crate::cli::text::{shown, shown_text, without_keys};

/// What `merge --results` needs to tell whether shards make one check. `stream` names standard input.
pub fn to_json(outcome: &Summary, options: &VerifyOptions, stream: Option<&Path>) -> Value {
    let Some(shard) = options.shard else { return json!({}) };
    let switches = [
        (options.no_content, "--no-content"),
        (options.no_cache, "--no-cache"),
        (options.ignore_missing, "--ignore-missing"),
        (options.ignore_added, "--ignore-added"),
        (options.ignore_metadata, "--ignore-metadata"),
        (!outcome.excused().is_empty(), "--exclude"),
    ];
    let mut flags: Vec<String> =
        switches.iter().filter(|(is_set, _)| *is_set).map(|&(_, flag)| flag.into()).collect();
    let window = options.mtime_window.as_secs_f64();
    flags.extend((window > 0.0).then(|| format!("--mtime-window {window}")));
    flags.extend(stream.map(|name| format!("--stdin-name {}", shown(name))));
    flags
        .extend(options.allow_growth.iter().map(|pattern| format!("--allow-growth {}", shown_text(pattern))));
    flags.extend(options.only.iter().map(|pattern| format!("--only {}", shown_text(pattern))));
    flags.extend(options.map.iter().map(|map| format!("--map {}={}", shown(&map.old), shown(&map.new))));
    json!({
        "shard": shard.to_string(),
        "entries": outcome.entries(),
        "selection": outcome.selection().map(|hash| hex(&hash)),
        "flags": flags,
        "ended": UNIX_EPOCH.elapsed().unwrap_or_default().as_secs(),
        "errors": outcome.errors().iter().map(|error| without_keys(error)).collect::<Value>(),
    })
}
