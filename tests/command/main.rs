//! Drives the real binary from a shell, as its users do. The scripts need Linux and GNU tools.

#![cfg(target_os = "linux")]

mod algorithms;
mod damage;
mod docs;
mod files;
mod manual;
mod names;
mod output;
mod properties;
mod races;
mod released;
mod secrets;
mod shell;
mod streams;
mod tag;
mod terminal;
mod update;
mod verify;
