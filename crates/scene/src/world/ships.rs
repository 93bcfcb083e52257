//! Ships, with their shields, lights and names.

use glam::{Vec2, vec2};
use xpilot_formats::map::Mode;
use xpilot_pilot::view::{Appearing, Paused, Ship};
use xpilot_pilot::{Meter, Player};

use super::WorldLayer;
use super::labels::Rank;
use crate::art::Art;
use crate::pen::{STEP, radians, turned_by};
use crate::rect::Rect;
use crate::{Colour, OwnShip, Text};

/// Ticks from one flash of a marking light to its next.
const LIGHT_PERIOD: u32 = 16;

impl WorldLayer<'_> {
    pub(super) fn ships(&mut self) -> Option<OwnShip> {
        let (view, mut own_ship) = (self.situation.view, None);
        for paused in &view.paused {
            for at in self.visible.copies(paused.position) {
                self.paused(paused, at);
            }
        }
        for appearing in &view.appearing {
            for at in self.visible.copies(appearing.position) {
                self.appearing(appearing, at);
            }
        }
        // A ship can be seen a moment before its pilot is announced.
        let stranger = xpilot_formats::Ship::default();
        for ship in &view.ships {
            let player = self.situation.player(ship.pilot);
            let shape = player.map_or(&stranger, |player| &player.ship);
            for at in self.visible.copies(ship.position) {
                let first = self.pen.layer.instances.len();
                let radius = self.hull(ship, shape, at);
                if self.situation.looks.marking_lights {
                    self.lights(ship, shape, at);
                }
                // A small map that wraps shows further copies of it.
                if ship.pilot == self.situation.me && at.distance(view.centre) < radius.into() {
                    own_ship = Some(OwnShip {
                        parts: first..self.pen.layer.instances.len(),
                        flame: self.pen.catalogue.art(Art::Flame { is_own: true }),
                        engine: shape.engine().as_vec2(),
                    });
                }
                self.shields(ship, radius, at);
                self.labels.keep_clear(Rect::around(at, Vec2::splat(28.0)));
                if ship.friend {
                    let above = at + Vec2::Y * (f32::from(radius) + 7.0);
                    self.friend_mark(above).moving(ship.velocity);
                    self.labels
                        .keep_clear(Rect::around(above, Vec2::splat(6.0)));
                }
                if let Some(player) = player.filter(|player| player.id != self.situation.me) {
                    self.name(ship, player, radius, at);
                }
            }
        }
        own_ship
    }

    fn colour_of(&self, ship: &Ship) -> Colour {
        if ship.friend {
            Colour::FRIEND
        } else if self.situation.countdown(Meter::RoundDelay).is_some() {
            Colour::RED
        } else {
            Colour::WHITE
        }
    }

    /// Its angle at the start of the tick, and how much that grows.
    pub(super) fn bearing(&self, ship: &Ship) -> (f32, f32) {
        let turn = self
            .situation
            .turns
            .iter()
            .find(|it| it.pilot == ship.pilot);
        let (offset, rate) = turn.map_or((0.0, 0.0), |turn| (turn.offset, turn.rate));
        (radians(ship.heading) + offset * STEP, rate * STEP)
    }

    /// Gives the radius of its shield.
    fn hull(&mut self, ship: &Ship, shape: &xpilot_formats::Ship, at: Vec2) -> u8 {
        let hull = self.pen.catalogue.hull(shape.outline());
        let (angle, spin) = self.bearing(ship);
        let lock = self.situation.view.hud.lock;
        let look = if ship.devices.cloak || ship.devices.phasing {
            hull.dashed
        } else if lock.is_some_and(|lock| lock.pilot == ship.pilot) {
            hull.filled
        } else {
            hull.plain
        };
        self.pen
            .place(look, at, self.colour_of(ship))
            .moving(ship.velocity)
            .turned(angle)
            .spinning(spin);
        if ship.devices.phasing {
            // A double image tells it from a cloak.
            for side in [-3.0, 3.0] {
                self.pen
                    .place(
                        hull.plain,
                        at + Vec2::X * side,
                        self.colour_of(ship).faded(0.3),
                    )
                    .moving(ship.velocity)
                    .turned(angle)
                    .spinning(spin);
            }
        }
        hull.shield_radius
    }

    fn shields(&mut self, ship: &Ship, radius: u8, at: Vec2) {
        let ticks = self.situation.ticks();
        let devices = ship.devices;
        let colour = self.colour_of(ship).faded(0.8);
        let pulse = Colour::AMBER.faded(self.situation.throb());
        let rings = [
            devices.shield.then_some(colour),
            (devices.shield && devices.emergency_shield).then_some(colour),
            devices.deflector.then_some(pulse),
        ];
        for ((extra, steps), ring) in [(0, 1), (3, -1), (6, 2)].into_iter().zip(rings) {
            if let Some(colour) = ring {
                self.pen
                    .put(Art::DashedRing(radius + extra), at, colour)
                    .moving(ship.velocity)
                    .turned(turned_by(ticks, steps))
                    .spinning(steps as f32 * STEP);
            }
        }
    }

    /// Red on the left, then blue on the right. Each glows on for a tick, so that it is not missed.
    fn lights(&mut self, ship: &Ship, shape: &xpilot_formats::Ship, at: Vec2) {
        let phase = self.situation.view.tick.wrapping_add(ship.pilot.0.into()) % LIGHT_PERIOD;
        let (lights, colour) = match phase {
            0 | 1 => (shape.left_lights(), Colour::RED),
            2 | 3 => (shape.right_lights(), Colour::BLUE),
            _ => return,
        };
        let size = [1.0, 0.6][phase as usize % 2];
        let (angle, spin) = self.bearing(ship);
        for light in lights {
            let [from, to] =
                [angle, angle + spin].map(|angle| light.as_vec2().rotate(Vec2::from_angle(angle)));
            self.pen
                .put(Art::Light, at + from, colour)
                .moving(ship.velocity + to - from)
                .scaled(size);
        }
    }

    /// It begins with the team's number, as on a base, so that any two teams can be told apart.
    fn name(&mut self, ship: &Ship, player: &Player, radius: u8, at: Vec2) {
        let team = player.team.filter(|_| self.map.mode() == Mode::Teams);
        let name = match (team, self.situation.looks.ship_names) {
            (Some(team), true) => format!("{team} {}", player.nick),
            (Some(team), false) => team.to_string(),
            (None, true) => player.nick.clone(),
            (None, false) => return,
        };
        let colour = if ship.friend {
            Colour::FRIEND
        } else {
            Colour::SILVER
        };
        let drop = f32::from(radius) + 11.0;
        let text = Text::new(&name, at - vec2(0.0, drop), 13.0, colour);
        let text = text.centred().moving(ship.velocity);
        self.labels
            .offer(Rank::Ship, text, Some(vec2(0.0, 2.0 * drop)));
    }

    /// A ring closes on the base, and is as small as a shield when the ship is there.
    fn appearing(&mut self, appearing: &Appearing, at: Vec2) {
        const SHIELD: u8 = 17;
        /// A longer wait shows as this one.
        const LONGEST: f32 = 36.0;
        let player = self.situation.player(appearing.pilot);
        let colour = match player {
            Some(player) if player.id == self.situation.me => Colour::WHITE,
            Some(player) if self.situation.is_friend(player) => Colour::FRIEND,
            _ => Colour::RED,
        };
        let wait = (appearing.ticks_left / LONGEST).clamp(0.0, 1.0);
        self.pen
            .put(Art::DashedRing(SHIELD), at, colour.faded(1.0 - 0.6 * wait))
            .scaled(1.0 + wait);
    }

    /// Dim until its pilot may come back.
    fn paused(&mut self, paused: &Paused, at: Vec2) {
        let square = Rect::around(at, Vec2::splat(29.0));
        let colour = match paused.ticks_left {
            0 => Colour::WHITE,
            _ => Colour::SLATE,
        };
        self.pen.fill(square, Colour::BLUE.faded(0.45));
        self.pen.border(square, colour);
        self.labels.keep_clear(square);
        self.pen.write(Text::new("P", at, 18.0, colour).centred());
    }
}
