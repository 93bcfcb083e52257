//! The plain gun, with its wide-angle and rear shots, and the life of every shot.

use glam::Vec2;
use xpilot_motion::Trails;
use xpilot_pilot::{Key, Modifiers};

use super::blast;
use crate::event::{Weapon, WeaponKind};
use crate::fuel::Fuel;
use crate::now::Now;
use crate::objects::damage;
use crate::objects::walls::{WallRules, fall};
use crate::pilots::kills;
use crate::scratch::Scratch;
use crate::state::{
    Entities, Fixtures, HIT_RADIUS, Objects, Pilot, Pilots, Seat, Ship, Shot, ShotKind,
};

const SHOT_COST: Fuel = 51;

/// The ticks that something fired at this speed needs to cross its own ship.
pub(super) fn fuse(speed: f32) -> i32 {
    (2.0 * HIT_RADIUS / speed.abs() + 1.0) as i32
}

pub(crate) fn repeat_fire(now: &Now, pilots: &mut Pilots, objects: &mut Objects) {
    let fires_here = now.rules.edition.fires_after_the_keys;
    let repeats = now.rules.fire_repeat_rate > 0.0 || fires_here;
    for seat in pilots.seats() {
        let (pilot, ship) = (&pilots[seat], &pilots[seat].ship);
        // The key may be up again already.
        let is_tapped = fires_here
            && pilot.just_pressed.contains(Key::FireShot)
            && ship.stunned == 0
            && !ship.is_hovering();
        if ((ship.firing && repeats) || is_tapped) && pilot.is_flying() {
            fire(now, pilots, objects, seat);
        }
    }
}

pub(crate) fn fire(now: &Now, pilots: &mut Pilots, objects: &mut Objects, seat: Seat) {
    if now.steps < pilots[seat].ship.gun_ready || pilots.are_held() {
        return;
    }
    let (pilot, rules) = (&mut pilots[seat], now.rules);
    let (source, ship) = ((ShotKind::Gun, pilot.as_owner()), &mut pilot.ship);
    let ahead = if now.steps == ship.gun_ready {
        ship.gun_ahead
    } else {
        0.0
    };
    reload(now, ship, ahead);
    if ship.shield || ship.phasing.on {
        return;
    }
    // A shot must leave some fuel in the tanks.
    let allowed = ((ship.fuel - 1) / SHOT_COST).min(rules.max_player_shots - pilot.shots_in_flight);
    let room = Shot::MOST.saturating_sub(objects.shots.len());
    let (spread, physics) = (pilot.modifiers.spread, &rules.physics);
    let volley = (ship.craft).volley(&ship.shape, &ship.items, spread, physics, now.extent());
    for body in volley.take(room.min(allowed.max(0) as usize)) {
        let shot = blast::add_shot(now, objects, source, body, rules.shot_life);
        shot.fuse = rules.pace.steps_in(fuse(rules.shot_speed));
        ship.fuel -= SHOT_COST;
        pilot.shots_in_flight += 1;
        pilot.gunnery.shots = pilot.gunnery.shots.wrapping_add(1);
    }
}

/// Starts the wait for the next volley, and lengthens it by `ahead` steps.
pub(crate) fn reload(now: &Now, ship: &mut Ship, ahead: f32) {
    let (wait, ahead) = xpilot_motion::reload(now.rules.fire_repeat_rate, now.rules.pace, ahead);
    (ship.gun_ready, ship.gun_ahead) = (now.steps + u64::from(wait), ahead);
}

pub(crate) fn fly(now: &Now, shots: &mut [Shot], fixtures: &Fixtures, trails: &mut Trails) {
    for shot in shots {
        let (before, body, life) = (shot.life, &mut shot.body, &mut shot.life);
        if now.rules.shots_gravity {
            fall(now, body);
        }
        let kind = WallRules::weapon(now.rules.shots_wall_bounce, shot.owner);
        shot.ends_on = kind.fly(now, fixtures, trails, body, Some(life)).ended_on;
        // A bounce ages it, so one that comes straight back is live.
        shot.fuse = (shot.fuse - (before - shot.life).max(0)).max(0);
        // Its way up to the wall still counts for hits.
        shot.life = shot.life.max(1);
    }
}

pub(crate) fn collide(now: &mut Now, pilots: &mut Pilots, shots: &mut [Shot], scratch: &Scratch) {
    let rules = now.rules;
    for shot in shots.iter_mut().filter(|shot| shot.life > 0) {
        let can_hit = |pilot: &Pilot| {
            (shot.fuse == 0 || shot.owner.pilot != Some(pilot.id))
                && !pilots.spares(rules, pilot, shot.owner)
        };
        let reach = HIT_RADIUS + shot.reach();
        let Some(seat) = scratch.ship_met(pilots, &shot.body, reach, can_hit) else {
            continue;
        };
        let gunner = pilots.find(shot.owner.pilot).filter(|&it| it != seat);
        if let (Some(gunner), ShotKind::Gun) = (gunner, &shot.kind) {
            pilots[gunner].gunnery.hits = pilots[gunner].gunnery.hits.wrapping_add(1);
        }
        let body = pilots[seat].body_mut();
        let blow = (shot.weapon(), shot.owner, shot.damage(body.velocity, rules));
        body.absorb(&shot.body);
        shot.life = 0;
        if let ShotKind::Cannon { bursts } = &mut shot.kind {
            *bursts &= !rules.cannon_flak;
        }
        if rules.allow_player_killing && kills::hit(now, pilots, seat, blow, false) {
            pilots[seat].ship.exposed += 1;
        }
    }
}

/// One that has met nothing on its way strikes what it reached.
pub(crate) fn land(now: &mut Now, all: &mut Entities) {
    for index in 0..all.objects.shots.len() {
        let shot = &mut all.objects.shots[index];
        if let Some(surface) = shot.ends_on.filter(|_| shot.life > 0) {
            shot.life = 0;
            let (harm, owner) = (shot.damage(Vec2::ZERO, now.rules), shot.owner);
            damage::strike(now, all, surface, harm, owner);
        }
    }
}

pub(crate) fn age(now: &mut Now, pilots: &mut Pilots, objects: &mut Objects, trails: &Trails) {
    let mut shots = std::mem::take(&mut objects.shots);
    shots.retain_mut(|shot| {
        (shot.life, shot.fuse) = (shot.life - 1, (shot.fuse - 1).max(0));
        match shot.kind {
            _ if shot.life > 0 => return true,
            ShotKind::Gun => {
                if let Some(seat) = pilots.find(shot.owner.pilot) {
                    pilots[seat].shots_in_flight -= 1;
                }
            }
            ShotKind::Cannon { bursts: true } => {
                let (kind, mut modifiers) = (WeaponKind::Shot, Modifiers::default());
                modifiers.cluster = now.rules.cannon_flak;
                let charge = (Weapon { kind, modifiers }, 1, shot.owner);
                blast::burst(now, objects, trails, &shot.body, charge);
            }
            ShotKind::Cannon { bursts: false } | ShotKind::Fragment(_) => {}
        }
        false
    });
    // Flak has put its fragments in the empty list.
    let room = Shot::MOST.saturating_sub(shots.len());
    shots.extend(objects.shots.drain(..).take(room));
    objects.shots = shots;
}
