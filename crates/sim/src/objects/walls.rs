//! How objects fly among the walls.

use std::cell::Cell;

use glam::IVec2;
use xpilot_formats::map::Team;
use xpilot_motion::clicks::{self, BLOCK_CLICKS, PIXEL};
use xpilot_motion::{Body, Geometry, Journey, Reaction, Surface, Trails};

use crate::now::Now;
use crate::state::{Fixtures, Owner};

/// One step of gravity.
#[inline]
pub(crate) fn fall(now: &Now, body: &mut Body) {
    body.fall(&now.rules.physics, &now.stage.space.walls(|_| false));
}

/// The targets of a polygon map that end a ball's flight.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Goals {
    None,
    All,
    AllBut(Option<Team>),
}

/// How one kind of object treats the map.
#[derive(Clone, Copy, Default)]
pub(crate) struct WallRules {
    /// Otherwise a wall is its end.
    pub(crate) bounces: bool,
    /// Otherwise it passes through them.
    pub(crate) ends_on_cannons: bool,
    /// Otherwise they are walls to it.
    pub(crate) ends_on_targets: bool,
    pub(crate) owner: Owner,
    /// A treasure that it moves freely in.
    pub(crate) home: Option<usize>,
    /// `None` for all but a ball.
    pub(crate) goals: Option<Goals>,
    /// In pixels. Against blocks, everything is a point.
    pub(crate) radius: f32,
    /// It has the sparks' limit on the speed of a bounce.
    pub(crate) is_spark: bool,
    /// It passes through every wall.
    pub(crate) phased: bool,
    /// Wormholes let it by.
    pub(crate) massless: bool,
}

impl WallRules {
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
        now: &Now<'a>,
        fixtures: &'a Fixtures,
        exit: &'a Cell<Option<IVec2>>,
    ) -> impl Geometry + use<'a> {
        let (stage, rules, tick, team) = (now.stage, now.rules, now.tick, self.owner.team);
        let is_there = move |surface| match surface {
            _ if self.phased => false,
            Surface::Wormhole(index) => {
                !self.massless
                    && exit.get() != Some(stage.map().wormholes()[index].position)
                    && fixtures.wormholes.exit_for_object(index, tick).is_some()
            }
            Surface::Cannon(index) => {
                let is_own = self.owner.cannon && stage.map().cannons()[index].team == team;
                self.ends_on_cannons && !is_own && fixtures.stops(stage.map(), rules, surface, team)
            }
            Surface::Treasure(index) => self.home != Some(index),
            Surface::BallArea => self.goals.is_none(),
            Surface::BallTarget(keeper) => self
                .goals
                .is_some_and(|it| it != Goals::None && it != Goals::AllBut(keeper)),
            Surface::Edge | Surface::Wall | Surface::Target(_) => {
                fixtures.stops(stage.map(), rules, surface, team)
            }
        };
        (stage.space.walls(is_there)).with_square_treasures(!self.bounces && !self.massless)
    }

    /// Moves `body` for one step. Each bounce shortens its `life`, if it has one.
    #[inline(always)]
    pub(crate) fn fly(
        self,
        now: &Now,
        fixtures: &Fixtures,
        trails: &mut Trails,
        body: &mut Body,
        life: Option<&mut i32>,
    ) -> Journey {
        let wormholes = &fixtures.wormholes;
        if !wormholes.rifts.is_empty()
            && !self.phased
            && let Some(exit) = wormholes.rift_exit(body.cell(), now.tick)
        {
            body.position += exit - clicks::centre_of(body.cell());
        }
        let exit = Cell::new(None);
        let react = |surface, position: IVec2| match surface {
            Surface::Wormhole(index) => {
                let entrance = now.map().wormholes()[index].position;
                let beyond = (wormholes.exit_for_object(index, now.tick)).unwrap_or(entrance);
                exit.set(Some(beyond));
                Reaction::Jump(way_out(now, position - entrance, beyond))
            }
            Surface::Wall if self.bounces && self.is_spark => Reaction::BounceAsSpark,
            Surface::Edge | Surface::Wall if self.bounces => Reaction::Bounce,
            Surface::Target(_) if self.bounces && !self.ends_on_targets => Reaction::Bounce,
            Surface::Edge | Surface::Wall | Surface::Target(_) => Reaction::End,
            Surface::Cannon(_)
            | Surface::Treasure(_)
            | Surface::BallArea
            | Surface::BallTarget(_) => Reaction::End,
        };
        let walls = self.walls(now, fixtures, &exit);
        let physics = &now.rules.physics;
        body.fly_round(self.radius, life, physics, now.step, &walls, trails, react)
    }
}

/// An object leaves a wormhole's block at the `offset` from its centre at which it entered the
/// other. A polygon has one point that things leave from.
fn way_out(now: &Now, offset: IVec2, exit: IVec2) -> IVec2 {
    const HALF: i32 = BLOCK_CLICKS / 2;
    if now.map().polygons().is_some() {
        return exit;
    }
    let within = (offset + HALF + 1).rem_euclid(now.extent().size() * PIXEL) - 1;
    let within = within.clamp(IVec2::ZERO, IVec2::splat(BLOCK_CLICKS));
    clicks::confine(now.extent(), exit - HALF + within)
}
