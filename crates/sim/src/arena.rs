//! The place where the game is played: the map, its rules, and the state of what stands on it.

use std::sync::Arc;

use glam::Vec2;
use xpilot_formats::map::{Extent, Grid, Team};
use xpilot_formats::options::Rules;
use xpilot_formats::{Map, Ship};
use xpilot_motion::{Body, Physics, Surface};
use xpilot_pilot::Pace;

use crate::fixtures::Fixtures;
use crate::items::Supplies;
use crate::random::Random;
use crate::terrain::Terrain;
use crate::wormholes::Wormholes;

#[derive(Clone, Debug)]
pub(crate) struct Arena {
    pub(crate) terrain: Arc<Terrain>,
    pub(crate) rules: Arc<Rules>,
    pub(crate) pace: Pace,
    pub(crate) physics: Physics,
    pub(crate) supplies: Supplies,
    pub(crate) tank_shape: Arc<Ship>,
    pub(crate) fixtures: Fixtures,
    pub(crate) wormholes: Wormholes,
    /// The map's, in pixels.
    pub(crate) diagonal: f32,
    /// Where everyone must join the same team and can be hurt, it is each against all.
    lone_team: bool,
}

impl Arena {
    pub(crate) fn new(map: Arc<Map>, rules: Rules, random: &mut Random) -> Self {
        Self {
            pace: Pace::of(&rules),
            physics: Physics::new(&rules),
            supplies: Supplies::new(&rules, map.grid()),
            tank_shape: Arc::new(
                Ship::parse(&rules.tank_ship_shape)
                    .map(|(shape, _)| shape)
                    .unwrap_or_default(),
            ),
            fixtures: Fixtures::new(&map),
            wormholes: Wormholes::new(&map, &rules, random),
            diagonal: map.grid().size_in_pixels().as_vec2().length(),
            lone_team: map
                .bases()
                .windows(2)
                .all(|pair| pair[0].team == pair[1].team),
            terrain: Arc::new(Terrain::new(map)),
            rules: Arc::new(rules),
        }
    }

    #[inline]
    pub(crate) fn map(&self) -> &Map {
        self.terrain.blocks.map()
    }

    #[inline]
    pub(crate) fn grid(&self) -> &Grid {
        self.map().grid()
    }

    #[inline]
    pub(crate) fn extent(&self) -> Extent {
        self.terrain.blocks.extent()
    }

    /// The ticks in this many seconds.
    pub(crate) fn ticks(&self, seconds: i32) -> i32 {
        self.rules.ticks(seconds)
    }

    #[inline]
    pub(crate) fn gravity_on(&self, body: &Body) -> Vec2 {
        self.terrain.blocks.gravity(body.position)
    }

    /// One step of gravity.
    #[inline]
    pub(crate) fn pull(&self, body: &mut Body) {
        body.fall(&self.physics, &self.terrain.blocks.walls(|_| false));
    }

    /// Whether being on a team means anything.
    pub(crate) fn has_sides(&self) -> bool {
        self.rules.team_immunity || !self.lone_team
    }

    pub(crate) fn are_friends(&self, a: Option<Team>, b: Option<Team>) -> bool {
        a.is_some() && a == b && self.has_sides()
    }

    pub(crate) fn are_immune(&self, a: Option<Team>, b: Option<Team>) -> bool {
        self.rules.team_immunity && self.are_friends(a, b)
    }

    /// Whether a surface stops a ship of `team`. Objects see a few things differently.
    #[inline]
    pub(crate) fn is_solid(&self, surface: Surface, team: Option<Team>) -> bool {
        match surface {
            Surface::Edge | Surface::Wall | Surface::Treasure(_) => true,
            Surface::Wormhole(_) => false,
            Surface::Cannon(index) => {
                self.fixtures.cannon_is_solid(index)
                    && !self.are_immune(team, self.map().cannons()[index].team)
            }
            Surface::Target(index) => {
                let is_own = team.is_some() && team == self.map().targets()[index].team;
                self.fixtures.targets[index].down_until.is_none()
                    && (self.rules.target_team_collision || !is_own)
            }
        }
    }
}
