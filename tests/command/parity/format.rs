//! The frozen parity in tests/vectors, against a slow second implementation of docs/parity-format.md.

use std::fs;

use crate::shell::Shell;

const VECTORS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/vectors");
const COPY_VECTORS: &str = "bash $PROJECT/tests/vectors/make-parity-sample; cp -r $PROJECT/tests/vectors/rows.brwsum* .; chmod -R u+w,go= rows.brwsum*";

const CANTOR_BASIS: [u16; 16] = [
    0x0001, 0xACCA, 0x3C0E, 0x163E, 0xC582, 0xED2E, 0x914C, 0x4012, 0x6C98, 0x10D8, 0x6A72, 0xB900, 0xFDB8,
    0xFB34, 0xFF38, 0x991E,
];
const PAYLOAD: usize = 4032;

/// The element of the field that a number stands for.
fn element(number: usize) -> u16 {
    (0..16).filter(|bit| number >> bit & 1 == 1).fold(0, |sum, bit| sum ^ CANTOR_BASIS[bit])
}

fn times(mut a: u16, mut b: u16) -> u16 {
    let mut product = 0;
    while b != 0 {
        product ^= a * (b & 1);
        (a, b) = (a << 1 ^ ((a >> 15) * 0b10_1101), b >> 1);
    }
    product
}

/// `a` to the power 2^16 − 2.
fn inverse(a: u16) -> u16 {
    (0..15).fold(1, |power, _| times(times(power, a), times(power, a)))
}

fn elements(shard: &[u8]) -> Vec<u16> {
    let number = |part: &[u8], at: usize| usize::from(part[at]) | usize::from(part[32 + at]) << 8;
    shard.chunks(64).flat_map(|part| (0..32).map(move |at| element(number(part, at)))).collect()
}

/// Checks the `recovery` shards by Lagrange's formula.
fn check_code(originals: &[&[u8]], recovery: &[&[u8]]) {
    let first = recovery.len().next_power_of_two();
    let points: Vec<_> = (first..(first + originals.len()).next_power_of_two()).map(element).collect();
    let product_at = |x: u16| points.iter().filter(|&&p| p != x).fold(1, |all, p| times(all, x ^ p));
    let known: Vec<_> =
        originals.iter().zip(&points).map(|(shard, &p)| (elements(shard), p, product_at(p))).collect();
    for (j, shard) in recovery.iter().enumerate() {
        let (x, mut values) = (element(j), vec![0; shard.len() / 2]);
        let at_x = product_at(x);
        for (original, point, at_point) in &known {
            let weight = times(at_x, inverse(times(x ^ point, *at_point)));
            values.iter_mut().zip(original).for_each(|(sum, &value)| *sum ^= times(weight, value));
        }
        assert!(values == elements(shard), "recovery shard {j}");
    }
}

fn number(value: usize) -> [u8; 8] {
    (value as u64).to_be_bytes()
}

fn unhex(text: &str) -> Vec<u8> {
    (0..text.len()).step_by(2).map(|at| u8::from_str_radix(&text[at..at + 2], 16).unwrap()).collect()
}

/// The root key of a manifest under `blake3`.
struct Keys([u8; 32]);

impl Keys {
    fn key(&self, name: &str) -> [u8; 32] {
        blake3::keyed_hash(&self.0, name.as_bytes()).into()
    }

    fn short_tag(&self, kind: u8, bytes: &[u8], path: &[u8]) -> Vec<u8> {
        let digest = blake3::keyed_hash(&self.key("hash key blake3"), bytes);
        let text = [&[kind][..], &(bytes.len() as u64).to_le_bytes(), digest.as_bytes(), path].concat();
        blake3::keyed_hash(&self.key("tag key blake3"), &text).as_bytes()[..8].to_vec()
    }

    fn mac(&self, strings: &[&[u8]]) -> blake3::Hash {
        let framed = strings.iter().map(|string| [&(string.len() as u64).to_le_bytes(), *string].concat());
        blake3::keyed_hash(&self.key("parity key"), &framed.collect::<Vec<_>>().concat())
    }
}

/// Checks the sectors of `file`, and that they hold `index`.
fn check_sectors(file: &[u8], mut index: Vec<u8>) {
    let (count, needed) = (file.len() / 4096, index.len().div_ceil(PAYLOAD));
    assert!(file.len() == count * 4096 && needed > 1 && count > needed, "{needed} of {count}");
    let fields = [&b"brwsum parity 1\n"[..], &number(index.len()), &number(count)].concat();
    let mut payloads = Vec::new();
    for (position, sector) in file.chunks(4096).enumerate() {
        let (payload, trailer) = sector.split_at(PAYLOAD);
        let sum = blake3::hash(&[&number(position), payload, &fields].concat());
        assert_eq!(trailer, [&fields[..], sum.as_bytes()].concat(), "sector {position}");
        payloads.push(payload);
    }
    index.resize(needed * PAYLOAD, 0);
    assert_eq!(payloads[..needed].concat().iter().zip(&index).position(|(a, b)| a != b), None);
    check_code(&payloads[..needed], &payloads[needed..]);
}

