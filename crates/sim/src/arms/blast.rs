//! What a missile, a mine or a cannon's shot bursts into, and how any shot comes to be.

use xpilot_motion::{Body, Trails};

use crate::event::{Weapon, WeaponKind};
use crate::now::Now;
use crate::objects::burst::{Burst, Spray};
use crate::objects::sparks;
use crate::state::{Objects, Owner, Shot, ShotKind};

/// A cluster fragment weighs this many shots.
const FRAGMENT_WEIGHT: f32 = 3.0;

/// `life` is in ticks.
pub(crate) fn add_shot<'a>(
    now: &Now,
    objects: &'a mut Objects,
    (kind, owner): (ShotKind, Owner),
    body: Body,
    life: i32,
) -> &'a mut Shot {
    objects.shots.push_mut(Shot {
        id: objects.last_id.advance(),
        body,
        kind,
        life: now.rules.pace.steps_in(life),
        fuse: 0,
        owner,
        ends_on: None,
    })
}

/// `used` is how many items went into the weapon.
pub(super) fn burst(
    now: &mut Now,
    objects: &mut Objects,
    trails: &Trails,
    piece: &Body,
    (weapon, used, owner): (Weapon, i32, Owner),
) {
    let (rules, modifiers) = (now.rules, weapon.modifiers);
    let is_mine = matches!(weapon.kind, WeaponKind::Mine | WeaponKind::Bomb);
    let cluster = modifiers.cluster && rules.shot_mass != 0.0;
    let shots = || 0.9 * f64::from(piece.mass) / f64::from(rules.shot_mass.abs());
    let mut intensity = match (cluster, is_mine) {
        (true, _) => shots().trunc() as f32,
        (false, true) => 512.0,
        (false, false) => 32.0,
    };
    if modifiers.is_nuclear() {
        intensity *= used as f32 * if is_mine { 3.0 } else { 4.0 };
        if cluster && rules.nuke_cluster_damage > 0.0 {
            intensity /= rules.nuke_cluster_damage;
        }
    }
    if !is_mine {
        intensity /= 1.0 + f32::from(modifiers.power);
    }
    let intensity = intensity.trunc();

    let (share, slowness, lasting) = match (cluster, modifiers.is_nuclear()) {
        (false, _) => (1.0 / modifiers.pieces() as f32, 1.0, 1.0),
        (true, nuclear) => {
            let slowness = f32::from(1_u8 << modifiers.velocity) * if nuclear { 4.0 } else { 1.0 };
            (if nuclear { 1.0 } else { 4.0 }, slowness, 0.2 * slowness)
        }
    };
    let spray = Spray::all_round(
        (0.2 * intensity * share) as i32..(0.3 * intensity * share) as i32,
        20.0 / slowness..(intensity / 4.0).trunc() / slowness,
        (8.0 * lasting).trunc()..((intensity / 2.0).trunc() * lasting).trunc(),
    );
    let pull = if modifiers.implosion { -1.0 } else { 1.0 };
    let from = piece.start_of_move(trails, now.extent());
    if !cluster {
        let source = Body::new(from, piece.velocity, pull);
        return sparks::scatter(now, objects, Burst::blast(source, spray, owner, is_mine));
    }

    let (spray, kind) = (spray.limited(now), ShotKind::Fragment(modifiers));
    let room = Shot::MOST.saturating_sub(objects.shots.len()) * usize::from(rules.use_debris);
    for _ in 0..spray.count(now.random).min(room) {
        let (thrown, life) = spray.draw(now.random, now.stage.diagonal);
        let mut mass = pull * FRAGMENT_WEIGHT * rules.shot_mass;
        // However fast it is thrown, it then hits as hard as three shots.
        let excess = thrown.length_squared() / (rules.shot_speed * rules.shot_speed);
        if rules.shot_hit_fuel_drain_uses_kinetic_energy && excess.is_normal() {
            mass /= excess.max(1e-3);
        }
        let body = Body::new(from, piece.velocity + thrown, mass);
        add_shot(now, objects, (kind, owner), body, life);
    }
}
