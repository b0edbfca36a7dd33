//! Makes and checks the signature of a text that comes in pieces.

use std::sync::Arc;

use base64ct::{Base64, Encoding};
use sha2::{Digest, Sha512};
use ssh_key::{Algorithm, PublicKey, SshSig};

use super::{NAMESPACE, Signer, Signing, check_strength};
use crate::error::{Error, ErrorKind, Result};

/// What a run does with the text that it seals.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum SealUse {
    Write,
    Read,
    /// The run has written it, so the signing key counts among the signers.
    ReadBack,
}

pub(in crate::key) struct SignedText {
    signing: Arc<Signing>,
    purpose: SealUse,
    hash: Sha512,
    /// Kept only for another program that is to sign it.
    text: Option<Vec<u8>>,
}

impl SignedText {
    pub fn new(signing: &Arc<Signing>, purpose: SealUse) -> Self {
        let keeps_text =
            purpose == SealUse::Write && signing.key.as_ref().is_some_and(|key| key.is_external());
        Self { signing: Arc::clone(signing), purpose, hash: Sha512::new(), text: keeps_text.then(Vec::new) }
    }

    pub fn update(&mut self, text: &[u8]) {
        self.hash.update(text);
        self.text.iter_mut().for_each(|kept| kept.extend_from_slice(text));
    }

    /// The signature in Base64. It has been checked.
    pub fn sign(self) -> Result<String> {
        let key = self.signing.key.as_ref().expect("a writer starts only with a signing key");
        let signature = key.sign(self.hash.clone(), &self.text.unwrap_or_default())?;
        check(&signature, self.hash).map_err(|error| Error::usage(error).about("cannot sign"))?;
        if *signature.public_key() != key.signer().key {
            return Err(Error::usage("cannot sign: another key made the signature"));
        }
        let armoured = signature.to_pem(Default::default()).map_err(Error::usage)?;
        Ok(armoured.lines().filter(|line| !line.starts_with('-')).collect())
    }

    /// Checks a signature in Base64, and that one of the signers made it, if there are any.
    pub fn verify(&self, base64: &[u8]) -> Result<Signer> {
        let signature = decode(base64).ok_or_else(|| Error::damaged("the signature is malformed"))?;
        check(&signature, self.hash.clone()).map_err(Error::damaged)?;
        let (Signing { signers, key }, found) = (&*self.signing, Signer::new(signature.public_key(), ""));
        let own = key.iter().map(|key| key.signer()).filter(|_| self.purpose == SealUse::ReadBack);
        match signers.iter().chain(own).find(|signer| signer.key == found.key) {
            Some(signer) => Ok(signer.clone()),
            None if signers.is_empty() => Ok(found),
            None => Err(Error::new(
                ErrorKind::WrongSecret,
                format_args!(
                    "wrong signer: the manifest is signed by {found}, which is not among the signers"
                ),
            )),
        }
    }
}

fn decode(base64: &[u8]) -> Option<SshSig> {
    use ssh_key::encoding::{Decode, Decoder};
    let bytes = Base64::decode_vec(str::from_utf8(base64).ok()?).ok()?;
    let mut decoder = Decoder::from_bytes(&bytes).ok()?;
    let signature = SshSig::decode(&mut decoder).ok()?;
    decoder.finish(signature).ok()
}

/// Checks that the key inside the signature has signed the text with this `hash`. That may be anybody's key.
pub(super) fn check(signature: &SshSig, hash: Sha512) -> Result<(), String> {
    check_strength(signature.public_key())?;
    if signature.namespace() != NAMESPACE {
        return Err(format!("the signature was made for another namespace than `{NAMESPACE}`"));
    }
    if signature.version() != SshSig::VERSION
        || !signature.reserved().is_empty()
        || signature.hash_alg() != ssh_key::HashAlg::Sha512
        || signature.algorithm() == (Algorithm::Rsa { hash: None })
    {
        return Err("the signature must be SSHSIG of version 1, over SHA-512 and without SHA-1".into());
    }
    PublicKey::from(signature.public_key().clone())
        .verify_digest(NAMESPACE, hash, signature)
        .map_err(|_| "the signature does not hold: the manifest was altered after it was signed".into())
}
