//! Ships meeting each other, shots, sparks and balls. A ship's shape plays no part here.

use crate::fuel::{Fuel, UNIT, impact};
use crate::neighbours::Neighbours;
use crate::objects::{BALL_RADIUS, Beacon, SPARK_REACH, ShotKind, SparkKind};
use crate::pilot::{Pilot, Seat};
use crate::ship::HIT_RADIUS;
use crate::{Cause, World};
use xpilot_motion::Body;

/// Pixels between two ships' centres.
const SHIPS_TOUCH: f32 = 26.0;
const SHIP_BOUNCE_COST: Fuel = 100 * UNIT;
const BALL_BOUNCE_COST: Fuel = 50 * UNIT;
/// Ticks for which a bounce shows a cloaked ship.
const BOUNCE_EXPOSURE: i32 = 20;

/// The step in which a ship or a ball last bumped into something, and the one that is a tick later.
///
/// Two things that overlap are charged and pushed apart once a tick, however many steps that has.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Bump([u64; 2]);

impl Bump {
    /// Whether a touch in the step `now` counts, which it does unless all are still in an earlier one.
    pub(crate) fn begins<const N: usize>(bumps: [&mut Self; N], now: Self) -> bool {
        let counts = (bumps.iter()).any(|bump| !(bump.0[0] + 1..bump.0[1]).contains(&now.0[0]));
        if counts {
            bumps.into_iter().for_each(|bump| *bump = now);
        }
        counts
    }
}

impl World {
    pub(crate) fn now(&self) -> Bump {
        Bump([self.steps(), self.after(1)])
    }

    pub(crate) fn collide(&mut self) {
        let mut ships = std::mem::take(&mut self.neighbours);
        let solid = self
            .pilots
            .iter()
            .enumerate()
            .filter(|(_, pilot)| self.can_be_hit(pilot));
        ships.survey(
            solid.map(|(seat, pilot)| (seat, &pilot.ship.craft.body.trail)),
            &self.trails,
        );

        self.batter_balls();
        self.shoot_mines();
        for seat in 0..self.pilots.len() {
            self.collide_ships(seat, &ships);
            if self.can_be_hit(&self.pilots[seat]) {
                self.work_connector(seat);
            }
        }
        (0..self.shots.len()).for_each(|shot| self.collide_shot(shot, &ships));
        (0..self.warheads.len()).for_each(|warhead| self.collide_warhead(warhead, &ships));
        self.collide_sparks(&ships);
        (0..self.packs.len()).for_each(|pack| self.collide_pack(pack, &ships));
        (0..self.balls.len()).for_each(|ball| self.collide_ball(ball, &ships));
        self.move_pulses();
        self.collide_asteroids(&ships);
        (0..self.warheads.len()).for_each(|warhead| self.land_warhead(warhead));
        (0..self.shots.len()).for_each(|shot| self.land_shot(shot));
        self.neighbours = ships;
    }

    /// Nothing touches a ship before the round has begun.
    #[inline]
    pub(crate) fn can_be_hit(&self, pilot: &Pilot) -> bool {
        pilot.is_solid() && !self.round.is_delayed()
    }

    /// The first ship that `body` came within `reach` of, among those that it `can_hit`.
    #[inline]
    pub(crate) fn ship_met(
        &self,
        body: &Body,
        reach: f32,
        ships: &Neighbours,
        can_hit: impl Fn(&Pilot) -> bool,
    ) -> Option<Seat> {
        ships.find(&body.trail, reach, &self.trails, |seat| {
            let (pilot, grid) = (&self.pilots[seat], self.arena.extent());
            pilot.is_flying()
                && can_hit(pilot)
                && (self.trails).meet(&pilot.ship.craft.body.trail, &body.trail, reach, grid)
        })
    }

    fn collide_ships(&mut self, seat: Seat, ships: &Neighbours) {
        let mut last = seat;
        while self.can_be_hit(&self.pilots[seat]) {
            let (a, grid) = (&self.pilots[seat], self.arena.extent());
            let trail = &a.ship.craft.body.trail;
            let touches = |other: Seat| {
                let b = &self.pilots[other];
                other > last
                    && b.is_flying()
                    && (self.trails).meet(trail, &b.ship.craft.body.trail, SHIPS_TOUCH, grid)
                    && a.master() != b.master()
                    && !self.spares(a, b.as_owner())
            };
            let Some(other) = ships.find(trail, SHIPS_TOUCH, &self.trails, touches) else {
                return;
            };
            self.ships_touch(seat, other);
            last = other;
        }
    }

    fn ships_touch(&mut self, first: Seat, second: Seat) {
        let now = self.now();
        if let Ok([a, b]) = self.pilots.get_disjoint_mut([first, second])
            && !Bump::begins([&mut a.ship.bump, &mut b.ship.bump], now)
        {
            return;
        }
        let ids = [first, second].map(|seat| self.pilots[seat].id);
        if self.arena.rules.allow_player_bounces {
            for (seat, other) in [(first, ids[1]), (second, ids[0])] {
                let pilot = &mut self.pilots[seat];
                pilot.ship.suffer(SHIP_BOUNCE_COST);
                pilot.ship.exposed = pilot.ship.exposed.max(BOUNCE_EXPOSURE);
                pilot.shoves.record(other, self.tick);
                if !pilot.ship.is_invulnerable() {
                    self.break_items(seat, self.arena.rules.destroy_item_in_collision_prob);
                }
            }
            if let Ok([a, b]) = self.pilots.get_disjoint_mut([first, second]) {
                a.ship.craft.body.repel(
                    &mut b.ship.craft.body,
                    2.0 * HIT_RADIUS,
                    self.arena.extent(),
                );
            }
        }
        if !self.arena.rules.allow_player_crashes {
            return;
        }
        let survives = |seat: Seat| {
            let ship = &mut self.pilots[seat].ship;
            ship.fuel > 0 && ship.withstands_hit()
        };
        match [first, second].map(survives) {
            [true, true] => {}
            [true, false] => self.kill(second, Cause::RunOver { by: ids[0] }),
            [false, true] => self.kill(first, Cause::RunOver { by: ids[1] }),
            [false, false] => self.kill_both(first, second),
        }
    }

