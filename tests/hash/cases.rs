//! Keys and messages, each with the digest that it must have.

use std::sync::LazyLock;

use brwsum::hash::Algorithm;

use crate::reference;

const LONGEST: usize = 17 << 20;

pub struct Case {
    pub name: String,
    pub key: Vec<u8>,
    pub message: &'static [u8],
    pub digest: Vec<u8>,
}

/// The inputs of digests.tsv: one byte repeated, or BLAKE3's output stream for a word.
pub fn input(name: &str, len: usize) -> &'static [u8] {
    fn stream(word: &str, len: usize) -> Vec<u8> {
        let mut bytes = vec![0; len];
        blake3::Hasher::new().update(word.as_bytes()).finalize_xof().fill(&mut bytes);
        bytes
    }
    static INPUTS: LazyLock<[(&str, Vec<u8>); 4]> = LazyLock::new(|| {
        [
            ("00", vec![0; LONGEST]),
            ("ff", vec![0xff; LONGEST]),
            ("key", stream("key", 65536)),
            ("message", stream("message", LONGEST)),
        ]
    });
    &INPUTS.iter().find(|input| input.0 == name).expect("a known input").1[..len]
}

/// Seeded numbers.
pub struct Random(blake3::OutputReader);

impl Random {
    pub fn new(seed: &str) -> Self {
        Self(blake3::Hasher::new().update(seed.as_bytes()).finalize_xof())
    }

    pub fn below(&mut self, end: usize) -> usize {
        let mut bytes = [0; 4];
        self.0.fill(&mut bytes);
        u32::from_le_bytes(bytes) as usize % end
    }

    /// Long runs of ones and of zeros, which drive carries as random bits never do.
    fn runs(&mut self, len: usize) -> Vec<u8> {
        let mut bytes = Vec::new();
        while bytes.len() < len {
            bytes.resize(bytes.len() + self.below(40), [0xff, 0xff, 0][self.below(3)]);
            bytes.push([0xfe, 0x7f, 0x80, 0x01, 0xfb, 0x3f, 0x0f, 0xf0][self.below(8)]);
        }
        bytes.truncate(len);
        bytes
    }
}

fn by_reference(algorithm: Algorithm, name: &str, key: &[u8], message: &'static [u8]) -> Case {
    let digest = reference::digest(&algorithm.to_string(), key, message);
    Case { name: format!("{name}, {} bytes", message.len()), key: key.to_vec(), message, digest }
}

/// Pseudorandom input at each length, and with `all_ones` that too.
fn of_lengths(algorithm: Algorithm, all_ones: bool, lengths: impl IntoIterator<Item = usize>) -> Vec<Case> {
    let inputs = &[("key", "message"), ("ff", "ff")][..1 + usize::from(all_ones)];
    let case = |len, &(key, message)| {
        by_reference(algorithm, message, input(key, algorithm.key_len()), input(message, len))
    };
    lengths.into_iter().flat_map(|len| inputs.iter().map(move |inputs| case(len, inputs))).collect()
}

fn is_headline(algorithm: Algorithm) -> bool {
    ["4-decbrwhash1305", "4-hash1271"].contains(&algorithm.to_string().as_str())
}

pub fn published(algorithm: Algorithm) -> Vec<Case> {
    let rows =
        include_str!("../vectors/digests.tsv").lines().skip(1).map(|row| row.split('\t').collect::<Vec<_>>());
    let case = |row: Vec<&str>| {
        let digest =
            (0..row[4].len()).step_by(2).map(|at| u8::from_str_radix(&row[4][at..at + 2], 16).unwrap());
        Case {
            name: row[1..4].join(" "),
            key: input(row[1], algorithm.key_len()).to_vec(),
            message: input(row[2], row[3].parse().unwrap()),
            digest: digest.collect(),
        }
    };
    rows.filter(|row| row[0].parse::<Algorithm>().unwrap() == algorithm).map(case).collect()
}

