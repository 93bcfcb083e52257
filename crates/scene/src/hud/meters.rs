//! The clock and the bars at the top right, each shown only while it has something to say.

use glam::{Vec2, vec2};
use xpilot_pilot::{Control, Handling, Meter, View};

use super::{Hud, MARGIN};
use crate::rect::Rect;
use crate::{Colour, Text};

/// The width kept for them.
pub(super) const WIDTH: f32 = 150.0;

/// Notices which readings have just changed.
#[derive(Default)]
pub(super) struct Changes {
    last: Option<(Handling, u16, u8)>,
    first_tick: Option<u32>,
    tick: u32,
    handling_until: u32,
    fuel_until: u32,
    autopilot_until: u32,
}

impl Changes {
    const NEWS_TICKS: u32 = 50;
    /// Longer than the autopilot's lamp stays dark between two blinks.
    const LAMP_TICKS: u32 = 6;

    pub(super) fn watch(&mut self, view: &View) {
        let hud = &view.hud;
        let now = (hud.handling, hud.fuel, hud.selected_tank);
        self.tick = view.tick;
        if hud.autopilot_lamp {
            self.autopilot_until = view.tick.saturating_add(Self::LAMP_TICKS);
            // It works the controls all the time, which is no news.
            self.handling_until = 0;
        }
        // The first second's changes are only the pilot's own settings arriving.
        let settled = self.first_tick.get_or_insert(view.tick).saturating_add(14) < view.tick;
        if let Some((handling, fuel, tank)) = self.last.replace(now).filter(|_| settled) {
            let until = view.tick.saturating_add(Self::NEWS_TICKS);
            if handling != hud.handling && hud.flying && !self.autopilot_is_on() {
                self.handling_until = until;
            }
            if fuel < hud.fuel || tank != hud.selected_tank {
                self.fuel_until = until;
            }
        }
    }

    pub(super) fn autopilot_is_on(&self) -> bool {
        self.tick < self.autopilot_until
    }

    pub(super) fn fuel_is_news(&self) -> bool {
        self.tick < self.fuel_until
    }
}

impl Hud<'_> {
    pub(super) fn meters(&mut self, changes: &Changes) {
        let hud = &self.situation.view.hud;
        let mut corner = (self.view.max - MARGIN).floor();
        if let Some(seconds) = hud.time_left {
            let time = format!("{}:{:02}", seconds / 60, seconds % 60);
            let colour = if seconds > 30 {
                Colour::GREEN
            } else {
                Colour::AMBER
            };
            let name = Text::new("Time left", corner - vec2(WIDTH, 9.0), 12.0, Colour::SILVER);
            self.message_line(name);
            let text = Text::new(&time, corner - vec2(0.0, 9.0), 18.0, colour);
            self.message_line(text.right_aligned());
            corner.y -= 28.0;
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
        if changes.tick < changes.handling_until {
            for (name, control) in [
                ("Power", Control::Power),
                ("Turn speed", Control::TurnSpeed),
            ] {
                let value = hud.handling.get(control);
                let share = value / control.range().end();
                let reading = format!("{value:.0}");
                self.meter(&mut corner, name, &reading, share, Colour::GREEN);
            }
        }
    }

    /// Draws one under an upper right corner, and moves that down.
    fn meter(&mut self, corner: &mut Vec2, name: &str, reading: &str, share: f32, colour: Colour) {
        let text = |text, x| Text::new(text, *corner + vec2(x, -7.0), 12.0, Colour::SILVER);
        self.pen.write(text(name, -WIDTH));
        self.pen.write(text(reading, 0.0).right_aligned());
        let bar = Rect::new(*corner - vec2(WIDTH, 22.0), vec2(WIDTH, 5.0));
        let filled = bar.size() * vec2(share.clamp(0.0, 1.0), 1.0);
        self.pen.fill(bar, colour.faded(0.25));
        self.pen.fill(Rect::new(bar.min, filled), colour);
        self.taken.push(bar);
        corner.y -= 32.0;
    }
}
