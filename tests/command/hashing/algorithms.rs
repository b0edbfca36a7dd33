//! Choosing an algorithm and a kernel, and `digest` and `algorithms`.

use brwsum::hash::{Algorithm, AlgorithmFamily, HashKey, Kernel};

use crate::processor::{kernels, levels};
use crate::shell::Shell;

fn hex(bytes: &[u8]) -> String {
    bytes.iter().map(|byte| format!("{byte:02x}")).collect()
}

#[test]
fn digest_gives_the_poly1305_value_of_rfc_8439() {
    let shell = Shell::new();
    // Section 2.5.2: r after clamping, and the tag less the pad s.
    shell.write("r", 0x0806_d540_0e52_447c_036d_5554_08be_d685_u128.to_le_bytes());
    let digest = 0xa927_010c_af8b_2bc2_c636_5130_c11d_06a8_u128
        .wrapping_sub(0x1bf5_4941_aff6_bf4a_fdb2_0dfb_8a80_0301);
    shell
        .run("printf 'Cryptographic Forum Research Group' | brwsum digest -a polyhash1305 --hash-key r")
        .gives(0, &[&format!("{}  -", hex(&digest.to_le_bytes()))]);
}

#[test]
fn digest_without_a_flag_prints_what_b3sum_prints_whatever_the_secret() {
    let shell = Shell::new();
    let line = |content: &[u8], name| format!("{}  {name}", blake3::hash(content));
    shell
        .run("echo a >a; : >b; echo c | brwsum digest a - b; echo d | env -u BRWSUM_KEY brwsum digest")
        .gives(0, &[&line(b"a\n", "a"), &line(b"c\n", "-"), &line(b"", "b"), &line(b"d\n", "-")]);
    shell.run("brwsum digest -a blake3 b").gives(0, &[&line(b"", "b")]);
    if shell.has("b3sum") {
        shell.ok(r"seq 500000 >big; touch 'back\slash' $'new\nline' $'a\ttab' ' é ' $'\xff'; cmp <(b3sum *) <(brwsum digest *)");
    }
}

#[test]
fn digest_reports_what_it_cannot_read_and_says_that_it_authenticates_nothing() {
    let shell = Shell::new();
    shell.ok("head -c 16 /dev/zero >key; echo a >a");
    shell
        .run("brwsum digest --hash-key key none a .")
        .gives(2, &[&format!("{:032}  a", 0)])
        .says("none: No such file")
        .says("directory");
    shell.run("brwsum digest --hash-key a a").fails(2, "exactly 16 bytes, not 2");
    shell.run("brwsum digest --hash-key /dev/zero a").fails(2, "exactly 16 bytes");
    assert!(shell.ok("brwsum digest -h").out.contains("authenticate nothing"));
}

#[test]
fn every_algorithm_gives_one_digest_from_threads_and_from_a_pipe() {
    let shell = Shell::new();
    let mut bytes = vec![0; 2_700_001];
    blake3::Hasher::new().finalize_xof().fill(&mut bytes);
    shell.write("big", &bytes);
    for algorithm in Algorithm::all() {
        let key = &bytes[99..][..algorithm.key_len()];
        shell.write("key", key);
        let digest = hex(HashKey::new(algorithm, key).unwrap().digest(&bytes).as_ref());
        let flag = if key.is_empty() { "" } else { "--hash-key key" };
        shell
            .run(&format!("cat big | brwsum digest -a {algorithm} {flag} -j 3 big -"))
            .gives(0, &[&format!("{digest}  big"), &format!("{digest}  -")]);
    }
}

#[test]
fn every_algorithm_for_tags_tags_verifies_and_updates() {
    for algorithm in Algorithm::all().filter(|algorithm| algorithm.require_fit_for_tags().is_ok()) {
        let shell = Shell::tagged(&format!("-a {algorithm}"));
        shell.ok("mv t/b t/z; brwsum update m; brwsum verify m; echo ONE >t/a");
        shell.run("brwsum verify m").gives(1, &["t/a: CHANGED"]);
    }
}

#[test]
fn only_five_block_cipher_hashes_are_for_manifests() {
    let five = [
        "dm-rijndael256",
        "abreast-dm-aes256",
        "hirose-aes256",
        "lp231-rijndael256",
        "shrimpton-stam-rijndael256",
    ];
    let shell = Shell::tagged("-a hirose-aes256");
    let rows = shell.ok("brwsum algorithms --json").json();
    let family: Vec<_> = rows.iter().filter(|row| row["family"] == "block-cipher").collect();
    assert_eq!(family.len(), 15);
    for row in family {
        let name = row["name"].as_str().unwrap();
        assert_eq!(row["for_tags"], five.contains(&name), "{name}");
        let ran = shell.run(&format!("brwsum tag t/a -a {name} | awk '$1 == \"f\" {{ print length($2) }}'"));
        if five.contains(&name) {
            ran.gives(0, &["64"]);
        } else {
            ran.fails(2, &format!("{name} is not for manifests: "));
            shell
                .run(&format!("sed s/hirose-aes256/{name}/ m | brwsum verify -"))
                .fails(3, "not for manifests");
        }
    }
}

#[test]
fn digest_takes_a_hash_key_just_when_the_algorithm_has_one() {
    let shell = Shell::new();
    let empty = "7e2cad3554a8835350fc94ea715030f1a94639eb1ce3041c546bdcbd313f5af1  -";
    shell.run("brwsum digest -a dm-rijndael256").gives(0, &[empty]);
    shell.run("brwsum digest -a dm-rijndael256 --hash-key /dev/null").fails(2, "has no key");
    shell.run("brwsum digest -a 4-decbrwhash1305").fails(2, "--hash-key <FILE> is required");
}

