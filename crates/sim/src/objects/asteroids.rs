//! Asteroids: they drift, batter ships, wear away and break in two.

use glam::{IVec2, Vec2};
use xpilot_formats::map::BLOCK;
use xpilot_motion::{Body, Trails, clicks};
use xpilot_pilot::{Heading, PilotId};

use super::burst::Burst;
use super::walls::{WallRules, fall};
use super::{damage, packs, sparks};
use crate::event::{Cause, Reason};
use crate::fuel::{Fuel, UNIT, impact, in_units};
use crate::now::Now;
use crate::pilots::{kills, score};
use crate::scratch::Scratch;
use crate::state::{
    Asteroid, Ball, Bump, Entities, HIT_RADIUS, Objects, Owner, Pilot, PilotKind, Pilots,
};
use crate::supplies::chance_per_tick;

const LIFE: i32 = 1000;
/// In the whole world, whatever the density.
const MAX_WEIGHT: usize = 2048;
const PLACING_TRIES: usize = 10;
/// Pixels from any human at which one may appear.
const COURTESY: f32 = 5.0 * BLOCK as f32;
const SHOT_DAMAGE: Fuel = 25 * UNIT;
const SHIP_DAMAGE: Fuel = 100 * UNIT;
const BALL_DAMAGE: Fuel = 50 * UNIT;

pub(crate) fn spawn(now: &mut Now, pilots: &Pilots, objects: &mut Objects) {
    let (stage, rules) = (now.stage, now.rules);
    if rules.asteroid_prob <= 0.0 {
        return;
    }
    let most = stage.count_at_density(rules.max_asteroid_density);
    let weight: usize = objects.asteroids.iter().map(Asteroid::weight).sum();
    if weight + (1 << (Asteroid::LARGEST - 1)) >= most.min(MAX_WEIGHT)
        || !(now.random).chance(chance_per_tick(rules.asteroid_prob, rules, stage.extent()))
    {
        return;
    }
    let fits = |spot| {
        let place = clicks::pixel(spot);
        let mut humans = pilots.iter().filter(|pilot| pilot.kind == PilotKind::Human);
        let is_near =
            |it: &Pilot| stage.extent().offset(place, it.body().pixel()).length() < COURTESY;
        stage.takes_an_asteroid(spot, Asteroid::REACH * f32::from(Asteroid::LARGEST))
            && !humans.any(is_near)
    };
    let near = (
        stage.map().asteroid_concentrators(),
        rules.asteroid_concentrator_prob,
        rules.asteroid_concentrator_radius,
    );
    if let Some(spot) = packs::find_spot(now, near, PLACING_TRIES, fits) {
        let size = now.random.int(1..=Asteroid::LARGEST.into()) as u8;
        let velocity = now.random.heading().unit() * now.random.between(8.0..18.0);
        add(now, objects, spot, velocity, size);
    }
}

pub(crate) fn add(now: &mut Now, objects: &mut Objects, spot: IVec2, velocity: Vec2, size: u8) {
    let size = size.clamp(1, Asteroid::LARGEST);
    let mass = (1..size).fold(3.0 * now.rules.ship_mass, |mass, _| mass * 2.25);
    objects.asteroids.push(Asteroid {
        id: objects.last_id.advance(),
        body: Body::new(spot, velocity, mass),
        size,
        life: now.rules.pace.steps_in(LIFE),
        spin: now.random.between(0.02..0.07) * Heading::STEPS as f32,
        shape: now.random.below(16) as u8,
    });
}

pub(crate) fn fly(now: &mut Now, all: &mut Entities, trails: &mut Trails) {
    for index in 0..all.objects.asteroids.len() {
        let kind = WallRules {
            radius: all.objects.asteroids[index].reach(),
            ..WallRules::weapon(now.rules.asteroids_wall_bounce, Owner::default())
        };
        let Asteroid { body, life, .. } = &mut all.objects.asteroids[index];
        fall(now, body);
        let journey = kind.fly(now, &all.fixtures, trails, body, Some(life));
        if let Some(surface) = journey.ended_on {
            *life = 0;
            damage::strike(now, all, surface, 0, Owner::default());
        }
    }
}

