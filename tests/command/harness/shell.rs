//! A scratch directory and a shell that has `brwsum` in its path and a key in its environment.

use std::fs::{self, Permissions};
use std::io::Write;
use std::os::unix::fs::{PermissionsExt, chown, symlink};
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use rustix::fs::{StatVfs, StatVfsMountFlags, statvfs};
use rustix::process::{Pid, Signal, kill_process_group};

pub const PROJECT: &str = env!("CARGO_MANIFEST_DIR");
pub const KEY: &str = include_str!("../../vectors/sample.key");
pub const SALT: &str = "101112131415161718191a1b1c1d1e1f";
const BINARY: &str = env!("CARGO_BIN_EXE_brwsum");
const NOBODY: u32 = 65534;
const TIME_LIMIT: Duration = Duration::from_secs(600);

/// Says that a test cannot run here. The harness has no word for that, and hides `eprintln!`.
///
/// It is for what cannot be installed, such as a processor feature. For a tool, see [`Shell::has`].
pub fn skip(why: &str) {
    let test = std::thread::current();
    writeln!(std::io::stderr().lock(), "SKIPPED {}: {why}", test.name().unwrap_or_default()).unwrap();
}

/// CI installs every tool, so there a missing one is a failure.
#[track_caller]
fn skip_for_tool(why: &str) {
    assert!(std::env::var("CI").as_deref() != Ok("true"), "{why}; .ci/run must install it");
    skip(why);
}

/// The command that runs a binary of another processor, if the tests need one. Cargo must run the
/// tests with the same command, since they take their own processor for the binary's.
pub fn emulator() -> Option<String> {
    std::env::var("BRWSUM_TEST_RUNNER").ok()
}

/// Whether the command can ask for a secret. If not, the test is reported as skipped.
pub fn can_prompt() -> bool {
    emulator()
        .inspect(|_| skip("qemu 7 lacks the TCGETS2 call, with which the prompt turns echo off"))
        .is_none()
}

/// Where scratch files go: in `TMPDIR` if that is set, or else in memory, which spares the journal and the syncs.
fn usual_place() -> PathBuf {
    const MEMORY: &str = "/dev/shm";
    // In a container it is often small, and forbids running programs.
    let is_fit =
        |it: StatVfs| it.f_bavail * it.f_frsize >= 2 << 30 && !it.f_flag.contains(StatVfsMountFlags::NOEXEC);
    match std::env::var_os("TMPDIR").is_none() && statvfs(MEMORY).is_ok_and(is_fit) {
        true => MEMORY.into(),
        false => std::env::temp_dir(),
    }
}

pub struct Shell {
    /// It holds `bin` and `work`.
    scratch: tempfile::TempDir,
    user: Option<u32>,
}

impl Shell {
    pub fn new() -> Self {
        Self::create(usual_place(), None)
    }

    /// A shell that works in the build directory. The usual place for scratch files may be in memory.
    pub fn on_disk() -> Self {
        Self::create(env!("CARGO_TARGET_TMPDIR"), None)
    }

    /// A shell that permissions hold for, even if the tests run as root.
    pub fn unprivileged() -> Self {
        Self::create(usual_place(), rustix::process::geteuid().is_root().then_some(NOBODY))
    }

    /// With the tree `t`, of `a`, `b`, `sub` and `sub/c`, and its manifest `m`.
    pub fn tagged(flags: &str) -> Self {
        let shell = Self::new();
        shell.tag_a_tree(flags);
        shell
    }

    pub fn tag_a_tree(&self, flags: &str) {
        self.ok("mkdir -p t/sub; echo one >t/a; echo two >t/b; echo three >t/sub/c; touch -d @1000 t/a t/b t/sub/c");
        self.ok(&format!("brwsum tag t -o m {flags}"));
    }

    fn create(parent: impl AsRef<Path>, user: Option<u32>) -> Self {
        let scratch = tempfile::tempdir_in(parent).unwrap();
        let [bin, work] = ["bin", "work"].map(|name| scratch.path().join(name));
        for directory in [scratch.path(), &bin, &work] {
            fs::create_dir_all(directory).unwrap();
            fs::set_permissions(directory, Permissions::from_mode(0o755)).unwrap();
        }
        chown(work, user, None).unwrap();
        if user.is_none() && emulator().is_none() {
            symlink(BINARY, bin.join("brwsum")).unwrap();
        } else {
            // A child writes these. Were it this process, its other children could hold them open and busy.
            let install = r#"install "$0" real
                if [ -z "$1" ]; then exec mv real brwsum; fi
                printf '#!/bin/sh\nexec %s %s "$@"\n' "$1" "$PWD/real" >brwsum; chmod 755 brwsum"#;
            let arguments = ["-ec", install, BINARY, &emulator().unwrap_or_default()];
            assert!(Command::new("sh").args(arguments).current_dir(bin).status().unwrap().success());
        }
        Self { scratch, user }
    }

    pub fn path(&self, name: impl AsRef<Path>) -> PathBuf {
        self.scratch.path().join("work").join(name)
    }

