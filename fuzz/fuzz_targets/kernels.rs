//! Every kernel gives the digest of the portable code, however the message is cut.

#![no_main]

use brwsum::hash::{Algorithm, HashKey, Kernel};

libfuzzer_sys::fuzz_target!(|input: (u8, [u8; 16], u16, u8, u16, &[u8])| {
    let (choice, key, len, scale, cut, pattern) = input;
    let algorithm = Algorithm::all().nth(usize::from(choice) % Algorithm::all().count()).unwrap();
    // A short pattern is repeated, so that long messages can be as extreme as short ones.
    let len = if pattern.is_empty() { 0 } else { (usize::from(len) << 3) >> (scale % 12) };
    let message = &pattern.repeat(len / pattern.len().max(1) + 1)[..len];
    let key =
        HashKey::new(algorithm, &key.repeat(algorithm.key_len() / 16 + 1)[..algorithm.key_len()]).unwrap();
    let expected = key.with_kernel(Kernel::Portable).unwrap().digest(message);
    for key in [Kernel::Scalar, Kernel::Avx2, Kernel::Hybrid, Kernel::Avx512F, Kernel::Avx512, Kernel::Neon]
        .into_iter()
        .flat_map(|level| key.with_kernel(level))
    {
        let (mut hasher, (front, back)) = (key.hasher(), message.split_at(usize::from(cut).min(len)));
        hasher.update(front);
        hasher.update(back);
        assert!(
            key.digest(message) == expected && hasher.finalize() == expected,
            "{algorithm} on {}",
            key.kernel()
        );
    }
});
