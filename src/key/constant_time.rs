//! Checks under valgrind that no branch and no address depends on a key or on a message.

#![allow(unsafe_code)]

use std::hint::black_box;

use super::{Kdf, Keys, Secret, Tag, Wanted};
use crate::hash::{Algorithm, Kernel};
use crate::run::Pool;

const COUNT_ERRORS: usize = 0x1201;
const MAKE_UNDEFINED: usize = 0x4d43_0001;

fn ask_valgrind(request: usize, bytes: &[u8]) -> usize {
    let (arguments, mut answer) = ([request, bytes.as_ptr().addr(), bytes.len(), 0, 0, 0], 0);
    // SAFETY: on a processor this rotates rdi by 128 bits, which changes nothing. Valgrind knows it as a
    // request, reads the arguments at rax, and answers in rdx.
    unsafe {
        std::arch::asm!(
            "rol rdi, 3", "rol rdi, 13", "rol rdi, 61", "rol rdi, 51", "xchg rbx, rbx",
            in("rax") arguments.as_ptr(),
            inout("rdx") answer,
        );
    }
    answer
}

/// Makes the calls that repair's searches make, and ignores their results.
fn search(keys: &Keys, message: &[u8], tag: Tag) {
    let wanted =
        |size: usize| Wanted { tagger: &keys.tagger, letter: b'f', path: b"path", size: size as u64, tag };
    if let Some(parts) = wanted(0).parts() {
        // The same bytes over and over, until Auth256 has more than one chunk of values.
        let mut part = parts.hash(0, &message[..parts.unit()]);
        for level in 1..=7 {
            part = parts.merge(0..(parts.unit() as u64) << level, &part, &part);
        }
        let len = parts.unit() << 7;
        black_box(wanted(len + 100).fits_parts(&[(0..len as u64, &part)], &message[..100]));
    }
    for len in [1, 17, 50, 130, 1000] {
        let wanted = wanted(len);
        if let Some(flips) = wanted.flips(&message[..len]) {
            black_box(flips.find(0..len));
        }
    }
}

#[test]
#[ignore = "needs valgrind and an optimised build: run scripts/check-constant-time"]
fn nothing_branches_on_a_secret() {
    let (secret, message) = (Secret::key(&[7; 32]), vec![9; 600_000]);
    ask_valgrind(MAKE_UNDEFINED, &secret.bytes);
    ask_valgrind(MAKE_UNDEFINED, &message);
    let (pool, mut last) = (Pool::new(&Default::default()), Tag::default());
    for algorithm in Algorithm::all().filter(|algorithm| algorithm.require_fit_for_tags().is_ok()) {
        for kernel in [Kernel::Portable, Kernel::Scalar, Kernel::Avx2, Kernel::Hybrid] {
            let keys = Keys::derive(&secret, algorithm, Kdf::Key, &[0; 16], kernel, &pool).unwrap();
            for len in (0..300).step_by(7).chain([1000, 1025, 4200, 65_536, message.len()]) {
                let mut hasher = keys.tagger.hasher();
                message[..len].chunks(290_000).for_each(|part| hasher.update(part));
                let content = keys.tagger.content(&message[..len]);
                black_box(hasher.finish(&[], len as u64) == content);
                last = keys.tagger.tag(b'f', &content, b"path");
            }
            search(&keys, &message, last);
            let mut sealer = keys.sealer(super::SealUse::Read);
            sealer.update(b"text");
            black_box((sealer.finish() == last, keys.differing_check_bytes(&[0; 8])));
            assert_eq!(ask_valgrind(COUNT_ERRORS, &[]), 0, "{algorithm} on {kernel}");
        }
    }
    println!("No error so far. One must follow, for a table that is looked up by a tag on purpose:");
    black_box(black_box(&[0u8; 256])[usize::from(last.0[0])]);
    assert_ne!(ask_valgrind(COUNT_ERRORS, &[]), 0, "valgrind is not watching");
}
