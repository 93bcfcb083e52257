//! What becomes of the ships that have been killed in a step.

use xpilot_motion::Trails;

use super::{cargo, leaving, life, pause};
use crate::now::Now;
use crate::objects::burst::Burst;
use crate::objects::sparks;
use crate::pilots::bases;
use crate::state::{Bench, Entities, Presence};

pub(crate) fn explode_the_killed(now: &mut Now, all: &mut Entities, trails: &Trails) {
    let (pilots, objects) = (&mut all.pilots, &mut all.objects);
    for seat in pilots.seats() {
        let (pilot, mass) = (&pilots[seat], pilots[seat].body().mass);
        if pilot.presence != Presence::Killed {
            continue;
        }
        sparks::scatter(now, objects, Burst::ship(pilot));
        let wreck = Burst::ship(pilot).at_speed(10.0..10.0 + (mass / 2.0).trunc());
        let masses = (mass / 8.0).max(0.33)..mass;
        sparks::scatter_wreckage(now, objects, wreck, masses, 2.0 * mass);
        if pilot.is_tank() {
            continue;
        }
        cargo::spill(now, pilots, objects, trails, seat);
        bases::switch_base(now, pilots, seat);

        let (pilot, balls) = (&mut pilots[seat], &mut objects.balls);
        life::send_home(now, pilot, balls);
        pilot.round_deaths = pilot.round_deaths.saturating_add(1);
        match (now.rules.limited_lives, pilot.lives) {
            (false, lives) => pilot.lives = lives.saturating_add(1),
            (true, 1..) => pilot.lives -= 1,
            (true, _) => life::bench(now, pilots, balls, seat, Bench::Dead),
        }
        pause::pause_if_idle(now, pilots, balls, seat);
    }
    leaving::dismiss_tanks(now, all, |tank| tank.presence == Presence::Killed);
}
