//! Ships meeting each other, shots, sparks and balls. A ship's shape plays no part here.

use xpilot_formats::map::Team;
use xpilot_pilot::PilotId;

use crate::body::Body;
use crate::fuel::{Fuel, UNIT};
use crate::neighbours::Neighbours;
use crate::objects::{BALL_RADIUS, SparkKind};
use crate::pilot::{Pilot, Seat};
use crate::ship::HIT_RADIUS;
use crate::{Cause, World};

/// Pixels between two ships' centres.
const SHIPS_TOUCH: f32 = 26.0;
const SHIP_BOUNCE_COST: Fuel = 100 * UNIT;
const BALL_BOUNCE_COST: Fuel = 50 * UNIT;

impl World {
    pub(crate) fn collide(&mut self) {
        let mut neighbours = std::mem::take(&mut self.neighbours);
        neighbours.survey(&self.pilots, &self.trails);
        for seat in 0..self.pilots.len() {
            self.collide_ships(seat, &neighbours);
            if self.pilots[seat].is_flying() {
                self.work_connector(seat);
            }
        }
        for shot in 0..self.shots.len() {
            self.collide_shot(shot, &neighbours);
        }
        for spark in 0..self.sparks.len() {
            self.collide_spark(spark, &neighbours);
        }
        for ball in 0..self.balls.len() {
            self.collide_ball(ball, &neighbours);
        }
        self.neighbours = neighbours;
    }

    /// Whether something that belongs to `owner` and `team` passes through `pilot`'s ship.
    pub(crate) fn spares(&self, pilot: &Pilot, owner: Option<PilotId>, team: Option<Team>) -> bool {
        if owner == Some(pilot.id) {
            return self.arena.rules.self_immunity;
        }
        self.arena.are_immune(pilot.team, team)
            || owner
                .and_then(|id| self.pilots.by_id(id))
                .is_some_and(Pilot::is_paused)
    }

    /// The first ship that `body` came within `reach` of, among those that it `can_hit`.
    #[inline]
    fn ship_met(
        &self,
        body: &Body,
        reach: f32,
        neighbours: &Neighbours,
        can_hit: impl Fn(&Pilot) -> bool,
    ) -> Option<Seat> {
        neighbours
            .near(&body.trail, reach)
            .iter()
            .copied()
            .find(|&seat| {
                let pilot = &self.pilots[seat];
                pilot.is_flying()
                    && can_hit(pilot)
                    && self.trails.meet(
                        &pilot.ship.body.trail,
                        &body.trail,
                        reach,
                        self.arena.grid(),
                    )
            })
    }

    fn collide_ships(&mut self, seat: Seat, neighbours: &Neighbours) {
        if !self.pilots[seat].is_flying() {
            return;
        }
        let trail = self.pilots[seat].ship.body.trail;
        for &other in neighbours
            .near(&trail, SHIPS_TOUCH)
            .iter()
            .filter(|&&other| other > seat)
        {
            let (a, b) = (&self.pilots[seat], &self.pilots[other]);
            let solid = a.is_flying() && b.is_flying() && !self.arena.are_immune(a.team, b.team);
            if solid
                && self
                    .trails
                    .meet(&trail, &b.ship.body.trail, SHIPS_TOUCH, self.arena.grid())
            {
                self.ships_touch(seat, other);
            }
        }
    }

    fn ships_touch(&mut self, first: Seat, second: Seat) {
        let Ok([a, b]) = self.pilots.get_disjoint_mut([first, second]) else {
            return;
        };
        let rules = &self.arena.rules;
        if rules.allow_player_bounces {
            a.ship.suffer(SHIP_BOUNCE_COST);
            b.ship.suffer(SHIP_BOUNCE_COST);
            a.ship
                .body
                .repel(&mut b.ship.body, 2.0 * HIT_RADIUS, self.arena.grid());
            a.shoves.record(b.id, self.tick);
            b.shoves.record(a.id, self.tick);
        }
        if !rules.allow_player_crashes {
            return;
        }
        let (first_id, second_id) = (a.id, b.id);
        match [a, b].map(|pilot| pilot.ship.fuel > 0 && pilot.ship.withstands_hit()) {
            [true, true] => {}
            [true, false] => self.kill(second, Cause::RunOver { by: first_id }),
            [false, true] => self.kill(first, Cause::RunOver { by: second_id }),
            [false, false] => self.kill_both(first, second),
        }
    }

    fn collide_shot(&mut self, index: usize, neighbours: &Neighbours) {
        let shot = &self.shots[index];
        let can_hit = |pilot: &Pilot| {
            (shot.fuse == 0 || shot.owner != Some(pilot.id))
                && !self.spares(pilot, shot.owner, shot.team)
        };
        let Some(seat) = self.ship_met(&shot.body, HIT_RADIUS, neighbours, can_hit) else {
            return;
        };
        let (shot, ship) = (&mut self.shots[index], &mut self.pilots[seat].ship);
        let (by, damage) = (
            shot.owner,
            shot.damage(ship.body.velocity, &self.arena.rules),
        );
        shot.life = 0;
        ship.body.absorb(&shot.body);
        if !self.arena.rules.allow_player_killing {
            return;
        }
        if ship.withstands_hit() {
            ship.suffer(damage);
            ship.shield &= ship.fuel > 0;
        } else {
            self.kill(seat, Cause::Shot { by });
        }
    }

    fn collide_spark(&mut self, index: usize, neighbours: &Neighbours) {
        let spark = &self.sparks[index];
        let shuns_owner = matches!(
            spark.kind,
            SparkKind::Exhaust { bounced: false, .. } | SparkKind::Scrape
        );
        let can_hit = |pilot: &Pilot| {
            !(shuns_owner && spark.owner == Some(pilot.id)
                || self.spares(pilot, spark.owner, spark.team))
        };
        let Some(seat) = self.ship_met(
            &spark.body,
            HIT_RADIUS + f32::from(spark.reach),
            neighbours,
            can_hit,
        ) else {
            return;
        };
        let (spark, ship) = (&mut self.sparks[index], &mut self.pilots[seat].ship);
        spark.life = 0;
        ship.body.absorb(&spark.body);
        if spark.kind == SparkKind::Debris && self.arena.rules.allow_player_killing {
            ship.suffer((2.0 * spark.body.mass.abs() * spark.body.velocity.length()) as Fuel);
            if ship.fuel == 0 {
                let by = spark.owner;
                self.kill(seat, Cause::Explosion { by });
            }
        }
    }

    fn collide_ball(&mut self, index: usize, neighbours: &Neighbours) {
        const REACH: f32 = HIT_RADIUS + BALL_RADIUS;
        let ball = &self.balls[index];
        let tower = ball.towed_by.and_then(|id| self.pilots.by_id(id));
        let can_hit = |pilot: &Pilot| {
            !tower.is_some_and(|tower| self.spares(pilot, Some(tower.id), tower.team))
        };
        let Some(seat) = self.ship_met(&ball.body, REACH, neighbours, can_hit) else {
            return;
        };
        let (ball, pilot, rules) = (
            &mut self.balls[index],
            &mut self.pilots[seat],
            &self.arena.rules,
        );
        let ship = &mut pilot.ship;
        ship.body.repel(&mut ball.body, REACH, self.arena.grid());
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
