//! The real server and real clients, over a fake link in virtual time.
#![allow(
    clippy::unwrap_used,
    reason = "clippy does not see that the helpers here are tests too"
)]

mod absence;
mod alliances;
mod bans;
mod changes;
mod chat;
mod commands;
mod contact;
mod flood;
mod limits;
mod link;
mod log;
mod login;
mod lossy;
mod maps;
mod names;
mod noise;
mod operators;
mod original;
mod pace;
mod play;
mod polygons;
mod privacy;
mod private;
mod rankings;
mod recording;
mod results;
mod returning;
mod robots;
mod rounds;
mod seats;
mod secrets;
mod ships;
mod sockets;
mod spectators;
mod views;
