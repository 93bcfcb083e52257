//! Filling a view.

use xpilot_pilot::View;

use super::viewpoint::Viewpoint;
use super::{instruments, things};

pub(crate) fn show(from: &Viewpoint, view: &mut View) {
    view.clear();
    (view.tick, view.step) = (from.tick, from.step);
    (view.centre, view.velocity) = (from.centre, from.eyes.body().velocity);
    (view.size, view.has_velocities) = (from.viewport.size, true);
    view.blinded = from.eyes.ship.blinded as u8;
    instruments::show_hud(from, &mut view.hud);
    if view.blinded == 0 {
        things::show_fixtures(from, view);
        things::show_ships(from, view);
        if from.rules.edition.shows_appearing {
            things::show_appearing(from, view);
        }
        things::show_objects(from, view);
        instruments::show_radar(from, &mut view.radar);
    }
}
