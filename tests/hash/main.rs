//! Takes every kernel of every algorithm through the same checks. A kernel that this processor
//! lacks is listed as ignored.

mod cases;
mod feed;
mod processor;
mod reference;

use std::sync::{Arc, LazyLock};

use brwsum::hash::{Algorithm, Digest, HashKey, Kernel};
use cases::{Case, input};
use libtest_mimic::{Arguments, Trial};
use processor::kernels;

type Feed = (&'static str, fn(&HashKey, &[u8]) -> Vec<Digest>);
type Cases = fn(Algorithm) -> Vec<Case>;

/// Each set of cases is worked out once, for all kernels and all ways of feeding them.
const CHECKS: &[(Cases, &[Feed])] = &[
    (cases::published, &[("vectors", feed::at_once_and_streamed)]),
    (cases::every_length, &[("every_length", feed::at_once)]),
    (cases::boundaries, &[("boundaries", feed::at_once_and_streamed)]),
    (cases::extremes, &[("extremes", feed::at_once_and_streamed)]),
    (
        cases::assorted,
        &[
            ("splits", feed::in_random_splits),
            ("unaligned", feed::unaligned),
            #[cfg(unix)]
            ("guard_pages", feed::between_unreadable_pages),
        ],
    ),
];

const CHECKS_WITHOUT_KEY: &[(Cases, &[Feed])] = &[
    (cases::published_without_key, &[("vectors", feed::at_once_and_streamed)]),
    (cases::every_short_length, &[("every_length", feed::at_once), ("splits", feed::in_random_splits)]),
];

fn check(algorithm: Algorithm, kernel: Kernel, cases: &[Case], (_, feed): Feed) {
    assert!(cases.len() >= if algorithm.key_len() == 0 { 14 } else { 20 }, "too few cases");
    let mut keys = std::collections::HashMap::new();
    for case in cases {
        let prepare = || HashKey::new(algorithm, &case.key).unwrap().with_kernel(kernel).unwrap();
        let key = keys.entry(&case.key[..case.key.len().min(2048)]).or_insert_with(prepare);
        assert_eq!(key.kernel(), kernel);
        for (way, digest) in feed(key, case.message).iter().enumerate() {
            assert_eq!(digest.as_ref(), case.digest, "{}, way {way}", case.name);
        }
    }
}

/// With a clamped key and a pad of zeros, Poly1305 is `polyhash1305`.
fn poly1305_cases(_: Algorithm) -> Vec<Case> {
    use poly1305::universal_hash::KeyInit;
    let case = |(index, len): (usize, usize)| {
        let raw = u128::from_le_bytes(input("key", 65536).as_chunks().0[index]);
        let key = (raw & 0x0fff_fffc_0fff_fffc_0fff_fffc_0fff_ffff).to_le_bytes();
        let peer = poly1305::Poly1305::new_from_slice(&[key, [0; 16]].concat()).unwrap();
        let message = input(["message", "ff"][index % 2], len);
        Case {
            name: format!("{len} bytes"),
            key: key.into(),
            message,
            digest: peer.compute_unpadded(message).to_vec(),
        }
    };
    (0..2200).chain([8191, 8192, 100_000, 1 << 20]).enumerate().map(case).collect()
}

fn main() -> std::process::ExitCode {
    let mut trials = Vec::new();
    let mut add = |algorithm: Algorithm, make: Cases, feeds: &[Feed]| {
        let cases = Arc::new(LazyLock::new(move || make(algorithm)));
        for (kernel, present) in kernels(algorithm) {
            for &feed in feeds {
                let cases = Arc::clone(&cases);
                let trial = Trial::test(format!("{kernel}::{}::{algorithm}", feed.0), move || {
                    check(algorithm, kernel, &cases, feed);
                    Ok(())
                });
                trials.push(trial.with_ignored_flag(!present));
            }
        }
    };
    for algorithm in Algorithm::all() {
        let checks = if algorithm.key_len() == 0 { CHECKS_WITHOUT_KEY } else { CHECKS };
        checks.iter().for_each(|(make, feeds)| add(algorithm, *make, feeds));
    }
    add("polyhash1305".parse().unwrap(), poly1305_cases, &[("poly1305", feed::at_once_and_streamed)]);
    // Neighbours then differ in their algorithm, so threads seldom wait for the same cases.
    trials.sort_by(|a, b| a.name().cmp(b.name()));
    libtest_mimic::run(&Arguments::from_args(), trials).exit_code()
}
