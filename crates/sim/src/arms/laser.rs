//! Laser pulses. They have no mass, feel no gravity and are tested along their whole length.

use std::cell::Cell;

use glam::{IVec2, Vec2};
use xpilot_motion::{Geometry, Surface, clicks};
use xpilot_pilot::{Heading, Item, LaserMode, Modifiers};

use super::ecm;
use crate::event::{Event, Weapon, WeaponKind};
use crate::fuel::{Fuel, UNIT};
use crate::now::Now;
use crate::objects::walls::WallRules;
use crate::objects::{asteroids, damage};
use crate::pilots::kills;
use crate::ruleset::Ruleset;
use crate::state::{Entities, Fixtures, HIT_RADIUS, Objects, Owner, Pilot, Pilots, Pulse, Seat};

const COST: Fuel = 10 * UNIT;
const DAMAGE: Fuel = 100 * UNIT;
const STUN_TICKS: i32 = 5;
/// In ticks. Each four lasers add one.
const LIFE: i32 = 4;
/// In pixels, for a single laser.
pub(crate) const RANGE: f32 = Pulse::SPEED * (LIFE as f32 + 0.5);

/// What a pulse meets first.
enum Struck {
    /// With its normal, unless the pulse starts inside.
    Surface(Surface, Option<IVec2>),
    Ship(Seat),
    Asteroid(usize),
}

/// How far along a ray it first comes within `radius` of a point that is `gap` from its start.
fn entry(direction: Vec2, gap: Vec2, radius: f32) -> Option<f32> {
    let (along, aside) = (direction.dot(gap), direction.perp_dot(gap));
    let half_chord = (radius * radius - aside * aside).sqrt();
    (half_chord > 0.0 && along + half_chord > 0.0).then(|| (along - half_chord).max(0.0))
}

/// For a ship whose laser key is held.
pub(crate) fn fire(now: &Now, pilot: &mut Pilot, objects: &mut Objects, fixtures: &Fixtures) {
    let (owner, ship) = (pilot.as_owner(), &mut pilot.ship);
    let (body, heading, lasers) = (ship.craft.body, ship.craft.heading, ship.items[Item::Laser]);
    let in_flight =
        (objects.pulses.iter()).filter(|it| it.life > 0 && it.owner.pilot == owner.pilot);
    let is_able = now.steps >= ship.laser_ready
        && !(ship.shield || ship.phasing.on || ship.fuel <= COST)
        && body.velocity.length() < Pulse::LENGTH;
    if !is_able || in_flight.count() >= lasers.into() {
        return;
    }
    let ahead = heading.rotate(ship.shape.main_gun()) + body.velocity * now.rules.pace.share();
    let (to_muzzle, exit) = (clicks::from_pixels(ahead), Cell::default());
    // That may be in a wall, or past a thin one. The pulse then starts on this side.
    let walls = WallRules::laser(owner).walls(now, fixtures, &exit);
    let blocked = walls.between(body.position, body.position + to_muzzle);
    let tail = body.position + blocked.map_or(to_muzzle, |contact| contact.when.of(to_muzzle));
    if let Some(pulse) = add(now, objects, tail, heading, owner) {
        (pulse.mode, pulse.life) = (pilot.modifiers.laser, LIFE + i32::from(lasers) / 4);
        ship.burn(COST);
        ship.laser_ready = now.step_after(1);
    }
}

/// A plain pulse of a single laser, if the world has room for it.
pub(crate) fn add<'a>(
    now: &Now,
    objects: &'a mut Objects,
    tail: IVec2,
    heading: Heading,
    owner: Owner,
) -> Option<&'a mut Pulse> {
    (objects.pulses.len() < Pulse::MOST).then(|| {
        objects.pulses.push_mut(Pulse {
            id: objects.last_id.advance(),
            tail: clicks::confine(now.extent(), tail),
            heading,
            length: Pulse::LENGTH,
            life: LIFE,
            owner,
            mode: LaserMode::Plain,
            lit: false,
            reflected: false,
            step: now.step.index(),
        })
    })
}

pub(crate) fn fly(now: &mut Now, all: &mut Entities) {
    let due = now.step.index();
    (all.objects.pulses).retain(|pulse| pulse.life > 0 || pulse.step != due);
    for index in 0..all.objects.pulses.len() {
        let mut pulse = all.objects.pulses[index];
        if pulse.step != due {
            continue;
        }
        if pulse.lit {
            pulse.tail = clicks::confine(now.extent(), ahead(&pulse, Pulse::SPEED));
        }
        (pulse.lit, pulse.life) = (true, pulse.life - 1);
        if let Some((distance, struck)) = first_struck(now, all, &pulse) {
            pulse.length = distance.min(Pulse::LENGTH);
            match struck {
                Struck::Surface(Surface::Wall, Some(normal)) if now.rules.pulses_wall_bounce => {
                    bounce(now, &mut all.objects, &pulse, distance, normal)
                }
                Struck::Surface(surface, _) => {
                    damage::strike(now, all, surface, DAMAGE, pulse.owner)
                }
                Struck::Ship(seat) => meet(now, &mut all.pilots, &mut all.objects, &pulse, seat),
                Struck::Asteroid(index) => {
                    let asteroid = &mut all.objects.asteroids[index];
                    asteroids::harm(now, &mut all.pilots, asteroid, DAMAGE, pulse.owner.pilot)
                }
            }
            pulse.life = 0;
        }
        all.objects.pulses[index] = pulse;
    }
}

