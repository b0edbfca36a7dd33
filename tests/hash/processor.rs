//! What this processor can run. The library is not asked, so a kernel that it fails to choose, or
//! that crashes, is a failure and not a skip. The tests of the command share this file.

use brwsum::hash::{Algorithm, Kernel};

#[cfg(target_arch = "x86_64")]
macro_rules! has {
    ($($feature:tt),+) => { $(std::arch::is_x86_feature_detected!($feature))&&+ };
}
#[cfg(not(target_arch = "x86_64"))]
macro_rules! has {
    ($($feature:tt),+) => {
        std::hint::black_box(false)
    };
}

#[cfg(target_arch = "aarch64")]
macro_rules! arm_has {
    ($feature:tt) => {
        std::arch::is_aarch64_feature_detected!($feature)
    };
}
#[cfg(not(target_arch = "aarch64"))]
macro_rules! arm_has {
    ($feature:tt) => {
        std::hint::black_box(false)
    };
}

/// Every level, from the lowest of each architecture, each with whether this processor has it.
pub fn levels() -> [(Kernel, bool); 7] {
    [
        (Kernel::Portable, true),
        (Kernel::Scalar, has!("bmi2", "adx")),
        (Kernel::Avx2, has!("avx2")),
        (Kernel::Hybrid, has!("avx2", "bmi2", "adx")),
        (Kernel::Avx512F, has!("avx2", "avx512f", "avx512bw")),
        (Kernel::Avx512, has!("avx2", "avx512f", "avx512bw", "avx512vl", "avx512ifma", "avx512vbmi2")),
        (Kernel::Neon, arm_has!("neon")),
    ]
}

/// The kernels that an algorithm has, from the lowest, each with whether this processor can run it.
pub fn kernels(algorithm: Algorithm) -> Vec<(Kernel, bool)> {
    let [_, scalar, avx2, hybrid, avx512f, avx512, neon] = levels().map(|(_, present)| present);
    if algorithm.key_len() == 0 {
        let on_x86 = scalar && has!("aes", "pclmulqdq", "ssse3", "sse4.1");
        return vec![
            (Kernel::Portable, true),
            (Kernel::Scalar, on_x86),
            (Kernel::Neon, neon && arm_has!("aes")),
        ];
    }
    let (wide, bytes) = (has!("pclmulqdq", "vpclmulqdq"), has!("gfni", "avx512vbmi"));
    let (scalar, avx2, avx512) = match algorithm.to_string().as_str() {
        "blake3" => return vec![(Kernel::Auto, true)],
        "clhash" => (Some(scalar && has!("pclmulqdq")), avx2 && wide, avx512 && wide),
        "4-hash1271" | "4-2lhash1271" => (Some(scalar), avx2, avx512),
        name if name.ends_with("auth256") => (None, avx2, avx512 && bytes),
        _ => (None, avx2, avx512),
    };
    let mut kernels = vec![(Kernel::Portable, true)];
    kernels.extend(scalar.map(|present| (Kernel::Scalar, present)));
    kernels.push((Kernel::Avx2, avx2));
    if ["4-decbrwhash1305", "4-hash1271", "4-2lhash1271"].contains(&algorithm.to_string().as_str()) {
        kernels.push((Kernel::Hybrid, hybrid));
    }
    if ["1305", "1271"].iter().any(|prime| algorithm.to_string().ends_with(prime)) {
        kernels.push((Kernel::Avx512F, avx512f));
    }
    kernels.push((Kernel::Avx512, avx512));
    match algorithm.to_string().as_str() {
        "2-hash1271" | "3-hash1271" | "2-2lhash1271" | "3-2lhash1271" => {}
        name if name.ends_with("auth256") => {}
        "clhash" => kernels.push((Kernel::Neon, neon && arm_has!("aes"))),
        _ => kernels.push((Kernel::Neon, neon)),
    }
    kernels
}