/// Whoever breaks it scores.
pub(crate) fn harm(
    now: &mut Now,
    pilots: &mut Pilots,
    asteroid: &mut Asteroid,
    damage: Fuel,
    by: Option<PilotId>,
) {
    let (rules, was_whole) = (now.rules, asteroid.life > 0);
    let ticks = (40.0 * in_units(damage) / asteroid.weight() as f32) as i32;
    asteroid.life = asteroid.life.saturating_sub(rules.pace.steps_in(ticks));
    if let Some(seat) = pilots.find(by).filter(|_| was_whole && asteroid.life <= 0)
        && pilots[seat].score <= rules.asteroid_max_score
    {
        let deed = (Reason::Asteroid, asteroid.body.cell());
        score::award_at(now, pilots, seat, rules.asteroid_points, deed);
    }
}

pub(crate) fn collide(
    now: &mut Now,
    pilots: &mut Pilots,
    all: &mut Objects,
    scratch: &mut Scratch,
) {
    if all.asteroids.is_empty() {
        return;
    }
    let trails = all.asteroids.iter().map(|asteroid| &asteroid.body.trail);
    (scratch.asteroids).survey(trails.enumerate(), &scratch.trails);
    for index in 0..all.asteroids.len() {
        batter_ship(now, pilots, &mut all.asteroids[index], scratch);
        let it = &all.asteroids[index];
        if let Some(other) = scratch.asteroid_met(&all.asteroids, &it.body, it.reach(), index + 1)
            && let Ok([a, b]) = all.asteroids.get_disjoint_mut([index, other])
            && let blows = [impact(&b.body), impact(&a.body)]
            && a.life > 0
            && rebound(now, &mut a.body, &mut b.body, 1.0)
        {
            harm(now, pilots, a, blows[0], None);
            harm(now, pilots, b, blows[1], None);
        }
    }
    sweep_up(now, pilots, all, scratch);
}

/// Bounces two bodies that have met off each other, with the share of their closing speed that is
/// `kept`, and tells whether that was a blow. It is none if they were parting all through the step.
pub(crate) fn rebound(now: &Now, a: &mut Body, b: &mut Body, kept: f32) -> bool {
    let (gap, closing) = (a.offset_to(b, now.extent()), a.velocity - b.velocity);
    // Two that are already past each other go on, or they would meet again on the way back.
    if closing.dot(gap) > 0.0 {
        let common = (a.velocity * a.mass + b.velocity * b.mass) / (a.mass + b.mass);
        for body in [a, b] {
            body.velocity = (1.0 + kept) * common - kept * body.velocity;
        }
    }
    closing.dot(gap + closing * now.rules.pace.share()) > 0.0
}

fn batter_ship(now: &mut Now, pilots: &mut Pilots, asteroid: &mut Asteroid, scratch: &Scratch) {
    let reach = HIT_RADIUS + asteroid.reach();
    let Some(seat) = scratch.ship_met(pilots, &asteroid.body, reach, |_| asteroid.life > 0) else {
        return;
    };
    let (ship, blow) = (&mut pilots[seat].ship, impact(&asteroid.body));
    if rebound(now, &mut ship.craft.body, &mut asteroid.body, 1.0)
        && Bump::begins(now, [&mut ship.bump])
    {
        ship.suffer(blow);
        let may_kill = now.rules.asteroid_collision_may_kill;
        let is_fatal = may_kill && (ship.fuel == 0 || !ship.withstands_hit());
        harm(now, pilots, asteroid, SHIP_DAMAGE, Some(pilots[seat].id));
        if is_fatal {
            kills::kill(now, pilots, seat, Cause::Asteroid);
        }
    }
}

