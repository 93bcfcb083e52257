//! A batch as bytes: a heading with the version, its state in postcard's encoding, and a CRC-32.
//!
//! The bytes need no file beside them. The map and the rules are in them as a recording with no
//! steps, and worlds and robots in their own stored forms.

use std::io;

use serde::{Deserialize, Serialize};
use xpilot_formats::Ship;
use xpilot_pilot::PilotId;
use xpilot_replay::{Playback, Recorder, Recording};
use xpilot_robots::Robot;

use crate::batch::Batch;
use crate::game::{Play, recording};
use crate::setup::{Settings, Setup};

const HEADING: &[u8] = b"XPilot games\n";
/// Rises whenever a field of [`Saved`], or of anything in it, comes, goes or moves.
const VERSION: u8 = 1;

/// Why bytes gave no batch.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum LoadError {
    #[error("these are not saved XPilot games")]
    NotGames,
    #[error("these games were saved in format {0}, and this release reads format {VERSION}")]
    Version(u8),
    #[error("these saved games cannot be read: {0}")]
    Unreadable(String),
}

fn unreadable(cause: impl ToString) -> LoadError {
    LoadError::Unreadable(cause.to_string())
}

#[derive(Serialize, Deserialize)]
struct Saved {
    settings: Settings,
    threads: usize,
    ship: String,
    stage: Vec<u8>,
    games: Vec<SavedGame>,
}

#[derive(Serialize, Deserialize)]
struct SavedGame {
    world: Vec<u8>,
    robots: Vec<(PilotId, Vec<u8>)>,
    play: Play,
}

impl Batch {
    /// All its games as they are now.
    ///
    /// # Errors
    /// The map is too large for a recording.
    pub fn to_bytes(&self) -> io::Result<Vec<u8>> {
        let setup = &self.setup;
        let games = self.games.iter().map(|game| SavedGame {
            world: game.world.snapshot().to_bytes(),
            robots: (game.robots.iter().map(|(id, it)| (*id, it.to_bytes()))).collect(),
            play: game.play.clone(),
        });
        let saved = Saved {
            settings: setup.settings.clone(),
            threads: self.workers.threads,
            ship: setup.ship.to_short(),
            stage: recording(Recorder::new(&setup.world), &setup.world)?,
            games: games.collect(),
        };
        let heading = [HEADING, &[VERSION]].concat();
        let mut bytes = postcard::to_extend(&saved, heading).map_err(io::Error::other)?;
        bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
        Ok(bytes)
    }

    /// Reads what [`to_bytes`](Self::to_bytes) wrote. The games go on as the first ones did.
    ///
    /// # Errors
    /// The bytes are something else, are damaged, or need a later release.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, LoadError> {
        let damaged = || unreadable("they are damaged or cut short");
        let state = match bytes.strip_prefix(HEADING).ok_or(LoadError::NotGames)? {
            [VERSION, state @ .., _, _, _, _] => state,
            [VERSION, ..] | [] => return Err(damaged()),
            [version, ..] => return Err(LoadError::Version(*version)),
        };
        let (summed, sum) = bytes.split_at(bytes.len() - 4);
        if crc32fast::hash(summed).to_le_bytes() != sum {
            return Err(damaged());
        }
        let saved: Saved = postcard::from_bytes(state).map_err(unreadable)?;
        let stage = Recording::new(saved.stage).and_then(Playback::new);
        let stage = stage.map_err(unreadable)?;
        let (map, rules) = (stage.world().map().clone(), stage.world().rules().clone());
        let ship = Ship::parse_unchecked(&saved.ship).ok_or_else(damaged)?;
        let setup = Setup::new(saved.settings, map, rules, ship).map_err(unreadable)?;
        let pilots = setup.settings.pilots;
        let mut batch =
            Self::new(setup, saved.games.len(), saved.threads, 0).map_err(unreadable)?;
        for (game, saved) in batch.games.iter_mut().zip(saved.games) {
            if ![0, pilots].contains(&saved.play.seats.len()) {
                return Err(damaged());
            }
            let snapshot = game.world.read_snapshot(&saved.world);
            game.world.restore(&snapshot.map_err(unreadable)?);
            for (id, bytes) in saved.robots {
                (game.robots).push((id, Robot::from_bytes(&bytes).map_err(unreadable)?));
            }
            game.play = saved.play;
        }
        Ok(batch)
    }
}
