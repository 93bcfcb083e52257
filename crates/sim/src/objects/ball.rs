//! Balls, and the springy connector that tows them.

use glam::Vec2;
use xpilot_formats::map::{BLOCK, Block, Site};
use xpilot_formats::options::Rules;
use xpilot_pilot::PilotId;

use super::{Burst, Nature, SparkKind};
use crate::World;
use crate::arena::Arena;
use crate::collisions::Bump;
use crate::owner::Owner;
use crate::pilot::Seat;
use xpilot_motion::Body;
use xpilot_motion::Surface;
use xpilot_motion::clicks;

/// In pixels.
pub(crate) const BALL_RADIUS: f32 = 10.0;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Ball {
    pub(crate) body: Body,
    pub(crate) treasure: Site,
    pub(crate) towed_by: Option<PilotId>,
    /// Who towed it last.
    pub(crate) owner: Option<PilotId>,
    /// The tick in which it was first picked up. It is weightless until then.
    loose_since: Option<u32>,
    /// It goes home at the end of this step.
    pub(crate) destroyed: bool,
    pub(crate) bump: Bump,
}

impl Ball {
    pub(crate) fn at_home(treasure: Site, rules: &Rules) -> Self {
        let rest = (treasure.cell * BLOCK).as_vec2() + Vec2::new(BLOCK as f32 / 2.0, BALL_RADIUS);
        let body = Body::new(clicks::from_pixels(rest), Vec2::ZERO, rules.ball_mass);
        Self {
            body,
            treasure,
            towed_by: None,
            owner: None,
            loose_since: None,
            destroyed: false,
            bump: Bump::default(),
        }
    }

    pub(crate) fn all_at_home(arena: &Arena) -> Vec<Self> {
        let filled = |site: &&Site| {
            matches!(
                arena.grid()[site.cell],
                Block::Treasure { has_ball: true, .. }
            )
        };
        arena
            .map()
            .treasures()
            .iter()
            .filter(filled)
            .map(|&site| Self::at_home(site, &arena.rules))
            .collect()
    }

    pub(crate) fn is_loose(&self) -> bool {
        self.loose_since.is_some()
    }

    pub(crate) fn ticks_loose(&self, tick: u32) -> u32 {
        self.loose_since.map_or(0, |since| tick - since)
    }

    /// Pulls or pushes both ends, or snaps.
    fn spring(&mut self, ship: &mut Body, arena: &Arena) {
        let offset = self.body.offset_to(ship, arena.extent());
        let Some(force) = arena
            .physics
            .tether
            .force(offset, ship.velocity - self.body.velocity)
        else {
            return self.towed_by = None;
        };
        let impulse = force * arena.physics.share();
        ship.velocity += impulse / ship.mass;
        self.body.velocity -= impulse / self.body.mass;
    }
}

impl World {
    pub(crate) fn move_balls(&mut self) {
        let mut index = 0;
        while index < self.balls.len() {
            if self
                .move_ball(index)
                .is_some_and(|surface| self.land_ball(index, surface))
            {
                self.balls.remove(index);
                self.pilots
                    .iter_mut()
                    .for_each(|pilot| pilot.ship.ball_in_reach = None);
            } else {
                index += 1;
            }
        }
    }

    /// Gives what it ended on.
    fn move_ball(&mut self, index: usize) -> Option<Surface> {
        let ball = &mut self.balls[index];
        let tower = ball.towed_by.and_then(|id| self.pilots.find(id));
        if let Some(seat) = tower {
            ball.spring(&mut self.pilots[seat].ship.craft.body, &self.arena);
        }
        if ball.is_loose() {
            self.arena.pull(&mut ball.body);
        }
        // Its own treasure stops it only when a defender brings it back.
        let team = ball.owner.and_then(|id| self.pilots.by_id(id)?.team);
        let nature = Nature {
            bounces: self.arena.rules.balls_wall_bounce,
            ends_on_targets: true,
            owner: Owner {
                team,
                ..Owner::default()
            },
            home: Some(ball.treasure.cell).filter(|_| team.is_none() || team != ball.treasure.team),
            phased: tower.is_some_and(|seat| self.pilots[seat].ship.phasing.on),
            ..Nature::default()
        };
        nature
            .fly(
                &mut ball.body,
                None,
                &self.arena,
                (self.tick, self.step),
                &mut self.trails,
            )
            .ended_on
    }

