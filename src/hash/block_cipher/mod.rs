//! Fifteen hashes without a key, built on AES and Rijndael-256: one Merkle-Damgård driver for them all.
//!
//! Each block needs the result of the one before, so a message cannot be shared between threads.

mod cipher;
mod compress;
mod field;
mod portable;
mod schedule;
mod scheme;

use std::sync::{Arc, LazyLock};

use compress::Permutations;
use portable::Portable;
use schedule::{AES_128, AES_256, Long, RIJNDAEL_256, Ready, RoundKeys, Short, expand};
pub(super) use scheme::Scheme;

use super::Digest;
use super::choice::Choice;
use super::stream::{Engine, Stream};
use crate::kernel::{Block, BlockWork, Cpu, Kernel};

const MAX_BLOCK: usize = 64;
/// If the message is the key, this many blocks have their key schedules made side by side.
const AHEAD: usize = 4;

static PERMUTATIONS: LazyLock<Permutations> = LazyLock::new(|| Permutations::new(Portable::default()));

/// The longest chaining value, in pieces. Most schemes use only the first two.
type Chain = [[u8; 16]; 6];

impl Engine for Scheme {
    fn digest(&self, cpu: Cpu, bytes: &[u8]) -> Digest {
        let mut message = Message::new(*self, cpu);
        message.update(bytes);
        message.finalize()
    }

    fn stream(self: Arc<Self>, choice: Choice) -> Box<dyn Stream> {
        Box::new(Message::new(*self, choice.cpu()))
    }

    fn kernel(&self, cpu: Cpu) -> Kernel {
        cpu.aes.map_or(Kernel::Portable, |aes| aes.level())
    }
}

#[derive(Clone)]
struct Message {
    scheme: Scheme,
    cpu: Cpu,
    chain: Chain,
    /// The start of the next block. How much there is follows from the length.
    pending: [u8; MAX_BLOCK],
    length: u64,
}

impl Message {
    fn new(scheme: Scheme, cpu: Cpu) -> Self {
        let chain = std::array::from_fn(|piece| std::array::from_fn(|byte| (16 * piece + byte) as u8));
        Self { scheme, cpu, chain, pending: [0; MAX_BLOCK], length: 0 }
    }

    fn pending_len(&self) -> usize {
        (self.length % self.scheme.block_len() as u64) as usize
    }

    fn compress(&mut self, scheme: Scheme, blocks: &[u8]) {
        let work = Compress { scheme, chain: &mut self.chain, pieces: blocks.as_chunks().0 };
        match self.cpu.aes {
            _ if blocks.is_empty() => {}
            Some(aes) => aes.run(work),
            None => work.run(Portable::default()),
        }
    }
}

impl Stream for Message {
    fn pieces(&self, _offset: u64, _bytes: &[u8]) {
        unreachable!("a hash without parts takes no pieces");
    }

    fn update(&mut self, mut bytes: &[u8]) {
        let (block, pending) = (self.scheme.block_len(), self.pending_len());
        self.length += bytes.len() as u64;
        if pending > 0 {
            let fill;
            (fill, bytes) = bytes.split_at(bytes.len().min(block - pending));
            self.pending[pending..][..fill.len()].copy_from_slice(fill);
            if pending + fill.len() < block {
                return;
            }
            self.compress(self.scheme, &{ self.pending }[..block]);
        }
        let (blocks, rest) = bytes.split_at(bytes.len() - bytes.len() % block);
        self.compress(self.scheme, blocks);
        self.pending[..rest.len()].copy_from_slice(rest);
    }

    fn finalize(&self) -> Digest {
        let (mut end, pending) = (self.clone(), self.pending_len());
        // The byte 80, the fewest zeros, and the length in bits.
        let mut padding = [0; MAX_BLOCK + 8];
        let padding = &mut padding[..(pending + 9).next_multiple_of(self.scheme.block_len()) - pending];
        padding[0] = 0x80;
        *padding.last_chunk_mut().expect("it has nine bytes or more") =
            self.length.wrapping_mul(8).to_be_bytes();
        end.update(padding);

        if self.scheme == Scheme::KnudsenPreneel {
            end.compress(Scheme::Hirose, { end.chain }[2..4].as_flattened());
        }
        if self.scheme == Scheme::Luffa {
            end.compress(Scheme::Luffa, &[0; 32]);
            let all = end.chain.as_flattened();
            return Digest::new(&std::array::from_fn::<u8, 32, _>(|byte| {
                all[byte] ^ all[32 + byte] ^ all[64 + byte]
            }));
        }
        Digest::new(end.chain[..2].as_flattened())
    }
}

