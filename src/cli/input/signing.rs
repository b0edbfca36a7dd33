//! Reads the signers and the key that signs.

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use brwsum::{Signers, SigningKey};

use super::{files, prompt};
use crate::cli::failure::Result;
use crate::cli::output::Console;
use crate::cli::process;
use crate::cli::text::{shown, shown_text};

pub fn read_signers(paths: &[PathBuf]) -> Result<Signers> {
    let mut signers = Signers::default();
    for path in paths {
        files::read(path, "file of signers", |file| signers.read(file))?;
    }
    Ok(signers)
}

/// Without a terminal, a key with a passphrase is left to ssh-keygen, which may find it in an agent.
pub fn read_signing_key(path: &Path, console: &Console) -> Result<SigningKey> {
    let question = format!("Passphrase for {}: ", shown(path));
    let ask = || process::has_terminal().then(|| Ok(prompt::ask(&question)?.text)).transpose();
    files::read(path, "SSH key", |file| {
        let Some(key) = SigningKey::read(&file, ask)? else {
            let path = path.to_owned();
            return SigningKey::external(move |text| sign_with_ssh_keygen(&path, text));
        };
        files::warn_if_readable(&file, path, "SSH key", console);
        Ok(key)
    })
}

fn sign_with_ssh_keygen(key: &Path, text: &[u8]) -> io::Result<Vec<u8>> {
    let mut child = Command::new("ssh-keygen")
        .args(["-q", "-Y", "sign", "-n", SigningKey::NAMESPACE, "-f"])
        .arg(key)
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .map_err(|error| {
            io::Error::other(format!("this key needs ssh-keygen, which cannot be run: {error}"))
        })?;
    // It prints little before it has read all. If it ends early, its message says why.
    let sent = child.stdin.take().expect("it is a pipe").write_all(text);
    let output = child.wait_with_output()?;
    if !output.status.success() {
        let message = String::from_utf8_lossy(&output.stderr);
        let last = shown_text(message.trim().lines().last().unwrap_or_default());
        let advice = "is the key in an agent, or are it and its .pub side by side?";
        return Err(io::Error::other(format!("ssh-keygen says `{last}`; {advice}")));
    }
    sent.map(|()| output.stdout)
}