/// It goes on from just short of a wall that is `distance` pixels along it, with the life that it has left.
fn bounce(now: &Now, objects: &mut Objects, pulse: &Pulse, distance: f32, normal: IVec2) {
    let tail = ahead(pulse, (distance - 1.0).max(0.0)) + normal.signum();
    let course = pulse.heading.unit();
    let heading = Heading::nearest(course - 2.0 * course.project_onto(normal.as_vec2()));
    if pulse.life > 0
        && let Some(reflection) = add(now, objects, tail, heading, pulse.owner)
    {
        (reflection.life, reflection.mode, reflection.reflected) = (pulse.life, pulse.mode, true);
    }
}

/// In clicks, the point so many pixels along it.
fn ahead(pulse: &Pulse, pixels: f32) -> IVec2 {
    pulse.tail + clicks::from_pixels(pulse.heading.unit() * pixels)
}

fn first_struck(now: &Now, all: &Entities, pulse: &Pulse) -> Option<(f32, Struck)> {
    let (pilots, direction, exit) = (&all.pilots, pulse.heading.unit(), Cell::default());
    let walls = WallRules::laser(pulse.owner).walls(now, &all.fixtures, &exit);
    // Walls are tested up to where the next tick starts, so that none falls in the gap.
    let wall = match walls.embedded(pulse.tail) {
        Some(surface) => Some((0.0, Struck::Surface(surface, None))),
        None => (walls.between(pulse.tail, ahead(pulse, Pulse::SPEED))).map(|it| {
            (
                it.when.as_f32() * Pulse::SPEED,
                Struck::Surface(it.surface, Some(it.normal)),
            )
        }),
    };
    let gap = |centre: Vec2| now.extent().offset(clicks::pixel(pulse.tail), centre);
    let reaches = |gap, radius| entry(direction, gap, radius).filter(|&it| it < Pulse::LENGTH);
    let ships = pilots.iter().enumerate().filter_map(|(seat, pilot)| {
        let gap = gap(pilot.body().pixel());
        let distance = reaches(gap, HIT_RADIUS)?;
        // One that a mirror has just sent back starts on that ship.
        let leaving = pulse.reflected && direction.dot(gap) <= 0.0;
        (pilots.can_be_hit(seat) && !leaving && !spares(now.rules, pilots, pilot, pulse))
            .then_some((distance, Struck::Ship(seat)))
    });
    let asteroids = (all.objects.asteroids.iter().enumerate()).filter_map(|(index, asteroid)| {
        let distance = reaches(gap(asteroid.body.pixel()), asteroid.reach())?;
        Some((distance, Struck::Asteroid(index)))
    });
    (wall.into_iter().chain(ships).chain(asteroids)).min_by(|a, b| a.0.total_cmp(&b.0))
}

pub(crate) fn spares(rules: &Ruleset, pilots: &Pilots, pilot: &Pilot, pulse: &Pulse) -> bool {
    (pulse.owner.pilot == Some(pilot.id) && !pulse.reflected)
        || pilots.spares(rules, pilot, pulse.owner)
}

fn meet(now: &mut Now, pilots: &mut Pilots, objects: &mut Objects, pulse: &Pulse, seat: Seat) {
    let ship = &mut pilots[seat].ship;
    ship.exposed += 1;
    let mirrors = ship.items[Item::Mirror];
    if mirrors > 0 && !now.random.chance(0.5 / f32::from(mirrors)) {
        let tail = clicks::confine(now.extent(), ahead(pulse, pulse.length));
        let gap = (now.extent()).offset(clicks::pixel(tail), ship.craft.body.pixel());
        let inwards = Heading::towards(gap);
        let heading =
            inwards + (i32::from(inwards.steps()) - 64 - i32::from(pulse.heading.steps()));
        if let Some(reflection) = add(now, objects, tail, heading, pulse.owner) {
            reflection.life = pulse.life + i32::from(mirrors);
            (reflection.mode, reflection.reflected) = (pulse.mode, true);
        }
    } else if !ship.is_invulnerable() && now.rules.allow_player_killing {
        scorch(now, pilots, pulse, seat);
    }
}

fn scorch(now: &mut Now, pilots: &mut Pilots, pulse: &Pulse, seat: Seat) {
    let (pilot, by, rules) = (pilots[seat].id, pulse.owner.pilot, now.rules);
    let stuns = rules.laser_is_stun_gun && !rules.allow_laser_modifiers;
    match if stuns { LaserMode::Stun } else { pulse.mode } {
        LaserMode::Stun => {
            if pilots[seat].ship.stun(STUN_TICKS) {
                now.events.push(Event::Stunned { pilot, by });
            }
        }
        LaserMode::Blind => {
            let ticks = rules.timer(1) + 6;
            pilots[seat].ship.exposed += ticks;
            ecm::blind(now, &mut pilots[seat], ticks, pulse.owner);
        }
        LaserMode::Plain => {
            let (kind, modifiers) = (WeaponKind::Laser, Modifiers::default());
            let blow = (Weapon { kind, modifiers }, pulse.owner, DAMAGE);
            kills::hit(now, pilots, seat, blow, false);
        }
    }
}
