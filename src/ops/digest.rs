//! Bare digests of files, under a hash key that the caller supplies.

use std::fmt;
use std::fs::File;
use std::io::{self, Read};
use std::path::Path;
use std::sync::Mutex;

use crate::error::{Error, Result};
use crate::hash::{Digest, HashKey, LazyHasher};
use crate::read::{ReadContext, Reader};
use crate::run::{Amount, Flush, Pool, Resources, lock};
use crate::sys::{self, FileType};

/// Something to hash.
#[non_exhaustive]
pub enum Source<'a> {
    /// A file, pipe or device.
    Path(&'a Path),
    /// Anything else.
    Stream(Box<dyn Read + Send + 'a>),
}

/// Hashes files and streams on all threads, and gives `report` each one's position and result, in order.
///
/// **A bare digest authenticates nothing**: see [`hash`](crate::hash). An error from `report` ends the run.
pub fn digest(
    key: &HashKey,
    sources: Vec<Source>,
    resources: &Resources,
    mut report: impl FnMut(usize, Result<Digest>) -> io::Result<()> + Send,
) -> Result<()> {
    run(key, sources, resources, &mut report)
}

fn run(
    key: &HashKey,
    sources: Vec<Source>,
    resources: &Resources,
    report: &mut (dyn FnMut(usize, Result<Digest>) -> io::Result<()> + Send),
) -> Result<()> {
    let (key, pool) = (key.with_kernel(resources.kernel)?, Pool::new(resources));
    let size = |source: &Source| match source {
        Source::Path(path) => path.metadata().ok().map(|metadata| Amount::file(metadata.len())),
        Source::Stream(_) => None,
    };
    pool.progress.expect(|| sources.iter().filter_map(size).sum());

    let paths = Vec::from_iter(
        sources.iter().map(|source| if let Source::Path(path) = source { Some(&**path) } else { None }),
    );
    let is_pipe = |path| sys::stat_path(path).is_ok_and(|stat| stat.special == Some(sys::Special::Pipe));
    let are_pipes = pool.map(paths.len(), || (), |(), position| paths[position].is_none_or(is_pipe))?;
    let pipes = Vec::from_iter((0..paths.len()).filter(|&position| are_pipes[position]));

    let (reading, sources) =
        (ReadContext::new(&pool, resources, false), Vec::from_iter(sources.into_iter().map(Mutex::new)));
    let work = |reader: &mut Reader, position: usize, batch: &mut Vec<_>| {
        let digest = match &mut *lock(&sources[position]) {
            Source::Path(path) => {
                hash_path(reader, are_pipes[position].then(|| pool.gate.lend_permit()), &key, path)
                    .map_err(|error| Error::from(error).about_file(path))
            }
            Source::Stream(stream) => {
                reader.stream(stream, u64::MAX, LazyHasher::new(&key)).map_err(Error::from)
            }
        };
        batch.push((position, digest));
        pool.progress.advance(Amount::file(0));
        Flush::Later
    };
    let deliver = |batch: Vec<_>| {
        let reported = batch.into_iter().try_for_each(|(position, digest)| report(position, digest));
        reported.map_err(Error::cannot_report)
    };
    pool.in_order_with_pipes(sources.len(), &pipes, || Reader::new(&reading), work, deliver)
}

/// `aside` is held while the file is opened, since the writer of a pipe may be waiting for another to be.
fn hash_path(
    reader: &mut Reader,
    aside: Option<impl Sized>,
    key: &HashKey,
    path: &Path,
) -> io::Result<Digest> {
    let file = File::open(path)?;
    drop(aside);
    let stat = sys::stat_file(&file)?;
    if stat.file_type == FileType::File {
        return reader.record(&file, &stat, || LazyHasher::new(key));
    }
    sys::widen_pipe(&file);
    reader.stream(&file, u64::MAX, LazyHasher::new(key))
}

impl fmt::Debug for Source<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Path(path) => f.debug_tuple("Path").field(path).finish(),
            Self::Stream(_) => f.debug_tuple("Stream").finish_non_exhaustive(),
        }
    }
}
