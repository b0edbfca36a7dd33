//! `brwsum digest`.

use std::fs::File;
use std::io::Read;
use std::path::{MAIN_SEPARATOR, Path, PathBuf};

use base16ct::lower::encode_string as hex;
use brwsum::Source;
use brwsum::hash::{Algorithm, Digest, HashKey};
use zeroize::Zeroizing;

use crate::cli::failure::{Failure, Result};
use crate::cli::flags::{AlgorithmFlags, ResourceFlags};
use crate::cli::input::stdin::{self, is_dash};
use crate::cli::input::{expand_wildcards, files};
use crate::cli::output::{Console, Results};
use crate::cli::text::{only_if, shown};

/// Print plain hashes, as b3sum does; they authenticate nothing
///
/// The default is BLAKE3. With --hash-key it is the default hash of manifests. Digests under a hash key are
/// for tests and interoperation: whoever sees one of a known file can solve for that key and forge at will.
/// Your own key is never used.
#[derive(clap::Args)]
pub struct Args {
    /// Files; - or none is standard input
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Hash under the raw key bytes in FILE
    #[arg(long, value_name = "FILE")]
    hash_key: Option<PathBuf>,
    #[command(flatten)]
    algorithm: AlgorithmFlags,
    #[command(flatten)]
    resources: ResourceFlags,
}

pub fn run(args: Args, console: &Console) -> Result<u8> {
    let resources = args.resources.resolve(console)?;
    let paths = if args.paths.is_empty() { vec!["-".into()] } else { expand_wildcards(&args.paths, None)? };
    stdin::claim_if_among(&args.hash_key, "the hash key")?;
    stdin::claim_if_among(&paths, stdin::CONTENT)?;
    let (plain, algorithm) = (HashKey::plain_blake3(), args.algorithm.resolve()?);
    let is_plain = args.hash_key.is_none() && (!args.algorithm.is_given() || algorithm == plain.algorithm());
    let key = if is_plain { plain } else { hash_key(algorithm, args.hash_key.as_deref())? };
    let sources = paths.iter().map(|path| source(path)).collect::<Result<_>>()?;

    let (mut results, mut status) = (Results::open(console)?, 0);
    // b3sum passes control characters on, which a terminal must not get.
    let is_for_b3sum = is_plain && !results.on_terminal;
    let print = |position: usize, outcome: Result<Digest, brwsum::Error>| {
        let name = shown(&paths[position]);
        match outcome {
            Ok(digest) if is_for_b3sum => return results.line(b3sum_line(&digest, &paths[position])),
            Ok(digest) => return results.line(format_args!("{}  {name}", hex(digest.as_ref()))),
            Err(error) if error.path().is_some() => console.note(error),
            Err(error) => console.note(format_args!("{name}: {error}")),
        }
        status = 2;
        Ok(())
    };
    console.bar.show_during(|| brwsum::digest(&key, sources, &resources, print))?;
    results.finish().map(|()| status)
}

/// A backslash at the start says that the name has escapes.
fn b3sum_line(digest: &Digest, path: &Path) -> String {
    let name = path.to_string_lossy().replace(MAIN_SEPARATOR, "/");
    let escaped = name.replace('\\', r"\\").replace('\n', r"\n");
    format!("{}{}  {escaped}", only_if(escaped != name, '\\'), hex(digest.as_ref()))
}

fn source(path: &Path) -> Result<Source<'_>> {
    Ok(if is_dash(path) { Source::Stream(Box::new(files::stream()?)) } else { Source::Path(path) })
}

fn hash_key(algorithm: Algorithm, file: Option<&Path>) -> Result<HashKey> {
    match (file, algorithm.key_len()) {
        (None, 0) => Ok(HashKey::new(algorithm, &[])?),
        (Some(_), 0) => Err(Failure::usage(format_args!("{algorithm} has no key, so leave --hash-key out"))),
        (None, bytes) => Err(Failure::usage(format_args!(
            "--hash-key <FILE> is required: {algorithm} takes a key of {bytes} bytes"
        ))),
        (Some(path), _) => files::read(path, "hash key", |file| read_key(algorithm, file)),
    }
}

fn read_key(algorithm: Algorithm, file: File) -> Result<HashKey> {
    let wanted = algorithm.key_len();
    let mut bytes = Zeroizing::new(Vec::with_capacity(wanted + 64));
    file.take(wanted as u64 + 1)
        .read_to_end(&mut bytes)
        .map_err(|error| Failure::io("cannot read the hash key", error))?;
    if bytes.len() > wanted {
        return Err(Failure::usage(format_args!(
            "{algorithm} takes a hash key of exactly {wanted} bytes, and this file has more"
        )));
    }
    Ok(HashKey::new(algorithm, &bytes)?)
}
