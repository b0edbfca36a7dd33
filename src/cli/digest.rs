//! `brwsum digest`: bare digests under a hash key that the user supplies.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use zeroize::Zeroizing;

use super::args::Digest;
use super::console::{Console, cannot_write};
use super::inputs::Stdin;
use crate::error::{Context, Error, Result, cause};
use crate::escape::{hex, shown};
use crate::hash::{Algorithm, HashKey};
use crate::pool::Pool;
use crate::progress::Amount;
use crate::read::{Hashed, Purpose, Reader, Reading};
use crate::sys::{self, FileType};

pub(super) fn run(mut args: Digest, console: &Console) -> Result<u8> {
    let resources = args.hashing.resolve(console.progress())?;
    if args.paths.is_empty() {
        args.paths.push("-".into());
    }
    let mut stdin = Stdin::default();
    stdin.claim_if_named(&args.hash_key, "the hash key")?;
    args.paths.iter().try_for_each(|path| stdin.claim_if_named(path, "a file's content").map(drop))?;
    let key = read_key(args.algorithm.resolve()?, &args.hash_key)?.with_kernel(resources.kernel)?;

    let pool = Pool::new(resources.threads);
    let reading = Reading::new(&key, &pool, &resources);
    let sizes = args.paths.iter().filter_map(|path| path.metadata().ok());
    resources.progress.expect(|| sizes.map(|metadata| Amount::file(metadata.len())).sum());
    let (mut results, mut status) = (console.results()?, 0);
    let work = |reader: &mut Reader, index: usize, batch: &mut Vec<_>| {
        batch.push((shown(&args.paths[index]), hash(reader, &args.paths[index])));
        resources.progress.advance(Amount::file(0));
        false
    };
    let print = |batch: Vec<(String, io::Result<Hashed>)>| {
        for (name, hashed) in batch {
            match hashed {
                Ok((_, digest)) => results
                    .line(format_args!("{}  {name}", hex(digest.as_ref())), false)
                    .map_err(cannot_write)?,
                Err(error) => {
                    console.error(format_args!("{name}: {}", cause(&error)));
                    status = 2;
                }
            }
        }
        Ok(())
    };
    console.with_bar(|| pool.in_order(args.paths.len(), || reading.reader(), work, print))?;
    results.finish().map(|()| status)
}

fn open(path: &Path) -> io::Result<File> {
    if path.as_os_str() == "-" { sys::stdin() } else { File::open(path) }
}

fn hash(reader: &mut Reader, path: &Path) -> io::Result<Hashed> {
    let file = open(path)?;
    let stat = sys::stat_file(&file)?;
    if stat.file_type == FileType::File && path.as_os_str() != "-" {
        reader.file(&file, &stat, Purpose::Record)
    } else {
        reader.stream(&file, Purpose::Record)
    }
}

fn read_key(algorithm: Algorithm, path: &Path) -> Result<HashKey> {
    let wanted = algorithm.key_len();
    let mut bytes = Zeroizing::new(Vec::with_capacity(wanted + 64));
    open(path)
        .and_then(|file| file.take(wanted as u64 + 1).read_to_end(&mut bytes))
        .context(path, "cannot read the hash key")?;
    if bytes.len() > wanted {
        return Err(Error::usage(format_args!(
            "{algorithm} takes a hash key of exactly {wanted} bytes, and this file has more"
        ))
        .about_file(path));
    }
    HashKey::new(algorithm, &bytes).map_err(|error| Error::from(error).about_file(path))
}
