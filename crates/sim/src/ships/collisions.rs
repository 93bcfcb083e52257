//! Ships meeting each other, sparks and balls. A ship's shape plays no part here.

use super::cargo;
use crate::event::Cause;
use crate::fuel::{self, impact};
use crate::now::Now;
use crate::objects::asteroids::rebound;
use crate::objects::{balls, sparks};
use crate::pilots::kills::{kill, kill_both};
use crate::scratch::Scratch;
use crate::state::{Ball, Bump, HIT_RADIUS, Pilot, Pilots, Seat, SparkKind, Sparks};

/// Pixels between two ships' centres.
const SHIPS_TOUCH: f32 = 26.0;

/// Ticks for which a bounce shows a cloaked ship.
const BOUNCE_EXPOSURE: i32 = 20;

/// With those in later seats.
pub(crate) fn with_ships(now: &mut Now, pilots: &mut Pilots, scratch: &Scratch, seat: Seat) {
    let mut last = seat;
    while pilots.can_be_hit(seat) {
        let (a, trail) = (&pilots[seat], &pilots[seat].body().trail);
        let touches = |other: Seat| {
            let b = &pilots[other];
            other > last
                && b.is_flying()
                && scratch.meet(a.body(), b.body(), SHIPS_TOUCH)
                && a.master() != b.master()
                && !pilots.spares(now.rules, a, b.as_owner())
        };
        let Some(other) = (scratch.ships).find(trail, SHIPS_TOUCH, &scratch.trails, touches) else {
            return;
        };
        touch(now, pilots, seat, other);
        last = other;
    }
}

fn touch(now: &mut Now, pilots: &mut Pilots, first: Seat, second: Seat) {
    let Ok([a, b]) = pilots.get_disjoint_mut([first, second]) else {
        return;
    };
    let (rules, ids) = (now.rules, [a.id, b.id]);
    if !Bump::begins(now, [&mut a.ship.bump, &mut b.ship.bump]) {
        return;
    }
    if rules.allow_player_bounces {
        for (pilot, other) in [(&mut *a, ids[1]), (&mut *b, ids[0])] {
            pilot
                .ship
                .suffer(fuel::units(rules.player_collision_fuel_drain));
            pilot.ship.exposed = pilot.ship.exposed.max(BOUNCE_EXPOSURE);
            pilot.shoves.record(other, now.tick);
            cargo::break_items(now, &mut pilot.ship, rules.destroy_item_in_collision_prob);
        }
        (a.body_mut()).repel(b.body_mut(), 2.0 * HIT_RADIUS, now.extent());
    }
    if rules.allow_player_crashes {
        match [a, b].map(|pilot| pilot.ship.fuel > 0 && pilot.ship.withstands_hit()) {
            [true, true] => {}
            [true, false] => kill(now, pilots, second, Cause::RunOver { by: ids[0] }),
            [false, true] => kill(now, pilots, first, Cause::RunOver { by: ids[1] }),
            [false, false] => kill_both(now, pilots, first, second),
        }
    }
}

pub(crate) fn with_sparks(
    now: &mut Now,
    pilots: &mut Pilots,
    all: &mut Sparks,
    scratch: &mut Scratch,
) {
    if all.len() == 0 {
        return;
    }
    sparks::find_near(now, all, pilots, scratch);
    for &index in &scratch.near_sparks {
        let (spark, rules) = (all.get(index), now.rules);
        let (by, reach) = (spark.owner.pilot, HIT_RADIUS + f32::from(spark.reach));
        let can_hit = |pilot: &Pilot| {
            let is_shunned = spark.shuns_owner() && by == Some(pilot.id);
            spark.life > 0 && !is_shunned && !pilots.spares(rules, pilot, spark.owner)
        };
        let Some(seat) = scratch.ship_met(pilots, &spark.body, reach, can_hit) else {
            continue;
        };
        let pilot = &mut pilots[seat];
        all.update(index, |it| it.life = 0);
        pilot.body_mut().absorb(&spark.body);
        let deadly = match spark.kind {
            SparkKind::Exhaust { .. } | SparkKind::Scrape => continue,
            SparkKind::Debris { shoves } => {
                if let Some(pusher) = by.filter(|&id| shoves && id != pilot.id) {
                    pilot.shoves.record(pusher, now.tick);
                }
                false
            }
            SparkKind::Wreckage { .. } => rules.wreckage_collision_may_kill,
        };
        if rules.allow_player_killing {
            pilot.ship.suffer(impact(&spark.body));
            if pilot.ship.fuel == 0 || (deadly && !pilot.ship.withstands_hit()) {
                kill(now, pilots, seat, Cause::Explosion { by });
            }
        }
    }
}

pub(crate) fn with_balls(
    now: &mut Now,
    pilots: &mut Pilots,
    balls: &mut [Ball],
    scratch: &Scratch,
) {
    const REACH: f32 = HIT_RADIUS + Ball::RADIUS;
    for ball in balls {
        let (tower, rules) = (pilots.by_id(ball.towed_by), now.rules);
        let can_hit = |pilot: &Pilot| {
            !tower
                .is_some_and(|it| it.ship.phasing.on || pilots.spares(rules, pilot, it.as_owner()))
        };
        let Some(seat) = scratch.ship_met(pilots, &ball.body, REACH, can_hit) else {
            continue;
        };
        let pilot = &mut pilots[seat];
        if !Bump::begins(now, [&mut pilot.ship.bump, &mut ball.bump]) {
            continue;
        }
        if let Some(tower) = ball.towed_by.filter(|&id| id != pilot.id) {
            pilot.shoves.record(tower, now.tick);
        }
        let ship = &mut pilot.ship;
        ball.destroyed |= rules.treasure_collision_destroys && !ship.is_invulnerable();
        match rules.edition.ball_bounce {
            Some(kept) => {
                // A ball that bursts does not throw the ship back.
                let kept = if ball.destroyed { 0.0 } else { kept };
                rebound(now, &mut ship.craft.body, &mut ball.body, kept);
            }
            None => ship.craft.body.repel(&mut ball.body, REACH, now.extent()),
        }
        ship.suffer(fuel::units(rules.ball_collision_fuel_drain));

        if ship.fuel == 0 || (rules.treasure_collision_may_kill && !ship.withstands_hit()) {
            kill(now, pilots, seat, Cause::Ball { by: ball.owner });
        } else if rules.edition.ball_bounce.is_some() {
            balls::knock_loose(now, ball, pilot.id);
        }
    }
}