#[test]
fn each_byte_of_the_frozen_parity_follows_from_the_definition() {
    let shell = Shell::new();
    shell.ok("bash $PROJECT/tests/vectors/make-parity-sample");
    let manifest = fs::read_to_string(format!("{VECTORS}/rows.brwsum")).unwrap();
    let field = |name| manifest.lines().find_map(|line| line.strip_prefix(name)).unwrap();
    let secret = [unhex(field("salt ")), b"kdf key\n".to_vec(), (0..32).collect()].concat();
    let keys = Keys(blake3::derive_key("brwsum 1 root key", &secret));
    let parity = |end: &str| fs::read(format!("{VECTORS}/rows.brwsum.parity/{}{end}", field("key-check ")));

    let text = "brwsum parity 1\nshare 40%\nmanifest /tmp/rows.brwsum\n";
    let mac = keys.mac(&[b"settings", text.as_bytes()]);
    assert_eq!(String::from_utf8(parity(".settings").unwrap()).unwrap(), format!("{text}mac {mac}\n"));

    let (id, share) = ("0000000005c86877", 4000);
    let (group, mut bytes) = (unhex(id), Vec::new());
    let mut index = [number(share), number(200)].concat();
    for first_name in 100..300 {
        let before = format!("rows/{first_name}");
        let path = if first_name == 100 { "rows/moved" } else { &before };
        let content = fs::read(shell.path(path)).unwrap();
        index.extend([path, &before].map(|path| keys.short_tag(b'f', &content, path.as_bytes())).concat());
        index.extend([content.len(), 0, content.len(), 0].map(number).concat());
        bytes.extend(content);
    }
    index.extend(keys.mac(&[b"group", &group, &index]).as_bytes());

    let (total, share_of) = (bytes.len(), |x: usize| (x * share).div_ceil(10_000));
    let most = (total / 200).min(share_of(total) / 4);
    let length = (6..=12).map(|bits| 1 << bits).rfind(|&length| length <= most).unwrap_or(64);
    let filled = total.div_ceil(length);
    let wanted = share_of(filled).max(16 * 200 / length);
    let stripes = wanted.div_ceil(128);
    let (data_rows, parity_rows) =
        (filled.div_ceil(stripes), (wanted + (stripes - 1).min(filled / 256)) / stripes);
    assert!(stripes > 1 && data_rows * stripes > filled, "{stripes} stripes, {filled} blocks");
    bytes.resize(data_rows * stripes * length, 0);
    bytes.extend(parity(&format!("-{id}.blocks")).unwrap());
    assert_eq!(bytes.len(), (data_rows + parity_rows) * stripes * length);

    let blocks: Vec<_> = bytes.chunks(length).collect();
    let mut rotations = vec![[0; 4]; data_rows + parity_rows];
    blake3::Hasher::new().update(&group).finalize_xof().fill(rotations.as_flattened_mut());
    for stripe in 0..stripes {
        let block = |(row, &rotation)| {
            blocks[row * stripes + (stripe + u32::from_be_bytes(rotation) as usize) % stripes]
        };
        let shards: Vec<_> = rotations.iter().enumerate().map(block).collect();
        check_code(&shards[..data_rows], &shards[data_rows..]);
    }
    for (at, block) in blocks.iter().enumerate() {
        let is_filling = (filled..data_rows * stripes).contains(&at);
        let path = [&group[..], &number(at)].concat();
        index.extend(if is_filling { vec![0; 8] } else { keys.short_tag(b'B', block, &path) });
    }
    check_sectors(&parity(&format!("-{id}.index")).unwrap(), index);
}

#[test]
fn the_frozen_parity_repairs_though_it_is_damaged_too() {
    let shell = Shell::new();
    shell.ok(COPY_VECTORS);
    shell.ok("cp -r rows good; rm rows/1[1-4]? rows/moved; echo rot >rows/250
        for file in rows.brwsum.parity/*.{index,blocks}; do dd if=/dev/zero of=$file bs=4096 count=1 conv=notrunc; done");
    let repaired = shell
        .ok("brwsum repair rows.brwsum --restore all -q | grep -c 'REPAIRED from parity'; diff -r rows good");
    repaired.gives(0, &["42"]);
}
