//! The XPilot server: admission, connections and chat.
//!
//! [`Server`] is all that a program needs: one UDP port, run on this thread or on its own. Inside it
//! is a [`Core`], which has no socket or clock.

mod chat;
mod clock;
mod config;
mod core;
mod deny;
mod guest;
mod hangar;
mod library;
mod limits;
mod news;
mod notes;
mod origin;
mod outbox;
mod peer;
mod robots;
mod roster;
mod seating;
mod server;
mod snapshot;
mod status;

pub use crate::core::Core;
pub use config::{Config, Metaserver, Opponents, StartError};
pub use deny::Ban;
pub use library::{Delivery, Errand, Library};
pub use notes::Note;
pub use origin::household;
pub use server::{Handle, Server, StandIn, parse_bans};
pub use snapshot::{Counts, Snapshot, TickTimes};
