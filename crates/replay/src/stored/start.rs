//! All that a world is made from.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use xpilot_formats::map::{Block, GravityField, MAX_THINGS, Mode};
use xpilot_formats::{Map, printable};
use xpilot_sim::World;

use super::StoredTerrain;
use super::rules::{self, Value};

#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Start<T> {
    seed: u64,
    shares_bases: bool,
    name: String,
    author: String,
    play: Play,
    terrain: T,
    rules: BTreeMap<String, Value>,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
enum Play {
    FreeForAll,
    Teams,
    Race,
}

impl<T: StoredTerrain> Start<T> {
    /// It is read back at once, since nobody should find out later that a game was not recorded.
    pub(crate) fn store(world: &World, terrain: T) -> Result<Self, String> {
        if world.tick() > 0 || world.rules_version() != World::RULES_VERSION {
            return Err("only a new world with this release's rules can be recorded".into());
        }
        let map = world.map();
        let start = Self {
            seed: world.seed(),
            shares_bases: world.shares_bases(),
            name: map.name().to_owned(),
            author: map.author().to_owned(),
            play: match map.mode() {
                Mode::FreeForAll => Play::FreeForAll,
                Mode::Teams => Play::Teams,
                Mode::Race => Play::Race,
            },
            terrain,
            rules: rules::store(world.rules()),
        };
        start.restore(world.rules_version())?;
        Ok(start)
    }

    pub(crate) fn restore(&self, rules_version: u32) -> Result<World, String> {
        let mode = match self.play {
            Play::FreeForAll => Mode::FreeForAll,
            Play::Teams => Mode::Teams,
            Play::Race => Mode::Race,
        };
        let [name, author] = [&self.name, &self.author].map(|it| printable(&super::clipped(it)));
        let map = self.terrain.restore(name, author, mode)?;
        check_blocks(&map)?;
        let rules = rules::restore(&self.rules, &map)?;
        let map = map.with_gravity(GravityField::of(&map, &rules));
        let world = World::with_rules_version(rules_version, Arc::new(map), rules, self.seed);
        let mut world = world.ok_or("the rules version is unknown")?;
        if self.shares_bases {
            world.share_bases();
        }
        Ok(world)
    }
}

/// What the map reader makes sure of, and a world relies on. A polygon map is checked as it is made.
fn check_blocks(map: &Map) -> Result<(), &'static str> {
    let Some(grid) = map.blocks() else {
        return Ok(());
    };
    let counts = [
        map.bases().len(),
        map.cannons().len(),
        map.fuel_stations().len(),
        map.treasures().len(),
        map.targets().len(),
    ];
    if counts.into_iter().any(|count| count > MAX_THINGS) {
        return Err("the map has too many things on it");
    }
    let course = map.checkpoints();
    let is_in_order = (0..=u8::MAX)
        .zip(course)
        .all(|(place, site)| grid[site.cell()] == Block::Checkpoint(place));
    if !is_in_order || course.is_empty() == (map.mode() == Mode::Race) {
        return Err("the map's checkpoints do not suit it");
    }
    Ok(())
}
