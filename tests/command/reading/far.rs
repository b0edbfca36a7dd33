//! Slow storage, as `benches/slow-storage.c` mocks it. The mock counts requests and seeks; nothing is timed.

use crate::shell::{Ran, Shell};
use crate::storage::CONTAINED;
use crate::trace::{self, Trace, noise};

const TRIES: usize = 8;

pub struct Mock {
    pub shell: Shell,
    settings: &'static str,
}

/// The most requests that waited at once, and the seeks.
#[derive(Debug)]
struct Counts {
    at_once: u64,
    seeks: u64,
}

impl Mock {
    /// It shows the directory `store` at `d`. That has `files`, which `m` records.
    pub fn new(settings: &'static str, files: impl IntoIterator<Item = (String, u64)>) -> Option<Self> {
        let shell = Shell::new();
        if !shell.has("cc") || !shell.can("pkg-config --print-errors fuse3 || exit 127") {
            return None;
        }
        shell.ok(r#"mkdir store d; cc -o mock "$PROJECT/benches/slow-storage.c" $(pkg-config --cflags --libs fuse3)"#);
        for (name, size) in files {
            let path = shell.path("store").join(name);
            std::fs::create_dir_all(path.parent().unwrap()).unwrap();
            std::fs::write(path, noise(size)).unwrap();
        }
        shell.ok("brwsum tag -C store . --salt $SALT -o m; sleep 0.1");
        let mock = Self { shell, settings };
        mock.shell.can(&mock.mounted("true")).then_some(mock)
    }

    fn mounted(&self, script: &str) -> String {
        self.shell.write("script", format!("./mock d; {script}; cat d/.counts >counts"));
        format!("STORE=$PWD/store {} unshare -r {CONTAINED} bash -euo pipefail script", self.settings)
    }

    pub fn run(&self, script: &str) -> Ran {
        self.shell.run(&self.mounted(script))
    }

    #[track_caller]
    fn count(&self, script: &str) -> Counts {
        self.run(script).status(0);
        let numbers: Vec<u64> =
            self.shell.read("counts").split_whitespace().map(|number| number.parse().unwrap()).collect();
        Counts { at_once: numbers[0], seeks: numbers[1] }
    }

    /// Asserts what the tuner finds. It goes by the clock, so a stall of the machine can mislead it for the rest
    /// of a short run. Each run must succeed, but only one of several need have the `expected` counts.
    #[track_caller]
    fn is_tuned(&self, script: &str, expected: impl Fn(&Counts) -> bool) {
        let misses: Vec<_> =
            (0..TRIES).map(|_| self.count(script)).take_while(|run| !expected(run)).collect();
        assert!(misses.len() < TRIES, "`{script}`: {misses:?}");
    }
}

const TAG: &str = "brwsum tag -C d . --salt $SALT";

fn small_files() -> impl Iterator<Item = (String, u64)> {
    (0..600).map(|number| (format!("{:02}/{number:03}", number / 10), 1000 + number))
}

#[test]
fn a_share_is_kept_busy_unless_the_threads_are_given() {
    let Some(mock) = Mock::new("LATENCY=20000", small_files()) else { return };
    for command in [&format!("{TAG} | cmp - m"), "brwsum verify m -C d"] {
        mock.is_tuned(command, |counts| counts.at_once > 16);
    }
    assert!(mock.count("brwsum verify m -C d 00 01 02 -j 3").at_once <= 3);
    mock.run(&format!("(ulimit -n 64; {TAG} | cmp - m)")).status(0);
    if crate::shell::emulator().is_none() {
        mock.run("(ulimit -v 1000000; brwsum verify m -C d 00 01 02 03 04 05 06 07)").status(0);
    }
}

#[test]
fn one_large_file_on_a_share_is_read_in_many_places_and_never_mapped() {
    let size = 64 << 20;
    let Some(mock) = Mock::new("LATENCY=20000", [("large".into(), size)]) else { return };
    mock.is_tuned(&format!("{TAG} | cmp - m"), |counts| counts.at_once > 4);
    if trace::works(&mock.shell) {
        mock.run(&format!("{} brwsum verify m -C d -j 8", trace::command("d/large"))).status(0);
        let trace = Trace::load(&mock.shell);
        assert!(trace.passes(size) == 1 && !trace.accesses.iter().any(|access| access.mapped));
    }
}

/// The tuner tries a second reader even if it does not keep it. The script prints any offset that is asked for twice.
#[test]
fn two_readers_of_a_file_on_a_share_ask_once_for_what_lies_ahead() {
    let mock = Mock::new("LATENCY=20000", [("large".into(), 32 << 20)]);
    let Some(mock) = mock.filter(|mock| trace::works(&mock.shell)) else { return };
    let script = "strace -f -o trace -e fadvise64 brwsum verify m -C d -j 2
        awk -F, '/WILLNEED/ { print $2 }' trace >offsets; sort offsets | uniq -d";
    let has_asked = (0..TRIES).any(|_| {
        mock.run(script).gives(0, &[]);
        !mock.shell.read("offsets").is_empty()
    });
    assert!(has_asked);
}

#[test]
fn a_disk_with_one_head_seldom_seeks() {
    let files = (0..4).map(|number| (format!("{number}"), (24 << 20) + number));
    let Some(mock) = Mock::new("SEEK=50000", files) else { return };
    // Two readers that take turns make it seek for each of some 400 reads.
    mock.is_tuned(&format!("{TAG} | cmp - m"), |counts| counts.seeks < 60);
}

#[test]
fn pipes_that_are_written_together_are_read_together() {
    let shell = Shell::new();
    shell
        .ok("mkfifo a b c d e; head -c 5M /dev/zero | (sleep 0.2; tee a b c d >e) & brwsum tag a b c d e")
        .says("25.00 MiB");
}
