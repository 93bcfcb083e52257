//! Asteroids: they drift, batter ships, wear away and break in two.

use glam::{IVec2, Vec2};
use xpilot_formats::map::{BLOCK, Block};
use xpilot_pilot::Heading;

use super::{BALL_RADIUS, Burst, Nature, SparkKind};
use crate::arena::Arena;
use crate::collisions::Bump;
use crate::fuel::{Fuel, UNIT, impact, in_units};
use crate::items::chance_per_tick;
use crate::neighbours::Neighbours;
use crate::owner::Owner;
use crate::pilot::Kind;
use crate::ship::HIT_RADIUS;
use crate::{Cause, World};
use xpilot_motion::Body;
use xpilot_motion::clicks;

const LARGEST: u8 = 4;
const LIFE: i32 = 1000;
/// In the whole world, whatever the density.
const MAX_WEIGHT: usize = 2048;
const PLACING_TRIES: usize = 10;
/// Pixels from any human at which one may appear.
const COURTESY: f32 = 5.0 * BLOCK as f32;
const SHOT_DAMAGE: Fuel = 25 * UNIT;
const SHIP_DAMAGE: Fuel = 100 * UNIT;
const BALL_DAMAGE: Fuel = 50 * UNIT;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Asteroid {
    pub(crate) body: Body,
    /// From 1 to 4.
    pub(crate) size: u8,
    /// Steps left, which damage also takes from.
    pub(crate) life: i32,
    pub(crate) shape: u8,
    /// Steps a tick.
    pub(crate) spin: f32,
}

impl Asteroid {
    /// In pixels.
    pub(crate) fn reach(&self) -> f32 {
        (12.8 * f32::from(self.size)).trunc()
    }

    /// How many of the smallest it ends as.
    fn weight(&self) -> usize {
        1 << (self.size - 1)
    }
}

/// Bounces two bodies that have met off each other with no loss, and tells whether that was a blow.
/// It is none if they were parting all through the step.
fn rebound(a: &mut Body, b: &mut Body, arena: &Arena) -> bool {
    let (gap, closing) = (a.offset_to(b, arena.extent()), a.velocity - b.velocity);
    // Two that are already past each other go on, or they would meet again on the way back.
    if closing.dot(gap) > 0.0 {
        let common = (a.velocity * a.mass + b.velocity * b.mass) / (a.mass + b.mass);
        (a.velocity, b.velocity) = (2.0 * common - a.velocity, 2.0 * common - b.velocity);
    }
    closing.dot(gap + closing * arena.pace.share()) > 0.0
}

impl World {
    pub(crate) fn spawn_asteroid(&mut self) {
        if self.arena.rules.asteroid_prob <= 0.0 {
            return;
        }
        let rules = self.arena.rules.clone();
        let most = self
            .count_at_density(rules.max_asteroid_density)
            .min(MAX_WEIGHT);
        let weight: usize = self.asteroids.iter().map(Asteroid::weight).sum();
        if weight + (1 << (LARGEST - 1)) < most
            && self.random.chance(chance_per_tick(
                rules.asteroid_prob,
                &rules,
                self.arena.grid(),
            ))
        {
            let terrain = self.arena.terrain.clone();
            let (chance, radius) = (
                rules.asteroid_concentrator_prob,
                rules.asteroid_concentrator_radius,
            );
            if let Some(spot) = self.find_spot(
                &terrain.asteroid_concentrators,
                chance,
                radius,
                PLACING_TRIES,
                Self::takes_an_asteroid,
            ) {
                let (size, velocity) = (
                    self.random.int(1..=LARGEST.into()) as u8,
                    self.random.heading().unit() * self.random.between(8.0..18.0),
                );
                self.add_asteroid(spot, velocity, size);
            }
        }
    }

    pub(crate) fn move_asteroids(&mut self) {
        let nature = Nature::weapon(self.arena.rules.asteroids_wall_bounce, Owner::default());
        for index in 0..self.asteroids.len() {
            let asteroid = &mut self.asteroids[index];
            self.arena.pull(&mut asteroid.body);
            let flight = nature.fly(
                &mut asteroid.body,
                Some(&mut asteroid.life),
                &self.arena,
                (self.tick, self.step),
                &mut self.trails,
            );
            if let Some(surface) = flight.ended_on {
                asteroid.life = 0;
                self.strike(surface, 0, Owner::default());
            }
        }
    }

