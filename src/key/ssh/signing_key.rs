//! A key that signs: in this process, or through another program.

use std::fmt;
use std::io::{self, Read};
use std::panic::RefUnwindSafe;
use std::sync::Arc;

use sha2::{Digest, Sha512};
use ssh_key::{PrivateKey, SshSig};
use zeroize::Zeroizing;

use super::signature::check;
use super::{NAMESPACE, Signer, check_strength};
use crate::error::{Error, Result};
use crate::key::MacKey;
use crate::key::secret_file::read_text;
use crate::text::{escape, tidied};

/// Signed to see that signing works. It is no manifest.
const TRIAL: &[u8] = b"a trial of signing\n";

type External = dyn Fn(&[u8]) -> io::Result<Vec<u8>> + Send + Sync + RefUnwindSafe;

/// A key that signs manifests. An operation takes it as a [`Secret`](crate::Secret::signing).
#[derive(Clone)]
pub struct SigningKey {
    signer: Signer,
    holder: Holder,
}

#[derive(Clone)]
enum Holder {
    /// It is wiped when dropped.
    Here(Arc<PrivateKey>),
    External(Arc<External>),
}

impl SigningKey {
    /// The namespace of each signature, for `ssh-keygen -n`.
    pub const NAMESPACE: &str = NAMESPACE;

    /// Reads a private key in OpenSSH's format. If it has a passphrase, `ask` is called for that.
    ///
    /// `None` if only [another program](Self::external) can sign with the file: it is a public key, a key in PEM or
    /// the handle of a key in a token, or `ask` has no passphrase.
    pub fn read(
        file: impl Read,
        ask: impl FnOnce() -> io::Result<Option<Zeroizing<String>>>,
    ) -> Result<Option<Self>> {
        let text = tidied(&read_text(file)?.0);
        let text = str::from_utf8(&text).unwrap_or_default().trim();
        if !text.starts_with("-----BEGIN OPENSSH PRIVATE KEY") {
            let is_pem = text.starts_with("-----BEGIN") && text.contains("PRIVATE KEY-----");
            return match ssh_key::PublicKey::from_openssh(text) {
                Ok(key) => check_strength(key.key_data()).map(|()| None).map_err(Error::usage),
                Err(_) if is_pem => Ok(None),
                Err(_) => Err(Error::usage("not an SSH key; `ssh-keygen -t ed25519` makes one")),
            };
        }
        // The crate's message may quote bytes of the file.
        let mut key = PrivateKey::from_openssh(text)
            .map_err(|_| Error::usage("the SSH key is damaged, or of an unknown kind"))?;
        let public = key.public_key().key_data().clone();
        check_strength(&public).map_err(Error::usage)?;
        if public.is_sk_ed25519() || public.is_sk_ecdsa_p256() {
            return Ok(None);
        }
        if key.is_encrypted() {
            let asked = ask().map_err(|error| Error::io("cannot read the passphrase", error))?;
            let Some(passphrase) = asked else { return Ok(None) };
            key = key.decrypt(&*passphrase).map_err(|_| Error::usage("wrong passphrase for the SSH key"))?;
        }
        Self::after_trial(key.comment().as_str_lossy().to_owned(), Holder::Here(key.into())).map(Some)
    }

    /// A key that is held elsewhere, as in an agent or a token. For a text, `sign` returns what
    /// `ssh-keygen -Y sign -n brwsum` prints. It is called once now, so that a failure comes before any work.
    ///
    /// A run that signs this way keeps the manifest's text in memory, and cannot be resumed.
    pub fn external(
        sign: impl Fn(&[u8]) -> io::Result<Vec<u8>> + Send + Sync + RefUnwindSafe + 'static,
    ) -> Result<Self> {
        Self::after_trial(String::new(), Holder::External(Arc::new(sign)))
    }

    fn after_trial(name: String, holder: Holder) -> Result<Self> {
        let hash = Sha512::new_with_prefix(TRIAL);
        let signature = holder.sign(hash.clone(), TRIAL)?;
        check(&signature, hash).map_err(|error| Error::usage(error).about("cannot sign"))?;
        Ok(Self { signer: Signer::new(signature.public_key(), &name), holder })
    }

    /// Its public key.
    pub fn signer(&self) -> &Signer {
        &self.signer
    }

    pub(super) fn is_external(&self) -> bool {
        matches!(self.holder, Holder::External(_))
    }

    /// Only an external key needs the `text` beside its `hash`.
    pub(super) fn sign(&self, hash: Sha512, text: &[u8]) -> Result<SshSig> {
        self.holder.sign(hash, text)
    }

    /// A key for the journal of the manifest with this `salt`. `None` if this process knows no secret.
    pub(in crate::key) fn journal_key(&self, salt: &[u8; 16]) -> Option<MacKey> {
        let Holder::Here(key) = &self.holder else { return None };
        let mut hasher = Zeroizing::new(blake3::Hasher::new_derive_key("brwsum 3 journal of a signing key"));
        hasher.update(salt).update(&key.to_bytes().ok()?);
        Some(MacKey(Box::new(Zeroizing::new(hasher.finalize().into()))))
    }
}

impl Holder {
    fn sign(&self, hash: Sha512, text: &[u8]) -> Result<SshSig> {
        match self {
            Self::Here(key) => key.sign_digest(NAMESPACE, hash),
            Self::External(sign) => {
                SshSig::from_pem(sign(text).map_err(|error| Error::io("cannot sign", error))?)
            }
        }
        .map_err(|error| Error::usage(escape(error.to_string().as_bytes())).about("cannot sign"))
    }
}

impl PartialEq for SigningKey {
    fn eq(&self, other: &Self) -> bool {
        self.signer.key == other.signer.key
    }
}

impl fmt::Debug for SigningKey {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("SigningKey").field("signer", &self.signer.to_string()).finish_non_exhaustive()
    }
}