    /// Under `ballCollisions`, a ball out of its treasure swallows what hits it, and meets other balls.
    pub(crate) fn batter_balls(&mut self) {
        let (rules, grid, now) = (&self.arena.rules, self.arena.extent(), self.now());
        let is_out = |ball: &Ball| {
            rules.ball_collisions && ball.is_loose() && ball.body.cell() != ball.treasure.cell
        };
        for index in 0..self.balls.len() {
            let Some((ball, others)) = self.balls[index..]
                .split_first_mut()
                .filter(|(ball, _)| is_out(ball))
            else {
                continue;
            };
            let shots = self
                .shots
                .iter_mut()
                .map(|shot| (shot.reach(), &shot.body, &mut shot.life));
            let missiles = self
                .warheads
                .iter_mut()
                .filter(|warhead| !warhead.is_mine())
                .map(|missile| (missile.radius(), &missile.body, &mut missile.life));
            let mut swallow = |reach: f32, body: &Body, life: i32| {
                let reach = BALL_RADIUS + reach;
                let met = life > 0 && self.trails.meet(&ball.body.trail, &body.trail, reach, grid);
                if met {
                    ball.body.absorb(body);
                }
                met
            };
            for (reach, body, life) in shots.chain(missiles) {
                if swallow(reach, body, *life) {
                    *life = 0;
                }
            }
            for index in 0..self.sparks.len() {
                let spark = self.sparks.get(index);
                let is_gas = matches!(spark.kind, SparkKind::Exhaust { .. } | SparkKind::Scrape);
                if (rules.ball_spark_collisions || !is_gas)
                    && swallow(spark.reach.into(), &spark.body, spark.life)
                {
                    self.sparks.update(index, |it| it.life = 0);
                }
            }
            for other in others.iter_mut().filter(|other| is_out(other)) {
                if !self
                    .trails
                    .meet(&ball.body.trail, &other.body.trail, 2.0 * BALL_RADIUS, grid)
                    || !Bump::begins([&mut ball.bump, &mut other.bump], now)
                {
                    continue;
                }
                if ball.body.velocity.distance(other.body.velocity)
                    > rules.max_object_wall_bounce_speed
                {
                    (ball.destroyed, other.destroyed) = (true, true);
                } else {
                    ball.body.repel(&mut other.body, 2.0 * BALL_RADIUS, grid);
                }
            }
        }
    }

    /// While its key is held, the connector finds a ball, and takes hold once it is drawn taut.
    pub(crate) fn work_connector(&mut self, seat: Seat) {
        let pilot = &mut self.pilots[seat];
        if !pilot.ship.connecting {
            return;
        }
        let (ship, length) = (
            pilot.ship.craft.body,
            self.arena.rules.ball_connector_length,
        );
        let distance = |ball: &Ball| ship.offset_to(&ball.body, self.arena.extent()).length();
        let free = |ball: &Ball| {
            let guarded =
                pilot.team.is_some() && pilot.team == ball.treasure.team && !ball.is_loose();
            ball.towed_by.is_none() && !ball.destroyed && !guarded
        };
        pilot.ship.ball_in_reach = match pilot
            .ship
            .ball_in_reach
            .map(|index| (index, &mut self.balls[index]))
        {
            None => {
                let near = self
                    .balls
                    .iter()
                    .enumerate()
                    .filter(|(_, ball)| free(ball) && distance(ball) < length);
                near.min_by(|a, b| distance(a.1).total_cmp(&distance(b.1)))
                    .map(|(index, _)| index)
            }
            Some((_, ball)) if !free(ball) => None,
            Some((index, ball)) if distance(ball) < length => Some(index),
            Some((_, ball)) => {
                (ball.towed_by, ball.owner) = (Some(pilot.id), Some(pilot.id));
                ball.loose_since.get_or_insert(self.tick);
                None
            }
        };
    }

    /// The connector needs a new key press, or it would pick them straight up again.
    pub(crate) fn drop_balls(&mut self, seat: Seat) {
        let pilot = &mut self.pilots[seat];
        pilot.ship.connecting = false;
        pilot.ship.ball_in_reach = None;
        for ball in self
            .balls
            .iter_mut()
            .filter(|ball| ball.towed_by == Some(pilot.id))
        {
            ball.towed_by = None;
        }
    }

    /// Takes a pilot's balls along through a wormhole, by `shift` from the pixels they are in.
    pub(crate) fn carry_balls(&mut self, pilot: PilotId, shift: Vec2) {
        let grid = self.arena.extent();
        for ball in self
            .balls
            .iter_mut()
            .filter(|ball| ball.towed_by == Some(pilot))
        {
            let place = clicks::from_pixels(ball.body.pixel() + shift);
            ball.destroyed |= !grid.wraps() && !clicks::on_map(grid, place);
            ball.body.position = clicks::confine(grid, place);
            ball.body.rest();
        }
    }

    pub(crate) fn return_destroyed_balls(&mut self) {
        for index in 0..self.balls.len() {
            let ball = self.balls[index];
            if ball.destroyed {
                self.scatter(Burst::ball(&ball.body, self.arena.ticks(1)));
                self.balls[index] = Ball::at_home(ball.treasure, &self.arena.rules);
                for pilot in self.pilots.iter_mut() {
                    pilot
                        .ship
                        .ball_in_reach
                        .take_if(|&mut wanted| wanted == index);
                }
            }
        }
    }
}
