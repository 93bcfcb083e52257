//! The XPilot client, without a window.
//!
//! [`Connection`] is all that a program needs: it plays on a thread of its own, takes a pilot's
//! input and gives the latest [`Game`]. Inside it is a [`Client`], which has no socket or clock.

mod changes;
mod chat;
mod client;
mod connection;
mod disconnect;
mod frame_clock;
mod game;
mod gate;
mod input_log;
mod link_meter;
mod login;
mod map_state;
mod old_news;
mod outbox;
mod prediction;
mod server_options;
mod session;
mod tracking;
mod unconfirmed;
mod watcher;

pub mod controls;
pub mod inquiry;
pub mod metaserver;

pub use chat::{Preview, Prospect};
pub use client::{Client, State};
pub use connection::Connection;
pub use disconnect::Disconnect;
pub use game::Game;
pub use link_meter::LinkQuality;
pub use login::Login;
pub use outbox::Transmit;
pub use prediction::{Forecast, OwnEvent};
pub use server_options::ServerOptions;
// For the benchmark of motion, which feeds it without a connection.
#[doc(hidden)]
pub use tracking::Tracker;
pub use xpilot_pilot::{Contest, Death, Follow, Results, Tally, Watching, Winner};
pub use xpilot_wire::contact::DEFAULT_PORT;
pub use xpilot_wire::secret::{OwnerKey, Password};
pub use xpilot_wire::talk::holds_password;
pub use xpilot_wire::{PilotKey, names};
