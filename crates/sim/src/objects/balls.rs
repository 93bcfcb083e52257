//! Balls: the springy connector that tows them, and what they run into.

use glam::Vec2;

use xpilot_motion::{Body, Surface, Trails, clicks};
use xpilot_pilot::PilotId;

use super::burst::Burst;
use super::walls::{WallRules, fall};
use super::{goals, sparks};

use crate::now::Now;

use crate::scratch::Scratch;
use crate::state::{Ball, Bump, Entities, Objects, Owner, Pilot, Pilots, Round};

pub(crate) fn fly(now: &mut Now, all: &mut Entities, round: &mut Round, trails: &mut Trails) {
    let mut index = 0;
    while index < all.objects.balls.len() {
        let ended_on = fly_one(now, all, index, trails);
        let (pilots, objects) = (&mut all.pilots, &mut all.objects);
        if let Some(team) = ended_on.and_then(|on| goals::land(now, pilots, objects, index, on)) {
            round.cashed[team] += 1;
            objects.balls.remove(index);
            (pilots.iter_mut()).for_each(|pilot| pilot.ship.ball_in_reach = None);
        } else {
            index += 1;
        }
    }
}

/// Gives what it ended on.
fn fly_one(now: &Now, all: &mut Entities, index: usize, trails: &mut Trails) -> Option<Surface> {
    let (ball, pilots) = (&mut all.objects.balls[index], &mut all.pilots);
    let tower = pilots.find(ball.towed_by);
    if let Some(seat) = tower
        && !(ball.body).tug(pilots[seat].body_mut(), &now.rules.physics, now.extent())
    {
        ball.towed_by = None;
    }
    if ball.is_loose() {
        fall(now, &mut ball.body);
    }
    // Its own treasure stops it only when a defender brings it back.
    let team = pilots.by_id(ball.owner).and_then(|pilot| pilot.team);
    let is_stolen = team.is_none() || team != ball.home(now.map()).team;
    let kind = WallRules {
        bounces: now.rules.balls_wall_bounce,
        ends_on_targets: true,
        owner: Owner {
            team,
            ..Owner::default()
        },
        home: is_stolen.then_some(ball.treasure),
        goals: Some(goals::open_to(now, ball, team)),
        radius: now.rules.physics.ball_radius(),
        phased: tower.is_some_and(|seat| pilots[seat].ship.phasing.on),
        ..WallRules::default()
    };
    (kind.fly(now, &all.fixtures, trails, &mut ball.body, None)).ended_on
}

/// A ship has hit it, and so is the last to have held it.
pub(crate) fn knock_loose(now: &Now, ball: &mut Ball, by: PilotId) {
    ball.loose_since.get_or_insert(now.tick);
    if ball.towed_by.is_none() || now.rules.ball_collision_detaches {
        (ball.towed_by, ball.owner) = (None, Some(by));
    }
}

/// Under `ballCollisions`, a ball out of its treasure swallows what hits it, and meets other balls.
pub(crate) fn batter(now: &Now, objects: &mut Objects, scratch: &Scratch) {
    let is_out =
        |ball: &&mut Ball| ball.is_loose() && ball.body.cell() != ball.home(now.map()).cell();
    for index in (0..objects.balls.len()).take_while(|_| now.rules.ball_collisions) {
        let mut onward = objects.balls[index..].iter_mut();
        let Some(ball) = onward.next().filter(is_out) else {
            continue;
        };
        let mut swallow = |reach: f32, body: &Body, life: &mut i32| {
            if *life > 0 && scratch.meet(&ball.body, body, Ball::RADIUS + reach) {
                ball.body.absorb(body);
                *life = 0;
            }
        };
        for shot in &mut objects.shots {
            swallow(shot.reach(), &shot.body, &mut shot.life);
        }
        for missile in objects.warheads.iter_mut().filter(|it| !it.is_mine()) {
            swallow(missile.radius(), &missile.body, &mut missile.life);
        }
        objects.sparks.spend(|spark| {
            if now.rules.ball_spark_collisions || !spark.is_gas() {
                swallow(spark.reach.into(), &spark.body, &mut spark.life);
            }
        });
        for other in onward.filter(is_out) {
            if !scratch.meet(&ball.body, &other.body, 2.0 * Ball::RADIUS)
                || !Bump::begins(now, [&mut ball.bump, &mut other.bump])
            {
                continue;
            }
            let speed = ball.body.velocity.distance(other.body.velocity);
            if speed > now.rules.max_object_wall_bounce_speed {
                (ball.destroyed, other.destroyed) = (true, true);
            } else {
                (ball.body).repel(&mut other.body, 2.0 * Ball::RADIUS, now.extent());
            }
        }
    }
}

/// While its key is held, the connector finds a ball, and takes hold once it is drawn taut.
pub(crate) fn connect(now: &Now, pilot: &mut Pilot, balls: &mut [Ball]) {
    let length = now.rules.ball_connector_length;
    let distance = |ball: &Ball| pilot.body().offset_to(&ball.body, now.extent()).length();
    let free = |ball: &Ball| {
        let own = ball.home(now.map()).team;
        let guarded = pilot.team.is_some() && pilot.team == own && !ball.is_loose();
        ball.towed_by.is_none() && !ball.destroyed && !guarded
    };
    pilot.ship.ball_in_reach = match pilot.ship.ball_in_reach {
        None => (0..balls.len())
            .filter(|&index| free(&balls[index]) && distance(&balls[index]) < length)
            .min_by(|&a, &b| distance(&balls[a]).total_cmp(&distance(&balls[b]))),
        Some(index) if !free(&balls[index]) => None,
        Some(index) if distance(&balls[index]) < length => Some(index),
        Some(index) => {
            (balls[index].towed_by, balls[index].owner) = (Some(pilot.id), Some(pilot.id));
            balls[index].loose_since.get_or_insert(now.tick);
            None
        }
    };
}

/// The connector needs a new key press, or it would pick them straight up again.
pub(crate) fn let_go(pilot: &mut Pilot, balls: &mut [Ball]) {
    (pilot.ship.connecting, pilot.ship.ball_in_reach) = (false, None);
    towed_by(pilot.id, balls).for_each(|ball| ball.towed_by = None);
}

pub(crate) fn towed_by(pilot: PilotId, balls: &mut [Ball]) -> impl Iterator<Item = &mut Ball> {
    (balls.iter_mut()).filter(move |ball| ball.towed_by == Some(pilot))
}

/// Takes a pilot's balls along through a wormhole, by `shift` from the pixels they are in.
pub(crate) fn carry(now: &Now, pilot: PilotId, balls: &mut [Ball], shift: Vec2) {
    for ball in towed_by(pilot, balls) {
        let (extent, place) = (now.extent(), clicks::from_pixels(ball.body.pixel() + shift));
        ball.destroyed |= extent.has_edges() && !clicks::on_map(extent, place);
        ball.body.position = clicks::confine(extent, place);
        ball.destroyed |=
            !(now.stage).takes_a_ball(ball.body.position, now.rules.physics.ball_radius());
        ball.body.rest();
    }
}

pub(crate) fn replace_destroyed(now: &mut Now, pilots: &mut Pilots, objects: &mut Objects) {
    for index in 0..objects.balls.len() {
        if objects.balls[index].destroyed {
            let burst = Burst::ball(&objects.balls[index].body, now.rules.timer(1));
            sparks::scatter(now, objects, burst);
            objects.replace_ball(index, now.stage, now.rules);
            for pilot in pilots.iter_mut() {
                pilot.ship.ball_in_reach.take_if(|wanted| *wanted == index);
            }
        }
    }
}
