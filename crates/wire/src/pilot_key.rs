//! The secret by which a server knows a pilot who comes back.

use std::fmt;
use std::net::SocketAddr;

use sha2::{Digest, Sha256};

/// It never leaves the pilot's program.
#[derive(Clone, PartialEq, Eq)]
pub struct PilotKey(pub(crate) [u8; 32]);

/// What one server is shown of a key. It is of no use at another server, and tells nobody that two
/// servers have had the same pilot.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Token(pub(crate) u128);

impl PilotKey {
    /// The secret may have any form, but must be too long to guess.
    pub fn new(secret: &[u8]) -> Self {
        Self(Sha256::digest(secret).into())
    }

    pub fn token_for(&self, server: SocketAddr) -> Token {
        let place = format!("{} {}", server.ip().to_canonical(), server.port());
        let digest = Sha256::new().chain_update(self.0).chain_update(place);
        let bytes: [u8; 32] = digest.finalize().into();
        Token(u128::from_be_bytes(std::array::from_fn(|at| bytes[at])))
    }
}

impl fmt::Debug for PilotKey {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("PilotKey(..)")
    }
}

impl fmt::Debug for Token {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Token(..)")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_key_and_each_server_has_a_token_of_its_own() {
        let token = |secret: &str, server: &str| {
            PilotKey::new(secret.as_bytes()).token_for(server.parse().unwrap())
        };
        let first = token("a", "192.0.2.1:1");
        assert_eq!(first, token("a", "[::ffff:192.0.2.1]:1"));
        let others = [
            ("b", "192.0.2.1:1"),
            ("a", "192.0.2.2:1"),
            ("a", "192.0.2.1:2"),
        ];
        assert!(others.iter().all(|it| token(it.0, it.1) != first));
    }
}
