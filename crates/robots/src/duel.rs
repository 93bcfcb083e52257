//! Fighting one ship.

use std::ops::Range;

use serde::{Deserialize, Serialize};
use xpilot_pilot::view::Ship;
use xpilot_pilot::{Item, Key, PilotId};

use crate::aim::{Aim, SHIP_RADIUS};
use crate::character::Talent;
use crate::driver::Driver;
use crate::senses::Senses;
use crate::ship::Manoeuvre;

/// Pixels that one laser reaches, and the fuel that is worth spending on it.
const LASER_RANGE: f32 = 370.0;
const LASER_FUEL: f32 = 150.0;

/// Ticks spent fighting, less those spent otherwise. Two pilots who dodge or shield every shot would
/// fight for ever, so a keen one closes in until shots cannot be dodged and drain the foe's fuel.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Impatience(u32);

impl Impatience {
    /// The ticks after which it starts to close in, and is as close as it gets.
    const CLOSING: Range<f32> = 140.0..340.0;
    /// It outlasts a foe's trip to a fuel station.
    const MOST: u32 = 600;
    /// In pixels.
    const POINT_BLANK: f32 = 50.0;

    pub(crate) fn after(self, ticks: u32, is_fighting: bool) -> Self {
        Self(match is_fighting {
            true => self.0.saturating_add(ticks).min(Self::MOST),
            false => self.0.saturating_sub(ticks),
        })
    }

    /// The distance to fight at.
    fn stand_off(self, talent: &Talent) -> f32 {
        if !talent.is_keen {
            return talent.stand_off;
        }
        let Range { start, end } = Self::CLOSING;
        let share = ((self.0 as f32 - start) / (end - start)).clamp(0.0, 1.0);
        talent.stand_off + (Self::POINT_BLANK - talent.stand_off) * share
    }
}

/// A foe that can be got at.
pub(crate) struct Duel<'a> {
    pub(crate) foe: &'a Ship,
    pub(crate) distance: f32,
    /// `None` where there are no guns, and the ship is the weapon.
    pub(crate) aim: Option<Aim>,
    impatience: Impatience,
}

impl<'a> Duel<'a> {
    /// The most inviting foe: near, unshielded, a thief or the `quarry`.
    pub(crate) fn choose(
        quarry: Option<PilotId>,
        impatience: Impatience,
        senses: &Senses<'a>,
    ) -> Option<Self> {
        let duels = senses
            .foes()
            .filter(|foe| !foe.devices.phasing)
            .filter_map(|foe| {
                let way = senses.way_to(foe.position);
                let aim = if senses.is_armed() {
                    Some(Aim::at_ship(foe, senses)?)
                } else if senses.can_ram()
                    && senses.obstacles.is_clear(senses.ship.position, way, 10.0)
                {
                    None
                } else {
                    return None;
                };
                Some(Self {
                    foe,
                    distance: way.length(),
                    aim,
                    impatience,
                })
            });
        duels.min_by_key(|duel| {
            let foe = duel.foe;
            let wanted = quarry == Some(foe.pilot) || senses.is_towing(foe.pilot);
            duel.distance as i32 + 300 * i32::from(foe.devices.shield) - 500 * i32::from(wanted)
        })
    }

    pub(crate) fn is_ramming(&self) -> bool {
        self.aim.is_none()
    }

    fn laser(&self, senses: &Senses) -> Option<Aim> {
        let usable =
            senses.has(Item::Laser) && senses.fuel() > LASER_FUEL && self.distance < LASER_RANGE;
        (usable && senses.rules.allow_player_killing)
            .then(|| Aim::laser(self.foe.position, self.foe.velocity, senses))
    }

    /// Fires whatever bears, without turning for it.
    pub(crate) fn shoot(&self, driver: &mut Driver, senses: &Senses) {
        let (ship, mood) = (&senses.ship, driver.mood);
        let devices = self.foe.devices;
        if devices.emergency_shield || (devices.shield && !mood.spiteful) {
            return;
        }
        if self.aim.is_some_and(|aim| {
            aim.skewed(mood.wobble)
                .is_on(ship, SHIP_RADIUS + 0.08 * self.distance)
        }) {
            driver.fire(senses);
        }
        if self
            .laser(senses)
            .is_some_and(|aim| aim.skewed(mood.wobble).is_on(ship, SHIP_RADIUS))
        {
            driver.keys.insist(Key::FireLaser, false);
        }
    }

    /// Keeps its distance and its nose on the foe, or runs it down.
    pub(crate) fn manoeuvre(&self, driver: &mut Driver, senses: &Senses) -> Manoeuvre {
        let (foe, talent, mood) = (self.foe, senses.talent, driver.mood);
        let towards = senses.way_to(foe.position).normalize_or_zero();
        let Some(aim) = self.laser(senses).filter(|_| mood.cunning).or(self.aim) else {
            let closing = senses.ship.velocity.distance(foe.velocity);
            if self.distance < 40.0 + 3.0 * closing {
                driver.keys.insist(Key::Shield, senses.devices.shield);
            }
            return senses.ship.make_good(
                foe.velocity * talent.lead + towards * 0.7 * talent.cruise,
                senses.chart,
            );
        };
        let stand_off = self.impatience.stand_off(talent);
        let closing = ((self.distance - stand_off) / 20.0).clamp(-6.0, 9.0);
        let wanted = 0.6 * foe.velocity + towards * closing + towards.perp() * 5.0 * mood.circling;
        Driver::aim_while_moving(
            &aim.skewed(mood.wobble),
            wanted.clamp_length_max(talent.cruise),
            7.0,
            senses,
        )
    }
}
