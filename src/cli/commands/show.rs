//! `brwsum show`.

use std::path::PathBuf;

use base16ct::lower::encode_string as hex;
use brwsum::{Kind, Manifest, escape};
use serde_json::json;

use crate::cli::failure::Result;
use crate::cli::input::ManifestFile;
use crate::cli::input::stdin::is_dash;
use crate::cli::output::{self, Console, json};

/// Print a manifest's header and totals, without a key
///
/// Nothing is authenticated: anyone could have written what this prints.
#[derive(clap::Args)]
pub struct Args {
    /// A directory that has a manifest, or a manifest
    ///
    /// A directory stands for the manifest that init has put in it, or above it. - is standard input.
    #[arg(default_value = ".")]
    manifest: PathBuf,
    /// Print JSON Lines
    #[arg(long)]
    json: bool,
}

pub fn run(args: Args, console: &Console) -> Result<u8> {
    let manifest = ManifestFile::open(&args.manifest)?.pass_to(brwsum::inspect)?;
    let (header, totals, seal) = (manifest.header(), totals(&manifest), hex(&manifest.seal()));
    let parity = (!is_dash(&args.manifest)).then(|| brwsum::inspect_parity(&manifest, &args.manifest));
    let parity = parity.transpose().inspect_err(|error| console.note(error)).ok().flatten().flatten();
    if args.json {
        let mut object = json!({
            "authenticated": false,
            "version": header.version(),
            "algorithm": header.algorithm.to_string(),
            "kdf": header.kdf.to_string(),
            "salt": hex(&header.salt),
            "key_check": hex(&header.key_check),
            "serial": header.serial,
            "label": header.label.as_deref().map(escape),
            "walk": header.walk_names(),
            "metadata": header.column_names(),
            "exclude": header.excludes.iter().map(|pattern| escape(pattern.as_bytes())).collect::<Vec<_>>(),
        });
        if let Some(part) = header.part {
            object["part"] = json!({ "shard": part.shard.to_string(), "total": part.total, "listing": hex(&part.listing) });
        }
        totals.into_iter().for_each(|(name, total)| object[name] = total.into());
        if let Some(parity) = &parity {
            object["parity"] = json::protection(parity);
        }
        object["seal"] = seal.into();
        output::print(console, format_args!("{object}\n"))?;
    } else {
        let totals: String = totals.iter().map(|(name, total)| format!("{name} {total}\n")).collect();
        let parity = parity.map(|it| {
            format!(
                "parity {}\nprotected {}\nunprotected {}\n",
                it.share, it.protected.bytes, it.unprotected.bytes
            )
        });
        let totals = totals + &parity.unwrap_or_default();
        output::print(console, format_args!("{header}{totals}seal {seal}\n"))?;
    }
    if let Some(part) = header.part {
        console.note(format_args!(
            "this is only part {} of a manifest; `brwsum merge` joins the parts",
            part.shard
        ));
    }
    console
        .note("nothing was authenticated: anyone could have written this; `brwsum verify` checks the seal");
    Ok(0)
}

fn totals(manifest: &Manifest) -> [(&'static str, u64); 7] {
    let count =
        |kinds: &[Kind]| manifest.entries().filter(|entry| kinds.contains(&entry.kind())).count() as u64;
    let sizes = manifest.entries().filter(|entry| entry.kind().is_file()).map(|entry| entry.size());
    [
        ("entries", manifest.entries().len() as u64),
        ("files", count(&[Kind::File, Kind::Stream])),
        ("bytes", sizes.fold(0, u64::saturating_add)),
        ("directories", count(&[Kind::Directory, Kind::Mount])),
        ("links", count(&[Kind::Link])),
        ("others", count(&[Kind::Other])),
        ("unreadable", count(&[Kind::Unreadable])),
    ]
}
