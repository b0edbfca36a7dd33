//! Prompts, colour and progress, on a pseudo-terminal.

use std::fs::File;
use std::io::{Read, Write};
use std::process::{Child, Command};

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::pty::{OpenptFlags, openpt, ptsname, unlockpt};
use rustix::termios::{Winsize, tcsetwinsize};

use crate::shell::{KEY, Shell, can_prompt};

pub struct Terminal {
    master: File,
    child: Child,
    screen: String,
    /// How much of the screen has been waited for.
    seen: usize,
}

impl Terminal {
    pub fn start(shell: &Shell, script: &str) -> Self {
        let flags = OpenptFlags::RDWR | OpenptFlags::NOCTTY | OpenptFlags::CLOEXEC;
        let master = openpt(flags).unwrap();
        unlockpt(&master).unwrap();
        tcsetwinsize(&master, Winsize { ws_row: 24, ws_col: 100, ws_xpixel: 0, ws_ypixel: 0 }).unwrap();
        let name = ptsname(&master, []).unwrap();
        let side = || rustix::fs::open(&name, flags.into(), rustix::fs::Mode::empty()).unwrap();
        let mut command = shell.command("setsid");
        let child = command
            .args(["-wc", "bash", "-c", script])
            .stdin(side())
            .stdout(side())
            .stderr(side())
            .spawn()
            .unwrap();
        Self { master: master.into(), child, screen: String::new(), seen: 0 }
    }

    fn read_more(&mut self) -> bool {
        let mut buffer = [0; 4096];
        let patience = Timespec { tv_sec: 120, tv_nsec: 0 };
        let ready = poll(&mut [PollFd::new(&self.master, PollFlags::IN)], Some(&patience));
        assert_ne!(ready, Ok(0), "it hangs at {:?}", self.screen);
        let count = self.master.read(&mut buffer).unwrap_or(0);
        self.screen += &String::from_utf8_lossy(&buffer[..count]);
        count > 0
    }

    fn echoes(&self) -> bool {
        let settings =
            Command::new("stty").arg("-a").stdin(self.master.try_clone().unwrap()).output().unwrap();
        assert!(settings.status.success());
        String::from_utf8_lossy(&settings.stdout).split_whitespace().any(|setting| setting == "echo")
    }

    /// Returns what was shown since the last wait, up to `text`.
    pub fn wait_for(&mut self, text: &str) -> &str {
        let start = self.seen;
        while !self.screen[start..].contains(text) {
            assert!(self.read_more(), "no `{text}` in {:?}", self.screen);
        }
        self.seen += self.screen[start..].find(text).unwrap() + text.len();
        &self.screen[start..self.seen]
    }

    pub fn type_in(&mut self, keys: &str) {
        self.master.write_all(keys.as_bytes()).unwrap();
    }

    fn answer(mut self, prompt: &str, keys: impl AsRef<[u8]>) -> Self {
        self.wait_for(prompt);
        while self.echoes() {
            assert!(self.child.try_wait().unwrap().is_none(), "{:?}", self.screen);
            std::thread::yield_now();
        }
        self.master.write_all(keys.as_ref()).unwrap();
        self
    }

    /// The exit status and all that was shown. The terminal must be as it was.
    pub fn finish(mut self) -> (Option<i32>, String) {
        while self.read_more() {}
        assert!(self.echoes());
        (self.child.wait().unwrap().code(), self.screen)
    }
}

const TAG: &str = "unset BRWSUM_KEY; exec brwsum tag t --kdf blake3 -o p";

#[test]
fn the_prompt_asks_twice_to_tag_and_once_to_verify_and_shows_nothing() {
    if !can_prompt() {
        return;
    }
    let shell = Shell::tagged("");
    let (status, screen) =
        Terminal::start(&shell, TAG).answer("Passphrase", "hunter2\n").answer("again", "hunter3\n").finish();
    assert!(status == Some(2) && screen.contains("differ") && !shell.path("p").exists(), "{screen}");
    let (status, screen) =
        Terminal::start(&shell, TAG).answer("Passphrase", "hunter2\n").answer("again", "hunter2\n").finish();
    assert!(status == Some(0) && !screen.contains("hunter"), "{screen}");
    shell.ok("unset BRWSUM_KEY; BRWSUM_PASSPHRASE=hunter2 brwsum verify p");
    for (keys, status) in [("hunter2\n", 0), ("other\n", 3), ("\n", 2)] {
        let terminal = Terminal::start(&shell, "unset BRWSUM_KEY; brwsum verify - <p");
        assert_eq!(terminal.answer("Passphrase", keys).finish().0, Some(status));
    }
}

