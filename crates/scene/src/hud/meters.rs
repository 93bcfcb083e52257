//! The time left and the bars at the top right.

use glam::{Vec2, vec2};
use xpilot_pilot::{Control, Handling, Inventory, Meter, PilotId};

use super::room::SURROUNDINGS;
use super::{HudLayer, MARGIN};
use crate::art::Art;
use crate::rect::Rect;
use crate::{Colour, Situation, Text};

/// Notices which readings have just changed.
#[derive(Default)]
pub(super) struct Changes {
    last: Option<(Handling, u16, u8, Inventory)>,
    first_tick: Option<u32>,
    pilot: Option<PilotId>,
    tick: u32,
    handling_until: u32,
    fuel_until: u32,
    items_until: u32,
    autopilot_until: u32,
    was_benched: bool,
}

impl Changes {
    const NEWS_TICKS: u32 = 50;
    /// Longer than the autopilot's lamp stays dark between two blinks.
    const LAMP_TICKS: u32 = 6;

    pub(super) fn watch(&mut self, situation: &Situation) {
        let (view, hud) = (situation.view, &situation.view.hud);
        let now = (hud.handling, hud.fuel, hud.selected_tank, hud.items);
        if view.tick < self.tick || self.pilot != Some(situation.me) {
            // A replay has gone back, or the view has gone to another pilot.
            *self = Self::default();
        }
        (self.tick, self.pilot) = (view.tick, Some(situation.me));
        self.was_benched = hud.game_over || hud.paused || self.was_benched && !hud.flying;
        if hud.autopilot_lamp {
            self.autopilot_until = view.tick.saturating_add(Self::LAMP_TICKS);
            // It works the controls all the time, which is no news.
            self.handling_until = 0;
        }
        // The first second's changes are only the pilot's own settings arriving.
        let settled = self.first_tick.get_or_insert(view.tick).saturating_add(14) < view.tick;
        if let Some((handling, fuel, tank, items)) = self.last.replace(now).filter(|_| settled) {
            let until = view.tick.saturating_add(Self::NEWS_TICKS);
            if handling != hud.handling && hud.flying && !self.autopilot_is_on() {
                self.handling_until = until;
            }
            if fuel < hud.fuel || tank != hud.selected_tank {
                self.fuel_until = until;
            }
            if items != hud.items {
                let ticks = situation
                    .fps
                    .saturating_mul(situation.looks.item_seconds.into());
                self.items_until = view.tick.saturating_add(ticks);
            }
        }
    }

    pub(super) fn autopilot_is_on(&self) -> bool {
        self.tick < self.autopilot_until
    }

    /// Whether the pilot has been paused or out of play since they last flew.
    pub(super) fn was_benched(&self) -> bool {
        self.was_benched
    }

    pub(super) fn items_are_news(&self) -> bool {
        self.tick < self.items_until
    }

    pub(super) fn fuel_is_news(&self) -> bool {
        self.tick < self.fuel_until
    }
}