    fn collide_shot(&mut self, index: usize, ships: &Neighbours) {
        let shot = &self.shots[index];
        let can_hit = |pilot: &Pilot| {
            shot.life > 0
                && (shot.fuse == 0 || shot.owner.pilot != Some(pilot.id))
                && !self.spares(pilot, shot.owner)
        };
        let Some(seat) = self.ship_met(&shot.body, HIT_RADIUS + shot.reach(), ships, can_hit)
        else {
            return;
        };
        let (shot, ship) = (&mut self.shots[index], &mut self.pilots[seat].ship);
        let (weapon, owner, damage) = (
            shot.weapon(),
            shot.owner,
            shot.damage(ship.craft.body.velocity, &self.arena.rules),
        );
        ship.craft.body.absorb(&shot.body);
        shot.life = 0;
        if let ShotKind::Cannon { bursts } = &mut shot.kind {
            *bursts &= !self.arena.rules.cannon_flak;
        }
        if self.arena.rules.allow_player_killing && self.hit(seat, weapon, owner, damage, false) {
            self.pilots[seat].ship.exposed += 1;
        }
    }

    fn collide_sparks(&mut self, ships: &Neighbours) {
        let mut suspects = std::mem::take(&mut self.suspects);
        // Every trail is this step's, since `fly_ship` rests even a ship that is out of play.
        let beacon =
            |pilot: &Pilot| Beacon::new(self.trails.sweep(&pilot.ship.craft.body.trail), pilot.id);
        self.beacons.clear();
        self.beacons.extend(self.pilots.iter().map(beacon));
        let (reach, grid) = (HIT_RADIUS + f32::from(SPARK_REACH), self.arena.grid());
        (self.sparks).near_ships(reach, ships, &self.beacons, grid, &mut suspects);
        for spark in suspects.drain(..) {
            self.collide_spark(spark, ships);
        }
        self.suspects = suspects;
    }

    fn collide_spark(&mut self, index: usize, ships: &Neighbours) {
        let spark = self.sparks.get(index);
        let can_hit = |pilot: &Pilot| {
            spark.life > 0
                && !(spark.shuns_owner() && spark.owner.pilot == Some(pilot.id)
                    || self.spares(pilot, spark.owner))
        };
        let Some(seat) = self.ship_met(
            &spark.body,
            HIT_RADIUS + f32::from(spark.reach),
            ships,
            can_hit,
        ) else {
            return;
        };
        let (pilot, rules) = (&mut self.pilots[seat], &self.arena.rules);
        let (ship, by) = (&mut pilot.ship, spark.owner.pilot);
        self.sparks.update(index, |it| it.life = 0);
        ship.craft.body.absorb(&spark.body);
        let deadly = match spark.kind {
            SparkKind::Exhaust { .. } | SparkKind::Scrape => return,
            SparkKind::Debris { shoves } => {
                if let Some(pusher) = by.filter(|&id| shoves && id != pilot.id) {
                    pilot.shoves.record(pusher, self.tick);
                }
                false
            }
            SparkKind::Wreckage { .. } => rules.wreckage_collision_may_kill,
        };
        if rules.allow_player_killing {
            ship.suffer(impact(&spark.body));
            if ship.fuel == 0 || (deadly && !ship.withstands_hit()) {
                self.kill(seat, Cause::Explosion { by });
            }
        }
    }

    fn collide_ball(&mut self, index: usize, ships: &Neighbours) {
        const REACH: f32 = HIT_RADIUS + BALL_RADIUS;
        let ball = &self.balls[index];
        let tower = ball.towed_by.and_then(|id| self.pilots.by_id(id));
        let can_hit = |pilot: &Pilot| {
            !tower
                .is_some_and(|tower| tower.ship.phasing.on || self.spares(pilot, tower.as_owner()))
        };
        let Some(seat) = self.ship_met(&ball.body, REACH, ships, can_hit) else {
            return;
        };
        let now = self.now();
        let (ball, pilot, rules) = (
            &mut self.balls[index],
            &mut self.pilots[seat],
            &self.arena.rules,
        );
        let ship = &mut pilot.ship;
        if !Bump::begins([&mut ship.bump, &mut ball.bump], now) {
            return;
        }
        ship.craft
            .body
            .repel(&mut ball.body, REACH, self.arena.extent());
        if let Some(tower) = ball.towed_by.filter(|&id| id != pilot.id) {
            pilot.shoves.record(tower, self.tick);
        }
        ship.suffer(BALL_BOUNCE_COST);
        ball.destroyed |= rules.treasure_collision_destroys && !ship.is_invulnerable();
        if ship.fuel == 0 || (rules.treasure_collision_may_kill && !ship.withstands_hit()) {
            let by = ball.owner;
            self.kill(seat, Cause::Ball { by });
        }
    }
}
