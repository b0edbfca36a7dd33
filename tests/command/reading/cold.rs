//! Files that are not in the page cache, or only in part.

use std::fs::File;
use std::num::NonZeroU64;
use std::ops::Range;
use std::os::unix::fs::FileExt;
use std::time::Duration;

use rustix::fs::{Advice, fadvise};

use crate::shell::{Shell, skip};
use crate::trace::{self, Trace, cached_bytes, noise, settle};

const MIB: u64 = 1 << 20;
const LARGEST_PAGE: u64 = 64 << 10;
const LARGE: u64 = 40 * MIB + 12_345;
pub const FILES: [(&str, u64); 5] =
    [("t/byte", 1), ("t/large", LARGE), ("t/least", 2 * MIB), ("t/medium", 700_001), ("t/small", 5000)];
/// Without `-j`, the number of threads changes during the run.
const THREADS: [&str; 3] = ["", "-j 1", "-j 4"];

/// Leaves all of `name` in the page cache but `stretches`. The cache drops blocks of up to 2 MiB whole
/// or not at all, so each stretch must start at such a block, and end at one or past the end of the file.
/// Returns whether they are seen to be gone.
fn try_to_evict(shell: &Shell, name: &str, stretches: &[Range<u64>]) -> bool {
    let mut file = File::open(shell.path(name)).unwrap();
    let size = file.metadata().unwrap().len();
    let kept = size - stretches.iter().map(|stretch| stretch.end.min(size) - stretch.start).sum::<u64>();
    if kept > 0 {
        std::io::copy(&mut file, &mut std::io::sink()).unwrap();
    }
    file.sync_all().unwrap();
    // A page that is busy just then stays. The kernel may also drop others by itself, so the count is only a ceiling.
    (0..30).any(|failures| {
        std::thread::sleep(Duration::from_millis(5 * failures));
        for stretch in stretches {
            fadvise(&file, stretch.start, NonZeroU64::new(stretch.end - stretch.start), Advice::DontNeed)
                .unwrap();
        }
        cached_bytes(shell, name) <= kept.next_multiple_of(LARGEST_PAGE)
    })
}

#[track_caller]
pub fn evict(shell: &Shell, name: &str, stretches: &[Range<u64>]) {
    assert!(try_to_evict(shell, name, stretches), "{stretches:?} of {name} stay in the page cache");
}

/// All of any file here.
pub const WHOLE: &[Range<u64>] = &[Range { start: 0, end: 1024 * MIB }];

/// With `files` in `t`, and the manifest `m` that was made while they were cached.
pub fn set_up(files: &[(&str, u64)]) -> Option<Shell> {
    let shell = Shell::on_disk();
    if !shell.has("fincore") {
        return None;
    }
    shell.write("probe", noise(MIB));
    if !try_to_evict(&shell, "probe", WHOLE) {
        skip("this file system keeps its files in memory");
        return None;
    }
    shell.ok("mkdir t");
    files.iter().for_each(|&(name, size)| shell.write(name, noise(size)));
    // A fresh file is read twice, and would be cached the second time.
    files.iter().for_each(|(name, _)| settle(&shell, name));
    shell.ok("brwsum tag t --metadata none --salt $SALT -o m");
    Some(shell)
}

/// Flips one bit, or flips it back.
fn flip(shell: &Shell, name: &str, offset: u64) {
    let file = File::options().read(true).write(true).open(shell.path(name)).unwrap();
    let mut byte = [0];
    file.read_exact_at(&mut byte, offset).unwrap();
    file.write_all_at(&[byte[0] ^ 1], offset).unwrap();
}

#[test]
fn cold_files_give_the_manifest_of_warm_ones() {
    let Some(shell) = set_up(&FILES) else { return };
    for flags in THREADS.into_iter().chain(["--no-mmap"]) {
        for command in
            [format!("tag t --metadata none --salt $SALT {flags} | cmp - m"), format!("verify m {flags}")]
        {
            FILES.iter().for_each(|(name, _)| evict(&shell, name, WHOLE));
            shell.run(&format!("brwsum {command}")).gives(0, &[]);
        }
    }
}