/// Takes whole blocks into the chaining value.
struct Compress<'a> {
    scheme: Scheme,
    chain: &'a mut Chain,
    pieces: &'a [[u8; 16]],
}

impl BlockWork for Compress<'_> {
    #[inline(always)]
    fn run<B: Block>(self, zero: B) {
        // These are macros, since a closure that is not inlined would lose the processor's instructions.
        macro_rules! each_block {
            ($function:ident $(, $permutations:expr)?) => {{
                let mut value = load(zero, self.chain);
                for block in self.pieces.as_chunks().0 {
                    value = compress::$function(value, load_block(zero, block) $(, $permutations)?);
                }
                store(value, self.chain);
            }};
        }
        macro_rules! each_key {
            ($function:ident, $schedule:ident, $count:expr) => {{
                let (mut value, mut schedules) = (load(zero, self.chain), [[[0; 16]; $count]; AHEAD]);
                for blocks in self.pieces.as_chunks().0.chunks(AHEAD) {
                    let mut keys = [$schedule(load_block(zero, &blocks[0])); AHEAD];
                    for (key, block) in keys.iter_mut().zip(blocks) {
                        *key = $schedule(load_block(zero, block));
                    }
                    expand(keys, &mut schedules);
                    for schedule in &schedules[..blocks.len()] {
                        value = compress::$function(value, Ready(zero, schedule));
                    }
                }
                store(value, self.chain);
            }};
        }
        match self.scheme {
            Scheme::Dm => each_key!(dm, long_key, RIJNDAEL_256),
            Scheme::Mjh => each_key!(mjh, short_key, AES_128),
            Scheme::MjhDouble => each_key!(mjh, long_key, AES_256),
            Scheme::AbreastDm => each_block!(abreast_dm),
            Scheme::Hirose => each_block!(hirose),
            Scheme::Mdc2 => each_block!(mdc2),
            Scheme::KnudsenPreneel => each_block!(knudsen_preneel),
            Scheme::Peyrin1 => each_block!(peyrin1),
            Scheme::Peyrin2 => each_block!(peyrin2),
            Scheme::Qpb => each_block!(qpb),
            Scheme::Lp231 => each_block!(lp231, &PERMUTATIONS),
            Scheme::Lp362 => each_block!(lp362, &PERMUTATIONS),
            Scheme::ShrimptonStam => each_block!(shrimpton_stam, &PERMUTATIONS),
            Scheme::Lane => each_block!(lane, &PERMUTATIONS),
            Scheme::Luffa => each_block!(luffa, &PERMUTATIONS),
        }
    }
}

#[inline(always)]
fn short_key<B: Block>([m]: [B; 1]) -> impl RoundKeys<B> + Copy {
    Short(m)
}

#[inline(always)]
fn long_key<B: Block>([m1, m2]: [B; 2]) -> impl RoundKeys<B> + Copy {
    Long(m1, m2)
}

/// The first `N` pieces.
#[inline(always)]
fn load<B: Block, const N: usize>(zero: B, pieces: &[[u8; 16]]) -> [B; N] {
    let mut blocks = [zero; N];
    for (block, &piece) in blocks.iter_mut().zip(&pieces[..N]) {
        *block = zero.with(piece);
    }
    blocks
}

#[inline(always)]
fn load_block<B: Block, const N: usize>(zero: B, block: &[[u8; 16]; N]) -> [B; N] {
    load(zero, block)
}

#[inline(always)]
fn store<B: Block, const N: usize>(value: [B; N], chain: &mut Chain) {
    for (piece, block) in chain.iter_mut().zip(value) {
        *piece = block.bytes();
    }
}
