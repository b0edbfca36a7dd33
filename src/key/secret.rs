//! What the user holds: a key, a passphrase, or SSH keys.

use std::fmt;
use std::io::Read;
use std::sync::Arc;

use unicode_normalization::UnicodeNormalization;
use zeroize::Zeroizing;

use super::secret_file::{MAX_PASSPHRASE, read_text};
use super::ssh::{Signers, Signing, SigningKey};
use crate::error::{Error, Hint, Result};
use crate::text::{push_hex, unhex_into};

/// A key, a passphrase, or [several keys](Self::any_of). It is wiped when dropped, and hidden from `Debug`.
///
/// For signed manifests, [signers](Self::signed_by) or a [signing key](Self::signing) take its place.
pub struct Secret {
    /// On the heap, so that moving a secret leaves no copy.
    pub(super) bytes: Zeroizing<Vec<u8>>,
    is_key: bool,
    /// Its place among the keys that [`Self::any_of`] was given.
    pub(super) position: usize,
    /// Further single keys. A manifest's key check picks among all of them.
    others: Vec<Self>,
    /// Present for signed manifests. There are no `bytes` then.
    pub(super) signing: Option<Arc<Signing>>,
}

impl Secret {
    /// The text of every key starts with this.
    pub const KEY_PREFIX: &str = "brwsum-key-1:";

    /// A key of 32 random bytes.
    pub fn key(bytes: &[u8; 32]) -> Self {
        Self::new(bytes.to_vec().into(), true)
    }

    fn new(bytes: Zeroizing<Vec<u8>>, is_key: bool) -> Self {
        Self { bytes, is_key, position: 0, others: Vec::new(), signing: None }
    }

    /// Opens the manifests that one of the `signers` has signed, and no sealed one. Without any signer, it opens
    /// only a signed manifest whose seal is [expected](crate::VerifyOptions::seal).
    pub fn signed_by(signers: Signers) -> Self {
        Self::of_signing(Signing { signers, key: None })
    }

    /// Signs each manifest that is written with `key`. It opens those of the `signers`, or if there is none,
    /// those of `key` itself.
    pub fn signing(key: SigningKey, mut signers: Signers) -> Self {
        if signers.is_empty() {
            signers.add(key.signer());
        }
        Self::of_signing(Signing { signers, key: Some(key) })
    }

    fn of_signing(signing: Signing) -> Self {
        Self { signing: Some(signing.into()), ..Self::new(Zeroizing::default(), false) }
    }

    /// Whether this is for signed manifests.
    pub(crate) fn is_for_signatures(&self) -> bool {
        self.signing.is_some()
    }

    /// Whether this is for signed manifests, and names nobody.
    pub(crate) fn lacks_signers(&self) -> bool {
        self.signing.as_ref().is_some_and(|signing| signing.signers.is_empty())
    }

