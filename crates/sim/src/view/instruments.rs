//! The HUD and the radar.

use std::fmt::Write;

use xpilot_motion::Body;
use xpilot_pilot::view::Blip;
use xpilot_pilot::{Countdown, Heading, Hud, Lock, Meter, Modifiers};

use super::index::RadarShip;
use super::viewpoint::Viewpoint;
use crate::fuel::UNIT;
use crate::pilots::lock;
use crate::state::CHARGE_SECONDS;

/// The status is the viewer's own, even when watching another.
pub(super) fn show_hud(from: &Viewpoint, hud: &mut Hud) {
    let (viewer, pilot, ship, rules) = (from.viewer, from.eyes, &from.eyes.ship, from.rules);
    hud.flying = viewer.is_flying();
    hud.paused = viewer.is_paused();
    hud.game_over = viewer.bench.is_some() && !hud.paused;
    hud.thrusting = hud.flying && ship.thrusting;

    hud.heading = ship.craft.heading;
    hud.handling = pilot.handling_in_force();
    hud.fuel = (ship.fuel / UNIT) as u16;
    hud.fuel_capacity = (ship.fuel_capacity() / UNIT) as u16;
    hud.selected_tank = ship.tanks.selected;
    hud.items = ship.items;
    hud.selected_item = pilot
        .selected_item
        .filter(|_| from.tick <= pilot.selection_shows_until && pilot.is_flying());
    hud.modifiers.clear();
    if pilot.modifiers != Modifiers::default() {
        write!(hud.modifiers, "{}", pilot.modifiers).expect("a String takes any text");
    }
    hud.next_checkpoint = pilot.progress.next;
    hud.autopilot_lamp = pilot.is_flying() && ship.autopilot.is_some() && from.tick % 8 < 4;
    let shown = lock::shown(from.stage, rules, from.pilots, from.seat);
    let bearing = shown.filter(|&it| !from.is_secret(it)).map(|other| {
        let offset = from.gap_to(from.pilots[other].body());
        (Heading::towards(offset), offset.length() as u16)
    });
    hud.lock = pilot
        .lock
        .filter(|_| ship.compass)
        .map(|pilot| Lock { pilot, bearing });

    let seconds = |ticks| (f64::from(ticks) / f64::from(rules.ticks_per_second())).ceil() as u32;
    hud.time_left = from.state.round.time_left().map(seconds);
    let mut count = |meter, ticks_left: Option<i32>, full: i32| {
        hud.countdowns.extend(ticks_left.map(|ticks| Countdown {
            meter,
            ticks_left: ticks as u16,
            full: full.min(i16::MAX.into()) as u16,
        }));
    };
    let delay = from.pilots.are_held().then_some(from.pilots.held_for);
    count(Meter::RoundDelay, delay, rules.ticks(rules.round_delay));
    if pilot.is_flying() {
        for (meter, charge) in [
            (Meter::EmergencyThrust, ship.emergency_thrust),
            (Meter::EmergencyShield, ship.emergency_shield),
            (Meter::Phasing, ship.phasing),
        ] {
            let ticks_left =
                (charge.on).then(|| 1 + (charge.steps_left - 1) / rules.pace.steps_in(1));
            count(meter, ticks_left, rules.timer(CHARGE_SECONDS));
        }
        count(
            Meter::SelfDestruct,
            ship.self_destruct.map(i32::from),
            Meter::SELF_DESTRUCT_TICKS.into(),
        );
    }
}

/// Blips blink by being left out.
pub(super) fn show_radar(from: &Viewpoint, radar: &mut Vec<Blip>) {
    let (rules, tick, objects) = (from.rules, from.tick, &from.state.entities.objects);
    let range = lock::sensor_range(from.stage, rules, from.eyes);
    show_ships(from, range, radar);

    let mut show = |body: &Body, size, friend| {
        radar.extend((from.gap_to(body).length() <= range).then(|| Blip {
            position: body.pixel(),
            size,
            friend,
        }))
    };
    if rules.treasures_on_radar {
        (objects.balls.iter()).for_each(|ball| show(&ball.body, Blip::BALL, false));
    }
    let shows_any = rules.nukes_on_radar || rules.mines_on_radar || rules.missiles_on_radar;
    for warhead in objects.warheads.iter().take_while(|_| shows_any) {
        let nuke = rules.nukes_on_radar && warhead.weapon.modifiers.is_nuclear();
        let (listed, lit) = if warhead.is_mine() {
            (rules.mines_on_radar, tick % 8 < 6)
        } else {
            (rules.missiles_on_radar, tick.is_multiple_of(2))
        };
        if (listed || nuke) && lit {
            show(
                &warhead.body,
                if nuke && tick & 2 != 0 { Blip::SHIP } else { 0 },
                false,
            );
        }
    }
    if rules.asteroids_on_radar {
        (objects.asteroids.iter()).for_each(|it| show(&it.body, it.size + 1, true));
    }
}

fn show_ships(from: &Viewpoint, range: f32, radar: &mut Vec<Blip>) {
    let (eyes, rules) = (from.eyes, from.rules);
    let blinked_off = eyes
        .lock
        .filter(|_| eyes.ship.compass && from.tick % 5 >= 3);
    let (own, allegiance) = (eyes.body().pixel(), eyes.allegiance());
    let blip = |ship: &RadarShip| {
        let friend = allegiance.is_shared_by(ship.allegiance, rules) && !from.hides_allies();
        let is_seen = || !ship.cloaked || from.pilots.sees(rules, from.seat, ship.seat);
        let shows = ship.id != eyes.id
            && Some(ship.id) != blinked_off
            && !from.is_secret(ship.seat)
            && (friend || rules.players_on_radar && is_seen())
            && (!rules.limited_visibility
                || from.stage.extent().offset(own, ship.position).length() <= range);
        shows.then(|| ship.blip(friend))
    };
    // Each of a crowd sees all the rest, so plain strangers are added in runs, unasked.
    let shows_strangers = rules.players_on_radar && !rules.limited_visibility;
    let known = [eyes.id, eyes.master(), blinked_off.unwrap_or(eyes.id)];
    let ends_run =
        |ship: &RadarShip| !shows_strangers || !ship.is_plain || known.contains(&ship.id);
    let runs = from.index.radar.split_inclusive(ends_run);
    for (last, strangers) in runs.filter_map(<[RadarShip]>::split_last) {
        radar.extend(strangers.iter().map(|ship| ship.blip(false)));
        radar.extend(blip(last));
    }
}
