//! Filling a view.

use xpilot_pilot::View;
use xpilot_pilot::view::{ObjectKind, ShotKind};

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
    if from.hides_allies() {
        hide_allies(view);
    }
}

/// Shows everything in sight as a foe's.
fn hide_allies(view: &mut View) {
    view.ships.iter_mut().for_each(|it| it.friend = false);
    let spared = view
        .shots
        .iter_mut()
        .filter(|it| it.kind == ShotKind::Harmless);
    spared.for_each(|it| it.kind = ShotKind::Plain);
    for object in &mut view.objects {
        if let ObjectKind::Mine { harmless, .. } | ObjectKind::Laser { harmless, .. } =
            &mut object.kind
        {
            *harmless = false;
        }
    }
}
