//! Drives the real binary from a shell, as its users do. The scripts need Linux and GNU tools.

#![cfg(target_os = "linux")]

mod checking;
mod cluster;
mod directory;
mod harness;
mod hashing;
mod interface;
mod model;
mod other_tools;
mod parity;
mod reading;
mod recording;
mod repair;
mod revising;
mod storage;
mod transit;
mod trust;

use harness::{processor, shell, trace};