    pub fn write(&self, name: impl AsRef<Path>, content: impl AsRef<[u8]>) {
        fs::write(self.path(name), content).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    /// The kind and path of each entry of a manifest.
    pub fn entries(&self, manifest: &str) -> String {
        let text = self.read(manifest);
        let columns = text
            .lines()
            .find_map(|line| line.strip_prefix("metadata "))
            .map_or(0, |list| list.split(',').count());
        let fields = text.lines().map(|line| line.splitn(4 + columns, ' ').collect::<Vec<_>>());
        fields
            .filter(|fields| fields[0].len() <= 2)
            .map(|fields| format!("{} {}", fields[0], fields[3 + columns]))
            .collect::<Vec<_>>()
            .join(", ")
    }

    /// `program` in the scratch directory, with a clean environment.
    pub fn command(&self, program: &str) -> Command {
        let path =
            format!("{}:{}", self.scratch.path().join("bin").display(), std::env::var("PATH").unwrap());
        // Given a bare name and a new PATH, `Command` would fork this large process, which is slow.
        let mut candidates = std::env::split_paths(&path).map(|directory| directory.join(program));
        let mut command =
            Command::new(candidates.find(|file| file.is_file()).expect("the program is installed"));
        command.arg0(program).current_dir(self.path("")).stdin(Stdio::null()).env_clear();
        command.envs([
            ("PATH", &*path),
            ("BRWSUM_KEY", KEY),
            ("SALT", SALT),
            ("PROJECT", PROJECT),
            ("TERM", "xterm"),
        ]);
        let places = [("HOME", ""), ("XDG_CONFIG_HOME", ".config"), ("XDG_STATE_HOME", ".local/state")];
        command.envs(places.map(|(variable, place)| (variable, self.path(place))));
        if let Some(id) = self.user {
            command.uid(id).gid(id);
        }
        command
    }

    /// Runs a script without a terminal. It stops at its first failure, and is killed if it hangs.
    pub fn run(&self, script: &str) -> Ran {
        let whole = format!("umask 022; {script}");
        let mut bash = self.command("setsid");
        // Tests that were started in the background would otherwise hand down an ignored SIGINT.
        bash.args(["-w", "env", "--default-signal", "bash", "-euo", "pipefail", "-c", &whole]);
        let child = bash.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        let (group, (_running, ended)) = (Pid::from_child(&child), mpsc::channel::<()>());
        std::thread::spawn(move || {
            if ended.recv_timeout(TIME_LIMIT) == Err(RecvTimeoutError::Timeout) {
                let _ = kill_process_group(group, Signal::KILL);
            }
        });
        let output = child.wait_with_output().unwrap();
        let text = |bytes| String::from_utf8(bytes).expect("output is always UTF-8");
        let ran = Ran {
            script: script.into(),
            status: output.status.code(),
            out: text(output.stdout),
            err: text(output.stderr),
        };
        assert!(!ran.err.contains("panicked"), "{ran:#?}");
        ran
    }

    #[track_caller]
    pub fn ok(&self, script: &str) -> Ran {
        self.run(script).status(0)
    }

    /// Whether a tool is installed. If not, the test fails under `CI=true`, and is otherwise reported
    /// as skipped.
    #[track_caller]
    pub fn has(&self, tool: &str) -> bool {
        let found = self.run(&format!("command -v {tool}")).status == Some(0);
        if !found {
            skip_for_tool(&format!("{tool} is not installed"));
        }
        found
    }

    /// Whether this machine lets a test do something, such as mount. If not, the test is reported as
    /// skipped, in CI too. A tool that `probe` does not find counts as in [`Self::has`].
    ///
    /// Any failure of `probe` is taken for a refusal, so it should do nothing else.
    #[track_caller]
    pub fn can(&self, probe: &str) -> bool {
        const NOT_FOUND: i32 = 127;
        assert!(!probe.contains("brwsum "), "a fault in brwsum would skip the test");
        let ran = self.run(probe);
        let why = format!("`{probe}` fails here: {}", ran.err.trim_end());
        match ran.status {
            Some(0) => return true,
            Some(NOT_FOUND) => skip_for_tool(&why),
            _ => skip(&why),
        }
        false
    }

    /// Whether strace is installed, and allowed to trace.
    #[track_caller]
    pub fn can_trace(&self) -> bool {
        self.can("strace -o /dev/null true")
    }

    /// Whether a tmpfs can be mounted under `unshare -rm`.
    #[track_caller]
    pub fn can_mount(&self) -> bool {
        self.can("unshare -rm mount -t tmpfs none .")
    }
}

#[derive(Debug)]
pub struct Ran {
    #[allow(dead_code, reason = "a failure shows it")]
    script: String,
    pub status: Option<i32>,
    pub out: String,
    pub err: String,
}

impl Ran {
    #[track_caller]
    pub fn status(self, status: i32) -> Self {
        assert_eq!(self.status, Some(status), "{self:#?}");
        self
    }

    /// The exit status, and every line of standard output.
    #[track_caller]
    pub fn gives(self, status: i32, lines: &[&str]) -> Self {
        assert_eq!(self.out.lines().collect::<Vec<_>>(), lines, "{self:#?}");
        self.status(status)
    }

    /// Nothing is printed but one line on standard error, which has these words.
    #[track_caller]
    pub fn fails(self, status: i32, words: &str) -> Self {
        assert_eq!(self.err.lines().count(), 1, "{self:#?}");
        self.gives(status, &[]).says(words)
    }

    #[track_caller]
    pub fn says(self, words: &str) -> Self {
        assert!(self.err.contains(words), "no `{words}` in {self:#?}");
        self
    }

    #[track_caller]
    pub fn never_says(self, words: &str) -> Self {
        assert!(!self.err.contains(words) && !self.out.contains(words), "`{words}` in {self:#?}");
        self
    }

    pub fn json(&self) -> Vec<serde_json::Value> {
        self.out.lines().map(|line| serde_json::from_str(line).expect("each line is JSON")).collect()
    }
}
