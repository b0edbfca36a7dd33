//! Which bytes of a file a run reads or maps, whichever system calls it uses for that.

use std::collections::HashMap;
use std::fs;
use std::ops::Range;
use std::os::unix::fs::MetadataExt;
use std::time::{Duration, SystemTime};

use crate::shell::{Shell, emulator, skip};

/// The system calls that get at the content of a file.
pub const CALLS: &str = "read,readv,pread64,preadv,preadv2,mmap";

/// Whether a run can be traced here. If not, the test is reported as skipped.
#[track_caller]
pub fn works(shell: &Shell) -> bool {
    if emulator().is_some() {
        skip("an emulator makes other system calls");
        return false;
    }
    shell.can_trace()
}

/// What to put before a command, to record its use of `file` for [`Trace::load`].
pub fn command(file: &str) -> String {
    // With -z, each call that succeeds is one line, written when it returns. -qq keeps the ends of threads out of it.
    format!("strace -f -qq -z -ttt -s 0 -o trace -P \"$(realpath {file})\" -e trace={CALLS},lseek,close")
}

/// What to put after a strace that runs in the background and writes to `trace`, which must exist and be empty.
/// Once that has stopped its command, this runs `meddle`, lets the command go on, and has its status.
pub fn when_stopped(meddle: &str) -> String {
    format!(
        "until grep -q 'stopped by' trace; do kill -0 $! || exit 99; sleep 0.01; done
        {meddle}; kill -CONT $(cat /proc/$!/task/$!/children); wait $!"
    )
}

#[derive(Debug)]
pub struct Access {
    pub began: SystemTime,
    pub range: Range<u64>,
    pub mapped: bool,
}

#[derive(Debug)]
pub struct Trace {
    /// In the order in which they ended. Reads of one byte only probe the page cache, and are left out.
    pub accesses: Vec<Access>,
}

impl Trace {
    pub fn load(shell: &Shell) -> Self {
        let text = shell.read("trace");
        let mut positions = HashMap::new();
        let accesses = text.lines().filter_map(|line| parse(line, &mut positions));
        Self { accesses: accesses.filter(|access| access.len() > 1).collect() }
    }

    /// How many times a file of `size` bytes was gone through.
    #[track_caller]
    pub fn passes(&self, size: u64) -> u64 {
        let total: u64 = self.accesses.iter().map(Access::len).sum();
        assert_eq!(total % size, 0, "{self:#?}");
        total / size
    }
}

impl Access {
    pub fn len(&self) -> u64 {
        self.range.end - self.range.start
    }
}

/// Takes `PID SECONDS.MICROS CALL(ARGUMENTS) = RESULT`, and keeps the position of each descriptor.
fn parse<'a>(line: &'a str, positions: &mut HashMap<&'a str, u64>) -> Option<Access> {
    let (call, result) = line.rsplit_once(" = ")?;
    let (head, arguments) = call.trim_end().strip_suffix(')')?.split_once('(')?;
    let [_, time, name] = head.split_whitespace().collect::<Vec<_>>()[..] else { panic!("{line}") };
    let arguments: Vec<_> = arguments.split(", ").collect();
    let from_end = |index: usize| arguments[arguments.len() - index];
    let number = |text: &str| {
        let number = text.strip_prefix("0x").map_or_else(|| text.parse(), |hex| u64::from_str_radix(hex, 16));
        number.unwrap_or_else(|_| panic!("{line}"))
    };
    // A thread that is still in a call when the process ends has no result.
    let result = number(result.split(' ').next().filter(|&result| result != "?")?);
    let position = positions.entry(arguments[0]).or_default();
    let (start, len) = match name {
        "mmap" => (number(from_end(1)), number(arguments[1])),
        "pread64" | "preadv" => (number(from_end(1)), result),
        "preadv2" if from_end(2) != "-1" => (number(from_end(2)), result),
        "read" | "readv" | "preadv2" => (std::mem::replace(position, *position + result), result),
        "lseek" | "close" => {
            *position = result;
            return None;
        }
        _ => return None,
    };
    let began = SystemTime::UNIX_EPOCH + Duration::from_micros(number(&time.replace('.', "")));
    Some(Access { began, range: start..start + len, mapped: name == "mmap" })
}

/// How much of `file` is in the page cache, in whole pages. It needs fincore.
pub fn cached_bytes(shell: &Shell, file: &str) -> u64 {
    shell.ok(&format!("fincore --bytes --noheadings --output RES {file}")).out.trim().parse().unwrap()
}

/// The status change time of `file`.
pub fn changed_at(shell: &Shell, file: &str) -> SystemTime {
    let metadata = fs::metadata(shell.path(file)).unwrap();
    SystemTime::UNIX_EPOCH + Duration::new(metadata.ctime() as u64, metadata.ctime_nsec() as u32)
}

/// Waits until `file`, of at most 100 MB, is old enough to be tagged in one pass.
pub fn settle(shell: &Shell, file: &str) {
    let whole_seconds = fs::metadata(shell.path(file)).unwrap().ctime_nsec() == 0;
    let settled = changed_at(shell, file) + Duration::from_millis(if whole_seconds { 2200 } else { 200 });
    while let Ok(left) = settled.duration_since(SystemTime::now()) {
        std::thread::sleep(left);
    }
}

/// Bytes of which no two stretches are alike, so that one hashed in the wrong place shows.
pub fn noise(size: u64) -> Vec<u8> {
    let mut bytes = vec![0; size as usize];
    blake3::Hasher::new().update(&size.to_le_bytes()).finalize_xof().fill(&mut bytes);
    bytes
}
