//! Launching torpedoes, heat seekers and smart missiles.

use glam::Vec2;
use xpilot_formats::options::Rules;
use xpilot_motion::Body;
use xpilot_pilot::{Heading, Item};

use super::launch::{Launch, send_off};
use super::{guidance, gun};
use crate::event::WeaponKind;
use crate::now::Now;
use crate::pilots::lock;
use crate::state::{Guidance, Objects, Pilot, Pilots, Seat};

pub(crate) const MASS: f32 = 5.0;
/// Units of fuel for each missile used.
const COST: f32 = 30.0;
const TORPEDO_KICK: f32 = 20.0;
const TORPEDO_KICK_TICKS: u8 = 6;
/// A rack this many pixels off the centre line turns its missile by one unit of spread.
const RACK_SPAN: f32 = 24.0;

/// The key for a kind that the rules forbid fires a torpedo instead.
pub(crate) fn permitted(rules: &Rules, kind: WeaponKind) -> Option<WeaponKind> {
    let is_permitted = (kind == WeaponKind::SmartMissile && rules.allow_smart_missiles)
        || (kind == WeaponKind::HeatSeeker && rules.allow_heat_seekers);
    let torpedo = rules.allow_torpedoes.then_some(WeaponKind::Torpedo);
    is_permitted.then_some(kind).or(torpedo)
}

pub(crate) fn fire(
    now: &mut Now,
    pilots: &mut Pilots,
    objects: &mut Objects,
    seat: Seat,
    kind: WeaponKind,
) {
    let target = lock::sensed(now.stage, now.rules, pilots, seat).map(|other| pilots[other].id);
    let pilot = &mut pilots[seat];
    if !(pilot.ship.shield || pilot.ship.phasing.on)
        && pilot.shots_in_flight < now.rules.max_player_shots
        && let Some(kind) = permitted(now.rules, kind)
        && (kind != WeaponKind::SmartMissile || target.is_some())
    {
        let mut launch = Launch::by(pilot, kind, *pilot.body());
        (launch.body.mass, launch.target) = (MASS, target);
        launch_own(now, pilot, objects, launch);
    }
}

/// Pays for a launch out of the ship's stock, and shares its pieces among the racks.
pub(super) fn launch_own(now: &mut Now, pilot: &mut Pilot, objects: &mut Objects, mut it: Launch) {
    if pilot.ship.items[Item::Missile] == 0 || !it.pay(now, pilot, Item::Missile, [0.0, COST]) {
        return;
    }
    let (racks, craft) = (pilot.ship.shape.missile_racks(), &mut pilot.ship.craft);
    let first = pilot.ship.next_rack;
    pilot.ship.next_rack = (first + 1) % racks.len();
    let racks_aim = it.weapon.kind == WeaponKind::Torpedo || now.rules.missile_rack_spread;
    let life = life(now, &it);

    let mut left = it.weapon.modifiers.pieces();
    for visited in 0..racks.len() {
        let rack = racks[(first + visited) % racks.len()];
        let share = (left / (racks.len() - visited) as i32).max(1).min(left);
        left -= share;
        let Some(from) = craft.fitting(rack, &now.rules.physics, now.extent()) else {
            continue;
        };
        let side = (rack.y * i32::from(racks_aim)) as f32 / RACK_SPAN;
        for piece in 0..share {
            let fan = (share - 1 - 2 * piece) as f32 / (3 * (share - 1)).max(1) as f32;
            it.body = Body::new(
                from,
                craft.launch_velocity(&now.rules.physics),
                it.body.mass,
            );
            let momentum = launch_piece(now, objects, &it, life, fan + side);
            craft.body.velocity -= momentum / craft.body.mass;
        }
    }
}

/// For a cannon or a stale pack, which have no racks.
pub(crate) fn launch_alone(now: &mut Now, objects: &mut Objects, launch: &Launch) {
    let life = life(now, launch);
    launch_piece(now, objects, launch, life, 0.0);
}

fn life(now: &mut Now, launch: &Launch) -> i32 {
    match (launch.life, now.rules.missile_life) {
        (Some(life), _) | (None, life @ 1..) => life,
        (None, _) => now.rules.timer(128) + now.random.int(0..=now.rules.timer(64) - 2),
    }
}

/// Sends off one piece, `spread` to the left of the heading, and gives its momentum.
fn launch_piece(now: &Now, objects: &mut Objects, launch: &Launch, life: i32, spread: f32) -> Vec2 {
    let (kind, modifiers) = (launch.weapon.kind, launch.weapon.modifiers);
    let tightness = f32::from(modifiers.spread * u8::from(modifiers.minis > 0)) + 1.0;
    let guidance = if kind == WeaponKind::SmartMissile {
        let (target, confusion) = (launch.target, None);
        Guidance::Smart { target, confusion }
    } else if kind == WeaponKind::HeatSeeker {
        let (target, staleness) = (None, 0);
        Guidance::Heat { target, staleness }
    } else {
        let burn = now.rules.timer(2) + 1;
        Guidance::Torpedo { burn }
    };
    let speed = now.rules.shot_speed * guidance::haste(launch.weapon);
    let mut missile = launch.piece(life, guidance);
    missile.fuse = gun::fuse(speed);
    if kind == WeaponKind::Torpedo {
        let aside: Heading = launch.heading + (32.0 * spread) as i32;
        missile.kick.velocity = aside.unit() * TORPEDO_KICK / tightness;
        missile.kick.ticks = TORPEDO_KICK_TICKS;
        missile.fuse = missile.fuse.saturating_add(8);
    } else {
        missile.heading = launch.heading + (16.0 * spread / tightness) as i32;
    }
    let thrown = missile.heading.unit() * speed;
    missile.body.velocity += thrown;
    send_off(now, objects, missile);
    thrown * missile.body.mass
}
