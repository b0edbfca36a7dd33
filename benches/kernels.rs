//! Each kernel of the two headline algorithms, from 64 B to 64 MiB, beside other hash functions.
//! `cargo bench -- /524288` runs one size.

use std::hint::black_box;
use std::time::Duration;

use brwsum::hash::{Algorithm, HashKey, Kernel};
use criterion::{BenchmarkId, Criterion, Throughput};
use poly1305::universal_hash::{KeyInit, UniversalHash};

const SIZES: [usize; 10] = [64, 256, 1000, 3000, 10_000, 64 << 10, 512 << 10, 4 << 20, 16 << 20, 64 << 20];
const HEADLINES: [&str; 2] = ["4-decbrwhash1305", "4-hash1271"];
const LEVELS: [Kernel; 5] = [Kernel::Portable, Kernel::Scalar, Kernel::Avx2, Kernel::Avx512, Kernel::Neon];

fn main() {
    let mut criterion = Criterion::default()
        .warm_up_time(Duration::from_millis(200))
        .measurement_time(Duration::from_secs(1))
        .sample_size(20)
        .nresamples(5000)
        .configure_from_args();
    let mut bytes = vec![0; 64 << 20];
    blake3::Hasher::new().finalize_xof().fill(&mut bytes);
    let (long_key, key) = (bytes.last_chunk::<32>().unwrap(), bytes.last_chunk::<16>().unwrap());

    let mut group = criterion.benchmark_group("hash");
    for size in SIZES {
        group.throughput(Throughput::BytesDecimal(size as u64));
        let mut measure = |name: &str, hash: &dyn Fn(&[u8])| {
            group.bench_function(BenchmarkId::new(name, size), |timer| {
                timer.iter(|| hash(black_box(&bytes[..size])))
            });
        };
        measure("blake3", &|message| _ = black_box(blake3::keyed_hash(long_key, message)));
        for name in HEADLINES {
            let algorithm: Algorithm = name.parse().unwrap();
            for level in LEVELS {
                let prepare = || HashKey::new(algorithm, black_box(key)).unwrap().with_kernel(level);
                let Some(ready) = prepare().ok().filter(|ready| ready.kernel() == level) else { continue };
                measure(&format!("{name} {level}"), &|message| _ = black_box(ready.digest(message)));
                measure(&format!("{name} {level}, new key"), &|message| {
                    _ = black_box(prepare().unwrap().digest(message))
                });
            }
        }
        measure("poly1305", &|message| {
            _ = black_box(poly1305::Poly1305::new(long_key.into()).compute_unpadded(message))
        });
        measure("polyval", &|message| {
            let mut hasher = polyval::Polyval::new(key.into());
            hasher.update_padded(message);
            black_box(hasher.finalize());
        });
        measure("xxh3", &|message| _ = black_box(xxhash_rust::xxh3::xxh3_128(message)));
    }
    group.finish();
    criterion.final_summary();
}