#[test]
fn the_prompt_asks_for_the_kind_of_secret_that_the_header_names() {
    if !can_prompt() {
        return;
    }
    let shell = Shell::tagged("");
    shell.ok("unset BRWSUM_KEY; BRWSUM_PASSPHRASE=words brwsum tag t --kdf blake3 -o p");
    for command in ["verify", "update", "verify - <"] {
        for (manifest, prompt, keys) in [("m", "Key: ", KEY), ("p", "Passphrase: ", "words\n")] {
            let terminal = Terminal::start(&shell, &format!("unset BRWSUM_KEY; brwsum {command} {manifest}"));
            let (status, screen) = terminal.answer(prompt, keys).finish();
            assert!(status == Some(0) && screen.starts_with(prompt), "{screen}");
        }
    }
}

const VERIFY: &str = "unset BRWSUM_KEY; exec brwsum verify p";

/// Keys, the passphrase that brwsum 1.0 made of them, and the words for what was lost.
const LOSSY: &[(&[u8], &str, &str)] = &[
    // Two lines of CP1251.
    (b"\xef\xe0\xf0\xee\xeb\xfc\n", "\u{fffd}\u{fffd}", "not UTF-8"),
    (b"\xf1\xe5\xea\xf0\xe5\xf2\xfb\n", "\u{fffd}\u{fffd}", "not UTF-8"),
    // In Latin-1, a letter takes the next two with it, and Enter too.
    (b"gr\xfc\xdfe M\xe4rz!\n", "gr\u{fffd}\u{fffd} M\u{fffd}!", "not UTF-8"),
    (b"caf\xe9\n\n", "caf\u{fffd}", "not UTF-8"),
    (b"one\ttwo\n", "onetwo", "a tab"),
    (b"one\x01\x04two\n", "onetwo", "control key"),
    (b"one\xc2\x85two\n", "onetwo", "control key"),
    (b"one\x1b[Dtwo\n", "onetwo", "an arrow"),
];

#[test]
fn tag_refuses_a_passphrase_that_the_prompt_cannot_keep() {
    if !can_prompt() {
        return;
    }
    let shell = Shell::tagged("");
    for &(keys, _, loss) in LOSSY {
        let mut terminal = Terminal::start(&shell, TAG).answer("Passphrase", keys);
        terminal.wait_for("\n");
        assert_eq!(terminal.wait_for(": "), "brwsum: ", "it asks again");
        let (status, screen) = terminal.finish();
        assert!(
            status == Some(2) && screen.contains(loss) && screen.contains("--passphrase-file"),
            "{screen}"
        );
    }
    let terminal = Terminal::start(&shell, TAG).answer("Passphrase", "onetwo\n");
    let (status, screen) = terminal.answer("again", "one\ttwo\n").finish();
    assert!(status == Some(2) && screen.contains("a tab") && !screen.contains("two"), "{screen}");
    assert!(!shell.path("p").exists());
}

#[test]
fn a_manifest_made_with_such_a_passphrase_opens_with_a_warning() {
    if !can_prompt() {
        return;
    }
    let shell = Shell::tagged("");
    for &(keys, passphrase, loss) in LOSSY {
        shell.write("words", passphrase);
        shell.ok("brwsum tag t --kdf blake3 --passphrase-file words -o p --force");
        for script in [VERIFY, "unset BRWSUM_KEY; exec brwsum update p"] {
            let (status, screen) = Terminal::start(&shell, script).answer("Passphrase", keys).finish();
            assert!(status == Some(0) && screen.contains("warning: the passphrase has"), "{screen}");
            assert!(screen.contains(loss) && !screen.contains(passphrase), "{screen}");
        }
    }
}

