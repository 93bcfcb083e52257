//! What a missile, a mine or a cannon's shot bursts into.

use crate::objects::{Burst, MAX_SHOTS, Shot, ShotKind, Spray};
use crate::owner::Owner;
use crate::{Weapon, WeaponKind, World};
use xpilot_motion::Body;

/// A cluster fragment weighs this many shots.
const FRAGMENT_WEIGHT: f32 = 3.0;

impl World {
    /// `used` is how many items went into the weapon.
    pub(crate) fn blast(&mut self, piece: &Body, weapon: Weapon, used: i32, owner: Owner) {
        let (rules, modifiers) = (&self.arena.rules, weapon.modifiers);
        let is_mine = matches!(weapon.kind, WeaponKind::Mine | WeaponKind::Bomb);
        let cluster = modifiers.cluster && rules.shot_mass != 0.0;
        let mut intensity = match (cluster, is_mine) {
            (true, _) => {
                (0.9 * f64::from(piece.mass) / f64::from(rules.shot_mass.abs())).trunc() as f32
            }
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
                let slowness =
                    f32::from(1_u8 << modifiers.velocity) * if nuclear { 4.0 } else { 1.0 };
                (if nuclear { 1.0 } else { 4.0 }, slowness, 0.2 * slowness)
            }
        };
        let spray = Spray::all_round(
            (0.2 * intensity * share) as i32..(0.3 * intensity * share) as i32,
            20.0 / slowness..(intensity / 4.0).trunc() / slowness,
            (8.0 * lasting).trunc()..((intensity / 2.0).trunc() * lasting).trunc(),
        );
        let pull = if modifiers.implosion { -1.0 } else { 1.0 };
        let source = Body::new(
            piece.start_of_move(&self.trails, self.arena.extent()),
            piece.velocity,
            pull,
        );
        if cluster {
            self.scatter_fragments(source, spray, weapon, owner);
        } else {
            self.scatter(Burst::blast(source, spray, owner, is_mine));
        }
    }

    fn scatter_fragments(&mut self, source: Body, spray: Spray, weapon: Weapon, owner: Owner) {
        let rules = &self.arena.rules;
        let spray = spray.limited(&self.arena);
        for _ in 0..spray
            .count(&mut self.random)
            .min(MAX_SHOTS.saturating_sub(self.shots.len()))
        {
            let (thrown, life) = spray.draw(&mut self.random, &self.arena);
            let mut mass = source.mass * FRAGMENT_WEIGHT * rules.shot_mass;
            // However fast it is thrown, it then hits as hard as three shots.
            let excess = thrown.length_squared() / (rules.shot_speed * rules.shot_speed);
            if rules.shot_hit_fuel_drain_uses_kinetic_energy && excess.is_normal() {
                mass /= excess.max(1e-3);
            }
            let body = Body::new(source.position, source.velocity + thrown, mass);
            self.shots.push(Shot::new(
                ShotKind::Fragment(weapon.modifiers),
                body,
                life,
                0,
                owner,
                self.arena.pace,
            ));
        }
    }
}
