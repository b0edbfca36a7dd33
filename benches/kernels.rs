//! Each kernel of the two headline algorithms, from 64 B to 64 MiB, beside other hash functions.
//! `cargo bench -- 524288` runs one size.

mod race;

use std::hint::black_box;

use brwsum::hash::{Algorithm, HashKey, Kernel};
use poly1305::universal_hash::{KeyInit, UniversalHash};

const SIZES: [usize; 10] = [64, 256, 1000, 3000, 10_000, 64 << 10, 512 << 10, 4 << 20, 16 << 20, 64 << 20];
const HEADLINES: [&str; 2] = ["4-decbrwhash1305", "4-hash1271"];
const LEVELS: [Kernel; 7] = [
    Kernel::Portable,
    Kernel::Scalar,
    Kernel::Avx2,
    Kernel::Hybrid,
    Kernel::Avx512F,
    Kernel::Avx512,
    Kernel::Neon,
];

fn main() {
    let asked: Vec<usize> =
        std::env::args().filter_map(|argument| argument.parse().ok()).filter(|&size| size > 0).collect();
    let sizes = if asked.is_empty() { &SIZES[..] } else { &asked };
    let mut bytes = vec![0; sizes.iter().fold(32, |most, &size| size.max(most))];
    blake3::Hasher::new().finalize_xof().fill(&mut bytes);
    let (long_key, key) = (bytes.last_chunk::<32>().unwrap(), bytes.last_chunk::<16>().unwrap());

    let (mut names, mut hashes) = (Vec::new(), Vec::<Box<dyn Fn(&_)>>::new());
    let mut add = |name: &str, hash| {
        names.push(name.to_owned());
        hashes.push(hash);
    };
    add("blake3", Box::new(|message| _ = black_box(blake3::keyed_hash(long_key, message))));
    for name in HEADLINES {
        let algorithm: Algorithm = name.parse().unwrap();
        for level in LEVELS {
            let prepare = move || HashKey::new(algorithm, black_box(key)).unwrap().with_kernel(level);
            let Some(ready) = prepare().ok().filter(|ready| ready.kernel() == level) else { continue };
            add(&format!("{name} {level}"), Box::new(move |message| _ = black_box(ready.digest(message))));
            let with_new_key = move |message: &_| _ = black_box(prepare().unwrap().digest(message));
            add(&format!("{name} {level}, new key"), Box::new(with_new_key));
        }
    }
    add(
        "poly1305",
        Box::new(|message| _ = black_box(poly1305::Poly1305::new(long_key.into()).compute_unpadded(message))),
    );
    let polyval = |message: &_| {
        let mut hasher = polyval::Polyval::new(key.into());
        hasher.update_padded(message);
        black_box(hasher.finalize());
    };
    add("polyval", Box::new(polyval));
    add("xxh3", Box::new(|message| _ = black_box(xxhash_rust::xxh3::xxh3_128(message))));

    println!("bytes\tGB/s\thash");
    for &size in sizes {
        let rounds = ((256 << 20) / size).clamp(10, 1000);
        for (name, time) in names.iter().zip(race::race(&hashes, &bytes[..size], rounds)) {
            println!("{size}\t{:.2}\t{name}", size as f64 / time);
        }
    }
}