    fn takes_an_asteroid(&self, spot: IVec2) -> bool {
        let (grid, block) = (self.arena.grid(), self.arena.grid()[clicks::cell(spot)]);
        let crowded = self.pilots.iter().any(|pilot| {
            pilot.kind == Kind::Human
                && grid
                    .offset(clicks::pixel(spot), pilot.ship.craft.body.pixel())
                    .length()
                    < COURTESY
        });
        !block.is_solid() && !matches!(block, Block::Base { .. } | Block::Wormhole(_)) && !crowded
    }

    pub(crate) fn add_asteroid(&mut self, spot: IVec2, velocity: Vec2, size: u8) {
        let size = size.clamp(1, LARGEST);
        let mass = (1..size).fold(3.0 * self.arena.rules.ship_mass, |mass, _| mass * 2.25);
        let spin = self.random.between(0.02..0.07) * Heading::STEPS as f32;
        self.asteroids.push(Asteroid {
            body: Body::new(spot, velocity, mass),
            size,
            life: self.arena.pace.steps_in(LIFE),
            shape: self.random.below(16) as u8,
            spin,
        });
    }

    pub(crate) fn damage_asteroid(&mut self, index: usize, damage: Fuel, by: Owner) {
        let asteroid = &mut self.asteroids[index];
        let whole = asteroid.life > 0;
        asteroid.life = asteroid.life.saturating_sub(
            self.arena
                .pace
                .steps_in((40.0 * in_units(damage) / asteroid.weight() as f32) as i32),
        );
        let (broken, cell) = (whole && asteroid.life <= 0, asteroid.body.cell());
        if let Some(seat) = by
            .pilot
            .and_then(|id| self.pilots.find(id))
            .filter(|_| broken)
        {
            self.score_asteroid(seat, cell);
        }
    }

    pub(crate) fn collide_asteroids(&mut self, ships: &Neighbours) {
        if self.asteroids.is_empty() {
            return;
        }
        let mut rocks = std::mem::take(&mut self.asteroid_neighbours);
        rocks.survey(
            self.asteroids
                .iter()
                .map(|asteroid| &asteroid.body.trail)
                .enumerate(),
            &self.trails,
        );
        for index in 0..self.asteroids.len() {
            self.batter_ship(index, ships);
            self.batter_asteroid(index, &rocks);
        }
        self.sweep_up_objects(&rocks);
        self.asteroid_neighbours = rocks;
    }

    /// The first asteroid from number `first` on that `body` came within `reach` of.
    fn asteroid_met(
        &self,
        body: &Body,
        reach: f32,
        rocks: &Neighbours,
        first: usize,
    ) -> Option<usize> {
        let farthest = reach + 12.8 * f32::from(LARGEST);
        rocks.find(&body.trail, farthest, &self.trails, |index| {
            let (asteroid, grid) = (&self.asteroids[index], self.arena.extent());
            let reach = asteroid.reach() + reach;
            index >= first
                && asteroid.life > 0
                && (self.trails).meet(&asteroid.body.trail, &body.trail, reach, grid)
        })
    }

    fn batter_ship(&mut self, index: usize, ships: &Neighbours) {
        let asteroid = &self.asteroids[index];
        let Some(seat) =
            self.ship_met(&asteroid.body, HIT_RADIUS + asteroid.reach(), ships, |_| {
                asteroid.life > 0
            })
        else {
            return;
        };
        let now = self.now();
        let (pilot, rock) = (&mut self.pilots[seat], &mut self.asteroids[index].body);
        let (ship, blow) = (&mut pilot.ship, impact(rock));
        if !rebound(&mut ship.craft.body, rock, &self.arena) || !Bump::begins([&mut ship.bump], now)
        {
            return;
        }
        ship.suffer(blow);
        let fatal = self.arena.rules.asteroid_collision_may_kill
            && (ship.fuel == 0 || !ship.withstands_hit());
        let by = pilot.as_owner();
        self.damage_asteroid(index, SHIP_DAMAGE, by);
        if fatal {
            self.kill(seat, Cause::Asteroid);
        }
    }

    fn batter_asteroid(&mut self, index: usize, rocks: &Neighbours) {
        let asteroid = &self.asteroids[index];
        let Some(other) = self
            .asteroid_met(&asteroid.body, asteroid.reach(), rocks, index + 1)
            .filter(|_| asteroid.life > 0)
        else {
            return;
        };
        let Ok([a, b]) = self.asteroids.get_disjoint_mut([index, other]) else {
            return;
        };
        let blows = [impact(&b.body), impact(&a.body)];
        if rebound(&mut a.body, &mut b.body, &self.arena) {
            self.damage_asteroid(index, blows[0], Owner::default());
            self.damage_asteroid(other, blows[1], Owner::default());
        }
    }

