//! Things in flight other than ships. To a wall, each is a single point.

mod asteroid;
mod ball;
mod beacon;
mod burst;
mod shot;
mod spark;
mod swarm;

use std::cell::Cell;

use glam::IVec2;
use xpilot_motion::clicks::{self, BLOCK_CLICKS};
use xpilot_motion::{Body, Geometry, Outcome, Reaction, Surface, Trails};
use xpilot_pilot::Step;

pub(crate) use asteroid::Asteroid;
pub(crate) use ball::{BALL_RADIUS, Ball};
pub(crate) use beacon::Beacon;
pub(crate) use burst::{Burst, Spray};
pub(crate) use shot::{MAX_SHOTS, Shot, ShotKind};
pub(crate) use spark::{SPARK_REACH, Spark, SparkKind};
pub(crate) use swarm::Swarm;

use crate::arena::Arena;
use crate::owner::Owner;

/// How one kind of object treats the map.
#[derive(Clone, Copy, Default)]
pub(crate) struct Nature {
    /// Otherwise a wall is its end.
    pub(crate) bounces: bool,
    /// Otherwise it passes through them.
    pub(crate) ends_on_cannons: bool,
    /// Otherwise they are walls to it.
    pub(crate) ends_on_targets: bool,
    pub(crate) owner: Owner,
    /// A treasure that it moves freely in.
    pub(crate) home: Option<IVec2>,
    /// It passes through every block.
    pub(crate) phased: bool,
    /// Wormholes let it by.
    pub(crate) massless: bool,
}

impl Nature {
    pub(crate) fn weapon(bounces: bool, owner: Owner) -> Self {
        Self {
            bounces,
            ends_on_cannons: true,
            ends_on_targets: true,
            owner,
            ..Self::default()
        }
    }

    pub(crate) fn laser(owner: Owner) -> Self {
        Self {
            massless: true,
            ..Self::weapon(false, owner)
        }
    }

    /// `exit` is the wormhole that it has just come out of, which must not take it back.
    #[inline]
    pub(crate) fn walls<'a>(
        self,
        arena: &'a Arena,
        tick: u32,
        exit: &'a Cell<Option<IVec2>>,
    ) -> impl Geometry {
        let map = arena.map();
        let is_there = move |surface| match surface {
            _ if self.phased => false,
            Surface::Wormhole(index) => {
                !self.massless
                    && exit.get() != Some(map.wormholes()[index].0)
                    && arena.wormholes.exit_for_object(index, tick).is_some()
            }
            Surface::Cannon(index) => {
                let is_own = self.owner.cannon && map.cannons()[index].team == self.owner.team;
                self.ends_on_cannons && !is_own && arena.is_solid(surface, self.owner.team)
            }
            Surface::Treasure(index) => self.home != Some(map.treasures()[index].cell),
            Surface::Edge | Surface::Wall | Surface::Target(_) => {
                arena.is_solid(surface, self.owner.team)
            }
        };
        (arena.terrain.blocks.walls(is_there))
            .with_square_treasures(!self.bounces && !self.massless)
    }

    /// Moves `body` for one step. Each bounce shortens its `life`, if it has one.
    #[inline(always)]
    pub(crate) fn fly(
        self,
        body: &mut Body,
        life: Option<&mut i32>,
        arena: &Arena,
        (tick, step): (u32, Step),
        trails: &mut Trails,
    ) -> Outcome {
        if arena.wormholes.has_rifts()
            && !self.phased
            && let Some(exit) = arena.wormholes.rift_exit(body.cell(), tick)
        {
            body.position += (exit - body.cell()) * BLOCK_CLICKS;
        }
        let exit = Cell::new(None);
        let react = |surface, position: IVec2| match surface {
            Surface::Wormhole(index) => {
                let (entrance, size) = (
                    arena.map().wormholes()[index].0,
                    arena.grid().size() * BLOCK_CLICKS,
                );
                let beyond = arena
                    .wormholes
                    .exit_for_object(index, tick)
                    .unwrap_or(entrance);
                let within = (position - entrance * BLOCK_CLICKS + 1).rem_euclid(size) - 1;
                let within = within.clamp(IVec2::ZERO, IVec2::splat(BLOCK_CLICKS));
                exit.set(Some(beyond));
                Reaction::Jump(clicks::confine(
                    arena.extent(),
                    beyond * BLOCK_CLICKS + within,
                ))
            }
            Surface::Edge | Surface::Wall if self.bounces => Reaction::Bounce,
            Surface::Target(_) if self.bounces && !self.ends_on_targets => Reaction::Bounce,
            _ => Reaction::End,
        };
        body.fly(
            life,
            &arena.physics,
            step,
            &self.walls(arena, tick, &exit),
            trails,
            react,
        )
    }
}