#[test]
fn a_flipped_bit_in_a_cold_file_is_seen() {
    let Some(shell) = set_up(&FILES) else { return };
    let changed = FILES.map(|(name, _)| format!("{name}: CHANGED"));
    // The first byte, the middle one and the last.
    for (halves, threads) in (0..3).flat_map(|halves| THREADS.map(|threads| (halves, threads))) {
        let flip_all = || FILES.iter().for_each(|(name, size)| flip(&shell, name, (size - 1) * halves / 2));
        flip_all();
        FILES.iter().for_each(|(name, _)| evict(&shell, name, WHOLE));
        shell.run(&format!("brwsum verify m {threads}")).gives(1, &changed.each_ref().map(String::as_str));
        flip_all();
    }
    shell.ok("brwsum verify m");
}

#[test]
fn a_file_that_is_cold_in_stretches_gives_the_same_manifest_and_shows_a_flipped_bit() {
    let Some(shell) = set_up(&[("t/large", LARGE)]) else { return };
    // In MiB: the start, the end, a little between cached ends, most of it, and every other block.
    let stripes = (2..40).step_by(4).map(|start| (start, start + 2)).collect();
    for pattern in [vec![(0, 4)], vec![(36, 42)], vec![(18, 20)], vec![(2, 38)], stripes] {
        let stretches: Vec<_> = pattern.iter().map(|(start, end)| start * MIB..end * MIB).collect();
        for threads in THREADS {
            evict(&shell, "t/large", &stretches);
            shell.ok(&format!("brwsum tag t --metadata none --salt $SALT {threads} | cmp - m"));
        }
        let inside = stretches[0].start + MIB;
        flip(&shell, "t/large", inside);
        evict(&shell, "t/large", &stretches);
        shell.run("brwsum verify m -j 4").gives(1, &["t/large: CHANGED"]);
        flip(&shell, "t/large", inside);
        settle(&shell, "t/large");
    }
}

/// After a miss, 256 MiB are read in order before the cache is asked again.
#[test]
fn a_long_file_that_is_cold_only_at_first_gives_the_same_manifest() {
    let Some(shell) = set_up(&[("t/long", LARGE)]) else { return };
    if !shell.can("fallocate -l 256M t/long") {
        return;
    }
    shell.write("end", noise(32 * MIB + 1));
    shell.ok("cat end >>t/long; brwsum tag t --metadata none --salt $SALT -o m --force");
    for threads in THREADS {
        evict(&shell, "t/long", &[2 * MIB..12 * MIB, 14 * MIB..20 * MIB]);
        shell.ok(&format!("brwsum verify m {threads}"));
    }
}

/// More readers must prove to be faster, which `far.rs` tries on a disk that seeks.
#[test]
fn a_large_cold_file_is_read_forwards_at_first() {
    let Some(shell) = set_up(&[("t/large", LARGE)]).filter(trace::works) else { return };
    // Every other call of a thread is held up, so that one that does not wait its turn overtakes. The slow
    // listing makes the directory a small item that ends while the first read waits, as if on a share.
    let slowed = format!("getdents64,{}", trace::CALLS);
    let strace = format!(
        "{},getdents64 -P \"$(realpath t)\" -e inject={slowed}:delay_enter=3000:when=1+2",
        trace::command("t/large")
    );
    for threads in THREADS {
        // Asking the cache starts a read. If that is quick, a window counts as cached and is mapped.
        let mostly_read = (0..50).any(|_| {
            evict(&shell, "t/large", WHOLE);
            shell.ok(&format!("{strace} brwsum tag t --metadata none --salt $SALT {threads} | cmp - m"));
            let trace = Trace::load(&shell);
            assert_eq!(trace.passes(LARGE), 1);
            let reads = |count| trace.accesses.iter().take(count).filter(|access| !access.mapped);
            // The tuner needs eight requests before it tries a second reader, and the directory is one of them.
            let in_order = if threads == "-j 1" { usize::MAX } else { 7 };
            let ranges: Vec<_> = reads(in_order).map(|read| &read.range).collect();
            assert!(ranges.windows(2).all(|pair| pair[0].end <= pair[1].start), "`{threads}`: {ranges:?}");
            reads(usize::MAX).map(|read| read.len()).sum::<u64>() > LARGE / 2
        });
        assert!(mostly_read, "`{threads}`: a cold file is mapped");
    }
}