#[test]
fn a_family_takes_a_prime_and_a_parameter() {
    let shell = Shell::tagged("");
    for (flags, name) in [
        ("-a 4-DecBRWHash1305", "4-decbrwhash1305"),
        ("-a decbrwhash", "4-decbrwhash1305"),
        ("-a decbrwhash --prime 1271 --param 16", "16-decbrwhash1271"),
        ("--param 8", "8-decbrwhash1305"),
        ("--algorithm hash", "4-hash1271"),
        ("-a brwhash --prime 1305", "brwhash1305"),
        ("-a brwhash --param 3", "3-brwhash1271"),
        ("-a auth256", "256-auth256"),
    ] {
        shell
            .run(&format!("brwsum tag t {flags} | sed -n 2p"))
            .gives(0, &[&format!("algorithm {name}")])
            .never_says("warning");
    }
    shell.run("brwsum tag t -a sha256").fails(2, "{1,2,4,8,16}-decbrwhash{1305,1271}").says("clhash");
    shell.run("brwsum tag t -a hash --param 6").fails(2, "2, 3, 4, 5");
    shell.run("brwsum tag t -a polyhash --prime 7").fails(2, "1305, 1271");
    shell.run("brwsum tag t -a clhash --prime 1305").fails(2, "takes none");
    shell.run("brwsum tag t -a 4-hash1271 --param 3").fails(2, "go with a family");
    shell.ok("brwsum tag t -a clhash").says("about 2^-62.9:");
}

#[test]
fn algorithms_lists_bounds_and_kernels() {
    let shell = Shell::new();
    let text = shell.ok("brwsum algorithms").out;
    assert!(
        text.contains("2^-97.9 over 1305, 2^-96.9 over 1271") && text.contains("{1,8,256}-auth256"),
        "{text}"
    );
    let rows = shell.ok("brwsum algorithms --json").json();
    let mut listed: Vec<_> = rows.iter().map(|row| row["name"].as_str().unwrap()).collect();
    let mut published: Vec<_> = include_str!("../../vectors/digests.tsv")
        .lines()
        .skip(1)
        .chain(include_str!("../../vectors/block-cipher-digests.tsv").lines().skip(1))
        .filter_map(|row| row.split('\t').next())
        .collect();
    listed.sort_unstable();
    published.sort_unstable();
    published.dedup();
    assert_eq!(listed, published);
    for (name, bound) in
        [("polyhash1305", -99.0), ("4-hash1271", -96.9), ("clhash", -62.99), ("8-auth256", -255.0)]
    {
        assert_eq!(rows.iter().find(|row| row["name"] == name).unwrap()["log2_bound_1gib"], bound);
    }
}

#[test]
fn no_printed_bound_is_stronger_than_the_proven_one() {
    let text = Shell::new().ok("brwsum algorithms").out;
    let page = include_str!("../../../docs/algorithms.md").replace('−', "-");
    let exponents = |line: &str| -> Vec<f64> {
        let number = |text: &str| text.split([' ', ',', ';']).next().unwrap().parse().unwrap();
        line.split("2^").skip(1).map(number).collect()
    };
    let table = page.lines().take_while(|line| !line.starts_with("##")).filter(|line| line.starts_with('|'));
    let documented: Vec<_> = table.flat_map(exponents).collect();
    for (family, paragraph) in AlgorithmFamily::all().zip(text.split("\n\n")) {
        let mut members: Vec<_> =
            family.primes().iter().map(|&p| family.member(Some(p), None).unwrap()).collect();
        if members.is_empty() {
            members.push(family.usual());
        }
        let proven: Vec<_> = members.iter().filter_map(|member| member.log2_bound(1 << 30)).collect();
        let printed = exponents(paragraph.lines().find(|line| line.contains("bound:")).unwrap());
        assert_eq!(printed.len(), proven.len(), "{paragraph}");
        for (printed, proven) in printed.into_iter().zip(proven) {
            assert!((proven..proven + 0.1).contains(&printed), "{proven} in {paragraph}");
            assert!(documented.contains(&printed), "the docs lack {printed}");
        }
    }
}

#[test]
fn each_algorithm_takes_a_kernel_that_the_processor_has() {
    for row in Shell::new().ok("brwsum algorithms --json").json() {
        let algorithm = row["name"].as_str().unwrap().parse().unwrap();
        let kernel = row["kernel"].as_str().unwrap().parse().unwrap();
        assert!(kernels(algorithm).contains(&(kernel, true)), "{algorithm} on {kernel}");
    }
}

#[test]
fn a_kernel_works_if_the_processor_has_it_and_is_refused_if_not() {
    let shell = Shell::tagged("");
    for (kernel, present) in levels() {
        let needs = match kernel {
            Kernel::Scalar => "x86-64 with BMI2 and ADX",
            Kernel::Avx2 => "x86-64 with AVX2",
            Kernel::Hybrid => "x86-64 with AVX2, BMI2 and ADX",
            Kernel::Avx512F => "x86-64 with AVX-512 F and BW",
            Kernel::Neon => "64-bit Arm with NEON",
            _ => "x86-64 with AVX-512 VL, IFMA and VBMI2",
        };
        let refusal = format!("this processor cannot run the {kernel} kernel, which needs {needs}\n");
        for command in ["tag t", "verify m", "update m", "bench -a blake3 --size 64"] {
            let ran = shell.run(&format!("brwsum {command} --kernel {kernel}"));
            if present {
                ran.status(0)
            } else {
                ran.fails(2, &refusal)
            };
        }
    }
}