/// The rows of block-cipher-digests.tsv, which the reference must meet too.
pub fn published_without_key(algorithm: Algorithm) -> Vec<Case> {
    let rows = include_str!("../vectors/block-cipher-digests.tsv")
        .lines()
        .map(|row| row.split('\t').collect::<Vec<_>>());
    let case = |row: Vec<&str>| {
        let case = by_reference(algorithm, "message", &[], input("message", row[1].parse().unwrap()));
        assert_eq!(base16ct::lower::encode_string(&case.digest), row[2], "the reference, {}", case.name);
        case
    };
    rows.filter(|row| row[0] == algorithm.to_string()).map(case).collect()
}

/// The reference of the block-cipher hashes is slow.
pub fn every_short_length(algorithm: Algorithm) -> Vec<Case> {
    of_lengths(algorithm, false, (0..=300).chain([1000, 5003]))
}

pub fn every_length(algorithm: Algorithm) -> Vec<Case> {
    of_lengths(algorithm, is_headline(algorithm), 0..=4200)
}

/// Both sides of each power of two of blocks, and of groups: to 16 MiB for the headline algorithms,
/// and to 512 KiB, which is two pieces, for the others.
pub fn boundaries(algorithm: Algorithm) -> Vec<Case> {
    let name = algorithm.to_string();
    let parameter = name.split_once('-').map_or(1, |(parameter, _)| parameter.parse().unwrap());
    let block = if name.ends_with("1271") { 15 } else { 16 };
    let (unit, row) = match &name {
        name if name.contains("decbrw") => (block, block * parameter),
        name if name.contains("-hash") || name.contains("2lhash") => (block * ((1 << parameter) - 1), block),
        _ => (block, block),
    };
    let longest = if is_headline(algorithm) { 16 << 20 } else { 512 << 10 };
    let edges = (0..24).map(|k| unit << k).filter(|edge| (4096..=longest).contains(edge));
    of_lengths(
        algorithm,
        is_headline(algorithm),
        edges.flat_map(|edge| [edge - row, edge - row + 1, edge - 1, edge, edge + 1]),
    )
}

pub fn extremes(algorithm: Algorithm) -> Vec<Case> {
    let (mut random, key_len) = (Random::new("extremes"), algorithm.key_len());
    let mut keys: Vec<_> = [
        0,
        1,
        2,
        u128::MAX,
        u128::MAX - 1,
        u128::MAX >> 1,
        u128::MAX >> 2,
        1 << 125,
        1 << 127,
        (1 << 44) - 1,
    ]
    .map(|key: u128| key.to_le_bytes().into_iter().cycle().take(key_len).collect())
    .into();
    keys.extend((0..20).map(|_| random.runs(key_len)));
    let runs = &*random.runs(150_000).leak();
    let mut cases = Vec::new();
    for (index, key) in keys.iter().enumerate() {
        for (name, message) in
            [("ff", input("ff", runs.len())), ("00", input("00", runs.len())), ("runs", runs)]
        {
            for longest in [200, 9000, if index == 3 { runs.len() } else { 40 }] {
                let message = &message[random.below(longest / 4)..longest];
                cases.push(by_reference(algorithm, &format!("key {index}, {name}"), key, message));
            }
        }
    }
    cases
}

/// Lengths at which some kernel's last read is the message's last byte, and others.
pub fn assorted(algorithm: Algorithm) -> Vec<Case> {
    let mut random = Random::new("assorted");
    let whole = |block: usize| {
        let trees =
            (2..13).flat_map(move |k| [1, 2, 4, 8, 16].map(|streams| ((1 << k) - 1) * streams * block));
        trees.chain((2..6).map(move |k| ((1 << k) - 1) * 24 * block)).chain([
            64 * block,
            1024 * block,
            32 * 15 * block,
            64 * 15 * block,
        ])
    };
    let lengths =
        whole(15).chain(whole(16)).filter(|&len| len < 70_000).chain((0..20).map(|k| random.below(1 << k)));
    of_lengths(algorithm, false, lengths)
}
