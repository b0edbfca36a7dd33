//! The tokens on processors without kernels. None can exist, so no method is ever called.

use super::{Bytes, Cpu, HORNER_ROWS, Kernel, Limbs, MAX_LANES, Power};

pub(super) fn detect(_ceiling: Kernel) -> Cpu {
    Cpu::default()
}

macro_rules! absent {
    ($($token:ident { $(fn $name:ident $(<$generic:ident>)? ($($argument:ty),*) -> $result:ty;)* })*) => {$(
        #[derive(Clone, Copy, Debug)]
        pub(crate) enum $token {}

        impl $token {$(
            pub fn $name $(<$generic>)? (self, $(_: $argument),*) -> $result {
                match self {}
            }
        )*}
    )*};
}

absent! {
    Lanes {
        fn level() -> Kernel;
        fn count() -> usize;
        fn with_avx2<T>(impl FnOnce() -> T) -> T;
        fn xor([u8; 32], [u8; 32]) -> [u8; 32];
        fn and([u8; 32], [u8; 32]) -> [u8; 32];
        fn tree(usize, &[Power], u32, &[u8], usize, impl Fn(usize) -> usize) -> [Limbs; MAX_LANES];
        fn groups(usize, &[Power], u32, &[u8]) -> [Limbs; MAX_LANES];
        fn horner(usize, &[Power; HORNER_ROWS], &[u8]) -> [Limbs; MAX_LANES];
    }
    Mulx {
        fn groups_1271(&[u128; 5], &[[u8; 225]]) -> u128;
    }
    Clmul {
        fn level() -> Kernel;
        fn run<T>(impl FnOnce(Self) -> T) -> T;
        fn product(u64, u64) -> u128;
        fn sum(&[[u8; 16]], &[[u8; 16]]) -> u128;
    }
    Gfni {
        fn run<T>(impl FnOnce() -> T) -> T;
        fn add(Bytes, Bytes) -> Bytes;
        fn multiply(Bytes, Bytes) -> Bytes;
        fn map(Bytes, u64) -> Bytes;
        fn unslice([Bytes; 4]) -> [Bytes; 4];
    }
}
