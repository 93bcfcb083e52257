//! How a pilot shows a server that a record in its rankings is theirs.
//!
//! The client makes an Ed25519 key from its own secret and the server's id, and signs a number that
//! the server has just chosen. So a server stores, and ever sees, nothing that signs another number.

use bytes::{Buf, BufMut};
use ed25519_dalek::{Signature, Signer, SigningKey, VerifyingKey};
use rand_core::{OsRng, RngCore};
use sha2::{Digest, Sha256};

use crate::PilotKey;
use crate::codec::Result;

/// Keeps these keys apart from all else that is made from a pilot's secret. Stored records depend on it.
const PURPOSE: &str = "XPilot badge";

/// A server keeps it with its rankings, so it outlasts a change of address. It is no secret.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ServerId(pub [u8; 16]);

impl ServerId {
    pub fn random() -> Self {
        Self(random())
    }
}

/// The public key by which one server knows a pilot. Each server sees another.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Badge(pub [u8; 32]);

/// 16 bytes of the server's id, and 16 that are new for each request.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct BadgeRequest {
    server: ServerId,
    nonce: [u8; 16],
}

/// 32 bytes of the badge, and 64 of its signature of the request.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SignedBadge {
    badge: Badge,
    signature: [u8; 64],
}

impl BadgeRequest {
    pub fn new(server: ServerId) -> Self {
        let nonce = random();
        Self { server, nonce }
    }

    pub fn sign(&self, key: &PilotKey) -> SignedBadge {
        let seed = Sha256::new().chain_update(key.0).chain_update(PURPOSE);
        let key = SigningKey::from_bytes(&seed.chain_update(self.server.0).finalize().into());
        SignedBadge {
            badge: Badge(key.verifying_key().to_bytes()),
            signature: key.sign(&self.bytes()).to_bytes(),
        }
    }

    /// The badge, if its owner has signed just this request.
    pub fn check(&self, answer: &SignedBadge) -> Option<Badge> {
        let key = VerifyingKey::from_bytes(&answer.badge.0).ok()?;
        let signature = Signature::from_bytes(&answer.signature);
        key.verify_strict(&self.bytes(), &signature).ok()?;
        Some(answer.badge)
    }

    pub(crate) fn bytes(&self) -> Vec<u8> {
        [self.server.0, self.nonce].concat()
    }

    pub(crate) fn read(input: &mut &[u8]) -> Result<Self> {
        let (server, nonce) = (ServerId(array(input)?), array(input)?);
        Ok(Self { server, nonce })
    }
}

impl SignedBadge {
    pub(crate) fn write(&self, out: &mut Vec<u8>) {
        out.put_slice(&self.badge.0);
        out.put_slice(&self.signature);
    }

    pub(crate) fn read(input: &mut &[u8]) -> Result<Self> {
        let (badge, signature) = (Badge(array(input)?), array(input)?);
        Ok(Self { badge, signature })
    }
}

pub(crate) fn array<const N: usize>(input: &mut &[u8]) -> Result<[u8; N]> {
    let mut bytes = [0; N];
    input.try_copy_to_slice(&mut bytes)?;
    Ok(bytes)
}

fn random() -> [u8; 16] {
    let mut bytes = [0; 16];
    OsRng.fill_bytes(&mut bytes);
    bytes
}

#[cfg(test)]
mod tests {
    use super::*;

    fn badge(secret: &str, server: u8) -> Badge {
        let request = BadgeRequest::new(ServerId([server; 16]));
        let answer = request.sign(&PilotKey::new(secret.as_bytes()));
        request.check(&answer).unwrap()
    }

    #[test]
    fn each_key_has_one_badge_for_each_server() {
        assert_eq!(badge("a", 1), badge("a", 1));
        assert!(badge("a", 1) != badge("a", 2) && badge("a", 1) != badge("b", 1));
    }

    /// Every stored record would be lost if it did. The value is from OpenSSL.
    #[test]
    fn a_badge_never_changes() {
        let hex: String = badge("a", 1).0.map(|it| format!("{it:02x}")).concat();
        assert_eq!(
            hex,
            "14162c1620d3b266ca0cda5f7621670a5a5f2dd06086b3abe2131e6708b318e4"
        );
    }

    #[test]
    fn a_server_that_takes_anothers_id_gets_nothing_that_the_other_accepts() {
        let [real, impostor] = [(); 2].map(|()| BadgeRequest::new(ServerId([1; 16])));
        let answer = impostor.sign(&PilotKey::new(b"a"));
        assert_eq!(real.check(&answer), None);
        let mut forged = real.sign(&PilotKey::new(b"impostor"));
        forged.badge = answer.badge;
        assert_eq!(real.check(&forged), None);
    }
}
