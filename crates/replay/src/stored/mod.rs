//! What a block holds: entries in [postcard](https://postcard.jamesmunns.com/wire-format)'s
//! encoding, one after the other.
//!
//! **These types are the format.** A variant goes by its position and a field by its order, so
//! nothing may be moved, changed or taken out. A new variant goes last, with a new
//! `FORMAT_VERSION`. They share no type with the simulation, which is free to change.

mod order;
mod polygons;
mod rules;
mod start;
mod tiles;
pub(crate) mod views;

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use xpilot_formats::Map;
use xpilot_formats::map::{Mode, Team, Terrain};
use xpilot_pilot::{Input, Keys, PilotId};
use xpilot_sim::{Command, World};

pub(crate) use order::Order;
pub(crate) use rules::changes_a_world;

use self::polygons::StoredPolygons;
use self::start::Start;
use self::tiles::Tiles;

/// Of a nick, a label or a line. Longer ones are cut.
const MAX_TEXT_BYTES: usize = 512;

#[derive(Debug, Serialize, Deserialize)]
pub(crate) enum Entry {
    /// The world takes the commands since the last step, and runs a step.
    Step,
    /// An input with the same keys as the pilot's last in this block, or none if this is the first.
    Steer {
        pilot: u16,
        pointer: i16,
    },
    /// An input in which these keys have gone up or down. They have their numbers in the protocol.
    Press {
        pilot: u16,
        keys: Vec<u8>,
        pointer: i16,
    },
    /// Any other command.
    Order(Order),
    /// A new world on a block map. It is the first entry of its block.
    Begin(Box<Start<Tiles>>),
    Name {
        pilot: u16,
        nick: String,
    },
    /// A line of chat or news.
    Say(String),
    Award {
        pilot: u16,
        points: f32,
        cell: (i32, i32),
        label: String,
    },
    /// As `Begin`, on a polygon map.
    BeginOnPolygons(Box<Start<StoredPolygons>>),
}

impl Entry {
    pub(crate) fn begin(world: &World) -> Result<Self, String> {
        Ok(match world.map().terrain() {
            Terrain::Blocks(grid) => Self::Begin(Start::store(world, Tiles::store(grid)?)?.into()),
            Terrain::Polygons(polygons) => {
                Self::BeginOnPolygons(Start::store(world, StoredPolygons::store(polygons))?.into())
            }
        })
    }

    /// The world that it begins, if it is such an entry.
    pub(crate) fn world(&self, rules_version: u32) -> Option<Result<World, String>> {
        match self {
            Self::Begin(start) => Some(start.restore(rules_version)),
            Self::BeginOnPolygons(start) => Some(start.restore(rules_version)),
            _ => None,
        }
    }
}

/// The stored form of one kind of map.
pub(crate) trait StoredTerrain {
    /// Without gravity, which follows from the rules.
    fn restore(&self, name: String, author: String, mode: Mode) -> Result<Map, String>;
}

pub(crate) fn clipped(text: &str) -> String {
    text[..text.floor_char_boundary(MAX_TEXT_BYTES)].to_owned()
}

fn team(number: Option<u8>) -> Result<Option<Team>, String> {
    let known = |number| Team::new(number).ok_or_else(|| format!("there is no team {number}"));
    number.map(known).transpose()
}

/// The keys of each pilot's last input in a block.
#[derive(Debug, Default)]
pub(crate) struct HeldKeys(BTreeMap<u16, Keys>);

impl HeldKeys {
    pub(crate) fn store(
        &mut self,
        PilotId(pilot): PilotId,
        Input { keys, pointer }: Input,
    ) -> Entry {
        let changes = keys.changes(self.0.insert(pilot, keys).unwrap_or_default());
        if changes == Keys::NONE {
            return Entry::Steer { pilot, pointer };
        }
        let keys = changes.iter().map(|key| key as u8).collect();
        Entry::Press {
            pilot,
            keys,
            pointer,
        }
    }

    pub(crate) fn restore(
        &mut self,
        pilot: u16,
        keys: &[u8],
        pointer: i16,
    ) -> Result<Command, String> {
        let held = self.0.entry(pilot).or_default();
        for &number in keys {
            let key = Keys::from_bits(1_u128.checked_shl(number.into()).unwrap_or(0));
            if key == Keys::NONE {
                return Err(format!("there is no key {number}"));
            }
            *held = held.changes(key);
        }
        let keys = *held;
        Ok(Command::Input(PilotId(pilot), Input { keys, pointer }))
    }
}

/// Holds one step's commands to what a full server can give, so that a small file cannot ask for
/// endless work or memory.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct StepBudget {
    commands: usize,
    ships: usize,
    objects: usize,
    upheavals: usize,
}

impl StepBudget {
    const COMMANDS: usize = 1 << 19;
    const SHIPS: usize = 4096;
    const UPHEAVALS: usize = 256;
    /// A world sets no limit on what is spawned in it.
    const OBJECTS: usize = 1 << 16;

    pub(crate) fn new(world: &World) -> Self {
        Self {
            ships: world.pilots().count(),
            objects: world.object_count(),
            ..Self::default()
        }
    }

    pub(crate) fn spend(&mut self, command: &Command) -> Result<(), String> {
        let count = |spent: &mut usize, most: usize, what: &str| {
            *spent += 1;
            if *spent > most {
                return Err(format!("one step has more than {most} {what}"));
            }
            Ok(())
        };
        count(&mut self.commands, Self::COMMANDS, "commands")?;
        match command {
            Command::Join(..) => count(&mut self.ships, Self::SHIPS, "ships"),
            Command::Spawn { .. } => count(&mut self.objects, Self::OBJECTS, "objects"),
            Command::Set(_) | Command::NewRound | Command::NewGame => {
                count(&mut self.upheavals, Self::UPHEAVALS, "settings and resets")
            }
            _ => Ok(()),
        }
    }
}
