//! Why there is no game.

use std::io;
use std::net::SocketAddr;

use xpilot_wire::{Malformed, Version};

/// Prints as a reason that a player can read. Any text from the server has been made printable.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Disconnect {
    #[error("no answer from {0}: is a server running there, with its UDP port open?")]
    NoAnswer(SocketAddr),
    #[error("the game is full")]
    GameFull,
    #[error("the name {0} is in use on that server: choose another with -name")]
    NameInUse(String),
    #[error("this game is private: give its password on the Join page, or with -joinPassword")]
    NeedsPassword,
    #[error("that is not this game's password")]
    WrongPassword,
    #[error("the server will not let you in: {0}")]
    Refused(String),
    #[error("the server speaks protocol {0}, and we speak {old} to {new}", old = Version::OLDEST, new = Version::NEWEST)]
    Incompatible(Version),
    /// With the server's own reason.
    #[error("the server ended the connection: {0}")]
    Ended(String),
    #[error("the server fell silent")]
    Silent,
    #[error("the server sent something that makes no sense: {0}")]
    Garbled(#[from] Malformed),
    #[error("the network failed: {0}")]
    Network(String),
    #[error("you left the game")]
    Left,
}

impl Disconnect {
    /// Whether a signal has stopped the server, which may well be started again.
    pub fn is_stopping(&self) -> bool {
        matches!(self, Self::Ended(why) if why == xpilot_wire::SERVER_EXITING)
    }

    /// Whether the server has stopped hearing us, though we still hear it.
    pub fn is_timeout(&self) -> bool {
        matches!(self, Self::Ended(why) if why == xpilot_wire::TIMEOUT)
    }
}

impl From<io::Error> for Disconnect {
    fn from(error: io::Error) -> Self {
        Self::Network(error.to_string())
    }
}
