//! Derives the keys of one manifest from a secret and a salt.

use std::sync::Arc;

use zeroize::Zeroizing;

use super::ssh::{SignedText, Signing};
use super::{Kdf, Key, MacKey, SealUse, Sealer, Secret, Signer, Tagger};
use crate::error::Result;
use crate::hash::{Algorithm, HashKey, Kernel};
use crate::run::Pool;

/// A key check with at most this many wrong bytes counts as damaged. A wrong key comes that close once in 2^43
/// tries. This only chooses a message: no wrong byte is ever accepted.
const MAX_DAMAGED_BYTES: u32 = 2;

/// The keys of a signed manifest are public, but for the one to resume with.
pub(crate) struct Keys {
    pub check: [u8; 8],
    /// All that a comparison needs. The other keys seal manifests, listings, journals and the indexes of parity.
    pub tagger: Tagger,
    pub journal_key: MacKey,
    /// For a journal whose tags go into a manifest unread. `None` if there is no secret to derive it from.
    pub resume_key: Option<MacKey>,
    signing: Option<Arc<Signing>>,
    pub parity_key: MacKey,
    seal_key: Key,
    listing_key: Key,
}

/// How a manifest's key check compares with that of the derived keys.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum KeyCheck {
    Right,
    Damaged,
    Wrong,
}

impl Keys {
    pub fn derive(
        secret: &Secret,
        algorithm: Algorithm,
        kdf: Kdf,
        salt: &[u8; 16],
        kernel: Kernel,
        pool: &Pool,
    ) -> Result<Self> {
        let stretched = kdf.stretch(secret, salt, pool)?;
        let mut root = Zeroizing::new(blake3::Hasher::new_derive_key("brwsum 1 root key"));
        root.update(salt).update(format!("kdf {kdf}\n").as_bytes()).update(&stretched);
        let root = Zeroizing::new(root.finalize());
        let derive = |purpose: &str, key: &mut [u8]| {
            let mut hasher = Zeroizing::new(blake3::Hasher::new_keyed(root.as_bytes()));
            Zeroizing::new(hasher.update(purpose.as_bytes()).finalize_xof()).fill(key);
        };
        let mut hash_key = Zeroizing::new(vec![0; algorithm.key_len()]);
        derive(&format!("hash key {algorithm}"), &mut hash_key);
        let hash_key = HashKey::new(algorithm, &hash_key)?.with_kernel(kernel)?;
        let mut check = [0; 8];
        derive("key check", &mut check);
        let key = |purpose: &str| {
            let mut key = Key::default();
            derive(purpose, &mut key[..]);
            key
        };
        let (tag_key, attribute_key) = (key(&format!("tag key {algorithm}")), MacKey(key("attribute key")));
        let journal_key = MacKey(key("journal key"));
        let (tagger, resume_key) = match &secret.signing {
            Some(signing) => (Tagger::plain(), signing.key.as_ref().and_then(|key| key.journal_key(salt))),
            None => {
                (Tagger::new(hash_key, tag_key, attribute_key, secret.position), Some(journal_key.clone()))
            }
        };
        Ok(Self {
            check,
            tagger,
            journal_key,
            resume_key,
            signing: secret.signing.clone(),
            parity_key: MacKey(key("parity key")),
            seal_key: key("seal key"),
            listing_key: key("listing key"),
        })
    }

    pub fn compare_check(&self, recorded: &[u8; 8]) -> KeyCheck {
        match self.differing_check_bytes(recorded) {
            0 => KeyCheck::Right,
            1..=MAX_DAMAGED_BYTES => KeyCheck::Damaged,
            _ => KeyCheck::Wrong,
        }
    }

    /// Runs in constant time.
    pub fn differing_check_bytes(&self, recorded: &[u8; 8]) -> u32 {
        self.check.iter().zip(recorded).map(|(a, b)| (u32::from(a ^ b) + 255) >> 8).sum()
    }

    pub fn sealer(&self, purpose: SealUse) -> Sealer {
        match &self.signing {
            Some(signing) => Sealer::of_signed(SignedText::new(signing, purpose)),
            None => Sealer::new(&self.seal_key),
        }
    }

    /// Who signs what is written with these keys.
    pub fn own_signer(&self) -> Option<&Signer> {
        Some(self.signing.as_ref()?.key.as_ref()?.signer())
    }

    /// Makes the fingerprint of a part's listing, in the way that a seal is made.
    pub fn listing_mac(&self) -> Sealer {
        Sealer::new(&self.listing_key)
    }
}
