//! The block-cipher hashes, a byte at a time.

use std::ops::Add;
use std::sync::LazyLock;

use num_bigint::BigUint;

/// `+` is XOR.
#[derive(Clone)]
struct Bytes(Vec<u8>);

impl Add for &Bytes {
    type Output = Bytes;

    fn add(self, other: Self) -> Bytes {
        assert_eq!(self.0.len(), other.0.len());
        Bytes(self.0.iter().zip(&other.0).map(|(a, b)| a ^ b).collect())
    }
}

macro_rules! sum {
    ($first:expr $(, $term:expr)+) => {{
        let sum = $first.clone();
        $(let sum = &sum + &$term;)+
        sum
    }};
}

macro_rules! join {
    ($($part:expr),+) => { Bytes([$(&$part.0[..]),+].concat()) };
}

fn pieces(bytes: &Bytes, len: usize) -> Vec<Bytes> {
    bytes.0.chunks(len).map(|piece| Bytes(piece.into())).collect()
}

fn byte_product(a: u8, b: u8) -> u8 {
    let doubled = |a: &u8| Some(a << 1 ^ if *a >= 0x80 { 0x1b } else { 0 });
    let multiples = std::iter::successors(Some(a), doubled);
    multiples.zip(0..8).filter(|(_, bit)| b >> bit & 1 == 1).fold(0, |sum, (multiple, _)| sum ^ multiple)
}

static S_BOX: LazyLock<[u8; 256]> = LazyLock::new(|| {
    std::array::from_fn(|byte| {
        let inverse = (0..=255).find(|&other| byte_product(byte as u8, other) == 1).unwrap_or(0);
        (0..5).fold(0x63, |sum, turn| sum ^ inverse.rotate_left(turn))
    })
});

/// Rijndael, with a key and a block of 16 or 32 bytes.
fn encrypt(key: &Bytes, block: &Bytes) -> Bytes {
    let (key_words, columns) = (key.0.len() / 4, block.0.len() / 4);
    let (rounds, shifts) =
        (key_words.max(columns) + 6, if columns == 8 { [0, 1, 3, 4] } else { [0, 1, 2, 3] });
    let substitute = |byte: u8| S_BOX[usize::from(byte)];

    let (mut words, mut constant) = (key.0.as_chunks::<4>().0.to_vec(), 1);
    for i in key_words..columns * (rounds + 1) {
        let mut word = words[i - 1];
        if i % key_words == 0 {
            word.rotate_left(1);
            word = word.map(substitute);
            word[0] ^= constant;
            constant = byte_product(constant, 2);
        } else if i % key_words == 4 {
            word = word.map(substitute);
        }
        words.push(std::array::from_fn(|row| word[row] ^ words[i - key_words][row]));
    }
    let round_key = |round: usize| Bytes(words[round * columns..][..columns].concat());

    let mut state = block + &round_key(0);
    for round in 1..=rounds {
        let mut next = Vec::new();
        for column in 0..columns {
            let a: [u8; 4] =
                std::array::from_fn(|row| substitute(state.0[(column + shifts[row]) % columns * 4 + row]));
            let mix = |row: usize| {
                byte_product(a[row], 2)
                    ^ byte_product(a[(row + 1) % 4], 3)
                    ^ a[(row + 2) % 4]
                    ^ a[(row + 3) % 4]
            };
            next.extend(if round == rounds { a } else { std::array::from_fn(mix) });
        }
        state = &Bytes(next) + &round_key(round);
    }
    state
}

fn d(key: &Bytes, block: &Bytes) -> Bytes {
    &encrypt(key, block) + block
}

fn p(i: u8, block: &Bytes) -> Bytes {
    encrypt(&Bytes(vec![i; block.0.len()]), block)
}

fn small(i: u8, len: usize) -> Bytes {
    Bytes([vec![i], vec![0; len - 1]].concat())
}

fn product(a: &Bytes, b: &Bytes) -> Bytes {
    let bits = 8 * a.0.len() as u64;
    let modulus = (BigUint::from(1u8) << bits) + if bits == 128 { 0x87u32 } else { 0x425 };
    let (factor, multiplier, mut sum) =
        (BigUint::from_bytes_le(&a.0), BigUint::from_bytes_le(&b.0), BigUint::ZERO);
    for bit in (0..multiplier.bits()).rev() {
        sum <<= 1;
        if sum.bit(bits) {
            sum ^= &modulus;
        }
        if multiplier.bit(bit) {
            sum ^= &factor;
        }
    }
    let mut bytes = sum.to_bytes_le();
    bytes.resize(a.0.len(), 0);
    Bytes(bytes)
}

fn times(factor: u8, a: &Bytes) -> Bytes {
    product(a, &small(factor, a.0.len()))
}

fn l(value: &Bytes) -> Bytes {
    let w = pieces(value, 4);
    join!(w[7], sum!(w[0], w[7]), w[1], sum!(w[2], w[7]), sum!(w[3], w[7]), w[4], w[5], w[6])
}