impl HudLayer<'_> {
    /// In a narrow view they shrink, so as to fit beside the instruments round the ship.
    pub(super) fn meter_width(&self) -> f32 {
        let beside = (self.view.size().x - SURROUNDINGS.x) / 2.0 - MARGIN - 2.0;
        beside.floor().min(150.0)
    }

    pub(super) fn meters(&mut self, changes: &Changes) {
        let (hud, looks) = (&self.situation.view.hud, self.situation.looks);
        let mut corner = (self.view.max - MARGIN).floor();
        if let Some(seconds) = hud.time_left {
            self.clock(&mut corner, seconds);
        }
        if self.situation.is_recording {
            self.lamp(&mut corner, "REC", Colour::RED);
        }
        if self.situation.is_muted {
            self.lamp(&mut corner, "Sound off", Colour::SILVER);
        }
        for countdown in &hud.countdowns {
            let (name, colour) = match countdown.meter {
                Meter::EmergencyThrust => ("Thrust left", Colour::GREEN),
                Meter::EmergencyShield => ("Shield left", Colour::GREEN),
                Meter::Phasing => ("Phasing left", Colour::GREEN),
                Meter::Shutdown => ("Shutdown", Colour::RED),
                // Self-destruct and the wait for a round have a sign.
                _ => continue,
            };
            let seconds = self.situation.seconds(countdown.ticks_left);
            let share = f32::from(countdown.ticks_left) / f32::from(countdown.full.max(1));
            self.meter(&mut corner, name, &format!("{seconds} s"), share, colour);
        }
        if looks.fuel_meter {
            let share = f32::from(hud.fuel) / f32::from(hud.fuel_capacity.max(1));
            self.meter(
                &mut corner,
                "Fuel",
                &hud.fuel.to_string(),
                share,
                Colour::GREEN,
            );
        }
        for (name, control, stays) in [
            ("Power", Control::Power, looks.power_meter),
            ("Turn speed", Control::TurnSpeed, looks.turn_speed_meter),
        ] {
            if stays || changes.tick < changes.handling_until {
                let value = hud.handling.get(control);
                let share = value / control.range().end();
                let reading = format!("{value:.0}");
                self.meter(&mut corner, name, &reading, share, Colour::GREEN);
            }
        }
        let ping = self.situation.ping.map(|it| it.as_secs_f32() * 1000.0);
        let loss = self.situation.loss.map(|share| share * 100.0);
        for (name, reading, unit, full) in [("Ping", ping, "ms", 300.0), ("Loss", loss, "%", 20.0)]
        {
            if let Some(reading) = reading {
                let colour = if reading < full / 2.0 {
                    Colour::GREEN
                } else {
                    Colour::AMBER
                };
                let words = format!("{reading:.0} {unit}");
                self.meter(&mut corner, name, &words, reading / full, colour);
            }
        }
    }

    /// Room under an upper right corner, which is then moved down past it.
    fn slot(&mut self, corner: &mut Vec2, height: f32) -> Option<Rect> {
        let size = vec2(self.meter_width(), height);
        let slot = self.take_room(Rect::new(*corner - size, size))?;
        corner.y = slot.min.y - 8.0;
        Some(slot)
    }

    fn clock(&mut self, corner: &mut Vec2, seconds: u32) {
        let Some(slot) = self.slot(corner, 22.0) else {
            return;
        };
        let time = format!("{}:{:02}", seconds / 60, seconds % 60);
        let colour = match seconds {
            ..=30 => Colour::AMBER,
            _ => Colour::GREEN,
        };
        self.pen.fill(slot, Colour::BLACK.faded(0.6));
        let time = Text::new(&time, slot.centre(), 18.0, colour);
        self.reading(slot, "Time left", time);
    }

    fn lamp(&mut self, corner: &mut Vec2, words: &str, colour: Colour) {
        if let Some(slot) = self.slot(corner, 14.0) {
            let at = slot.centre().with_x(slot.max.x);
            let text = Text::new(words, at, 13.0, colour).right_aligned();
            self.pen
                .put(Art::Disc(5), text.position - Vec2::X * 12.0, colour);
            self.pen.write(text);
        }
    }

    fn meter(&mut self, corner: &mut Vec2, name: &str, reading: &str, share: f32, colour: Colour) {
        let Some(slot) = self.slot(corner, 23.0) else {
            return;
        };
        let reading = Text::new(reading, slot.max - 7.0, 12.0, Colour::SILVER);
        self.reading(slot, name, reading);
        let bar = Rect::new(slot.min, slot.size().with_y(5.0));
        let filled = bar.size() * vec2(share.clamp(0.0, 1.0), 1.0);
        self.pen.fill(bar, colour.faded(0.25));
        self.pen.fill(Rect::new(bar.min, filled), colour);
    }

    /// Puts the `reading` at the slot's right and its name at the left, cut to one word if need be.
    fn reading(&mut self, slot: Rect, name: &str, mut reading: Text) {
        let room = slot.size().x - reading.width() - 4.0;
        let name = match name.split_once(' ') {
            Some((first, _)) if name.len() > Text::columns(room, 12.0) => first,
            _ => name,
        };
        let at = reading.position.with_x(slot.min.x);
        (self.pen).write(Text::new(name, at, 12.0, Colour::SILVER).within(room));
        reading.position.x = slot.max.x;
        self.pen.write(reading.right_aligned());
    }
}
