//! The keys that set modifiers, and what the rules let through.

use xpilot_formats::options::Rules;
use xpilot_pilot::{Key, LaserMode, Modifiers, Nuclear};

use crate::pilot::Pilot;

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

impl Pilot {
    /// Does nothing for a key that has no bearing on modifiers.
    pub(crate) fn press_modifier_key(&mut self, key: Key, rules: &Rules) {
        let now = &mut self.modifiers;
        let cycle = |level: &mut u8| *level = (*level + 1) % (Modifiers::MOST + 1);
        match key {
            Key::ToggleNuclear => {
                now.nuclear = match now.nuclear {
                    Nuclear::Off => Nuclear::On,
                    Nuclear::On => Nuclear::Full,
                    Nuclear::Full => Nuclear::Off,
                }
            }
            Key::ToggleLaser => {
                now.laser = match now.laser {
                    LaserMode::Plain => LaserMode::Stun,
                    LaserMode::Stun => LaserMode::Blind,
                    LaserMode::Blind => LaserMode::Plain,
                }
            }
            Key::ToggleCluster => now.cluster ^= true,
            Key::ToggleImplosion => now.implosion ^= true,
            Key::ToggleVelocity => cycle(&mut now.velocity),
            Key::ToggleMini => cycle(&mut now.minis),
            Key::ToggleSpread => cycle(&mut now.spread),
            Key::TogglePower => cycle(&mut now.power),
            Key::ClearModifiers => *now = Modifiers::default(),
            Key::LoadModifiers1
            | Key::LoadModifiers2
            | Key::LoadModifiers3
            | Key::LoadModifiers4 => {
                let bank = &mut self.banks[key as usize - Key::LoadModifiers1 as usize];
                if self.keys.contains(Key::Reprogram) {
                    *bank = *now;
                } else {
                    *now = *bank;
                }
            }
            _ => return,
        }
        self.modifiers = allowed(self.modifiers, rules);
    }
}
