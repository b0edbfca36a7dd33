//! `protect`, and what the other commands do with parity.

mod faults;
mod format;
mod manifest;
mod model;
mod places;
mod reach;
mod repairs;
mod scrub;
mod upkeep;

use std::fs::{self, File};
use std::os::unix::fs::FileExt;
use std::path::{Path, PathBuf};

use crate::shell::Shell;

const SECTOR: u64 = 4096;
const PARITY: &str = "t/.brwsum/parity";

/// `rot FILE OFFSET [LENGTH]` writes zeros, and keeps the mtime. `same` compares `t` with `good`.
const TOOLS: &str = r#"P=t/.brwsum/parity
    rot() { touch -r "$1" ~/.time; head -c "${3:-100}" /dev/zero | dd of="$1" bs=1M seek="$2" oflag=seek_bytes conv=notrunc status=none; touch -r ~/.time "$1"; }
    same() { diff -r -x .brwsum good t; }
"#;

/// Other bytes for each `seed`.
fn noise(seed: &str, len: u64) -> Vec<u8> {
    let mut bytes = vec![0; len as usize];
    blake3::Hasher::new().update(seed.as_bytes()).finalize_xof().fill(&mut bytes);
    bytes
}

/// Makes `t` with these files, and the [`TOOLS`].
fn fill(shell: Shell, files: impl IntoIterator<Item = (impl AsRef<str>, u64)>) -> Shell {
    shell.write("tools", TOOLS);
    for (name, len) in files {
        let path = shell.path("t").join(name.as_ref());
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(&path, noise(name.as_ref(), len)).unwrap();
        File::open(path).unwrap().set_modified(std::time::UNIX_EPOCH).unwrap();
    }
    shell
}

/// `t` and `good`, with `a`, `b` and `sub/c` of 200,000 bytes each, and `small` of 5,000.
fn tree() -> Shell {
    let shell = fill(Shell::new(), [("a", 200_000), ("b", 200_000), ("small", 5000), ("sub/c", 200_000)]);
    shell.ok("cp -a t good");
    shell
}

/// The same, with 5% of parity. That is about 30,000 bytes.
fn protected() -> Shell {
    let shell = tree();
    shell.ok("brwsum init t --parity 5%");
    shell
}

/// Overwrites a part of a file, and keeps its mtime and size.
fn spoil(path: &Path, offset: u64, len: u64) {
    let file = File::options().write(true).open(path).unwrap();
    let before = file.metadata().unwrap();
    file.write_all_at(&vec![0xA5; len.min(before.len() - offset) as usize], offset).unwrap();
    file.set_modified(before.modified().unwrap()).unwrap();
}

/// The files of the parity of `t` in order, with their sizes.
fn parity_files(shell: &Shell) -> Vec<(PathBuf, u64)> {
    let entries = fs::read_dir(shell.path(PARITY)).unwrap().map(Result::unwrap);
    let mut files = Vec::from_iter(entries.map(|entry| (entry.path(), entry.metadata().unwrap().len())));
    files.sort();
    files
}

/// Where each sector of those files is.
fn parity_sectors(shell: &Shell) -> Vec<(PathBuf, u64)> {
    let sectors =
        |(path, len): (PathBuf, u64)| (0..len).step_by(SECTOR as usize).map(move |at| (path.clone(), at));
    parity_files(shell).into_iter().flat_map(sectors).collect()
}
