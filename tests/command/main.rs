//! Drives the real binary from a shell, as its users do. The scripts need Linux and GNU tools.

#![cfg(target_os = "linux")]

mod against;
mod against_bags;
mod against_lists;
mod algorithms;
mod attributes;
mod bench;
mod changes;
mod cold;
mod damage;
mod diff;
mod docs;
mod excludes;
mod far;
mod files;
mod fresh;
mod growth;
mod keys;
mod like;
mod limits;
mod links;
mod manual;
mod map;
mod merge;
mod model;
mod names;
mod neighbour;
mod no_cache;
mod no_recursion;
mod output;
mod pairing;
mod parts;
mod patterns;
#[path = "../hash/processor.rs"]
mod processor;
mod properties;
mod races;
mod released;
mod repair;
mod resume;
mod retag;
mod rot;
mod scripts;
mod scrub;
mod secrets;
mod shell;
mod storage;
mod streams;
mod sums;
mod tag;
mod terminal;
mod tidying;
mod trace;
mod update;
mod verify;