/// Asteroids swallow weapons, sparks and debris, and knock balls aside.
fn sweep_up(now: &mut Now, pilots: &mut Pilots, objects: &mut Objects, scratch: &Scratch) {
    let asteroids = &mut objects.asteroids;
    let mut swallow = |body: &Body, reach: f32, life: &mut i32, damage: Fuel, by: Owner| {
        if *life > 0
            && let Some(index) = scratch.asteroid_met(asteroids, body, reach, 0)
        {
            asteroids[index].body.absorb(body);
            harm(now, pilots, &mut asteroids[index], damage, by.pilot);
            *life = 0;
        }
    };
    for it in &mut objects.shots {
        swallow(&it.body, it.reach(), &mut it.life, SHOT_DAMAGE, it.owner);
    }
    for it in &mut objects.warheads {
        let damage = if it.is_mine() { 0 } else { it.damage() };
        swallow(&it.body, it.radius(), &mut it.life, damage, it.owner);
    }
    objects.sparks.spend(|it| {
        if it.owner != Owner::default() {
            let damage = if it.is_gas() { 0 } else { impact(&it.body) };
            swallow(&it.body, it.reach.into(), &mut it.life, damage, it.owner);
        }
    });
    for ball in &mut objects.balls {
        if let Some(met) = scratch.asteroid_met(asteroids, &ball.body, Ball::RADIUS, 0)
            && Bump::begins(now, [&mut ball.bump])
        {
            let asteroid = &mut asteroids[met];
            let reach = asteroid.reach() + Ball::RADIUS;
            asteroid.body.repel(&mut ball.body, reach, now.extent());
            ball.destroyed |= now.rules.treasure_collision_destroys;
            harm(now, pilots, asteroid, BALL_DAMAGE, ball.owner);
        }
    }
}

pub(crate) fn age(now: &mut Now, objects: &mut Objects) {
    let spent = |asteroid: &mut Asteroid| {
        asteroid.life = asteroid.life.saturating_sub(1);
        asteroid.life <= 0
    };
    let broken: Vec<_> = objects.asteroids.extract_if(.., spent).collect();
    broken.into_iter().for_each(|it| crumble(now, objects, it));
}

fn crumble(now: &mut Now, objects: &mut Objects, mut asteroid: Asteroid) {
    let (body, rules) = (asteroid.body, now.rules);
    let (dust, wreck) = match asteroid.size {
        1 => (body.mass / 2.0, body.mass / 2.0),
        _ => (body.mass / 9.0, body.mass / 18.0),
    };
    sparks::scatter(now, objects, Burst::dust(&body, wreck));
    let masses = dust / 20.0..dust / 3.0;
    sparks::scatter_wreckage(now, objects, Burst::dust(&body, wreck), masses, wreck);

    asteroid.size -= 1;
    if asteroid.size > 0 {
        let (course, veer) = (Heading::towards(body.velocity), now.random.int(4..=8));
        let speed = body.velocity.length() * 8.0 / 9.0 / Heading::new(veer).unit().x;
        for side in [1, -1] {
            let aside = (course + 32 * side).unit() * asteroid.reach();
            let spot = clicks::beside(now.extent(), body.position, aside);
            if let Some(spot) = spot.filter(|&spot| now.stage.is_open(spot, asteroid.reach())) {
                let velocity = (course + side * veer).unit() * speed;
                add(now, objects, spot, velocity, asteroid.size);
            }
        }
    }

    let most = rules.asteroid_max_items.min(u8::MAX.into());
    if most > 0 && now.random.chance(rules.asteroid_item_prob) {
        for _ in 0..now.random.int(1..=most) {
            if let Some(item) = rules.supplies.weighted(now.random.fraction()) {
                let count = packs::size(now, item);
                let velocity = body.velocity + now.random.vector(10.0);
                packs::spill(now, objects, (item, count), body.position, velocity);
            }
        }
    }
}