    /// Several keys, for manifests that were made with any one of them. Each manifest's key check picks
    /// its key, and the summary [says which](crate::Summary::key_positions). A new manifest needs a single key.
    ///
    /// Passphrases are refused, since each would have to be stretched. A key that is repeated counts once.
    ///
    /// ```
    /// use brwsum::{Input, Output, Secret, TagOptions, VerifyOptions};
    ///
    /// let (old, new, mut manifest) = (Secret::key(&[1; 32]), Secret::key(&[2; 32]), Vec::new());
    /// let (output, options) = (Output::writer(&mut manifest), TagOptions::default());
    /// let _ = brwsum::tag_stream(output, &old, &options, "note", &b"text"[..], |_| Ok(()))?;
    ///
    /// let (either, options) = (Secret::any_of([&new, &old])?, VerifyOptions::default());
    /// let input = Input::reader(&manifest[..]);
    /// let summary = brwsum::verify_stream(input, &either, &options, None, &b"text"[..], |_| Ok(()))?;
    /// assert!(summary.is_success());
    /// assert_eq!(summary.key_positions(), [1]);
    /// # Ok::<(), brwsum::Error>(())
    /// ```
    pub fn any_of<'a>(keys: impl IntoIterator<Item = &'a Self>) -> Result<Self> {
        let mut distinct = Vec::new();
        for (position, key) in keys.into_iter().flat_map(Self::alternatives).enumerate() {
            if !key.is_key {
                return Err(Error::usage(
                    "only keys can be alternatives, and a passphrase or a signer was given",
                ));
            }
            if !distinct.contains(&key) {
                distinct.push(Self { position, ..key });
            }
        }
        let mut keys = distinct.into_iter();
        let first = keys.next().ok_or_else(|| Error::usage("no key was given"))?;
        Ok(Self { others: keys.collect(), ..first })
    }

    /// Each key on its own, or the passphrase.
    pub(crate) fn alternatives(&self) -> impl Iterator<Item = Self> {
        std::iter::once(self).chain(&self.others).map(Self::first)
    }

    /// A copy of the passphrase, or of the first key.
    pub(crate) fn first(&self) -> Self {
        Self {
            position: self.position,
            signing: self.signing.clone(),
            ..Self::new(self.bytes.clone(), self.is_key)
        }
    }

    /// How many alternatives there are.
    pub(crate) fn count(&self) -> usize {
        1 + self.others.len()
    }

    /// A passphrase, taken in Unicode form NFC. It must not be empty, nor longer than 4 KiB.
    pub fn passphrase(text: &str) -> Result<Self> {
        let mut bytes = Zeroizing::new(Vec::with_capacity(MAX_PASSPHRASE));
        let mut push = |part: &str| {
            if bytes.len() + part.len() > MAX_PASSPHRASE {
                return Err(Error::usage("the passphrase is longer than the limit of 4 KiB"));
            }
            bytes.extend_from_slice(part.as_bytes());
            Ok(())
        };
        if text.is_ascii() {
            push(text)?;
        } else {
            text.nfc().try_for_each(|c| push(c.encode_utf8(&mut [0; 4])))?;
        }
        if bytes.is_empty() {
            return Err(Error::usage("the passphrase is empty"));
        }
        Ok(Self::new(bytes, false))
    }

    /// Reads a key as `brwsum keygen` writes it, and as editors and shells save it again.
    pub fn read_key(file: impl Read) -> Result<Self> {
        let (text, more) = read_text(file)?;
        let text = str::from_utf8(&text).unwrap_or("?").trim().as_bytes();
        if text.is_empty() && !more {
            return Err(Error::usage("the key is empty"));
        }
        // The message never quotes the text, which may be a key with one wrong character.
        let mut key = Self::key(&[0; 32]);
        let digits = text
            .strip_prefix(Self::KEY_PREFIX.as_bytes())
            .filter(|_| !more)
            .map(|digits| Zeroizing::new(digits.to_ascii_lowercase()));
        match digits {
            Some(digits) if unhex_into(&digits, &mut key.bytes) => Ok(key),
            Some(_) => Err(Error::usage(
                "the key is damaged: after `brwsum-key-1:` come 64 hex digits and nothing else",
            )),
            None => Err(Error::usage(
                "not a key: a key is `brwsum-key-1:` and 64 hex digits, as `brwsum keygen` writes it",
            )
            .with_hint(Hint::UseAsPassphrase)),
        }
    }

    /// Reads a passphrase: the first line of a text file, without its line end, spaces kept.
    pub fn read_passphrase(file: impl Read) -> Result<Self> {
        let (text, more) = read_text(file)?;
        let end = memchr::memchr2(b'\n', b'\r', &text);
        if more && end.is_none() {
            return Err(Error::usage("the first line is longer than the limit of 4 KiB for a passphrase"));
        }
        // Zero bytes are what UTF-16 without a byte-order mark looks like.
        match str::from_utf8(&text[..end.unwrap_or(text.len())]) {
            Ok(line) if !line.contains('\0') => Self::passphrase(line),
            _ => Err(Error::usage(
                "the passphrase is not text: save it as UTF-8, or as UTF-16 with a byte-order mark",
            )),
        }
    }

    /// A new key as the text of its file.
    pub(crate) fn new_key_file() -> Result<Zeroizing<Vec<u8>>> {
        let mut key = Zeroizing::new([0; 32]);
        super::fill_randomly(&mut *key)?;
        let mut text = Zeroizing::new(Vec::with_capacity(128));
        text.extend_from_slice(Self::KEY_PREFIX.as_bytes());
        push_hex(&mut text, &*key);
        text.push(b'\n');
        Ok(text)
    }

    /// Whether this is a key, and not a passphrase or an SSH key.
    pub fn is_key(&self) -> bool {
        self.is_key
    }
}

/// Compares in constant time.
impl PartialEq for Secret {
    fn eq(&self, other: &Self) -> bool {
        let is_same = |(a, b): (Self, Self)| constant_time_eq::constant_time_eq(&a.bytes, &b.bytes);
        let pairs = self.alternatives().zip(other.alternatives());
        self.is_key == other.is_key
            && self.signing == other.signing
            && self.count() == other.count()
            && pairs.fold(true, |all, pair| all & is_same(pair))
    }
}

impl Eq for Secret {}

impl fmt::Debug for Secret {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Secret").field("is_key", &self.is_key).finish_non_exhaustive()
    }
}
