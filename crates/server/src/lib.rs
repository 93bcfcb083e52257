//! The XPilot server: admission, connections and chat.
//!
//! [`Server`] is all that a program needs: one UDP port, run on this thread or on its own. Inside it
//! is a [`Core`], which has no socket or clock.
//!
//! A core only joins its parts, each of which keeps its own state and is given the others that it
//! needs. The main ones are the `game` with its world, the `listeners` who are told of it, the
//! `robots`, and the `admission` of newcomers.

mod admission;
mod bans;
mod changes;
mod chat;
mod clock;
mod config;
mod core;
mod deny;
mod end_timers;
mod game;
mod guest;
mod limits;
mod listeners;
mod listing;
mod machine;
mod maps;
mod message;
mod news;
mod operators;
mod options;
mod outbox;
mod peer;
mod peers;
mod picture;
mod ranking;
mod recording;
mod report;
mod results;
mod robots;
mod roster;
mod salt;
mod scores;
mod seating;
mod server;
mod ships;
mod spectators;
mod status;
mod summary;

pub use crate::core::Core;
pub use config::{Config, Metaserver, StartError};
pub use deny::Ban;
pub use machine::household;
pub use maps::{Library, MapJob, MapOutcome};
pub use ranking::{RankJob, RankKeeper, RankOutcome};
pub use seating::Opponents;
pub use server::{Handle, Server, StandIn, parse_bans};
pub use summary::{Counts, Summary, TickTimes};
pub use xpilot_ranks::{Board, Lap, Row};
