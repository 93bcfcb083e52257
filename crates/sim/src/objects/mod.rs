//! Things in flight other than ships. To a wall, each is a single point.

mod asteroid;
mod ball;
mod beacon;
mod burst;
mod shot;
mod spark;
mod swarm;

use glam::IVec2;
use xpilot_formats::map::Block;

pub(crate) use asteroid::Asteroid;
pub(crate) use ball::{BALL_RADIUS, Ball};
pub(crate) use beacon::Beacon;
pub(crate) use burst::{Burst, Spray};
pub(crate) use shot::{MAX_SHOTS, Shot, ShotKind};
pub(crate) use spark::{SPARK_REACH, Spark, SparkKind};
pub(crate) use swarm::Swarm;

use crate::arena::Arena;
use crate::body::{self, Body, MAX_BOUNCES};
use crate::clicks::{self, BLOCK_CLICKS};
use crate::owner::Owner;
use crate::trail::Trails;
use crate::walls::{POINT, Solid, Walls};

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

/// What happened on an object's way through one tick.
#[derive(Clone, Copy, Default)]
pub(crate) struct Flight {
    /// The normal of the last wall that it bounced off.
    pub(crate) bounced_off: Option<IVec2>,
    /// The block that it ended on.
    pub(crate) ended_on: Option<IVec2>,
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

    pub(crate) fn walls(
        self,
        arena: &Arena,
        tick: u32,
    ) -> Walls<'_, impl Fn(IVec2, Block) -> Option<Solid>> {
        Walls {
            grid: arena.grid(),
            solid: move |cell, block| self.solid(arena, cell, block, tick),
        }
    }

    fn solid(self, arena: &Arena, cell: IVec2, block: Block, tick: u32) -> Option<Solid> {
        match block {
            _ if self.phased => None,
            Block::Wormhole(_) if !self.massless => arena
                .wormholes
                .exit_for_object(arena.map(), cell, tick)
                .map(|_| Solid::Mouth),
            Block::Cannon { team, .. }
                if !self.ends_on_cannons || (self.owner.cannon && team == self.owner.team) =>
            {
                None
            }
            Block::Treasure { .. } if self.home == Some(cell) => None,
            Block::Treasure { .. } if !self.bounces && !self.massless => Some(Solid::Block),
            _ => arena.solid(cell, block, self.owner.team),
        }
    }

    fn bounces_off(self, block: Block) -> bool {
        match block {
            Block::Cannon { .. } | Block::Treasure { .. } => false,
            Block::Target { .. } => self.bounces && !self.ends_on_targets,
            _ => self.bounces,
        }
    }

    /// Moves `body` for one tick. Each bounce shortens its `life`, if it has one.
    #[inline(always)]
    pub(crate) fn fly(
        self,
        body: &mut Body,
        life: Option<&mut i32>,
        arena: &Arena,
        tick: u32,
        trails: &mut Trails,
    ) -> Flight {
        if arena.wormholes.has_rifts()
            && !self.phased
            && let Some(exit) = arena.wormholes.rift_exit(body.cell(), tick)
        {
            body.position += (exit - body.cell()) * BLOCK_CLICKS;
        }
        let travel = body.travel();
        if arena.terrain.is_clear(body.position, travel, 0) {
            body.glide(travel, arena.grid());
            return Flight::default();
        }
        self.fly_near_walls(body, travel, life, arena, tick, trails)
    }

    fn fly_near_walls(
        self,
        body: &mut Body,
        mut travel: IVec2,
        mut life: Option<&mut i32>,
        arena: &Arena,
        tick: u32,
        trails: &mut Trails,
    ) -> Flight {
        let (grid, rules) = (arena.grid(), &arena.rules);
        // A two-way exit must not take back what it has just let out.
        let walls = |exit| Walls {
            grid,
            solid: move |cell, block| {
                self.solid(arena, cell, block, tick)
                    .filter(|_| exit != Some(cell))
            },
        };
        let mut exit = None;
        let mut flight = Flight {
            bounced_off: None,
            ended_on: walls(exit).embedded(body.position),
        };
        let mut tracer = trails.begin();

        for _ in 0..MAX_BOUNCES {
            if flight.ended_on.is_some() {
                break;
            }
            let contact = walls(exit).next_contact(body, POINT, travel);
            let step = contact.map_or(travel, |contact| {
                walls(exit).approach(body.position, POINT, travel, &contact)
            });
            tracer.leg(
                body.position,
                body.position + step,
                contact.map_or(1.0, |contact| contact.when.as_f32()),
            );
            body.position = clicks::confine(grid, body.position + step);
            travel -= step;

            let Some(contact) = contact else { break };
            let Some(cell) = contact.cell else {
                arena.meet_edge(&contact, &mut body.velocity, &mut travel);
                continue;
            };
            if let Some(beyond) = arena.wormholes.exit_for_object(arena.map(), cell, tick) {
                let size = grid.size() * BLOCK_CLICKS;
                let within = (body.position - cell * BLOCK_CLICKS + 1).rem_euclid(size) - 1;
                body.position = clicks::confine(
                    grid,
                    beyond * BLOCK_CLICKS + within.clamp(IVec2::ZERO, IVec2::splat(BLOCK_CLICKS)),
                );
                exit = Some(beyond);
                continue;
            }

            let mut survives = self.bounces_off(grid[cell])
                && body.velocity.length() <= rules.max_object_wall_bounce_speed;
            if let Some(life) = life.as_deref_mut().filter(|_| survives) {
                *life = (*life as f32 * rules.object_wall_bounce_life_factor) as i32;
                survives = *life > 0;
            }
            if survives {
                contact.rebound(&mut body.velocity, &mut travel);
                body.velocity *= rules.object_wall_bounce_brake_factor;
                body.limit_speed();
                travel = body::scaled(travel, rules.object_wall_bounce_brake_factor);
                flight.bounced_off = Some(contact.normal);
            } else {
                flight.ended_on = Some(cell);
            }
        }
        body.trail = tracer.finish();
        flight
    }
}