#[test]
fn enter_ends_the_line_within_a_broken_character() {
    if !can_prompt() {
        return;
    }
    let shell = Shell::tagged("");
    shell.write("words", "caf\u{fffd}");
    shell.ok("brwsum tag t --kdf blake3 --passphrase-file words -o p");
    assert_eq!(Terminal::start(&shell, VERIFY).answer("Passphrase", b"caf\xe9\n").finish().0, Some(0));
}

#[test]
fn editing_keys_and_letters_outside_ascii_lose_nothing() {
    if !can_prompt() {
        return;
    }
    let shell = Shell::tagged("");
    let keys = b"\xff\tjunk\x15\xd0\xbf\xd1\x80 wrong\x17\xc2\xa3x\x7fy\x08\xfc\x7f\r";
    let terminal = Terminal::start(&shell, TAG).answer("Passphrase", keys);
    assert_eq!(terminal.answer("again", "пр £\n").finish().0, Some(0));
    let (status, screen) = Terminal::start(&shell, VERIFY).answer("Passphrase", keys).finish();
    assert!(status == Some(0) && !screen.contains("warning"), "{screen}");
    // White space around a key never counts.
    let terminal = Terminal::start(&shell, "unset BRWSUM_KEY; exec brwsum verify m");
    let (status, screen) = terminal.answer("Key", format!("\t{KEY}")).finish();
    assert!(status == Some(0) && !screen.contains("warning"), "{screen}");
}

#[test]
fn the_bar_is_cleared_before_a_manifest_is_printed() {
    let shell = Shell::new();
    let mut terminal = Terminal::start(&shell, "cat | brwsum tag - --progress always");
    terminal.wait_for("B/s");
    terminal.type_in("\x04");
    let (_, screen) = terminal.finish();
    assert!(screen.contains("\x1b[2Kbrwsum 3\r\n"), "{screen:?}");
}

#[test]
fn ctrl_c_at_the_prompt_restores_the_terminal_and_leaves_no_file() {
    if !can_prompt() {
        return;
    }
    let shell = Shell::tagged("");
    assert_ne!(Terminal::start(&shell, TAG).answer("Passphrase", "hun\x03").finish().0, Some(0));
    shell.run("ls -A").gives(0, &["m", "t"]);
}

#[test]
fn verdicts_are_coloured_on_a_terminal_unless_refused() {
    let shell = Shell::tagged("");
    shell.ok("echo >t/a");
    for (script, coloured) in [
        ("brwsum verify m", true),
        ("brwsum verify m | cat", false),
        ("NO_COLOR=1 brwsum verify m", false),
        ("brwsum verify m --color never", false),
        ("NO_COLOR=1 brwsum --color always verify m | cat", true),
    ] {
        let (_, screen) = Terminal::start(&shell, script).finish();
        assert!(
            screen.contains(if coloured { "t/a: \x1b[31mCHANGED\x1b[0m" } else { "t/a: CHANGED" }),
            "{script}: {screen:?}"
        );
    }
}

#[test]
fn the_bar_moves_within_one_file_and_steps_aside_for_results() {
    let shell = Shell::new();
    shell.ok("mkfifo big; head -c 2M /dev/zero >big & brwsum tag big -o m");
    let mut terminal = Terminal::start(&shell, "brwsum verify m -v --color never");
    let mut pipe = File::options().write(true).open(shell.path("big")).unwrap();
    for shown in ["1.00 MiB/2.00 MiB, 0/1 files", "2.00 MiB/2.00 MiB"] {
        pipe.write_all(&vec![0; 1 << 20]).unwrap();
        terminal.wait_for(shown);
    }
    drop(pipe);
    let (status, screen) = terminal.finish();
    assert!(status == Some(0) && screen.contains("/s, ") && screen.contains(" left"), "{screen:?}");
    assert!(screen.contains("\x1b[2Kbig: OK\r\n") && screen.ends_with(": OK\r\n"), "{screen:?}");
}

#[test]
fn the_bar_is_absent_from_logs_unless_demanded() {
    let shell = Shell::new();
    shell.ok("sleep 0.8 | brwsum tag -").never_says("\x1b");
    shell.ok(": >log; timeout 60 sh -c 'until grep -q B/s log; do sleep 0.01; done' |
        brwsum tag - --progress always 2>log; grep -q B/s log");
    assert!(!Terminal::start(&shell, "sleep 0.8 | brwsum tag - --progress never").finish().1.contains("B/s"));
}
