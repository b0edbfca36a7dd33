//! `brwsum verify` and `brwsum update`.

use super::args::{Accepted, Update, Verify};
use super::console::{Console, Results, cannot_write};
use super::inputs::{self, Stdin};
use super::secret::Source;
use super::summary;
use crate::error::{Context, Error, Result};
use crate::escape::shown;
use crate::report::{Finding, Summary};
use crate::sys;
use crate::update::{Accept, UpdateOptions, update_or_wait};
use crate::verify::VerifyOptions;

pub(super) fn verify(args: Verify, console: &Console) -> Result<u8> {
    let resources = args.hashing.resolve(console.progress())?;
    let mut stdin = Stdin::default();
    let manifest = stdin.manifest(&args.manifest)?;
    let source = Source::choose(args.secret, &mut stdin)?;
    let (paths, checks_stdin) =
        inputs::gather(args.paths, args.stdin_name.is_some(), &args.tree, &mut stdin)?;
    if checks_stdin && args.no_content {
        return Err(Error::usage("standard input has nothing but content, so --no-content cannot check it"));
    }
    let options = VerifyOptions {
        paths,
        directory: args.tree.directory,
        label: args.demands.label,
        seal: args.demands.expect_seal,
        ignore_missing: args.ignore_missing,
        ignore_added: args.ignore_added,
        ignore_metadata: args.ignore_metadata,
        no_content: args.no_content,
        shard: args.shard,
        salvage: args.salvage,
        report_ok: args.verbose,
        resources,
        stdin: checks_stdin.then_some(args.stdin_name),
    };
    let secret = source.read(false, console)?;
    let mut results = console.results()?;
    let outcome = console.with_bar(|| {
        crate::verify(manifest, &secret, &options, |finding| results.finding(finding, args.json))
    });
    // Asked last, since the writer may have started later than we did.
    if !stdin.is_claimed() && sys::stdin_has_data() {
        console.warn("data waits on standard input, and was not checked; to check it, give the PATH -");
    }
    let outcome = outcome?;
    let line = (!args.quiet).then(|| summary::of_verify(&outcome, &options));
    finish(&outcome, results, args.json.then(|| summary::to_json(&outcome, !args.no_content)), line, console)
}

pub(super) fn update(args: Update, console: &Console) -> Result<u8> {
    let resources = args.hashing.resolve(console.progress())?;
    if args.paths.iter().chain([&args.manifest]).any(|path| path.as_os_str() == "-") {
        return Err(Error::usage("update works on files, not on standard input; a file called - is ./-"));
    }
    args.manifest.metadata().context(&args.manifest, "cannot open the manifest")?;
    let mut stdin = Stdin::default();
    let source = Source::choose(args.secret, &mut stdin)?;
    let has = |kind| args.accept.contains(&kind) || args.accept.contains(&Accepted::All);
    let given = Accept {
        added: has(Accepted::Added),
        moved: has(Accepted::Moved),
        changed: has(Accepted::Changed),
        missing: has(Accepted::Missing),
    };
    let options = UpdateOptions {
        paths: inputs::gather(args.paths, false, &args.tree, &mut stdin)?.0,
        directory: args.tree.directory,
        label: args.demands.label,
        seal: args.demands.expect_seal,
        accept: if args.accept.is_empty() { Accept::default() } else { given },
        trust_mtime: args.trust_mtime,
        dry_run: args.dry_run,
        resources,
    };
    let secret = source.read(false, console)?;
    let mut results = console.results()?;
    let report = |finding: &Finding| results.finding(finding, args.json);
    let waiting =
        || console.note(format_args!("waiting for another update of {} to end", shown(&args.manifest)));
    let outcome = console.with_bar(|| update_or_wait(&args.manifest, &secret, &options, report, waiting))?;
    let json = args.json.then(|| {
        let mut json = summary::to_json(&outcome, options.accept.changed);
        json["summary"]["left"] = outcome.left.into();
        json["summary"]["written"] = outcome.written.is_some().into();
        json
    });
    finish(&outcome, results, json, (!args.quiet).then(|| summary::of_update(&outcome, &options)), console)
}

fn finish(
    outcome: &Summary,
    mut results: Results,
    json: Option<serde_json::Value>,
    line: Option<String>,
    console: &Console,
) -> Result<u8> {
    json.map_or(Ok(()), |json| results.line(json, true)).map_err(cannot_write)?;
    results.finish()?;
    summary::remarks(outcome, console);
    line.into_iter().for_each(|line| console.note(line));
    Ok(outcome.status())
}
