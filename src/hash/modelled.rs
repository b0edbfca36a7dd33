//! The published vectors on the AVX-512 kernels, whatever the processor has.
//!
//! All runs as it does for a user, from the key's powers to the digest. Only where the processor
//! lacks the instructions of a kernel, the checker's model of them runs its machine code.

use super::{Algorithm, key};
use crate::kernel::{Cpu, Kernel};

/// One byte repeated, or BLAKE3's output stream for a word.
fn input(name: &str, len: usize) -> Vec<u8> {
    if let Ok(byte) = u8::from_str_radix(name, 16) {
        return vec![byte; len];
    }
    let mut bytes = vec![0; len];
    blake3::Hasher::new().update(name.as_bytes()).finalize_xof().fill(&mut bytes);
    bytes
}

/// The model is slow, so only the headline algorithms get every vector up to 64 KiB. The others get two
/// lengths, which reach each body and fill its lanes.
fn is_chosen(name: &str, len: usize) -> bool {
    match name {
        "4-decbrwhash1305" | "4-hash1271" => len < 1 << 16,
        _ => (name.ends_with("1305") || name.ends_with("1271")) && [1025, 4097].contains(&len),
    }
}

fn assert_meets_the_vectors(level: Kernel) {
    let (cpu, mut checked) = (Cpu::modelled(level), 0);
    for row in include_str!("../../tests/vectors/digests.tsv").lines().skip(1) {
        let [name, key, message, len, digest] = row.split('\t').collect::<Vec<_>>()[..] else {
            panic!("a row has five fields: {row}")
        };
        let (algorithm, len): (Algorithm, _) = (name.parse().unwrap(), len.parse().unwrap());
        if is_chosen(name, len) {
            let engine = key::engine(algorithm, &input(key, algorithm.key_len())).unwrap();
            assert_eq!(engine.kernel(cpu), level);
            let ours = engine.digest(cpu, &input(message, len));
            assert_eq!(base16ct::lower::encode_string(ours.as_ref()), digest, "{row}");
            checked += 1;
        }
    }
    assert!(checked > 250, "only {checked} vectors");
}

#[test]
fn avx512f_meets_the_vectors() {
    assert_meets_the_vectors(Kernel::Avx512F);
}

#[test]
fn avx512_meets_the_vectors() {
    assert_meets_the_vectors(Kernel::Avx512);
}