    /// Asteroids swallow weapons, sparks and debris, and knock balls aside.
    fn sweep_up_objects(&mut self, rocks: &Neighbours) {
        let swallow = |world: &mut Self, body: Body, reach: f32, damage: Fuel, by: Owner| {
            let met = world.asteroid_met(&body, reach, rocks, 0);
            if let Some(index) = met {
                world.asteroids[index].body.absorb(&body);
                world.damage_asteroid(index, damage, by);
            }
            met.is_some()
        };
        for index in 0..self.shots.len() {
            let shot = self.shots[index];
            if shot.life > 0 && swallow(self, shot.body, shot.reach(), SHOT_DAMAGE, shot.owner) {
                self.shots[index].life = 0;
            }
        }
        for index in 0..self.warheads.len() {
            let warhead = self.warheads[index];
            let damage = if warhead.is_mine() {
                0
            } else {
                warhead.damage()
            };
            if warhead.life > 0
                && swallow(self, warhead.body, warhead.radius(), damage, warhead.owner)
            {
                self.warheads[index].life = 0;
            }
        }
        for index in 0..self.sparks.len() {
            let spark = self.sparks.get(index);
            let damage = if matches!(spark.kind, SparkKind::Exhaust { .. } | SparkKind::Scrape) {
                0
            } else {
                impact(&spark.body)
            };
            if spark.life > 0
                && spark.owner != Owner::default()
                && swallow(self, spark.body, spark.reach.into(), damage, spark.owner)
            {
                self.sparks.update(index, |it| it.life = 0);
            }
        }
        let now = self.now();
        for index in 0..self.balls.len() {
            if let Some(met) = self.asteroid_met(&self.balls[index].body, BALL_RADIUS, rocks, 0)
                && Bump::begins([&mut self.balls[index].bump], now)
            {
                let (ball, asteroid) = (&mut self.balls[index], &mut self.asteroids[met]);
                let reach = asteroid.reach() + BALL_RADIUS;
                asteroid
                    .body
                    .repel(&mut ball.body, reach, self.arena.extent());
                ball.destroyed |= self.arena.rules.treasure_collision_destroys;
                let by = Owner {
                    pilot: ball.owner,
                    ..Owner::default()
                };
                self.damage_asteroid(met, BALL_DAMAGE, by);
            }
        }
    }

    pub(crate) fn age_asteroids(&mut self) {
        let spent = |asteroid: &mut Asteroid| {
            asteroid.life = asteroid.life.saturating_sub(1);
            asteroid.life <= 0
        };
        let broken: Vec<_> = self.asteroids.extract_if(.., spent).collect();
        broken.iter().for_each(|asteroid| self.crumble(asteroid));
    }

    fn crumble(&mut self, asteroid: &Asteroid) {
        let Asteroid { body, size, .. } = *asteroid;
        let (dust, wreck) = if size == 1 {
            (body.mass / 2.0, body.mass / 2.0)
        } else {
            (body.mass / 9.0, body.mass / 18.0)
        };
        self.scatter(Burst::dust(&body, wreck));
        self.scatter_wreckage(Burst::dust(&body, wreck), dust / 20.0..dust / 3.0, wreck);

        if size > 1 {
            let (course, veer) = (Heading::towards(body.velocity), self.random.int(4..=8));
            let speed = body.velocity.length() * 8.0 / 9.0 / Heading::new(veer).unit().x;
            let apart = Asteroid {
                size: size - 1,
                ..*asteroid
            }
            .reach();
            for side in [1, -1] {
                let spot = clicks::beside(
                    self.arena.extent(),
                    body.position,
                    (course + 32 * side).unit() * apart,
                );
                if let Some(spot) =
                    spot.filter(|&spot| !self.arena.grid()[clicks::cell(spot)].is_solid())
                {
                    self.add_asteroid(spot, (course + side * veer).unit() * speed, size - 1);
                }
            }
        }

        let most = self.arena.rules.asteroid_max_items.min(u8::MAX.into());
        if most > 0 && self.random.chance(self.arena.rules.asteroid_item_prob) {
            for _ in 0..self.random.int(1..=most) {
                if let Some(item) = self.arena.supplies.weighted(self.random.fraction()) {
                    let (count, velocity) = (
                        self.pack_size(item),
                        body.velocity + self.random.vector(10.0),
                    );
                    self.drop_pack(item, count, body.position, velocity);
                }
            }
        }
    }
}
