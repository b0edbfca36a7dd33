//! Times hash functions in turns in one process, so that noise hurts them alike. `benches/run sizes` runs it.
//!
//! Each argument is a shared library that exports `void hash(const uint8_t *, size_t)`. The first is the
//! one that the others are compared with.

#![allow(unsafe_code)]

mod race;

use std::path::Path;

use race::race;

const SIZES: [usize; 5] = [64, 1000, 4000, 10_000, 512 << 10];

type Hash = unsafe extern "C" fn(*const u8, usize);

fn main() -> Result<(), libloading::Error> {
    let paths: Vec<_> = std::env::args().skip(1).filter(|argument| argument != "--bench").collect();
    if paths.len() < 2 {
        println!("skipped: `benches/run sizes` gives it the libraries to compare");
        return Ok(());
    }
    // SAFETY: the user vouches for the libraries.
    let libraries: Vec<_> =
        paths.iter().map(|path| unsafe { libloading::Library::new(path) }).collect::<Result<_, _>>()?;
    // SAFETY: that is the function's type, and the libraries stay loaded to the end.
    let hashes: Vec<Hash> = libraries
        .iter()
        .map(|library| unsafe { library.get(b"hash").map(|hash| *hash) })
        .collect::<Result<_, _>>()?;
    // SAFETY: the function reads the bytes that it is told of, and nothing else.
    let wrap = |hash: Hash| move |message: &[u8]| unsafe { hash(message.as_ptr(), message.len()) };
    let hashes: Vec<_> = hashes.into_iter().map(wrap).collect();
    let mut bytes = vec![0; 512 << 10];
    blake3::Hasher::new().finalize_xof().fill(&mut bytes);

    let names = paths.iter().map(|path| Path::new(path).file_stem().unwrap_or_default().to_string_lossy());
    println!(
        "GB/s, and how many times as fast the first is\nbytes\t{}",
        names.collect::<Vec<_>>().join("\t")
    );
    for size in SIZES {
        let times = race(&hashes, &bytes[..size], 2000);
        let cells = times.iter().map(|time| format!("{:.1} ({:.2})", size as f64 / time, time / times[0]));
        println!("{size}\t{}", cells.collect::<Vec<_>>().join("\t"));
    }
    Ok(())
}
