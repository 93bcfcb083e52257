//! Under `survivalScore`, staying alive with no shield is worth more with every second.

use super::score;
use crate::event::Event;
use crate::now::Now;
use crate::state::{Pilot, Pilots};

/// A shorter time is no news.
const NOTABLE_SECONDS: i32 = 10;

/// The share of its pilot's score that a ship loses to a cannon.
pub(super) const CANNON_S_SHARE: f32 = 0.02;

/// Once a tick.
#[inline]
pub(crate) fn reward(now: &Now, pilots: &mut Pilots) {
    if now.rules.survival_score == 0.0 || pilots.are_held() {
        return;
    }
    let second = now.rules.ticks_per_second();
    for seat in pilots.seats() {
        let pilot = &mut pilots[seat];
        if pilot.is_flying() && !pilot.is_tank() && !pilot.ship.shield {
            let seconds = pilot.ship.bare_ticks as f32 / second;
            pilot.ship.bare_ticks += 1;
            score::add(
                now,
                pilots,
                seat,
                now.rules.survival_score * seconds / second,
            );
        }
    }
}

/// For a ship that has just died.
pub(super) fn report(now: &mut Now, pilot: &Pilot) {
    let (pilot, ticks) = (pilot.id, pilot.ship.bare_ticks);
    if ticks > now.rules.ticks(NOTABLE_SECONDS) as u32 {
        now.events.push(Event::Survived { pilot, ticks });
    }
}
