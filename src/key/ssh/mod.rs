//! OpenSSH keys, and their signatures in the SSHSIG format.

mod signature;
mod signers;
mod signing_key;

pub(crate) use signature::SealUse;
pub(super) use signature::SignedText;
pub use signers::{Signer, Signers};
pub use signing_key::SigningKey;
use ssh_key::Algorithm;
use ssh_key::public::KeyData;

/// Keeps a signature that was made for another purpose from passing for that of a manifest.
const NAMESPACE: &str = "brwsum";

/// What takes the place of a secret for signed manifests.
#[derive(PartialEq)]
pub(super) struct Signing {
    /// If there is none, only an expected seal can vouch for a manifest.
    pub signers: Signers,
    pub key: Option<SigningKey>,
}

/// Fails, with the reason, for a key that must neither sign nor be believed.
fn check_strength(key: &KeyData) -> Result<(), String> {
    match (key.algorithm(), key.rsa().map(|key| key.key_size())) {
        _ if key.is_certificate() => Err("certificates are not supported: use the key itself".into()),
        (_, Some(2048..=16384)) => Ok(()),
        (_, Some(bits)) => Err(format!("an RSA key must have 2048 to 16384 bits, and this has {bits}")),
        (Algorithm::Ed25519 | Algorithm::SkEd25519, _) => Ok(()),
        (Algorithm::Ecdsa { .. } | Algorithm::SkEcdsaSha2NistP256, _) => Ok(()),
        _ => Err("the key is not Ed25519, ECDSA or RSA".into()),
    }
}
