//! `brwsum verify --against`, which needs no manifest.

use brwsum::VerifyAgainstOptions;

use super::Args;
use crate::cli::failure::Result;
use crate::cli::flags::{VerdictFlags, set_list_options, set_verdict_options};
use crate::cli::input::stdin;
use crate::cli::output::{Console, json, summary, vouching};

pub fn run(args: &Args, console: &Console) -> Result<u8> {
    let selection = &args.selection;
    let (check, mut options) = (&selection.check, VerifyAgainstOptions::default());
    let typed: Vec<_> = selection.manifest.iter().chain(&selection.paths).cloned().collect();
    stdin::refuse("verify --against", &typed)?;
    options.resources = check.resources.resolve(console)?;
    options.directory.clone_from(&check.tree.directory);
    options.no_cache = check.tree.cache.no_cache;
    options.paths = selection.list.gather(&typed, &check.tree, false)?.files;
    set_list_options!(options, args.against);
    set_verdict_options!(options, args.verdicts);

    let mut report = check.report.open(console)?;
    let print = args.printer(&mut report);
    let outcome = console.bar.show_during(|| brwsum::verify_against(&options, print))?;
    let patterns = outcome.excused();
    report.finish(
        &outcome,
        &[json::summary(&outcome, true), VerdictFlags::to_json(patterns), vouching::to_json(&outcome)],
    )?;
    vouching::summarize_lists(&outcome, &report);
    report.summarize(format_args!(
        "{}{}: {}{}; the list itself is not authenticated",
        summary::read(&outcome),
        vouching::describe(&outcome),
        summary::verdict(&outcome),
        args.verdicts.describe(patterns),
    ));
    Ok(outcome.status())
}
