//! A pilot's seat, the same in a window and in a browser. It has no window, socket or device.
//!
//! A [`Cockpit`] takes each [`Game`](xpilot_client::Game), and the pilot's keys and pointer. It
//! sends input down a [`Link`], and gives a scene to paint and [cues](sound::Cue) to play.

mod answers;
mod buttons;
mod class;
mod clock;
mod coach;
mod cockpit;
mod easing;
mod guide;
mod help;
mod hints;
mod kit;
mod legend;
mod link;
mod logbook;
mod options;
mod spectator;
mod stopwatch;
mod teacher;
mod tour;
mod trigger;
mod turns;

pub mod sound;

pub use buttons::{Button, Offer, Place};
pub use class::{Class, next_lesson};
pub use clock::local_time;
pub use cockpit::Cockpit;
pub use link::Link;
pub use logbook::Counted;
pub use options::Options;
pub use teacher::medal_colour;
pub use xpilot_records::Records;
pub use xpilot_school::{Lesson, Medal, Pass, syllabus};
