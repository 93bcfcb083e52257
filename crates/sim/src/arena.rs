//! The place where the game is played: the map, its rules, and the state of what stands on it.

use std::sync::Arc;

use glam::{IVec2, Vec2};
use xpilot_formats::map::{Block, Grid, Team};
use xpilot_formats::options::Rules;
use xpilot_formats::{Map, Ship};

use crate::body::Body;
use crate::fixtures::Fixtures;
use crate::items::Supplies;
use crate::random::Random;
use crate::walls::{Contact, Solid, Terrain};
use crate::wormholes::Wormholes;

#[derive(Clone, Debug)]
pub(crate) struct Arena {
    pub(crate) terrain: Arc<Terrain>,
    pub(crate) rules: Arc<Rules>,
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
        &self.terrain.map
    }

    #[inline]
    pub(crate) fn grid(&self) -> &Grid {
        self.terrain.grid()
    }

    /// The ticks in this many seconds. Nothing else depends on the frame rate.
    pub(crate) fn ticks(&self, seconds: i32) -> i32 {
        seconds.saturating_mul(self.rules.frames_per_second)
    }

    #[inline]
    pub(crate) fn gravity_on(&self, body: &Body) -> Vec2 {
        let map = self.map();
        (map.even_gravity()).unwrap_or_else(|| map.gravity_at(body.cell()))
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

    /// What a block is to a ship of `team`. Objects see a few things differently.
    #[inline]
    pub(crate) fn solid(&self, cell: IVec2, block: Block, team: Option<Team>) -> Option<Solid> {
        match block {
            Block::Wall | Block::Fuel { .. } => Some(Solid::Block),
            Block::HalfWall(corner) => Some(Solid::HalfBlock(corner)),
            Block::Treasure { .. } => Some(Solid::Treasure),
            Block::Cannon {
                facing,
                team: owner,
            } => {
                let standing = self
                    .fixtures
                    .cannon_at(self.map(), cell)
                    .is_some_and(|index| self.fixtures.cannon_is_solid(index));
                (standing && !self.are_immune(team, owner)).then_some(Solid::Cannon(facing))
            }
            Block::Target { team: owner } => {
                let standing = self.fixtures.target_at(self.map(), cell).is_some();
                let passes = !self.rules.target_team_collision && team.is_some() && team == owner;
                (standing && !passes).then_some(Solid::Block)
            }
            _ => None,
        }
    }

    /// The world's edge costs nothing: it turns things back, or lets them slide along it.
    pub(crate) fn meet_edge(&self, contact: &Contact, velocity: &mut Vec2, rest: &mut IVec2) {
        if self.rules.edge_bounce {
            contact.rebound(velocity, rest);
        } else {
            contact.slide(velocity, rest);
        }
    }
}
