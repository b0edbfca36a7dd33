//! A stand-in for each token. An architecture takes those that it has no kernel for.
//! None can exist, so no method is ever called.

#![allow(dead_code, reason = "an architecture takes only some of them")]

use super::{BlockWork, Bytes, HORNER_ROWS, Kernel, Limbs, MAX_LANES, Power};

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
        fn width() -> usize;
        fn tree(usize, &[Power], u32, &[u8], usize, impl Fn(usize) -> usize) -> [Limbs; MAX_LANES];
        fn groups(usize, &[Power], u32, &[u8]) -> [Limbs; MAX_LANES];
        fn horner(usize, &[Power; HORNER_ROWS], &[u8]) -> [Limbs; MAX_LANES];
    }
    Rows {
        fn count() -> usize;
        fn takes_rows(usize, usize) -> bool;
        fn rows(usize, &[Power], &[u8], usize, usize) -> [Limbs; MAX_LANES];
    }
    Aes {
        fn level() -> Kernel;
        fn run(impl BlockWork) -> ();
    }
    Avx2 {
        fn run<T>(impl FnOnce() -> T) -> T;
        fn xor([u8; 32], [u8; 32]) -> [u8; 32];
        fn and([u8; 32], [u8; 32]) -> [u8; 32];
    }
    Mulx {
        fn groups_1271(&[u128; 5], &[[u8; 225]]) -> u128;
    }
    Hybrid {
        fn groups_1271(&[Power; 11], &[u8]) -> [Limbs; MAX_LANES];
        fn tree_1305(&[Power; 11], u32, &[u8]) -> [Limbs; 4];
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
