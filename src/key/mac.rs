//! The MAC of a list of byte strings, and the seal of a manifest's whole text.

use zeroize::Zeroizing;

use super::ssh::{SignedText, Signer};
use super::{Key, Tag};
use crate::error::{Error, Result};
use crate::run::Pool;

/// With less text to seal, other threads would cost more than they save.
const MIN_PARALLEL: usize = 1 << 20;

/// The key for the frames of a journal, or for extended attributes.
#[derive(Clone)]
pub(crate) struct MacKey(pub(super) Key);

impl MacKey {
    /// The MAC of `parts`. Each goes in with its length, so no two lists are the same message.
    pub fn mac(&self, parts: &[&[u8]]) -> Tag {
        let mut hasher = Zeroizing::new(blake3::Hasher::new_keyed(&self.0));
        for part in parts {
            hasher.update(&(part.len() as u64).to_le_bytes()).update(part);
        }
        Tag(*hasher.finalize().as_bytes())
    }
}

/// Makes or checks the lines that end a manifest: its signature, if it has one, and its seal.
pub(crate) struct Sealer {
    hasher: Box<Zeroizing<blake3::Hasher>>,
    signed: Option<SignedText>,
}

impl Sealer {
    pub(super) fn new(key: &[u8; 32]) -> Self {
        Self { hasher: Box::new(Zeroizing::new(blake3::Hasher::new_keyed(key))), signed: None }
    }

    /// The seal of a signed manifest has no key.
    pub(super) fn of_signed(text: SignedText) -> Self {
        Self { hasher: Box::default(), signed: Some(text) }
    }

    pub fn update(&mut self, text: &[u8]) {
        self.hasher.update(text);
        self.signed.iter_mut().for_each(|signed| signed.update(text));
    }

    pub fn update_in_parallel(&mut self, pool: &Pool, text: &[u8]) {
        match (text.len() > MIN_PARALLEL).then(|| pool.parallel()).flatten() {
            Some(threads) => {
                let sign = || self.signed.iter_mut().for_each(|signed| signed.update(text));
                threads.join(sign, || _ = self.hasher.update_rayon(text));
            }
            None => self.update(text),
        }
    }

    pub fn finish(&self) -> Tag {
        Tag(*self.hasher.finalize().as_bytes())
    }

    /// Signs the text so far, and returns the line for that, which the seal covers too. A sealed manifest has none.
    pub fn signature_line(&mut self) -> Result<String> {
        let signature = self.signed.take().map(SignedText::sign).transpose()?;
        let line = signature.map(|signature| format!("signature {signature}\n")).unwrap_or_default();
        self.update(line.as_bytes());
        Ok(line)
    }

    /// Fails unless `seal` and `signature` are those of the text. Returns who signed. If no signers were
    /// given, any key's signature passes.
    pub fn check(&self, seal: Tag, signature: Option<&[u8]>) -> Result<Option<Signer>> {
        let mut hasher = self.hasher.clone();
        if let Some(signature) = signature {
            hasher.update(b"signature ").update(signature).update(b"\n");
        }
        if Tag(hasher.finalize().into()) != seal {
            return Err(Error::damaged(
                "the seal is broken: the manifest was altered or damaged after it was made",
            ));
        }
        self.signed.as_ref().map(|text| text.verify(signature.unwrap_or_default())).transpose()
    }
}