fn compress(name: &str, v: &Bytes, m: &Bytes) -> Bytes {
    let (vs, ms, c) = (pieces(v, 16), pieces(m, 16), |i| small(i, 16));
    let (v1, v2, m1) = (&vs[0], &vs[1], &ms[0]);
    match name {
        "dm-rijndael256" => d(m, v),
        "abreast-dm-aes256" => {
            let flipped = Bytes(v2.0.iter().map(|byte| !byte).collect());
            join!(sum!(encrypt(&join!(v2, m), v1), v1), sum!(encrypt(&join!(m, v1), &flipped), v2))
        }
        "hirose-aes256" => join!(d(&join!(v2, m), v1), d(&join!(v2, m), &sum!(v1, c(1)))),
        "mdc2-aes128" => {
            let (a, b) = (pieces(&d(v1, m), 8), pieces(&d(v2, m), 8));
            join!(a[0], b[1], b[0], a[1])
        }
        "mjh-aes128" | "mjh-double-aes256" => {
            join!(d(m, &sum!(v1, v2)), sum!(times(2, &d(m, &sum!(v1, v2, c(1)))), v1))
        }
        "knudsen-preneel-aes256" => {
            let (v3, v4, m2) = (&vs[2], &vs[3], &ms[1]);
            join!(
                d(&join!(v1, v2), &sum!(v3, c(1))),
                d(&join!(v4, m1), &sum!(m2, c(2))),
                d(&join!(sum!(v1, v4), sum!(v2, m1)), &sum!(v3, m2, c(3))),
                d(&join!(sum!(v1, m2), sum!(v2, v4, m2)), &sum!(v3, m1, c(4)))
            )
        }
        "peyrin1-aes128" | "peyrin2-aes256" => {
            let calls = match ms.get(1) {
                None => {
                    [(v2.clone(), v1), (m.clone(), v2), (sum!(v1, v2), m), (m.clone(), v1), (v2.clone(), v1)]
                }
                Some(m2) => [
                    (join!(v2, m1), v1),
                    (join!(v2, m2), v1),
                    (m.clone(), v1),
                    (join!(v2, m1), v1),
                    (m.clone(), v2),
                ],
            };
            let f: Vec<_> =
                calls.iter().zip(1..).map(|((key, block), i)| d(key, &(*block + &c(i)))).collect();
            join!(sum!(f[0], f[1], f[2]), sum!(f[2], f[3], f[4]))
        }
        "qpb-aes256" => {
            let z1 = d(&join!(v1, m), v2);
            join!(z1, sum!(product(&z1, &sum!(product(v2, &z1), v1)), m))
        }
        "lp231-rijndael256" => {
            let (y1, y2) = (p(1, v), p(2, m));
            let y3 = p(3, &sum!(v, times(2, m), y1, y2));
            sum!(v, m, times(2, &y1), times(4, &y2), times(2, &y3))
        }
        "shrimpton-stam-rijndael256" => sum!(v, p(1, v), p(3, &sum!(v, m, p(1, v), p(2, m)))),
        "lp362-aes128" => {
            let (u1, u2, u3) = (sum!(v1, p(1, v1)), sum!(v2, p(2, v2)), sum!(m, p(3, m)));
            let (y4, y5) = (p(4, &u1), p(5, &u2));
            join!(sum!(u1, u2, u3, y4, p(6, &sum!(u3, y4))), sum!(u1, times(2, &u2), times(4, &u3), y5))
        }
        "lane-rijndael256" => {
            let (m2, m3, m4) = (&ms[1], &ms[2], &ms[3]);
            let w1 = join!(sum!(v1, m1, m2, m3, m4), sum!(v2, m1, m3));
            let w2 = join!(sum!(v1, v2, m1, m3, m4), sum!(v1, m2, m3));
            let w3 = join!(sum!(v1, v2, m1, m2, m3), sum!(v1, m1, m4));
            let left = sum!(p(1, &w1), p(2, &w2), p(3, &w3));
            sum!(p(7, &left), p(8, &sum!(p(4, v), p(5, &join!(m1, m2)), p(6, &join!(m3, m4)))))
        }
        "luffa-rijndael256" => {
            let [a, b, c] = &pieces(v, 32)[..] else { unreachable!() };
            let t = l(&sum!(a, b, c));
            join!(p(1, &sum!(a, t, m)), p(2, &sum!(b, t, l(m))), p(3, &sum!(c, t, l(&l(m)))))
        }
        _ => panic!("{name} is unknown"),
    }
}

pub fn digest(name: &str, message: &[u8]) -> Vec<u8> {
    let (chain, block) = match name {
        "knudsen-preneel-aes256" => (64, 32),
        "luffa-rijndael256" => (96, 32),
        "lane-rijndael256" => (32, 64),
        "mjh-double-aes256" | "peyrin2-aes256" => (32, 32),
        _ if name.ends_with("rijndael256") => (32, 32),
        _ => (32, 16),
    };
    let mut padded = [message, &[0x80]].concat();
    while (padded.len() + 8) % block != 0 {
        padded.push(0);
    }
    padded.extend((8 * message.len() as u64).to_be_bytes());
    let v =
        pieces(&Bytes(padded), block).iter().fold(Bytes((0..chain).collect()), |v, m| compress(name, &v, m));
    match name {
        "knudsen-preneel-aes256" => {
            let (v, h) = (pieces(&v, 16), |v: &Bytes, m| compress("hirose-aes256", v, m));
            h(&h(&join!(v[0], v[1]), &v[2]), &v[3]).0
        }
        "luffa-rijndael256" => {
            let v = pieces(&compress(name, &v, &Bytes(vec![0; 32])), 32);
            sum!(v[0], v[1], v[2]).0
        }
        _ => v.0,
    }
}
