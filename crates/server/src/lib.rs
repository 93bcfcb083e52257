//! The XPilot server: admission, connections and chat.
//!
//! [`Server`] is all that a program needs: one UDP port, run on this thread or on its own. Inside it
//! is a [`Core`], which has no socket or clock.

mod chat;
mod config;
mod core;
mod deny;
mod hangar;
mod news;
mod notes;
mod outbox;
mod peer;
mod robots;
mod roster;
mod seating;
mod server;
mod status;

pub use crate::core::Core;
pub use config::{Config, Opponents, StartError};
pub use notes::Note;
pub use server::{Handle, Server};
