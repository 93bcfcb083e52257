//! All that a world is made from.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::IVec2;
use serde::{Deserialize, Serialize};
use xpilot_formats::map::{Block, GravityField, MAX_THINGS, Mode};
use xpilot_formats::{Map, printable};
use xpilot_sim::World;

use super::rules::{self, Value};
use super::tiles::{self, Run};

#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Start {
    seed: u64,
    shares_bases: bool,
    name: String,
    author: String,
    play: Play,
    size: (u16, u16),
    wraps: bool,
    runs: Vec<Run>,
    rules: BTreeMap<String, Value>,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
enum Play {
    FreeForAll,
    Teams,
    Race,
}

impl Start {
    /// It is read back at once, since nobody should find out later that a game was not recorded.
    pub(crate) fn store(world: &World) -> Result<Self, String> {
        if world.tick() > 0 || world.rules_version() != World::RULES_VERSION {
            return Err("only a new world with this release's rules can be recorded".into());
        }
        let (map, grid) = (world.map(), world.map().grid());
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
            size: (grid.size().x as u16, grid.size().y as u16),
            wraps: grid.wraps(),
            runs: tiles::store(grid)?,
            rules: rules::store(world.rules()),
        };
        start.restore(world.rules_version())?;
        Ok(start)
    }

    pub(crate) fn restore(&self, rules_version: u32) -> Result<World, String> {
        let size = IVec2::new(self.size.0.into(), self.size.1.into());
        let grid = tiles::restore(&self.runs, size, self.wraps)?;
        let rules = rules::restore(&self.rules, &grid)?;
        let mode = match self.play {
            Play::FreeForAll => Mode::FreeForAll,
            Play::Teams => Mode::Teams,
            Play::Race => Mode::Race,
        };
        let gravity = GravityField::new(&grid, &rules);
        let [name, author] = [&self.name, &self.author].map(|it| printable(&super::clipped(it)));
        let map = Map::new(name, author, mode, grid, gravity);
        check(&map)?;
        let world = World::with_rules_version(rules_version, Arc::new(map), rules, self.seed);
        let mut world = world.ok_or("the rules version is unknown")?;
        if self.shares_bases {
            world.share_bases();
        }
        Ok(world)
    }
}

/// What the map reader makes sure of, and a world relies on.
fn check(map: &Map) -> Result<(), &'static str> {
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
        .all(|(place, site)| map.grid()[site.cell()] == Block::Checkpoint(place));
    if !is_in_order || course.is_empty() == (map.mode() == Mode::Race) {
        return Err("the map's checkpoints do not suit it");
    }
    Ok(())
}
