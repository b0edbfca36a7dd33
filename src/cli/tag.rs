//! `brwsum tag`.

use super::args::{Column, KdfName, Tag};
use super::console::Console;
use super::inputs::{self, Stdin};
use super::secret::Source;
use super::summary;
use crate::error::{Error, Result};
use crate::escape::{escape, shown};
use crate::key::Kdf;
use crate::manifest::Columns;
use crate::report::Finding;
use crate::store::Output;
use crate::tag::{self, TagOptions};

/// A bound above 2^-80 for 1 GiB is worth a warning.
const THIN_BOUND: f64 = -80.0;

pub(super) fn run(args: Tag, console: &Console) -> Result<u8> {
    let (algorithm, kdf) = (args.algorithm.resolve()?, kdf(&args)?);
    let resources = args.hashing.resolve(console.progress())?;
    let output = match args.output.as_deref().filter(|file| file.as_os_str() != "-") {
        Some(file) if args.force => Output::replace(file)?,
        Some(file) => Output::create(file)?,
        None => Output::stdout()?,
    };
    let mut stdin = Stdin::default();
    let source = Source::choose(args.secret, &mut stdin)?;
    let (paths, tags_stdin) = inputs::gather(args.paths, args.stdin_name.is_some(), &args.tree, &mut stdin)?;
    let has = |column| args.metadata.contains(&column);
    let options = TagOptions {
        paths,
        directory: args.tree.directory,
        algorithm,
        kdf,
        salt: args.salt,
        label: args.label,
        excludes: args.exclude,
        follow_links: args.follow_links,
        one_file_system: args.one_file_system,
        metadata: Columns { mode: has(Column::Mode), owner: has(Column::Owner), mtime: has(Column::Mtime) },
        resources,
        stdin_name: tags_stdin.then(|| args.stdin_name.unwrap_or("stdin".into())),
        secret_file: source.place(),
    };
    if let Some(bound) = algorithm.log2_bound(1 << 30).filter(|&bound| bound > THIN_BOUND) {
        console.warn(format_args!("the forgery bound of {algorithm} is about 2^{bound:.0}: good against accidents, thin against an adversary"));
    }
    let secret = source.read(true, console)?;

    let report = |finding: &Finding| {
        console.error(format_args!(
            "{}: {}: {}",
            escape(finding.path),
            finding.verdict,
            finding.error.unwrap_or_default()
        ));
        Ok(())
    };
    let made = console.with_bar(|| tag::make(&output, &secret, &options, report))?;
    let outcome = made.write(output)?;
    summary::remarks(&outcome, console);
    if let Some(written) = outcome.written.as_ref().filter(|_| !outcome.is_success()) {
        console.error(format_args!(
            "{} has unreadable entries, and will never verify as a whole",
            shown(written)
        ));
    }
    if !args.quiet {
        console.note(summary::of_tag(&outcome, options.directory.as_deref()));
    }
    Ok(outcome.status())
}

fn kdf(args: &Tag) -> Result<Option<Kdf>> {
    let has_costs = args.kdf_memory.or(args.kdf_passes).or(args.kdf_lanes).is_some();
    match args.kdf {
        None if !has_costs => Ok(None),
        Some(KdfName::Blake3) if has_costs => Err(Error::usage("--kdf blake3 has no costs to set")),
        Some(KdfName::Blake3) => Ok(Some(Kdf::Blake3)),
        None | Some(KdfName::Argon2id) => {
            Ok(Some(Kdf::argon2id(args.kdf_memory, args.kdf_passes, args.kdf_lanes)))
        }
    }
}
