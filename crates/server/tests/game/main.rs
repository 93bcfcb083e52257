//! The real server and real clients, over a fake link in virtual time.
#![allow(
    clippy::unwrap_used,
    reason = "clippy does not see that the helpers here are tests too"
)]

mod chat;
mod link;
mod login;
mod noise;
mod play;
mod seats;
mod ships;
mod sockets;
