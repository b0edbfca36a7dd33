//! The public keys whose signatures are believed.

use std::fmt;
use std::io::Read;

use ssh_key::public::KeyData;
use ssh_key::{HashAlg, PublicKey};

use super::{NAMESPACE, check_strength};
use crate::error::{Error, Result};
use crate::sys::read_start;
use crate::text::{decode, escape, lines};

const MAX_FILE: u64 = 16 << 20;

/// A public key. `Display` gives its fingerprint and its name, and is safe to print.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Signer {
    pub(super) key: KeyData,
    name: String,
}

impl Signer {
    pub(super) fn new(key: &KeyData, name: &str) -> Self {
        Self { key: key.clone(), name: escape(name.as_bytes()).into_owned() }
    }

    /// `SHA256:` and 43 characters, as `ssh-keygen -l` prints them.
    pub fn fingerprint(&self) -> String {
        self.key.fingerprint(HashAlg::Sha256).to_string()
    }

    /// Its principals, or else its comment, with [escapes](crate::escape). It never comes from a manifest.
    pub fn name(&self) -> Option<&str> {
        Some(&*self.name).filter(|name| !name.is_empty())
    }
}

impl fmt::Display for Signer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.fingerprint())?;
        self.name().map_or(Ok(()), |name| write!(f, " ({name})"))
    }
}

/// The keys whose manifests are believed. An operation takes them as a [`Secret`](crate::Secret::signed_by).
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Signers(Vec<Signer>);

impl Signers {
    /// Adds the keys of a file of at most 16 MiB. Each line is as in a `.pub` or in OpenSSH's `allowed_signers`.
    ///
    /// The option `namespaces` is honoured. Any other is an error, and so is a weak key, or a file that adds none.
    pub fn read(&mut self, file: impl Read) -> Result<()> {
        let bytes = read_start(file, MAX_FILE + 1).map_err(Error::cannot_read)?;
        if bytes.len() as u64 > MAX_FILE {
            return Err(Error::usage("larger than the limit of 16 MiB for a file of signers"));
        }
        let (text, mut found) = (decode(&bytes, false).map_err(Error::usage)?, Vec::new());
        for (number, line) in (1..).zip(lines(&text).map(String::from_utf8_lossy)) {
            let line = line.trim();
            if !line.is_empty() && !line.starts_with('#') {
                found.extend(parse(line).map_err(|why| Error::usage(why).at_line(number))?);
            }
        }
        if found.is_empty() {
            return Err(Error::usage(format_args!(
                "it has no key that may sign in the namespace `{NAMESPACE}`"
            )));
        }
        self.0.append(&mut found);
        Ok(())
    }

    /// Adds one key, such as [one's own](crate::SigningKey::signer).
    pub fn add(&mut self, signer: &Signer) {
        self.0.push(signer.clone());
    }

    pub(in crate::key) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub(super) fn iter(&self) -> impl Iterator<Item = &Signer> {
        self.0.iter()
    }
}

/// Parses `[PRINCIPALS [OPTIONS]] TYPE KEY [COMMENT]`. `None` for a key that may only sign other things.
fn parse(line: &str) -> Result<Option<Signer>, String> {
    // No message quotes the line, which may be a secret that was named by mistake.
    if line.starts_with("-----BEGIN") && line.contains("PRIVATE KEY") {
        return Err("this is a private key, and a signer is its .pub".into());
    }
    let (mut before, mut rest) = (Vec::new(), line);
    let (key, comment) = loop {
        let (word, after) = first_word(rest);
        let (base64, comment) = first_word(after);
        match PublicKey::from_openssh(&format!("{word} {base64}")) {
            Ok(key) => break (key, comment),
            Err(_) if before.len() < 2 => (rest, _) = (after, before.push(word)),
            Err(_) => {
                return Err("not a public key as in a .pub or in allowed_signers, or a damaged one".into());
            }
        }
    };
    check_strength(key.key_data())?;
    let Some(principals) = before.first().map(|word| word.trim_matches('"')) else {
        return Ok(Some(Signer::new(key.key_data(), comment)));
    };
    // Options without principals before them must not pass for a name.
    let is_option = |name: &str| name.contains('=') || name.eq_ignore_ascii_case("cert-authority");
    if principals.split(',').any(is_option) || principals.split(',').all(|name| name.starts_with('!')) {
        return Err("the line must start with a key or with principals".into());
    }
    let is_allowed = before.get(1).map_or(Ok(true), |options| allows_namespace(options))?;
    Ok(is_allowed.then(|| Signer::new(key.key_data(), principals)))
}

/// Splits at the first blank outside double quotes.
fn first_word(text: &str) -> (&str, &str) {
    let mut is_quoted = false;
    let is_end = |c: char| {
        is_quoted ^= c == '"';
        c.is_ascii_whitespace() && !is_quoted
    };
    text.split_once(is_end).map_or((text, ""), |(word, rest)| (word, rest.trim_start()))
}

fn allows_namespace(options: &str) -> Result<bool, &'static str> {
    let patterns = options
        .split_once("=\"")
        .filter(|(name, _)| name.eq_ignore_ascii_case("namespaces"))
        .and_then(|(_, rest)| rest.strip_suffix('"'))
        .filter(|patterns| !patterns.contains(['"', '\\']))
        .ok_or("the only option that is supported is namespaces=\"…\": not cert-authority, valid-after or valid-before")?;
    let mut denied = patterns.split(',').filter_map(|pattern| pattern.strip_prefix('!'));
    Ok(patterns.split(',').any(matches_namespace) && !denied.any(matches_namespace))
}

/// Matches a pattern with `*` and `?`, in one pass.
fn matches_namespace(pattern: &str) -> bool {
    // Bit `n` is set if the pattern so far can match the first `n` bytes.
    let step = |ends: u32, wanted: u8| match wanted {
        b'*' => ends | ends.wrapping_neg(),
        _ => {
            let fitting = (0..).zip(NAMESPACE.bytes()).filter(|&(_, byte)| wanted == b'?' || wanted == byte);
            fitting.map(|(at, _)| (ends & 1 << at) << 1).sum()
        }
    };
    pattern.bytes().fold(1, step) >> NAMESPACE.len() & 1 == 1
}
