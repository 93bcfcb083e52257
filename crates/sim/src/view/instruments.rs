//! The HUD and the radar.

use std::fmt::Write;

use xpilot_pilot::view::Blip;
use xpilot_pilot::{Countdown, Heading, Hud, Lock, Meter, Modifiers};

use super::Sight;
use super::panorama::Echo;
use crate::fuel::UNIT;
use crate::pilot::Pilot;
use crate::ship::CHARGE_SECONDS;
use xpilot_motion::Body;

impl Sight<'_> {
    /// The status is the `viewer`'s own, even when watching another.
    pub(super) fn show_hud(&self, viewer: &Pilot, hud: &mut Hud) {
        let (world, pilot, ship) = (self.world, self.eyes, &self.eyes.ship);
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
            .filter(|_| world.tick <= pilot.selection_shows_until && pilot.is_flying());
        hud.modifiers.clear();
        if pilot.modifiers != Modifiers::default() {
            write!(hud.modifiers, "{}", pilot.modifiers).expect("a String takes any text");
        }
        hud.next_checkpoint = pilot.progress.next;
        hud.autopilot_lamp = pilot.is_flying() && ship.autopilot.is_some() && world.tick % 8 < 4;
        let bearing = world.shown_lock(self.seat).map(|other| {
            let offset = ship
                .craft
                .body
                .offset_to(&world.pilots[other].ship.craft.body, self.grid.extent());
            (Heading::towards(offset), offset.length() as u16)
        });
        hud.lock = pilot
            .lock
            .filter(|_| ship.compass)
            .map(|pilot| Lock { pilot, bearing });

        let (round, second) = (&world.round, world.arena.ticks(1) as u32);
        hud.time_left = round.time_left().map(|ticks| ticks.div_ceil(second));
        let mut count = |meter, ticks_left: Option<i32>, full: i32| {
            hud.countdowns.extend(ticks_left.map(|ticks| Countdown {
                meter,
                ticks_left: ticks as u16,
                full: full.min(i16::MAX.into()) as u16,
            }));
        };
        count(
            Meter::RoundDelay,
            round.is_delayed().then_some(round.delay),
            world.arena.ticks(world.arena.rules.round_delay),
        );
        if pilot.is_flying() {
            for (meter, charge) in [
                (Meter::EmergencyThrust, ship.emergency_thrust),
                (Meter::EmergencyShield, ship.emergency_shield),
                (Meter::Phasing, ship.phasing),
            ] {
                count(
                    meter,
                    charge.on.then_some(charge.ticks_left),
                    world.arena.ticks(CHARGE_SECONDS),
                );
            }
            count(
                Meter::SelfDestruct,
                ship.self_destruct.map(i32::from),
                Meter::SELF_DESTRUCT_TICKS.into(),
            );
        }
    }

    /// Blips blink by being left out.
    pub(super) fn show_radar(&self, radar: &mut Vec<Blip>) {
        let world = self.world;
        let (rules, tick) = (&world.arena.rules, world.tick);
        let range = world.sensor_range(self.eyes);
        self.show_echoes(range, radar);

        let mut show = |body: &Body, size, friend| {
            radar.extend((self.distance_to(body) <= range).then(|| Blip {
                position: body.pixel(),
                size,
                friend,
            }))
        };
        if rules.treasures_on_radar {
            (world.balls.iter()).for_each(|ball| show(&ball.body, Blip::BALL, false));
        }
        let shows_any = rules.nukes_on_radar || rules.mines_on_radar || rules.missiles_on_radar;
        for warhead in if shows_any { &world.warheads[..] } else { &[] } {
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
            (world.asteroids.iter()).for_each(|it| show(&it.body, it.size + 1, true));
        }
    }

    fn show_echoes(&self, range: f32, radar: &mut Vec<Blip>) {
        let (world, eyes, rules) = (self.world, self.eyes, &self.world.arena.rules);
        let blinked_off = eyes
            .lock
            .filter(|_| eyes.ship.compass && world.tick % 5 >= 3);
        let (own, allegiance) = (eyes.ship.craft.body.pixel(), eyes.allegiance());
        let blip = |echo: &Echo| {
            let friend = allegiance.is_shared_by(echo.allegiance, &world.arena);
            let is_seen = || !echo.cloaked || world.sees(eyes, &world.pilots[echo.seat]);
            let shows = echo.id != eyes.id
                && Some(echo.id) != blinked_off
                && (friend || rules.players_on_radar && is_seen())
                && (!rules.limited_visibility
                    || self.grid.offset(own, echo.position).length() <= range);
            shows.then(|| echo.blip(friend))
        };
        // Each of a crowd sees all the rest, so plain strangers are added in runs, unasked.
        let shows_strangers = rules.players_on_radar && !rules.limited_visibility;
        let known = [eyes.id, eyes.master(), blinked_off.unwrap_or(eyes.id)];
        let ends_run = |echo: &Echo| !shows_strangers || !echo.is_plain || known.contains(&echo.id);
        let runs = world.panorama.echoes.split_inclusive(ends_run);
        for (last, strangers) in runs.filter_map(<[Echo]>::split_last) {
            radar.extend(strangers.iter().map(|echo| echo.blip(false)));
            radar.extend(blip(last));
        }
    }
}
