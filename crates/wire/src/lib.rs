//! XPilot's network protocol, without sockets.
//!
//! Versions 0x3103 to 0x4501, and XPilot NG's 0x4F11 to 0x4F15 for polygon maps, are spoken in both
//! directions. Every difference between them is settled here by a [`Dialect`]. A connection goes through these layers:
//!
//! | Layer | Up, to the server | Down, to the client |
//! |---|---|---|
//! | Before login | [`contact::Request`] | [`contact::Reply`] |
//! | Datagrams | [`ClientPacket`] | [`FrameWriter`], read as a [`Downlink`] |
//! | Reliable stream | | [`StreamPacket`], from a [`StreamSender`] to a [`StreamReceiver`] |
//!
//! No input makes a decoder panic, and none holds more than one map's worth of bytes.

mod badge;
mod change;
mod client_packet;
mod code;
mod codec;
mod dialect;
mod frame;
mod pilot_key;
mod reliable;
mod results;
mod rules;
mod setup;
mod ship_text;
mod speech;
mod stream;

pub mod contact;
pub mod motd;
pub mod names;
pub mod secret;
pub mod talk;

pub use badge::{Badge, BadgeRequest, ServerId, SignedBadge};
pub use change::Change;
pub use client_packet::{ClientPacket, Fixture, StampedInput};
pub use codec::Malformed;
pub use dialect::{Dialect, Extensions, Version};
pub use frame::{
    Downlink, ExactShip, Frame, FrameWriter, Omitted, Pong, Receipt, write_quit, write_rejoin,
};
pub use pilot_key::{PilotKey, Token};
pub use reliable::{Segment, StreamReceiver, StreamSender};
pub use setup::{Setup, block_code};
pub use ship_text::ShipText;
pub use speech::Speech;
pub use stream::{AllianceMark, LoginStep, StreamPacket};

/// The largest datagram that a client takes, in bytes.
pub const MAX_DATAGRAM: usize = 4096;

/// The goodbye of a server that a signal has stopped. The originals use the same words.
pub const SERVER_EXITING: &str = "server exiting";
/// That of one which has heard nothing from its client for too long.
pub const TIMEOUT: &str = "timeout";
