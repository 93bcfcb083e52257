//! A pilot's instruments.

use crate::{Handling, Heading, Inventory, Item, PilotId};

/// The state of the ship that the view follows.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Hud {
    pub heading: Heading,
    pub handling: Handling,
    /// Whole units, all tanks together.
    pub fuel: u16,
    pub fuel_capacity: u16,
    /// 0 is the main tank.
    pub selected_tank: u8,
    pub items: Inventory,
    /// The item that the lose key would drop, while the pilot is choosing.
    pub selected_item: Option<Item>,
    /// The weapon modifiers in force, such as `FNC V2`.
    pub modifiers: String,
    pub lock: Option<Lock>,
    /// An index into the map's checkpoints.
    pub next_checkpoint: u8,
    /// Lit by turns while the autopilot flies.
    pub autopilot_lamp: bool,
    /// False while dead, returning home or paused.
    pub flying: bool,
    pub paused: bool,
    /// Out of the round: dead or waiting.
    pub game_over: bool,
    pub thrusting: bool,
    /// Only those that are running.
    pub countdowns: Vec<Countdown>,
    /// Seconds until the round or the game ends.
    pub time_left: Option<u32>,
}

/// The ship that the compass points to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Lock {
    pub pilot: PilotId,
    /// Direction and distance in pixels, unless the ship is hidden.
    pub bearing: Option<(Heading, u16)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Countdown {
    pub meter: Meter,
    pub ticks_left: u16,
    /// Where it started.
    pub full: u16,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Meter {
    EmergencyThrust,
    EmergencyShield,
    Phasing,
    SelfDestruct,
    Shutdown,
    RoundDelay,
}

impl Meter {
    /// Self-destruct takes this many ticks at any frame rate, so the protocol does not send it.
    pub const SELF_DESTRUCT_TICKS: u16 = 150;
}
