//! Showing a server that one knows its secret, without sending the secret.
//!
//! The two ends run SPAKE2, which gives them the same key only if they began with the same secret.
//! The client then seals one message with that key, and the server opens it. Someone who listens
//! learns nothing, and cannot test guesses against what they heard.

use std::fmt;

use chacha20poly1305::aead::Aead;
use chacha20poly1305::{ChaCha20Poly1305, KeyInit, Nonce};
use rand_core::{OsRng, RngCore};
use spake2::{Ed25519Group, Identity, Spake2};

/// A sealed text is padded to a multiple of this, which hides the length of a new password.
const PADDING: usize = 64;

/// Made anew for each run of a server. Whoever has it is the server's owner.
#[derive(Clone, PartialEq, Eq)]
pub struct OwnerKey(String);

impl OwnerKey {
    /// As many characters as an original client's user name holds, and so 70 bits.
    const LENGTH: usize = 14;
    const LETTERS: &[u8; 32] = b"abcdefghijklmnopqrstuvwxyz234567";

    pub fn random() -> Self {
        let letter = || Self::LETTERS[OsRng.next_u32() as usize % Self::LETTERS.len()];
        let letters = std::iter::repeat_with(letter).take(Self::LENGTH);
        Self(letters.map(char::from).collect())
    }

    /// `None` if the text is not the form of a key.
    pub fn parse(text: &str) -> Option<Self> {
        let is_key = text.bytes().all(|it| Self::LETTERS.contains(&it));
        (is_key && text.len() == Self::LENGTH).then(|| Self(text.to_owned()))
    }

    pub fn reveal(&self) -> &str {
        &self.0
    }
}

impl fmt::Debug for OwnerKey {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("OwnerKey(..)")
    }
}

/// The one that a private game asks of those who join.
#[derive(Clone, PartialEq, Eq)]
pub struct Password(String);

impl Password {
    /// Blanks at its ends do not count, so it is `None` if there is nothing else.
    pub fn new(text: &str) -> Option<Self> {
        let text = text.trim();
        (!text.is_empty()).then(|| Self(text.to_owned()))
    }

    pub fn reveal(&self) -> &str {
        &self.0
    }
}

impl fmt::Debug for Password {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Password(..)")
    }
}

/// Which of a server's two secrets is meant.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Secret {
    Password,
    OwnerKey,
}

/// One end's half of the exchange, which tells nothing of the secret.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Share(pub [u8; Self::LENGTH]);

impl Share {
    pub(crate) const LENGTH: usize = 33;

    fn of(message: &[u8]) -> Self {
        let mut share = [0; Self::LENGTH];
        share.copy_from_slice(message);
        Self(share)
    }
}

fn parties() -> [Identity; 2] {
    [b"XPilot pilot".as_slice(), b"XPilot server"].map(Identity::new)
}

/// The client's side. It seals only once, so one nonce does for every key.
pub struct Prover(Spake2<Ed25519Group>);

impl Prover {
    pub fn new(secret: &str) -> (Self, Share) {
        let [pilot, server] = parties();
        let (state, share) = Spake2::start_a(&spake2::Password::new(secret), &pilot, &server);
        (Self(state), Share::of(&share))
    }

    /// `None` if the server's share is not a real one.
    pub fn seal(self, theirs: Share, text: &str) -> Option<Vec<u8>> {
        let key = self.0.finish(&theirs.0).ok()?;
        let mut padded = text.as_bytes().to_vec();
        padded.resize((text.len() + 1).next_multiple_of(PADDING), b' ');
        let cipher = ChaCha20Poly1305::new_from_slice(&key).ok()?;
        cipher.encrypt(&Nonce::default(), padded.as_slice()).ok()
    }
}

/// The server's side, which is good for one guess.
pub struct Checker(Option<ChaCha20Poly1305>);

impl Checker {
    pub fn new(secret: &str, theirs: Share) -> (Self, Share) {
        let [pilot, server] = parties();
        let (state, answer) =
            Spake2::<Ed25519Group>::start_b(&spake2::Password::new(secret), &pilot, &server);
        let key = state.finish(&theirs.0).ok();
        let cipher = key.and_then(|key| ChaCha20Poly1305::new_from_slice(&key).ok());
        (Self(cipher), Share::of(&answer))
    }

    /// The text, if it was sealed by one who knows the secret.
    pub fn open(self, sealed: &[u8]) -> Option<String> {
        let padded = self.0?.decrypt(&Nonce::default(), sealed).ok()?;
        Some(String::from_utf8_lossy(&padded).trim_end().to_owned())
    }
}

impl fmt::Debug for Prover {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Prover(..)")
    }
}

impl fmt::Debug for Checker {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Checker(..)")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_same_secret_opens_the_text() {
        for (guess, opened) in [("club#42", Some("set pas ö")), ("club", None)] {
            let (prover, share) = Prover::new(guess);
            let (checker, answer) = Checker::new("club#42", share);
            let sealed = prover.seal(answer, "set pas ö").unwrap();
            assert_eq!(checker.open(&sealed).as_deref(), opened);
        }
    }

    #[test]
    fn an_exchange_that_was_overheard_cannot_be_played_again() {
        let (prover, share) = Prover::new("eel");
        let sealed = prover.seal(Checker::new("eel", share).1, "").unwrap();
        assert_eq!(Checker::new("eel", share).0.open(&sealed), None);
    }

    #[test]
    fn a_key_is_read_back_and_never_printed() {
        let key = OwnerKey::random();
        assert_eq!(OwnerKey::parse(key.reveal()).as_ref(), Some(&key));
        assert_ne!(key, OwnerKey::random());
        assert!(!format!("{key:?}").contains(key.reveal()));
        assert_eq!(OwnerKey::parse("pilot"), None);
    }
}
