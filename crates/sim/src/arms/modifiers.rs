//! The keys that set modifiers, and what the rules let through.

use xpilot_formats::options::Rules;
use xpilot_pilot::{Key, LaserMode, Modifiers, Nuclear};

use crate::random::Random;
use crate::state::Pilot;

/// `modifiers`, less what the rules forbid.
pub(crate) fn allowed(modifiers: Modifiers, rules: &Rules) -> Modifiers {
    let level = |level: u8| {
        if rules.allow_modifiers {
            level.min(Modifiers::MOST)
        } else {
            0
        }
    };
    Modifiers {
        nuclear: if rules.allow_nukes && rules.nuke_min_smarts > 0 {
            modifiers.nuclear
        } else {
            Nuclear::Off
        },
        cluster: modifiers.cluster && rules.allow_clusters,
        implosion: modifiers.implosion && rules.allow_modifiers,
        velocity: level(modifiers.velocity),
        minis: level(modifiers.minis),
        spread: level(modifiers.spread),
        power: level(modifiers.power),
        laser: if rules.allow_laser_modifiers {
            modifiers.laser
        } else {
            LaserMode::Plain
        },
    }
}

/// With these chances of a cluster and of an implosion, and any velocity and power.
pub(crate) fn random(random: &mut Random, cluster: f32, implosion: f32) -> Modifiers {
    Modifiers {
        cluster: random.chance(cluster),
        implosion: random.chance(implosion),
        velocity: random.below(4) as u8,
        power: random.below(4) as u8,
        ..Modifiers::default()
    }
}

/// Does nothing for a key that has no bearing on modifiers.
#[expect(clippy::wildcard_enum_match_arm, reason = "keys.rs has the other keys")]
pub(crate) fn press(pilot: &mut Pilot, key: Key, rules: &Rules) {
    let current = &mut pilot.modifiers;
    let cycle = |level: &mut u8| *level = (*level + 1) % (Modifiers::MOST + 1);
    match key {
        Key::ToggleNuclear => {
            current.nuclear = match current.nuclear {
                Nuclear::Off => Nuclear::On,
                Nuclear::On => Nuclear::Full,
                Nuclear::Full => Nuclear::Off,
            }
        }
        Key::ToggleLaser => {
            current.laser = match current.laser {
                LaserMode::Plain => LaserMode::Stun,
                LaserMode::Stun => LaserMode::Blind,
                LaserMode::Blind => LaserMode::Plain,
            }
        }
        Key::ToggleCluster => current.cluster ^= true,
        Key::ToggleImplosion => current.implosion ^= true,
        Key::ToggleVelocity => cycle(&mut current.velocity),
        Key::ToggleMini => cycle(&mut current.minis),
        Key::ToggleSpread => cycle(&mut current.spread),
        Key::TogglePower => cycle(&mut current.power),
        Key::ClearModifiers => *current = Modifiers::default(),
        Key::LoadModifiers1 | Key::LoadModifiers2 | Key::LoadModifiers3 | Key::LoadModifiers4 => {
            let bank = &mut pilot.banks[key as usize - Key::LoadModifiers1 as usize];
            if pilot.keys.contains(Key::Reprogram) {
                *bank = *current;
            } else {
                *current = *bank;
            }
        }
        _ => return,
    }
    pilot.modifiers = allowed(pilot.modifiers, rules);
}
